# A policy can show its parameters in a message, so its author must be allowed to read them.

- name: policy-parameter-access
  steps:
  - post: /apis/rbac.authorization.k8s.io/v1/clusterroles
    body:
      metadata: {name: $NS}
      rules:
      - {apiGroups: [admissionregistration.k8s.io], resources: [validatingadmissionpolicies, validatingadmissionpolicybindings], verbs: ["*"]}
      - {apiGroups: [""], resources: [limitranges], verbs: [get]}
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
    body: {metadata: {name: $NS}, roleRef: {kind: ClusterRole, name: $NS}, subjects: [{kind: User, name: $NS}]}
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles
    body: {metadata: {name: r}, rules: [{apiGroups: [""], resources: [secrets], resourceNames: [open], verbs: [get]}]}
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings
    body: {metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: $NS}]}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
    body:
      metadata: {name: $NS}
      spec:
        paramKind: {apiVersion: v1, kind: Secret}
        matchConstraints: {resourceRules: [{apiGroups: [$GROUP], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]}
        validations: [{expression: "true"}]
    only: []
  - {patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS?dryRun=All", after: 2, headers: &author {Impersonate-User: $NS}, body: {spec: {failurePolicy: Ignore}}, only: []}
  - {patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS?dryRun=All", headers: *author, body: {spec: {paramKind: {kind: LimitRange}}}, only: []}
  - {patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS?dryRun=All", headers: *author, body: {spec: {paramKind: {kind: ConfigMap}}}, only: []}
  - {patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS?dryRun=All", headers: *author, body: {spec: {paramKind: {kind: Unknown}}}, only: []}
  - {patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS?dryRun=All", headers: *author, body: {spec: {paramKind: {kind: ConfigMap}, failurePolicy: Odd}}, only: []}
  - post: &bindings /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings
    headers: *author
    body: {metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny], paramRef: {name: closed, namespace: $NS, parameterNotFoundAction: Allow}}}
  - post: *bindings
    headers: *author
    body: {metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny], paramRef: {name: open, parameterNotFoundAction: Allow}}}
  - post: *bindings
    headers: *author
    body: {metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny], paramRef: {selector: {}, namespace: $NS, parameterNotFoundAction: Allow}}}
  - post: *bindings
    headers: *author
    body: {metadata: {name: $NS}, spec: {policyName: $NS-absent, validationActions: [Deny], paramRef: {name: open, namespace: $NS, parameterNotFoundAction: Allow}}}
  - post: *bindings
    headers: *author
    body: {metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny], paramRef: {name: open, namespace: $NS, parameterNotFoundAction: Allow}}}
    only: []
  - {patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS", headers: *author, body: {spec: {paramRef: {name: closed}}}}
  - {patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS", body: {spec: {paramRef: {name: closed}}}, only: []}
  - {patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS", headers: *author, body: {spec: {validationActions: [Warn]}}, only: []}
  - {patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS", headers: *author, body: {spec: {policyName: $NS-absent}}}
