# The deletion of namespaces and of what they hold.

- name: lifecycle-more-namespace-conditions
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: one, finalizers: [a.example/a, a.example/b]}}, save: {ONE: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/configmaps, body: {metadata: {name: two, finalizers: [a.example/a]}}, save: {TWO: metadata.uid}, only: [metadata.name]}
  - {get: $CORE/serviceaccounts/default, after: 2, only: [metadata.name, secrets]}
  - {delete: $CORE/serviceaccounts/default, only: []}
  - {get: $CORE/serviceaccounts/default, after: 2, only: [metadata.name]}
  - {delete: $CORE, only: []}
  - {get: $CORE, after: 12, only: [status]}
  - {delete: $CORE, only: [status.phase]}
  - {post: $CORE/configmaps, body: {metadata: {generateName: x-}}}
  - {post: $CORE/configmaps, body: {}}
  - {put: $CORE-absent/configmaps/a, body: {metadata: {name: a}}}

- name: lifecycle-more-pods-first
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: one}}, save: {ONE: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/pods, body: {metadata: {name: p, finalizers: [a.example/a]}, spec: {containers: [{name: c, image: i}]}}, only: [], after: 2}
  - {delete: $CORE, only: []}
  - {get: $CORE, after: 12, only: [status]}
  - {get: $CORE/configmaps, after: 1, only: [items.*.metadata.name, items.*.metadata.finalizers, items.*.metadata.ownerReferences.*.name]}

- name: probe-namespaces-across
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - post: /api/v1/namespaces
    body: {metadata: {name: $NS-a}}
    only: []
  - create: {metadata: {finalizers: [example.com/f]}, spec: {size: 1}}
    post: /apis/$GROUP/v1/namespaces/$NS-a/widgets
    only: []
  - delete: /api/v1/namespaces/$NS-a
    only: []
  - patch: /apis/$GROUP/v1/namespaces/$NS-a/widgets/x?fieldManager=m&dryRun=All
    after: 2
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x}}
  - create: {metadata: {name: null, generateName: g-}}
    post: /apis/$GROUP/v1/namespaces/$NS-a/widgets
  - put: /apis/coordination.k8s.io/v1/namespaces/$NS-a/leases/l
    body: {metadata: {name: l}}
  - patch: /apis/$GROUP/v1/namespaces/$NS-b/widgets/x?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x}}
  - patch: /apis/$GROUP/v1/namespaces/$NS-b/widgets/x
    body: {}
  - put: /apis/$GROUP/v1/namespaces/$NS-b/widgets/x
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x, resourceVersion: "1"}}
  - put: /api/v1/namespaces/$NS-b/configmaps/x
    body: {metadata: {name: x}}
  - delete: /apis/$GROUP/v1/namespaces/$NS-b/widgets/x
  - create: {metadata: {name: Bad_}}
    post: /apis/$GROUP/v1/namespaces/$NS-b/widgets
