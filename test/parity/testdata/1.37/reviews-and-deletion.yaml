# Webhooks for reviews, and objects that cannot be read.

- name: webhooks-for-reviews
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All"
    body: {"metadata": {"name": "$NS"}, "webhooks": [{"name": "h0.example.com", "clientConfig": {"url": "$HOOK/h", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "matchConditions": [{"name": "n", "expression": "false"}], "rules": [{"operations": ["CREATE"], "apiGroups": ["authorization.k8s.io", "authentication.k8s.io"], "apiVersions": ["v1"], "resources": ["tokenreviews", "subjectaccessreviews", "selfsubjectrulesreviews", "selfsubjectreviews", "pods"]}]}, {"name": "h1.example.com", "clientConfig": {"url": "$HOOK/h", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "matchConditions": [{"name": "n", "expression": "false"}], "rules": [{"operations": ["CREATE"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["v1"], "resources": ["other"]}, {"operations": ["CREATE"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["v1"], "resources": ["tokenreviews"]}, {"operations": ["CREATE"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["v1"], "resources": ["tokenreviews"]}]}]}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations?dryRun=All"
    body: {"metadata": {"name": "$NS"}, "webhooks": [{"name": "h0.example.com", "clientConfig": {"url": "$HOOK/h", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "matchConditions": [{"name": "n", "expression": "false"}], "rules": [{"operations": ["CREATE"], "apiGroups": ["*"], "apiVersions": ["v1"], "resources": ["tokenreviews"]}]}, {"name": "h1.example.com", "clientConfig": {"url": "$HOOK/h", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "matchConditions": [{"name": "n", "expression": "false"}], "rules": [{"operations": ["CREATE"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["v1"], "resources": ["*"]}]}, {"name": "h2.example.com", "clientConfig": {"url": "$HOOK/h", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "matchConditions": [{"name": "n", "expression": "false"}], "rules": [{"operations": ["CREATE"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["v9"], "resources": ["tokenreviews"]}]}, {"name": "h3.example.com", "clientConfig": {"url": "$HOOK/h", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "matchConditions": [{"name": "n", "expression": "false"}], "rules": [{"operations": ["DELETE"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["v1"], "resources": ["tokenreviews"]}]}, {"name": "h4.example.com", "clientConfig": {"url": "$HOOK/h", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "matchConditions": [{"name": "n", "expression": "false"}], "rules": [{"operations": ["CREATE"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["*"], "resources": ["tokenreviews/*"]}]}, {"name": "h5.example.com", "clientConfig": {"url": "$HOOK/h", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "matchConditions": [{"name": "n", "expression": "false"}], "rules": [{"operations": ["*"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["*"], "resources": ["tokenreviews"]}]}]}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
    body: {"metadata": {"name": "$NS"}, "webhooks": [{"name": "h0.example.com", "clientConfig": {"url": "$HOOK/h", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "matchConditions": [{"name": "n", "expression": "false"}], "rules": [{"operations": ["CREATE"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["v1"], "resources": ["tokenreviews"]}]}]}
    only: []
  - patch: "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/$NS"
    body: {"metadata": {"labels": {"a": "b"}}}
    only: []
  - patch: "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/$NS"
    type: "json"
    body: [{"op": "add", "path": "/webhooks/0/timeoutSeconds", "value": 3}]
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies?dryRun=All"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"resourceRules": [{"operations": ["CREATE"], "apiGroups": ["authentication.k8s.io"], "apiVersions": ["v1"], "resources": ["tokenreviews"]}]}, "validations": [{"expression": "true"}]}}
    only: []
  - delete: "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/$NS"
    only: []

- name: deletion-of-what-cannot-be-read
  steps:
  - webhook: {"name": "c"}
  - crd: {"schema": {"type": "object"}, "spec": {"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}, {"name": "v2", "served": true, "storage": false, "schema": {"openAPIV3Schema": {"type": "object"}}}], "conversion": {"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "$HOOK/c", "caBundle": "$CA"}}}}}
  - create: {"metadata": {"finalizers": ["a.com/b"]}}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles"
    body: {"metadata": {"name": "r"}, "rules": [{"apiGroups": ["$GROUP"], "resources": ["widgets"], "verbs": ["delete"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings"
    body: {"metadata": {"name": "r"}, "roleRef": {"kind": "Role", "name": "r"}, "subjects": [{"kind": "User", "name": "$NS"}]}
    only: []
  - delete: "/apis/$GROUP/v2/namespaces/$NS/widgets/w"
    body: {"ignoreStoreReadErrorWithClusterBreakingPotential": true}
  - delete: "/apis/$GROUP/v2/namespaces/$NS/widgets/none"
    body: {"ignoreStoreReadErrorWithClusterBreakingPotential": true}
  - delete: "/apis/$GROUP/v2/namespaces/$NS/widgets"
    body: {"ignoreStoreReadErrorWithClusterBreakingPotential": true}
  - delete: "/apis/$GROUP/v2/namespaces/$NS/widgets/w"
    body: {"ignoreStoreReadErrorWithClusterBreakingPotential": true, "propagationPolicy": "Orphan", "gracePeriodSeconds": 1, "preconditions": {"uid": "x"}}
  - webhook: {"name": "c", "code": 500}
  - delete: "/apis/$GROUP/v2/namespaces/$NS/widgets/w"
    body: {"ignoreStoreReadErrorWithClusterBreakingPotential": true}
    after: 1
    headers: {"Impersonate-User": "$NS"}
  - delete: "/apis/$GROUP/v2/namespaces/$NS/widgets/w"
    body: {"ignoreStoreReadErrorWithClusterBreakingPotential": true, "dryRun": ["All"]}
  - get: "$W/w"
    only: []
  - delete: "/apis/$GROUP/v2/namespaces/$NS/widgets/w"
    body: {"ignoreStoreReadErrorWithClusterBreakingPotential": true}
  - get: "$W/w"
    only: []
  - webhook: {"name": "c"}
