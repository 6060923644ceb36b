# APIServices: local ones, their validation, and a missing Service.

- name: aggregation-local
  steps:
  - crd: {schema: {type: object}}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.apps}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.autoscaling, only: [spec]}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v2.autoscaling, only: [spec]}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.apiextensions.k8s.io, only: [spec]}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.apiregistration.k8s.io}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.$GROUP, after: 3}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.$GROUP, headers: &table {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}, only: &cells [columnDefinitions, rows.*.cells]}
  - {delete: $CRDS/widgets.$GROUP, only: []}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.$GROUP, after: 5}
  - post: &all /apis/apiregistration.k8s.io/v1/apiservices
    body: {metadata: {name: v2.$GROUP, finalizers: []}, spec: {group: $GROUP, version: v2, groupPriorityMinimum: 5, versionPriority: 5}, status: {conditions: [{type: X, status: "True"}]}}
  - {get: /apis/$GROUP/v2, after: 2}
  - {put: /apis/apiregistration.k8s.io/v1/apiservices/v2.$GROUP, body: {metadata: {name: v2.$GROUP}}}
  - {patch: /apis/apiregistration.k8s.io/v1/apiservices/v2.$GROUP, body: {spec: {versionPriority: 6}}, only: [metadata.generation, spec]}
  - {patch: /apis/apiregistration.k8s.io/v1/apiservices/v2.$GROUP, body: {spec: {version: v3}}}
  - {patch: /apis/apiregistration.k8s.io/v1/apiservices/v2.$GROUP/status, body: {status: {conditions: [{type: X, status: Odd}]}}}
  - {patch: "/apis/apiregistration.k8s.io/v1/apiservices/v2.$GROUP/status?dryRun=All", body: {metadata: {labels: {a: b}, finalizers: [plain]}}, only: [metadata.labels, metadata.finalizers]}
  - {delete: /apis/apiregistration.k8s.io/v1/apiservices/v2.$GROUP}

- name: aggregation-validation
  steps:
  - {post: &dry "/apis/apiregistration.k8s.io/v1/apiservices?dryRun=All", body: {metadata: {name: a}}}
  - {post: *dry, body: {metadata: {name: V.A_b}, spec: {group: A_b, version: V, groupPriorityMinimum: 20001, versionPriority: 1001, caBundle: AAEC, insecureSkipTLSVerify: true}}}
  - {post: *dry, body: {metadata: {name: v1.$GROUP}, spec: {group: $GROUP, version: v1, groupPriorityMinimum: 1, versionPriority: 1, caBundle: AAEC, insecureSkipTLSVerify: true, service: {port: 0}}}}
  - {post: *dry, body: {metadata: {name: "a%b"}, spec: {group: $GROUP, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}}
  - {post: *dry, body: {metadata: {name: v1.$GROUP, finalizers: [plain]}, spec: {group: $GROUP, version: v1, groupPriorityMinimum: 1, versionPriority: 1, caBundle: AAEC, service: {namespace: "A b", name: c}}}}

- name: aggregation-missing-service
  steps:
  - post: *all
    body: {metadata: {name: v1.$GROUP}, spec: {group: $GROUP, version: v1, groupPriorityMinimum: 5, versionPriority: 5, service: {namespace: $NS, name: absent}}}
    only: [spec]
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.$GROUP, after: 3, only: [status]}
  - {get: /apis/apiregistration.k8s.io/v1/apiservices/v1.$GROUP, headers: *table, only: *cells}
  - get: /apis/$GROUP
  - get: /apis/$GROUP/v1
  - get: /apis/$GROUP/v1/widgets
  - get: /apis/$GROUP/v2/widgets
  - {get: /apis/$GROUP/v1/widgets, as: alice}
  - {delete: /apis/apiregistration.k8s.io/v1/apiservices/v1.$GROUP, only: [status]}
  - {get: /apis/$GROUP/v1/widgets, after: 2}
