# What it takes to write a role with rules that one does not hold.

- name: rbac-escalation-by-name
  steps:
  - post: /apis/rbac.authorization.k8s.io/v1/clusterroles
    body:
      metadata: {name: $NS}
      rules:
      - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, clusterroles], verbs: [get, create, patch]}
      - {apiGroups: [rbac.authorization.k8s.io], resources: [roles], resourceNames: [r], verbs: [escalate]}
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
    body: {metadata: {name: $NS}, roleRef: {kind: ClusterRole, name: $NS}, subjects: [{kind: User, name: $NS}]}
    only: []
  - {get: /apis/rbac.authorization.k8s.io/v1/clusterroles/$NS, after: 2, headers: &author {Impersonate-User: $NS}, only: []}
  # The right to escalate one role by its name does not cover its creation.
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles
    headers: *author
    body: {metadata: {name: r}, rules: &secrets [{apiGroups: [""], resources: [secrets], verbs: [get]}]}
  - {post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles, headers: *author, body: {metadata: {name: r}}, only: []}
  - {patch: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles/r, headers: *author, body: {rules: *secrets}, only: [rules]}
  # To remove an aggregation rule takes as much as to add one.
  - post: /apis/rbac.authorization.k8s.io/v1/clusterroles
    body: {metadata: {name: $NS-sum}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {part-of: $NS}}]}}
    only: []
  - {patch: /apis/rbac.authorization.k8s.io/v1/clusterroles/$NS-sum, headers: *author, body: {aggregationRule: null}}
