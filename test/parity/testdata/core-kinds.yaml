# The rules of namespaces, ConfigMaps, Secrets, service accounts, leases and events.

- name: core-namespace-rules
  steps:
  - {post: /api/v1/namespaces, body: {metadata: {name: $NS-a}, spec: {finalizers: [plain, "a b", orphan]}}}
  - {post: /api/v1/namespaces, body: {metadata: {name: $NS-a, finalizers: [plain]}}}
  - {post: /api/v1/namespaces, body: {metadata: {name: $NS-a, namespace: x}, spec: {finalizers: [kubernetes, a.b/c]}, status: {conditions: [{type: A, status: "True"}]}}}
  - {patch: $CORE-a/status, body: {status: {phase: Terminating}}}
  - {patch: $CORE-a/status, body: {status: {phase: null, conditions: [{type: A, status: Odd}]}, spec: {finalizers: []}, metadata: {labels: {a: b}}}}
  - {patch: $CORE-a, body: {status: {conditions: null}}}
  - {put: $CORE-a/finalize, body: {metadata: {name: $NS-a}, spec: {finalizers: [plain, "a b", x.y/z]}}}
  - {put: $CORE-a/finalize, body: {metadata: {name: $NS-a, labels: {c: d}}, spec: {finalizers: [x.y/z]}}}
  - {get: $CORE-a/finalize}
  - {patch: $CORE-a/finalize, body: {}}
  - {get: "/api/v1/namespaces?fieldSelector=status.phase=Active,metadata.name=$NS-a", only: [items.*.metadata.name]}
  - {get: "/api/v1/namespaces?fieldSelector=name=$NS-a", only: [items.*.metadata.name]}
  - {get: "/api/v1/namespaces?fieldSelector=metadata.namespace=x", only: [items.*.metadata.name]}
  - {get: $CORE-a, headers: &table {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}, only: &cells [columnDefinitions, rows.*.cells]}
  - {delete: "/api/v1/namespaces?labelSelector=none=$NS"}
  - {delete: $CORE-a, body: {preconditions: {uid: other}}}
  - {delete: $CORE-a, body: {propagationPolicy: Foreground, dryRun: [All]}}
  - {delete: $CORE-a, body: {propagationPolicy: Orphan, dryRun: [All]}}
  - {delete: $CORE-a, only: [metadata.deletionTimestamp, metadata.deletionGracePeriodSeconds, status.phase]}
  - {delete: $CORE-a, only: [metadata.deletionTimestamp, metadata.deletionGracePeriodSeconds, status.phase]}
  - {patch: $CORE-a/status, body: {status: {phase: Active}}}
  - {post: "/api/v1/namespaces?dryRun=All", body: {metadata: {generateName: $NS-}}, only: [spec, status]}

- name: core-configmap-rules
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: a}, data: {".": x, "..a": x, "": x}, binaryData: {"a b": AA==}}}
  - {post: $CORE/configmaps, body: {metadata: {name: a, generation: 5}, data: {k: null, l: x}, binaryData: {m: null, o: [1, 2]}, immutable: false}}
  - {patch: $CORE/configmaps/a, body: {metadata: {generation: 7}, data: {l: z}}}
  - {patch: $CORE/configmaps/a, body: {metadata: {labels: {"a b": c}}, data: {"a b": z}}}
  - {get: $CORE/configmaps, headers: *table, only: *cells}
  - {post: $CORE/configmaps, body: {metadata: {name: b, creationTimestamp: 5}}}
  - {post: $CORE/configmaps, body: {metadata: {name: b, labels: [a]}}}
  - {post: $CORE/configmaps, body: {metadata: {name: b, ownerReferences: [{uid: 5}]}}}
  - {post: $CORE/configmaps, body: {metadata: {name: b, generation: 1.5}}}
  - {post: $CORE/configmaps, body: {metadata: {name: b}, binaryData: {a: 1}}}
  - {post: $CORE/configmaps, body: {metadata: x}}

- name: core-secret-rules
  steps:
  - {post: $CORE/secrets, body: {metadata: {name: a}, type: kubernetes.io/dockercfg}}
  - {post: $CORE/secrets, body: {metadata: {name: a}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: "[]"}}}
  - {post: $CORE/secrets, body: {metadata: {name: a}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: ""}}}
  - {post: $CORE/secrets, body: {metadata: {name: a}, type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: ""}}}
  - {post: $CORE/secrets, body: {metadata: {name: a}, type: kubernetes.io/tls}}
  - {post: $CORE/secrets, body: {metadata: {name: a}, type: kubernetes.io/basic-auth, stringData: {username: ""}}}
  - {post: $CORE/secrets, body: {metadata: {name: b}, type: kubernetes.io/tls, stringData: {tls.crt: "", tls.key: ""}}}
  - {patch: $CORE/secrets/b, body: {metadata: {labels: {a: b}}}}
  - {put: $CORE/secrets/a, body: {metadata: {name: a}}}
  - {get: $CORE/secrets, headers: *table, only: *cells}
  - {delete: $CORE/secrets/a}

- name: core-secret-string-data-owners
  managedFields: true
  steps:
  - {post: "$CORE/secrets?fieldManager=ann", body: {metadata: {name: a}, stringData: {k: v}}}
  - {patch: "$CORE/secrets/b?fieldManager=ann", type: apply, body: {apiVersion: v1, kind: Secret, metadata: {name: b}, stringData: {k: v}}}
  - {patch: "$CORE/secrets/b?fieldManager=ann", type: apply, body: {apiVersion: v1, kind: Secret, metadata: {name: b}, stringData: {l: v}}}
  - {post: "/api/v1/namespaces?fieldManager=ann", body: {metadata: {name: $NS-a}}}
  - {patch: "$CORE-b?fieldManager=ann", type: apply, body: {apiVersion: v1, kind: Namespace, metadata: {name: $NS-b}}}

- name: core-serviceaccount-rules
  steps:
  - {post: $CORE/serviceaccounts, body: {metadata: {name: a, annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}, secrets: [{name: s}, {kind: Secret}]}}
  - {patch: $CORE/serviceaccounts/a, body: {metadata: {labels: {a: b}}}}
  - {put: $CORE/serviceaccounts/a, body: {metadata: {name: a}, secrets: [{name: s, uid: u}]}}
  - {patch: $CORE/serviceaccounts/a, body: {metadata: {annotations: {kubernetes.io/enforce-mountable-secrets: "false"}}}}
  - {get: $CORE/serviceaccounts/a, headers: *table, only: *cells}

- name: core-lease-rules
  steps:
  - {post: &leases /apis/coordination.k8s.io/v1/namespaces/$NS/leases, body: {metadata: {name: a}, spec: {holderIdentity: x, strategy: Odd, preferredHolder: z}}}
  - {post: *leases, body: {metadata: {name: b, finalizers: [plain]}}}
  - {post: *leases, body: {metadata: {name: "B:"}}}
  - {get: *leases, headers: *table, only: *cells}
  - {delete: /apis/coordination.k8s.io/v1/namespaces/$NS/leases/a}

- name: core-event-rules
  steps:
  - {post: $CORE/events, body: {metadata: {name: "Odd:Name", finalizers: [plain], labels: {"a b": c}}, involvedObject: {namespace: $NS}}}
  - {post: $CORE/events, body: {metadata: {name: "Odd:Name", finalizers: [plain]}, involvedObject: {namespace: $NS}}}
  - {post: $CORE/events, body: {metadata: {name: a}, involvedObject: {kind: Node, name: n1}}}
  - {post: $CORE/events, body: {metadata: {name: a}, eventTime: &t "2021-03-04T05:06:07.000000Z", involvedObject: {kind: Node}}}
  - {post: $CORE/events, body: {metadata: {name: a}, eventTime: *t, involvedObject: {namespace: other}, reportingComponent: "a b", reportingInstance: &long xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, action: *long, reason: *long}}
  - {put: $CORE/events/put, body: {metadata: {name: put}, involvedObject: {namespace: $NS, kind: Pod, name: p, fieldPath: spec}, message: " hi ", reason: R, type: Normal, source: {component: c, host: h}}}
  - {put: $CORE/events/put, body: {metadata: {name: put}, involvedObject: {namespace: $NS, kind: Pod}, reportingComponent: rc, reportingInstance: ri, count: 3}}
  - {post: &new /apis/events.k8s.io/v1/namespaces/$NS/events, body: {metadata: {name: "Odd:Name2"}, eventTime: *t, type: Normal, series: {count: 1}, deprecatedSource: {host: h}, deprecatedFirstTimestamp: "2021-03-04T05:06:07Z", deprecatedLastTimestamp: "2021-03-04T05:06:07Z", reportingController: c, reportingInstance: *long, action: a, reason: r}}
  - {post: *new, body: {metadata: {name: new}, eventTime: *t, type: Normal, regarding: {namespace: other}, reportingController: c, reportingInstance: i, action: a, reason: r}}
  - {patch: /apis/events.k8s.io/v1/namespaces/$NS/events/new, body: {eventTime: "2022-03-04T05:06:07.000000Z", type: Warning, regarding: {name: x}, related: {name: z}, reportingController: d, reportingInstance: j, action: b, reason: s, deprecatedCount: 2, deprecatedSource: {host: h}, deprecatedFirstTimestamp: "2021-03-04T05:06:07Z", deprecatedLastTimestamp: "2021-03-04T05:06:07Z", series: {count: 1}}}
  - {get: "$CORE/events?fieldSelector=source=c", only: &names [items.*.metadata.name]}
  - {get: "$CORE/events?fieldSelector=reportingComponent=rc", only: *names}
  - {get: "/apis/events.k8s.io/v1/namespaces/$NS/events?fieldSelector=reportingController=c,reason=r,type=Normal,regarding.fieldPath=,regarding.uid=", only: *names}
  - {get: "/apis/events.k8s.io/v1/namespaces/$NS/events?fieldSelector=source=c", only: *names}
  - {get: $CORE/events/put, headers: *table, only: *cells}
  - {put: $CORE/events/put, body: {metadata: {name: put}, involvedObject: {namespace: $NS, kind: Pod, name: p, fieldPath: spec}, message: " hi ", reason: R, type: Normal, source: {component: c, host: h}}, only: []}
  - {get: /apis/events.k8s.io/v1/namespaces/$NS/events/put, headers: *table, only: *cells}
