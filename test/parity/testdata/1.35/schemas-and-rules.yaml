# Formats, numbers, CEL and the table of definitions.

- name: formats-by-type
  steps:
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"x-kubernetes-int-or-string": true, "format": "int32"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"x-kubernetes-int-or-string": true, "format": "date"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"x-kubernetes-preserve-unknown-fields": true, "format": "int64"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"x-kubernetes-preserve-unknown-fields": true, "format": "odd"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "number", "format": "int32"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "integer", "format": "float"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "integer", "format": "uint32"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "integer", "format": "int-32"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "number", "format": "float32"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "object", "format": "date"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "string", "format": "k8sshortname"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "string", "format": "k8s-uuid"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "integer", "anyOf": [{"format": "int32"}]}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "integer", "format": "int32", "default": 3000000000}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "integer", "maximum": 1.5, "default": 1}}}}}]}}
    only: []
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"small": {"type": "array", "items": {"type": "integer", "format": "int32"}}, "capped": {"type": "integer", "format": "int32", "maximum": 4294967295, "minimum": -1}, "big": {"type": "array", "items": {"type": "integer", "format": "int64"}}, "single": {"type": "array", "items": {"type": "number", "format": "float"}}, "unsigned": {"type": "array", "items": {"type": "integer", "format": "uint32"}}, "either": {"type": "array", "items": {"x-kubernetes-int-or-string": true, "format": "int32"}}, "free": {"type": "array", "items": {"x-kubernetes-preserve-unknown-fields": true, "format": "int32"}}, "short": {"type": "array", "items": {"type": "string", "format": "k8s-short-name"}}, "long": {"type": "array", "items": {"type": "string", "format": "k8s-long-name"}}, "uri": {"type": "array", "items": {"type": "string", "format": "uri"}}, "dashed": {"type": "array", "items": {"type": "integer", "format": "int-32"}}, "half": {"type": "integer", "minimum": 0.5}, "any": {"type": "integer", "anyOf": [{"maximum": 1.5}]}, "wrong": {"type": "integer", "format": "date"}}}}}}
  - create: {"spec": {"small": [2147483647, 2147483648, -2147483648, -2147483649], "big": [1e+19, 1.5], "single": [1e+38, 1e+39, 1e-50], "unsigned": [-1, 5000000000], "either": [3000000000, "x", true], "free": [3000000000, true], "dashed": [3000000000]}}
    post: "$W?dryRun=All"
    only: ["spec"]
  - create: {"spec": {"capped": 1}}
    post: "$W?dryRun=All"
    only: ["spec"]
  - create: {"spec": {"capped": -2, "half": 0, "any": 2}}
    post: "$W?dryRun=All"
    only: ["spec"]
  - create: {"spec": {"short": ["a", "A", "a.b", "a-", "1a", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", ""], "long": ["a.b", "a..b", "A", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "a_b", ""], "uri": ["a://a:1:2/", "https://a:1:2/", "HTTP://a:1:2", "postgres://a:1,b:2/db", "http://a:1,b:2/"]}}
    post: "$W?dryRun=All"
    only: ["spec"]

- name: sets-of-objects
  steps:
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "object", "x-kubernetes-map-type": "atomic"}}, "b": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "object", "x-kubernetes-map-type": "atomic"}}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "array", "x-kubernetes-list-type": "atomic", "items": {"type": "string"}}}, "c": {"type": "object", "additionalProperties": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "object", "x-kubernetes-map-type": "atomic"}}}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "array", "x-kubernetes-list-type": "set", "items": {"x-kubernetes-preserve-unknown-fields": true}}}}}}]}}
    only: []
  - crd: {"schema": {"type": "object", "properties": {"a": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "object", "x-kubernetes-map-type": "atomic"}}}}}
  - crd: {"schema": {"type": "object", "properties": {"a": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "object", "x-kubernetes-map-type": "atomic"}}, "n": {"type": "string"}}}}
  - crd: {"schema": {"type": "object", "properties": {"a": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "object", "x-kubernetes-map-type": "atomic"}}, "b": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "object", "x-kubernetes-map-type": "atomic"}}}}}
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"metadata": {"type": "object", "externalDocs": {"url": "u"}}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"metadata": {"type": "object", "description": "d"}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"x-kubernetes-int-or-string": true, "anyOf": [{"type": "integer", "example": 1}, {"type": "string"}]}}}}}]}}
    only: []

- name: cost-of-names
  steps:
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-validations": [{"rule": "lists.range(10000000).size() > 0 && self.metadata.name.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.metadata.generateName.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.kind.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.apiVersion.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}]}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-validations": [{"rule": "lists.range(10000000).size() > 0 && self.metadata.name.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.metadata.generateName.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.kind.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.apiVersion.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}], "properties": {"metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 10}}}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-validations": [{"rule": "lists.range(10000000).size() > 0 && self.metadata.name.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.metadata.generateName.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.kind.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.apiVersion.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}], "properties": {"kind": {"type": "string", "maxLength": 20}, "metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 1000}, "generateName": {"type": "string"}}}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-validations": [{"rule": "lists.range(10000000).size() > 0 && self.metadata.name.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.metadata.generateName.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.kind.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.apiVersion.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}], "properties": {"kind": {"type": "string"}, "apiVersion": {"type": "string"}, "metadata": {"type": "object", "properties": {"name": {"type": "string"}, "generateName": {"type": "string", "maxLength": 1000}}}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-validations": [{"rule": "lists.range(10000000).size() > 0 && self.metadata.name.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.metadata.generateName.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.kind.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.apiVersion.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}]}}}}}]}}
    only: []
  - post: "$CRDS?dryRun=All"
    body: {"metadata": {"name": "gears.$GROUP"}, "spec": {"group": "$GROUP", "scope": "Namespaced", "names": {"plural": "gears", "kind": "Gear"}, "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"a": {"type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-validations": [{"rule": "lists.range(10000000).size() > 0 && self.metadata.name.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.metadata.generateName.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.kind.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}, {"rule": "lists.range(10000000).size() > 0 && self.apiVersion.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}], "properties": {"metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 10}}}}}}}}}]}}
    only: []

- name: values-in-failed-rules
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"s": {"type": "string", "x-kubernetes-validations": [{"rule": "false"}, {"rule": "false", "reason": "FieldValueDuplicate"}, {"rule": "1/0 == 1"}, {"rule": "1 > 2", "messageExpression": "'m'"}]}, "f": {"type": "number", "x-kubernetes-validations": [{"rule": "false"}, {"rule": "false", "reason": "FieldValueDuplicate"}, {"rule": "1/0 == 1"}, {"rule": "1 > 2", "messageExpression": "'m'"}]}, "b": {"type": "boolean", "x-kubernetes-validations": [{"rule": "false"}, {"rule": "false", "reason": "FieldValueDuplicate"}, {"rule": "1/0 == 1"}, {"rule": "1 > 2", "messageExpression": "'m'"}]}, "e": {"x-kubernetes-int-or-string": true, "x-kubernetes-validations": [{"rule": "false"}, {"rule": "false", "reason": "FieldValueDuplicate"}, {"rule": "1/0 == 1"}, {"rule": "1 > 2", "messageExpression": "'m'"}]}, "l": {"type": "array", "items": {"type": "string"}, "x-kubernetes-validations": [{"rule": "false"}, {"rule": "false", "reason": "FieldValueDuplicate"}, {"rule": "1/0 == 1"}, {"rule": "1 > 2", "messageExpression": "'m'"}]}, "o": {"type": "object", "x-kubernetes-validations": [{"rule": "false"}, {"rule": "false", "reason": "FieldValueDuplicate"}, {"rule": "1/0 == 1"}, {"rule": "1 > 2", "messageExpression": "'m'"}]}}}}}}
  - create: {"spec": {"s": "x", "f": 1.5, "b": true, "e": 1, "l": ["a"], "o": {}}}
    post: "$W?dryRun=All"
    only: ["spec"]

- name: columns-of-definitions
  steps:
  - crd: {"schema": {"type": "object"}, "spec": {"names": {"shortNames": ["wb", "wa"]}, "versions": [{"name": "v2", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}, {"name": "v1beta1", "served": true, "storage": false, "schema": {"openAPIV3Schema": {"type": "object"}}}, {"name": "v3", "served": false, "storage": false, "schema": {"openAPIV3Schema": {"type": "object"}}}, {"name": "v1", "served": true, "storage": false, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}
  - get: "$CRDS/widgets.$GROUP?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: "$CRDS/widgets.$GROUP"
    only: ["status", "metadata.generation"]
  - patch: "$CRDS/widgets.$GROUP"
    body: {"spec": {"scope": "Namespaced", "names": {"shortNames": null}}}
    only: ["status", "metadata.generation"]
  - get: "$CRDS/widgets.$GROUP"
    only: ["status", "metadata.generation"]
    after: 2
  - get: "$CRDS/widgets.$GROUP?includeObject=None"
    headers: {"Accept": "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: ["rows"]

- name: cel-of-later-releases
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"s": {"type": "string"}, "l": {"type": "array", "items": {"type": "string"}}, "n": {"type": "integer"}}, "x-kubernetes-validations": [{"rule": "[1].sort() == [1]"}, {"rule": "lists.range(2) == [0, 1]"}, {"rule": "[1].includes(1)"}, {"rule": "self.s.includes('a')"}, {"rule": "'ab'.reverse() == 'ba'"}, {"rule": "math.abs(1) == 1"}, {"rule": "base64.encode(b'a') == ''"}, {"rule": "cel.bind(a, 1, a == 1)"}, {"rule": "regex.extract('a', 'a').hasValue()"}, {"rule": "[optional.of(1)].unwrapOpt() == [1]"}, {"rule": "[1].first().hasValue()"}, {"rule": "json.encode(1) == ''"}, {"rule": "semver('1', true).major() == 1"}, {"rule": "cidr('1.0.0.0/8').isMask()"}, {"rule": "{'a': 1}.`a` == 1"}, {"rule": "[[1]].flatten() == [1]"}, {"rule": "[1].all(a, [1].all(b, [1].all(c, [1].all(d, true))))"}, {"rule": "'%.200f'.format([1.0]) == ''"}, {"rule": "jsonpatch.escapeKey('a') == 'a'"}, {"rule": "quantity('1').sign() == 1"}, {"rule": "sign(quantity('1')) == 1"}]}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"s": {"type": "string"}, "l": {"type": "array", "items": {"type": "string"}}, "n": {"type": "integer"}}, "x-kubernetes-validations": [{"rule": "self.l.all(x, matches(x, '^a+b*c$'))"}, {"rule": "self.l.all(x, x.matches('^a+b*c$'))"}, {"rule": "self.l.all(x, x.startsWith(self.s))"}, {"rule": "self.l.all(x, self.l.includes(x))"}, {"rule": "self.l.sort() == self.l"}, {"rule": "self.l.distinct() == self.l"}, {"rule": "self.l.all(x, self.l.indexOf(x) > 0)"}, {"rule": "self.l.all(x, x.indexOf('a') > 0)"}, {"rule": "self.l.all(x, x.charAt(1) == 'a')"}]}}}}

- name: cel-runs-in-later-releases
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"n": {"type": "integer"}, "s": {"type": "string", "maxLength": 100}}, "x-kubernetes-validations": [{"rule": "dyn(self.n).orValue(1) == -1"}, {"rule": "dyn(self.n).or(optional.of(1)).hasValue()"}, {"rule": "timestamp(self.s) > timestamp(0)"}, {"rule": "int(timestamp('2020-01-01T00:00:00Z') - timestamp(0)) == 0"}, {"rule": "duration(dyn(self.n)) == duration('1s')"}, {"rule": "self.s.indexOf('a', 200) == 0"}, {"rule": "self.s.lastIndexOf('a', 200) == 0"}, {"rule": "self.s.indexOf('', 200) == 0"}, {"rule": "self.s.substring(30) == ''"}, {"rule": "'%s %d %e %.2f'.format([[1.5, 'a'], self.n, 1.5, 1234.5]) == ''"}, {"rule": "string(1e30 * double(self.n)) == ''"}, {"rule": "timestamp(0).getHours('+25:00') == self.n"}, {"rule": "timestamp(0).getHours('-00:30') == self.n"}, {"rule": "self.s.replace('', 'a', self.n) == ''"}, {"rule": "bool('T')"}, {"rule": "uint(self.n) == 1u"}, {"rule": "{1: 2}[dyn(1.0)] == self.n"}]}}}}
  - create: {"spec": {"n": -1, "s": "2020-01-01T1:00:00,5Z"}}

- name: device-selectors-of-later-releases
  steps:
  - post: "/apis/resource.k8s.io/v1/deviceclasses?dryRun=All"
    body: {"metadata": {"name": "$NS"}, "spec": {"selectors": [{"cel": {"expression": "device.allowMultipleAllocations"}}, {"cel": {"expression": "[1].sort() == [1]"}}, {"cel": {"expression": "device.attributes['a'].b.includes('x')"}}, {"cel": {"expression": "[1].includes(1)"}}, {"cel": {"expression": "device.name == ''"}}, {"cel": {"expression": "device.attributes['a'].`b-c` == 1"}}, {"cel": {"expression": "1"}}]}}
    only: []
  - post: "/apis/resource.k8s.io/v1/deviceclasses?dryRun=All"
    body: {"metadata": {"name": "$NS"}, "spec": {"selectors": [{"cel": {"expression": "device.attributes['a'].b"}}]}}
    only: []
  - post: "/apis/resource.k8s.io/v1/deviceclasses?dryRun=All"
    body: {"metadata": {"name": "$NS"}, "spec": {"selectors": [{"cel": {"expression": "dyn(true)"}}]}}
    only: []
  - post: "/apis/resource.k8s.io/v1/deviceclasses?dryRun=All"
    body: {"metadata": {"name": "$NS"}, "spec": {"selectors": [{"cel": {"expression": "device.attributes['a'].b.all(x, x == 1)"}}]}}
    only: []
