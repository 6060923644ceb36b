# Definitions, versions, apply and the collector, where they meet.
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
- name: probe-definitions
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: $CRDS/widgets.$GROUP
    after: 8
    save: {C: .}
    only: []
  - get: $CRDS/widgets.$GROUP
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: [columnDefinitions, rows.*.cells.0]
  - get: $CRDS?fieldSelector=spec.group%3Dx
  - get: $CRDS?fieldSelector=metadata.name%3Dwidgets.$GROUP
    only: [items.*.metadata.name]
  - delete: $CRDS/widgets.$GROUP
    body: {preconditions: {uid: other}}
  - delete: $CRDS/widgets.$GROUP
    body: {preconditions: {resourceVersion: "1"}}
  - delete: $CRDS/absent.$GROUP
  - put: $CRDS/widgets.$GROUP
    from: C
    body: {metadata: {resourceVersion: null}}
  - patch: $CRDS/widgets.$GROUP
    type: strategic
    body: {spec: {names: {shortNames: [prd]}}}
    only: [spec.names, metadata.generation]
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {preserveUnknownFields: true}}
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {names: {kind: Gadget}}}
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {names: {listKind: Widgets, singular: one}}}
    only: [spec.names]
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {versions: []}}
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {conversion: {strategy: Odd}}}
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {conversion: null}}
    only: [spec.conversion]
  - patch: $CRDS/widgets.$GROUP
    type: json
    body: [{op: remove, path: /spec/versions/0/schema}]
  - patch: $CRDS/widgets.$GROUP
    type: json
    body: [{op: add, path: /spec/versions/0/schema, value: {}}]
  - patch: $CRDS/widgets.$GROUP/status
    body: {status: {storedVersions: []}}
  - post: $CRDS
    body: {}
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: x}}
  - get: /apis/apiextensions.k8s.io/v1beta1/customresourcedefinitions
- name: probe-definition-terminating
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - create: {metadata: {finalizers: [example.com/f]}, spec: {size: 1}}
    only: []
  - delete: $CRDS/widgets.$GROUP
    after: 8
    only: []
  - get: $W/w
    after: 3
  - patch: $W/x?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: x}}
  - patch: $W/w?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {a: 1}}
  - post: $W
    raw: "{"
  - create: {metadata: {name: null, generateName: g-}}
  - patch: $W/w/scale
    body: {spec: {replicas: 2}}
  - delete: $W
  - patch: $W/w
    body: {metadata: {finalizers: null}}
    only: []
- name: probe-definition-gains-status
  managedFields: true
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - patch: $W/w?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}, status: {size: 1}}
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - patch: $W/w/status?fieldManager=b
    after: 2
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, status: {size: 2}}
  - patch: $W/w?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}}
  - patch: $W/w/status?fieldManager=b&force=true
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, labels: {a: b}}, spec: {size: 9}, status: {size: 3}, other: 1}
  - patch: $W/w/status?fieldManager=c
    body: {metadata: {labels: {c: d}, finalizers: [example.com/f]}, other: 2, spec: {x: 1}, status: {c: 1}}
  - patch: $W/w/status?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}}
  - patch: $W/w/status
    body: {metadata: {managedFields: [{}]}}
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: $W/w/status
    after: 2
  - patch: $W/w?fieldManager=a
    body: {status: {c: 2}}
- name: probe-apply-lifecycle
  managedFields: true
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer}, s: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}, p: {x-kubernetes-int-or-string: true}, num: {type: number}, e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}, m: {type: object, additionalProperties: {type: object, properties: {k: {type: string, default: d}}}}, nul: {type: string, nullable: true}}}}}}
  - patch: $W/w?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, finalizers: [example.com/f], generateName: g, creationTimestamp: null, labels: {}}, spec: {s: x, p: 1, num: 1.0, nul: null, m: {one: {}}, e: {apiVersion: v1, kind: Pod, metadata: {name: p, labels: {a: b}, creationTimestamp: null, finalizers: [example.com/g]}, spec: {l: [1]}}}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {p: "1", num: 1, nul: x}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {e: {metadata: {finalizers: [example.com/h], odd: 1}}}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {e: {metadata: {finalizers: [example.com/h]}}}}
  - patch: $W/w?fieldManager=b&force=true
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {s: z}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, generation: 9, creationTimestamp: "2001-01-01T00:00:00Z", selfLink: /x}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, deletionTimestamp: "2001-01-01T00:00:00Z"}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, labels: {a: null}}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, annotations: {a: 1}}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, managedFields: []}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {a: 1.5}}
  - delete: $W/w
  - patch: $W/w?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {a: 1}}
  - get: $W/w
  - patch: $W/g?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {generateName: g}}
  - patch: $W/Bad_?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: Bad_}}
  - patch: $W/r?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: r, resourceVersion: "7"}}
    headers: {Accept: "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
  - patch: $W/t?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: t}}
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
  - patch: $W/c?fieldManager=a
    type: application/apply-patch+cbor
    raw: x
  - patch: $W/c?fieldManager=a
    type: application/apply-patch+json
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: c}}
- name: probe-collector
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - post: $CORE/configmaps
    body: {metadata: {name: o}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: held, finalizers: [example.com/f], ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U}]}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: block, finalizers: [example.com/f], ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U, blockOwnerDeletion: true}]}}
    only: []
  - delete: $CORE/configmaps/o?propagationPolicy=Foreground
    after: 1
  - get: $CORE/configmaps
    after: 3
  - post: $CORE/configmaps
    body: {metadata: {name: late, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U, blockOwnerDeletion: true}]}}
    only: []
  - patch: $CORE/configmaps/block
    body: {metadata: {ownerReferences: null}}
    only: []
  - get: $CORE/configmaps
    after: 3
    only: [items.*.metadata.name]
- name: probe-collector-collections
  steps:
  - post: $CORE/configmaps
    body: {metadata: {name: o, labels: {a: b}}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: p, finalizers: [example.com/f]}}
    save: {P: metadata.uid}
    only: []
  - post: $CORE/secrets
    body: {metadata: {name: d, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U}]}}
    only: []
  - post: $CORE/secrets
    body: {metadata: {name: e, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: p, uid: $P}]}}
    only: []
  - post: $CORE/secrets
    body: {metadata: {name: f, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: wrong, uid: $P}]}}
    only: []
  - delete: $CORE/configmaps?labelSelector=a&propagationPolicy=Orphan
    after: 2
  - delete: $CORE/configmaps/p
    only: []
  - get: $CORE/secrets
    after: 4
  - delete: $CORE/configmaps/p?propagationPolicy=Orphan
  - get: $CORE/configmaps
    after: 3
  - get: $CORE/secrets
- name: probe-collector-owns-definition
  steps:
  - post: /api/v1/namespaces
    body: {metadata: {name: $NS-a}}
    save: {U: metadata.uid}
    only: []
  - post: $CRDS
    body: {metadata: {name: widgets.$GROUP, ownerReferences: [{apiVersion: v1, kind: Namespace, name: $NS-a, uid: $U}]}, spec: {group: $GROUP, scope: Namespaced, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: []
  - delete: /api/v1/namespaces/$NS-a?propagationPolicy=Foreground
  - get: $CRDS/widgets.$GROUP
    after: 12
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
- name: probe-rules-across
  steps:
  - crd: {version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}, schema: {type: object, x-kubernetes-validations: [{rule: "self.metadata.name.startsWith('w')"}, {rule: "!has(self.status) || self.status.size <= self.spec.size", fieldPath: .status.size}, {rule: "!has(self.metadata.generateName)", message: generated}], properties: {spec: {type: object, default: {}, properties: {size: {type: integer, default: 1, maximum: 9, x-kubernetes-validations: [{rule: "self != 5"}, {rule: "self - oldSelf < 3"}]}}}, status: {type: object, default: {}, properties: {size: {type: integer, default: 0}, selector: {type: string}}}}}}
  - create: {}
  - create: {metadata: {name: x}}
  - patch: $W/w/scale
    body: {spec: {replicas: 5}}
  - patch: $W/w/scale
    body: {spec: {replicas: 10}}
  - patch: $W/w/scale
    body: {spec: {replicas: 3}}
  - patch: $W/w/status
    body: {status: {size: 4}, spec: {size: 4}}
  - patch: $W/w/status
    body: {status: {size: 3}}
  - patch: $W/w/scale
    body: {spec: {replicas: 0}}
  - patch: $W/w
    body: {spec: null, status: null}
  - patch: $W/w
    body: {metadata: {generateName: w}}
  - patch: $W/w
    body: {metadata: {labels: {"a b": c}}, spec: {size: 5}}
  - create: {metadata: {name: W_}, spec: {size: 5}}
  - create: {metadata: {name: null}, spec: {size: 5}}
- name: probe-tightened-then-deleted
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {a: {type: string}, b: {type: string}}}}}}
  - create: {metadata: {finalizers: [example.com/f]}, spec: {a: long, b: x}}
    only: []
  - crd: {schema: {type: object, required: [top], x-kubernetes-validations: [{rule: "has(self.top)"}], properties: {top: {type: string}, spec: {type: object, properties: {a: {type: integer}, d: {type: string, default: d}}}}}}
  - get: $W/w
    after: 2
  - delete: $W/w
  - patch: $W/w
    body: {metadata: {finalizers: null}}
  - patch: $W/w
    body: {metadata: {finalizers: null}, top: x}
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
- name: probe-documents
  steps:
  - crd: {schema: {type: object, description: A thing., properties: {spec: {type: object, properties: {a: {type: integer, default: 1, nullable: true}, p: {x-kubernetes-int-or-string: true}, e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}}}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - get: /apis/$GROUP/
    after: 2
  - get: /apis/$GROUP/v1/
  - post: /apis/$GROUP/v1
    body: {}
  - delete: /apis/$GROUP
  - get: /apis/$GROUP/v1
    headers: {Accept: application/yaml}
    only: []
  - get: /apis/$GROUP/v1
    headers: {Accept: "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"}
  - get: /apis/$GROUP/v1/namespaces/$NS
  - get: /apis/$GROUP/v1/namespaces
