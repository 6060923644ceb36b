# Node: the annotations that are checked, and its deprecated configuration.

- name: node-annotations
  steps:
  - {post: &nodes "/api/v1/nodes?dryRun=All", body: {metadata: {name: $NS, annotations: {scheduler.alpha.kubernetes.io/taints: "x"}}}}
  - {post: *nodes, body: {metadata: {name: $NS, annotations: {scheduler.alpha.kubernetes.io/taints: '{}'}}}}
  - {post: *nodes, body: {metadata: {name: $NS, annotations: {scheduler.alpha.kubernetes.io/taints: '[{"key":"!"},{"Key":"a","effect":"NoSchedule"},{"key":"a","value":"b","effect":"NoSchedule"}]'}}}}
  - {post: *nodes, body: {metadata: {name: $NS, annotations: {scheduler.alpha.kubernetes.io/taints: "", scheduler.alpha.kubernetes.io/preferAvoidPods: ""}}}, only: []}
  - {post: *nodes, body: {metadata: {name: $NS, annotations: {scheduler.alpha.kubernetes.io/preferAvoidPods: "[]"}}}}
  - post: *nodes
    body:
      metadata:
        name: $NS
        annotations:
          scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods":[{},{"podSignature":{"podController":{"controller":false}}},{"podSignature":{"podController":{"controller":true}}}]}'

- name: node-configuration
  steps:
  - post: *nodes
    body: {metadata: {name: $NS}, spec: {configSource: {}}, status: {config: {active: {}}, addresses: [{type: A, address: a}, {type: A, address: a}], features: {supplementalGroupsPolicy: true}}}
  - {post: *nodes, body: {metadata: {name: $NS}, status: {nodeInfo: {swap: {capacity: 0}}}}}
  - {post: /api/v1/nodes, body: {metadata: {name: $NS}, spec: {podCIDRs: [192.0.2.0/24]}}}
  - patch: /api/v1/nodes/$NS/status?dryRun=All
    body:
      status:
        config:
          assigned: {}
          active: {configMap: {}}
          lastKnownGood: {configMap: {namespace: A, name: B, uid: u, resourceVersion: "1", kubeletConfigKey: ".."}}
  - {patch: "/api/v1/nodes/$NS/status?dryRun=All", body: {status: {config: {error: e}}}}
  - {patch: "/api/v1/nodes/$NS?dryRun=All", body: {spec: {configSource: {}}}}
  - {patch: "/api/v1/nodes/$NS?dryRun=All", body: {spec: {podCIDRs: [192.0.2.0/24, "2001:db8::/64"]}}}
  - {patch: "/api/v1/nodes/$NS?dryRun=All", body: {spec: {podCIDR: null, podCIDRs: [192.0.3.0/24, 192.0.3.0/24]}}}
  - {delete: /api/v1/nodes/$NS, only: []}
