# Apply and managedFields: odd keys, versions, scale and the built-in kinds.

- name: apply-more-unknown-fields
  managedFields: true
  steps:
  - {crd: {schema: {type: object, properties: {spec: {type: object, properties: {free: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {box: {type: object, properties: {a: {type: integer}}}}}, bare: {type: object}, any: {x-kubernetes-preserve-unknown-fields: true}, port: {x-kubernetes-int-or-string: true}, when: {type: string, format: date-time}, "yes": {type: object, additionalProperties: true}, res: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {free: {box: {a: 1, b: 2}, c: {d: 1}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {bare: {a: 1}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {any: {a: {b: 1}}, "yes": {a: {b: 1}}, port: 1}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {any: [1], port: {a: 1}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {when: 5}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {res: {apiVersion: v1, kind: Pod, metadata: {name: p, labels: {a: b}, finalizers: [a.example/b]}, spec: {a: 1}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {res: {apiVersion: v1, kind: Pod, metadata: {colour: p}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, colour: red}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, managedFields: []}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, managedFields: null, labels: null, annotations: {}}, spec: null}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, labels: {a: null}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, creationTimestamp: yesterday}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, spec: {port: 2}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Gadget, metadata: {name: w}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, status: {a: 1}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w, generateName: w-, deletionGracePeriodSeconds: null}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, raw: ""}
  - {patch: "$W/w?fieldManager=ann", type: apply, raw: "[1]"}

- name: apply-more-set-of-objects
  managedFields: true
  steps:
  - {crd: {schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, pairs: {type: array, x-kubernetes-list-type: set, items: {type: object, properties: {a: {type: integer}}, x-kubernetes-map-type: atomic}}}}}}}}
  - {create: {spec: {size: 1}}}
  - {patch: "$W/w?fieldManager=ed", body: {spec: {pairs: [{a: 1}]}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {pairs: [{a: 2}]}}}

- name: apply-more-odd-keys
  managedFields: true
  steps:
  - {crd: {schema: {type: object, properties: {spec: {type: object, properties: {tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}, nums: {type: array, x-kubernetes-list-type: set, items: {type: number}}, doors: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [side, floor], items: {type: object, properties: {side: {type: string}, floor: {type: integer}}, required: [side, floor]}}}}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {tags: ["<a&b>", "é\n\""], nums: [1.5, 2, 1.0e+21, 1.0e-07, 9007199254740993]}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {nums: [2]}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {doors: [{side: a}]}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {doors: [{}]}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {doors: [null]}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {tags: [], doors: []}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {tags: null}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}}}

- name: apply-more-version-goes
  managedFields: true
  steps:
  - {crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}}}}}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}}}}}}}]}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v2, kind: Widget, metadata: {name: w}, spec: {a: 1}}}
  - {crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}}}}}}}, {name: v2, served: false, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}}}}}}}]}}}
  - {patch: "$W/w?fieldManager=ben", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {b: 1}}, after: 2}
  - {crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}}}}}}}]}}}
  - {patch: "$W/w?fieldManager=ben", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {b: 2}}, after: 2}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {a: 2}}}
  - {patch: "$W/w?fieldManager=ed", body: {spec: {c: 1}}}

- name: apply-more-cap-on-updaters
  managedFields: true
  steps:
  - {crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - {create: {spec: {f0: 0, f1: 1, f2: 2, f3: 3, f4: 4, f5: 5, f6: 6, f7: 7, f8: 8, f9: 9, f10: 10, f11: 11}}, only: []}
  - {patch: "$W/w?fieldManager=ed", body: {metadata: {managedFields: [{manager: m0, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:30Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f0": {}}}}, {manager: m1, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:29Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f1": {}}}}, {manager: m2, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:28Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f2": {}}}}, {manager: m3, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:27Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f3": {}}}}, {manager: m4, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:26Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f4": {}}}}, {manager: m5, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:25Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f5": {}}}}, {manager: m6, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:24Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f6": {}}}}, {manager: m7, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:23Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f7": {}}}}, {manager: m8, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:22Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f8": {}}}}, {manager: m9, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:21Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f9": {}}}}, {manager: m10, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:20Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f10": {}}}}, {manager: m11, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:19Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:f11": {}}}}]}}, only: [metadata.managedFields]}
  - {patch: "$W/w?fieldManager=new", body: {spec: {g: 1}}, only: [metadata.managedFields]}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {h: 1}}, only: [metadata.managedFields]}

- name: apply-more-edited-sets
  managedFields: true
  steps:
  - {crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - {create: {spec: {a: 1, b: 1}}, only: []}
  - {patch: "$W/w?fieldManager=ed", body: {metadata: {managedFields: [{manager: m, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:01Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:a": {".": {}}, "x:odd": {}, "k:{ \"b\": 1, \"a\": 2.0}": {}}, "f:metadata": {"f:name": {}}}}, {manager: empty, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:02Z", fieldsType: FieldsV1, fieldsV1: {}}]}}, only: [metadata.managedFields]}
  - {patch: "$W/w?fieldManager=ed", body: {metadata: {managedFields: [{manager: m, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:01Z", fieldsType: FieldsV1, fieldsV1: {spec: {}}}]}}, only: [metadata.managedFields]}
  - {patch: "$W/w?fieldManager=ed", body: {metadata: {managedFields: [{manager: m, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:01Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": 5}}]}}, only: [metadata.managedFields]}
  - {patch: "$W/w?fieldManager=ed", body: {metadata: {managedFields: [{manager: m, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:01Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:a": {}}}}, {manager: m, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:02Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:b": {}}}}]}}, only: [metadata.managedFields]}
  - {patch: "$W/w?fieldManager=ed", body: {metadata: {managedFields: [{manager: mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm, operation: Update, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:01Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:a": {}}}}]}}, only: [metadata.managedFields]}
  - {patch: "$W/w?fieldManager=ed", body: {metadata: {managedFields: [{}, {}]}}, only: [metadata.managedFields]}
  - {post: "$W?fieldManager=ed", create: {metadata: {name: x, managedFields: [{manager: m, operation: Apply, apiVersion: $GROUP/v1, time: "2011-01-02T03:04:01Z", fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:a": {}}, "f:other": {}}}]}, spec: {a: 1}}, only: [metadata.managedFields]}
  - {post: "$W?fieldManager=ed", create: {metadata: {name: "y", managedFields: [{}]}, spec: {a: 1}}, only: [metadata.managedFields]}
  - {post: "$CORE/configmaps?fieldManager=ed", body: {metadata: {name: c}, data: {a: b}}, only: [metadata.managedFields]}
  - {patch: "$CORE/configmaps/c?fieldManager=ed", body: {metadata: {managedFields: []}}, only: [metadata.managedFields]}
  - {patch: "$CORE/configmaps/c?fieldManager=ann", type: apply, body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {c: d}}, only: [metadata.managedFields]}
  - {put: "$CORE/configmaps/c?fieldManager=ed", body: {metadata: {name: c, managedFields: []}, data: {a: b}}, only: [metadata.managedFields]}

- name: apply-more-scale
  managedFields: true
  steps:
  - {crd: {schema: {type: object, properties: {spec: {type: object, properties: {replicas: {type: integer}, colour: {type: string}}}}}, version: {subresources: {scale: {specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas"}}}}}
  - {post: "$W?fieldManager=maker", create: {spec: {replicas: 1, colour: red}}, only: []}
  - {patch: "$W/w/scale?fieldManager=hpa", type: apply, body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: w}, spec: {replicas: 2}}}
  - {patch: "$W/w/scale?fieldManager=hpa&force=true", type: apply, body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: w}, spec: {replicas: 2}}}
  - {get: $W/w, only: [metadata.managedFields, spec, metadata.resourceVersion]}
  - {patch: "$W/w/scale?fieldManager=two", type: apply, body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: w}, spec: {replicas: 2}}}
  - {get: $W/w, only: [metadata.managedFields, spec, metadata.resourceVersion]}
  - {patch: "$W/w/scale?fieldManager=dial", body: {spec: {replicas: 3}}}
  - {get: $W/w, only: [metadata.managedFields, spec, metadata.resourceVersion]}
  - {patch: "$W/w/scale?fieldManager=dial", body: {spec: {replicas: 0}}}
  - {get: $W/w, only: [metadata.managedFields, spec, metadata.resourceVersion]}
  - {patch: "$W/w/scale?fieldManager=dial", body: {spec: {replicas: 4}}}
  - {get: $W/w, only: [metadata.managedFields, spec, metadata.resourceVersion]}
  - {patch: "$W/w/scale?fieldManager=hpa", type: apply, body: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: w}, spec: {replicas: 5}}}
  - {patch: "$W/w/scale?fieldManager=hpa", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}}}

- name: apply-more-scale-unchanged
  managedFields: true
  steps:
  - {crd: {schema: {type: object, properties: {spec: {type: object, properties: {replicas: {type: integer}, colour: {type: string}}}}}, version: {subresources: {scale: {specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas"}}}}}
  - {post: "$W?fieldManager=maker", create: {spec: {replicas: 1, colour: red}}, only: []}
  - {patch: "$W/w/scale?fieldManager=dial", body: {spec: {replicas: 1}}}
  - {get: $W/w, only: [metadata.managedFields, spec, metadata.resourceVersion]}

- name: apply-more-deployment
  managedFields: true
  steps:
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ann", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, creationTimestamp: null}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 0.5, memory: 1024}}}]}}}, status: {}}, only: [metadata.managedFields, metadata.generation, metadata.resourceVersion, spec.template.spec.containers]}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ann", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, creationTimestamp: null}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 0.5, memory: 1024}}}]}}}, status: {}}, only: [metadata.managedFields, metadata.generation, metadata.resourceVersion, spec.template.spec.containers]}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ben", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, creationTimestamp: null}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 0.5}}}]}}}}, only: [metadata.managedFields, metadata.generation, metadata.resourceVersion, spec.template.spec.containers]}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ann", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, creationTimestamp: null}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: lots}}}]}}}}, only: [metadata.managedFields, metadata.generation, metadata.resourceVersion, spec.template.spec.containers]}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ann", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, creationTimestamp: null}, spec: {containers: [{name: c, image: i, ports: [{containerPort: 1.5}]}]}}}}, only: [metadata.managedFields, metadata.generation, metadata.resourceVersion, spec.template.spec.containers]}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ann", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, creationTimestamp: null}, spec: {containers: [{name: c, image: i, env: [{value: "1"}]}]}}}}, only: [metadata.managedFields, metadata.generation, metadata.resourceVersion, spec.template.spec.containers]}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ann", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, creationTimestamp: null}, spec: {containers: [{name: c, image: i, env: [{name: A}, {name: A}]}]}}}}, only: [metadata.managedFields, metadata.generation, metadata.resourceVersion, spec.template.spec.containers]}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ed", type: json, body: [{op: add, path: /spec/template/spec/containers/0/env, value: [{name: A, value: "1"}, {name: A, value: "2"}]}], only: [metadata.managedFields, metadata.generation, metadata.resourceVersion, spec.template.spec.containers]}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ann&force=true", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, creationTimestamp: null}, spec: {containers: [{name: c, image: i, env: [{name: A, value: "3"}]}]}}}}, only: [metadata.managedFields, metadata.generation, metadata.resourceVersion, spec.template.spec.containers]}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d/status?fieldManager=rep", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d, labels: {x: "y"}, annotations: {x: "y"}}, status: {replicas: 1}}, only: [metadata]}

- name: apply-more-builtin-kinds
  managedFields: true
  steps:
  - {post: "$CORE/pods?fieldManager=maker", body: {apiVersion: v1, kind: Pod, metadata: {name: $NS}, spec: {containers: [{name: c, image: i}]}}, only: [metadata.managedFields]}
  - {patch: "$CORE/pods/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: v1, kind: Pod, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {message: m}}, only: [metadata.managedFields]}
  - {post: "$CORE/services?fieldManager=maker", body: {apiVersion: v1, kind: Service, metadata: {name: $NS}, spec: {ports: [{port: 80}]}}, only: [metadata.managedFields]}
  - {patch: "$CORE/services/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: v1, kind: Service, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {conditions: []}}, only: [metadata.managedFields]}
  - {post: "$CORE/replicationcontrollers?fieldManager=maker", body: {apiVersion: v1, kind: ReplicationController, metadata: {name: $NS}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}, only: [metadata.managedFields]}
  - {patch: "$CORE/replicationcontrollers/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: v1, kind: ReplicationController, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {replicas: 1}}, only: [metadata.managedFields]}
  - {post: "$CORE/persistentvolumeclaims?fieldManager=maker", body: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1Gi"}}}}, only: [metadata.managedFields]}
  - {patch: "$CORE/persistentvolumeclaims/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {phase: Pending}}, only: [metadata.managedFields]}
  - {post: "$CORE/resourcequotas?fieldManager=maker", body: {apiVersion: v1, kind: ResourceQuota, metadata: {name: $NS}, spec: {}}, only: [metadata.managedFields]}
  - {patch: "$CORE/resourcequotas/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: v1, kind: ResourceQuota, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {used: {}}}, only: [metadata.managedFields]}
  - {post: "/apis/apps/v1/namespaces/$NS/statefulsets?fieldManager=maker", body: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: $NS}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}, only: [metadata.managedFields]}
  - {patch: "/apis/apps/v1/namespaces/$NS/statefulsets/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {replicas: 1}}, only: [metadata.managedFields]}
  - {post: "/apis/apps/v1/namespaces/$NS/daemonsets?fieldManager=maker", body: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: $NS}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}, only: [metadata.managedFields]}
  - {patch: "/apis/apps/v1/namespaces/$NS/daemonsets/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {numberReady: 0}}, only: [metadata.managedFields]}
  - {post: "/apis/apps/v1/namespaces/$NS/replicasets?fieldManager=maker", body: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: $NS}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}, only: [metadata.managedFields]}
  - {patch: "/apis/apps/v1/namespaces/$NS/replicasets/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {replicas: 1}}, only: [metadata.managedFields]}
  - {post: "/apis/batch/v1/namespaces/$NS/jobs?fieldManager=maker", body: {apiVersion: batch/v1, kind: Job, metadata: {name: $NS}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}, only: [metadata.managedFields]}
  - {patch: "/apis/batch/v1/namespaces/$NS/jobs/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: batch/v1, kind: Job, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {active: 1}}, only: [metadata.managedFields]}
  - {post: "/apis/batch/v1/namespaces/$NS/cronjobs?fieldManager=maker", body: {apiVersion: batch/v1, kind: CronJob, metadata: {name: $NS}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}, only: [metadata.managedFields]}
  - {patch: "/apis/batch/v1/namespaces/$NS/cronjobs/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: batch/v1, kind: CronJob, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {}}, only: [metadata.managedFields]}
  - {post: "/apis/policy/v1/namespaces/$NS/poddisruptionbudgets?fieldManager=maker", body: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: $NS}, spec: {selector: {matchLabels: {a: b}}, minAvailable: 1}}, only: [metadata.managedFields]}
  - {patch: "/apis/policy/v1/namespaces/$NS/poddisruptionbudgets/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {expectedPods: 1}}, only: [metadata.managedFields]}
  - {post: "/apis/coordination.k8s.io/v1/namespaces/$NS/leases?fieldManager=maker", body: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: $NS}, spec: {holderIdentity: a}}, only: [metadata.managedFields]}
  - {post: "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings?fieldManager=maker", body: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: $NS}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}]}, only: [metadata.managedFields]}
  - {post: "/apis/apps/v1/namespaces/$NS/controllerrevisions?fieldManager=maker", body: {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: $NS}, revision: 1, data: {a: {b: 1}}}, only: [metadata.managedFields]}
  - {post: "/api/v1/nodes?fieldManager=maker", body: {apiVersion: v1, kind: Node, metadata: {name: $NS}, spec: {unschedulable: true}}, only: [metadata.managedFields]}
  - {patch: "/api/v1/nodes/$NS/status?fieldManager=rep", type: apply, body: {apiVersion: v1, kind: Node, metadata: {name: $NS, labels: {x: "y"}, annotations: {x: "y"}}, status: {phase: Running}}, only: [metadata.managedFields]}
  - {post: "/api/v1/namespaces?fieldManager=maker", body: {metadata: {name: $NS-two}}, only: [metadata.managedFields]}
  - {post: "$CRDS?fieldManager=maker&dryRun=All", body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: things, kind: Thing}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}, only: [metadata.managedFields]}
  - {patch: "$CRDS/things.$GROUP?fieldManager=ann&dryRun=All", type: apply, body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: things, kind: Thing}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: array, default: [1], items: {type: integer, enum: [1, 2]}}, b: {type: object, additionalProperties: {type: string}}, c: {type: object, additionalProperties: true}}}}}]}, status: {acceptedNames: {kind: "", plural: ""}, conditions: null, storedVersions: null}}, only: [metadata.managedFields]}

- name: apply-more-builtin-versions
  managedFields: true
  steps:
  - {patch: "/apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/h?fieldManager=ann", type: apply, body: {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {scaleTargetRef: {kind: Deployment, name: d, apiVersion: apps/v1}, maxReplicas: 3, targetCPUUtilizationPercentage: 50}}, only: [metadata.managedFields]}
  - {patch: "/apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/h?fieldManager=ben", type: apply, body: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]}}, only: [metadata.managedFields]}
  - {patch: "/apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/h?fieldManager=ed", body: {spec: {maxReplicas: 4}}, only: [metadata.managedFields]}
  - {post: "$CORE/events?fieldManager=old", body: {metadata: {name: e}, involvedObject: {namespace: $NS, name: a}, message: m}, only: [metadata.managedFields]}
  - {patch: "/apis/events.k8s.io/v1/namespaces/$NS/events/e?fieldManager=new", body: {metadata: {labels: {a: b}}}, only: [metadata.managedFields]}
  - {patch: "$CORE/events/e?fieldManager=old", body: {message: "n"}, only: [metadata.managedFields]}

- name: apply-more-mutated-managers
  managedFields: true
  steps:
  - {crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - {webhook: {name: spoil, patch: [{op: replace, path: /metadata/managedFields/0/operation, value: Guess}, {op: add, path: /spec/added, value: 1}]}}
  - {post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations, only: [], body: {metadata: {name: $NS}, webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: $HOOK/spoil, caBundle: $CA}, rules: [{apiGroups: [$GROUP], apiVersions: ["*"], operations: ["*"], resources: ["*"]}]}]}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {a: 1}}, after: 2}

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

- name: probe-apply-builtin-reports
  managedFields: true
  steps:
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=a
    type: apply
    body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d, creationTimestamp: null}, spec: {replicas: 2, strategy: {}, selector: {matchLabels: {a: b}}, template: {metadata: {creationTimestamp: null, labels: {a: b}}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 0.5, memory: 1024Mi}}, ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}], env: []}]}}}, status: {}}
    only: [metadata]
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=a
    type: apply
    body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d, creationTimestamp: null}, spec: {replicas: 2, strategy: {}, selector: {matchLabels: {a: b}}, template: {metadata: {creationTimestamp: null, labels: {a: b}}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 0.5, memory: 1024Mi}}, ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}], env: []}]}}}, status: {}}
    only: [metadata.resourceVersion]
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=b
    type: apply
    body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: [{name: c, resources: {limits: {cpu: 500m, memory: 1024Mi}}}]}}}}
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=b
    type: apply
    body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {strategy: {type: Recreate}}}
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=b
    type: apply
    body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: [{name: c, env: [{name: A, value: "1"}, {name: A, value: "2"}]}]}}}}
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=u
    type: json
    body: [{op: add, path: /spec/template/spec/containers/0/env, value: [{name: A, value: "1"}, {name: A, value: "2"}]}]
    only: [metadata]
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=b
    type: apply
    body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d, labels: {x: z}}}
    only: [metadata]
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=b&force=true
    type: apply
    body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: [{name: c, env: [{name: A, value: "3"}]}]}}}}
  - patch: $CORE/configmaps/c?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {}}
  - patch: $CORE/configmaps/c?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {}}
  - patch: $CORE/configmaps/c?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: null}}
  - patch: $CORE/configmaps/c?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: true}}
  - patch: $CORE/configmaps/c?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}
  - patch: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/r?fieldManager=a
    type: apply
    body: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}]}
  - patch: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/r?fieldManager=a
    type: apply
    body: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}]}

- name: probe-apply-widget-reports
  managedFields: true
  steps:
  - crd: {version: {subresources: {status: {}}}, schema: {type: object, properties: {spec: {type: object, properties: {l: {type: array, items: {type: object, properties: {a: {type: string, default: d}, b: {type: string}}}}, o: {type: object, default: {}, properties: {d: {type: integer, default: 1}, e: {type: integer}}}, any: {x-kubernetes-preserve-unknown-fields: true}, free: {type: object, additionalProperties: true}, keyed: {type: array, default: [{k: one}], x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], properties: {k: {type: string}, v: {type: string}}}}}}, status: {type: object, default: {conditions: [{type: Ready}]}, properties: {conditions: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type], items: {type: object, required: [type], properties: {type: {type: string}, status: {type: string}}}}}}}}}
  - patch: $W/w?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {l: [{b: x}], any: {a: {b: 1}}, free: {a: {b: 1}, c: 2}}, status: {}}
  - patch: $W/w?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {l: [{b: x}], any: {a: {b: 1}}, free: {a: {b: 1}, c: 2}}, status: {}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {l: [{b: x}]}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {any: text}}
  - patch: $W/w?fieldManager=b&force=true
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {any: [1], o: {e: 1}, keyed: [{k: two}]}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {keyed: []}}
  - patch: $W/w/status?fieldManager=c
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, status: {conditions: [{type: A, status: "True"}]}}
  - patch: $W/w/status?fieldManager=d
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, status: {conditions: [{type: Ready, status: "True"}]}}
  - patch: $W/w/status?fieldManager=c
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, status: {conditions: []}}
  - patch: $W/w/status?fieldManager=d
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, status: null}
  - patch: $W/w?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: null}
  - patch: $W/w?fieldManager=a
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}}
  - patch: $W/w?fieldManager=b
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}}
  - patch: $W/w
    headers: {User-Agent: ""}
    body: {spec: {o: {e: 4}}}
  - patch: $W/w
    headers: {User-Agent: "my tool (linux)/1.0"}
    body: {spec: {o: {e: 5}}}
