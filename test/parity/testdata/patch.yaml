# JSON patches and strategic merge patches.

- name: patch-more-json
  steps:
  - {crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - {create: {spec: {a: 1, l: [1, null], "n": null, m: {}}}, only: []}
  - {patch: $W/w, type: json, body: [{op: add, path: /spec/b}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: copy, from: /spec/absent, path: /spec/c}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: replace, path: /spec/m/0, value: 1}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: replace, path: /spec/l/x, value: 1}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: replace, path: /spec/l/-, value: 1}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: add, path: /spec/, value: 1}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: remove, path: /spec/}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: add, path: spec/spec/d, value: 1}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: add, path: "", value: {}}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: test, path: /spec/n, value: null}, {op: move, from: /spec/n, path: /spec/o}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: test, path: /spec/absent/deeper, value: null}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: add, path: /spec/l/-1, value: 7}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: add, path: /spec/l/00, value: 8}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: add, path: /spec/e, value: 1, extra: 1}], only: [spec]}
  - {patch: $W/w, type: json, body: [{op: 5}], only: [spec]}
  - {patch: $W/w, type: json, body: [5], only: [spec]}
  - {patch: $W/w, type: json, body: [null], only: [spec]}
  - {patch: $W/w, type: json, body: [], only: [spec]}
  - {patch: $W/w, type: json, raw: "null", only: [spec]}
  - {patch: $W/w, type: json, raw: "[{\"op\":\"test\",\"path\":\"/spec/a\",\"value\":1.0}]", only: [spec]}
  - {patch: $W/w, type: json, raw: "[{\"op\":\"add\",\"path\":\"/spec/f\",\"value\":{\"a\":1,\"a\":2}}]", only: [spec]}
  - {patch: $W/w, raw: "null", only: [spec]}
  - {patch: $W/w, raw: "5", only: [spec]}
  - {patch: $W/w, raw: "", only: [spec]}
  - {patch: $W/absent, raw: "{"}

- name: patch-more-strategic
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: c, finalizers: [a.example/a]}, data: {a: b}}, only: []}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], raw: "null"}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], raw: "[]"}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], raw: "{"}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {data: {$retainKeys: 5}}}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {data: {$retainKeys: [a], b: c}}}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {metadata: {finalizers: [[a]]}}}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {metadata: {finalizers: [5]}}}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {metadata: {$setElementOrder/finalizers: 5}}}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {metadata: {$deleteFromPrimitiveList: [a]}}}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {$setElementOrder/unknown: []}}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {unknown: {a: 1}}}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {data: {$patch: delete}}}
  - {patch: $CORE/configmaps/c, type: strategic, only: [data, metadata.finalizers], body: {metadata: {finalizers: null}}}
