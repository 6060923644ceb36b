# Admission webhooks, where they meet other features.

- name: probe-hook-deletes
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - webhook: {name: m}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [DELETE, UPDATE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [DELETE, UPDATE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets]}]
    only: []
  - create: {metadata: {name: a, finalizers: [example.com/f]}}
    after: 3
    only: []
  - create: {metadata: {name: b, labels: {x: z}}}
    only: []
  - create: {metadata: {name: c}}
    only: []
  - delete: $W/absent
  - put: $W/absent
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: absent, resourceVersion: "1"}}
  - delete: $W/c
    body: {preconditions: {uid: other}}
  - calls: m
  - calls: v
  - delete: $W/c?gracePeriodSeconds=5&dryRun=All
  - delete: $W/a
    body: {propagationPolicy: Background}
  - delete: $W/a
  - calls: m
  - calls: v
  - patch: $W/a
    body: {metadata: {finalizers: null}}
  - calls: m
  - calls: v
  - delete: $W?labelSelector=x
    only: [items]
  - calls: m
  - calls: v
  - webhook: {name: m, patch: [{op: add, path: /spec, value: {}}]}
  - delete: $W/c
  - webhook: {name: m}
  - webhook: {name: v, response: {allowed: false, warnings: [careful], status: {message: kept, code: 409, reason: Conflict}}}
  - delete: $W/c
  - delete: $W
  - webhook: {name: v, response: {allowed: false, status: {code: 404, reason: NotFound}}}
  - delete: $W/c
  - delete: $W
    only: [items]
  - get: $W/c
    only: []
  - webhook: {name: v}

- name: probe-hook-identity
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - webhook: {name: m, patch: [{op: replace, path: /metadata/name, value: other}]}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE, UPDATE], apiGroups: [$GROUP, ""], apiVersions: ["*"], resources: [widgets, configmaps]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE, UPDATE], apiGroups: [$GROUP, ""], apiVersions: ["*"], resources: [widgets, configmaps]}]
        objectSelector: {matchLabels: {seen: "1"}}
    only: []
  - create: {metadata: {labels: {seen: "1"}}}
    after: 3
  - post: $CORE/configmaps
    body: {metadata: {name: c, labels: {seen: "1"}}}
  - calls: v
    only: [calls.*.request.name, calls.*.request.object.metadata.name]
  - webhook: {name: m}
  - create: {}
  - post: $CORE/configmaps
    body: {metadata: {name: c}}
  - webhook: {name: m, patch: [{op: replace, path: /metadata/name, value: third}]}
  - patch: $W/w
    body: {spec: {a: 1}}
  - patch: $CORE/configmaps/c
    body: {data: {a: b}}
  - webhook: {name: m, patch: [{op: add, path: /metadata/namespace, value: default}]}
  - create: {metadata: {name: nn}}
  - patch: $W/w
    body: {spec: {a: 1}}
  - post: $CORE/configmaps
    body: {metadata: {name: nn}}
  - webhook: {name: m, patch: [{op: add, path: /kind, value: Gadget}]}
  - create: {metadata: {name: k}}
  - patch: $W/w
    body: {spec: {a: 1}}
  - post: $CORE/configmaps
    body: {metadata: {name: k}}
  - webhook: {name: m, patch: [{op: add, path: /apiVersion, value: other.example.com/v9}]}
  - post: $CORE/configmaps
    body: {metadata: {name: av}}
  - webhook: {name: m, patch: [{op: remove, path: /kind}]}
  - create: {metadata: {name: nk}}
  - post: $CORE/configmaps
    body: {metadata: {name: nk}}
  - webhook: {name: m, patch: [{op: remove, path: /metadata}]}
  - create: {metadata: {name: nm}}
  - post: $CORE/configmaps
    body: {metadata: {name: nm}}
  - webhook: {name: m, patch: [{op: add, path: /metadata/uid, value: mine}, {op: add, path: /metadata/generation, value: 7}, {op: add, path: /metadata/creationTimestamp, value: "2001-01-01T00:00:00Z"}, {op: add, path: /status, value: {size: 1}}]}
  - create: {metadata: {name: u}}
  - post: $CORE/configmaps
    body: {metadata: {name: u}}
  - patch: $W/w
    body: {spec: {a: 1}}
  - webhook: {name: m, patch: [{op: add, path: /metadata/deletionTimestamp, value: "2001-01-01T00:00:00Z"}]}
  - patch: $W/w
    body: {spec: {a: 1}}
  - webhook: {name: m, patch: [{op: add, path: /metadata/resourceVersion, value: "3"}]}
  - create: {metadata: {name: rv}}
  - webhook: {name: m, patch: [{op: remove, path: /metadata/resourceVersion}]}
  - patch: $W/w
    body: {spec: {a: 1}}
  - patch: $CORE/configmaps/c
    body: {data: {a: b}}
  - webhook: {name: m, patch: [{op: add, path: /metadata/labels, value: {a: 1}}]}
  - post: $CORE/configmaps
    body: {metadata: {name: l}}
  - webhook: {name: m, patch: [{op: add, path: /metadata/odd, value: 1}, {op: add, path: /odd, value: 1}]}
  - create: {metadata: {name: o}}
    post: $W?fieldValidation=Strict
  - post: $CORE/configmaps?fieldValidation=Strict
    body: {metadata: {name: o}}
  - webhook: {name: m, patch: [{op: remove, path: /metadata/name}, {op: add, path: /metadata/generateName, value: g-}]}
  - create: {metadata: {name: g}}
    only: [metadata.generateName, metadata.name]
  - webhook: {name: m, patch: [{op: add, path: /metadata/finalizers, value: [example.com/f]}]}
  - patch: $W/w
    body: {}
  - delete: $W/w
  - patch: $W/w
    body: {metadata: {finalizers: null}}
  - webhook: {name: m}

- name: probe-hook-pruning
  managedFields: true
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer, default: 1}, b: {type: string}, c: {type: object, properties: {d: {type: string, default: x}}}}}}}}
  - webhook: {name: m, patch: [{op: add, path: /spec/unknown, value: 1}, {op: remove, path: /spec/a}, {op: add, path: /spec/c, value: {}}]}
  - webhook: {name: m2}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE, UPDATE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets]}]
      - name: m2.example.com
        clientConfig: {url: $HOOK/m2, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE, UPDATE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE, UPDATE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets]}]
    only: []
  - create: {spec: {a: 2, stray: 1}}
    after: 3
  - calls: m
    only: [calls.*.request.object]
  - calls: m2
    only: [calls.*.request.object]
  - calls: v
    only: [calls.*.request.object]
  - patch: $W/w
    body: {}
  - calls: v
    only: [calls.*.request.object]
  - patch: $W/w?fieldManager=x
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {b: z}}
  - calls: m
    only: [calls.*.request.object, calls.*.request.options]
  - webhook: {name: m, patch: [{op: add, path: /spec/b, value: null}]}
  - create: {metadata: {name: nul}, spec: {}}
  - webhook: {name: m, patch: [{op: add, path: /spec/a, value: null}]}
  - create: {metadata: {name: nuld}, spec: {}}
  - webhook: {name: m, patch: [{op: add, path: /spec/a, value: text}]}
  - create: {metadata: {name: typ}, spec: {}}
  - webhook: {name: m, patch: [{op: add, path: /spec/a, value: 2.0}]}
  - create: {metadata: {name: flo}, spec: {}}

- name: probe-hook-subresources
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - create: {spec: {size: 1}}
    only: []
  - webhook: {name: m, patch: [{op: add, path: /spec/replicas, value: 7}]}
  - webhook: {name: s, patch: [{op: add, path: /status/seen, value: true}, {op: add, path: /spec/size, value: 99}, {op: add, path: /metadata/labels, value: {a: b}}]}
  - webhook: {name: star}
  - webhook: {name: all}
  - webhook: {name: under}
  - webhook: {name: labelled}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [UPDATE], apiGroups: [$GROUP], apiVersions: ["*"], resources: ["*/scale"]}]
      - name: s.example.com
        clientConfig: {url: $HOOK/s, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [UPDATE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets/status]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: star.example.com
        clientConfig: {url: $HOOK/star, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [$GROUP], apiVersions: ["*"], resources: ["*"]}]
      - name: all.example.com
        clientConfig: {url: $HOOK/all, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [$GROUP], apiVersions: ["*"], resources: ["*/*"]}]
      - name: under.example.com
        clientConfig: {url: $HOOK/under, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [$GROUP], apiVersions: ["*"], resources: ["widgets/*"]}]
      - name: labelled.example.com
        clientConfig: {url: $HOOK/labelled, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [$GROUP], apiVersions: ["*"], resources: ["*/*"]}]
        objectSelector: {matchLabels: {l: x}}
    only: []
  - patch: $W/w/scale
    after: 3
    body: {spec: {replicas: 2}}
  - patch: $W/w/status
    body: {status: {size: 1}}
  - patch: $W/w
    body: {metadata: {labels: {l: x}}}
  - put: $W/w/scale
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: w}, spec: {replicas: 3}}
  - patch: $W/w/scale?fieldManager=x&force=true
    type: apply
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: w}, spec: {replicas: 3}}
  - calls: m
  - calls: star
    only: [calls.*.request.requestKind.kind]
  - calls: all
  - calls: under
    only: [calls.*.request.requestKind.kind]
  - calls: labelled
    only: [calls.*.request.requestKind.kind]
  - create: {metadata: {name: none}}
    only: []
  - put: $W/none/scale
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: none}, spec: {replicas: 3}}
  - calls: m
  - webhook: {name: m, patch: [{op: add, path: /spec/replicas, value: -1}]}
  - patch: $W/w/scale
    body: {spec: {replicas: 2}}

- name: probe-hook-pods
  steps:
  - webhook: {name: m}
  - webhook: {name: v}
  - post: $CORE/serviceaccounts
    body: {metadata: {name: sa}, automountServiceAccountToken: false}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p}, spec: {serviceAccountName: sa, containers: [{name: c, image: i}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: q}, spec: {serviceAccountName: sa, containers: [{name: c, image: i}]}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: ["pods/*", serviceaccounts/token]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: ["pods/*", serviceaccounts/token]}]
    only: []
  - post: $CORE/pods/p/exec?command=ls&command=-l&container=c&stdout=true
    after: 3
  - get: $CORE/pods/p/attach?stdin=1&tty=true
  - post: $CORE/pods/p/portforward?ports=80,81
  - post: $CORE/pods/absent/exec?command=ls
  - calls: m
  - calls: v
  - webhook: {name: v, response: {allowed: false, status: {message: "no shell"}}}
  - post: $CORE/pods/p/exec?command=ls
  - webhook: {name: v}
  - calls: m
    only: []
  - calls: v
    only: []
  - post: $CORE/pods/p/binding
    body: {metadata: {name: p}, target: {name: node}}
  - post: $CORE/pods/q/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: q}, deleteOptions: {dryRun: [All]}}
  - post: $CORE/pods/q/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: q}}
  - calls: m
  - calls: v
  - delete: $CORE/pods/p
    only: []
  - delete: $CORE/pods/p?gracePeriodSeconds=0
    only: []
  - calls: v # one or two more follow, as the reference's cache is fresh or stale
    only: [calls.0.request.options, calls.0.request.oldObject.metadata, calls.1.request.options, calls.1.request.oldObject.metadata]

- name: probe-hook-scope
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {scope: Cluster}}
  - webhook: {name: cl}
  - webhook: {name: nsd}
  - webhook: {name: ns}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: cl.example.com
        clientConfig: {url: $HOOK/cl, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        rules: [{operations: ["*"], apiGroups: [$GROUP, ""], apiVersions: ["*"], resources: [widgets, namespaces], scope: Cluster}]
        objectSelector: {matchLabels: {case: $NS}}
      - name: nsd.example.com
        clientConfig: {url: $HOOK/nsd, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        rules: [{operations: ["*"], apiGroups: [$GROUP, ""], apiVersions: ["*"], resources: [widgets, namespaces], scope: Namespaced}]
        objectSelector: {matchLabels: {case: $NS}}
      - name: ns.example.com
        clientConfig: {url: $HOOK/ns, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        rules: [{operations: ["*"], apiGroups: [$GROUP, ""], apiVersions: ["*"], resources: [widgets, namespaces]}]
        namespaceSelector: {matchLabels: {pick: $NS}}
        objectSelector: {matchLabels: {case: $NS}}
    only: []
  - create: {metadata: {namespace: stray, labels: {case: $NS}}}
    post: /apis/$GROUP/v1/widgets
    after: 3
  - post: /api/v1/namespaces
    body: {metadata: {name: $NS-a, labels: {case: $NS}}}
    only: []
  - patch: /api/v1/namespaces/$NS-a
    body: {metadata: {labels: {pick: $NS}}}
    only: []
  - delete: /api/v1/namespaces/$NS-a?dryRun=All
    only: []
  - calls: cl
    ignore: [calls.*.request.object.metadata.labels]
  - calls: nsd
  - calls: ns
    only: [calls.*.request.operation, calls.*.request.kind.kind]

- name: probe-hook-equivalent
  steps:
  - webhook: {name: c, rename: {v2: {size: count}, v1: {count: size}}}
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: true, subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {type: object, properties: {size: {type: integer}, one: {type: string, default: a}}}}}}}, {name: v2, served: true, storage: false, subresources: {status: {}, scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.size}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {type: object, properties: {count: {type: integer}, two: {type: string, default: b}}}}}}}]}}
  - webhook: {name: m, patch: [{op: add, path: /spec/size, value: 5}]}
  - webhook: {name: m2}
  - webhook: {name: v}
  - webhook: {name: e}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE, UPDATE], apiGroups: [$GROUP], apiVersions: [v1], resources: [widgets]}]
      - name: m2.example.com
        clientConfig: {url: $HOOK/m2, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [$GROUP], apiVersions: [v1], resources: [widgets]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [$GROUP], apiVersions: [v1], resources: ["widgets/*"]}]
      - name: e.example.com
        clientConfig: {url: $HOOK/e, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [events.k8s.io], apiVersions: [v1], resources: [events]}]
    only: []
  - create: {apiVersion: $GROUP/v2, spec: {count: 1}}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets
    after: 3
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w/status
    body: {status: {size: 1}}
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w/scale
    body: {spec: {replicas: 2}}
  - delete: /apis/$GROUP/v2/namespaces/$NS/widgets/w
  - calls: m
  - calls: m2
  - calls: v
  - post: $CORE/events
    body: {metadata: {name: e}, involvedObject: {kind: Pod, namespace: $NS, name: p}, message: hello, reason: R}
  - calls: e
  - webhook: {name: c, code: 500}
  - create: {apiVersion: $GROUP/v2, spec: {count: 1}}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets
  - webhook: {name: c}

- name: probe-hook-unserved
  steps:
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: false, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [$GROUP], apiVersions: [v2], resources: [widgets]}]
    only: []
  - create: {}
    after: 3
    only: []
  - calls: v

- name: probe-hook-plugins
  steps:
  - post: $CORE/serviceaccounts
    body: {metadata: {name: sa}, automountServiceAccountToken: false}
    only: []
  - post: $CORE/limitranges
    body: {metadata: {name: l}, spec: {limits: [{type: Container, default: {cpu: 200m}}]}}
    only: []
  - webhook: {name: first}
  - webhook: {name: side, patch: [{op: add, path: /spec/containers/-, value: {name: side, image: j}}]}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: first.example.com
        clientConfig: {url: $HOOK/first, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [pods]}]
        reinvocationPolicy: IfNeeded
      - name: side.example.com
        clientConfig: {url: $HOOK/side, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [pods]}]
    only: []
  - post: $CORE/pods
    after: 3
    body: {metadata: {name: p}, spec: {serviceAccountName: sa, containers: [{name: c, image: i}]}}
  - calls: first
    only: [calls.*.request.object]
  - webhook: {name: side, patch: [{op: add, path: /spec/serviceAccountName, value: absent}]}
  - post: $CORE/pods
    body: {metadata: {name: q}, spec: {serviceAccountName: sa, containers: [{name: c, image: i}]}}
  - webhook: {name: side, patch: [{op: add, path: /spec/priorityClassName, value: system-node-critical}]}
  - post: $CORE/pods
    body: {metadata: {name: q}, spec: {serviceAccountName: sa, containers: [{name: c, image: i}]}}

- name: probe-hook-order-of-errors
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer}}}}}}
  - create: {}
    save: {OLD: .}
  - patch: $W/w
    body: {spec: {a: 1}}
    save: {NEW: .}
  - webhook: {name: m}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [$GROUP, "", coordination.k8s.io], apiVersions: ["*"], resources: [widgets, configmaps, leases]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [$GROUP, "", coordination.k8s.io], apiVersions: ["*"], resources: [widgets, configmaps, leases]}]
    only: []
  - create: {}
    after: 3
  - calls: m
    only: [calls.*.request.operation]
  - calls: v
    only: [calls.*.request.operation]
  - put: $W/w
    from: OLD
  - calls: m
    only: [calls.*.request.operation]
  - calls: v
    only: [calls.*.request.operation]
  - put: $W/w
    from: NEW
  - calls: m
    only: [calls.*.request.operation]
  - calls: v
    only: [calls.*.request.operation]
  - put: $W/w
    from: NEW
    body: {metadata: {uid: other}}
  - put: $W/w
    from: NEW
    body: {metadata: {name: other}}
  - patch: $W/absent
    body: {}
  - patch: $W/w
    type: json
    body: [{op: test, path: /spec/a, value: 2}]
  - put: $CORE/configmaps/absent
    body: {metadata: {name: absent}}
  - calls: m
    only: [calls.*.request.operation, calls.*.request.name]
  - calls: v
    only: [calls.*.request.operation]
  - put: /apis/coordination.k8s.io/v1/namespaces/$NS/leases/l?fieldManager=x&fieldValidation=Strict
    body: {metadata: {name: l}}
  - patch: $W/w?fieldManager=x&fieldValidation=Ignore&dryRun=All
    body: {metadata: {labels: {a: b}}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {}}
  - post: $CORE/configmaps
    body: {metadata: {name: given, uid: mine, generation: 4, creationTimestamp: "2001-01-01T00:00:00Z", selfLink: /x}}
  - create: {metadata: {name: given, uid: mine, generation: 4, creationTimestamp: "2001-01-01T00:00:00Z", selfLink: /x}}
  - put: $W/w
    from: NEW
    body: {metadata: {uid: null, creationTimestamp: null, generation: null, namespace: null}}
  - calls: m
  - calls: v

- name: probe-hook-denials
  steps:
  - webhook: {name: v, response: {allowed: false, status: {code: 200, message: fine}}}
  - webhook: {name: m}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
    only: []
  - post: $CORE/configmaps
    after: 3
    body: {metadata: {name: c}}
  - webhook: {name: v, response: {allowed: false, status: {code: 422, reason: Invalid, message: bad, details: {name: c, kind: X, causes: [{reason: FieldValueInvalid, field: data, message: odd}]}}}}
  - post: $CORE/configmaps
    body: {metadata: {name: c}}
  - webhook: {name: v, response: {allowed: false, status: {code: 503, status: Odd, metadata: {resourceVersion: "1"}}}}
  - post: $CORE/configmaps
    body: {metadata: {name: c}}
  - webhook: {name: v, response: {allowed: false, status: {code: 401, reason: Unauthorized}}}
  - post: $CORE/configmaps
    body: {metadata: {name: c}}
  - webhook: {name: v, response: {allowed: true, status: {code: 403, message: ignored}, warnings: ["", "a\nb", "quote \" and é", dup, dup], auditAnnotations: {"bad key": x}}}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: v, response: {allowed: null}}
  - post: $CORE/configmaps
    body: {metadata: {name: c}}
  - webhook: {name: v, response: {allowed: "yes"}}
  - post: $CORE/configmaps
    body: {metadata: {name: c}}
  - webhook: {name: v, response: {patchType: ""}}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: v}
  - webhook: {name: m, patch: [{op: add, path: /data, value: {a: b}}], response: {allowed: false}}
  - post: $CORE/configmaps
    body: {metadata: {name: c}}
  - webhook: {name: m, patch: []}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, patch: {data: {}}}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, patch: [{op: dance, path: /data}]}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, patch: [{op: replace, path: /data, value: {a: b}}]}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, patch: [{op: add, path: /data, value: {a: b}}], response: {patchType: MergePatch}}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, response: {patch: "!!!", patchType: JSONPatch}}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, response: {patch: bnVsbA==, patchType: JSONPatch}}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, response: {patch: "", patchType: JSONPatch}}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, code: 403}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, code: 204}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, code: 200}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - patch: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/$NS
    type: strategic
    body: {webhooks: [{name: m.example.com, failurePolicy: Ignore}]}
    ignore: [webhooks.*.clientConfig]
  - post: $CORE/configmaps?dryRun=All
    after: 2
    body: {metadata: {name: c}}
  - webhook: {name: m, patch: [{op: remove, path: /absent}]}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, patch: {data: {}}}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}
  - webhook: {name: m, patch: [{op: add, path: /data, value: 1}]}
  - post: $CORE/configmaps?dryRun=All
    body: {metadata: {name: c}}

- name: probe-hook-conditions
  steps:
  - webhook: {name: a}
  - webhook: {name: b}
  - webhook: {name: c}
  - webhook: {name: m, patch: [{op: add, path: /metadata/labels, value: {added: x}}]}
  - webhook: {name: later}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        matchConditions: [{name: n1, expression: "object.metadata.name == 'c'"}]
      - name: later.example.com
        clientConfig: {url: $HOOK/later, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        objectSelector: {matchLabels: {added: x}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: a.example.com
        clientConfig: {url: $HOOK/a, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        matchConditions: [{name: n1, expression: "oldObject == null || object == null"}]
      - name: b.example.com
        clientConfig: {url: $HOOK/b, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        matchConditions: [{name: n1, expression: "authorizer.group('').resource('secrets').namespace(request.namespace).check('get').allowed() && !request.dryRun"}]
      - name: c.example.com
        clientConfig: {url: $HOOK/c, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [secrets]}]
        matchConditions: [{name: n1, expression: "object.data.a == 'x'"}, {name: n2, expression: "object.other.a == 'x'"}]
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings
    body: {metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: alice}]}
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles
    body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [configmaps], verbs: ["*"]}]}
    only: []
  - post: $CORE/configmaps
    after: 3
    body: {metadata: {name: c}}
  - post: $CORE/configmaps
    as: alice
    body: {metadata: {name: d}}
  - post: $CORE/configmaps
    headers: {Impersonate-User: alice, Impersonate-Group: g, Impersonate-Extra-Scope: s, Impersonate-Uid: u}
    body: {metadata: {name: e}}
  - patch: $CORE/configmaps/c
    body: {data: {a: b}}
  - delete: $CORE/configmaps/c?dryRun=All
  - calls: a
    only: [calls.*.request.name, calls.*.request.userInfo]
  - calls: b
    only: [calls.*.request.name, calls.*.request.operation]
  - calls: later
    only: [calls.*.request.name]
  - post: $CORE/secrets
    body: {metadata: {name: s}}

- name: probe-hook-configurations
  steps:
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All
    body: {metadata: {name: $NS}}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All
    body: {metadata: {name: "Bad_$NS"}, webhooks: [{}]}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations?dryRun=All
    body: {metadata: {name: $NS}, webhooks: [{name: a.b.c, sideEffects: Some, reinvocationPolicy: Always, matchPolicy: "", failurePolicy: "", timeoutSeconds: 0, admissionReviewVersions: [v2, v2, "V 3"], clientConfig: {url: "http://u:p@localhost/x?a=b#c"}, rules: [{}, {operations: ["*", GET], apiGroups: ["*", ""], apiVersions: ["", "*"], resources: ["*", pods, "pods/*", pods/log, "*/scale", a/scale, "", "*/*"], scope: All}]}]}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations?dryRun=All
    body: {metadata: {name: $NS}, webhooks: [{name: a.b.c, sideEffects: NoneOnDryRun, admissionReviewVersions: [v9, v1], clientConfig: {service: {namespace: a, name: b}}, rules: [{operations: [CONNECT], apiGroups: [x], apiVersions: [v1], resources: [pods, "*", pods/log, "pods/*"]}]}]}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All
    body: {metadata: {name: $NS}, webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {path: "x//Y_/", port: 0}}}, {name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://localhost", service: {name: a, namespace: b}}}, {name: A.b, sideEffects: Unknown, admissionReviewVersions: [v1], clientConfig: {url: "https://"}, objectSelector: {matchLabels: {"a b": "c d"}, matchExpressions: [{key: a, operator: In}, {key: a, operator: Odd}]}}, {name: d.e.f., sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: ":"}}]}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All
    body: {metadata: {name: $NS}, webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://localhost", caBundle: YQ==}, matchConditions: [{}, {name: "a b", expression: "1"}, {name: a, expression: "params.x"}, {name: a, expression: "namespaceObject == null"}, {name: c, expression: " "}, {name: d, expression: "request.nope"}, {name: e, expression: "object.x"}, {name: f, expression: "variables.x"}]}]}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body: {metadata: {name: $NS}, webhooks: [{name: a.b.c, sideEffects: None, reinvocationPolicy: Never, admissionReviewVersions: [v1], clientConfig: {url: "https://localhost", caBundle: YQ==}}]}
  - patch: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS
    body: {metadata: {labels: {a: b}}}
  - patch: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS
    type: strategic
    body: {webhooks: [{name: a.b.c, timeoutSeconds: 5}]}
  - patch: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS
    type: strategic
    body: {webhooks: [{name: a.b.c, sideEffects: Some, admissionReviewVersions: [v3]}]}
  - put: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS
    body: {metadata: {name: $NS}}
  - put: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS-absent
    body: {metadata: {name: $NS-absent}}
  - get: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS/status
  - delete: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS

- name: probe-hook-on-definitions
  steps:
  - webhook: {name: v}
  - webhook: {name: m, patch: [{op: add, path: /spec/names/shortNames, value: [prbw]}]}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        rules: [{operations: [CREATE], apiGroups: [apiextensions.k8s.io], apiVersions: ["*"], resources: [customresourcedefinitions]}]
        matchConditions: [{name: own, expression: "has(request.name) && request.name == 'widgets.$GROUP'"}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        rules: [{operations: ["*"], apiGroups: [apiextensions.k8s.io], apiVersions: ["*"], resources: [customresourcedefinitions]}]
        matchConditions: [{name: own, expression: "has(request.name) && request.name == 'widgets.$GROUP'"}]
    only: []
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    after: 3
  - get: $CRDS/widgets.$GROUP
    after: 1
    only: [status.acceptedNames]
  - calls: m
  - calls: v

- name: probe-hook-on-reviews
  steps:
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [authorization.k8s.io], apiVersions: ["*"], resources: [localsubjectaccessreviews]}]
    only: []
  - post: /apis/authorization.k8s.io/v1/namespaces/$NS/localsubjectaccessreviews
    after: 3
    body: {spec: {user: u, resourceAttributes: {namespace: $NS, verb: get, resource: pods}}}
  - calls: v

- name: probe-hook-and-collector
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - webhook: {name: v, response: {allowed: false}}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [DELETE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        objectSelector: {matchLabels: {keep: x}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: o}}
    save: {U: metadata.uid}
    after: 3
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: d, labels: {keep: x}, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U}]}}
    only: []
  - delete: $CORE/configmaps/o
  - get: $CORE/configmaps/d
    after: 2

- name: probe-hook-then-rules
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, required: [a], properties: {a: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}, e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}, o: {type: object, maxProperties: 1, properties: {x: {type: string}}}}}}}}
  - webhook: {name: m, patch: [{op: add, path: /spec/a, value: one}]}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE, UPDATE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets]}]
    only: []
  - create: {spec: {}}
    after: 3
  - webhook: {name: m, patch: [{op: add, path: /spec/a, value: two}]}
  - patch: $W/w
    body: {}
  - webhook: {name: m, patch: [{op: add, path: /spec/o, value: {x: a, z: b}}]}
  - patch: $W/w
    body: {}
  - webhook: {name: m, patch: [{op: add, path: /spec/e, value: {apiVersion: v1, kind: K, metadata: {odd: 1, name: a}}}, {op: add, path: /stray, value: 1}]}
  - patch: $W/w?dryRun=All
    body: {}
  - patch: $W/w
    body: {}
  - patch: $W/w
    body: {}
  - webhook: {name: m, patch: [{op: add, path: /spec/e, value: {apiVersion: v1, kind: K, metadata: {labels: 1}}}]}
  - patch: $W/w
    body: {}
  - webhook: {name: m, patch: [{op: add, path: /metadata/ownerReferences, value: [{apiVersion: v1, kind: K, name: a, uid: u}, {apiVersion: v1, kind: K, name: a, uid: u}]}, {op: add, path: /metadata/labels, value: {}}]}
  - patch: $W/w?dryRun=All
    body: {}

- name: probe-hook-without-conversion
  steps:
  - crd: {spec: {versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, d: {type: string, default: one}}}}}, {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {b: {type: string}}}}}]}}
  - webhook: {name: m, patch: [{op: add, path: /a, value: x}]}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [$GROUP], apiVersions: [v1], resources: [widgets]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [$GROUP], apiVersions: [v1], resources: [widgets]}]
    only: []
  - create: {apiVersion: $GROUP/v2, b: z}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets
    after: 3
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {b: q}
  - get: $W/w
  - calls: v
    only: [calls.*.request.object, calls.*.request.oldObject]

- name: probe-hook-on-scale-of-deployments
  steps:
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
    only: []
  - webhook: {name: m, patch: [{op: add, path: /spec/replicas, value: 4}]}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [UPDATE], apiGroups: [apps], apiVersions: ["*"], resources: [deployments/scale]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [UPDATE], apiGroups: [apps], apiVersions: ["*"], resources: ["deployments/*"]}]
    only: []
  - put: /apis/apps/v1/namespaces/$NS/deployments/d/scale
    after: 3
    body: {metadata: {name: d, labels: {a: b}}, spec: {replicas: 2}}
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/scale
    body: {spec: {replicas: 3}}
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/status
    body: {spec: {replicas: 9}, status: {replicas: 1}}
    only: []
  - calls: m
  - calls: v

- name: probe-hook-sees-managers
  managedFields: true
  steps:
  - webhook: {name: m, patch: [{op: add, path: /data/added, value: x}]}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
    only: []
  - post: $CORE/configmaps
    after: 3
    body: {metadata: {name: c}, data: {a: b}}
  - patch: $CORE/configmaps/c?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {added: mine}}
  - patch: $CORE/configmaps/c?fieldManager=a&force=true
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {added: mine}}
  - patch: $CORE/configmaps/d?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: d}, data: {k: v}}
  - patch: $CORE/configmaps/d?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: d}}
  - calls: m
  - calls: v

- name: probe-hook-on-secrets-and-services
  steps:
  - webhook: {name: m}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [secrets, services]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [secrets, services]}]
    only: []
  - post: $CORE/secrets
    after: 3
    body: {metadata: {name: s}, stringData: {a: b}}
  - post: $CORE/services
    body: {metadata: {name: s}, spec: {clusterIP: None, ports: [{port: 80}]}}
  - calls: m
    only: [calls.*.request.object]
  - calls: v
    only: [calls.*.request.object]
  - webhook: {name: m, patch: [{op: add, path: /stringData, value: {k: v}}]}
  - post: $CORE/secrets
    body: {metadata: {name: t}}

- name: probe-hook-on-namespaces
  steps:
  - webhook: {name: m, patch: [{op: add, path: /metadata/labels/kubernetes.io~1metadata.name, value: other}]}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [namespaces]}]
        namespaceSelector: {matchLabels: {case: $NS}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        rules: [{operations: [UPDATE, DELETE], apiGroups: [""], apiVersions: ["*"], resources: [namespaces]}]
        namespaceSelector: {matchLabels: {case: $NS}}
    only: []
  - post: /api/v1/namespaces
    after: 3
    body: {metadata: {name: $NS-a, labels: {case: $NS}}}
  - patch: /api/v1/namespaces/$NS-a
    body: {metadata: {annotations: {a: b}}}
    only: []
  - delete: /api/v1/namespaces/$NS-a
    after: 1
  - calls: m
  - calls: v

- name: probe-hook-on-cleanup
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - create: {}
    only: []
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [DELETE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets]}]
    only: []
  - delete: $W/w?dryRun=All
    after: 8
    only: []
  - calls: v
    only: []
  - webhook: {name: v, response: {allowed: false}}
  - delete: $CRDS/widgets.$GROUP
    only: []
  - get: $CRDS/widgets.$GROUP
    after: 4
  - calls: v

- name: probe-hook-reinvocation
  steps:
  - webhook: {name: a, patch: [{op: add, path: /metadata/finalizers/-, value: example.com/a}]}
  - webhook: {name: b, patch: [{op: add, path: /metadata/finalizers/-, value: example.com/b}], response: {warnings: [twice]}}
  - webhook: {name: c, patch: [{op: add, path: /metadata/labels, value: {l: x}}]}
  - webhook: {name: d}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: d.example.com
        clientConfig: {url: $HOOK/d, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        reinvocationPolicy: IfNeeded
        objectSelector: {matchLabels: {l: x}}
      - name: a.example.com
        clientConfig: {url: $HOOK/a, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        reinvocationPolicy: IfNeeded
      - name: b.example.com
        clientConfig: {url: $HOOK/b, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        reinvocationPolicy: IfNeeded
      - name: c.example.com
        clientConfig: {url: $HOOK/c, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
    only: []
  - post: $CORE/configmaps
    after: 3
    body: {metadata: {name: c, finalizers: [example.com/z]}}
  - calls: d
    only: [calls.*.request.name]
  - webhook: {name: b}
  - post: $CORE/configmaps
    body: {metadata: {name: d, labels: {l: x}, finalizers: [example.com/z]}}
  - calls: d
    only: [calls.*.request.name]
  - calls: b
    only: [calls.*.request.name]
