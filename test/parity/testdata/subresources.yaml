# The status and scale of custom resources.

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
