# Paths, bodies, options, names, deletions, pages and replies.

- name: restx-update-of-absent-with-uid
  steps:
  - crd: &open {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - {put: $W/ghost, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: ghost, uid: abc, resourceVersion: "5"}}}
  - {put: $CORE/configmaps/ghost, body: {metadata: {name: ghost, uid: abc}}}
  - {put: $CORE/configmaps/ghost, body: {metadata: {name: ghost, resourceVersion: "5"}}}
  - {put: /apis/coordination.k8s.io/v1/namespaces/$NS/leases/a, body: {metadata: {name: a, uid: abc}}}
  - {put: /apis/coordination.k8s.io/v1/namespaces/$NS/leases/b, body: {metadata: {name: b, resourceVersion: "5"}}}
  - {create: {}, only: []}
  - {put: $W/w, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, uid: abc}}}
  - {post: "$W?dryRun=All", create: {metadata: {name: b, resourceVersion: "12"}}, ignore: [metadata.resourceVersion]}
  - {create: {metadata: {name: c, resourceVersion: soon}}}
  - {post: $CORE/configmaps, body: {metadata: {name: c, resourceVersion: "12"}}}
  - {post: $CORE/configmaps, body: {metadata: {name: d, generation: 7}}}
  - {post: $CORE/configmaps, body: {metadata: {name: e, generation: -1}}}

- name: restx-built-in-paths
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: c}}, only: []}
  - get: $CORE/nothings
  - get: $CORE/configmaps/c/status
  - get: $CORE/configmaps/c/a/b
  - {get: $CORE/configmaps/c/, only: [kind]}
  - get: /api/v1/configmaps/c
  - get: $CORE/nodes
  - get: /api/v2/configmaps
  - get: /apis/apps/v1/nothings
  - get: /apis/apps/v7/deployments
  - {post: /api/v1/configmaps, body: {metadata: {name: d, namespace: $NS}}}
  - {delete: "/api/v1/configmaps?dryRun=All&labelSelector=none"}
  - {post: $CORE/configmaps/c, body: {metadata: {name: c}}}
  - {put: $CORE/configmaps, body: {metadata: {name: c}}}
  - {patch: $CORE/configmaps, body: {}}
  - {delete: "/api/v1/namespaces?dryRun=All&labelSelector=none"}
  - delete: /api/v1/namespaces/$NS/status
  - get: /api/v1/namespaces/$NS/finalize
  - get: /apis/authentication.k8s.io/v1/tokenreviews
  - get: /apis/authentication.k8s.io/v1/tokenreviews/a
  - get: /nothing
  - {patch: $CORE/configmaps/c, type: application/json, body: {}}
  - {get: "$CORE/configmaps?fieldSelector=data.k=v"}
  - {get: "$CORE/configmaps/c?export=true"}
  - {get: $CORE/configmaps, headers: {Accept: application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1}}
  - {get: $CORE/configmaps/c, headers: {Accept: application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1}}
  - {get: "$CORE/configmaps?watch=1&timeoutSeconds=1&labelSelector=none", headers: {Accept: application/yaml}}

- name: restx-built-in-bodies
  steps:
  - {post: $CORE/configmaps}
  - {post: $CORE/configmaps, raw: "null"}
  - {post: $CORE/configmaps, raw: "[]"}
  - {post: $CORE/configmaps, raw: "{"}
  - {post: $CORE/configmaps, body: {apiVersion: v2, kind: ConfigMap, metadata: {name: a}}}
  - {post: $CORE/configmaps, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}}}
  - {post: $CORE/configmaps, body: {kind: Nothing, metadata: {name: a}}}
  - {post: $CORE/configmaps, body: {kind: 7, metadata: {name: a}}}
  - {post: $CORE/configmaps, body: {metadata: {name: a, finalizers: [plain]}}}
  - {post: $CORE/configmaps, type: application/vnd.kubernetes.protobuf, raw: "nonsense"}
  - {post: $CORE/configmaps, type: application/vnd.kubernetes.protobuf, raw: "k8s\0"}
  - {post: $CORE/configmaps, type: application/vnd.kubernetes.protobuf, raw: "k8s\0\x12\x05ab"}
  - {post: $CORE/configmaps, type: application/vnd.kubernetes.protobuf, raw: "k8s\0\x12\x03\x0a\x05a"}
  - {post: $CORE/configmaps, body: {metadata: {name: c}}, only: []}
  - {patch: $CORE/configmaps/c, body: {data: 7}, ignore: [message, details.causes.message]}
  - {patch: $CORE/configmaps/c, body: {kind: Secret}, ignore: [message, details.causes.message]}
  - {patch: $CORE/configmaps/c, body: {kind: null, apiVersion: null}}
  - {patch: $CORE/configmaps/c, body: {metadata: {finalizers: [plain]}}}
  - {patch: $CORE/configmaps/c, body: {metadata: {resourceVersion: null}, data: {a: b}}}
  - {patch: $CORE/configmaps/c, body: {metadata: {labels: {a: "b c"}}}}
  - {delete: $CORE/configmaps/c, body: {kind: ConfigMap}}
  - {delete: $CORE/configmaps/c, body: {gracePeriodSeconds: soon}}
  - {delete: "$CORE/configmaps/c?uid=other"}
  - {delete: "$CORE/configmaps/c?gracePeriodSeconds=-4&orphanDependents=false"}

- name: restx-deletion-codes
  steps:
  - crd: *open
  - {create: {metadata: {finalizers: [example.com/hold, foregroundDeletion]}}, only: []}
  - {delete: "$W/w?orphanDependents=false"}
  - {create: {metadata: {name: b}}, only: []}
  - {create: {metadata: {name: c}}, only: []}
  - {delete: "$W?limit=1", after: 1, only: [metadata, items.*.metadata.name]}
  - {get: $W, only: [items.*.metadata.name]}

- name: restx-list-options
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: a}}, only: []}
  - {post: $CORE/configmaps, body: {metadata: {name: b}}, only: []}
  - {get: "$CORE/configmaps?limit=1&resourceVersion=0", after: 1, only: &page [metadata, items.*.metadata.name]}
  - {get: "$CORE/configmaps?limit=1&resourceVersion=0&resourceVersionMatch=NotOlderThan", only: *page}
  - {get: "$CORE/configmaps?limit=1&resourceVersion=1&resourceVersionMatch=NotOlderThan", only: *page}
  - {get: "$CORE/configmaps?limit=", only: *page}
  - {get: "$CORE/configmaps?resourceVersion=888888888888&resourceVersionMatch=Exact", ignore: [message]}
  - {watch: "$CORE/configmaps?watch=1&resourceVersion=888888888888"}
  - {watch: "$CORE/configmaps?watch=1&allowWatchBookmarks=true&labelSelector=none", events: 1}
  - {watch: "$CORE/services?watch=1&allowWatchBookmarks=true", events: 1}
  - {watch: "$CORE/configmaps?watch=1&allowWatchBookmarks=true&labelSelector=none", events: 1, headers: {Accept: application/json;as=Table;g=meta.k8s.io;v=v1}}

- name: restx-health
  steps:
  - get: /healthz/ping
  - get: /readyz/shutdown
  - get: /readyz/nothing
  - get: /livez?exclude=nothing

- name: probe-odd-names
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {names: {kind: Status}}}
  - create: {kind: Status, status: Failure, code: 404}
  - get: $W/w
  - get: $W
  - delete: $W/w

- name: probe-cluster-scoped
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {scope: Cluster}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - create: {spec: {size: 1}}
    post: /apis/$GROUP/v1/widgets
  - patch: /apis/$GROUP/v1/widgets/w/scale
    body: {metadata: {namespace: x}, spec: {replicas: 2}}
  - patch: /apis/$GROUP/v1/widgets/w
    body: {metadata: {namespace: x}}
  - patch: /apis/$GROUP/v1/widgets/a?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: a, namespace: x}}
  - get: /apis/$GROUP/v1/widgets?fieldSelector=metadata.namespace%3D
  - watch: /apis/$GROUP/v1/watch/widgets/w
    events: 1
  - delete: /apis/$GROUP/v1/widgets

- name: probe-large-objects
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - create: {spec: {a: "0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789"}}
    only: []
  - patch: $W/w
    type: json
    body: [{op: copy, from: /spec, path: /spec/a1}, {op: copy, from: /spec, path: /spec/a2}, {op: copy, from: /spec, path: /spec/a3}, {op: copy, from: /spec, path: /spec/a4}, {op: copy, from: /spec, path: /spec/a5}, {op: copy, from: /spec, path: /spec/a6}, {op: copy, from: /spec, path: /spec/a7}, {op: copy, from: /spec, path: /spec/a8}, {op: copy, from: /spec, path: /spec/a9}, {op: copy, from: /spec, path: /spec/b1}, {op: copy, from: /spec, path: /spec/b2}, {op: copy, from: /spec, path: /spec/b3}, {op: copy, from: /spec, path: /spec/b4}]
    only: []
  - patch: $W/w
    type: json
    body: [{op: copy, from: /spec, path: /spec/b5}]
    only: []
  - patch: $W/w
    type: json
    body: [{op: copy, from: /spec, path: /c}, {op: copy, from: /spec, path: /d}]
    only: []
  - delete: $W/w

- name: probe-selectors
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {s: {type: string}, i: {type: integer}, b: {type: boolean, default: false}}}}}, version: {selectableFields: [{jsonPath: .spec.s}, {jsonPath: .spec.i}, {jsonPath: .spec.b}]}}
  - create: {metadata: {name: a, labels: {v: "5", e: ""}}, spec: {s: "a,b=c", i: 1000000}}
    only: []
  - create: {metadata: {name: b, labels: {v: x}}}
    only: []
  - create: {metadata: {name: c}, spec: {s: "", i: 0}}
    only: []
  - get: $W?fieldSelector=spec.s%3Da%5C,b%5C%3Dc
    only: [items.*.metadata.name]
  - get: $W?fieldSelector=spec.i%3D1000000,spec.b%3D%3Dfalse
    only: [items.*.metadata.name]
  - get: $W?fieldSelector=spec.s%3D
    only: [items.*.metadata.name]
  - get: $W?fieldSelector=spec.b!%3D&limit=1
  - get: $W?fieldSelector=.spec.s%3D
  - get: $W?fieldSelector=,%3D
    only: [items.*.metadata.name]
  - get: $W?labelSelector=v%3E4
    only: [items.*.metadata.name]
  - get: $W?labelSelector=e%20in%20()
    only: [items.*.metadata.name]
  - get: $W?labelSelector=v!%3D5,e%20notin%20(,)
    only: [items.*.metadata.name]
  - delete: $W?fieldSelector=spec.i%3D0
    only: [items.*.metadata.name]
  - get: $W?fieldSelector=spec.s%3D
    headers: {Accept: "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}

- name: probe-deletion
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - create: {metadata: {finalizers: [example.com/a, example.com/b]}}
    save: {O: .}
  - delete: $W/w?dryRun=All&propagationPolicy=Foreground
  - delete: $W/w?dryRun=All&orphanDependents=true
  - delete: $W/w?dryRun=All&orphanDependents=false
  - delete: $W/w?gracePeriodSeconds=-1&dryRun=All
  - delete: $W/w?gracePeriodSeconds=x
  - delete: $W/w?dryRun=All
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - delete: $W/w?dryRun=All
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - delete: $W/w
    body: {ignoreStoreReadErrorWithClusterBreakingPotential: true, dryRun: [All]}
  - delete: $W/w
    body: {apiVersion: $GROUP/v1, kind: DeleteOptions, dryRun: [All]}
  - delete: $W/w
    body: {apiVersion: v1, kind: DeleteOptions, dryRun: [All], odd: 1}
  - delete: $W/w
    body: {apiVersion: other/v9, kind: DeleteOptions, dryRun: [All]}
  - delete: $W/w
    body: {apiVersion: $GROUP/v1, kind: Widget, dryRun: [All]}
  - delete: $W/w
    body: {apiVersion: v1, kind: Status}
  - delete: $W/w
    body: {gracePeriodSeconds: x}
  - delete: $W/w
    raw: "{"
  - delete: $W/w
    raw: "[]"
  - delete: $W/w
    type: yaml
    raw: "dryRun: [All]"
  - delete: $W/w
    type: text/plain
    raw: "x"
  - delete: $W/w
    body: {preconditions: {uid: ""}}
  - delete: $W/w
    body: {preconditions: {resourceVersion: ""}}
  - delete: $W/w?propagationPolicy=
  - delete: $W/w?gracePeriodSeconds=30
  - delete: $W/w
    body: {preconditions: {uid: other}}
  - delete: $W/w?gracePeriodSeconds=0
  - create: {}
  - create: {}
    post: $W?dryRun=All
  - put: $W/w
    from: O
  - patch: $W/w
    body: {metadata: {deletionTimestamp: null, deletionGracePeriodSeconds: null}}
  - patch: $W/w
    body: {metadata: {deletionTimestamp: "2001-01-01T00:00:00Z"}}
  - patch: $W/w
    body: {metadata: {deletionGracePeriodSeconds: 4}}
  - patch: $W/w
    body: {metadata: {finalizers: [example.com/b, example.com/a, example.com/a]}}
  - patch: $W/w
    body: {metadata: {finalizers: [example.com/c]}}
  - patch: $W/w?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, finalizers: [example.com/z]}}
  - patch: $W/w
    type: json
    body: [{op: remove, path: /metadata/finalizers}]
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - create: {}
    only: []
  - delete: $W/w?dryRun=All
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - delete: $W/w?dryRun=All
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - delete: $W/w?dryRun=All
    headers: {Accept: "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}
  - delete: $W/w?dryRun=All&propagationPolicy=Orphan
  - create: {metadata: {name: both, finalizers: [orphan, foregroundDeletion]}}
  - create: {metadata: {name: o, finalizers: [orphan]}}
    only: []
  - delete: $W/o?propagationPolicy=Background
  - get: $W/o

- name: probe-collections
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - create: {metadata: {name: a, labels: {l: x}}}
    only: []
  - create: {metadata: {name: b, finalizers: [example.com/f]}}
    only: []
  - create: {metadata: {name: c}}
    save: {U: metadata.uid, RV: metadata.resourceVersion}
    only: []
  - create: {metadata: {name: d}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: a, labels: {l: x}}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: b, labels: {l: x}}}
    only: []
  - delete: $W?dryRun=All&limit=1
  - delete: $W?dryRun=All
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - delete: $W?dryRun=All
    headers: {Accept: "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}
  - delete: $W?dryRun=All
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - delete: $W?dryRun=All&fieldSelector=metadata.name%3Db
  - delete: $W?fieldSelector=spec.x%3Db
  - delete: $W?labelSelector=none
  - delete: $W?labelSelector=a%20b
  - delete: $W?dryRun=All&watch=1
  - delete: $W?dryRun=All&resourceVersion=$RV&resourceVersionMatch=Exact
  - delete: $W?dryRun=All&resourceVersionMatch=Exact
  - delete: $W?dryRun=All&resourceVersion=$RV
  - delete: $W?dryRun=All&continue=x
  - delete: $W?dryRun=Some
  - delete: $W?propagationPolicy=Odd
  - delete: $W
    body: {preconditions: {uid: other}}
  - delete: $W
    raw: "{"
  - delete: /apis/$GROUP/v1/widgets?dryRun=All
  - delete: /api/v1/configmaps?dryRun=All&labelSelector=none
  - delete: $CORE/configmaps?labelSelector=l&limit=1
  - delete: $CORE/configmaps?labelSelector=l
  - delete: $W?limit=2
  - get: $W
  - delete: $W
  - get: $W
  - delete: /apis/$GROUP/v1/namespaces/$NS-absent/widgets

- name: probe-replies
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {additionalPrinterColumns: [{name: A, type: integer, jsonPath: .spec.a}]}}
  - create: {spec: {a: 1}}
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - create: {metadata: {name: m}}
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - create: {metadata: {name: ms}}
    headers: {Accept: "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}
  - get: $W/ms
    only: []
  - create: {metadata: {name: acc}}
    headers: {Accept: text/html}
  - get: $W/acc
  - get: $W/w?includeObject=Object
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1beta1"}
  - get: $W?limit=1
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1beta1"}
  - get: $W?limit=1
    headers: {Accept: "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1beta1"}
  - get: $W?labelSelector=none
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: $W?labelSelector=none
    headers: {Accept: "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}
  - get: $W/absent
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: $W/w
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v2"}
  - get: $W/w
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v2, application/json"}
  - get: $W/w
    headers: {Accept: "application/json;as=Table"}
  - get: $W/w
    headers: {Accept: "application/json;q=0.1, application/json;as=Table;g=meta.k8s.io;v=v1;q=0.9"}
  - get: $W/w
    headers: {Accept: "application/*"}
  - get: $W/w
    headers: {Accept: "application/json;stream=watch"}
  - get: $W/w
    headers: {Accept: "application/json;charset=utf-8"}
  - get: $W/w
    headers: {Accept: "application/cbor"}
  - get: $W/w
    headers: {Accept: "application/vnd.kubernetes.protobuf, application/json"}
  - get: $W
    headers: {Accept: "application/vnd.kubernetes.protobuf;as=Table;g=meta.k8s.io;v=v1"}
  - get: $W/absent
    headers: {Accept: application/yaml}
  - get: $W/absent
    headers: {Accept: text/html}
  - get: $W/w?resourceVersion=x
  - get: $W/w?resourceVersion=0
  - get: $W/w?watch=true
  - get: $W/w?labelSelector=a%20b
  - get: $W/w/
  - get: $W/?limit=1
  - get: $W/a%2Fb
  - get: $W/a%25b
  - get: $W/UPPER
  - get: $W?limit=-1
    only: [items.*.metadata.name]
  - get: $W?limit=0&continue=
    only: [items.*.metadata.name]
  - get: $W?limit=
    only: [items.*.metadata.name]
  - get: $W?timeoutSeconds=
    only: [items.*.metadata.name]
  - get: $W?limit=1&limit=2
    only: [items.*.metadata.name]
  - get: $W?timeout=x
    only: [items.*.metadata.name]
  - get: $W?labelSelector=a;b
    only: [items.*.metadata.name]
  - get: $W?fieldSelector=metadata.name%3Dw&limit=1
  - get: $W?fieldSelector=metadata.name%3Dw,metadata.name%3Dm
  - get: $W?fieldSelector=metadata.name%3D
  - get: $W?fieldSelector=metadata.name%3Da/b
  - get: $W?fieldSelector=metadata.namespace%3Dother
  - get: /apis/$GROUP/v1/widgets?fieldSelector=metadata.namespace%3D$NS&limit=1
  - get: /apis/$GROUP/v1/widgets?fieldSelector=metadata.name%3Dm&limit=1
  - get: /apis/$GROUP/v1/namespaces/Bad_NS/widgets
  - get: /apis/$GROUP/v1/namespaces/$NS/Widgets
  - get: /apis/$GROUP/v1/namespaces/$NS/widget
  - post: /apis/$GROUP/v1/widgets
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x, namespace: $NS}}
  - post: $W/x
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x}}
  - post: $W/x2
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: other}}
  - post: $W/x3
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {}}
  - post: $W
    body: {apiVersion: $GROUP/v1, kind: WidgetList, items: []}
  - post: $W
    body: {apiVersion: v1, kind: List, items: []}
  - post: $W
    body: {apiVersion: v1, kind: Status}
  - post: $W
    body: {apiVersion: $GROUP/v1, kind: Widget}
  - post: $W
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: null}
  - post: $W
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: 3}
  - post: $W
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: 3}}
  - post: $W
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: t, creationTimestamp: never}}
  - post: $W
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: t, labels: {a: null}, annotations: {}, finalizers: [], ownerReferences: null}}
  - post: $W
    body: {apiVersion: 1, kind: Widget, metadata: {name: t2}}
  - post: $W
    body: {apiVersion: $GROUP/v1, kind: Widget, Metadata: {name: t3}}
  - post: $W
    type: yaml
    raw: "apiVersion: $GROUP/v1\nkind: Widget\nmetadata: {name: y1}\n---\nodd: 1\n"
  - post: $W
    type: yaml
    raw: "apiVersion: $GROUP/v1\nkind: Widget\nmetadata: {name: y2}\nspec: &a {x: 1, 2: 3, true: 4}\nother: {<<: *a, z: !!binary aGk=}\n"
  - post: $W
    type: yaml
    raw: "apiVersion: $GROUP/v1\nkind: Widget\nmetadata: {name: y3}\nspec: {x: .inf}\n"
  - post: $W
    type: application/cbor
    raw: "x"
  - post: $W
    type: "application/json; charset=latin1"
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: cs}}
  - post: $W?dryRun=
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: dr}}
  - post: $W
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: named, generateName: "B_"}}
  - patch: $W/w
    body: {metadata: {generateName: "B_"}}
  - patch: $W/w
    body: {metadata: {namespace: other}}
  - patch: $W/w
    body: {metadata: {namespace: null}}
  - patch: $W/w
    body: {metadata: null}
  - patch: $W/w
    body: {metadata: {resourceVersion: null}, spec: {a: 2}}
  - patch: $W/w
    body: {metadata: {resourceVersion: "0"}, spec: {a: 2}}
  - patch: $W/w
    body: {metadata: {resourceVersion: x}, spec: {a: 2}}
  - patch: $W/w
    body: {metadata: {uid: other}}
  - patch: $W/w
    body: {metadata: {generation: -1, labels: {a: 1}}}
  - patch: $W/w
    raw: "null"
  - patch: $W/w
    raw: ""
  - patch: $W/w
    body: [1]
  - patch: $W/w
    body: {spec: {list: [{a: null}], deep: {b: null}}}

- name: probe-pages
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - create: {metadata: {name: a}}
    only: []
  - create: {metadata: {name: b}}
    only: []
  - create: {metadata: {name: c}}
    only: []
  - get: $W?limit=1
    save: {C: metadata.continue, RV: metadata.resourceVersion}
  - get: $W?continue=$C
  - get: $W?continue=$C&limit=2
  - get: $W?continue=$C&limit=1&resourceVersion=0
  - get: $W?continue=$C&labelSelector=none&limit=1
  - get: $W?continue=$C&fieldSelector=metadata.name%3Da
  - get: $W?continue=$C&fieldSelector=metadata.name%3Dc&limit=1
  - get: /apis/$GROUP/v1/namespaces/default/widgets?continue=$C
  - get: $W?limit=1&resourceVersion=$RV&resourceVersionMatch=NotOlderThan
  - get: $W?limit=1&resourceVersion=0&resourceVersionMatch=NotOlderThan
  - get: $W?limit=1&fieldSelector=metadata.name!%3Db
  - get: $W?limit=1&fieldSelector=metadata.namespace%3D$NS
  - get: $W?limit=2&fieldSelector=metadata.name!%3Dc
  - get: $W?limit=3
  - get: $W?limit=1&labelSelector=!x
