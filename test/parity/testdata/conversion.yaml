# Versions and their conversion, on every path that reads or writes.

- name: probe-conversion-everywhere
  managedFields: true
  steps:
  - webhook: {name: c, rename: {v2: {size: count}, v1: {count: size}}}
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {type: object, properties: {size: {type: integer, maximum: 5}}}}}}}, {name: v2, served: true, storage: false, additionalPrinterColumns: [{name: Count, type: integer, jsonPath: .spec.count}], subresources: {status: {}, scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.size}}, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {type: object, properties: {extra: {type: string}, count: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}}}}}}}]}}
  - create: {apiVersion: $GROUP/v2, spec: {count: 7, extra: x}}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets?dryRun=All
  - create: {apiVersion: $GROUP/v2, metadata: {finalizers: [example.com/f]}, spec: {count: 7, extra: x}}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {spec: {count: 6}}
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {spec: {extra: z}}
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w/scale
    body: {spec: {replicas: 8}}
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w/scale
    body: {spec: {replicas: 1}}
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w/status
    body: {status: {size: 1}}
  - patch: $W/w
    body: {metadata: {labels: {a: b}}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - delete: /apis/$GROUP/v2/namespaces/$NS/widgets/w
  - delete: /apis/$GROUP/v2/namespaces/$NS/widgets
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {metadata: {finalizers: null}}
  - create: {spec: {size: 1}}
    only: []
  - webhook: {name: c, code: 500}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w/scale
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/absent
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets?labelSelector=none
  - delete: /apis/$GROUP/v2/namespaces/$NS/widgets/w
  - get: $W/w
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {}
  - create: {apiVersion: $GROUP/v2, metadata: {name: x}}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets
  - create: {apiVersion: $GROUP/v2, metadata: {name: x}}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets?dryRun=All
  - webhook: {name: c}

- name: probe-conversion-storage-moves
  steps:
  - webhook: {name: c, rename: {v2: {size: count}, v1: {count: size}}}
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - create: {spec: {size: 1}}
    only: []
  - create: {metadata: {name: x}, spec: {size: 1}}
    only: []
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets
    after: 3
  - calls: c
    only: []
  - get: $W/w
  - calls: c
    only: [calls.*.request.desiredAPIVersion]
  - webhook: {name: c, code: 500}
  - get: $W/w
  - webhook: {name: c, rename: {v2: {size: count}, v1: {count: size}}}
  - patch: $W/w
    body: {}
  - patch: $W/w
    body: {}
  - crd: {spec: {versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets
    after: 2
  - get: $W

- name: probe-versions-pruned-between
  steps:
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: {type: string}, d: {type: string, default: one}}}}}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {b: {type: string}, d: {type: string, default: two}, e: {type: string, default: e}}}}}}}]}}
  - create: {spec: {a: x}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    save: {O: .}
  - put: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    from: O
  - put: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    from: O
    body: {metadata: {resourceVersion: null}}
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {spec: {b: z}}
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {spec: {b: z}}
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {}
  - get: $W/w
  - create: {apiVersion: $GROUP/v2, metadata: {name: x}, spec: {b: z}}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets
  - create: {apiVersion: $GROUP/v2, metadata: {name: d}, spec: {b: z}}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets?dryRun=All
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/x?dryRun=All
    body: {spec: {b: q, d: null}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets
  - watch: /apis/$GROUP/v2/namespaces/$NS/widgets?watch=1
    events: 2
    only: [events.*.object.apiVersion]
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/x?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x}}
  - delete: /apis/$GROUP/v2/namespaces/$NS/widgets?dryRun=All

- name: probe-versions-unserved-storage
  steps:
  - crd: {spec: {versions: [{name: v1, served: false, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: false, deprecated: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - create: {apiVersion: $GROUP/v2}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/absent
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w/status
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w/scale
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets?limit=x
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    type: strategic
    body: {}
  - watch: /apis/$GROUP/v2/namespaces/$NS/widgets?watch=1
    events: 1
  - get: /apis/$GROUP
  - get: /apis/$GROUP/v1
  - delete: $CRDS/widgets.$GROUP
    only: []
  - get: $CRDS/widgets.$GROUP
    after: 3

- name: probe-versions-none-served
  steps:
  - crd: {version: {served: false}, schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: /apis/$GROUP
    after: 1
  - get: /apis/$GROUP/v1
  - get: $W
  - get: $CRDS/widgets.$GROUP
    after: 7
    only: [status]
