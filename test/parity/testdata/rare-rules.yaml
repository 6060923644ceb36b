# Rules of built-in kinds that random variants seldom reach.

- name: rare-address-forms
  steps:
  - {post: &ips "/apis/networking.k8s.io/v1/ipaddresses?dryRun=All", body: {metadata: {name: "::ffff:192.0.2.1"}, spec: &parent {parentRef: {resource: pods, name: p}}}}
  - {post: *ips, body: {metadata: {name: "::ffff:c000:201"}, spec: *parent}}
  - {post: *ips, body: {metadata: {name: "192.0.2.01"}, spec: *parent}}
  - {post: *ips, body: {metadata: {name: "2001:DB8::1"}, spec: *parent}}
  - {post: *ips, body: {metadata: {name: "2001:db8:0:0::1"}, spec: *parent}}
  - {post: *ips, body: {metadata: {name: "fe80::1%eth0"}, spec: *parent}}
  - {post: *ips, body: {metadata: {name: "::ffff:192.0.2.01"}, spec: *parent}}
  - {post: *ips, body: {metadata: {name: "192.0.2.1", generateName: "192.0.2."}, spec: *parent}}
  - {post: &cidrs "/apis/networking.k8s.io/v1/servicecidrs?dryRun=All", body: {metadata: {name: $NS}, spec: {cidrs: ["::ffff:192.0.2.0/120"]}}}
  - {post: *cidrs, body: {metadata: {name: $NS}, spec: {cidrs: ["192.0.02.0/24"]}}}
  - {post: *cidrs, body: {metadata: {name: $NS}, spec: {cidrs: ["192.0.2.0/024"]}}}
  - {post: *cidrs, body: {metadata: {name: $NS}, spec: {cidrs: ["2001:DB8::/64"]}}}
  - {post: *cidrs, body: {metadata: {name: $NS}, spec: {cidrs: ["192.0.02.1/24"]}}}

- name: rare-empty-template-metadata
  steps:
  - {post: &templates "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates?dryRun=All", body: {metadata: {name: t}, spec: {metadata: {managedFields: []}, spec: {}}}}
  - {post: *templates, body: {metadata: {name: t}, spec: {metadata: {finalizers: [], ownerReferences: []}, spec: {}}}}
  - {post: *templates, body: {metadata: {name: t}, spec: {metadata: {labels: {}, annotations: {}, creationTimestamp: null, generation: 0, name: ""}, spec: {}}}}
  - post: $CORE/pods?dryRun=All
    body:
      metadata: {name: p}
      spec:
        containers: [{name: a, image: a}]
        volumes:
        - name: v
          ephemeral:
            volumeClaimTemplate:
              metadata: {managedFields: [], finalizers: [], ownerReferences: []}
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - {post: "$CORE/pods?dryRun=All", body: {metadata: {name: p}, spec: {os: {name: windows}, securityContext: {supplementalGroups: [], sysctls: []}, containers: [{name: a, image: a}]}}}

- name: rare-empty-in-frozen-fields
  steps:
  - {post: $CORE/secrets, body: {metadata: {name: s}, immutable: true}, only: []}
  - {patch: "$CORE/secrets/s?dryRun=All", body: {data: {}}}
  - {post: $CORE/configmaps, body: {metadata: {name: c}, immutable: true}, only: []}
  - {patch: "$CORE/configmaps/c?dryRun=All", body: {data: {}}}
  - {patch: "$CORE/configmaps/c?dryRun=All", body: {binaryData: {}}}
  - {post: /apis/storage.k8s.io/v1/storageclasses, body: {metadata: {name: $NS}, provisioner: example.com/p}, only: []}
  - {patch: "/apis/storage.k8s.io/v1/storageclasses/$NS?dryRun=All", body: {parameters: {}}}
  - {delete: /apis/storage.k8s.io/v1/storageclasses/$NS, only: []}

- name: rare-ephemeral-claim-names
  steps:
  - post: $CORE/pods
    body:
      metadata: {name: p}
      spec:
        containers: &app [{name: a, image: a, volumeMounts: [{name: v, mountPath: /v}]}]
        volumes: [{name: v, ephemeral: &claim {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]
    only: []
  - {patch: "$CORE/pods/p?dryRun=All", type: json, body: [{op: replace, path: /spec/volumes/0/name, value: V_}], ignore: [details.causes.message]}
  - {patch: "$CORE/pods/p?dryRun=All", type: json, body: [{op: add, path: /spec/volumes/-, value: {name: w, persistentVolumeClaim: {claimName: p-v}}}], ignore: [details.causes.message]}
  - {patch: "$CORE/pods/p?dryRun=All", type: json, body: [{op: add, path: /spec/volumes/-, value: {name: w, projected: {sources: [{serviceAccountToken: {path: t}}]}}}], ignore: [details.causes.message]}
  - post: $CORE/pods?dryRun=All
    body:
      metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
      spec: {containers: *app, volumes: [{name: v, ephemeral: *claim}]}

- name: rare-pod-rules
  steps:
  - {post: &pods "$CORE/pods?dryRun=All", body: {metadata: {name: p, annotations: {kubernetes.io/config.mirror: x}}, spec: {nodeName: n1, resourceClaims: [{name: c, resourceClaimName: c}], containers: &one [{name: a, image: a}]}}}
  - {post: *pods, body: {metadata: {name: p}, spec: {hostNetwork: true, initContainers: [{name: i, image: a, ports: [{containerPort: 80, hostPort: 81}]}], containers: *one}}}
  - {post: *pods, body: {metadata: {name: p}, spec: {restartPolicy: Never, initContainers: [{name: i, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}], containers: *one}}}
  - {post: *pods, body: {metadata: {name: p}, spec: {initContainers: [{name: i, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}], containers: *one}}}
  - {post: *pods, body: {metadata: {name: p}, spec: {securityContext: {sysctls: [{name: net/ipv4/conf/eno2.100/rp_filter, value: "1"}, {name: net.ipv4.conf.eno2/100.rp_filter, value: "1"}]}, containers: *one}}}
  - {post: *pods, body: {metadata: {name: p}, spec: {hostIPC: true, securityContext: {sysctls: [{name: kernel.shm_next_id, value: "1"}, {name: kernel.msg_next_id, value: "1"}, {name: kernel/sem, value: "1"}]}, containers: *one}}}
  - {post: *pods, body: {metadata: {name: p}, spec: {resources: {limits: {hugepages-2Mi: 2Mi, cpu: "1"}}, containers: [{name: a, image: a, resources: {limits: {hugepages-1Gi: 1Gi, cpu: "1"}}}]}}}
  - {post: *pods, body: {metadata: {name: p}, spec: {resources: {limits: {cpu: "1"}}, initContainers: [{name: i, image: a, resources: {requests: {cpu: 1m}, limits: {cpu: "2"}}}], containers: *one}}}
  - {post: *pods, body: {metadata: {name: p}, spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 3}}}, {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1000m}}}]}]}}}
  - {post: *pods, body: {metadata: {name: p}, spec: {containers: [{name: a, image: a, lifecycle: {preStop: {tcpSocket: {port: 80}}, postStart: {sleep: {seconds: 0}}}}]}}}
  - {post: *pods, body: {metadata: {name: p}, status: {qosClass: Bogus}, spec: {containers: *one}}}
  - {post: $CORE/pods, body: {metadata: {name: p}, spec: {nodeName: n1, containers: *one}}, only: []}
  - {patch: &status "$CORE/pods/p/status?dryRun=All", body: {status: {nominatedNodeName: n2}}, only: [status]}
  - {patch: *status, body: {status: {podIPs: [{ip: 192.0.2.1}, {ip: 192.0.2.1}], hostIP: 192.0.2.1, hostIPs: [{ip: 192.0.2.1}, {ip: 192.0.2.1}]}}}
  - {patch: *status, body: {status: {hostIP: nonsense}}, only: [status]}
  - {patch: "$CORE/pods/p?dryRun=All", body: {spec: {activeDeadlineSeconds: 2147483648}}}

- name: rare-repeated-node-port
  steps:
  - {post: $CORE/services, body: {metadata: {name: s}, spec: {type: NodePort, ports: [&first {name: a, port: 80, nodePort: 30071}]}}, only: []}
  - {patch: "$CORE/services/s?dryRun=All", body: {spec: {ports: [*first, {name: b, port: 81, nodePort: 30071}]}}}
  - {patch: "$CORE/services/s?dryRun=All", body: {spec: {ports: [*first, {name: b, port: 81, nodePort: 30071, protocol: UDP}]}}, only: [spec.ports]}
  - {patch: "$CORE/services/s?dryRun=All", body: {spec: {ports: [*first, {name: b, port: 81, nodePort: 30072}, {name: c, port: 82, nodePort: 30072}]}}}
  - {delete: $CORE/services/s, only: []}

- name: rare-daemonset-annotation
  steps:
  - post: /apis/apps/v1/namespaces/$NS/daemonsets
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: []
  - {patch: /apis/apps/v1/namespaces/$NS/daemonsets/d, body: {metadata: {annotations: {deprecated.daemonset.template.generation: x}}}, ignore: [message, details.causes.message]}
  - {post: "/apis/apps/v1/namespaces/$NS/daemonsets?dryRun=All", body: {metadata: {name: e, annotations: {deprecated.daemonset.template.generation: "-3"}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}, only: [metadata.annotations]}

- name: rare-null-bytes
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: c}, binaryData: {d: null}}}
  - {get: $CORE/configmaps/c}
  - {patch: $CORE/configmaps/c, body: {}}
  - {patch: $CORE/configmaps/c, body: {}}
  - {put: $CORE/configmaps/c, body: &nothing {metadata: {name: c}, binaryData: {d: null}}}
  - {put: $CORE/configmaps/c, body: *nothing}
  - {get: "$CORE/configmaps?fieldSelector=metadata.name=c"}

- name: rare-scale-of-another-uid
  steps:
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: []
  - {patch: /apis/apps/v1/namespaces/$NS/deployments/d/scale, body: {metadata: {uid: other}, spec: {replicas: 2}}}
  - {patch: /apis/apps/v1/namespaces/$NS/deployments/d/scale, body: {metadata: {uid: other}, spec: {replicas: -2}}}

- name: rare-frozen-addresses
  steps:
  - {post: /apis/networking.k8s.io/v1/ipaddresses, body: {metadata: {name: 198.51.100.77}, spec: {parentRef: {resource: pods, name: p}}}, only: []}
  - {patch: /apis/networking.k8s.io/v1/ipaddresses/198.51.100.77, body: {spec: {parentRef: {name: ""}}}}
  - {patch: /apis/networking.k8s.io/v1/ipaddresses/198.51.100.77, body: {spec: {parentRef: null}}}
  - {delete: /apis/networking.k8s.io/v1/ipaddresses/198.51.100.77, only: []}
  - {post: &slices "/apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices?dryRun=All", body: {metadata: {name: e}, addressType: IPv6, endpoints: [{addresses: [192.0.2.1, 192.0.2.01, nonsense, "::1", "0:0::1"]}]}}
  - {post: *slices, body: {metadata: {name: e}, addressType: IPv4, endpoints: [{addresses: ["2001:DB8::1"]}]}}
  - {post: /apis/apps/v1/namespaces/$NS/controllerrevisions, body: {metadata: {name: r}, revision: 1, data: {a: null}}, only: []}
  - {put: /apis/apps/v1/namespaces/$NS/controllerrevisions/r, body: {metadata: {name: r}, revision: 1, data: {a: []}}}

- name: rare-rule-fields-in-a-faulty-schema
  steps:
  - crd:
      schema:
        type: object
        properties:
          untyped: {x-kubernetes-validations: [{rule: "true", fieldPath: .absent, reason: Bogus}, {rule: ""}, {rule: "nonsense("}]}
          branch: {type: object, anyOf: [{x-kubernetes-validations: [{rule: " "}]}]}
  - crd:
      schema: {type: object, properties: {spec: {type: object, anyOf: [{type: object}, {dependencies: {}}]}}}

- name: rare-long-and-odd-names
  steps:
  - {post: "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All", body: {metadata: {name: $NS}, webhooks: [{name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1/"}}]}, only: []}
  - {post: "/apis/batch/v1/namespaces/$NS/jobs?dryRun=All", body: {metadata: {name: a.b}, spec: {completionMode: Indexed, completions: 0, template: &never {spec: {restartPolicy: Never, containers: &one [{name: a, image: a}]}}}}, only: []}
  - {post: "$CORE/pods?dryRun=All", body: {metadata: {name: p}, spec: {containers: *one, dnsConfig: {searches: [_a._b.c, a_, "a..", __a]}}}, only: []}
  - {post: "$CORE/pods?dryRun=All", body: {metadata: {name: p}, spec: {containers: *one, volumes: [{name: v, projected: {sources: [{secret: {name: s, items: [{key: k, path: t}]}}, {serviceAccountToken: {path: t}}]}}], serviceAccountName: s}}, only: []}
  - {post: "$CORE/pods?dryRun=All", body: {metadata: {name: p}, spec: {containers: [{name: a, image: a, ports: [{containerPort: 1, hostPort: 1, hostIP: nonsense}]}], hostAliases: [{ip: "::ffff:192.0.2.1"}]}}, only: []}
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {clusterIP: "::ffff:10.0.0.77", ports: [{port: 1}], externalIPs: ["2001:DB8::1"]}}, only: [spec.clusterIPs]}
  - {post: "/api/v1/nodes?dryRun=All", body: {metadata: {name: $NS}, spec: {podCIDRs: ["::ffff:192.0.2.0/120", 192.0.3.0/24]}}, only: []}
  - {post: "/api/v1/nodes?dryRun=All", body: {metadata: {name: $NS}, spec: {podCIDRs: [192.0.2.0/24, 192.0.2.0/24]}}, only: []}
  - {post: "$CORE/resourcequotas?dryRun=All", body: {metadata: {name: q}, spec: {hard: {count/pods: 500m, requests.example.com/gpu: 500m, limits.example.com/gpu: "1"}}}, only: []}
  - {post: "/apis/policy/v1/namespaces/$NS/poddisruptionbudgets?dryRun=All", body: {metadata: {name: b}, spec: {minAvailable: "99999999999999999999%"}}, only: []}
