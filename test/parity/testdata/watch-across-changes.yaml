# Watches while definitions, owners and namespaces change.

- name: probe-watch-conversion-fails
  steps:
  - webhook: {name: c}
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - get: $W
    after: 3
    save: {RV: metadata.resourceVersion}
    only: []
  - webhook: {name: c, mutate: {metadata: {labels: {converted: x}}, odd: 1}}
  - create: {}
    only: []
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    save: {O: .}
  - put: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    from: O
  - get: $W/w
  - create: {metadata: {name: x}}
    only: []
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/x?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v2, kind: Widget, metadata: {name: x}, spec: {a: 1}}

- name: probe-watch-ahead
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: $W
    after: 1
    only: []
  - watch: $W?watch=1&resourceVersion=999999999
  - watch: $W?watch=false
  - watch: $W?watch=1&fieldSelector=spec.a%3Db
  - watch: /apis/$GROUP/v1/watch/namespaces/$NS/widgets/w?fieldSelector=metadata.name%3Dx
  - post: /apis/$GROUP/v1/watch/namespaces/$NS/widgets?timeoutSeconds=1
    body: {}

- name: probe-watch-recreated
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - create: {}
    after: 6
    save: {RV: metadata.resourceVersion}
    only: []
  - delete: $CRDS/widgets.$GROUP
    only: []
  - get: $CRDS/widgets.$GROUP
    after: 4
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: $W
    after: 3
  - watch: $W?watch=1&resourceVersion=$RV
    events: 1
    ignore: [events.*.object.message]
  - get: $W?resourceVersion=$RV&resourceVersionMatch=Exact

- name: probe-watch-collector
  steps:
  - get: $CORE/configmaps
    save: {RV: metadata.resourceVersion}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: o}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: d, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U, blockOwnerDeletion: true}]}}
    only: []
  - delete: $CORE/configmaps/o?propagationPolicy=Foreground
    after: 2
    only: []
  - get: $CORE/configmaps/o
    after: 3
  - post: $CORE/configmaps
    body: {metadata: {name: o}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: d, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U}]}}
    only: []
  - delete: $CORE/configmaps/o?propagationPolicy=Orphan
    after: 2
    only: []
  - get: $CORE/configmaps/o
    after: 3
  - watch: $CORE/configmaps?watch=1&resourceVersion=$RV
    events: 10

- name: probe-watch-namespace
  steps:
  - get: /api/v1/namespaces?fieldSelector=metadata.name%3D$NS-a
    save: {RV: metadata.resourceVersion}
    only: []
  - post: /api/v1/namespaces
    body: {metadata: {name: $NS-a}}
    only: []
  - get: /api/v1/namespaces/$NS-a/serviceaccounts/default
    after: 2
  - delete: /api/v1/namespaces/$NS-a/serviceaccounts/default
  - get: /api/v1/namespaces/$NS-a/serviceaccounts/default
    after: 2
  - delete: /api/v1/namespaces/$NS-a
    only: []
  - get: /api/v1/namespaces/$NS-a
    after: 12
  - watch: /api/v1/namespaces?watch=1&resourceVersion=$RV&fieldSelector=metadata.name%3D$NS-a
    events: 4
  # The finalizer, which no controller knows, keeps the second deletion from racing with the first.
  - post: /api/v1/namespaces
    body: {metadata: {name: $NS-b}, spec: {finalizers: [example.com/f]}}
    only: []
  - delete: /api/v1/namespaces/$NS-b
    only: []
  - delete: /api/v1/namespaces/$NS-b
    only: [kind, status.phase]
  - delete: /api/v1/namespaces?labelSelector=none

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
