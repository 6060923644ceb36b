# Each case checks a root schema. Each of `errors` starts one error's text.

- name: a sound schema
  schema:
    type: object
    properties:
      metadata: {type: object, properties: {name: {type: string, maxLength: 9}}}
      port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], example: 80}
      size: {x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}], default: 1}
      free: {x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: "true", reason: FieldValueInvalid}]}
- name: the root is an object with a plain header
  schema: {type: string, nullable: true, additionalProperties: true, properties: {kind: {type: integer, default: 1}, metadata: {type: object, title: t}}}
  errors:
  - "additionalProperties: Forbidden: must not be used at the root"
  - 'properties[kind].type: Invalid value: "integer": must be string'
  - "properties[metadata]: Forbidden: must not specify anything other than name"
  - 'type: Invalid value: "string": must be object at the root'
  - "nullable: Forbidden"
  - "properties[kind].default: Forbidden: must not be set in top-level kind"
- name: every node has a type, and no branch has
  schema: {type: object, properties: {a: {type: array}, b: {pattern: "("}}, anyOf: [{type: object, properties: {c: {}}}]}
  errors:
  - "anyOf[0].type: Forbidden: must be empty to be structural"
  - "properties[a].items: Required value: must be specified"
  - 'properties[b].pattern: Invalid value: "(": must be a valid regular expression'
  - "properties[b].type: Required value: must not be empty for specified object fields"
  - "properties[c]: Required value: because it is defined in anyOf[0].properties[c]"
- name: a forbidden keyword hides the structure
  schema: {$ref: x, definitions: {a: {type: float}}, items: [{}], x-kubernetes-preserve-unknown-fields: false}
  errors: ["$ref: Forbidden", "definitions: Forbidden", "definitions[a].type: Unsupported", "items: Forbidden", "x-kubernetes-preserve-unknown-fields: Invalid"]
- name: $schema is refused last
  schema: {$schema: x}
  errors: ["<nil>: Invalid value: \"\": OpenAPIV3Schema 'schema' is not supported"]
- name: list types
  schema:
    type: object
    properties:
      m: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k, z], items: {type: object, properties: {k: {type: object}}}}
      s: {type: array, x-kubernetes-list-type: set, items: {type: object, nullable: true}}
  errors:
  - "properties[m].items.properties[k].default: Required value"
  - 'properties[m].items.properties[k].type: Invalid value: "object": must be a scalar'
  - 'properties[m].x-kubernetes-list-map-keys: Invalid value: ["k","z"]: entries must all be names'
  - "properties[s].items.nullable: Forbidden"
  - "properties[s].items.x-kubernetes-map-type: Invalid value: null: must be atomic"
- name: defaults
  schema:
    type: object
    properties:
      a: {type: object, required: [b], default: {c: 1}}
      e: {type: object, x-kubernetes-embedded-resource: true, properties: {metadata: {type: object, properties: {name: {type: string, default: a/b}}}}}
  errors:
  - 'properties[a].default: Invalid value: {"c":1}: must not have unknown fields'
  - "properties[a].default.b: Required value"
  - 'properties[e].properties[metadata].properties[name].default: Invalid value: "a/b": must result in valid metadata'
