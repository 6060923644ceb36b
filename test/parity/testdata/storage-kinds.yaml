# Claims, volumes and the group storage.k8s.io: what may be created, and what may change.

- name: storage-class-topologies
  steps:
  - post: "/apis/storage.k8s.io/v1/storageclasses?dryRun=All"
    body: {metadata: {name: $NS}, provisioner: A b, reclaimPolicy: "", allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a, b]}, {key: b, values: [c]}]}, {matchLabelExpressions: [{key: b, values: [c]}, {key: a, values: [b, a]}]}, {}, {matchLabelExpressions: [{key: a, values: [a]}]}]}
    only: []
  - post: "/apis/storage.k8s.io/v1/volumeattributesclasses?dryRun=All"
    body: {metadata: {name: $NS}, driverName: A b, parameters: {"": "", a: ""}}
    only: []

- name: storage-drivers
  steps:
  - post: "/apis/storage.k8s.io/v1/csidrivers?dryRun=All"
    body: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, spec: {}}
    only: []
  - post: "/apis/storage.k8s.io/v1/csidrivers?dryRun=All"
    body: {metadata: {name: A.b}, spec: {fsGroupPolicy: "", nodeAllocatableUpdatePeriodSeconds: 1, tokenRequests: [{audience: a}, {audience: a, expirationSeconds: 1}]}}
    only: []
  - post: "/apis/storage.k8s.io/v1/csinodes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {drivers: [{name: a, nodeID: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, topologyKeys: ["", A, A, a/B, A/b]}, {name: A, nodeID: ""}]}}
    only: []
  - post: "/apis/storage.k8s.io/v1/csinodes"
    body: {metadata: {name: $NS}, spec: {drivers: [{name: a, nodeID: a}]}}
    only: []
  - patch: "/apis/storage.k8s.io/v1/csinodes/$NS?dryRun=All"
    body: {spec: {drivers: [{name: a, nodeID: a, allocatable: {count: 1}}]}}
    only: []

- name: storage-volume-affinity
  steps:
  - post: "/api/v1/persistentvolumes"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: In, values: [a]}, {key: beta.kubernetes.io/arch, operator: In, values: [a]}, {key: beta.kubernetes.io/instance-type, operator: In, values: [a]}, {key: failure-domain.beta.kubernetes.io/region, operator: In, values: [a]}, {key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]}}}}
    only: []
  - patch: "/api/v1/persistentvolumes/$NS?dryRun=All"
    body: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [a]}, {key: kubernetes.io/arch, operator: In, values: [a]}, {key: node.kubernetes.io/instance-type, operator: In, values: [a]}, {key: topology.kubernetes.io/region, operator: In, values: [a]}, {key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]}}}}
    only: []
  - patch: "/api/v1/persistentvolumes/$NS?dryRun=All"
    body: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [a]}, {key: beta.kubernetes.io/arch, operator: In, values: [a]}, {key: beta.kubernetes.io/instance-type, operator: In, values: [a]}, {key: failure-domain.beta.kubernetes.io/region, operator: In, values: [a]}, {key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]}}}}
    only: []
  - patch: "/api/v1/persistentvolumes/$NS?dryRun=All"
    body: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: In, values: [a]}, {key: beta.kubernetes.io/arch, operator: In, values: [a]}, {key: beta.kubernetes.io/instance-type, operator: In, values: [a]}, {key: failure-domain.beta.kubernetes.io/region, operator: In, values: [a]}, {key: failure-domain.beta.kubernetes.io/zone, operator: In, values: [a]}]}]}}}}
    only: []
  - patch: "/api/v1/persistentvolumes/$NS?dryRun=All"
    body: {spec: {nodeAffinity: null}}
    only: []
  - patch: "/api/v1/persistentvolumes/$NS?dryRun=All"
    body: {metadata: {annotations: {volume.beta.kubernetes.io/mount-options: a}}}
    only: []

- name: storage-claim-status
  steps:
  - post: "$CORE/persistentvolumeclaims"
    body: {metadata: {name: c}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2}}}}
    only: []
  - patch: "$CORE/persistentvolumeclaims/c/status?dryRun=All"
    body: {status: {capacity: {a b: -1}, allocatedResources: {a b: -1, a/b: 1m, cpu: 1, a/b/c: 1}, allocatedResourceStatuses: {a b: x, a/b: x, storage: ""}}}
    only: []
  - patch: "$CORE/persistentvolumeclaims/c?dryRun=All"
    body: {spec: {resources: {requests: {storage: 1}}, volumeAttributesClassName: a}}
    only: []

- name: long-node-id
  steps:
  - {post: "/apis/storage.k8s.io/v1/csinodes", body: {metadata: {name: $NS}, spec: {drivers: [{name: x.example.com, nodeID: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}]}}, only: []}

- name: storage-class-empty-topology
  steps:
  - {post: /apis/storage.k8s.io/v1/storageclasses, body: {metadata: {name: $NS}, provisioner: a, allowedTopologies: [{}]}}

- name: storage-claim-sources
  steps:
  - post: "$CORE/persistentvolumeclaims"
    body: {metadata: {name: c}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2}}, dataSourceRef: {apiGroup: a.b, kind: A, name: a}}}
    only: [spec]
  - post: "$CORE/persistentvolumeclaims"
    body: {metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2}}}}
    only: []
  - patch: "$CORE/persistentvolumeclaims/c?dryRun=All"
    body: {spec: {dataSourceRef: {namespace: a}}}
    only: [spec]
  - patch: "$CORE/persistentvolumeclaims/c?dryRun=All"
    body: {spec: {dataSourceRef: {namespace: A}, dataSource: null}}
    only: [spec]
  - patch: "$CORE/persistentvolumeclaims/c?dryRun=All"
    body: {spec: {dataSourceRef: {apiGroup: "*"}}}
    only: [spec]
  - patch: "$CORE/persistentvolumeclaims/c?dryRun=All"
    body: {spec: {dataSourceRef: null}}
    only: [spec]
  - patch: "$CORE/persistentvolumeclaims/c?dryRun=All"
    body: {spec: {dataSource: null}}
    only: [spec]
  - patch: "$CORE/persistentvolumeclaims/d?dryRun=All"
    body: {spec: {dataSourceRef: {apiGroup: "*", kind: A, name: a}}}
    only: []
  - post: "$CORE/persistentvolumeclaims?dryRun=All"
    body: {metadata: {name: e}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2}}, dataSourceRef: {apiGroup: "*", kind: A, name: a}}}
    only: []
