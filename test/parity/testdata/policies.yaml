# Validating admission policies.

- name: policy-more-validation
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": ""}, {"expression": " "}, {"expression": "true", "message": " "}, {"expression": "true", "message": "a\nb"}, {"expression": "true &&\ntrue"}, {"expression": "true", "messageExpression": " "}, {"expression": "true", "reason": "Unauthorized"}, {"expression": "object.a"}, {"expression": " 1 "}, {"expression": "true", "messageExpression": "authorizer.path('/').check('get').reason()"}, {"expression": "[1].sort() == [1]"}, {"expression": "int('x') == 1"}, {"expression": "request.uid == ''"}, {"expression": "request.object == null"}, {"expression": "namespaceObject.metadata.uid == ''"}, {"expression": "true", "messageExpression": " 1 "}, {"expression": "variables.a"}], "failurePolicy": "Maybe"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}], "variables": [{"name": "", "expression": ""}, {"name": "a-b", "expression": "1"}, {"name": "if", "expression": " x "}, {"name": "a", "expression": "1"}, {"name": "a", "expression": "'s'"}, {"name": "b", "expression": "variables.a + 1"}, {"name": "c", "expression": "request.userInfo"}, {"name": "d", "expression": "variables.c.nothing"}, {"name": "e", "expression": "variables.e"}, {"name": " ", "expression": "1"}], "matchConditions": [{"name": "", "expression": ""}, {"name": "a b", "expression": "1"}, {"name": "v", "expression": "variables.a == 1"}, {"name": "v", "expression": "params == null"}, {"name": "n", "expression": "namespaceObject == null"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "auditAnnotations": [{"key": "", "valueExpression": ""}, {"key": "a/b", "valueExpression": "1"}, {"key": "k", "valueExpression": "null"}, {"key": "k", "valueExpression": " object.a "}, {"key": "z", "valueExpression": "authorizer.path('/').check('get').reason()"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}], "paramKind": {}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}], "paramKind": {"apiVersion": "a/b/c", "kind": "a b"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}], "paramKind": {"apiVersion": "A_/", "kind": "K"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}], "paramKind": {"apiVersion": "g/V_", "kind": "1"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {}, "validations": [{"expression": "true"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"matchPolicy": "Near", "objectSelector": {"matchLabels": {"a b": "c"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["a"], "resourceNames": ["a/b", "x", "x", ""]}, {}], "excludeResourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["a"], "scope": "Far"}]}, "validations": [{"expression": "true"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "A_$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "auditAnnotations": [{"key": "k", "valueExpression": "null"}]}}
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "auditAnnotations": [{"key": "k", "valueExpression": "null"}]}}
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS_X", "validationActions": ["Audit", "Audit", "Shout"], "paramRef": {"name": "a/b", "selector": {"matchLabels": {"a b": "c"}}, "namespace": "A_", "parameterNotFoundAction": "Shrug"}, "matchResources": {"matchPolicy": ""}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS", "validationActions": ["Deny"], "paramRef": {"parameterNotFoundAction": ""}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}], "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}}
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS", "validationActions": ["Deny"], "paramRef": {"name": "a", "parameterNotFoundAction": "Allow"}, "matchResources": {}}}
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"policyName": "$NS-b", "validationActions": ["Deny"]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"policyName": "$NS-c", "validationActions": ["Deny"], "paramRef": {"name": "a", "namespace": "b", "parameterNotFoundAction": "Allow"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"policyName": "$NS-d", "validationActions": ["Deny"], "paramRef": {"selector": {"matchLabels": {"a": "b"}}, "parameterNotFoundAction": "Allow"}}}
    only: []
  - get: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS-b?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS-b?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS-c?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS-d?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS/status"
    body: {"status": {"observedGeneration": 1, "typeChecking": {"expressionWarnings": [{}, {"fieldRef": "spec[", "warning": "w"}]}, "conditions": [{"type": "A"}]}}
  - patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS/status"
    body: {"status": {"observedGeneration": 1}, "metadata": {"labels": {"a": "b"}}, "spec": {"failurePolicy": "Ignore"}}
    only: ["status", "metadata.labels", "metadata.generation", "spec.failurePolicy"]
  - put: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}]}}
    only: []
  - put: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS-none"
    body: {"metadata": {"name": "$NS-none"}, "spec": {"policyName": "a", "validationActions": ["Deny"]}}
    only: []
  - delete: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS"

- name: policy-more-variables
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "variables": [{"name": "n", "expression": "object.metadata.name"}, {"name": "bad", "expression": "1 / 0"}], "validations": [{"expression": "false", "messageExpression": "'0 %s'.format([dyn(request.kind)])"}, {"expression": "false", "messageExpression": "'1 %s'.format([dyn(request.requestResource)])"}, {"expression": "false", "messageExpression": "'2 %s'.format([request.options])"}, {"expression": "false", "messageExpression": "'3 %s'.format([request.userInfo.groups])"}, {"expression": "false", "messageExpression": "'4 %s'.format([request.operation])"}, {"expression": "false", "messageExpression": "'5 %s'.format([request.dryRun])"}, {"expression": "false", "messageExpression": "'6 %s'.format([request.name])"}, {"expression": "false", "messageExpression": "'7 %s'.format([request.subResource])"}, {"expression": "false", "messageExpression": "'8 %s'.format([dyn(request).uid])"}, {"expression": "false", "messageExpression": "'9 %s'.format([dyn(namespaceObject).map(k, k).size()])"}, {"expression": "false", "messageExpression": "'10 %s'.format([dyn(namespaceObject.metadata).map(k, k).size()])"}, {"expression": "false", "messageExpression": "'11 %s'.format([dyn(namespaceObject.spec)])"}, {"expression": "false", "messageExpression": "'12 %s'.format([dyn(namespaceObject.status)])"}, {"expression": "false", "messageExpression": "'13 %s'.format([namespaceObject.metadata.labels])"}, {"expression": "false", "messageExpression": "'14 %s'.format([oldObject == null])"}, {"expression": "false", "messageExpression": "'15 %s'.format([object.kind])"}, {"expression": "false", "messageExpression": "'16 %s'.format([has(variables.n)])"}, {"expression": "false", "messageExpression": "'17 %s'.format([has(variables.bad)])"}, {"expression": "false", "messageExpression": "'18 %s'.format([variables.?n.orValue(\"\")])"}, {"expression": "false", "messageExpression": "'19 %s'.format([object.data])"}, {"expression": "false", "messageExpression": "'20 %s'.format([type(namespaceObject.metadata.creationTimestamp)])"}, {"expression": "false", "messageExpression": "'21 %s'.format([dyn(request).map(k, k).size()])"}, {"expression": " false "}, {"expression": "false", "message": " padded "}, {"expression": "false", "messageExpression": "'a\\nb'", "message": "one line"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS", "validationActions": ["Warn"]}}
    only: []
  - post: "$CORE/configmaps"
    body: {"metadata": {"name": "a"}, "data": {"k": "v"}}
    only: []
    after: 4
  - patch: "$CORE/configmaps/a"
    body: {"data": {"k": "w"}}
    only: []
  - delete: "$CORE/configmaps/a"
    only: []

- name: policy-more-authorizer
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "authorizer.path(' ').check('get').allowed()"}, {"expression": "authorizer.group('').resource('').check('get').allowed()"}, {"expression": "authorizer.serviceAccount('A', 'b').path('/').check('get').allowed()"}, {"expression": "authorizer.serviceAccount('a', 'B').path('/').check('get').allowed()"}, {"expression": "authorizer.serviceAccount('a', 'b').path('/metrics').check('get').allowed()"}, {"expression": "authorizer.serviceAccount('a', 'b').path('/version').check('get').reason() == ''"}, {"expression": "authorizer.requestResource.labelSelector('a in').check('list').errored()"}, {"expression": "authorizer.requestResource.fieldSelector('a=b').check('list').error() != ''"}, {"expression": "[1, 2, 3].all(i, authorizer.requestResource.check('get').allowed())"}, {"expression": "authorizer == authorizer"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS", "validationActions": ["Warn"]}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "a"}}
    only: []
    after: 4

- name: policy-more-decisions
  steps:
  - post: "$CORE/configmaps"
    body: {"metadata": {"name": "p1", "labels": {"param": "y"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-large"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false", "reason": "RequestEntityTooLarge"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-large"}, "spec": {"policyName": "$NS-large", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "large"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-budget"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}, {"expression": "authorizer.requestResource.check('get').allowed()"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-budget"}, "spec": {"policyName": "$NS-budget", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "budget"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-condition"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}], "matchConditions": [{"name": "a", "expression": "object.x == 1"}, {"name": "b", "expression": "object.y == 1"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-condition"}, "spec": {"policyName": "$NS-condition", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "condition"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-conditionwarn"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}], "matchConditions": [{"name": "a", "expression": "object.x == 1"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-conditionwarn"}, "spec": {"policyName": "$NS-conditionwarn", "validationActions": ["Warn"], "matchResources": {"objectSelector": {"matchLabels": {"case": "conditionwarn"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-conditionignored"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}], "matchConditions": [{"name": "a", "expression": "object.x == 1"}], "failurePolicy": "Ignore"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-conditionignored"}, "spec": {"policyName": "$NS-conditionignored", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "conditionignored"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-conditionnamespace"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}], "matchConditions": [{"name": "a", "expression": "namespaceObject == null"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-conditionnamespace"}, "spec": {"policyName": "$NS-conditionnamespace", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "conditionnamespace"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-conditionbudget"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}], "matchConditions": [{"name": "c0", "expression": "authorizer.requestResource.check('get').allowed()"}, {"name": "c1", "expression": "authorizer.requestResource.check('get').allowed()"}, {"name": "c2", "expression": "authorizer.requestResource.check('get').allowed()"}, {"name": "c3", "expression": "authorizer.requestResource.check('get').allowed()"}, {"name": "c4", "expression": "authorizer.requestResource.check('get').allowed()"}, {"name": "c5", "expression": "authorizer.requestResource.check('get').allowed()"}, {"name": "c6", "expression": "authorizer.requestResource.check('get').allowed()"}, {"name": "c7", "expression": "authorizer.requestResource.check('get').allowed()"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-conditionbudget"}, "spec": {"policyName": "$NS-conditionbudget", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "conditionbudget"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-audit"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}], "auditAnnotations": [{"key": "k", "valueExpression": "string(object.x)"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-audit"}, "spec": {"policyName": "$NS-audit", "validationActions": ["Audit"], "matchResources": {"objectSelector": {"matchLabels": {"case": "audit"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-auditask"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}], "auditAnnotations": [{"key": "k", "valueExpression": "authorizer.path('/').check('get').reason()"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-auditask"}, "spec": {"policyName": "$NS-auditask", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "auditask"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-noref"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "params != null"}], "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-noref"}, "spec": {"policyName": "$NS-noref", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "noref"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-nokind"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-nokind"}, "spec": {"policyName": "$NS-nokind", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "nokind"}}}, "paramRef": {"parameterNotFoundAction": "Deny", "name": "absent"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-several"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false", "messageExpression": "params.metadata.name + (has(params.kind) ? ' with' : ' without') + ' kind'"}], "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-several"}, "spec": {"policyName": "$NS-several", "validationActions": ["Warn"], "matchResources": {"objectSelector": {"matchLabels": {"case": "several"}}}, "paramRef": {"parameterNotFoundAction": "Deny", "selector": {"matchLabels": {"param": "y"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-missingwarn"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}], "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-missingwarn"}, "spec": {"policyName": "$NS-missingwarn", "validationActions": ["Warn"], "matchResources": {"objectSelector": {"matchLabels": {"case": "missingwarn"}}}, "paramRef": {"parameterNotFoundAction": "Deny", "name": "absent"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-missingignored"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}], "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}, "failurePolicy": "Ignore"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-missingignored"}, "spec": {"policyName": "$NS-missingignored", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "missingignored"}}}, "paramRef": {"parameterNotFoundAction": "Deny", "name": "absent"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-cluster"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false", "messageExpression": "string(params.metadata.name)"}], "paramKind": {"apiVersion": "v1", "kind": "Namespace"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-cluster"}, "spec": {"policyName": "$NS-cluster", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "cluster"}}}, "paramRef": {"parameterNotFoundAction": "Deny", "name": "default"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-clusternamespace"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "false"}], "paramKind": {"apiVersion": "v1", "kind": "Namespace"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-clusternamespace"}, "spec": {"policyName": "$NS-clusternamespace", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "clusternamespace"}}}, "paramRef": {"parameterNotFoundAction": "Deny", "name": "default", "namespace": "default"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-excluded"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}], "excludeResourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "resourceNames": ["c"]}]}, "validations": [{"expression": "false"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-excluded"}, "spec": {"policyName": "$NS-excluded", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "excluded"}}}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-named"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "resourceNames": ["other"]}]}, "validations": [{"expression": "false"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-named"}, "spec": {"policyName": "$NS-named", "validationActions": ["Deny"], "matchResources": {"objectSelector": {"matchLabels": {"case": "named"}}}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "large"}}}
    only: []
    after: 6
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "budget"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "condition"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "conditionwarn"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "conditionignored"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "conditionnamespace"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "conditionbudget"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "audit"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "auditask"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "noref"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "nokind"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "several"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "missingwarn"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "missingignored"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "cluster"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "clusternamespace"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "excluded"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c", "labels": {"case": "named"}}}
    only: []
  - post: "$CORE/configmaps"
    body: {"metadata": {"labels": {"case": "large"}}}

- name: policy-more-unknown-param-kind
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "paramKind": {"apiVersion": "absent.example.com/v1", "kind": "Thing"}, "validations": [{"expression": "true"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS", "validationActions": ["Deny"], "paramRef": {"parameterNotFoundAction": "Deny", "name": "a"}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c"}}
    only: []
    after: 5

- name: policy-more-scope
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"objectSelector": {"matchLabels": {"case": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*"]}]}, "validations": [{"expression": "false", "messageExpression": "request.kind.kind + ' in ' + request.?namespace.orValue('none') + (namespaceObject == null ? ' without' : ' with') + ' namespaceObject'"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS", "validationActions": ["Deny"]}}
    only: []
  - post: "/api/v1/namespaces?dryRun=All"
    after: 4
    body: {"metadata": {"name": "$NS-x", "labels": {"case": "$NS"}}}
  - post: "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All"
    body: {"metadata": {"name": "$NS-x", "labels": {"case": "$NS"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings?dryRun=All"
    body: {"metadata": {"name": "$NS-x", "labels": {"case": "$NS"}}, "spec": {"policyName": "a", "validationActions": ["Deny"]}}
    only: []
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {"metadata": {"name": "$NS-x", "labels": {"case": "$NS"}}}
    only: []
  - patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS"
    body: {"spec": {"paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}}
    only: []
  - patch: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS"
    body: {"spec": {"paramRef": {"parameterNotFoundAction": "Deny", "name": "a"}}}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterroles?dryRun=All"
    after: 4
    body: {"metadata": {"name": "$NS-x", "labels": {"case": "$NS"}}}

- name: probe-policy-on-widgets
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - create: {spec: {size: 1}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
    body: {metadata: {name: $NS}, spec: {matchConstraints: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}, resourceRules: [{operations: ["*"], apiGroups: [$GROUP], apiVersions: ["*"], resources: ["widgets/*"]}]}, validations: [{expression: "false", reason: Forbidden, messageExpression: "request.operation + ' ' + request.kind.kind + ' ' + (has(request.subResource) ? request.subResource : '-') + ' ' + (has(request.name) ? request.name : '-') + ' ' + string(object == null) + string(oldObject == null) + ' ' + namespaceObject.metadata.name + request.options.kind"}]}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings
    body: {metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny, Audit]}}
    only: []
  - patch: $W/w?dryRun=All
    after: 6
    body: {}
  - patch: $W/w/scale
    body: {spec: {replicas: 2}}
  - patch: $W/w/status
    body: {status: {size: 2}}
  - delete: $W/w
  - delete: $W
  - patch: $W/x?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x}}
  - delete: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS

- name: probe-policy-parameters
  steps:
  - post: $CORE/configmaps
    body: {metadata: {name: one, labels: {p: x}}, data: {max: "1"}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: two, labels: {p: x}}, data: {max: "2"}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
    body: {metadata: {name: $NS}, spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, matchConditions: [{name: c, expression: "params == null || has(params.data)"}], matchConstraints: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}, resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [secrets]}]}, validations: [{expression: "params != null && size(object.metadata.name) <= int(params.data.max)"}]}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings
    body: {metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Warn], paramRef: {selector: {matchLabels: {p: x}}, parameterNotFoundAction: Deny}}}
    only: []
  - post: $CORE/secrets?dryRun=All
    after: 6
    body: {metadata: {name: abc}}
  - patch: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS
    body: {spec: {paramRef: null, validationActions: [Deny]}}
    only: []
  - post: $CORE/secrets?dryRun=All
    after: 4
    body: {metadata: {name: a}}
  - delete: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS
    only: []
  - post: $CORE/secrets?dryRun=All
    after: 4
    body: {metadata: {name: a}}

- name: probe-policy-siblings
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {max: {type: integer, default: 1}}}}}}
  - create: {metadata: {name: one, labels: {p: x}}, spec: {}}
    only: []
  - create: {metadata: {name: two, labels: {p: x}}, spec: {max: 2}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
    body: {metadata: {name: $NS}, spec: {matchConstraints: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}, resourceRules: [{operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments, deployments/scale]}], excludeResourceRules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], resourceNames: [free]}]}, auditAnnotations: [{key: k, valueExpression: "string(object.spec.replicas)"}], validations: [{expression: "object.spec.replicas <= 1", reason: RequestEntityTooLarge}, {expression: "object.kind == 'Scale' || object.spec.template.spec.containers.all(c, quantity(c.resources.limits.cpu).isLessThan(quantity('1')))", reason: Unauthorized, message: cpu}, {expression: "has(object.metadata.uid) && object.metadata.name != ''"}]}}
    save: {P: .}
    ignore: [status]
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings
    body: {metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny], matchResources: {objectSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}}}}
  - post: /apis/apps/v1/namespaces/$NS/deployments?dryRun=All
    after: 6
    body: {metadata: {name: d}, spec: {replicas: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 2}}}]}}}}
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d, labels: {skip: x}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: free}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/scale
    body: {spec: {replicas: 3}}
  - put: /apis/apps/v1/namespaces/$NS/deployments/d/scale
    body: {metadata: {name: d}, spec: {replicas: 1}}
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d
    body: {metadata: {labels: null}}
  - get: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: [columnDefinitions, rows.*.cells]
