# Checks that several kinds share, as a policy's status and an access review meet them.
- name: conditions-of-a-policy
  steps:
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
    body:
      metadata: {name: $NS}
      spec:
        matchConstraints: {resourceRules: [{apiGroups: [$GROUP], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]}
        validations: [{expression: "true"}]
    only: [metadata.name]
  - patch: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS/status
    body:
      status:
        conditions:
        - {}
        - {type: "a b", status: Odd, reason: "1x", observedGeneration: -1, lastTransitionTime: "2020-01-01T00:00:00Z"}
        - {type: "a b", status: "True", reason: "x,", lastTransitionTime: "2020-01-01T00:00:00Z"}
- name: selectors-of-a-review
  steps:
  - post: /apis/authorization.k8s.io/v1/selfsubjectaccessreviews
    body:
      spec:
        resourceAttributes:
          fieldSelector: {rawSelector: a=b, requirements: [{operator: In}, {key: a, operator: Exists, values: [b]}, {key: "a b", operator: Odd}]}
          labelSelector: {requirements: [{operator: NotIn}, {key: a, operator: DoesNotExist, values: ["b c"]}, {key: "a b", operator: Odd}]}
