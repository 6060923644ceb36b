# Owner references and the garbage collector.

- name: lifecycle-more-cycle
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: one}}, save: {ONE: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/configmaps, body: {metadata: {name: two, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: one, uid: $ONE, blockOwnerDeletion: true}]}}, save: {TWO: metadata.uid}, only: [metadata.name]}
  - {patch: $CORE/configmaps/one, body: {metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: two, uid: $TWO, blockOwnerDeletion: true}]}}, only: []}
  - {delete: "$CORE/configmaps/one?propagationPolicy=Foreground", after: 2, only: []}
  - {get: $CORE/configmaps, after: 6, only: [items.*.metadata.name, items.*.metadata.finalizers, items.*.metadata.ownerReferences.*.name]}

- name: lifecycle-more-foreground-shared
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: one}}, save: {ONE: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/configmaps, body: {metadata: {name: two}}, save: {TWO: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/configmaps, body: {metadata: {name: both, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: one, uid: $ONE, blockOwnerDeletion: true}, {apiVersion: v1, kind: ConfigMap, name: two, uid: $TWO, blockOwnerDeletion: true}]}}, save: {BOTH: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/configmaps, body: {metadata: {name: keeper, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: one, uid: $ONE, blockOwnerDeletion: true}], finalizers: [orphan]}}, save: {KEEPER: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/configmaps, body: {metadata: {name: kept, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: keeper, uid: $KEEPER}]}}, save: {KEPT: metadata.uid}, only: [metadata.name]}
  - {delete: "$CORE/configmaps/one?propagationPolicy=Foreground", after: 2, only: []}
  - {get: $CORE/configmaps, after: 6, only: [items.*.metadata.name, items.*.metadata.finalizers, items.*.metadata.ownerReferences.*.name]}

- name: lifecycle-more-odd-references
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: boss}}, save: {BOSS: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/configmaps, body: {metadata: {name: version, ownerReferences: [{apiVersion: v9, kind: ConfigMap, name: boss, uid: $BOSS}]}}, save: {VERSION: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/configmaps, body: {metadata: {name: lower, ownerReferences: [{apiVersion: v1, kind: configmap, name: boss, uid: $BOSS}]}}, save: {LOWER: metadata.uid}, only: [metadata.name]}
  - {post: $CORE/configmaps, body: {metadata: {name: kind, ownerReferences: [{apiVersion: v1, kind: Secret, name: boss, uid: $BOSS}]}}, save: {KIND: metadata.uid}, only: [metadata.name]}
  - {delete: $CORE/configmaps/boss, after: 2, only: []}
  - {get: $CORE/configmaps, after: 6, only: [items.*.metadata.name, items.*.metadata.finalizers, items.*.metadata.ownerReferences.*.name]}

- name: probe-collector
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - post: $CORE/configmaps
    body: {metadata: {name: o}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: held, finalizers: [example.com/f], ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U}]}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: block, finalizers: [example.com/f], ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U, blockOwnerDeletion: true}]}}
    only: []
  - delete: $CORE/configmaps/o?propagationPolicy=Foreground
    after: 1
  - get: $CORE/configmaps
    after: 3
  - post: $CORE/configmaps
    body: {metadata: {name: late, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U, blockOwnerDeletion: true}]}}
    only: []
  - patch: $CORE/configmaps/block
    body: {metadata: {ownerReferences: null}}
    only: []
  - get: $CORE/configmaps
    after: 3
    only: [items.*.metadata.name]

- name: probe-collector-collections
  steps:
  - post: $CORE/configmaps
    body: {metadata: {name: o, labels: {a: b}}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: p, finalizers: [example.com/f]}}
    save: {P: metadata.uid}
    only: []
  - post: $CORE/secrets
    body: {metadata: {name: d, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U}]}}
    only: []
  - post: $CORE/secrets
    body: {metadata: {name: e, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: p, uid: $P}]}}
    only: []
  - post: $CORE/secrets
    body: {metadata: {name: f, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: wrong, uid: $P}]}}
    only: []
  - delete: $CORE/configmaps?labelSelector=a&propagationPolicy=Orphan
    after: 2
  - delete: $CORE/configmaps/p
    only: []
  - get: $CORE/secrets
    after: 4
  - delete: $CORE/configmaps/p?propagationPolicy=Orphan
  - get: $CORE/configmaps
    after: 3
  - get: $CORE/secrets

- name: probe-collector-owns-definition
  steps:
  - post: /api/v1/namespaces
    body: {metadata: {name: $NS-a}}
    save: {U: metadata.uid}
    only: []
  - post: $CRDS
    body: {metadata: {name: widgets.$GROUP, ownerReferences: [{apiVersion: v1, kind: Namespace, name: $NS-a, uid: $U}]}, spec: {group: $GROUP, scope: Namespaced, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: []
  - delete: /api/v1/namespaces/$NS-a?propagationPolicy=Foreground
  - get: $CRDS/widgets.$GROUP
    after: 12

- name: probe-owners-of-workloads
  steps:
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: d, uid: $U, controller: true, blockOwnerDeletion: true}]}, spec: {nodeName: none, containers: [{name: c, image: i}]}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: old, ownerReferences: [{apiVersion: apps/v1beta1, kind: Deployment, name: d, uid: $U}]}}
    only: []
  - delete: /apis/apps/v1/namespaces/$NS/deployments/d?propagationPolicy=Foreground
    after: 2
    only: [metadata]
  - get: $CORE/pods/p
    after: 3
    only: [metadata]
  - get: /apis/apps/v1/namespaces/$NS/deployments/d
    only: [metadata]
  - delete: $CORE/pods/p?gracePeriodSeconds=0
    only: []
  - get: /apis/apps/v1/namespaces/$NS/deployments/d
    after: 3
  - get: $CORE/configmaps/old
