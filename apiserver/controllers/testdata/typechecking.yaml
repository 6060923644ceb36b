# Policies, and the status.typeChecking that kube-controller-manager 1.34.3 gave each. The random number
# in the name of a type is written as N.
definition: {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "widgets.example.com"}, "spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"size": {"type": "integer"}, "port": {"x-kubernetes-int-or-string": true}, "any": {"x-kubernetes-preserve-unknown-fields": true}, "open": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}, "at": {"type": "string", "format": "date-time"}, "max-size": {"type": "number"}, "namespace": {"type": "string"}, "inner": {"type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true}, "parts": {"type": "array", "items": {"type": "object", "properties": {"n": {"type": "integer"}}}}}}}}}}, {"name": "v2", "served": true, "storage": false, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}, {"name": "v3", "served": false, "storage": false, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}
policies:
- name: sound
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.spec.replicas > 1 && oldObject.metadata.name == request.name"}
    - {"expression": "authorizer.requestResource.check(\"x\").allowed()"}
    - {"expression": "namespaceObject.metadata.name == \"\""}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[1].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:11: unexpected failed resolution of 'kubernetes.authorization.Authorizer'
         | authorizer.requestResource.check("x").allowed()
         | ..........^
- name: built-in
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.replicas > 1"}
    - {"expression": "object.spec.replicas > '1'"}
    - {"expression": "true", "messageExpression": "'has ' + object.spec.replicas"}
    - {"expression": "oldObject.a == oldObject.b"}
    - {"expression": "has(object.spec.nope)"}
    - {"expression": "object.?spec.?nope.hasValue()"}
    - {"expression": "object.spec == 1"}
    - {"expression": "object == 1"}
    - {"expression": "object.spec.template.spec.containers == 1"}
    - {"expression": "object.metadata.labels.a == 1"}
    - {"expression": "object == null"}
    - {"expression": "object.spec.template.spec.containers.all(c, c.nope)"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'replicas'
         | object.replicas > 1
         | ......^
    - fieldRef: spec.validations[1].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:22: found no matching overload for '_>_' applied to '(int, string)'
         | object.spec.replicas > '1'
         | .....................^
    - fieldRef: spec.validations[2].messageExpression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:8: found no matching overload for '_+_' applied to '(string, int)'
         | 'has ' + object.spec.replicas
         | .......^
    - fieldRef: spec.validations[3].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:10: undefined field 'a'
         | oldObject.a == oldObject.b
         | .........^
        ERROR: <input>:1:25: undefined field 'b'
         | oldObject.a == oldObject.b
         | ........................^
    - fieldRef: spec.validations[4].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:4: undefined field 'nope'
         | has(object.spec.nope)
         | ...^
    - fieldRef: spec.validations[5].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:13: undefined field 'nope'
         | object.?spec.?nope.hasValue()
         | ............^
    - fieldRef: spec.validations[6].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:13: found no matching overload for '_==_' applied to '(DeploymentN.spec, int)'
         | object.spec == 1
         | ............^
    - fieldRef: spec.validations[7].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:8: found no matching overload for '_==_' applied to '(DeploymentN, int)'
         | object == 1
         | .......^
    - fieldRef: spec.validations[8].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:38: found no matching overload for '_==_' applied to '(list(DeploymentN.spec.template.spec.containers.@idx), int)'
         | object.spec.template.spec.containers == 1
         | .....................................^
    - fieldRef: spec.validations[9].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:26: found no matching overload for '_==_' applied to '(string, int)'
         | object.metadata.labels.a == 1
         | .........................^
    - fieldRef: spec.validations[11].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:46: undefined field 'nope'
         | object.spec.template.spec.containers.all(c, c.nope)
         | .............................................^
- name: special-types
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.metadata.creationTimestamp == \"\""}
    - {"expression": "object.spec.containers[0].resources.limits['cpu'] == true"}
    - {"expression": "object.spec.containers[0].livenessProbe.httpGet.port == true"}
    - {"expression": "object.metadata.managedFields[0].fieldsV1.a == 1"}
    - {"expression": "object.spec.volumes[0].emptyDir.sizeLimit == 1"}
    - {"expression": "object.spec.overhead.size() > 0"}
    - {"expression": "object.metadata.namespace == 1"}
    - {"expression": "object.spec.containers[0].resources.limits == 1"}
    - {"expression": "object.kind == 1"}
    - {"expression": "object.spec.volumes[0].image.reference == 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:35: found no matching overload for '_==_' applied to '(timestamp, string)'
         | object.metadata.creationTimestamp == ""
         | ..................................^
    - fieldRef: spec.validations[1].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:36: undefined field 'limits'
         | object.spec.containers[0].resources.limits['cpu'] == true
         | ...................................^
    - fieldRef: spec.validations[3].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:42: undefined field 'a'
         | object.metadata.managedFields[0].fieldsV1.a == 1
         | .........................................^
    - fieldRef: spec.validations[4].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:32: undefined field 'sizeLimit'
         | object.spec.volumes[0].emptyDir.sizeLimit == 1
         | ...............................^
    - fieldRef: spec.validations[5].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:12: undefined field 'overhead'
         | object.spec.overhead.size() > 0
         | ...........^
    - fieldRef: spec.validations[6].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:27: found no matching overload for '_==_' applied to '(string, int)'
         | object.metadata.namespace == 1
         | ..........................^
    - fieldRef: spec.validations[7].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:36: undefined field 'limits'
         | object.spec.containers[0].resources.limits == 1
         | ...................................^
    - fieldRef: spec.validations[8].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:13: found no matching overload for '_==_' applied to '(string, int)'
         | object.kind == 1
         | ............^
    - fieldRef: spec.validations[9].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:40: found no matching overload for '_==_' applied to '(string, int)'
         | object.spec.volumes[0].image.reference == 1
         | .......................................^
- name: bytes
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["secrets"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.data.a == \"\""}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        /v1, Kind=Secret: ERROR: <input>:1:15: found no matching overload for '_==_' applied to '(bytes, string)'
         | object.data.a == ""
         | ..............^
- name: raw
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["controllerrevisions"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.data.a == \"\""}
    - {"expression": "object.data == 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apps/v1, Kind=ControllerRevision: ERROR: <input>:1:12: undefined field 'a'
         | object.data.a == ""
         | ...........^
    - fieldRef: spec.validations[1].expression
      warning: |
        apps/v1, Kind=ControllerRevision: ERROR: <input>:1:13: found no matching overload for '_==_' applied to '(ControllerRevisionN.data, int)'
         | object.data == 1
         | ............^
- name: micro-time
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["coordination.k8s.io"], "apiVersions": ["v1"], "resources": ["leases"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.spec.renewTime == \"\""}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        coordination.k8s.io/v1, Kind=Lease: ERROR: <input>:1:23: found no matching overload for '_==_' applied to '(timestamp, string)'
         | object.spec.renewTime == ""
         | ......................^
- name: definitions
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apiextensions.k8s.io"], "apiVersions": ["v1"], "resources": ["customresourcedefinitions"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.spec.nope == \"\""}
    - {"expression": "object.spec.versions[0].schema.openAPIV3Schema.properties.a.type == 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apiextensions.k8s.io/v1, Kind=CustomResourceDefinition: ERROR: <input>:1:12: undefined field 'nope'
         | object.spec.nope == ""
         | ...........^
    - fieldRef: spec.validations[1].expression
      warning: |
        apiextensions.k8s.io/v1, Kind=CustomResourceDefinition: ERROR: <input>:1:60: undefined field 'type'
         | object.spec.versions[0].schema.openAPIV3Schema.properties.a.type == 1
         | ...........................................................^
- name: api-services
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apiregistration.k8s.io"], "apiVersions": ["v1"], "resources": ["apiservices"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.spec.nope == \"\""}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apiregistration.k8s.io/v1, Kind=APIService: ERROR: <input>:1:12: undefined field 'nope'
         | object.spec.nope == ""
         | ...........^
- name: several-kinds
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}, {"apiGroups": ["apps", ""], "apiVersions": ["v1"], "resources": ["replicasets", "deployments", "services/status", "nope", "configmaps"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.nope == 1"}
    - {"expression": "object.spec.replicas > 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        /v1, Kind=ConfigMap: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        /v1, Kind=Pod: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        apps/v1, Kind=ReplicaSet: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^
    - fieldRef: spec.validations[1].expression
      warning: |
        /v1, Kind=ConfigMap: ERROR: <input>:1:7: undefined field 'spec'
         | object.spec.replicas > 1
         | ......^

        /v1, Kind=Pod: ERROR: <input>:1:12: undefined field 'replicas'
         | object.spec.replicas > 1
         | ...........^
- name: ten-kinds
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"], "operations": ["CREATE"]}, {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["services", "serviceaccounts", "secrets", "pods", "podtemplates", "nodes", "namespaces", "limitranges", "events", "endpoints", "configmaps"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.nope == 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        /v1, Kind=ConfigMap: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        /v1, Kind=Endpoints: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        /v1, Kind=Event: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        /v1, Kind=LimitRange: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        /v1, Kind=Namespace: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        /v1, Kind=Node: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        /v1, Kind=Pod: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        /v1, Kind=PodTemplate: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        /v1, Kind=Secret: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^

        events.k8s.io/v1, Kind=Event: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^
- name: wildcards
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["*"], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}, {"apiGroups": [""], "apiVersions": ["*"], "resources": ["pods"], "operations": ["CREATE"]}, {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["*"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.nope == 1"}
  typeChecking: {}
- name: wildcard-beside-a-name
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods", "*/status"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.nope == 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        /v1, Kind=Pod: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^
- name: singular
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployment"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.nope == 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^
- name: no-group
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["deployments"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.nope == 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^
- name: params
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "params.data.a == 1"}
    - {"expression": "params.nope == 1"}
    - {"expression": "params == 1"}
    paramKind: {"apiVersion": "v1", "kind": "ConfigMap"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:15: found no matching overload for '_==_' applied to '(string, int)'
         | params.data.a == 1
         | ..............^
    - fieldRef: spec.validations[1].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
         | params.nope == 1
         | ......^
    - fieldRef: spec.validations[2].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:8: found no matching overload for '_==_' applied to '(ConfigMapN, int)'
         | params == 1
         | .......^
- name: unknown-params
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "params.nope == 1"}
    - {"expression": "object.nope == 1"}
    paramKind: {"apiVersion": "example.com/v1", "kind": "Absent"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:1: undeclared reference to 'params' (in container '')
         | params.nope == 1
         | ^
    - fieldRef: spec.validations[1].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
         | object.nope == 1
         | ......^
- name: custom-params
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "params.spec.size == \"\""}
    paramKind: {"apiVersion": "example.com/v1", "kind": "Widget"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:18: found no matching overload for '_==_' applied to '(int, string)'
         | params.spec.size == ""
         | .................^
- name: variables
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "variables.n == \"\""}
    - {"expression": "variables.bad == \"\""}
    - {"expression": "variables.spec.nope == 1"}
    - {"expression": "variables.list[0].nope == 1"}
    - {"expression": "variables.n > 0"}
    variables: [{"name": "n", "expression": "object.spec.replicas"}, {"name": "bad", "expression": "object.nope"}, {"name": "spec", "expression": "object.spec"}, {"name": "list", "expression": "object.spec.template.spec.containers"}]
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        apps/v1, Kind=Deployment: ERROR: <input>:1:13: found no matching overload for '_==_' applied to '(int, string)'
         | variables.n == ""
         | ............^
- name: unchecked-places
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "true"}
    matchConditions: [{"name": "a", "expression": "object.nope == 1"}]
    auditAnnotations: [{"key": "a", "valueExpression": "string(object.nope)"}]
  typeChecking: {}
- name: custom
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["example.com"], "apiVersions": ["v1"], "resources": ["widgets"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.spec.size > 1"}
    - {"expression": "object.spec.size > '1'"}
    - {"expression": "object.spec.nope == 1"}
    - {"expression": "object.spec.port == true"}
    - {"expression": "object.spec.any.a == 1"}
    - {"expression": "object.spec.open.a == 1"}
    - {"expression": "object.spec.at == \"\""}
    - {"expression": "object.spec.max__dash__size == \"\""}
    - {"expression": "object.spec.namespace == 1"}
    - {"expression": "object.spec.__namespace__ == 1"}
    - {"expression": "object.spec.inner.metadata.labels.a == 1"}
    - {"expression": "object.spec.inner.kind == 1"}
    - {"expression": "object.spec.parts[0].n == \"\""}
    - {"expression": "object.metadata.labels.a == 1"}
    - {"expression": "object.metadata.nope == 1"}
    - {"expression": "object.kind == 1"}
    - {"expression": "object.spec.parts == 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[1].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:18: found no matching overload for '_>_' applied to '(int, string)'
         | object.spec.size > '1'
         | .................^
    - fieldRef: spec.validations[2].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:12: undefined field 'nope'
         | object.spec.nope == 1
         | ...........^
    - fieldRef: spec.validations[4].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:12: undefined field 'any'
         | object.spec.any.a == 1
         | ...........^
    - fieldRef: spec.validations[5].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:17: undefined field 'a'
         | object.spec.open.a == 1
         | ................^
    - fieldRef: spec.validations[6].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:16: found no matching overload for '_==_' applied to '(timestamp, string)'
         | object.spec.at == ""
         | ...............^
    - fieldRef: spec.validations[7].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:29: found no matching overload for '_==_' applied to '(double, string)'
         | object.spec.max__dash__size == ""
         | ............................^
    - fieldRef: spec.validations[8].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:23: found no matching overload for '_==_' applied to '(string, int)'
         | object.spec.namespace == 1
         | ......................^
    - fieldRef: spec.validations[9].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:27: found no matching overload for '_==_' applied to '(string, int)'
         | object.spec.__namespace__ == 1
         | ..........................^
    - fieldRef: spec.validations[10].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:37: found no matching overload for '_==_' applied to '(string, int)'
         | object.spec.inner.metadata.labels.a == 1
         | ....................................^
    - fieldRef: spec.validations[11].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:24: found no matching overload for '_==_' applied to '(string, int)'
         | object.spec.inner.kind == 1
         | .......................^
    - fieldRef: spec.validations[12].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:24: found no matching overload for '_==_' applied to '(int, string)'
         | object.spec.parts[0].n == ""
         | .......................^
    - fieldRef: spec.validations[13].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:26: found no matching overload for '_==_' applied to '(string, int)'
         | object.metadata.labels.a == 1
         | .........................^
    - fieldRef: spec.validations[14].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:16: undefined field 'nope'
         | object.metadata.nope == 1
         | ...............^
    - fieldRef: spec.validations[15].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:13: found no matching overload for '_==_' applied to '(string, int)'
         | object.kind == 1
         | ............^
    - fieldRef: spec.validations[16].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:19: found no matching overload for '_==_' applied to '(list(WidgetN.spec.parts.@idx), int)'
         | object.spec.parts == 1
         | ..................^
- name: custom-versions
  spec:
    matchConstraints: {"resourceRules": [{"apiGroups": ["example.com"], "apiVersions": ["v3", "v2", "v1"], "resources": ["widgets"], "operations": ["CREATE"]}]}
    validations:
    - {"expression": "object.spec.nope == 1"}
    - {"expression": "object.metadata.labels.a == 1"}
  typeChecking:
    expressionWarnings:
    - fieldRef: spec.validations[0].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:12: undefined field 'nope'
         | object.spec.nope == 1
         | ...........^

        example.com/v2, Kind=Widget: ERROR: <input>:1:7: undefined field 'spec'
         | object.spec.nope == 1
         | ......^
    - fieldRef: spec.validations[1].expression
      warning: |
        example.com/v1, Kind=Widget: ERROR: <input>:1:26: found no matching overload for '_==_' applied to '(string, int)'
         | object.metadata.labels.a == 1
         | .........................^

        example.com/v2, Kind=Widget: ERROR: <input>:1:26: found no matching overload for '_==_' applied to '(string, int)'
         | object.metadata.labels.a == 1
         | .........................^
