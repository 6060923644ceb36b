# Which lists a rule needs, and which exclude each other: every combination.
- name: rbac-rule-combinations
  steps:
  - post: /apis/rbac.authorization.k8s.io/v1/clusterroles?dryRun=All
    body:
      metadata: {name: $NS}
      rules:
      - {}
      - {verbs: [get]}
      - {apiGroups: [""]}
      - {verbs: [get], apiGroups: [""]}
      - {resources: [pods]}
      - {verbs: [get], resources: [pods]}
      - {apiGroups: [""], resources: [pods]}
      - {verbs: [get], apiGroups: [""], resources: [pods]}
      - {resourceNames: [a]}
      - {verbs: [get], resourceNames: [a]}
      - {apiGroups: [""], resourceNames: [a]}
      - {verbs: [get], apiGroups: [""], resourceNames: [a]}
      - {resources: [pods], resourceNames: [a]}
      - {verbs: [get], resources: [pods], resourceNames: [a]}
      - {apiGroups: [""], resources: [pods], resourceNames: [a]}
      - {verbs: [get], apiGroups: [""], resources: [pods], resourceNames: [a]}
      - {nonResourceURLs: [/a]}
      - {verbs: [get], nonResourceURLs: [/a]}
      - {apiGroups: [""], nonResourceURLs: [/a]}
      - {verbs: [get], apiGroups: [""], nonResourceURLs: [/a]}
      - {resources: [pods], nonResourceURLs: [/a]}
      - {verbs: [get], resources: [pods], nonResourceURLs: [/a]}
      - {apiGroups: [""], resources: [pods], nonResourceURLs: [/a]}
      - {verbs: [get], apiGroups: [""], resources: [pods], nonResourceURLs: [/a]}
      - {resourceNames: [a], nonResourceURLs: [/a]}
      - {verbs: [get], resourceNames: [a], nonResourceURLs: [/a]}
      - {apiGroups: [""], resourceNames: [a], nonResourceURLs: [/a]}
      - {verbs: [get], apiGroups: [""], resourceNames: [a], nonResourceURLs: [/a]}
      - {resources: [pods], resourceNames: [a], nonResourceURLs: [/a]}
      - {verbs: [get], resources: [pods], resourceNames: [a], nonResourceURLs: [/a]}
      - {apiGroups: [""], resources: [pods], resourceNames: [a], nonResourceURLs: [/a]}
      - {verbs: [get], apiGroups: [""], resources: [pods], resourceNames: [a], nonResourceURLs: [/a]}
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles?dryRun=All
    body:
      metadata: {name: $NS}
      rules:
      - {}
      - {verbs: [get]}
      - {apiGroups: [""]}
      - {verbs: [get], apiGroups: [""]}
      - {resources: [pods]}
      - {verbs: [get], resources: [pods]}
      - {apiGroups: [""], resources: [pods]}
      - {verbs: [get], apiGroups: [""], resources: [pods]}
      - {resourceNames: [a]}
      - {verbs: [get], resourceNames: [a]}
      - {apiGroups: [""], resourceNames: [a]}
      - {verbs: [get], apiGroups: [""], resourceNames: [a]}
      - {resources: [pods], resourceNames: [a]}
      - {verbs: [get], resources: [pods], resourceNames: [a]}
      - {apiGroups: [""], resources: [pods], resourceNames: [a]}
      - {verbs: [get], apiGroups: [""], resources: [pods], resourceNames: [a]}
      - {nonResourceURLs: [/a]}
      - {verbs: [get], nonResourceURLs: [/a]}
      - {apiGroups: [""], nonResourceURLs: [/a]}
      - {verbs: [get], apiGroups: [""], nonResourceURLs: [/a]}
      - {resources: [pods], nonResourceURLs: [/a]}
      - {verbs: [get], resources: [pods], nonResourceURLs: [/a]}
      - {apiGroups: [""], resources: [pods], nonResourceURLs: [/a]}
      - {verbs: [get], apiGroups: [""], resources: [pods], nonResourceURLs: [/a]}
      - {resourceNames: [a], nonResourceURLs: [/a]}
      - {verbs: [get], resourceNames: [a], nonResourceURLs: [/a]}
      - {apiGroups: [""], resourceNames: [a], nonResourceURLs: [/a]}
      - {verbs: [get], apiGroups: [""], resourceNames: [a], nonResourceURLs: [/a]}
      - {resources: [pods], resourceNames: [a], nonResourceURLs: [/a]}
      - {verbs: [get], resources: [pods], resourceNames: [a], nonResourceURLs: [/a]}
      - {apiGroups: [""], resources: [pods], resourceNames: [a], nonResourceURLs: [/a]}
      - {verbs: [get], apiGroups: [""], resources: [pods], resourceNames: [a], nonResourceURLs: [/a]}
