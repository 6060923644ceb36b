# Owners in other namespaces, and dependents that come late. The first waits let the collector start.

- name: odd-owner-in-another-namespace
  steps:
  - {post: /api/v1/namespaces, body: {metadata: {name: $NS-far}}, only: []}
  - {post: /api/v1/namespaces/$NS-far/configmaps, body: {metadata: {name: owner}}, only: [], save: {UID: metadata.uid}}
  - {post: $CORE/configmaps, after: 60, body: {metadata: {name: child, ownerReferences: &far [{apiVersion: v1, kind: ConfigMap, name: owner, uid: $UID}]}}, only: []}
  - {post: /apis/rbac.authorization.k8s.io/v1/clusterroles, body: {metadata: {name: $NS, ownerReferences: *far}}, only: []}
  - {get: $CORE/configmaps/child, after: 6}
  - {get: $CORE/events, after: 1, only: &event [items.0.type, items.0.reason, items.0.message, items.0.involvedObject, items.0.source, items.0.reportingComponent]}
  - {get: "/api/v1/namespaces/default/events?fieldSelector=involvedObject.name=$NS", after: 1, only: *event}
  - {delete: /apis/rbac.authorization.k8s.io/v1/clusterroles/$NS, only: []}

- name: odd-late-dependent-goes-with-the-next
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: owner}}, only: [], save: {UID: metadata.uid}}
  - {post: $CORE/secrets, body: {metadata: {name: held, finalizers: [example.com/hold], ownerReferences: &own [{apiVersion: v1, kind: ConfigMap, name: owner, uid: $UID, blockOwnerDeletion: true}]}}, only: []}
  - {delete: "$CORE/configmaps/owner?propagationPolicy=Foreground", after: 60, only: [metadata.finalizers]}
  - {get: $CORE/secrets/held, after: 4, only: [metadata.deletionGracePeriodSeconds]}
  - {post: $CORE/secrets, body: {metadata: {name: late, ownerReferences: *own}}, only: []}
  - {get: $CORE/secrets/late, after: 2, only: [metadata.name]}
  - {patch: $CORE/secrets/held, body: {metadata: {finalizers: null}}, only: []}
  - {get: $CORE/secrets/late, after: 4}
  - {get: $CORE/configmaps/owner, after: 2}
