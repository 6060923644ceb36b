# The REST layer on custom resources: subresources, deletions, replies, watches and pages.
- name: probe-scale
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - create: {metadata: {labels: {a: b}, annotations: {c: d}}, spec: {size: 1}}
    only: []
  - get: $W/w/scale
    save: {S: .}
  - get: $W/w/scale
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: $W/w/scale
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - get: $W/w/scale
    headers: {Accept: application/yaml}
    only: []
  - get: $W/w/status
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: $W/w/status
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - get: $W/w/scale?resourceVersion=0
  - get: $W/w/scale?watch=1
  - put: $W/w/scale?dryRun=All
    from: S
    body: {spec: {replicas: 4}}
  - put: $W/w/scale
    from: S
    body: {metadata: {labels: {x: z}}, spec: {replicas: 4, odd: 1}, status: {replicas: 9}}
  - put: $W/w/scale
    from: S
    body: {spec: {replicas: 5}}
  - put: $W/w/scale
    body: {metadata: {name: w}, spec: {replicas: 5}}
  - put: $W/w/scale
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {replicas: 5}}
  - put: $W/w/scale
    body: {apiVersion: apps/v1beta2, kind: Scale, metadata: {name: w}, spec: {replicas: 5}}
  - put: $W/w/scale
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: w, uid: other}, spec: {replicas: 6}}
  - put: $W/w/scale
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: x}, spec: {replicas: 6}}
  - put: $W/w/scale
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: w}}
  - put: $W/w/scale?fieldValidation=Strict
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: w}, spec: {odd: 1}}
  - put: $W/absent/scale
    body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: absent}}
  - patch: $W/w/scale
    type: strategic
    body: {spec: {replicas: 2}}
  - patch: $W/w/scale
    type: json
    body: [{op: replace, path: /spec/replicas, value: 2}]
  - patch: $W/w/scale
    type: json
    body: [{op: add, path: /spec/replicas, value: 3}]
  - patch: $W/w/scale
    body: {spec: {replicas: two}}
  - patch: $W/w/scale
    body: {spec: {replicas: 1.5}}
  - patch: $W/w/scale
    body: {spec: {replicas: 3000000000}}
  - patch: $W/w/scale
    body: {spec: {replicas: null}}
  - patch: $W/w/scale
    body: {metadata: {resourceVersion: "1"}, spec: {replicas: 2}}
  - patch: $W/w/scale
    body: {metadata: {uid: other}, spec: {replicas: 2}}
  - patch: $W/w/scale
    body: {metadata: {labels: {"a b": c}}, spec: {replicas: 2}}
  - patch: $W/w/scale
    body: {spec: {replicas: 3}}
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - post: $W/w/scale
    body: {}
  - delete: $W/w/scale
  - delete: $W/w/status
  - post: $W/w/status
    body: {}
  - get: $W/w/status/deep
  - get: $W/w
  - patch: $W/w
    body: {spec: {size: text}}
  - patch: $W/w
    body: {spec: {size: null}}
  - patch: $W/w
    body: {spec: 3}
  - patch: $W/w/status
    body: {status: {selector: {a: b}}}
  - patch: $W/w/status
    body: {status: {size: 1.5}}
- name: probe-status
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true}, status: {type: object, required: [a], properties: {a: {type: integer}}}, top: {type: string}}}, version: {subresources: {status: {}}}}
  - create: {metadata: {finalizers: [example.com/f]}, spec: {a: 1}, status: {a: text}}
    save: {O: .}
  - put: $W/w/status
    from: O
    body: {metadata: {resourceVersion: null}, status: {a: 1}}
  - put: $W/w/status
    from: O
    body: {metadata: {uid: other}, status: {a: 1}}
  - put: $W/w/status
    from: O
    body: {metadata: {labels: {"a b": c}}, top: 3, status: {a: 1, odd: 1}}
  - put: $W/w/status
    from: O
    body: {status: {a: 2}}
  - patch: $W/w/status
    body: {kind: Gadget, status: {a: 3}}
  - patch: $W/w/status
    body: {metadata: {uid: other}, status: {a: 4}}
  - patch: $W/w/status
    body: {metadata: {name: other}}
  - patch: $W/w/status
    body: {status: {a: null}}
  - patch: $W/w/status
    body: {status: null}
  - patch: $W/w/status
    body: {status: 3}
  - patch: $W/w/status?dryRun=All
    body: {status: {a: 5}}
  - patch: $W/w/status?fieldValidation=Strict
    body: {odd: 1, status: {a: 5}}
  - patch: $W/w
    body: {top: x}
  - patch: $W/absent/status
    body: {}
  - delete: $W/w
  - patch: $W/w/status
    body: {metadata: {finalizers: null}, status: {a: 6}}
  - patch: $W/w
    body: {spec: {a: 2}}
  - patch: $W/w?dryRun=All
    body: {metadata: {finalizers: null}}
  - patch: $W/w
    body: {metadata: {finalizers: null}, spec: {a: 3}, status: {a: 7}, top: 4}
  - patch: $W/w
    body: {metadata: {finalizers: []}, spec: {a: 3}, status: {a: 7}}
  - get: $W/w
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
- name: probe-watches
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - get: $W
    after: 1
    save: {RV: metadata.resourceVersion}
    only: []
  - create: {metadata: {labels: {a: b}, finalizers: [example.com/f]}, spec: {size: 1}}
    save: {R1: metadata.resourceVersion}
    only: []
  - patch: $W/w/scale
    body: {spec: {replicas: 2}}
    only: []
  - patch: $W/w/status
    body: {status: {size: 2}}
    only: []
  - patch: $W/w?dryRun=All
    body: {spec: {size: 3}}
    only: []
  - delete: $W/w
    only: []
  - patch: $W/w
    body: {metadata: {labels: null, finalizers: null}, spec: {size: 4}}
    only: []
  - watch: $W?watch=1&resourceVersion=$RV
    events: 5
  - watch: $W?watch=1&resourceVersion=$R1&labelSelector=a&limit=1
    events: 4
  - watch: $W?watch=1&resourceVersion=$RV&includeObject=None
    events: 5
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - watch: $W?watch=1&resourceVersion=$RV
    events: 1
    headers: {Accept: application/yaml}
  - watch: $W?watch=1&resourceVersion=$RV&includeObject=Odd
    events: 1
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - watch: $W?watch=1&resourceVersion=$RV&continue=x
    events: 1
  - watch: $W?watch=yes&resourceVersion=$RV&fieldSelector=metadata.name!%3Dx
    events: 1
  - watch: /apis/$GROUP/v1/watch/namespaces/$NS/widgets/w/status?resourceVersion=$RV
    events: 1
  - watch: /apis/$GROUP/v1/watch/widgets?resourceVersion=$RV
    events: 1
  - create: {metadata: {name: x}}
    only: []
  - watch: $W?watch=1&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true
    events: 2
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - watch: $W?watch=1&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true
    events: 2
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - watch: $W?watch=1&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true&labelSelector=none&resourceVersion=$RV
    events: 1
  - watch: $W?watch=1&sendInitialEvents=false&resourceVersionMatch=NotOlderThan&resourceVersion=$RV
    events: 1
  - watch: $W?watch=1&resourceVersion=-1
    events: 1
  - watch: $W?watch=1&resourceVersion=1
    events: 1
    ignore: [events.*.object.message]
- name: probe-watch-redefined
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer}}}}}}
  - create: {spec: {a: 1}}
    save: {RV: metadata.resourceVersion}
    only: []
  - patch: $W/w
    body: {spec: {a: 2}}
    only: []
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {b: {type: integer, default: 3}}}}}}
  - get: $W
    after: 2
  - watch: $W?watch=1
    events: 1
  - watch: $W?watch=1&resourceVersion=$RV
    events: 1
    ignore: [events.*.object.message]
  - get: $W?resourceVersion=$RV&resourceVersionMatch=Exact
  - patch: $W/w
    body: {}
  - patch: $W/w
    body: {metadata: {labels: {a: b}}}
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
- name: probe-access-across
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles
    body: {metadata: {name: r}, rules: [{apiGroups: [$GROUP], resources: [widgets, widgets/status], verbs: [patch, update]}, {apiGroups: [$GROUP], resources: [widgets], verbs: [create, deletecollection, watch, list], resourceNames: [mine]}]}
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings
    body: {metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: alice}]}
    only: []
  - patch: $W/mine?fieldManager=m&dryRun=All
    after: 2
    as: alice
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: mine}}
  - patch: $W/other?fieldManager=m
    as: alice
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: other}}
  - patch: $W/other/status?fieldManager=m
    as: alice
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: other}}
  - put: $W/other
    as: alice
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: other}}
  - create: {metadata: {name: mine}}
    as: alice
  - delete: $W?fieldSelector=metadata.name%3Dmine
    as: alice
  - get: $W?fieldSelector=metadata.name%3Dmine
    as: alice
  - get: $W/mine/scale
    as: alice
  - get: /apis/$GROUP/v9/namespaces/$NS/gadgets
    as: alice
  - get: /apis/$GROUP/v1
    as: alice
- name: probe-namespaces-across
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - post: /api/v1/namespaces
    body: {metadata: {name: $NS-a}}
    only: []
  - create: {metadata: {finalizers: [example.com/f]}, spec: {size: 1}}
    post: /apis/$GROUP/v1/namespaces/$NS-a/widgets
    only: []
  - delete: /api/v1/namespaces/$NS-a
    only: []
  - patch: /apis/$GROUP/v1/namespaces/$NS-a/widgets/x?fieldManager=m&dryRun=All
    after: 2
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x}}
  - create: {metadata: {name: null, generateName: g-}}
    post: /apis/$GROUP/v1/namespaces/$NS-a/widgets
  - put: /apis/coordination.k8s.io/v1/namespaces/$NS-a/leases/l
    body: {metadata: {name: l}}
  - patch: /apis/$GROUP/v1/namespaces/$NS-b/widgets/x?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x}}
  - patch: /apis/$GROUP/v1/namespaces/$NS-b/widgets/x
    body: {}
  - put: /apis/$GROUP/v1/namespaces/$NS-b/widgets/x
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x, resourceVersion: "1"}}
  - put: /api/v1/namespaces/$NS-b/configmaps/x
    body: {metadata: {name: x}}
  - delete: /apis/$GROUP/v1/namespaces/$NS-b/widgets/x
  - create: {metadata: {name: Bad_}}
    post: /apis/$GROUP/v1/namespaces/$NS-b/widgets
