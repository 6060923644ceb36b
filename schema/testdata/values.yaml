# Each case takes `value` through Prune, ApplyDefaults and Validate, or ValidateUpdate if it has `old`.
# `schema` is that of the field x. `want` is the resulting x, if it differs. Each of `errors` starts one error's text.

- name: unknown fields are pruned and listed
  schema: {type: object, properties: {rows: {type: array, items: {type: object}}, map: {type: object, additionalProperties: true}}}
  value: {junk: 1, rows: [{}, {a: 1}], map: {k: 1, deep: {a: 1}}}
  want: {rows: [{}, {}], map: {k: 1, deep: {}}}
  unknown: [x.junk, x.map.deep.a, "x.rows[1].a"]
- name: pruning resumes at a declared property
  schema: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object, properties: {shut: {type: object}}}}
  value: [{kept: {a: null}, shut: {a: 1}}]
  want: [{kept: {a: null}, shut: {}}]
  unknown: ["x[0].shut.a"]
- name: a null is dropped, kept or defaulted
  schema: {type: object, properties: {a: {type: string}, b: {type: string, nullable: true, default: b}, c: {type: string, default: c}}}
  value: {a: null, b: null, c: null}
  want: {b: null, c: c}
- name: defaults are pruned and defaulted in turn
  schema:
    type: object
    additionalProperties: {type: object, default: {junk: 1}, properties: {list: {type: array, default: [null], items: {type: integer, default: 1}}}}
  value: {k: null}
  want: {k: {list: [1]}}
- name: an embedded resource's metadata is coerced
  schema: &embedded {type: object, x-kubernetes-embedded-resource: true, properties: {metadata: {type: object, default: {name: a, junk: 1}}}}
  value: {apiVersion: v1, kind: A, junk: 1, metadata: {labels: {}, colour: red}}
  want: {apiVersion: v1, kind: A, metadata: {}}
  unknown: [x.junk, x.metadata.colour]
- name: an embedded resource needs a type
  schema: *embedded
  value: {kind: a b}
  want: {kind: a b, metadata: {name: a}}
  errors: ["x.apiVersion: Required value", 'x.kind: Invalid value: "a b": may have mixed case']
- name: a header of the wrong type is an error, and is dropped
  schema: *embedded
  value: {apiVersion: v1, kind: A, metadata: {name: b, labels: text}}
  want: {apiVersion: v1, kind: A, metadata: {name: b}}
  errors: ['x.metadata: Invalid value: {"labels":"text","name":"b"}: json: cannot unmarshal string']

- name: types
  schema: {type: array, items: {x-kubernetes-int-or-string: true}}
  value: [1, a, 1.5, null]
  errors:
  - 'x[2]: Invalid value: "number": x[2] in body must be of type integer,string: "number"'
  - 'x[3]: Invalid value: "null": x[3] in body must be of type integer,string: "null"'
- name: integers are exact
  schema: {type: array, items: {type: integer, maximum: 9007199254740992, multipleOf: 2}}
  value: [9007199254740992, 9007199254740993]
  errors:
  - "x[1]: Invalid value: 9007199254740993: x[1] in body should be a multiple of 2"
  - "x[1]: Invalid value: 9007199254740993: x[1] in body should be less than or equal to 9007199254740992"
- name: a keyword's fraction does not count for an integer
  schema: {type: array, items: {type: number, minimum: 1.5}}
  value: [1, 1.25]
  errors: ["x[1]: Invalid value: 1.25: x[1] in body should be greater than or equal to 1.5"]
- name: lengths count characters, and hide the pattern
  schema: {type: array, items: {type: string, minLength: 2, maxLength: 3, pattern: ^日}}
  value: [日本語, 🙂, abcd, ab]
  errors:
  - 'x[1]: Invalid value: "🙂": x[1] in body should be at least 2 chars long'
  - "x[2]: Too long: may not be more than 3 bytes"
  - "x[3]: Invalid value: \"ab\": x[3] in body should match '^日'"
- name: a long enum, and a format
  schema: {type: array, items: {type: string, format: hexcolor, enum: [aaa, b, c, d, e, f, g, h, i]}}
  value: [aaa, b, fff]
  errors: ['x[1]: Invalid value: "b": x[1] in body must be of type hexcolor', 'x[2]: Unsupported value: "fff": supported values: "aaa", "b"']
- name: an object's size comes before its fields, and what is required after them
  schema: {type: object, maxProperties: 1, required: [c], additionalProperties: {type: string}}
  value: {b: 1, a: 1}
  errors: ["x: Too many: 2: must have at most 1 item", "x.a: Invalid", "x.b: Invalid", "x.c: Required value"]
- name: the branch that got furthest is reported
  schema: {type: object, properties: {a: {type: string}}, oneOf: [{required: [b]}, {required: [c], properties: {a: {}}}]}
  value: {a: a}
  errors: ['<nil>: Invalid value: "": "x" must validate one and only one schema (oneOf). Found none valid', "x.c: Required value"]
- name: a fault is reported once
  schema: {type: string, minLength: 2, allOf: [{minLength: 2}, {}], not: {}}
  value: a
  errors: ['x: Invalid value: "a"', '<nil>: Invalid value: "": "x" must validate all', '<nil>: Invalid value: "": "x" must not validate']
- name: a duplicate is reported at its second place
  schema: {type: object, additionalProperties: {type: array, x-kubernetes-list-type: set, items: {x-kubernetes-preserve-unknown-fields: true}}}
  value: {k: [[1], "[1]", [1], [1]]}
  errors: ["x[k][2]: Duplicate value: [1]"]

- name: an unchanged value may break the rules, and items are paired by key
  schema: &keyed
    type: array
    maxItems: 2
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [k, j]
    items: {type: object, properties: {k: {type: string}, j: {type: integer, default: 0}, v: {type: integer, maximum: 9}}}
  old: [{k: a, j: 0, v: 50}, {k: b, j: 0, v: 50}]
  value: [{k: b, j: 0, v: 50}, {k: a, j: 1, v: 50}]
  errors: ["x[1].v: Invalid value: 50"]
- name: the order of a map list is no change
  schema: *keyed
  old: [{k: a, j: 0}, {k: b, j: 0}, {k: c, j: 0}]
  value: [{k: c, j: 0}, {k: b, j: 0}, {k: a, j: 0}]
- name: a new duplicate is refused
  schema: *keyed
  old: [{k: a, j: 0}]
  value: [{k: a, j: 0}, {k: a, j: 0}]
  errors: ['x[1]: Duplicate value: {"j":0,"k":"a"}']
- name: an old duplicate excuses new ones
  schema: *keyed
  old: [{k: a, j: 0}, {k: a, j: 0}]
  value: [{k: b, j: 0}, {k: b, j: 0}]
- name: any other list changes as a whole
  schema: {type: array, items: {type: integer, maximum: 9}}
  old: [50]
  value: [50, 1]
  errors: ["x[0]: Invalid value: 50"]
- name: a field without a schema counts as changed
  schema: {type: object, required: [b], x-kubernetes-preserve-unknown-fields: true}
  old: {a: 1}
  value: {a: 1}
  errors: ["x.b: Required value"]
