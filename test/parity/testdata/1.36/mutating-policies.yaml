# Mutating admission policies.

- name: mutating-validation
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Often", "mutations": [{}, {"patchType": "Other"}, {"patchType": "JSONPatch"}, {"patchType": "ApplyConfiguration"}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{}"}, "jsonPatch": {"expression": "[]"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "[]"}, "applyConfiguration": {"expression": "Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": ""}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": " "}}, {"patchType": "JSONPatch", "applyConfiguration": {"expression": "1"}}], "failurePolicy": "Maybe"}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": " 1 "}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "object"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object.spec{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Other{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: params}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: variables.a}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: int('x')}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: jsonpatch.escapeKey('a')}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: JSONPatch{}}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: [Object.a{}, Object.b{}]}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: Object.a{b: 1}.b + Object{}.c.d}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: Objects{}}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: {'a': 1, 'b': 'c'}}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: Object.spec}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: authorizer.path('/').check('get').allowed()}"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "[]"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "JSONPatch{}"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "[1]"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "dyn([])"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "[JSONPatch{op: 1}]"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "[{'op': 'add'}]"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "[JSONPatch{from: 'a', value: Object{}}]"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "[dyn(JSONPatch{})]"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "[JSONPatch{path: jsonpatch.escapeKey(1)}]"}}]}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{a: variables.o, b: variables.b}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "variables.o"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "variables.p"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "[variables.q]"}}], "variables": [{"name": "o", "expression": "Object{}"}, {"name": "p", "expression": "[JSONPatch{}]"}, {"name": "q", "expression": "JSONPatch{}"}, {"name": "k", "expression": "jsonpatch.escapeKey('a')"}, {"name": "a-b", "expression": ""}, {"name": "k", "expression": "1"}], "matchConditions": [{"name": "a", "expression": "Object{} == Object{}"}, {"name": "b", "expression": "jsonpatch.escapeKey('a') == 'a'"}, {"name": "c", "expression": "variables.k == 1"}, {"name": "c", "expression": "params == null"}]}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"resourceRules": [{"operations": ["DELETE", "Other", "CONNECT"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["a"]}], "excludeResourceRules": [{"operations": ["DELETE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["a"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{}"}}], "paramKind": {}}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"matchPolicy": "Near"}, "reinvocationPolicy": "Never", "mutations": []}}
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies?dryRun=All"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "jsonpatch.escapeKey('a') == 'a'"}, {"expression": "Object{} == Object{}"}]}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "A_", "paramRef": {}, "matchResources": {"resourceRules": [{"operations": ["DELETE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["a"]}], "excludeResourceRules": [{"operations": ["DELETE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["a"]}]}}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{}"}}], "paramKind": {"apiVersion": "v1", "kind": "ConfigMap"}}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS", "paramRef": {"name": "a"}, "matchResources": {}}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"policyName": "$NS", "paramRef": {"name": "a", "parameterNotFoundAction": "Allow"}, "matchResources": {}}}
  - get: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies/$NS?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings/$NS-b?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - patch: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies/$NS"
    body: {"spec": {"reinvocationPolicy": "IfNeeded"}}
    only: ["metadata"]
  - patch: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies/$NS"
    body: {"metadata": {"labels": {"a b": "c"}, "finalizers": ["x"]}, "spec": {"mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "1"}}]}}
  - patch: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings/$NS-b"
    body: {"spec": {"policyName": "other"}}
    only: ["metadata"]
  - put: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies/$NS"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{}"}}]}}
  - put: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies/$NS-x"
    body: {"metadata": {"name": "$NS-x"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{}"}}]}}
  - get: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies/$NS/status"
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterroles"
    body: {"metadata": {"name": "$NS"}, "rules": [{"apiGroups": ["admissionregistration.k8s.io"], "resources": ["mutatingadmissionpolicies", "mutatingadmissionpolicybindings"], "verbs": ["create"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings"
    body: {"metadata": {"name": "$NS"}, "roleRef": {"kind": "ClusterRole", "name": "$NS"}, "subjects": [{"kind": "User", "name": "$NS"}]}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies?dryRun=All"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{}"}}], "paramKind": {"apiVersion": "v1", "kind": "Secret"}}}
    headers: {"Impersonate-User": "$NS"}
    after: 1
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings?dryRun=All"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"policyName": "$NS", "paramRef": {"name": "a", "parameterNotFoundAction": "Allow"}}}
    headers: {"Impersonate-User": "$NS"}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings?dryRun=All"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"policyName": "$NS", "paramRef": {"selector": {}, "parameterNotFoundAction": "Allow"}}}
    headers: {"Impersonate-User": "$NS"}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings?dryRun=All"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"policyName": "none", "paramRef": {"name": "a", "parameterNotFoundAction": "Allow"}}}
    headers: {"Impersonate-User": "$NS"}
  - delete: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies/$NS"
  - delete: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings/$NS-b"

- name: mutating-apply-pod
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n0' ? Object{spec: Object.spec{initContainers: [Object.spec.initContainers{name: 's', image: 'side:1', restartPolicy: 'Always'}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n1' ? Object{spec: Object.spec{containers: [Object.spec.containers{name: 'd', image: 'j'}, Object.spec.containers{name: 'c', env: [Object.spec.containers.env{name: 'A', value: 'b'}], ports: [Object.spec.containers.ports{containerPort: 80}]}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n2' ? Object{spec: Object.spec{containers: [Object.spec.containers{name: 'c', args: ['y']}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n3' ? Object{spec: Object.spec{containers: [Object.spec.containers{name: 'c', args: ['x'], command: []}], nodeSelector: {'a': 'b'}, tolerations: [Object.spec.tolerations{key: 'k'}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n4' ? Object{spec: Object.spec{containers: [Object.spec.containers{image: 'j'}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n5' ? Object{spec: Object.spec{unknown: 1}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n6' ? Object{spec: Object.spec{hostname: 1}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n7' ? Object{spec: Object.spec{hostname: null}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n8' ? Object{spec: Object.spec{priority: null}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n9' ? Object{spec: Object.status{hostname: 'h'}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n10' ? Object{spec: Object.spec{containers: [Object.spec.containers.item{name: 'c'}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n11' ? Object{spec: {'hostname': 'h'}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n12' ? Object{spec: Object.spec{containers: [Object.spec.containers{name: 'c', resources: Object.spec.containers.resources{limits: {'cpu': '0.5'}}}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n13' ? Object{spec: Object.spec{containers: [Object.spec.containers{name: 'c', resources: Object.spec.containers.resources{limits: {'cpu': 'much'}}}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n14' ? Object{spec: Object.spec{containers: [Object.spec.containers{name: 'c', resources: Object.spec.containers.resources{limits: {'cpu': quantity('1')}}}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n15' ? Object{kind: 'Other', apiVersion: 'v2', spec: Object.spec{hostname: 'h'}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n16' ? Object{spec: Object.spec{hostname: object.spec.missing}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n17' ? Object{spec: Object.spec{?hostname: optional.of('h'), ?subdomain: optional.none()}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n18' ? Object{metadata: Object.metadata{labels: null}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n19' ? Object{spec: Object.spec{containers: [Object.spec.containers{name: 'c'}, Object.spec.containers{name: 'c'}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n20' ? Object{spec: Object.spec{priority: 1.5}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n21' ? Object{spec: Object.spec{containers: object.spec.containers}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n22' ? Object{spec: null} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n23' ? Object{spec: Object.spec{containers: [Object.spec.containers{name: 'c', args: null}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n24' ? Object{spec: Object.spec{activeDeadlineSeconds: 5u}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n25' ? Object{metadata: Object.metadata{namespace: 'default'}} : Object{}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS"}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n0"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
    after: 8
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n1"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n2"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n3"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n4"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n5"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n6"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n7"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n8"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n9"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n10"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n11"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n12"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n13"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n14"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n15"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n16"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n17"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n18"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n19"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n20"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n21"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n22"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n23"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n24"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n25"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.initContainers", "spec.hostname", "spec.activeDeadlineSeconds", "metadata.labels", "kind"]

- name: mutating-apply-custom
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"n": {"type": "integer"}, "f": {"type": "number"}, "s": {"type": "string"}, "d": {"type": "string", "default": "dd"}, "atomic": {"type": "array", "items": {"type": "string"}}, "set": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}}, "parts": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"], "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}, "v": {"type": "integer", "default": 7}, "l": {"type": "array", "items": {"type": "string"}}}}}, "whole": {"type": "object", "x-kubernetes-map-type": "atomic", "additionalProperties": {"type": "string"}}, "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}, "a-b": {"type": "string"}, "namespace": {"type": "string"}}}, "status": {"type": "object", "properties": {"s": {"type": "string"}}}}}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["$GROUP"], "apiVersions": ["v1"], "resources": ["widgets"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n0' ? Object{spec: Object.spec{n: 2, f: 1.5, set: ['b'], parts: [Object.spec.parts{id: 'b'}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n1' ? Object{spec: Object.spec{atomic: ['a']}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n2' ? Object{spec: Object.spec{whole: {'a': 'b'}}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n3' ? Object{spec: Object.spec{parts: [Object.spec.parts{id: 'a', l: ['x']}]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n4' ? Object{spec: Object.spec{free: {'a': {'b': 1}}}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n5' ? Object{spec: Object.spec{free: {'a': [1]}}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n6' ? Object{spec: Object.spec{unknown: 1}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n7' ? Object{spec: Object.spec{n: 'x'}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n8' ? Object{spec: Object.spec{n: null}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n9' ? Object{spec: Object.spec{a__dash__b: 'x'}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n10' ? Object{spec: Object.spec{namespace: 'x'}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n11' ? Object{spec: Object.spec{__namespace__: 'x'}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n12' ? Object{spec: Object.spec{s: b'abc'}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n13' ? Object{spec: Object.spec{s: duration('1m')}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n14' ? Object{spec: Object.spec{s: timestamp('2020-01-01T00:00:00Z')}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n15' ? Object{spec: Object.spec{free: {1: 2}}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n16' ? Object{spec: Object.spec{free: {'a': Object.spec.free.a{b: 1}}}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n17' ? Object{spec: Object.spec{free: {'a': Object.other{b: 1}}}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n18' ? Object{spec: Object.spec{f: 2.0, n: 3.0}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n19' ? Object{spec: Object.spec{s: optional.of('a')}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n20' ? Object{spec: Object.spec{s: string(Object.spec{n: 1} == Object.spec{n: 1}) + string(has(Object.spec{n: 1}.m)) + string(Object.spec{n: 1}.n)}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n21' ? Object{spec: Object.spec{s: Object.spec{n: 1}.m}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n22' ? Object{spec: Object.spec{set: [], parts: []}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n23' ? Object{spec: Object.spec{whole: {}}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n24' ? Object{spec: Object.spec{s: type(1)}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n25' ? Object{spec: Object.spec{free: {'a': null}}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n26' ? Object{spec: Object.spec{free: object.spec.parts[0]}} : Object{}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "request.name == 'n27' ? Object{spec: Object.spec{free: Object.spec.free{a: null}}} : Object{}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS"}}
    only: []
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n0"}}
    only: ["spec"]
    after: 12
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n1"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n2"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n3"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n4"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n5"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n6"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n7"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n8"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n9"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n10"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n11"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n12"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n13"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n14"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n15"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n16"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n17"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n18"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n19"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n20"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n21"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n22"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n23"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n24"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n25"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n26"}}
    only: ["spec"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n27"}}
    only: ["spec"]

- name: mutating-patch-pod
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n0' ? [JSONPatch{op: 'add', path: '/spec/containers/-', value: Object.spec.containers{name: 'd', image: 'j', args: ['y']}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n1' ? [JSONPatch{op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('example.com/a'), value: jsonpatch.escapeKey('~/') == '~0~1' ? 'y' : 'n'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n2' ? [JSONPatch{op: 'add', path: '/spec/hostname', value: 'h'}, JSONPatch{op: 'test', path: '/metadata/labels/a', value: 'c'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n3' ? [JSONPatch{op: 'test', path: '/metadata/labels/a', value: 'b'}, JSONPatch{op: 'add', path: '/spec/hostname', value: 'h'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n4' ? [JSONPatch{op: 'test', path: '/spec/x/y', value: 'c'}, JSONPatch{op: 'add', path: '/spec/hostname', value: 'h'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n5' ? [JSONPatch{op: 'test', path: '/spec/x', value: 'c'}, JSONPatch{op: 'add', path: '/spec/hostname', value: 'h'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n6' ? [JSONPatch{op: 'remove', path: '/spec/hostname'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n7' ? [JSONPatch{op: 'replace', path: '/spec/hostname', value: 'h'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n8' ? [JSONPatch{op: 'add', path: '/spec/x/y', value: 1}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n9' ? [JSONPatch{op: 'add', path: '/spec/unknown', value: 1}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n10' ? [JSONPatch{op: 'add', path: '/spec/hostname', value: 1}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n11' ? [JSONPatch{op: 'copy', path: '/spec/hostname', from: '/metadata/labels/a'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n12' ? [JSONPatch{op: 'move', path: '/spec/hostname', from: '/metadata/labels/a'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n13' ? [JSONPatch{op: 'other', path: '/spec'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n14' ? [JSONPatch{}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n15' ? [JSONPatch{op: 'add', path: '/spec/hostname'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n16' ? [JSONPatch{op: 'add', path: '/metadata/labels', value: null}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n17' ? [JSONPatch{op: 'add', path: '/spec/securityContext', value: Object.other{seLinuxOptions: Object.wrong{user: 'u'}}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n18' ? [JSONPatch{op: 'replace', path: '/kind', value: 'Secret'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n19' ? [JSONPatch{op: 'remove', path: '/kind'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n20' ? [JSONPatch{op: 'replace', path: '', value: 1}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n21' ? [JSONPatch{op: 'add', path: '/spec/containers/5', value: {'name': 'x'}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n22' ? [JSONPatch{op: 'copy', path: '/spec/hostname'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n23' ? [JSONPatch{op: 'add', path: 'spec/hostname', value: 'h'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n24' ? [JSONPatch{op: dyn(1)}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n25' ? [JSONPatch{op: 'replace', path: '/apiVersion', value: 'v2'}] : []"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS"}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n0"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
    after: 8
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n1"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n2"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n3"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n4"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n5"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n6"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n7"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n8"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n9"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n10"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n11"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n12"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n13"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n14"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n15"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n16"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n17"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n18"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n19"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n20"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n21"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n22"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n23"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n24"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"labels": {"a": "b"}, "name": "n25"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "spec.hostname", "spec.securityContext", "metadata.labels", "kind"]

- name: mutating-patch-custom
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"n": {"type": "integer"}, "f": {"type": "number"}, "s": {"type": "string"}, "d": {"type": "string", "default": "dd"}, "atomic": {"type": "array", "items": {"type": "string"}}, "set": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}}, "parts": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"], "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}, "v": {"type": "integer", "default": 7}, "l": {"type": "array", "items": {"type": "string"}}}}}, "whole": {"type": "object", "x-kubernetes-map-type": "atomic", "additionalProperties": {"type": "string"}}, "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}, "a-b": {"type": "string"}, "namespace": {"type": "string"}}}, "status": {"type": "object", "properties": {"s": {"type": "string"}}}}}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["$GROUP"], "apiVersions": ["v1"], "resources": ["widgets"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n0' ? [JSONPatch{op: 'add', path: '/spec/unknown', value: 1}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n1' ? [JSONPatch{op: 'add', path: '/spec/parts/-', value: {'id': 'b'}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n2' ? [JSONPatch{op: 'remove', path: '/spec/d'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n3' ? [JSONPatch{op: 'add', path: '/spec/n', value: 'x'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n4' ? [JSONPatch{op: 'add', path: '/spec/n', value: null}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n5' ? [JSONPatch{op: 'add', path: '/spec/free', value: {'b': dyn(b'abc'), 'd': dyn(duration('90s')), 't': dyn(timestamp('2020-01-01T00:00:00Z')), 'u': dyn(1u), 'f': dyn(2.0), 'big': dyn(9007199254740993)}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n6' ? [JSONPatch{op: 'add', path: '/spec/free', value: Object.spec.free{b: b'abc', f: 2.0, big: 9007199254740993, u: 1u, l: [1]}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n7' ? [JSONPatch{op: 'add', path: '/spec/free', value: Object.spec.free{z: null}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n8' ? [JSONPatch{op: 'add', path: '/spec/free', value: Object.spec.free{m: {'z': null}}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n9' ? [JSONPatch{op: 'add', path: '/spec/free', value: [Object.a{b: Object.c{}}][0].b}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n10' ? [JSONPatch{op: 'add', path: '/spec/parts', value: [Object.a{id: 'x', c: Object.c{}}]}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n11' ? [JSONPatch{op: 'add', path: '/spec/free', value: Object.spec.free{d: duration('90s')}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n12' ? [JSONPatch{op: 'add', path: '/spec/free', value: {1: 2}}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n13' ? [JSONPatch{op: 'add', path: '/spec/s', value: quantity('1')}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n14' ? [JSONPatch{op: 'add', path: '/spec/s', value: optional.of('a')}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n15' ? [JSONPatch{op: 'add', path: '/spec/f', value: 1.0/0.0}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n16' ? [JSONPatch{op: 'add', path: '/spec/parts', value: [Object.spec.parts{id: 'z'}]}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n17' ? [JSONPatch{op: 'test', path: '/spec/n', value: 1.0}, JSONPatch{op: 'add', path: '/spec/s', value: 'same'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n18' ? [JSONPatch{op: 'replace', path: '/kind', value: 'Other'}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n19' ? [JSONPatch{op: 'add', path: '/spec/free', value: object.spec}] : []"}}, {"patchType": "JSONPatch", "jsonPatch": {"expression": "request.name == 'n20' ? [JSONPatch{op: 'add', path: '/spec/s', value: JSONPatch{op: 'a'}.op + JSONPatch{}.path + string(has(JSONPatch{}.from))}] : []"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS"}}
    only: []
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n0"}}
    only: ["spec", "kind"]
    after: 12
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n1"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n2"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n3"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n4"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n5"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n6"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n7"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n8"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n9"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n10"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n11"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n12"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n13"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n14"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n15"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n16"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n17"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n18"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n19"}}
    only: ["spec", "kind"]
  - post: "$W?dryRun=All"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "n20"}}
    only: ["spec", "kind"]

- name: mutating-failures
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-a"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'one': '1'}}}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'two': object.data.missing}}}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'three': '3'}}}"}}], "failurePolicy": "Ignore"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-a"}, "spec": {"policyName": "$NS-a"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'b': object.data.b}}}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'bb': object.data.bb}}}"}}], "matchConditions": [{"name": "n", "expression": "request.name.startsWith('b')"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"policyName": "$NS-b"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'c': 'c'}}}"}}], "matchConditions": [{"name": "n", "expression": "request.name.endsWith('c')"}, {"name": "m", "expression": "object.data.missing == ''"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"policyName": "$NS-c"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'d': 'd'}}}"}}], "matchConditions": [{"name": "m", "expression": "object.data.missing == ''"}], "failurePolicy": "Ignore"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"policyName": "$NS-d"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-e"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": "[JSONPatch{op: 'add', path: '/data/x', value: 1}]"}}], "matchConditions": [{"name": "n", "expression": "request.name == 'e'"}], "failurePolicy": "Ignore"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-e"}, "spec": {"policyName": "$NS-e"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-f"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["secrets"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'f': 'f'}}}"}}], "paramKind": {"apiVersion": "none.example.com/v1", "kind": "None"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-f"}, "spec": {"policyName": "$NS-f"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-g"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'g': string(lists.range(2000).all(a, lists.range(2000).all(b, a + b >= 0)))}}}"}}], "matchConditions": [{"name": "n", "expression": "request.name == 'g'"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-g"}, "spec": {"policyName": "$NS-g"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-h"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{data: {'x': dyn(1)}}"}}], "matchConditions": [{"name": "n", "expression": "request.name == 'h'"}], "failurePolicy": "Ignore"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-h"}, "spec": {"policyName": "$NS-h"}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "a"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
    after: 8
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "b"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "e"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "g"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "h"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/secrets?dryRun=All"
    body: {"metadata": {"generateName": "s-"}}

- name: mutating-parameters
  steps:
  - post: "$CORE/secrets"
    body: {"metadata": {"name": "p1", "labels": {"use": "y", "p1": "y"}}}
    only: []
  - post: "$CORE/secrets"
    body: {"metadata": {"name": "p2", "labels": {"use": "y", "p2": "y"}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {params == null ? 'none' : string(params.metadata.name): request.name}}}"}}], "paramKind": {"apiVersion": "v1", "kind": "Secret"}, "matchConditions": [{"name": "m", "expression": "params == null || request.name != 'skip' || params.metadata.name != 'p1'"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-a"}, "spec": {"policyName": "$NS", "paramRef": {"name": "p1", "parameterNotFoundAction": "Deny"}, "matchResources": {"resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "resourceNames": ["a"]}]}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"policyName": "$NS", "paramRef": {"selector": {"matchLabels": {"use": "y"}}, "parameterNotFoundAction": "Deny"}, "matchResources": {"resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "resourceNames": ["b", "skip"]}]}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"policyName": "$NS", "paramRef": {"name": "p3", "parameterNotFoundAction": "Deny"}, "matchResources": {"resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "resourceNames": ["c"]}]}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"policyName": "$NS", "paramRef": {"name": "p3", "parameterNotFoundAction": "Allow"}, "matchResources": {"resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "resourceNames": ["d"]}]}}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-e"}, "spec": {"policyName": "$NS", "matchResources": {"resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "resourceNames": ["e"]}]}}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "a"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
    after: 8
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "b"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "skip"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "c"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "d"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "e"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]

- name: mutating-variables
  managedFields: true
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{data: {'trail': variables.t + 'a'}}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{data: {'trail': variables.t + 'b', 'ns': namespaceObject.metadata.name, 'op': request.operation, 'old': oldObject == null ? 'none' : string(oldObject.data.trail), 'may': string(authorizer.requestResource.check('get').allowed()), 'keys': dyn(namespaceObject).map(k, k).sort().join(','), 'kind': string(object.?kind.orValue('none'))}}"}}], "variables": [{"name": "t", "expression": "string(object.data.trail)"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'seen': 'yes'}}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"policyName": "$NS-b"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}], "objectSelector": {"matchLabels": {"seen": "yes"}}}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'selected': 'yes'}}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"policyName": "$NS-c"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'namespace': 'null'}}}"}}], "matchConditions": [{"name": "m", "expression": "namespaceObject == null"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"policyName": "$NS-d"}}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "a"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
    after: 8
  - post: "$CORE/configmaps"
    body: {"metadata": {"name": "b"}, "data": {"trail": ""}}
  - patch: "$CORE/configmaps/b"
    body: {"data": {"x": "y"}}
  - patch: "$CORE/configmaps/c?fieldManager=m"
    type: "apply"
    body: {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"trail": ""}}
  - delete: "$CORE/configmaps/b"
    only: []

- name: mutating-reinvocation
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-a"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "IfNeeded", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{data: {'a': object.data.?a.orValue('') + 'x'}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-a"}, "spec": {"policyName": "$NS-a"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{data: {'b': object.data.?b.orValue('') + 'x'}}"}}], "matchConditions": [{"name": "m", "expression": "request.name.contains('b')"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"policyName": "$NS-b"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "IfNeeded", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{data: {'c': object.data.?c.orValue('') + 'x'}}"}}], "matchConditions": [{"name": "m", "expression": "request.name.contains('c')"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"policyName": "$NS-c"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "IfNeeded", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{data: {'d': object.data.?d.orValue('') + 'x'}}"}}], "matchConditions": [{"name": "m", "expression": "has(object.data.hook)"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"policyName": "$NS-d"}}
    only: []
  - webhook: {"name": "quiet"}
  - webhook: {"name": "loud", "patch": [{"op": "add", "path": "/data/hook", "value": "y"}]}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
    body: {"metadata": {"name": "$NS"}, "webhooks": [{"name": "quiet.example.com", "clientConfig": {"url": "$HOOK/quiet", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "reinvocationPolicy": "IfNeeded", "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "rules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}], "matchConditions": [{"name": "m", "expression": "request.name.contains('q')"}]}, {"name": "loud.example.com", "clientConfig": {"url": "$HOOK/loud", "caBundle": "$CA"}, "admissionReviewVersions": ["v1"], "sideEffects": "None", "reinvocationPolicy": "IfNeeded", "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "rules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}], "matchConditions": [{"name": "m", "expression": "request.name.contains('l')"}]}]}
    only: []
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "x"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
    after: 8
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "bc"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "l"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - post: "$CORE/configmaps?dryRun=All"
    body: {"metadata": {"name": "q"}, "data": {"trail": ""}}
    only: ["data", "metadata.labels"]
  - calls: "quiet"
    only: ["calls.*.request.object.data"]

- name: mutating-reinvocation-custom
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"n": {"type": "integer"}, "f": {"type": "number"}, "s": {"type": "string"}, "d": {"type": "string", "default": "dd"}, "atomic": {"type": "array", "items": {"type": "string"}}, "set": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}}, "parts": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"], "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}, "v": {"type": "integer", "default": 7}, "l": {"type": "array", "items": {"type": "string"}}}}}, "whole": {"type": "object", "x-kubernetes-map-type": "atomic", "additionalProperties": {"type": "string"}}, "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}, "a-b": {"type": "string"}, "namespace": {"type": "string"}}}, "status": {"type": "object", "properties": {"s": {"type": "string"}}}}}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["$GROUP"], "apiVersions": ["v1"], "resources": ["widgets"]}]}, "reinvocationPolicy": "IfNeeded", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{spec: Object.spec{n: object.spec.n + 1}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS"}}
    only: []
  - post: "$W"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "w"}}
    after: 12
    only: ["spec.n"]

- name: mutating-before-built-in-plugins
  steps:
  - post: "$CORE/limitranges"
    body: {"metadata": {"name": "l"}, "spec": {"limits": [{"type": "Container", "default": {"cpu": "1"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'd', image: 'j'}]}}"}}, {"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'policy': object.spec.containers[1].imagePullPolicy}}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS"}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}
    only: ["spec.containers", "metadata.labels"]
    after: 8

- name: mutating-subresources
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"n": {"type": "integer"}, "f": {"type": "number"}, "s": {"type": "string"}, "d": {"type": "string", "default": "dd"}, "atomic": {"type": "array", "items": {"type": "string"}}, "set": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}}, "parts": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"], "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}, "v": {"type": "integer", "default": 7}, "l": {"type": "array", "items": {"type": "string"}}}}}, "whole": {"type": "object", "x-kubernetes-map-type": "atomic", "additionalProperties": {"type": "string"}}, "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}, "a-b": {"type": "string"}, "namespace": {"type": "string"}}}, "status": {"type": "object", "properties": {"s": {"type": "string"}}}}}, "spec": {"versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"n": {"type": "integer"}, "f": {"type": "number"}, "s": {"type": "string"}, "d": {"type": "string", "default": "dd"}, "atomic": {"type": "array", "items": {"type": "string"}}, "set": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}}, "parts": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"], "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}, "v": {"type": "integer", "default": 7}, "l": {"type": "array", "items": {"type": "string"}}}}}, "whole": {"type": "object", "x-kubernetes-map-type": "atomic", "additionalProperties": {"type": "string"}}, "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}, "a-b": {"type": "string"}, "namespace": {"type": "string"}}}, "status": {"type": "object", "properties": {"s": {"type": "string"}}}}}}, "subresources": {"status": {}, "scale": {"specReplicasPath": ".spec.n", "statusReplicasPath": ".status.n"}}}, {"name": "v2", "served": true, "storage": false, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"n": {"type": "integer"}, "f": {"type": "number"}, "s": {"type": "string"}, "d": {"type": "string", "default": "dd"}, "atomic": {"type": "array", "items": {"type": "string"}}, "set": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}}, "parts": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["id"], "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}, "v": {"type": "integer", "default": 7}, "l": {"type": "array", "items": {"type": "string"}}}}}, "whole": {"type": "object", "x-kubernetes-map-type": "atomic", "additionalProperties": {"type": "string"}}, "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}, "a-b": {"type": "string"}, "namespace": {"type": "string"}}}, "status": {"type": "object", "properties": {"s": {"type": "string"}}}}}}, "subresources": {"status": {}, "scale": {"specReplicasPath": ".spec.n", "statusReplicasPath": ".status.n"}}}]}}
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-a"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["$GROUP"], "apiVersions": ["v2"], "resources": ["widgets"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{spec: Object.spec{s: object.apiVersion + ' ' + request.kind.version + ' ' + request.requestKind.version}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-a"}, "spec": {"policyName": "$NS-a"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["$GROUP"], "apiVersions": ["v1"], "resources": ["widgets/status"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{status: Object.status{s: request.subResource}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-b"}, "spec": {"policyName": "$NS-b"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["$GROUP"], "apiVersions": ["v1"], "resources": ["widgets/scale"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": "[JSONPatch{op: 'add', path: '/spec/replicas', value: 4}]"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-c"}, "spec": {"policyName": "$NS-c"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments/scale"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{spec: Object.spec{replicas: 4}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"policyName": "$NS-d"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-e"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["serviceaccounts/token"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{spec: Object.spec{expirationSeconds: 700}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-e"}, "spec": {"policyName": "$NS-e"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-f"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["authorization.k8s.io"], "apiVersions": ["v1"], "resources": ["localsubjectaccessreviews"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": "[JSONPatch{op: 'add', path: '/metadata/labels', value: {'a': 'b'}}]"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-f"}, "spec": {"policyName": "$NS-f"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-g"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["autoscaling"], "apiVersions": ["v1"], "resources": ["horizontalpodautoscalers"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{spec: Object.spec{maxReplicas: 9}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-g"}, "spec": {"policyName": "$NS-g"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-h"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["replicasets/scale"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": "[JSONPatch{op: 'add', path: '/spec/replicas', value: 4}]"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-h"}, "spec": {"policyName": "$NS-h"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-i"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods/exec"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": "[JSONPatch{op: 'add', path: '/command', value: ['x']}]"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-i"}, "spec": {"policyName": "$NS-i"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-j"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods/attach"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{spec: Object.spec{x: 1}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-j"}, "spec": {"policyName": "$NS-j"}}
    only: []
  - post: "$W"
    body: {"apiVersion": "$GROUP/v1", "kind": "Widget", "spec": {"n": 1, "set": ["a"], "parts": [{"id": "a", "v": 1}]}, "metadata": {"name": "w"}}
    after: 12
    only: ["spec", "apiVersion"]
  - patch: "$W/w/status"
    body: {"status": {}}
    only: ["status"]
  - patch: "$W/w/scale"
    body: {"spec": {"replicas": 2}}
    only: ["spec"]
  - post: "/apis/apps/v1/namespaces/$NS/deployments"
    body: {"metadata": {"name": "d"}, "spec": {"selector": {"matchLabels": {"a": "b"}}, "template": {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/deployments/d/scale"
    body: {"spec": {"replicas": 2}}
    only: ["spec"]
  - post: "/apis/apps/v1/namespaces/$NS/replicasets"
    body: {"metadata": {"name": "d"}, "spec": {"selector": {"matchLabels": {"a": "b"}}, "template": {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "c", "image": "i", "args": ["x"]}]}}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/replicasets/d/scale"
    body: {"spec": {"replicas": 2}}
    only: ["spec"]
  - get: "$CORE/pods/none/exec"
  - get: "$CORE/pods/none/attach"
  - post: "$CORE/serviceaccounts"
    body: {"metadata": {"name": "s"}}
    only: []
  - post: "$CORE/serviceaccounts/s/token"
    body: {"spec": {}}
    only: ["spec.expirationSeconds"]
  - post: "/apis/authorization.k8s.io/v1/namespaces/$NS/localsubjectaccessreviews"
    body: {"spec": {"user": "u", "resourceAttributes": {"namespace": "$NS"}}}
    only: ["metadata.labels"]
  - post: "/apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers"
    body: {"metadata": {"name": "h"}, "spec": {"maxReplicas": 2, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "d"}}}
    only: ["spec"]

- name: mutating-exemptions
  steps:
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"objectSelector": {"matchLabels": {"case": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["admissionregistration.k8s.io"], "apiVersions": ["v1"], "resources": ["*"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'mutated': 'yes'}}}"}}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{metadata: Object.metadata{labels: {'a': 'b'}}}"}}], "matchConditions": [{"name": "m", "expression": "request.operation == 'DELETE' && object.data.a == ''"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS-d"}, "spec": {"policyName": "$NS-d"}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"
    body: {"metadata": {"name": "$NS"}, "spec": {"matchConstraints": {"objectSelector": {"matchLabels": {"case": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": ["admissionregistration.k8s.io"], "apiVersions": ["v1"], "resources": ["*"]}]}, "validations": [{"expression": "false"}]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
    body: {"metadata": {"name": "$NS"}, "spec": {"policyName": "$NS", "validationActions": ["Warn"]}}
    only: []
  - post: "/apis/admissionregistration.k8s.io/v1/mutatingadmissionpolicies?dryRun=All"
    body: {"metadata": {"name": "$NS-x", "labels": {"case": "$NS"}}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "reinvocationPolicy": "Never", "mutations": [{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": "Object{}"}}]}}
    only: ["metadata.labels"]
    after: 8
  - post: "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies?dryRun=All"
    body: {"metadata": {"name": "$NS-x", "labels": {"case": "$NS"}}, "spec": {"matchConstraints": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "$NS"}}, "resourceRules": [{"operations": ["*"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"]}]}, "validations": [{"expression": "true"}]}}
    only: ["metadata.labels"]
  - post: "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All"
    body: {"metadata": {"name": "$NS-x", "labels": {"case": "$NS"}}}
    only: ["metadata.labels"]
  - post: "$CORE/configmaps"
    body: {"metadata": {"name": "c"}}
    only: []
  - delete: "$CORE/configmaps/c"
    only: []
