- name: apply-builtin-scale
  managedFields: true
  steps:
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ann
    type: apply
    body: &deployment
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: d}
      spec: {paused: false, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}
    only: &state [metadata.managedFields, metadata.resourceVersion, spec.replicas]
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d?fieldManager=ann", type: apply, body: *deployment, after: 1.1, only: *state}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d/scale?fieldManager=dial", body: {spec: {replicas: 2}}}
  - &look {get: /apis/apps/v1/namespaces/$NS/deployments/d, only: *state}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d/scale?fieldManager=hpa", type: apply, body: &three {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: d}, spec: {replicas: 3}}}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d/scale?fieldManager=hpa&force=true", type: apply, body: *three}
  - *look
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d/scale?fieldManager=two", type: apply, body: *three}
  - *look
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d/scale?fieldManager=two", type: apply, body: &none {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: d}}}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/d/scale?fieldManager=hpa", type: apply, body: *none}
  - *look

- name: apply-pod-subresources
  managedFields: true
  steps:
  - patch: $CORE/pods/p?fieldManager=ann
    type: apply
    body: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, resources: {requests: {cpu: "1"}}}]}}
    after: 2
    only: &managers [metadata.managedFields]
  - patch: $CORE/pods/p/resize?fieldManager=sizer&force=true
    type: apply
    body: {apiVersion: v1, kind: Pod, metadata: {name: p, labels: {a: b}}, spec: {containers: [{name: c, image: j, resources: {requests: {cpu: "2"}}}]}}
    only: *managers
  - patch: $CORE/pods/p/ephemeralcontainers?fieldManager=debugger
    type: apply
    body: {apiVersion: v1, kind: Pod, metadata: {name: p, labels: {c: d}}, spec: {hostname: h, ephemeralContainers: [{name: e, image: i}]}, status: {message: m}}
    only: *managers
  - {patch: "$CORE/pods/p/status?fieldManager=kubelet", type: strategic, body: {status: {conditions: [{type: Ready, status: "True"}], podIPs: [{ip: 10.0.0.1}]}}, only: *managers}

- name: apply-namespace-subresources
  managedFields: true
  steps:
  - {patch: "$CORE-n?fieldManager=ann", type: apply, body: {apiVersion: v1, kind: Namespace, metadata: {name: $NS-n, labels: {a: b}}, spec: {finalizers: [a.example/a]}}}
  - {put: "$CORE-n/finalize?fieldManager=ed", body: {metadata: {name: $NS-n}, spec: {finalizers: [kubernetes]}}}
  - {patch: "$CORE-n/status?fieldManager=rep", type: apply, body: {apiVersion: v1, kind: Namespace, metadata: {name: $NS-n}, status: {conditions: [{type: A, status: "True"}]}}}

- name: apply-through-a-conversion-webhook
  managedFields: true
  steps:
  - webhook: {name: convert, rename: {v2: {size: count}, v1: {count: size}}}
  - crd:
      spec:
        conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/convert, caBundle: $CA}}}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, note: {type: string}}}}}}}
        - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {count: {type: integer}, note: {type: string}}}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 1, note: a}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ben", type: apply, body: &count {apiVersion: $GROUP/v2, kind: Widget, metadata: {name: w}, spec: {count: 2}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ben&force=true", type: apply, body: *count}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}}
  - {patch: "$W/w?fieldManager=ben", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ed", body: {spec: {count: 3}}}

- name: apply-through-a-one-way-conversion
  managedFields: true
  steps:
  - webhook: {name: convert, rename: {v2: {size: count}}}
  - crd:
      spec:
        conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/convert, caBundle: $CA}}}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, note: {type: string}}}}}}}
        - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {count: {type: integer}, note: {type: string}}}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 1, note: a}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ben", type: apply, body: &stray {apiVersion: $GROUP/v2, kind: Widget, metadata: {name: w}, spec: {count: 2}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ben&force=true", type: apply, body: *stray}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}}
  - {patch: "$W/w?fieldManager=ben", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ed", body: {spec: {count: 3}}}

- name: apply-across-differing-schemas
  managedFields: true
  steps:
  - crd:
      spec:
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, note: {type: string}}}}}}}
        - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {count: {type: integer}, note: {type: string}}}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 1, note: a}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ben", type: apply, body: &other {apiVersion: $GROUP/v2, kind: Widget, metadata: {name: w}, spec: {count: 2}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ben&force=true", type: apply, body: *other}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 2}}}
  - {patch: "$W/w?fieldManager=ben", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}}}
  - {patch: "/apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=ed", body: {spec: {count: 3}}}

- name: apply-after-a-change-of-type
  managedFields: true
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {size: {type: string}, note: {type: string}}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: big}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, note: {type: string}}}}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}}, after: 2}
  - {patch: "$W/w?fieldManager=ed", body: {spec: {note: a}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}}}

- name: apply-with-a-defaulted-status
  managedFields: true
  steps:
  - crd:
      version: {subresources: {status: {}}}
      schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer, default: 1}}}, status: {type: object, default: {phase: New}, properties: {phase: {type: string}}}}}
  - {post: "$W?fieldManager=maker", create: {spec: {}, status: {phase: Wished}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: &wish {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}, status: {phase: Wished}}}
  - {patch: "$W/w?fieldManager=ann", type: apply, body: *wish, after: 1.1}
  - {patch: "$W/w/status?fieldManager=rep", type: apply, body: *wish}
  - {patch: "$W/w/status?fieldManager=rep", type: apply, body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}}}
  - {patch: "$W/w/status?fieldManager=ed", body: {metadata: {labels: {a: b}, managedFields: [{}]}, status: {phase: Done}}}

- name: apply-by-kubectl-keeps-the-annotation
  managedFields: true
  steps:
  - post: $CORE/configmaps?fieldManager=kubectl-client-side-apply
    body:
      metadata: {name: c, annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"c"},"data":{"a":"1"}}'}}
      data: {a: "1"}
  - {patch: "$CORE/configmaps/c?fieldManager=kubectl", type: apply, body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c, annotations: {note: <é>}}, data: {a: "2"}}}
  - {patch: "$CORE/configmaps/c?fieldManager=kubectl&force=true", type: apply, body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c, annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}}, data: {a: "3"}}}
  - {patch: "$CORE/configmaps/c?fieldManager=kubectl", type: apply, body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: null}, binaryData: {b: "not base64"}}}
  - {patch: "$CORE/configmaps/c?fieldManager=kubectl", type: apply, body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a: null}}}
