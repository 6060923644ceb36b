# The workload kinds: defaults, validation, warnings, subresources and tables.

- name: workloads-core-kinds
  steps:
  - post: $CORE/pods
    body: {metadata: {name: "$NS-pods"}, spec: {containers: [{name: a, image: i}]}}
  - put: $CORE/pods/$NS-pods
    body: {metadata: {name: "$NS-pods", labels: {a: b}, annotations: {a: b}}, spec: {containers: [{name: a, image: i}]}}
    only: [metadata.generation]
  - patch: $CORE/pods/$NS-pods/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: $CORE/pods/$NS-pods
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: $CORE/pods?fieldSelector=spec.absent=1
  - patch: $CORE/pods/$NS-pods?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: $CORE/pods/$NS-pods-b?dryRun=All
    body: {metadata: {name: "$NS-pods-b"}, spec: {containers: [{name: a, image: i}]}}
    only: []
  - post: $CORE/pods?dryRun=All
    body: {metadata: {name: "$NS-pods.b"}, spec: {containers: [{name: a, image: i}]}}
    only: []
  - post: $CORE/pods?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {containers: [{name: a, image: i}]}}
    only: []
  - delete: $CORE/pods/$NS-pods
    only: [kind, metadata.finalizers]
  - post: $CORE/podtemplates
    body: {metadata: {name: "$NS-podtemplates"}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}
  - put: $CORE/podtemplates/$NS-podtemplates
    body: {metadata: {name: "$NS-podtemplates", labels: {a: b}, annotations: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}
    only: [metadata.generation]
  - patch: $CORE/podtemplates/$NS-podtemplates/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: $CORE/podtemplates/$NS-podtemplates
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: $CORE/podtemplates?fieldSelector=spec.absent=1
  - patch: $CORE/podtemplates/$NS-podtemplates?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: $CORE/podtemplates/$NS-podtemplates-b?dryRun=All
    body: {metadata: {name: "$NS-podtemplates-b"}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}
    only: []
  - post: $CORE/podtemplates?dryRun=All
    body: {metadata: {name: "$NS-podtemplates.b"}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}
    only: []
  - post: $CORE/podtemplates?dryRun=All
    body: {metadata: {name: "A_b"}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}
    only: []
  - delete: $CORE/podtemplates/$NS-podtemplates
    only: [kind, metadata.finalizers]
  - post: $CORE/replicationcontrollers
    body: {metadata: {name: "$NS-replicationcontrollers"}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
  - put: $CORE/replicationcontrollers/$NS-replicationcontrollers
    body: {metadata: {name: "$NS-replicationcontrollers", labels: {a: b}, annotations: {a: b}}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: [metadata.generation]
  - patch: $CORE/replicationcontrollers/$NS-replicationcontrollers/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: $CORE/replicationcontrollers/$NS-replicationcontrollers
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: $CORE/replicationcontrollers?fieldSelector=spec.absent=1
  - patch: $CORE/replicationcontrollers/$NS-replicationcontrollers?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: $CORE/replicationcontrollers/$NS-replicationcontrollers-b?dryRun=All
    body: {metadata: {name: "$NS-replicationcontrollers-b"}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: $CORE/replicationcontrollers?dryRun=All
    body: {metadata: {name: "$NS-replicationcontrollers.b"}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: $CORE/replicationcontrollers?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - delete: $CORE/replicationcontrollers/$NS-replicationcontrollers
    only: [kind, metadata.finalizers]
  - post: $CORE/services
    body: {metadata: {name: "$NS-services"}, spec: {clusterIP: None, selector: {a: b}}}
  - put: $CORE/services/$NS-services
    body: {metadata: {name: "$NS-services", labels: {a: b}, annotations: {a: b}}, spec: {clusterIP: None, selector: {a: b}}}
    only: [metadata.generation]
  - patch: $CORE/services/$NS-services/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: $CORE/services/$NS-services
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: $CORE/services?fieldSelector=spec.absent=1
  - patch: $CORE/services/$NS-services?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: $CORE/services/$NS-services-b?dryRun=All
    body: {metadata: {name: "$NS-services-b"}, spec: {clusterIP: None, selector: {a: b}}}
    only: []
  - post: $CORE/services?dryRun=All
    body: {metadata: {name: "$NS-services.b"}, spec: {clusterIP: None, selector: {a: b}}}
    only: []
  - post: $CORE/services?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {clusterIP: None, selector: {a: b}}}
    only: []
  - delete: $CORE/services/$NS-services
    only: [kind, metadata.finalizers]
  - post: $CORE/endpoints
    body: {metadata: {name: "$NS-endpoints"}, subsets: [{addresses: [{ip: 10.1.1.2}, {ip: 10.1.1.1}], ports: [{name: b, port: 81}, {name: a, port: 80}]}]}
  - put: $CORE/endpoints/$NS-endpoints
    body: {metadata: {name: "$NS-endpoints", labels: {a: b}, annotations: {a: b}}, subsets: [{addresses: [{ip: 10.1.1.2}, {ip: 10.1.1.1}], ports: [{name: b, port: 81}, {name: a, port: 80}]}]}
    only: [metadata.generation]
  - patch: $CORE/endpoints/$NS-endpoints/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: $CORE/endpoints/$NS-endpoints
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: $CORE/endpoints?fieldSelector=spec.absent=1
  - patch: $CORE/endpoints/$NS-endpoints?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: $CORE/endpoints/$NS-endpoints-b?dryRun=All
    body: {metadata: {name: "$NS-endpoints-b"}, subsets: [{addresses: [{ip: 10.1.1.2}, {ip: 10.1.1.1}], ports: [{name: b, port: 81}, {name: a, port: 80}]}]}
    only: []
  - post: $CORE/endpoints?dryRun=All
    body: {metadata: {name: "$NS-endpoints.b"}, subsets: [{addresses: [{ip: 10.1.1.2}, {ip: 10.1.1.1}], ports: [{name: b, port: 81}, {name: a, port: 80}]}]}
    only: []
  - post: $CORE/endpoints?dryRun=All
    body: {metadata: {name: "A_b"}, subsets: [{addresses: [{ip: 10.1.1.2}, {ip: 10.1.1.1}], ports: [{name: b, port: 81}, {name: a, port: 80}]}]}
    only: []
  - delete: $CORE/endpoints/$NS-endpoints
    only: [kind, metadata.finalizers]
  - post: /api/v1/nodes
    body: {metadata: {name: "$NS-nodes"}, spec: {}}
  - put: /api/v1/nodes/$NS-nodes
    body: {metadata: {name: "$NS-nodes", labels: {a: b}, annotations: {a: b}}, spec: {}}
    only: [metadata.generation]
  - patch: /api/v1/nodes/$NS-nodes/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /api/v1/nodes/$NS-nodes
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /api/v1/nodes?fieldSelector=spec.absent=1
  - patch: /api/v1/nodes/$NS-nodes?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /api/v1/nodes/$NS-nodes-b?dryRun=All
    body: {metadata: {name: "$NS-nodes-b"}, spec: {}}
    only: []
  - post: /api/v1/nodes?dryRun=All
    body: {metadata: {name: "$NS-nodes.b"}, spec: {}}
    only: []
  - post: /api/v1/nodes?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {}}
    only: []
  - delete: /api/v1/nodes/$NS-nodes
    only: [kind, metadata.finalizers]
  - post: /api/v1/persistentvolumes
    body: {metadata: {name: "$NS-persistentvolumes"}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /x}}}
  - put: /api/v1/persistentvolumes/$NS-persistentvolumes
    body: {metadata: {name: "$NS-persistentvolumes", labels: {a: b}, annotations: {a: b}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /x}}}
    only: [metadata.generation]
  - patch: /api/v1/persistentvolumes/$NS-persistentvolumes/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /api/v1/persistentvolumes/$NS-persistentvolumes
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /api/v1/persistentvolumes?fieldSelector=spec.absent=1
  - patch: /api/v1/persistentvolumes/$NS-persistentvolumes?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /api/v1/persistentvolumes/$NS-persistentvolumes-b?dryRun=All
    body: {metadata: {name: "$NS-persistentvolumes-b"}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /x}}}
    only: []
  - post: /api/v1/persistentvolumes?dryRun=All
    body: {metadata: {name: "$NS-persistentvolumes.b"}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /x}}}
    only: []
  - post: /api/v1/persistentvolumes?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /x}}}
    only: []
  - delete: /api/v1/persistentvolumes/$NS-persistentvolumes
    only: [kind, metadata.finalizers]
  - post: $CORE/persistentvolumeclaims
    body: {metadata: {name: "$NS-persistentvolumeclaims"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  - put: $CORE/persistentvolumeclaims/$NS-persistentvolumeclaims
    body: {metadata: {name: "$NS-persistentvolumeclaims", labels: {a: b}, annotations: {a: b}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    only: [metadata.generation]
  - patch: $CORE/persistentvolumeclaims/$NS-persistentvolumeclaims/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: $CORE/persistentvolumeclaims/$NS-persistentvolumeclaims
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: $CORE/persistentvolumeclaims?fieldSelector=spec.absent=1
  - patch: $CORE/persistentvolumeclaims/$NS-persistentvolumeclaims?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: $CORE/persistentvolumeclaims/$NS-persistentvolumeclaims-b?dryRun=All
    body: {metadata: {name: "$NS-persistentvolumeclaims-b"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    only: []
  - post: $CORE/persistentvolumeclaims?dryRun=All
    body: {metadata: {name: "$NS-persistentvolumeclaims.b"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    only: []
  - post: $CORE/persistentvolumeclaims?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    only: []
  - delete: $CORE/persistentvolumeclaims/$NS-persistentvolumeclaims
    only: [kind, metadata.finalizers]
  - post: $CORE/limitranges
    body: {metadata: {name: "$NS-limitranges"}, spec: {limits: [{type: Container, max: {cpu: 2}, min: {cpu: 1, memory: 1Mi}}]}}
  - put: $CORE/limitranges/$NS-limitranges
    body: {metadata: {name: "$NS-limitranges", labels: {a: b}, annotations: {a: b}}, spec: {limits: [{type: Container, max: {cpu: 2}, min: {cpu: 1, memory: 1Mi}}]}}
    only: [metadata.generation]
  - patch: $CORE/limitranges/$NS-limitranges/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: $CORE/limitranges/$NS-limitranges
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: $CORE/limitranges?fieldSelector=spec.absent=1
  - patch: $CORE/limitranges/$NS-limitranges?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: $CORE/limitranges/$NS-limitranges-b?dryRun=All
    body: {metadata: {name: "$NS-limitranges-b"}, spec: {limits: [{type: Container, max: {cpu: 2}, min: {cpu: 1, memory: 1Mi}}]}}
    only: []
  - post: $CORE/limitranges?dryRun=All
    body: {metadata: {name: "$NS-limitranges.b"}, spec: {limits: [{type: Container, max: {cpu: 2}, min: {cpu: 1, memory: 1Mi}}]}}
    only: []
  - post: $CORE/limitranges?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {limits: [{type: Container, max: {cpu: 2}, min: {cpu: 1, memory: 1Mi}}]}}
    only: []
  - delete: $CORE/limitranges/$NS-limitranges
    only: [kind, metadata.finalizers]
  - post: $CORE/resourcequotas
    body: {metadata: {name: "$NS-resourcequotas"}, spec: {hard: {pods: 3, limits.cpu: 2}}}
  - put: $CORE/resourcequotas/$NS-resourcequotas
    body: {metadata: {name: "$NS-resourcequotas", labels: {a: b}, annotations: {a: b}}, spec: {hard: {pods: 3, limits.cpu: 2}}}
    only: [metadata.generation]
  - patch: $CORE/resourcequotas/$NS-resourcequotas/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: $CORE/resourcequotas/$NS-resourcequotas
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions]
  - get: $CORE/resourcequotas?fieldSelector=spec.absent=1
  - patch: $CORE/resourcequotas/$NS-resourcequotas?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: $CORE/resourcequotas/$NS-resourcequotas-b?dryRun=All
    body: {metadata: {name: "$NS-resourcequotas-b"}, spec: {hard: {pods: 3, limits.cpu: 2}}}
    only: []
  - post: $CORE/resourcequotas?dryRun=All
    body: {metadata: {name: "$NS-resourcequotas.b"}, spec: {hard: {pods: 3, limits.cpu: 2}}}
    only: []
  - post: $CORE/resourcequotas?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {hard: {pods: 3, limits.cpu: 2}}}
    only: []
  - delete: $CORE/resourcequotas/$NS-resourcequotas
    only: [kind, metadata.finalizers]

- name: workloads-controller-kinds
  steps:
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: "$NS-deployments"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
  - put: /apis/apps/v1/namespaces/$NS/deployments/$NS-deployments
    body: {metadata: {name: "$NS-deployments", labels: {a: b}, annotations: {a: b}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: [metadata.generation]
  - patch: /apis/apps/v1/namespaces/$NS/deployments/$NS-deployments/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/apps/v1/namespaces/$NS/deployments/$NS-deployments
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/apps/v1/namespaces/$NS/deployments?fieldSelector=spec.absent=1
  - patch: /apis/apps/v1/namespaces/$NS/deployments/$NS-deployments?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/apps/v1/namespaces/$NS/deployments/$NS-deployments-b?dryRun=All
    body: {metadata: {name: "$NS-deployments-b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments?dryRun=All
    body: {metadata: {name: "$NS-deployments.b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - delete: /apis/apps/v1/namespaces/$NS/deployments/$NS-deployments
    only: [kind, metadata.finalizers]
  - post: /apis/apps/v1/namespaces/$NS/replicasets
    body: {metadata: {name: "$NS-replicasets"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
  - put: /apis/apps/v1/namespaces/$NS/replicasets/$NS-replicasets
    body: {metadata: {name: "$NS-replicasets", labels: {a: b}, annotations: {a: b}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: [metadata.generation]
  - patch: /apis/apps/v1/namespaces/$NS/replicasets/$NS-replicasets/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/apps/v1/namespaces/$NS/replicasets/$NS-replicasets
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/apps/v1/namespaces/$NS/replicasets?fieldSelector=spec.absent=1
  - patch: /apis/apps/v1/namespaces/$NS/replicasets/$NS-replicasets?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/apps/v1/namespaces/$NS/replicasets/$NS-replicasets-b?dryRun=All
    body: {metadata: {name: "$NS-replicasets-b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/replicasets?dryRun=All
    body: {metadata: {name: "$NS-replicasets.b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/replicasets?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - delete: /apis/apps/v1/namespaces/$NS/replicasets/$NS-replicasets
    only: [kind, metadata.finalizers]
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "$NS-statefulsets"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
  - put: /apis/apps/v1/namespaces/$NS/statefulsets/$NS-statefulsets
    body: {metadata: {name: "$NS-statefulsets", labels: {a: b}, annotations: {a: b}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: [metadata.generation]
  - patch: /apis/apps/v1/namespaces/$NS/statefulsets/$NS-statefulsets/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/apps/v1/namespaces/$NS/statefulsets/$NS-statefulsets
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/apps/v1/namespaces/$NS/statefulsets?fieldSelector=spec.absent=1
  - patch: /apis/apps/v1/namespaces/$NS/statefulsets/$NS-statefulsets?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/apps/v1/namespaces/$NS/statefulsets/$NS-statefulsets-b?dryRun=All
    body: {metadata: {name: "$NS-statefulsets-b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/statefulsets?dryRun=All
    body: {metadata: {name: "$NS-statefulsets.b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/statefulsets?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - delete: /apis/apps/v1/namespaces/$NS/statefulsets/$NS-statefulsets
    only: [kind, metadata.finalizers]
  - post: /apis/apps/v1/namespaces/$NS/daemonsets
    body: {metadata: {name: "$NS-daemonsets"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
  - put: /apis/apps/v1/namespaces/$NS/daemonsets/$NS-daemonsets
    body: {metadata: {name: "$NS-daemonsets", labels: {a: b}, annotations: {a: b}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: [metadata.generation]
  - patch: /apis/apps/v1/namespaces/$NS/daemonsets/$NS-daemonsets/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/apps/v1/namespaces/$NS/daemonsets/$NS-daemonsets
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/apps/v1/namespaces/$NS/daemonsets?fieldSelector=spec.absent=1
  - patch: /apis/apps/v1/namespaces/$NS/daemonsets/$NS-daemonsets?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/apps/v1/namespaces/$NS/daemonsets/$NS-daemonsets-b?dryRun=All
    body: {metadata: {name: "$NS-daemonsets-b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/daemonsets?dryRun=All
    body: {metadata: {name: "$NS-daemonsets.b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/daemonsets?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - delete: /apis/apps/v1/namespaces/$NS/daemonsets/$NS-daemonsets
    only: [kind, metadata.finalizers]
  - post: /apis/apps/v1/namespaces/$NS/controllerrevisions
    body: {metadata: {name: "$NS-controllerrevisions"}, revision: 1, data: {a: 1}}
  - put: /apis/apps/v1/namespaces/$NS/controllerrevisions/$NS-controllerrevisions
    body: {metadata: {name: "$NS-controllerrevisions", labels: {a: b}, annotations: {a: b}}, revision: 1, data: {a: 1}}
    only: [metadata.generation]
  - patch: /apis/apps/v1/namespaces/$NS/controllerrevisions/$NS-controllerrevisions/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/apps/v1/namespaces/$NS/controllerrevisions/$NS-controllerrevisions
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/apps/v1/namespaces/$NS/controllerrevisions?fieldSelector=spec.absent=1
  - patch: /apis/apps/v1/namespaces/$NS/controllerrevisions/$NS-controllerrevisions?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/apps/v1/namespaces/$NS/controllerrevisions/$NS-controllerrevisions-b?dryRun=All
    body: {metadata: {name: "$NS-controllerrevisions-b"}, revision: 1, data: {a: 1}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/controllerrevisions?dryRun=All
    body: {metadata: {name: "$NS-controllerrevisions.b"}, revision: 1, data: {a: 1}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/controllerrevisions?dryRun=All
    body: {metadata: {name: "A_b"}, revision: 1, data: {a: 1}}
    only: []
  - delete: /apis/apps/v1/namespaces/$NS/controllerrevisions/$NS-controllerrevisions
    only: [kind, metadata.finalizers]
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "$NS-jobs"}, spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
  - put: /apis/batch/v1/namespaces/$NS/jobs/$NS-jobs
    body: {metadata: {name: "$NS-jobs", labels: {a: b}, annotations: {a: b}}, spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: [metadata.generation]
  - patch: /apis/batch/v1/namespaces/$NS/jobs/$NS-jobs/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/batch/v1/namespaces/$NS/jobs/$NS-jobs
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/batch/v1/namespaces/$NS/jobs?fieldSelector=spec.absent=1
  - patch: /apis/batch/v1/namespaces/$NS/jobs/$NS-jobs?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/batch/v1/namespaces/$NS/jobs/$NS-jobs-b?dryRun=All
    body: {metadata: {name: "$NS-jobs-b"}, spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs?dryRun=All
    body: {metadata: {name: "$NS-jobs.b"}, spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: []
  - delete: /apis/batch/v1/namespaces/$NS/jobs/$NS-jobs
    only: [kind, metadata.finalizers]
  - post: /apis/batch/v1/namespaces/$NS/cronjobs
    body: {metadata: {name: "$NS-cronjobs"}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}}}
  - put: /apis/batch/v1/namespaces/$NS/cronjobs/$NS-cronjobs
    body: {metadata: {name: "$NS-cronjobs", labels: {a: b}, annotations: {a: b}}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}}}
    only: [metadata.generation]
  - patch: /apis/batch/v1/namespaces/$NS/cronjobs/$NS-cronjobs/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/batch/v1/namespaces/$NS/cronjobs/$NS-cronjobs
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/batch/v1/namespaces/$NS/cronjobs?fieldSelector=spec.absent=1
  - patch: /apis/batch/v1/namespaces/$NS/cronjobs/$NS-cronjobs?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/batch/v1/namespaces/$NS/cronjobs/$NS-cronjobs-b?dryRun=All
    body: {metadata: {name: "$NS-cronjobs-b"}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/cronjobs?dryRun=All
    body: {metadata: {name: "$NS-cronjobs.b"}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/cronjobs?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}}}
    only: []
  - delete: /apis/batch/v1/namespaces/$NS/cronjobs/$NS-cronjobs
    only: [kind, metadata.finalizers]
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "$NS-hpa"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
  - put: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/$NS-hpa
    body: {metadata: {name: "$NS-hpa", labels: {a: b}, annotations: {a: b}}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: [metadata.generation]
  - patch: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/$NS-hpa/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/$NS-hpa
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers?fieldSelector=spec.absent=1
  - patch: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/$NS-hpa?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/$NS-hpa-b?dryRun=All
    body: {metadata: {name: "$NS-hpa-b"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: []
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers?dryRun=All
    body: {metadata: {name: "$NS-hpa.b"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: []
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: []
  - delete: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/$NS-hpa
    only: [kind, metadata.finalizers]
  - post: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "$NS-hpa1"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
  - put: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/$NS-hpa1
    body: {metadata: {name: "$NS-hpa1", labels: {a: b}, annotations: {a: b}}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: [metadata.generation]
  - patch: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/$NS-hpa1/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/$NS-hpa1
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers?fieldSelector=spec.absent=1
  - patch: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/$NS-hpa1?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/$NS-hpa1-b?dryRun=All
    body: {metadata: {name: "$NS-hpa1-b"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: []
  - post: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers?dryRun=All
    body: {metadata: {name: "$NS-hpa1.b"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: []
  - post: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: []
  - delete: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/$NS-hpa1
    only: [kind, metadata.finalizers]
  - post: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets
    body: {metadata: {name: "$NS-poddisruptionbudgets"}, spec: {minAvailable: 1}}
  - put: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/$NS-poddisruptionbudgets
    body: {metadata: {name: "$NS-poddisruptionbudgets", labels: {a: b}, annotations: {a: b}}, spec: {minAvailable: 1}}
    only: [metadata.generation]
  - patch: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/$NS-poddisruptionbudgets/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/$NS-poddisruptionbudgets
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets?fieldSelector=spec.absent=1
  - patch: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/$NS-poddisruptionbudgets?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/$NS-poddisruptionbudgets-b?dryRun=All
    body: {metadata: {name: "$NS-poddisruptionbudgets-b"}, spec: {minAvailable: 1}}
    only: []
  - post: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets?dryRun=All
    body: {metadata: {name: "$NS-poddisruptionbudgets.b"}, spec: {minAvailable: 1}}
    only: []
  - post: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {minAvailable: 1}}
    only: []
  - delete: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/$NS-poddisruptionbudgets
    only: [kind, metadata.finalizers]

- name: workloads-net-kinds
  steps:
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses
    body: {metadata: {name: "$NS-ingresses"}, spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}
  - put: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/$NS-ingresses
    body: {metadata: {name: "$NS-ingresses", labels: {a: b}, annotations: {a: b}}, spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}
    only: [metadata.generation]
  - patch: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/$NS-ingresses/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/$NS-ingresses
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses?fieldSelector=spec.absent=1
  - patch: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/$NS-ingresses?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/$NS-ingresses-b?dryRun=All
    body: {metadata: {name: "$NS-ingresses-b"}, spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses?dryRun=All
    body: {metadata: {name: "$NS-ingresses.b"}, spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}
    only: []
  - delete: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/$NS-ingresses
    only: [kind, metadata.finalizers]
  - post: /apis/networking.k8s.io/v1/ingressclasses
    body: {metadata: {name: "$NS-ingressclasses"}, spec: {controller: example.com/c, parameters: {apiGroup: example.com, kind: K, name: x}}}
  - put: /apis/networking.k8s.io/v1/ingressclasses/$NS-ingressclasses
    body: {metadata: {name: "$NS-ingressclasses", labels: {a: b}, annotations: {a: b}}, spec: {controller: example.com/c, parameters: {apiGroup: example.com, kind: K, name: x}}}
    only: [metadata.generation]
  - patch: /apis/networking.k8s.io/v1/ingressclasses/$NS-ingressclasses/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/networking.k8s.io/v1/ingressclasses/$NS-ingressclasses
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/networking.k8s.io/v1/ingressclasses?fieldSelector=spec.absent=1
  - patch: /apis/networking.k8s.io/v1/ingressclasses/$NS-ingressclasses?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/networking.k8s.io/v1/ingressclasses/$NS-ingressclasses-b?dryRun=All
    body: {metadata: {name: "$NS-ingressclasses-b"}, spec: {controller: example.com/c, parameters: {apiGroup: example.com, kind: K, name: x}}}
    only: []
  - post: /apis/networking.k8s.io/v1/ingressclasses?dryRun=All
    body: {metadata: {name: "$NS-ingressclasses.b"}, spec: {controller: example.com/c, parameters: {apiGroup: example.com, kind: K, name: x}}}
    only: []
  - post: /apis/networking.k8s.io/v1/ingressclasses?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {controller: example.com/c, parameters: {apiGroup: example.com, kind: K, name: x}}}
    only: []
  - delete: /apis/networking.k8s.io/v1/ingressclasses/$NS-ingressclasses
    only: [kind, metadata.finalizers]
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies
    body: {metadata: {name: "$NS-networkpolicies"}, spec: {}}
  - put: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/$NS-networkpolicies
    body: {metadata: {name: "$NS-networkpolicies", labels: {a: b}, annotations: {a: b}}, spec: {}}
    only: [metadata.generation]
  - patch: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/$NS-networkpolicies/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/$NS-networkpolicies
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies?fieldSelector=spec.absent=1
  - patch: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/$NS-networkpolicies?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/$NS-networkpolicies-b?dryRun=All
    body: {metadata: {name: "$NS-networkpolicies-b"}, spec: {}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies?dryRun=All
    body: {metadata: {name: "$NS-networkpolicies.b"}, spec: {}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {}}
    only: []
  - delete: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/$NS-networkpolicies
    only: [kind, metadata.finalizers]
  - post: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices
    body: {metadata: {name: "$NS-endpointslices"}, addressType: IPv4, endpoints: [{addresses: [10.1.1.1, 10.1.1.2, 10.1.1.3, 10.1.1.4], deprecatedTopology: {a: b}}], ports: [{name: a}]}
  - put: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/$NS-endpointslices
    body: {metadata: {name: "$NS-endpointslices", labels: {a: b}, annotations: {a: b}}, addressType: IPv4, endpoints: [{addresses: [10.1.1.1, 10.1.1.2, 10.1.1.3, 10.1.1.4], deprecatedTopology: {a: b}}], ports: [{name: a}]}
    only: [metadata.generation]
  - patch: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/$NS-endpointslices/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/$NS-endpointslices
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices?fieldSelector=spec.absent=1
  - patch: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/$NS-endpointslices?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/$NS-endpointslices-b?dryRun=All
    body: {metadata: {name: "$NS-endpointslices-b"}, addressType: IPv4, endpoints: [{addresses: [10.1.1.1, 10.1.1.2, 10.1.1.3, 10.1.1.4], deprecatedTopology: {a: b}}], ports: [{name: a}]}
    only: []
  - post: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices?dryRun=All
    body: {metadata: {name: "$NS-endpointslices.b"}, addressType: IPv4, endpoints: [{addresses: [10.1.1.1, 10.1.1.2, 10.1.1.3, 10.1.1.4], deprecatedTopology: {a: b}}], ports: [{name: a}]}
    only: []
  - post: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices?dryRun=All
    body: {metadata: {name: "A_b"}, addressType: IPv4, endpoints: [{addresses: [10.1.1.1, 10.1.1.2, 10.1.1.3, 10.1.1.4], deprecatedTopology: {a: b}}], ports: [{name: a}]}
    only: []
  - delete: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/$NS-endpointslices
    only: [kind, metadata.finalizers]
  - post: /apis/networking.k8s.io/v1/ipaddresses
    body: {metadata: {name: "192.0.2.77"}, spec: {parentRef: {group: example.com, resource: things, namespace: x, name: t}}}
  - put: /apis/networking.k8s.io/v1/ipaddresses/192.0.2.77
    body: {metadata: {name: "192.0.2.77", labels: {a: b}, annotations: {a: b}}, spec: {parentRef: {group: example.com, resource: things, namespace: x, name: t}}}
    only: [metadata.generation]
  - patch: /apis/networking.k8s.io/v1/ipaddresses/192.0.2.77/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/networking.k8s.io/v1/ipaddresses/192.0.2.77
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions]
  - get: /apis/networking.k8s.io/v1/ipaddresses?fieldSelector=spec.absent=1
  - patch: /apis/networking.k8s.io/v1/ipaddresses/192.0.2.77?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - post: /apis/networking.k8s.io/v1/ipaddresses?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {parentRef: {group: example.com, resource: things, namespace: x, name: t}}}
    only: []
  - delete: /apis/networking.k8s.io/v1/ipaddresses/192.0.2.77
    only: [kind, metadata.finalizers]
  - post: /apis/networking.k8s.io/v1/servicecidrs
    body: {metadata: {name: "$NS-servicecidrs"}, spec: {cidrs: [192.0.2.128/28]}}
  - put: /apis/networking.k8s.io/v1/servicecidrs/$NS-servicecidrs
    body: {metadata: {name: "$NS-servicecidrs", labels: {a: b}, annotations: {a: b}}, spec: {cidrs: [192.0.2.128/28]}}
    only: [metadata.generation]
  - patch: /apis/networking.k8s.io/v1/servicecidrs/$NS-servicecidrs/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/networking.k8s.io/v1/servicecidrs/$NS-servicecidrs
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/networking.k8s.io/v1/servicecidrs?fieldSelector=spec.absent=1
  - patch: /apis/networking.k8s.io/v1/servicecidrs/$NS-servicecidrs?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/networking.k8s.io/v1/servicecidrs/$NS-servicecidrs-b?dryRun=All
    body: {metadata: {name: "$NS-servicecidrs-b"}, spec: {cidrs: [192.0.2.128/28]}}
    only: []
  - post: /apis/networking.k8s.io/v1/servicecidrs?dryRun=All
    body: {metadata: {name: "$NS-servicecidrs.b"}, spec: {cidrs: [192.0.2.128/28]}}
    only: []
  - post: /apis/networking.k8s.io/v1/servicecidrs?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {cidrs: [192.0.2.128/28]}}
    only: []
  - delete: /apis/networking.k8s.io/v1/servicecidrs/$NS-servicecidrs
    only: [kind, metadata.finalizers]
  - get: /apis/networking.k8s.io/v1/servicecidrs/kubernetes
    only: [spec, status]
  - get: /api/v1/namespaces/default/services/kubernetes
    only: [metadata.labels, spec.clusterIPs, spec.type, spec.ports.*.port, spec.ipFamilies]

- name: workloads-class-kinds
  steps:
  - post: /apis/storage.k8s.io/v1/storageclasses
    body: {metadata: {name: "$NS-storageclasses"}, provisioner: example.com/p}
  - put: /apis/storage.k8s.io/v1/storageclasses/$NS-storageclasses
    body: {metadata: {name: "$NS-storageclasses", labels: {a: b}, annotations: {a: b}}, provisioner: example.com/p}
    only: [metadata.generation]
  - patch: /apis/storage.k8s.io/v1/storageclasses/$NS-storageclasses/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/storage.k8s.io/v1/storageclasses/$NS-storageclasses
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/storage.k8s.io/v1/storageclasses?fieldSelector=spec.absent=1
  - patch: /apis/storage.k8s.io/v1/storageclasses/$NS-storageclasses?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/storage.k8s.io/v1/storageclasses/$NS-storageclasses-b?dryRun=All
    body: {metadata: {name: "$NS-storageclasses-b"}, provisioner: example.com/p}
    only: []
  - post: /apis/storage.k8s.io/v1/storageclasses?dryRun=All
    body: {metadata: {name: "$NS-storageclasses.b"}, provisioner: example.com/p}
    only: []
  - post: /apis/storage.k8s.io/v1/storageclasses?dryRun=All
    body: {metadata: {name: "A_b"}, provisioner: example.com/p}
    only: []
  - delete: /apis/storage.k8s.io/v1/storageclasses/$NS-storageclasses
    only: [kind, metadata.finalizers]
  - post: /apis/storage.k8s.io/v1/volumeattributesclasses
    body: {metadata: {name: "$NS-volumeattributesclasses"}, driverName: example.com, parameters: {a: b}}
  - put: /apis/storage.k8s.io/v1/volumeattributesclasses/$NS-volumeattributesclasses
    body: {metadata: {name: "$NS-volumeattributesclasses", labels: {a: b}, annotations: {a: b}}, driverName: example.com, parameters: {a: b}}
    only: [metadata.generation]
  - patch: /apis/storage.k8s.io/v1/volumeattributesclasses/$NS-volumeattributesclasses/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/storage.k8s.io/v1/volumeattributesclasses/$NS-volumeattributesclasses
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/storage.k8s.io/v1/volumeattributesclasses?fieldSelector=spec.absent=1
  - patch: /apis/storage.k8s.io/v1/volumeattributesclasses/$NS-volumeattributesclasses?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/storage.k8s.io/v1/volumeattributesclasses/$NS-volumeattributesclasses-b?dryRun=All
    body: {metadata: {name: "$NS-volumeattributesclasses-b"}, driverName: example.com, parameters: {a: b}}
    only: []
  - post: /apis/storage.k8s.io/v1/volumeattributesclasses?dryRun=All
    body: {metadata: {name: "$NS-volumeattributesclasses.b"}, driverName: example.com, parameters: {a: b}}
    only: []
  - post: /apis/storage.k8s.io/v1/volumeattributesclasses?dryRun=All
    body: {metadata: {name: "A_b"}, driverName: example.com, parameters: {a: b}}
    only: []
  - delete: /apis/storage.k8s.io/v1/volumeattributesclasses/$NS-volumeattributesclasses
    only: [kind, metadata.finalizers]
  - post: /apis/storage.k8s.io/v1/csidrivers
    body: {metadata: {name: "$NS-csidrivers"}, spec: {}}
  - put: /apis/storage.k8s.io/v1/csidrivers/$NS-csidrivers
    body: {metadata: {name: "$NS-csidrivers", labels: {a: b}, annotations: {a: b}}, spec: {}}
    only: [metadata.generation]
  - patch: /apis/storage.k8s.io/v1/csidrivers/$NS-csidrivers/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/storage.k8s.io/v1/csidrivers/$NS-csidrivers
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/storage.k8s.io/v1/csidrivers?fieldSelector=spec.absent=1
  - patch: /apis/storage.k8s.io/v1/csidrivers/$NS-csidrivers?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/storage.k8s.io/v1/csidrivers/$NS-csidrivers-b?dryRun=All
    body: {metadata: {name: "$NS-csidrivers-b"}, spec: {}}
    only: []
  - post: /apis/storage.k8s.io/v1/csidrivers?dryRun=All
    body: {metadata: {name: "$NS-csidrivers.b"}, spec: {}}
    only: []
  - post: /apis/storage.k8s.io/v1/csidrivers?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {}}
    only: []
  - delete: /apis/storage.k8s.io/v1/csidrivers/$NS-csidrivers
    only: [kind, metadata.finalizers]
  - post: /apis/storage.k8s.io/v1/csinodes
    body: {metadata: {name: "$NS-csinodes"}, spec: {drivers: [{name: example.com, nodeID: x}]}}
  - put: /apis/storage.k8s.io/v1/csinodes/$NS-csinodes
    body: {metadata: {name: "$NS-csinodes", labels: {a: b}, annotations: {a: b}}, spec: {drivers: [{name: example.com, nodeID: x}]}}
    only: [metadata.generation]
  - patch: /apis/storage.k8s.io/v1/csinodes/$NS-csinodes/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/storage.k8s.io/v1/csinodes/$NS-csinodes
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/storage.k8s.io/v1/csinodes?fieldSelector=spec.absent=1
  - patch: /apis/storage.k8s.io/v1/csinodes/$NS-csinodes?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/storage.k8s.io/v1/csinodes/$NS-csinodes-b?dryRun=All
    body: {metadata: {name: "$NS-csinodes-b"}, spec: {drivers: [{name: example.com, nodeID: x}]}}
    only: []
  - post: /apis/storage.k8s.io/v1/csinodes?dryRun=All
    body: {metadata: {name: "$NS-csinodes.b"}, spec: {drivers: [{name: example.com, nodeID: x}]}}
    only: []
  - post: /apis/storage.k8s.io/v1/csinodes?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {drivers: [{name: example.com, nodeID: x}]}}
    only: []
  - delete: /apis/storage.k8s.io/v1/csinodes/$NS-csinodes
    only: [kind, metadata.finalizers]
  - post: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities
    body: {metadata: {name: "$NS-csistoragecapacities"}, storageClassName: s, capacity: 1Gi}
  - put: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities/$NS-csistoragecapacities
    body: {metadata: {name: "$NS-csistoragecapacities", labels: {a: b}, annotations: {a: b}}, storageClassName: s, capacity: 1Gi}
    only: [metadata.generation]
  - patch: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities/$NS-csistoragecapacities/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities/$NS-csistoragecapacities
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities?fieldSelector=spec.absent=1
  - patch: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities/$NS-csistoragecapacities?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities/$NS-csistoragecapacities-b?dryRun=All
    body: {metadata: {name: "$NS-csistoragecapacities-b"}, storageClassName: s, capacity: 1Gi}
    only: []
  - post: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities?dryRun=All
    body: {metadata: {name: "$NS-csistoragecapacities.b"}, storageClassName: s, capacity: 1Gi}
    only: []
  - post: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities?dryRun=All
    body: {metadata: {name: "A_b"}, storageClassName: s, capacity: 1Gi}
    only: []
  - delete: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities/$NS-csistoragecapacities
    only: [kind, metadata.finalizers]
  - post: /apis/storage.k8s.io/v1/volumeattachments
    body: {metadata: {name: "$NS-volumeattachments"}, spec: {attacher: example.com, nodeName: x, source: {persistentVolumeName: v}}}
  - put: /apis/storage.k8s.io/v1/volumeattachments/$NS-volumeattachments
    body: {metadata: {name: "$NS-volumeattachments", labels: {a: b}, annotations: {a: b}}, spec: {attacher: example.com, nodeName: x, source: {persistentVolumeName: v}}}
    only: [metadata.generation]
  - patch: /apis/storage.k8s.io/v1/volumeattachments/$NS-volumeattachments/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/storage.k8s.io/v1/volumeattachments/$NS-volumeattachments
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/storage.k8s.io/v1/volumeattachments?fieldSelector=spec.absent=1
  - patch: /apis/storage.k8s.io/v1/volumeattachments/$NS-volumeattachments?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/storage.k8s.io/v1/volumeattachments/$NS-volumeattachments-b?dryRun=All
    body: {metadata: {name: "$NS-volumeattachments-b"}, spec: {attacher: example.com, nodeName: x, source: {persistentVolumeName: v}}}
    only: []
  - post: /apis/storage.k8s.io/v1/volumeattachments?dryRun=All
    body: {metadata: {name: "$NS-volumeattachments.b"}, spec: {attacher: example.com, nodeName: x, source: {persistentVolumeName: v}}}
    only: []
  - post: /apis/storage.k8s.io/v1/volumeattachments?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {attacher: example.com, nodeName: x, source: {persistentVolumeName: v}}}
    only: []
  - delete: /apis/storage.k8s.io/v1/volumeattachments/$NS-volumeattachments
    only: [kind, metadata.finalizers]
  - post: /apis/scheduling.k8s.io/v1/priorityclasses
    body: {metadata: {name: "$NS-priorityclasses"}, value: 3}
  - put: /apis/scheduling.k8s.io/v1/priorityclasses/$NS-priorityclasses
    body: {metadata: {name: "$NS-priorityclasses", labels: {a: b}, annotations: {a: b}}, value: 3}
    only: [metadata.generation]
  - patch: /apis/scheduling.k8s.io/v1/priorityclasses/$NS-priorityclasses/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/scheduling.k8s.io/v1/priorityclasses/$NS-priorityclasses
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/scheduling.k8s.io/v1/priorityclasses?fieldSelector=spec.absent=1
  - patch: /apis/scheduling.k8s.io/v1/priorityclasses/$NS-priorityclasses?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/scheduling.k8s.io/v1/priorityclasses/$NS-priorityclasses-b?dryRun=All
    body: {metadata: {name: "$NS-priorityclasses-b"}, value: 3}
    only: []
  - post: /apis/scheduling.k8s.io/v1/priorityclasses?dryRun=All
    body: {metadata: {name: "$NS-priorityclasses.b"}, value: 3}
    only: []
  - post: /apis/scheduling.k8s.io/v1/priorityclasses?dryRun=All
    body: {metadata: {name: "A_b"}, value: 3}
    only: []
  - delete: /apis/scheduling.k8s.io/v1/priorityclasses/$NS-priorityclasses
    only: [kind, metadata.finalizers]
  - post: /apis/node.k8s.io/v1/runtimeclasses
    body: {metadata: {name: "$NS-runtimeclasses"}, handler: h}
  - put: /apis/node.k8s.io/v1/runtimeclasses/$NS-runtimeclasses
    body: {metadata: {name: "$NS-runtimeclasses", labels: {a: b}, annotations: {a: b}}, handler: h}
    only: [metadata.generation]
  - patch: /apis/node.k8s.io/v1/runtimeclasses/$NS-runtimeclasses/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/node.k8s.io/v1/runtimeclasses/$NS-runtimeclasses
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/node.k8s.io/v1/runtimeclasses?fieldSelector=spec.absent=1
  - patch: /apis/node.k8s.io/v1/runtimeclasses/$NS-runtimeclasses?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/node.k8s.io/v1/runtimeclasses/$NS-runtimeclasses-b?dryRun=All
    body: {metadata: {name: "$NS-runtimeclasses-b"}, handler: h}
    only: []
  - post: /apis/node.k8s.io/v1/runtimeclasses?dryRun=All
    body: {metadata: {name: "$NS-runtimeclasses.b"}, handler: h}
    only: []
  - post: /apis/node.k8s.io/v1/runtimeclasses?dryRun=All
    body: {metadata: {name: "A_b"}, handler: h}
    only: []
  - delete: /apis/node.k8s.io/v1/runtimeclasses/$NS-runtimeclasses
    only: [kind, metadata.finalizers]
  - post: /apis/resource.k8s.io/v1/deviceclasses
    body: {metadata: {name: "$NS-deviceclasses"}, spec: {}}
  - put: /apis/resource.k8s.io/v1/deviceclasses/$NS-deviceclasses
    body: {metadata: {name: "$NS-deviceclasses", labels: {a: b}, annotations: {a: b}}, spec: {}}
    only: [metadata.generation]
  - patch: /apis/resource.k8s.io/v1/deviceclasses/$NS-deviceclasses/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/resource.k8s.io/v1/deviceclasses/$NS-deviceclasses
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/resource.k8s.io/v1/deviceclasses?fieldSelector=spec.absent=1
  - patch: /apis/resource.k8s.io/v1/deviceclasses/$NS-deviceclasses?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/resource.k8s.io/v1/deviceclasses/$NS-deviceclasses-b?dryRun=All
    body: {metadata: {name: "$NS-deviceclasses-b"}, spec: {}}
    only: []
  - post: /apis/resource.k8s.io/v1/deviceclasses?dryRun=All
    body: {metadata: {name: "$NS-deviceclasses.b"}, spec: {}}
    only: []
  - post: /apis/resource.k8s.io/v1/deviceclasses?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {}}
    only: []
  - delete: /apis/resource.k8s.io/v1/deviceclasses/$NS-deviceclasses
    only: [kind, metadata.finalizers]
  - post: /apis/resource.k8s.io/v1/resourceslices
    body: {metadata: {name: "$NS-resourceslices"}, spec: {driver: example.com, nodeName: x, pool: {name: p, resourceSliceCount: 1}, devices: [{name: d}]}}
  - put: /apis/resource.k8s.io/v1/resourceslices/$NS-resourceslices
    body: {metadata: {name: "$NS-resourceslices", labels: {a: b}, annotations: {a: b}}, spec: {driver: example.com, nodeName: x, pool: {name: p, resourceSliceCount: 1}, devices: [{name: d}]}}
    only: [metadata.generation]
  - patch: /apis/resource.k8s.io/v1/resourceslices/$NS-resourceslices/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/resource.k8s.io/v1/resourceslices/$NS-resourceslices
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/resource.k8s.io/v1/resourceslices?fieldSelector=spec.absent=1
  - patch: /apis/resource.k8s.io/v1/resourceslices/$NS-resourceslices?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/resource.k8s.io/v1/resourceslices/$NS-resourceslices-b?dryRun=All
    body: {metadata: {name: "$NS-resourceslices-b"}, spec: {driver: example.com, nodeName: x, pool: {name: p, resourceSliceCount: 1}, devices: [{name: d}]}}
    only: []
  - post: /apis/resource.k8s.io/v1/resourceslices?dryRun=All
    body: {metadata: {name: "$NS-resourceslices.b"}, spec: {driver: example.com, nodeName: x, pool: {name: p, resourceSliceCount: 1}, devices: [{name: d}]}}
    only: []
  - post: /apis/resource.k8s.io/v1/resourceslices?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {driver: example.com, nodeName: x, pool: {name: p, resourceSliceCount: 1}, devices: [{name: d}]}}
    only: []
  - delete: /apis/resource.k8s.io/v1/resourceslices/$NS-resourceslices
    only: [kind, metadata.finalizers]
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims
    body: {metadata: {name: "$NS-resourceclaims"}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}
  - put: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/$NS-resourceclaims
    body: {metadata: {name: "$NS-resourceclaims", labels: {a: b}, annotations: {a: b}}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}
    only: [metadata.generation]
  - patch: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/$NS-resourceclaims/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/$NS-resourceclaims
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims?fieldSelector=spec.absent=1
  - patch: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/$NS-resourceclaims?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/$NS-resourceclaims-b?dryRun=All
    body: {metadata: {name: "$NS-resourceclaims-b"}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}
    only: []
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims?dryRun=All
    body: {metadata: {name: "$NS-resourceclaims.b"}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}
    only: []
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}
    only: []
  - delete: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/$NS-resourceclaims
    only: [kind, metadata.finalizers]
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates
    body: {metadata: {name: "$NS-resourceclaimtemplates"}, spec: {spec: {devices: {requests: [{name: r, firstAvailable: [{name: s, deviceClassName: c}]}]}}}}
  - put: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates/$NS-resourceclaimtemplates
    body: {metadata: {name: "$NS-resourceclaimtemplates", labels: {a: b}, annotations: {a: b}}, spec: {spec: {devices: {requests: [{name: r, firstAvailable: [{name: s, deviceClassName: c}]}]}}}}
    only: [metadata.generation]
  - patch: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates/$NS-resourceclaimtemplates/status
    body: {metadata: {labels: {c: d}, annotations: {c: d}}}
    only: [metadata.labels, metadata.annotations, metadata.generation]
  - get: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates/$NS-resourceclaimtemplates
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates?fieldSelector=spec.absent=1
  - patch: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates/$NS-resourceclaimtemplates?dryRun=All
    body: {metadata: {finalizers: [plain]}}
    only: []
  - put: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates/$NS-resourceclaimtemplates-b?dryRun=All
    body: {metadata: {name: "$NS-resourceclaimtemplates-b"}, spec: {spec: {devices: {requests: [{name: r, firstAvailable: [{name: s, deviceClassName: c}]}]}}}}
    only: []
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates?dryRun=All
    body: {metadata: {name: "$NS-resourceclaimtemplates.b"}, spec: {spec: {devices: {requests: [{name: r, firstAvailable: [{name: s, deviceClassName: c}]}]}}}}
    only: []
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates?dryRun=All
    body: {metadata: {name: "A_b"}, spec: {spec: {devices: {requests: [{name: r, firstAvailable: [{name: s, deviceClassName: c}]}]}}}}
    only: []
  - delete: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates/$NS-resourceclaimtemplates
    only: [kind, metadata.finalizers]
  - delete: /apis/scheduling.k8s.io/v1/priorityclasses/system-node-critical?dryRun=All
    only: []
  - get: /apis/scheduling.k8s.io/v1/priorityclasses/system-cluster-critical
    only: [value, description, metadata.generation]

- name: workloads-pod-fields
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p1}, spec: {containers: [{name: a, image: i}], dnsPolicy: Odd, hostname: A_b, subdomain: a.b, serviceAccountName: A_b, nodeName: A_b, activeDeadlineSeconds: 0, readinessGates: [{conditionType: "a b"}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p2}, spec: {containers: [{name: a, image: i}], dnsPolicy: None}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p3}, spec: {containers: [{name: a, image: i}], dnsPolicy: None, dnsConfig: {}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p4}, spec: {containers: [{name: a, image: i}], dnsConfig: {nameservers: [1.1.1.1, 1.1.1.2, 1.1.1.3, bad], searches: [".", a_b.c., _x.y, "A b"], options: [{value: x}]}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p5}, spec: {containers: [{name: a, image: i}], hostAliases: [{ip: bad, hostnames: [A_b]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p6}, spec: {containers: [{name: a, image: i}], nodeSelector: {"a b": "c d"}, schedulingGates: [{name: "a b"}, {name: g}, {name: g}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p7}, spec: {containers: [{name: a, image: i}], nodeName: x, schedulingGates: [{name: g}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p8}, spec: {containers: [{name: a, image: i}], hostPID: true, shareProcessNamespace: true}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p9}, spec: {containers: [{name: a, image: i}], hostUsers: false, hostNetwork: true, hostPID: true, hostIPC: true}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p10}, spec: {hostNetwork: true, containers: [{name: a, image: i, ports: [{containerPort: 80, hostPort: 81}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p11}, spec: {containers: [{name: a, image: i}], os: {name: plan9}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p12}, spec: {containers: [{name: a, image: i}], os: {}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p13}, spec: {os: {name: linux}, securityContext: {windowsOptions: {}}, containers: [{name: a, image: i, securityContext: {windowsOptions: {}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p14}, spec: {os: {name: windows}, hostPID: true, hostUsers: true, securityContext: {runAsUser: 1, fsGroup: 1, sysctls: [{name: a, value: b}]}, containers: [{name: a, image: i, securityContext: {privileged: false, capabilities: {}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p15}, spec: {containers: [{name: a, image: i}], tolerations: [{operator: Equal}, {key: "a b", operator: Odd, effect: Odd}, {key: a, operator: Exists, value: v}, {key: a, value: "b c", tolerationSeconds: 1}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p16}, spec: {containers: [{name: a, image: i}], resourceClaims: [{name: a}, {name: a, resourceClaimName: b, resourceClaimTemplateName: B}, {name: B, resourceClaimName: b}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p17}, spec: {containers: [{name: a, image: i}], ephemeralContainers: [{name: e, image: i}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p18}, spec: {containers: [{name: a, image: i}], terminationGracePeriodSeconds: -4}}
    only: [spec.terminationGracePeriodSeconds]
  - post: $CORE/pods
    body: {metadata: {name: p19}, spec: {containers: [{name: a, image: i}], hostnameOverride: x, serviceAccount: a, serviceAccountName: b}}
    only: [spec.hostnameOverride, spec.serviceAccount, spec.serviceAccountName]
  - post: $CORE/pods
    body: {metadata: {name: notes, annotations: {kubernetes.io/config.mirror: x, controller.kubernetes.io/pod-deletion-cost: "+1", seccomp.security.alpha.kubernetes.io/pod: odd, container.apparmor.security.beta.kubernetes.io/b: odd}}, spec: {containers: [{name: a, image: i}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: armor, annotations: {container.apparmor.security.beta.kubernetes.io/a: localhost/x}}, spec: {containers: [{name: a, image: i}]}}
    only: [metadata.annotations, spec.containers.0.securityContext]
  - patch: $CORE/pods/armor
    body: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: null}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: clash, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {containers: [{name: a, image: i, securityContext: {appArmorProfile: {type: RuntimeDefault}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: field}, spec: {securityContext: {appArmorProfile: {type: RuntimeDefault}}, containers: [{name: a, image: i}]}}
    only: [metadata.annotations]

- name: workloads-pod-containers
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p1}, spec: {containers: [{name: a, image: " i"}, {name: a, image: i}, {image: i}, {image: i}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p2}, spec: {containers: [{name: a, image: "Shop"}, {name: b, image: "a@sha256:0123456789012345678901234567890123456789012345678901234567890123"}, {name: c, image: "a:latest@sha256:0123456789012345678901234567890123456789012345678901234567890123"}, {name: d, image: "localhost:5000/a"}, {name: e, image: "a b"}, {name: f, image: "Host/a"}, {name: g, image: "a:latest@x"}]}}
    only: [spec.containers.*.imagePullPolicy]
  - post: $CORE/pods
    body: {metadata: {name: p3}, spec: {containers: [{name: a, image: i, imagePullPolicy: Odd, terminationMessagePolicy: Odd, restartPolicy: Always}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p4}, spec: {containers: [{name: a, image: i, ports: [{name: a, containerPort: 70000, hostPort: -1, protocol: X}, {name: a, containerPort: 1}, {name: "1", containerPort: 2}, {name: A--b, containerPort: 3}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p5}, spec: {containers: [{name: a, image: i, ports: [{containerPort: 1, hostPort: 5}]}, {name: b, image: i, ports: [{containerPort: 2, hostPort: 5}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p6}, spec: {containers: [{name: a, image: i, env: [{value: x}, {name: A, valueFrom: {}}, {name: B, valueFrom: {fieldRef: {}}}, {name: C, valueFrom: {fieldRef: {fieldPath: spec.odd}}}, {name: D, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p7}, spec: {containers: [{name: a, image: i, env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a b']"}}}, {name: B, valueFrom: {fieldRef: {fieldPath: "spec.nodeName['a']"}}}, {name: C, valueFrom: {fieldRef: {apiVersion: v2, fieldPath: metadata.name}}}, {name: D, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['A/b']"}}}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p8}, spec: {containers: [{name: a, image: i, env: [{name: A, valueFrom: {resourceFieldRef: {}}}, {name: B, valueFrom: {resourceFieldRef: {resource: cpu}}}, {name: C, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 2}}}, {name: D, valueFrom: {resourceFieldRef: {resource: limits.ephemeral-storage, divisor: 2}}}, {name: E, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 3}}}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p9}, spec: {containers: [{name: a, image: i, env: [{name: A, valueFrom: {secretKeyRef: {}}}, {name: B, valueFrom: {configMapKeyRef: {name: A_b, key: "a b"}, secretKeyRef: {name: s, key: k}}}, {name: C, valueFrom: {fileKeyRef: {volumeName: v, path: p, key: k}}}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p10}, spec: {containers: [{name: a, image: i, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]}]}}
    only: [spec.containers.0.env]
  - post: $CORE/pods
    body: {metadata: {name: p11}, spec: {containers: [{name: a, image: i, envFrom: [{}, {prefix: "a=", configMapRef: {}}, {configMapRef: {name: a}, secretRef: {name: A_b}}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p12}, spec: {containers: [{name: a, image: i, livenessProbe: {exec: {}, tcpSocket: {port: 1}, successThreshold: 2, initialDelaySeconds: -1, terminationGracePeriodSeconds: 0}, readinessProbe: {httpGet: {scheme: FTP, httpHeaders: [{name: "a b", value: c}]}, terminationGracePeriodSeconds: 1}, startupProbe: {grpc: {port: 0}, successThreshold: 3}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p13}, spec: {containers: [{name: a, image: i, livenessProbe: {tcpSocket: {port: "80"}}, readinessProbe: {httpGet: {port: ""}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p14}, spec: {containers: [{name: a, image: i, lifecycle: {postStart: {}, preStop: {sleep: {seconds: 31}}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p15}, spec: {containers: [{name: a, image: i, lifecycle: {postStart: {httpGet: {port: 1}}, preStop: {sleep: {seconds: 0}}, stopSignal: SIGTERM}}]}}
    only: [spec.containers.0.lifecycle]
  - post: $CORE/pods
    body: {metadata: {name: p16}, spec: {containers: [{name: a, image: i, restartPolicyRules: [{action: Restart}], lifecycle: {stopSignal: SIGTERM}}]}}
    only: [spec.containers]
  - post: $CORE/pods
    body: {metadata: {name: p17}, spec: {containers: [{name: a, image: i}], initContainers: [{name: b, image: i, livenessProbe: {exec: {command: [x]}}, lifecycle: {}, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}, {name: c, image: i, restartPolicy: Never}, {name: d, image: i, restartPolicy: Always, readinessProbe: {}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p18}, spec: {containers: [{name: a, image: i}], initContainers: [{name: b, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p19}, spec: {containers: [{name: a, image: i}], initContainers: [{name: b, image: i, restartPolicy: Never, readinessProbe: {}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p20}, spec: {containers: [{name: a, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: Odd}, {resourceName: cpu}, {resourceName: gpu, restartPolicy: NotRequired}, {}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p21}, spec: {restartPolicy: Never, containers: [{name: a, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p22}, spec: {containers: [{name: a, image: i, resources: {limits: {example.com/a: 1.5, "a b": 1, requests.example.com/a: 1, storage: 1, pods: 0.5}, requests: {example.com/a: 1}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p23}, spec: {containers: [{name: a, image: i, resources: {limits: {hugepages-2Mi: 3Mi}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p24}, spec: {containers: [{name: a, image: i, resources: {limits: {hugepages-x: 3Mi, cpu: 1}, requests: {hugepages-1Gi: 1Gi}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p25}, spec: {containers: [{name: a, image: i, resources: {claims: [{name: a}, {}, {name: a}]}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p26}, spec: {resourceClaims: [{name: c, resourceClaimName: c}], containers: [{name: a, image: i, resources: {claims: [{name: c, request: r}, {name: c, request: r}, {name: c}, {name: d, request: R}]}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p27}, spec: {resources: {limits: {cpu: 2, memory: 1Gi}}, containers: [{name: a, image: i, resources: {requests: {cpu: 1}}}]}}
    only: [spec.resources, status.qosClass]
  - post: $CORE/pods
    body: {metadata: {name: p28}, spec: {resources: {limits: {cpu: 1, ephemeral-storage: 1}, requests: {cpu: 1}, claims: [{name: a}]}, containers: [{name: a, image: i, resources: {limits: {cpu: 2}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p29}, spec: {resources: {limits: {cpu: 1, memory: 1Gi}}, containers: [{name: a, image: i}]}}
    only: [spec.resources, status.qosClass]
  - post: $CORE/pods
    body: {metadata: {name: p30}, spec: {containers: [{name: a, image: i, resources: {limits: {cpu: 0, memory: 0}}}]}}
    only: [status.qosClass]

- name: workloads-pod-security
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p1}, spec: {containers: [{name: a, image: i, securityContext: {privileged: true, allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}, runAsUser: -1, runAsGroup: 3000000000, procMount: Odd}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p2}, spec: {containers: [{name: a, image: i, securityContext: {procMount: Unmasked}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p3}, spec: {containers: [{name: a, image: i, securityContext: {seccompProfile: {}, appArmorProfile: {}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p4}, spec: {containers: [{name: a, image: i, securityContext: {seccompProfile: {type: Localhost}, appArmorProfile: {type: Localhost}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p5}, spec: {containers: [{name: a, image: i, securityContext: {seccompProfile: {type: Odd, localhostProfile: x}, appArmorProfile: {type: Unconfined, localhostProfile: x}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p6}, spec: {containers: [{name: a, image: i, securityContext: {seccompProfile: {type: Localhost, localhostProfile: /../x}, appArmorProfile: {type: Localhost, localhostProfile: " x"}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p7}, spec: {containers: [{name: a, image: i, securityContext: {windowsOptions: {hostProcess: true, runAsUserName: "", gmsaCredentialSpec: "", gmsaCredentialSpecName: A_b}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p8}, spec: {securityContext: {windowsOptions: {hostProcess: true}}, containers: [{name: a, image: i, securityContext: {windowsOptions: {hostProcess: false}}}, {name: b, image: i}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p9}, spec: {containers: [{name: a, image: i}], securityContext: {fsGroup: -1, runAsUser: -1, supplementalGroups: [-1], fsGroupChangePolicy: Odd, supplementalGroupsPolicy: Odd, seLinuxChangePolicy: Odd}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p10}, spec: {containers: [{name: a, image: i}], securityContext: {seLinuxChangePolicy: MountOption}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p11}, spec: {containers: [{name: a, image: i}], hostNetwork: true, hostIPC: true, securityContext: {sysctls: [{name: "", value: a}, {name: A, value: a}, {name: net.a, value: a}, {name: net.a, value: a}, {name: kernel/shmmax, value: a}]}}}
    only: []

- name: workloads-pod-volumes
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p1}, spec: {containers: [{name: a, image: i}], volumes: [{name: A_b}, {name: v}, {name: v}, {emptyDir: {sizeLimit: -1}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p2}, spec: {containers: [{name: a, image: i, volumeMounts: [{name: v, mountPath: /v}]}], volumes: [{name: v, secret: {}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p3}, spec: {containers: [{name: a, image: i}], volumes: [{name: a, hostPath: {}}, {name: b, hostPath: {path: /a/../b, type: Odd}}, {name: c, nfs: {}}, {name: d, persistentVolumeClaim: {claimName: ""}}, {name: e, configMap: {defaultMode: 512, items: [{}, {key: k, path: /a/../b, mode: -1}, {key: k, path: ..a}]}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p4}, spec: {containers: [{name: a, image: i}], volumes: [{name: a, downwardAPI: {items: [{path: a}, {path: b, fieldRef: {fieldPath: spec.nodeName}}, {path: c, resourceFieldRef: {resource: odd}}, {fieldRef: {fieldPath: metadata.name}, resourceFieldRef: {resource: limits.cpu}}]}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p5}, spec: {containers: [{name: a, image: i}], volumes: [{name: a, projected: {sources: [{}, {secret: {items: [{key: k, path: p}]}, configMap: {name: c, items: [{key: k, path: p}]}}, {serviceAccountToken: {path: "", expirationSeconds: 5}}, {downwardAPI: {items: [{path: p, fieldRef: {fieldPath: metadata.name}}]}}]}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p6}, spec: {containers: [{name: a, image: i}], volumes: [{name: a, csi: {driver: "", nodePublishSecretRef: {}}}, {name: b, csi: {driver: A_b}}, {name: c, ephemeral: {}}, {name: d, ephemeral: {volumeClaimTemplate: {metadata: {name: x, labels: {"a b": c}}, spec: {}}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p7}, spec: {containers: [{name: a, image: i, volumeMounts: [{name: a, mountPath: /a}]}], volumes: [{name: a, image: {reference: x}}]}}
    only: [spec.volumes, spec.containers]
  - post: $CORE/pods
    body: {metadata: {name: p8}, spec: {containers: [{name: a, image: i}], volumes: [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}, {name: b, projected: {sources: [{clusterTrustBundle: {name: x, path: p}}]}}, {name: c, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: metadata.labels}}]}}, {name: d, rbd: {monitors: [m], image: i}}, {name: e, gitRepo: {repository: r}}]}}
    only: [spec.volumes]
  - post: $CORE/pods
    body: {metadata: {name: p9}, spec: {volumes: [{name: a-volume, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}, {name: b, persistentVolumeClaim: {claimName: p9-a-volume}}], containers: [{name: a, image: i}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p10}, spec: {containers: [{name: a, image: i}], volumes: [{name: a, iscsi: {lun: 300}}, {name: b, glusterfs: {}}, {name: c, rbd: {}}, {name: d, cephfs: {}}, {name: e, awsElasticBlockStore: {partition: 300}}, {name: f, gcePersistentDisk: {}}, {name: g, cinder: {}}, {name: h, flexVolume: {}}, {name: i, azureFile: {}}, {name: j, azureDisk: {}}, {name: k, fc: {}}, {name: l, flocker: {}}, {name: m, vsphereVolume: {}}, {name: o, portworxVolume: {}}, {name: p, quobyte: {}}, {name: q, scaleIO: {}}, {name: r, storageos: {}}, {name: s, photonPersistentDisk: {}}, {name: t, gitRepo: {directory: /a}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p11}, spec: {volumes: [{name: v}], containers: [{name: a, image: i, volumeMounts: [{}, {name: v, mountPath: /a, subPath: /x}, {name: v, mountPath: /a, subPath: a, subPathExpr: ../b}, {name: v, mountPath: /b, mountPropagation: Bidirectional, recursiveReadOnly: Enabled}, {name: v, mountPath: /c, mountPropagation: Odd, recursiveReadOnly: Odd}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p12}, spec: {volumes: [{name: v}, {name: c, persistentVolumeClaim: {claimName: c}}], containers: [{name: a, image: i, volumeMounts: [{name: c, mountPath: /a}], volumeDevices: [{}, {name: v, devicePath: /a}, {name: c, devicePath: /a}, {name: c, devicePath: ../a}]}]}}
    only: []

- name: workloads-pod-placement
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p1}, spec: {containers: [{name: a, image: i}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}, preferredDuringSchedulingIgnoredDuringExecution: [{weight: 0, preference: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}}]}}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p2}, spec: {containers: [{name: a, image: i}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: "a b", operator: In}, {key: a, operator: Exists, values: ["x y"]}, {key: a, operator: Gt}, {key: a, operator: Odd}], matchFields: [{key: a, operator: Exists}, {key: metadata.name, operator: In, values: [A_b, c]}]}]}}}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p3}, spec: {containers: [{name: a, image: i}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{namespaces: [A_b], labelSelector: {matchExpressions: [{key: a, operator: In}]}, namespaceSelector: {matchLabels: {a: "b c"}}}]}, podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 101, podAffinityTerm: {topologyKey: "a b", matchLabelKeys: [a]}}]}}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: keys, labels: {a: b, c: d}}, spec: {containers: [{name: a, image: i}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: k, labelSelector: {}, matchLabelKeys: [a, x], mismatchLabelKeys: [c]}]}}, topologySpreadConstraints: [{maxSkew: 1, topologyKey: k, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [a]}]}}
    only: [spec.affinity, spec.topologySpreadConstraints]
  - post: $CORE/pods
    body: {metadata: {name: both, labels: {a: b}}, spec: {containers: [{name: a, image: i}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: k, labelSelector: {matchLabels: {a: b}}, matchLabelKeys: [a, "x y", z], mismatchLabelKeys: [z]}]}}, topologySpreadConstraints: [{maxSkew: 1, topologyKey: k, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}, matchLabelKeys: [a, "x y"]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p6}, spec: {containers: [{name: a, image: i}], topologySpreadConstraints: [{}, {maxSkew: 1, topologyKey: k, whenUnsatisfiable: ScheduleAnyway, minDomains: 0, nodeAffinityPolicy: Odd, matchLabelKeys: [a]}, {maxSkew: 1, topologyKey: k, whenUnsatisfiable: ScheduleAnyway, nodeTaintsPolicy: Odd}]}}
    only: []
  - post: $CORE/podtemplates
    body: {metadata: {name: "x7"}, template: {spec: {containers: [{name: a, image: i}], preemptionPolicy: Odd, priorityClassName: A_b, runtimeClassName: A_b, overhead: {cpu: -1}, ephemeralContainers: [{name: e, image: i}]}}}
    only: []

- name: workloads-pod-warnings
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p1}, spec: {containers: [{name: a, image: i}], nodeSelector: {beta.kubernetes.io/os: linux, node-role.kubernetes.io/master: ""}, affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: failure-domain.beta.kubernetes.io/zone, operator: In, values: ["a b"]}]}}]}, podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: beta.kubernetes.io/arch}]}}, topologySpreadConstraints: [{maxSkew: 1, topologyKey: beta.kubernetes.io/instance-type, whenUnsatisfiable: DoNotSchedule}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p2}, spec: {containers: [{name: a, image: i}], hostAliases: [{ip: 1.1.1.1}, {ip: 1.1.1.1}, {ip: "01.1.1.1"}], imagePullSecrets: [{}, {name: a}, {name: a}], dnsConfig: {nameservers: ["::ffff:1.1.1.1", "2001:DB8::1"]}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p3}, spec: {containers: [{name: a, image: i, env: [{name: A, value: a}, {name: A, value: b}, {name: A, value: "$(A)x"}, {name: B, value: "$(A)"}, {name: A, value: c}, {name: C}, {name: C}, {name: C, value: "$(C)"}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p4}, spec: {containers: [{name: a, image: i, ports: [{name: x, containerPort: 1}, {containerPort: 1}, {containerPort: 2, hostIP: 1.1.1.1}, {containerPort: 1, hostPort: 4}, {containerPort: 1, hostPort: 4, hostIP: 1.1.1.1}]}, {name: b, image: i, ports: [{name: x, containerPort: 3}, {containerPort: 1}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p5}, spec: {initContainers: [{name: b, image: i, ports: [{name: x, containerPort: 1}]}], containers: [{name: a, image: i, ports: [{name: x, containerPort: 1}]}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p6}, spec: {containers: [{name: a, image: i}], volumes: [{name: a, projected: {sources: [{}, {secret: {name: s, items: [{key: k, path: a}, {key: l, path: a/b}]}}]}}, {name: b, configMap: {name: c, items: [{key: k, path: a}, {key: l, path: a}]}}, {name: c, secret: {secretName: c, items: [{key: k, path: a/b}, {key: l, path: a}]}}, {name: d, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}, {path: a, fieldRef: {fieldPath: metadata.name}}]}}]}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, annotations: {scheduler.alpha.kubernetes.io/critical-pod: "", seccomp.security.alpha.kubernetes.io/pod: unconfined, container.seccomp.security.alpha.kubernetes.io/a: unconfined, container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {terminationGracePeriodSeconds: -1, containers: [{name: a, image: i}]}}}}
    only: [spec.template.spec.terminationGracePeriodSeconds]
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d
    body: {metadata: {labels: {a: b}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d
    body: {metadata: {annotations: {a: b}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d
    body: {spec: {replicas: 2}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/scale
    body: {spec: {replicas: 3}}
    only: []

- name: workloads-pod-updates
  steps:
  - post: $CORE/pods
    body: {metadata: {name: "p"}, spec: {containers: [{name: a, image: i, resources: {limits: {cpu: 1, memory: 1Gi}}}], initContainers: [{name: b, image: i, resources: {limits: {cpu: 1, memory: 1Gi}}}], activeDeadlineSeconds: 9}}
    only: []
  - patch: $CORE/pods/p
    body: {spec: {activeDeadlineSeconds: null}}
    only: []
  - patch: $CORE/pods/p
    body: {spec: {activeDeadlineSeconds: -1}}
    only: []
  - patch: $CORE/pods/p
    type: strategic
    body: {spec: {containers: [{name: a, image: ""}]}}
    only: []
  - patch: $CORE/pods/p
    type: strategic
    body: {spec: {containers: [{name: a, image: "i "}]}}
    only: []
  - patch: $CORE/pods/p
    type: json
    body: [{op: add, path: /spec/tolerations/-, value: {key: "a b"}}]
    only: []
  - patch: $CORE/pods/p
    body: {spec: {schedulingGates: [{name: g}], nodeSelector: {a: b}}}
    only: []
  - patch: $CORE/pods/p
    type: strategic
    body: {spec: {containers: [{name: a, resources: {limits: {memory: "1073741824"}}}]}}
    only: [metadata.generation]
  - patch: $CORE/pods/p
    type: strategic
    body: {spec: {containers: [{name: a, resources: {limits: {cpu: 2}}}]}}
    only: []
  - patch: $CORE/pods/p/resize
    type: strategic
    body: {metadata: {labels: {a: b}}, spec: {activeDeadlineSeconds: 1, containers: [{name: a, image: j, resources: {limits: {cpu: 2}, requests: {cpu: 2}}}]}}
    only: [metadata.labels, metadata.generation, spec.containers, spec.activeDeadlineSeconds, status]
  - patch: $CORE/pods/p/resize
    type: strategic
    body: {spec: {containers: [{name: a, resources: {limits: {cpu: 3}}}]}}
    only: []
  - patch: $CORE/pods/p/resize
    type: strategic
    body: {spec: {containers: [{name: a, resources: {limits: {ephemeral-storage: 1}}}]}}
    only: []
  - patch: $CORE/pods/p/resize
    type: strategic
    body: {spec: {containers: [{name: a, resources: {limits: {cpu: null}}}]}}
    only: []
  - patch: $CORE/pods/p/resize
    type: strategic
    body: {spec: {initContainers: [{name: b, resources: {limits: {cpu: 2}, requests: {cpu: 2}}}]}}
    only: []
  - patch: $CORE/pods/p/resize
    type: strategic
    body: {spec: {containers: [{name: c, image: i}]}}
    only: []
  - patch: $CORE/pods/p/resize
    type: json
    body: [{op: replace, path: /spec/containers/0/name, value: z}]
    only: []
  - patch: $CORE/pods/p/ephemeralcontainers
    type: strategic
    body: {metadata: {labels: {a: b}}, spec: {ephemeralContainers: [{name: e, image: i, targetContainerName: a}]}}
    only: [metadata.labels, metadata.generation, spec.ephemeralContainers]
  - patch: $CORE/pods/p/ephemeralcontainers
    type: strategic
    body: {spec: {ephemeralContainers: [{name: a, image: i, targetContainerName: x, ports: [{containerPort: 1}], resources: {limits: {cpu: 1}}, lifecycle: {}}]}}
    only: []
  - patch: $CORE/pods/p/ephemeralcontainers
    type: strategic
    body: {spec: {ephemeralContainers: [{name: e, image: j}]}}
    only: []
  - patch: $CORE/pods/p/ephemeralcontainers
    body: {spec: {ephemeralContainers: []}}
    only: []
  - patch: $CORE/pods/p
    body: {spec: {ephemeralContainers: []}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: "g"}, spec: {containers: [{name: a, image: i}], schedulingGates: [{name: a}, {name: b}], nodeSelector: {a: b}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}}}
    only: []
  - patch: $CORE/pods/g
    body: {spec: {schedulingGates: [{name: b}], nodeSelector: {c: d}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}, {key: b, operator: Exists}]}]}}}}}
    only: [metadata.generation]
  - patch: $CORE/pods/g
    body: {spec: {nodeSelector: {a: null}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: b, operator: Exists}]}]}}}}}
    only: []
  - patch: $CORE/pods/g
    body: {spec: {affinity: null}}
    only: []
  - get: $CORE/pods/g
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells, rows.*.conditions]

- name: workloads-pod-statuses
  steps:
  - post: $CORE/pods
    body: {metadata: {name: "p"}, spec: {restartPolicy: Never, readinessGates: [{conditionType: g}], initContainers: [{name: b, image: i}, {name: s, image: i, restartPolicy: Always}], containers: [{name: a, image: i}, {name: c, image: i}]}}
    only: []
  - patch: $CORE/pods/p/status
    body: {status: {podIPs: [{ip: 10.1.1.1}, {ip: 10.1.1.2}], hostIP: 10.1.1.3, hostIPs: [{ip: bad}], nominatedNodeName: A_b, observedGeneration: -1, conditions: [{type: "a b", status: "True", observedGeneration: -1}], resourceClaimStatuses: [{name: x, resourceClaimName: A_b}]}}
    only: []
  - patch: $CORE/pods/p/status
    body: {status: {hostIP: 10.1.1.3, podIPs: [{ip: "010.1.1.1"}], qosClass: null, observedGeneration: 1}}
    only: [status]
  - patch: $CORE/pods/p/status
    body: {status: {observedGeneration: null, initContainerStatuses: [{name: b, restartCount: 2, state: {running: {}}}]}}
    only: [status.observedGeneration]
  - get: $CORE/pods/p
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [rows.*.cells]
  - patch: $CORE/pods/p/status
    body: {status: {initContainerStatuses: [{name: b, state: {terminated: {exitCode: 0}}}, {name: s, restartCount: 1, state: {terminated: {exitCode: 3}}}]}}
    only: []
  - get: $CORE/pods/p
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [rows.*.cells]
  - patch: $CORE/pods/p/status
    body: {status: {phase: Running, conditions: [{type: g, status: "True"}], initContainerStatuses: [{name: b, restartCount: 5, state: {terminated: {exitCode: 0}}}, {name: s, restartCount: 1, started: true, ready: true, state: {running: {}}}], containerStatuses: [{name: a, state: {terminated: {reason: Completed, exitCode: 0}}}, {name: c, ready: true, restartCount: 2, state: {running: {}}}]}}
    only: []
  - get: $CORE/pods/p
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [rows.*.cells]
  - patch: $CORE/pods/p/status
    body: {status: {containerStatuses: [{name: a, state: {running: {}}}]}}
    only: []
  - patch: $CORE/pods/p/status
    body: {status: {phase: Failed, containerStatuses: [{name: a, state: {terminated: {reason: Completed, exitCode: 0}}}, {name: c, state: {terminated: {exitCode: 1, signal: 9}}}]}}
    only: []
  - get: $CORE/pods/p
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells, rows.*.conditions]
  - patch: $CORE/pods/p/status
    body: {status: {phase: Odd}}
    only: [status.phase]
  - get: $CORE/pods?fieldSelector=spec.hostNetwork=false,spec.schedulerName=default-scheduler,status.nominatedNodeName=,status.podIP!=
    only: [items.*.metadata.name]
  - get: $CORE/pods?fieldSelector=status.podIPs=
    only: [items.*.metadata.name]
  - get: $CORE/pods?fieldSelector=spec.host=x
    only: [items.*.metadata.name]

- name: workloads-pod-subresources
  steps:
  - post: $CORE/pods
    body: {metadata: {name: "p"}, spec: {containers: [{name: a, image: i}]}}
    only: []
  - post: $CORE/pods/p/binding
    body: {metadata: {name: other}, target: {name: x}}
    only: []
  - post: $CORE/pods/p/binding
    body: {metadata: {name: p}, target: {}}
    only: []
  - post: $CORE/pods/p/binding
    body: {metadata: {name: p, uid: other}, target: {name: x}}
    only: []
  - post: $CORE/pods/p/binding?dryRun=All
    body: {metadata: {name: p}, target: {name: x}}
  - post: $CORE/bindings
    body: {metadata: {name: p, labels: {a: b}}, target: {name: x}}
  - get: $CORE/pods/p
    only: [spec.nodeName, metadata.labels]
  - post: $CORE/pods/p/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: other}}
    only: []
  - post: $CORE/pods/p/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: p}, deleteOptions: {preconditions: {uid: other}}}
    only: []
  - post: $CORE/pods/p/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: p}, deleteOptions: {dryRun: [All]}}
  - get: $CORE/pods/p
    only: [metadata.deletionTimestamp, status.conditions.*.type]
  - post: $CORE/pods/p/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: p}, deleteOptions: {gracePeriodSeconds: 7}}
  - get: $CORE/pods/p
    only: [metadata.deletionGracePeriodSeconds, status.conditions.*.type]
  - post: $CORE/pods
    body: {metadata: {name: q, labels: {a: b}}, spec: {nodeName: x, containers: [{name: a, image: i}]}}
    only: []
  - patch: $CORE/pods/q/status
    body: {status: {phase: Running}}
    only: []
  - post: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets
    body: {metadata: {name: "a"}, spec: {minAvailable: 1, selector: {}}}
    only: []
  - post: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets
    body: {metadata: {name: "b"}, spec: {minAvailable: 1, selector: {matchLabels: {a: b}}, unhealthyPodEvictionPolicy: AlwaysAllow}}
    only: []
  - post: $CORE/pods/q/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: q}}
  - delete: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/a
    only: []
  - post: $CORE/pods/q/eviction?dryRun=All
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: q}}
  - patch: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/b
    body: {spec: {unhealthyPodEvictionPolicy: null}}
    only: []
  - patch: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/b/status
    body: {status: {observedGeneration: 2, disruptionsAllowed: 1}}
    only: []
  - post: $CORE/pods/q/eviction
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: q}}
  - get: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/b
    only: [status]
  - get: $CORE/pods/absent/log
    only: []

- name: workloads-service-rules
  steps:
  - post: $CORE/services
    body: {metadata: {name: "x1"}, spec: {type: Odd, sessionAffinity: Odd, selector: {"a b": c}, ports: [{name: A_b, port: 0, targetPort: "a b", appProtocol: "a b"}], internalTrafficPolicy: Odd, externalTrafficPolicy: Local, trafficDistribution: Odd}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x2"}, spec: {ports: [{port: 1}], externalIPs: [bad, 127.0.0.1, 0.0.0.0, 169.254.0.1], externalTrafficPolicy: Odd, healthCheckNodePort: 30001, loadBalancerClass: a, allocateLoadBalancerNodePorts: true, loadBalancerSourceRanges: [bad]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x3"}, spec: {ports: [{port: 1}], sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x4"}, spec: {ports: [{port: 1}], clusterIP: bad}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x5"}, spec: {ports: [{port: 1}], clusterIPs: [10.0.0.150]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x6"}, spec: {ports: [{port: 1}], clusterIP: 10.0.0.150, clusterIPs: [10.0.0.151, 10.0.0.152]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x7"}, spec: {ports: [{port: 1}], ipFamilies: [IPv6]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x8"}, spec: {ports: [{port: 1}], ipFamilies: [IPv4, IPv4, Odd], ipFamilyPolicy: Odd}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x9"}, spec: {ports: [{port: 1}], ipFamilies: [IPv4, IPv6]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x10"}, spec: {ports: [{port: 1}], ipFamilyPolicy: RequireDualStack}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x11"}, spec: {ports: [{port: 1}], ipFamilyPolicy: PreferDualStack}}
    only: [spec.ipFamilies, spec.ipFamilyPolicy]
  - post: $CORE/services
    body: {metadata: {name: "x12"}, spec: {ports: [{port: 1}], clusterIP: "2001:db8::1"}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x13"}, spec: {ports: [{port: 1}], clusterIP: 10.0.0.150, ipFamilies: [IPv6]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x14"}, spec: {ports: [{port: 1}], clusterIP: 10.0.0.0}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x15"}, spec: {ports: [{port: 1}], clusterIP: 10.0.0.1}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x16"}, spec: {clusterIP: None, ipFamilyPolicy: SingleStack, ipFamilies: [IPv6], sessionAffinity: ClientIP, externalIPs: [192.0.2.1], loadBalancerIP: 192.0.2.2}}
    only: [spec]
  - post: $CORE/services
    body: {metadata: {name: "x17"}, spec: {type: ExternalName, externalName: A_b., clusterIP: None, ipFamilies: [IPv4], ipFamilyPolicy: SingleStack}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x18"}, spec: {type: ExternalName, externalName: a.b., externalIPs: [192.0.2.1], internalTrafficPolicy: Local}}
    only: [spec]
  - post: $CORE/services
    body: {metadata: {name: "x19"}, spec: {ports: [{port: 1}], externalName: a, trafficDistribution: PreferSameNode}}
    only: [spec.externalName]
  - post: $CORE/services
    body: {metadata: {name: "x20"}, spec: {type: LoadBalancer, clusterIP: None, ports: [{port: 1}], loadBalancerClass: "a b"}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x21"}, spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: 30051}, {name: b, port: 2, nodePort: 30051}]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x22"}, spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: 30052}, {name: b, port: 1, protocol: UDP}]}}
    only: [spec.ports]
  - post: $CORE/services
    body: {metadata: {name: "x23"}, spec: {type: NodePort, ports: [{name: a, port: 1, nodePort: 30053}, {name: b, port: 1, nodePort: 30053}]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "x24"}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30052, ports: [{port: 1}]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: notes, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "bad, 10.0.0.0/8"}}, spec: {ports: [{port: 1}]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: hints, annotations: {service.kubernetes.io/topology-aware-hints: auto}}, spec: {type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.1/8, " 10.0.0.0/8"], ports: [{port: 1}]}}
    only: []

- name: workloads-service-updates
  steps:
  - post: $CORE/services
    body: {metadata: {name: "s"}, spec: {type: LoadBalancer, clusterIP: 10.0.0.160, externalTrafficPolicy: Local, healthCheckNodePort: 30061, allocateLoadBalancerNodePorts: false, loadBalancerClass: a, externalIPs: [192.0.2.9], ports: [{name: a, port: 1}, {name: b, port: 2, nodePort: 30062}]}}
    only: [spec]
  - get: $CORE/services/s
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells, rows.*.conditions]
  - patch: $CORE/services/s
    body: {spec: {healthCheckNodePort: 30063, loadBalancerClass: b}}
    only: []
  - patch: $CORE/services/s
    body: {spec: {healthCheckNodePort: null, clusterIP: null, clusterIPs: null, ipFamilies: null, ipFamilyPolicy: null, ports: [{name: b, port: 3}]}}
    only: [spec]
  - patch: $CORE/services/s
    body: {spec: {ports: [{name: a, port: 0}]}}
    only: []
  - patch: $CORE/services/s
    body: {spec: {clusterIP: None}}
    only: []
  - patch: $CORE/services/s
    body: {spec: {ipFamilies: [IPv6]}}
    only: []
  - patch: $CORE/services/s
    body: {spec: {ipFamilyPolicy: PreferDualStack}}
    only: [spec.ipFamilies]
  - patch: $CORE/services/s/status
    body: {status: {loadBalancer: {ingress: [{ip: bad, ipMode: Odd}, {hostname: 1.1.1.1, ipMode: VIP}]}, conditions: [{type: "a b"}]}}
    only: []
  - patch: $CORE/services/s/status
    body: {status: {loadBalancer: {ingress: [{hostname: b}, {ip: 192.0.2.1}]}}}
    only: []
  - get: $CORE/services/s
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [rows.*.cells]
  - patch: $CORE/services/s
    body: {spec: {type: NodePort, ports: [{port: 3, nodePort: 30065}]}}
    only: [spec, status]
  - patch: $CORE/services/s/status
    body: {status: {loadBalancer: {ingress: [{hostname: b}]}}}
    only: []
  - patch: $CORE/services/s
    body: {spec: {type: ClusterIP, ports: [{port: 1, nodePort: 30064}]}}
    only: []
  - patch: $CORE/services/s
    body: {spec: {type: ExternalName, externalName: a}}
    only: [spec]
  - patch: $CORE/services/s
    body: {spec: {type: ClusterIP, externalName: null, clusterIP: 10.0.0.161}}
    only: [spec]
  - post: $CORE/services
    body: {metadata: {name: "h"}, spec: {clusterIP: None}}
    only: []
  - patch: $CORE/services/h
    body: {spec: {selector: {a: b}}}
    only: [spec]
  - patch: $CORE/services/h
    body: {spec: {clusterIP: 10.0.0.162, ports: [{port: 1}]}}
    only: []
  - get: $CORE/services?fieldSelector=spec.type=ClusterIP,spec.clusterIP=None
    only: [items.*.metadata.name]
  - post: $CORE/endpoints
    body: {metadata: {name: "x21"}, subsets: [{}, {addresses: [{ip: bad, hostname: A_b, nodeName: A_b}], notReadyAddresses: [{ip: 127.0.0.1}], ports: [{port: 0, protocol: X}, {name: A_b, port: 1}]}]}
    only: []
  - post: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices
    body: {metadata: {name: "x22"}, addressType: IPv4, endpoints: [{addresses: [bad, 127.0.0.1, "010.1.1.1"], hostname: A_b, nodeName: A_b, hints: {forZones: [{name: a}, {name: a}, {name: "a b"}]}}], ports: [{name: A_b, port: 0, protocol: X, appProtocol: "a b"}]}
    only: []
  - post: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices
    body: {metadata: {name: "x23"}, addressType: FQDN, endpoints: [{addresses: [a, A_b.c]}]}
    only: []
  - post: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices
    body: {metadata: {name: "x24"}, addressType: FQDN, endpoints: [{addresses: [a.b]}]}
    only: []
  - post: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices
    body: {metadata: {name: "x25"}, addressType: IPv6, endpoints: [{addresses: [10.1.1.1, bad]}]}
    only: []
  - post: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices
    body: {metadata: {name: "e"}, addressType: IPv4}
    only: []
  - patch: /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/e
    body: {ports: [{name: A_b}]}
    only: []
  - post: /apis/networking.k8s.io/v1/servicecidrs
    body: {metadata: {name: "$NS-28"}, spec: {cidrs: [10.5.0.1/24, bad]}}
    only: []
  - post: /apis/networking.k8s.io/v1/servicecidrs
    body: {metadata: {name: "$NS-29"}, spec: {}}
    only: []
  - post: /apis/networking.k8s.io/v1/ipaddresses
    body: {metadata: {name: "192.0.2.78"}, spec: {parentRef: {group: A_b}}}
    only: []

- name: workloads-apps-rules
  steps:
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: "x1"}, spec: {selector: {matchExpressions: [{key: a, operator: Odd}]}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: "x2"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, strategy: {type: Odd}, minReadySeconds: 700, revisionHistoryLimit: -1}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: "x3"}, spec: {selector: {matchLabels: {a: b}}, strategy: {rollingUpdate: {maxSurge: -1, maxUnavailable: "101%"}}, template: {metadata: {labels: {a: b}, annotations: {"a b": c}}, spec: {activeDeadlineSeconds: 1, containers: [{name: a, image: " i"}, {name: b}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: "x4"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, strategy: {rollingUpdate: {maxSurge: "x", maxUnavailable: "1"}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: "x5"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {hostNetwork: true, containers: [{name: a, image: i, ports: [{containerPort: 1}]}]}}}}
    only: [spec.template.spec.containers.0.ports]
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: "d"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d
    body: {spec: {replicas: -1}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/status
    body: {status: {replicas: -1, unavailableReplicas: -1, updatedReplicas: 1, observedGeneration: -1, collisionCount: -1}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/status
    body: {status: {collisionCount: 2, terminatingReplicas: 1}}
    only: [status]
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/status
    body: {status: {collisionCount: 1}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/replicasets
    body: {metadata: {name: "x11"}, spec: {minReadySeconds: -1, selector: {}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/replicasets
    body: {metadata: {name: "r"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/replicasets/r
    body: {spec: {replicas: -1, selector: {matchLabels: {c: d}}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/replicasets/r/status
    body: {status: {fullyLabeledReplicas: 1, readyReplicas: 1, availableReplicas: 2}}
    only: []
  - post: $CORE/replicationcontrollers
    body: {metadata: {name: "x15"}, spec: {replicas: -1, minReadySeconds: -1, template: {spec: {restartPolicy: Never, activeDeadlineSeconds: 1, containers: [{name: a, image: i}]}}}}
    only: []
  - post: $CORE/replicationcontrollers
    body: {metadata: {name: "r"}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - patch: $CORE/replicationcontrollers/r
    body: {spec: {selector: {a: c}}}
    only: []
  - get: $CORE/replicationcontrollers?fieldSelector=status.replicas=0
    only: [items.*.metadata.name]
  - post: /apis/apps/v1/namespaces/$NS/daemonsets
    body: {metadata: {name: "x19"}, spec: {}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/daemonsets
    body: {metadata: {name: "x20"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, updateStrategy: {rollingUpdate: {maxUnavailable: 0}}, minReadySeconds: -1, revisionHistoryLimit: -1}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/daemonsets
    body: {metadata: {name: "x21"}, spec: {selector: {}, updateStrategy: {type: Odd}, template: {spec: {restartPolicy: Never, activeDeadlineSeconds: 1, containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/daemonsets
    body: {metadata: {name: d, annotations: {deprecated.daemonset.template.generation: "5"}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, updateStrategy: {type: OnDelete}}}
    only: [metadata.annotations, spec.updateStrategy]
  - patch: /apis/apps/v1/namespaces/$NS/daemonsets/d
    body: {metadata: {annotations: null}}
    only: [metadata.annotations]
  - patch: /apis/apps/v1/namespaces/$NS/daemonsets/d
    body: {spec: {minReadySeconds: -1}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/daemonsets/d/status
    body: {status: {numberReady: -1}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/controllerrevisions
    body: {metadata: {name: "x26"}, revision: -1}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/controllerrevisions
    body: {metadata: {name: "x27"}, data: [1]}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/controllerrevisions
    body: {metadata: {name: "c"}, revision: 1, data: {a: 1}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/controllerrevisions/c
    body: {revision: 2, data: {a: 2}}
    only: []

- name: workloads-statefulset-rules
  steps:
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "x1"}, spec: {}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "x2"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, serviceName: A_b, podManagementPolicy: Odd, updateStrategy: {type: Odd}, ordinals: {start: -1}, replicas: -1, persistentVolumeClaimRetentionPolicy: {whenDeleted: Odd}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "x3"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, updateStrategy: {rollingUpdate: {partition: -1}}, volumeClaimTemplates: [{metadata: {name: v}, spec: {}}]}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "x4"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, activeDeadlineSeconds: 1, containers: [{name: A_b, volumeMounts: [{name: v, mountPath: /v}, {name: w, mountPath: /w}]}], volumes: [{name: A_b}]}}, volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "x5"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, volumeClaimTemplates: [{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "x6"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, revisionHistoryLimit: -1, updateStrategy: {type: RollingUpdate}}}
    only: [spec.updateStrategy]
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "s"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, updateStrategy: {rollingUpdate: {maxUnavailable: 2}}, volumeClaimTemplates: [{apiVersion: x, kind: X, metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0.1Gi}}}}]}}
    only: [spec.updateStrategy, spec.volumeClaimTemplates]
  - patch: /apis/apps/v1/namespaces/$NS/statefulsets/s
    body: {spec: {replicas: -1, template: {spec: {containers: [{name: A_b}]}}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/statefulsets/s
    body: {spec: {selector: {matchLabels: {c: d}}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/statefulsets/s/status
    body: {status: {readyReplicas: 1, currentReplicas: 1, updatedReplicas: -1, availableReplicas: 2}}
    only: []

- name: workloads-job-rules
  steps:
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x1"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, parallelism: -1, completions: -1, activeDeadlineSeconds: -1, backoffLimit: -1, ttlSecondsAfterFinished: -1, completionMode: Odd, managedBy: x, podReplacementPolicy: Odd}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x2"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, backoffLimitPerIndex: 1, maxFailedIndexes: 1, successPolicy: {rules: [{succeededCount: 1}]}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x3"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, completionMode: Indexed, completions: 2, parallelism: 100001, maxFailedIndexes: 3}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x4"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, completionMode: Indexed, completions: 100001, parallelism: 10001, backoffLimitPerIndex: 1}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x5"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, completionMode: Indexed, completions: 5, successPolicy: {rules: [{}, {succeededIndexes: "1-9"}, {succeededIndexes: "2,1"}, {succeededIndexes: "1-2", succeededCount: 6}, {succeededIndexes: x}, {succeededIndexes: 1-2-3}]}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x6"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, completionMode: Indexed, completions: 5, successPolicy: {}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x7"}, spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: a, image: i}]}}, podReplacementPolicy: TerminatingOrFailed, podFailurePolicy: {rules: [{}, {action: FailIndex, onExitCodes: {containerName: x, operator: In, values: [2, 0, 2]}, onPodConditions: [{type: "a b", status: Odd}]}, {action: Odd, onExitCodes: {}}]}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x8"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
    only: [spec.podFailurePolicy, spec.podReplacementPolicy]
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x9"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, selector: {matchLabels: {a: b}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x10"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, manualSelector: true}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "x11"}, spec: {template: {metadata: {labels: {job-name: other}}, spec: {restartPolicy: Odd, containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "a-name-that-is-longer-than-the-sixty-three-characters-of-a-label-value"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "a.b"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, completionMode: Indexed, completions: 2}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "own"}, spec: {template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: [metadata.labels]
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: same, labels: {a: b}}, spec: {template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: [metadata.labels]
  - patch: /apis/batch/v1/namespaces/$NS/jobs/own
    body: {spec: {parallelism: -1, completionMode: Indexed, managedBy: a.b/c, backoffLimitPerIndex: 1}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/own
    body: {spec: {selector: {matchLabels: {a: b}}}}
    only: []
  - put: /apis/batch/v1/namespaces/$NS/jobs/own
    body: {metadata: {name: own}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "i"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, completionMode: Indexed, completions: 3, parallelism: 3}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/i
    body: {spec: {completions: 4}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/i
    body: {spec: {completions: 4, parallelism: 4}}
    only: [metadata.generation]
  - patch: /apis/batch/v1/namespaces/$NS/jobs/i/status
    body: {status: {active: -1, ready: 2, completedIndexes: "9", failedIndexes: "x", completionTime: "2022-01-01T00:00:00Z", startTime: "2022-01-02T00:00:00Z", uncountedTerminatedPods: {succeeded: ["", a], failed: [a]}}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/i/status
    body: {status: {startTime: "2022-01-02T00:00:00Z", terminating: 1, uncountedTerminatedPods: {failed: [a]}, conditions: [{type: Complete, status: "True"}, {type: Failed, status: "True"}, {type: FailureTarget, status: "True"}, {type: SuccessCriteriaMet, status: "True"}]}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/i/status
    body: {status: {startTime: "2022-01-02T00:00:00Z", failed: 2, succeeded: 2, conditions: [{type: FailureTarget, status: "True"}]}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/i/status
    body: {status: {startTime: "2022-01-03T00:00:00Z", failed: 1, succeeded: 1, conditions: []}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/i/status
    body: {status: {startTime: null}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/own/status
    body: {status: {completedIndexes: "0"}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/own/status
    body: {status: {startTime: "2022-01-02T00:00:00Z", completionTime: "2022-01-03T00:00:00Z", conditions: [{type: Complete, status: "True"}, {type: SuccessCriteriaMet, status: "True"}]}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/own/status
    body: {status: {completionTime: "2022-01-04T00:00:00Z"}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/own/status
    body: {status: {completionTime: null, conditions: []}}
    only: []
  - delete: /apis/batch/v1/namespaces/$NS/jobs/own?propagationPolicy=Background
    only: [kind]
  - delete: /apis/batch/v1/namespaces/$NS/jobs?dryRun=All
    only: [kind]
  - post: /apis/batch/v1/namespaces/$NS/cronjobs
    body: {metadata: {name: "x33"}, spec: {}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/cronjobs
    body: {metadata: {name: "x34"}, spec: {schedule: "* * *", timeZone: "", startingDeadlineSeconds: -1, failedJobsHistoryLimit: -1, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, selector: {matchLabels: {a: b}}, manualSelector: true, backoffLimitPerIndex: 1}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/cronjobs
    body: {metadata: {name: "x35"}, spec: {schedule: "@daily", timeZone: Local, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/cronjobs
    body: {metadata: {name: "x36"}, spec: {schedule: "@every 1h", timeZone: Europe/Paris, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, podReplacementPolicy: Failed, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: A}]}]}}}}}
    only: [spec.jobTemplate.spec.podFailurePolicy]
  - post: /apis/batch/v1/namespaces/$NS/cronjobs
    body: {metadata: {name: "c"}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/cronjobs/c
    body: {spec: {jobTemplate: {spec: {parallelism: -1}}}}
    only: []

- name: workloads-storage-rules
  steps:
  - post: $CORE/persistentvolumeclaims
    body: {metadata: {name: "x1"}, spec: {accessModes: [Odd], storageClassName: A_b, volumeMode: Odd, volumeAttributesClassName: A_b, selector: {matchLabels: {a: "b c"}}, resources: {requests: {storage: -1}}}}
    only: []
  - post: $CORE/persistentvolumeclaims
    body: {metadata: {name: "x2"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: a}}}
    only: [spec]
  - post: $CORE/persistentvolumeclaims
    body: {metadata: {name: "x3"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: Odd, name: a}}}
    only: [spec]
  - post: $CORE/persistentvolumeclaims
    body: {metadata: {name: "x4"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {apiGroup: a.b, kind: Odd, name: a}}}
    only: [spec]
  - post: $CORE/persistentvolumeclaims
    body: {metadata: {name: "x5"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {apiGroup: a.b, kind: Odd, name: a, namespace: x}}}
    only: [spec]
  - post: $CORE/persistentvolumeclaims
    body: {metadata: {name: "x6"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {kind: Odd, name: ""}, dataSource: {kind: PersistentVolumeClaim, name: a}}}
    only: []
  - post: $CORE/persistentvolumeclaims
    body: {metadata: {name: c, annotations: {volume.beta.kubernetes.io/storage-class: a}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0.1Gi}}}}
    only: []
  - patch: $CORE/persistentvolumeclaims/c
    body: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: b}}}
    only: []
  - patch: $CORE/persistentvolumeclaims/c
    body: {spec: {storageClassName: b}}
    only: []
  - patch: $CORE/persistentvolumeclaims/c
    body: {spec: {storageClassName: a}}
    only: [spec.storageClassName]
  - patch: $CORE/persistentvolumeclaims/c
    body: {spec: {volumeMode: Block, accessModes: [Odd], volumeAttributesClassName: a}}
    only: []
  - patch: $CORE/persistentvolumeclaims/c/status
    body: {status: {capacity: {storage: -1}, allocatedResources: {storage: -1, odd: 1}, allocatedResourceStatuses: {storage: Odd}}}
    only: []
  - post: /api/v1/persistentvolumes
    body: {metadata: {name: "$NS-13"}, spec: {}}
    only: []
  - post: /api/v1/persistentvolumes
    body: {metadata: {name: "$NS-14"}, spec: {accessModes: [Odd], capacity: {storage: 0, cpu: -1}, persistentVolumeReclaimPolicy: Odd, storageClassName: A_b, local: {path: ../a}, nfs: {server: s, path: /}, volumeAttributesClassName: ""}}
    only: []
  - post: /api/v1/persistentvolumes
    body: {metadata: {name: "$NS-15"}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, local: {path: ../a}}}
    only: []
  - post: /api/v1/persistentvolumes
    body: {metadata: {name: "$NS-16"}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, csi: {nodePublishSecretRef: {}, nodeStageSecretRef: {}}, nodeAffinity: {}}}
    only: []
  - post: /api/v1/persistentvolumes
    body: {metadata: {name: "$NS"}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, persistentVolumeReclaimPolicy: Recycle, hostPath: {path: /a}, claimRef: {namespace: a, name: b}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]}}}}
    only: []
  - patch: /api/v1/persistentvolumes/$NS
    body: {spec: {hostPath: {path: /b}, volumeMode: Block, nodeAffinity: null, accessModes: [Odd]}}
    only: []
  - patch: /api/v1/persistentvolumes/$NS/status
    body: {status: {phase: Bound, lastPhaseTransitionTime: null}}
    only: [status]
  - post: /apis/storage.k8s.io/v1/storageclasses
    body: {metadata: {name: "$NS-20"}, provisioner: "A b", volumeBindingMode: Odd, parameters: {"": a}, allowedTopologies: [{matchLabelExpressions: [{key: "a b"}, {key: a, values: [x, x]}, {key: a, values: [z]}]}]}
    only: []
  - post: /apis/storage.k8s.io/v1/storageclasses
    body: {metadata: {name: "$NS"}, provisioner: a}
    only: []
  - patch: /apis/storage.k8s.io/v1/storageclasses/$NS
    body: {provisioner: "a b"}
    only: []
  - post: /apis/storage.k8s.io/v1/volumeattributesclasses
    body: {metadata: {name: "$NS-23"}, driverName: ""}
    only: []
  - post: /apis/storage.k8s.io/v1/volumeattributesclasses
    body: {metadata: {name: "$NS"}, driverName: a, parameters: {a: b}}
    only: []
  - patch: /apis/storage.k8s.io/v1/volumeattributesclasses/$NS
    body: {driverName: b, parameters: {a: ""}}
    only: []
  - post: /apis/storage.k8s.io/v1/csidrivers
    body: {metadata: {name: "$NS-26"}, spec: {fsGroupPolicy: Odd, volumeLifecycleModes: [Odd], tokenRequests: [{audience: a, expirationSeconds: 1}, {audience: a}]}}
    only: []
  - post: /apis/storage.k8s.io/v1/csidrivers
    body: {metadata: {name: "$NS"}, spec: {}}
    only: []
  - patch: /apis/storage.k8s.io/v1/csidrivers/$NS
    body: {spec: {podInfoOnMount: true}}
    only: [metadata.generation]
  - patch: /apis/storage.k8s.io/v1/csidrivers/$NS
    body: {spec: {attachRequired: false, volumeLifecycleModes: [Ephemeral]}}
    only: []
  - post: /apis/storage.k8s.io/v1/csinodes
    body: {metadata: {name: "$NS-30"}, spec: {drivers: [{name: A_b, nodeID: "", topologyKeys: ["a b", c, c], allocatable: {count: -1}}, {name: A_b, nodeID: a}]}}
    only: []
  - post: /apis/storage.k8s.io/v1/csinodes
    body: {metadata: {name: "$NS"}, spec: {drivers: [{name: a, nodeID: a}]}}
    only: []
  - patch: /apis/storage.k8s.io/v1/csinodes/$NS
    body: {spec: {drivers: [{name: a, nodeID: b}]}}
    only: []
  - post: /apis/storage.k8s.io/v1/volumeattachments
    body: {metadata: {name: "$NS-33"}, spec: {}}
    only: []
  - post: /apis/storage.k8s.io/v1/volumeattachments
    body: {metadata: {name: "$NS"}, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
    only: []
  - patch: /apis/storage.k8s.io/v1/volumeattachments/$NS
    body: {spec: {nodeName: b}}
    only: []
  - post: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities
    body: {metadata: {name: "x36"}, capacity: -1}
    only: []
  - post: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities
    body: {metadata: {name: "c"}, storageClassName: a}
    only: []
  - patch: /apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities/c
    body: {storageClassName: b, nodeTopology: {}}
    only: []

- name: workloads-cluster-rules
  steps:
  - post: /api/v1/nodes
    body: {metadata: {name: "$NS-1"}, spec: {podCIDRs: [9.0.0.0/8, 10.0.0.0/8, 11.0.0.0/8], taints: [{key: "a b", value: "c d"}, {key: a, effect: NoSchedule}, {key: a, effect: NoSchedule}]}, status: {capacity: {cpu: -1, pods: 0.5}}}
    only: []
  - post: /api/v1/nodes
    body: {metadata: {name: $NS, labels: {node-role.kubernetes.io/b: "", kubernetes.io/role: a}}, spec: {providerID: a, podCIDRs: [10.0.0.1/8], externalID: x}}
    only: [spec.podCIDR, spec.externalID]
  - patch: /api/v1/nodes/$NS
    body: {spec: {providerID: b, externalID: z}}
    only: []
  - patch: /api/v1/nodes/$NS/status
    body: {status: {capacity: {cpu: -1}, addresses: [{type: A, address: a}, {type: A, address: a}]}}
    only: []
  - patch: /api/v1/nodes/$NS/status
    body: {status: {phase: Running, conditions: [{type: Ready, status: Unknown}]}}
    only: [status.phase]
  - get: /api/v1/nodes/$NS
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [rows.*.cells]
  - post: /apis/scheduling.k8s.io/v1/priorityclasses
    body: {metadata: {name: "$NS-7"}, value: 1, preemptionPolicy: Odd}
    only: []
  - post: /apis/scheduling.k8s.io/v1/priorityclasses
    body: {metadata: {name: "$NS"}, value: 1}
    only: []
  - patch: /apis/scheduling.k8s.io/v1/priorityclasses/$NS
    body: {description: x}
    only: [metadata.generation]
  - post: /apis/node.k8s.io/v1/runtimeclasses
    body: {metadata: {name: "$NS-10"}, handler: A_b, overhead: {podFixed: {cpu: -1}}, scheduling: {nodeSelector: {"a b": c}, tolerations: [{key: a}, {key: a}]}}
    only: []
  - post: /apis/node.k8s.io/v1/runtimeclasses
    body: {metadata: {name: "$NS"}, handler: a}
    only: []
  - patch: /apis/node.k8s.io/v1/runtimeclasses/$NS
    body: {handler: B}
    only: []
  - post: $CORE/limitranges
    body: {metadata: {name: "x13"}, spec: {limits: [{type: Odd}, {type: Pod, default: {cpu: 1}, defaultRequest: {cpu: 1}, max: {gpu: 1}}, {type: Pod}, {type: PersistentVolumeClaim}]}}
    only: []
  - post: $CORE/limitranges
    body: {metadata: {name: "x14"}, spec: {limits: [{type: Container, min: {cpu: 5, memory: 1}, max: {cpu: 2, memory: 2}, default: {cpu: 3, a.b/c: 2}, defaultRequest: {cpu: 4, a.b/c: 1}, maxLimitRequestRatio: {cpu: 0.5, memory: 3}}]}}
    only: []
  - post: $CORE/resourcequotas
    body: {metadata: {name: "x15"}, spec: {hard: {odd: 1, pods: 0.5, cpu: -1, count/a.b: 1, storage: 1, secrets: 1}, scopes: [Odd, BestEffort, NotBestEffort]}}
    only: []
  - post: $CORE/resourcequotas
    body: {metadata: {name: "x16"}, spec: {scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: In}, {scopeName: PriorityClass, operator: Exists, values: [a]}, {scopeName: Odd, operator: Odd}]}}}
    only: []
  - post: $CORE/resourcequotas
    body: {metadata: {name: "q"}, spec: {hard: {requests.cpu: 2, limits.cpu: 1, memory: 2, limits.memory: 1}}}
    only: []
  - patch: $CORE/resourcequotas/q
    body: {spec: {scopes: [Terminating], hard: {odd: 1}}}
    only: []
  - patch: $CORE/resourcequotas/q/status
    body: {status: {used: {odd: -1}}}
    only: []
  - post: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets
    body: {metadata: {name: "x20"}, spec: {minAvailable: -1, unhealthyPodEvictionPolicy: Odd, selector: {matchLabels: {a: "b c"}}}}
    only: []
  - post: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets
    body: {metadata: {name: "b"}, spec: {}}
    only: []
  - patch: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/b/status
    body: {status: {currentHealthy: -1, conditions: [{type: "a b", status: Odd, reason: "a b", observedGeneration: -1}, {type: a}, {type: a}]}}
    only: []

- name: workloads-network-rules
  steps:
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses
    body: {metadata: {name: "x1"}, spec: {ingressClassName: A_b, defaultBackend: {}, tls: [{hosts: ["*", A_b], secretName: A_b}], rules: [{host: "a.*.b", http: {}}, {host: A_b}]}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses
    body: {metadata: {name: "x2"}, spec: {rules: [{http: {paths: [{path: "/a//b/..", pathType: Prefix, backend: {service: {name: "1", port: {}}}}, {path: a, pathType: ImplementationSpecific, backend: {resource: {apiGroup: A_b}}}, {pathType: Odd, backend: {service: {port: {number: 70000}}}}, {pathType: Exact, backend: {service: {name: a, port: {name: A_b}}, resource: {}}}]}}]}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses
    body: {metadata: {name: both, annotations: {kubernetes.io/ingress.class: a}}, spec: {ingressClassName: b, rules: [{}]}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses
    body: {metadata: {name: i, annotations: {kubernetes.io/ingress.class: a}}, spec: {rules: [{host: a}, {}, {host: "*.b"}, {host: c}, {host: d}]}}
    only: []
  - patch: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/i
    body: {spec: {tls: [{secretName: A_b}]}}
    only: []
  - patch: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/i/status
    body: {status: {loadBalancer: {ingress: [{ip: bad}, {hostname: 1.1.1.1}]}}}
    only: []
  - get: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/i
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [rows.*.cells]
  - post: /apis/networking.k8s.io/v1/ingressclasses
    body: {metadata: {name: "$NS-8"}, spec: {controller: a, parameters: {scope: Namespace}}}
    only: []
  - post: /apis/networking.k8s.io/v1/ingressclasses
    body: {metadata: {name: "$NS-9"}, spec: {controller: "A_b/c d", parameters: {kind: a, name: b, namespace: c}}}
    only: []
  - post: /apis/networking.k8s.io/v1/ingressclasses
    body: {metadata: {name: "$NS"}, spec: {controller: a/b}}
    only: []
  - patch: /apis/networking.k8s.io/v1/ingressclasses/$NS
    body: {spec: {controller: c}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies
    body: {metadata: {name: "x12"}, spec: {policyTypes: [Odd], podSelector: {matchLabels: {a: "b c"}}, egress: [{ports: [{protocol: X, port: 0}, {endPort: 1}, {port: a, endPort: 1}, {port: 1, endPort: 70000}], to: [{ipBlock: {}}, {ipBlock: {cidr: bad}}, {ipBlock: {cidr: 10.0.0.0/8, except: [bad, 10.0.0.0/8]}, podSelector: {}}]}]}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies
    body: {metadata: {name: "x"}, spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.1/8}}]}]}}
    only: []
  - patch: /apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/x
    body: {spec: {policyTypes: [Ingress, Egress, Egress]}}
    only: []

- name: workloads-autoscaler-rules
  steps:
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "x1"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, minReplicas: 0, metrics: [{}, {type: Odd}, {type: Pods}, {type: Pods, pods: {}, resource: {}}]}}
    only: []
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "x2"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, metrics: [{type: Object, object: {}}, {type: External, external: {metric: {name: a/b}, target: {type: Value, value: 0, averageValue: -1}}}, {type: ContainerResource, containerResource: {name: odd, target: {type: Utilization, averageUtilization: 0, averageValue: 1}}}, {type: External, external: {}}]}}
    only: []
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "x3"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, behavior: {scaleUp: {stabilizationWindowSeconds: 4000, selectPolicy: Odd, policies: [{}, {type: Pods, value: 1, periodSeconds: 2000}]}, scaleDown: {stabilizationWindowSeconds: -1}}}}
    only: []
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "x4"}, spec: {maxReplicas: 1, scaleTargetRef: {apiVersion: a/b/c, kind: a/b, name: ".."}}}
    only: []
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "x5"}, spec: {maxReplicas: 1, scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: a}}}
    only: []
  - post: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "x6"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, targetCPUUtilizationPercentage: 0}}
    only: []
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "h"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, behavior: {scaleUp: {tolerance: 1}}, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}, {type: Pods, pods: {metric: {name: m, selector: {matchLabels: {a: b}}}, target: {type: AverageValue, averageValue: 2}}}, {type: Object, object: {describedObject: {apiVersion: v1, kind: K, name: o}, metric: {name: m}, target: {type: AverageValue, averageValue: 3}}}, {type: External, external: {metric: {name: m}, target: {type: Value, value: 4}}}, {type: ContainerResource, containerResource: {name: memory, container: c, target: {type: AverageValue, averageValue: 1Gi}}}]}}
    only: [spec]
  - patch: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/h/status
    body: {status: {currentReplicas: 2, conditions: [{type: AbleToScale, status: "True", reason: R}], currentMetrics: [{type: Resource, resource: {name: cpu, current: {averageUtilization: 20, averageValue: 5m}}}, {type: Pods, pods: {metric: {name: m}, current: {averageValue: 1}}}, {type: Object, object: {describedObject: {kind: K, name: o}, metric: {name: m}, current: {value: 1}}}, {type: External, external: {metric: {name: m}, current: {averageValue: 1}}}, {type: ContainerResource, containerResource: {name: memory, container: c, current: {averageValue: 1}}}]}}
    only: []
  - get: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/h
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells, rows.*.conditions]
  - get: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/h
  - patch: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/h
    body: {spec: {maxReplicas: 4}}
    only: [spec]
  - get: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/h
  - get: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/h
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [rows.*.cells]
  - patch: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/h/status
    body: {status: {desiredReplicas: -1}}
    only: []
  - post: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: damaged, annotations: {autoscaling.alpha.kubernetes.io/metrics: "[", autoscaling.alpha.kubernetes.io/behavior: "{}"}}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: [metadata.annotations, spec]

- name: workloads-device-rules
  steps:
  - post: /apis/resource.k8s.io/v1/deviceclasses
    body: {metadata: {name: "$NS-1"}, spec: {selectors: [{}], config: [{}, {opaque: {driver: A_b}}]}}
    only: []
  - post: /apis/resource.k8s.io/v1/deviceclasses
    body: {metadata: {name: "$NS"}, spec: {}}
    only: []
  - patch: /apis/resource.k8s.io/v1/deviceclasses/$NS
    body: {spec: {selectors: [{cel: {expression: "true"}}]}}
    only: [metadata.generation]
  - post: /apis/resource.k8s.io/v1/resourceslices
    body: {metadata: {name: "$NS-4"}, spec: {}}
    only: []
  - post: /apis/resource.k8s.io/v1/resourceslices
    body: {metadata: {name: "$NS-5"}, spec: {driver: a, nodeName: a, allNodes: true, pool: {name: A_b, generation: -1, resourceSliceCount: 1}, devices: [{name: A_b, attributes: {a: {}, b: {int: 1, bool: true}}}, {name: a}, {name: a}]}}
    only: []
  - post: /apis/resource.k8s.io/v1/resourceslices
    body: {metadata: {name: "$NS"}, spec: {driver: a, nodeName: $NS, pool: {name: a, resourceSliceCount: 1}}}
    only: []
  - get: /apis/resource.k8s.io/v1/resourceslices?fieldSelector=spec.nodeName=$NS,spec.driver=a
    only: [items.*.metadata.name]
  - patch: /apis/resource.k8s.io/v1/resourceslices/$NS
    body: {spec: {driver: b, nodeName: b, pool: {name: b}}}
    only: []
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims
    body: {metadata: {name: "x9"}, spec: {devices: {requests: [{name: A_b}, {name: a, exactly: {allocationMode: All, count: 1}}, {name: a, exactly: {deviceClassName: a, count: -1}}, {name: b, exactly: {deviceClassName: a, allocationMode: Odd}}], constraints: [{requests: [x], matchAttribute: a.b/c}]}}}
    only: []
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims
    body: {metadata: {name: "c"}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: a}}]}}}
    only: []
  - patch: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c
    body: {spec: {devices: {requests: []}}}
    only: []
  - patch: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status
    body: {status: {reservedFor: [{}]}}
    only: []
  - patch: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status
    body: {status: {allocation: {devices: {results: [{request: r, driver: a, pool: a, device: a}]}}, reservedFor: [{resource: pods, name: a, uid: a}]}}
    only: []
  - get: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [rows.*.cells]

- name: workloads-switched-off
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p1}, spec: {containers: [{name: a, image: i, restartPolicy: Never}], initContainers: [{name: b, image: i, restartPolicy: Odd}]}}
    only: [spec.containers, spec.initContainers]
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: "x2"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {hostnameOverride: x, containers: [{name: a, image: i, restartPolicy: Never}], volumes: [{name: a, image: {reference: x}}]}}}}
    only: [spec.template]
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims
    body: {metadata: {name: "x3"}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: a, tolerations: [{key: a}], capacity: {requests: {a: 1}}}}]}}}
    only: [spec]
  - post: /apis/resource.k8s.io/v1/resourceslices
    body: {metadata: {name: "$NS-4"}, spec: {driver: a, nodeName: a, pool: {name: a, resourceSliceCount: 1}, devices: [{name: a, taints: [{key: a, effect: NoSchedule}], capacity: {a: {value: 1, requestPolicy: {default: 1}}}}]}}
    only: [spec]
  - post: /apis/storage.k8s.io/v1/csidrivers
    body: {metadata: {name: "$NS-5"}, spec: {nodeAllocatableUpdatePeriodSeconds: 20}}
    only: [spec]
  - post: $CORE/pods
    body: {metadata: {name: "p"}, spec: {containers: [{name: a, image: i}]}}
    only: []
  - patch: $CORE/pods/p/status
    body: {status: {resize: Odd, containerStatuses: [{name: a, allocatedResourcesStatus: [{name: a.b/c}], stopSignal: SIGTERM, user: {linux: {uid: 1, gid: 1}}, allocatedResources: {cpu: "0.0001"}, resources: {}, volumeMounts: [{name: a, mountPath: b}]}]}}
    only: [status]

- name: workloads-repeats
  steps:
  - post: $CORE/pods
    body: {metadata: {name: "p"}, spec: {containers: [{name: a, image: i}]}}
    only: []
  - patch: $CORE/pods/p
    body: {metadata: {labels: {a: "b c"}, annotations: {"a b": c}}}
    only: []
  - patch: $CORE/pods/p/status
    body: {metadata: {labels: {a: "b c"}}}
    only: []
  - patch: $CORE/pods/p
    body: {metadata: {finalizers: ["a b/c"]}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: "d"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d
    body: {metadata: {labels: {a: "b c"}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d
    type: strategic
    body: {spec: {template: {spec: {containers: [{name: a, resources: {limits: {memory: 1Ki}}}]}}}}
    only: [metadata.generation]
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d
    type: strategic
    body: {spec: {template: {spec: {containers: [{name: a, resources: {limits: {memory: 1024}}}]}}}}
    only: [metadata.generation]
  - post: $CORE/services
    body: {metadata: {name: "s"}, spec: {clusterIP: None}}
    only: []
  - patch: $CORE/services/s
    body: {metadata: {labels: {a: "b c"}}}
    only: []
  - patch: $CORE/services/s
    body: {spec: {selector: {a: "b c"}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "j"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/j
    body: {metadata: {labels: {a: "b c"}}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/j
    body: {spec: {template: {metadata: {labels: {job-name: null}}}}}
    only: []
  - post: $CORE/persistentvolumeclaims
    body: {metadata: {name: "c"}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
    only: []
  - patch: $CORE/persistentvolumeclaims/c
    body: {metadata: {labels: {a: "b c"}}}
    only: []
  - patch: $CORE/persistentvolumeclaims/c
    body: {spec: {resources: {requests: {storage: "1073741824"}}}}
    only: [spec.resources]
  - patch: $CORE/persistentvolumeclaims/c
    body: {spec: {storageClassName: a}}
    only: [spec.storageClassName]
  - patch: $CORE/persistentvolumeclaims/c
    body: {spec: {storageClassName: null}}
    only: []
  - post: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses
    body: {metadata: {name: "i"}, spec: {rules: [{}]}}
    only: []
  - patch: /apis/networking.k8s.io/v1/namespaces/$NS/ingresses/i
    body: {spec: {rules: []}}
    only: []
  - post: $CORE/endpoints
    body: {metadata: {name: "e"}, subsets: []}
    only: []
  - patch: $CORE/endpoints/e
    body: {subsets: [{}]}
    only: []
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers
    body: {metadata: {name: "h"}, spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}}}
    only: []
  - patch: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers/h
    body: {spec: {scaleTargetRef: {apiVersion: ""}}}
    only: []
  - post: $CORE/limitranges
    body: {metadata: {name: "l"}, spec: {limits: []}}
    only: [spec]
  - post: $CORE/podtemplates
    body: {metadata: {name: "t"}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}
    only: []
  - patch: $CORE/podtemplates/t
    body: {template: {spec: {containers: []}}}
    only: []
  - post: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets
    body: {metadata: {name: "b"}, spec: {}}
    only: []
  - patch: /apis/policy/v1/namespaces/$NS/poddisruptionbudgets/b
    body: {spec: {minAvailable: -1}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "s"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
    only: []
  - put: /apis/apps/v1/namespaces/$NS/statefulsets/s
    body: {metadata: {name: s}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}, volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1073741824"}}}}]}}
    only: [metadata.generation]
  - patch: /apis/apps/v1/namespaces/$NS/statefulsets/s
    body: {spec: {template: {spec: {hostname: A_b, subdomain: A_b}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {generateName: a.b-}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {generateName: j-}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}
    only: [metadata.name, spec.template.metadata.labels]
  - post: $CORE/pods
    body: {metadata: {name: mirror, annotations: {kubernetes.io/config.mirror: x}}, spec: {nodeName: x, containers: [{name: a, image: i}]}}
    only: []
  - patch: $CORE/pods/mirror
    body: {metadata: {annotations: null}}
    only: []
  - patch: $CORE/pods/mirror/ephemeralcontainers
    type: strategic
    body: {spec: {ephemeralContainers: [{name: e, image: i}]}}
    only: []
  - patch: $CORE/pods/mirror/resize
    type: strategic
    body: {spec: {containers: [{name: a, resources: {requests: {cpu: 1}}}]}}
    only: []
  - delete: $CORE/pods/mirror?gracePeriodSeconds=-5
    only: [metadata.deletionGracePeriodSeconds]
  - post: $CORE/pods/mirror/binding
    body: {metadata: {name: mirror}, target: {name: x}}
    only: []
  - delete: $CORE/services?dryRun=All
    only: [kind]
  - post: $CORE/pods
    body: {metadata: {name: "held"}, spec: {containers: [{name: a, image: i}], volumes: [{name: t, projected: {sources: [{serviceAccountToken: {path: t}}]}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: "odd"}, spec: {containers: [{name: a, image: i}], imagePullSecrets: [{name: A_b}, {name: " a"}], hostAliases: [{ip: 1.1.1.1, hostnames: [a.]}], schedulerName: "A b"}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: "small"}, spec: {containers: [{name: a, image: i, resources: {requests: {memory: 100m, cpu: 1Gi}, limits: {ephemeral-storage: 0.5}}, livenessProbe: {httpGet: {port: 1, path: "a b", host: "A b"}, failureThreshold: -1}}]}}
    only: []
  - post: $CORE/services
    body: {metadata: {name: "udp"}, spec: {type: LoadBalancer, ports: [{name: a, port: 1}, {name: b, port: 1, protocol: UDP}], loadBalancerIP: bad}}
    only: [spec.loadBalancerIP]
  - post: $CORE/services
    body: {metadata: {name: "name"}, spec: {ports: [{name: a-name-that-is-longer-than-fifteen, port: 1, targetPort: "8080"}]}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/cronjobs
    body: {metadata: {name: "tz"}, spec: {schedule: "CRON_TZ=UTC 0 0 * * *", timeZone: UTC, jobTemplate: {metadata: {labels: {a: "b c"}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}}}}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "big"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, completions: 100001, parallelism: 10001, completionMode: Indexed}}
    only: []
  - post: /apis/batch/v1/namespaces/$NS/jobs
    body: {metadata: {name: "zero"}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: i}]}}, activeDeadlineSeconds: 0, completions: 0, parallelism: 0, managedBy: example.com/x}}
    only: []
  - patch: /apis/batch/v1/namespaces/$NS/jobs/zero/status
    body: {status: {conditions: [{type: Complete, status: "True"}]}}
    only: []

- name: workloads-apparmor
  steps:
  - post: $CORE/pods
    body: {metadata: {name: same, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {containers: [{name: a, image: i, securityContext: {appArmorProfile: {type: Unconfined}}}]}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: whole, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {containers: [{name: a, image: i}], securityContext: {appArmorProfile: {type: Unconfined}}}}
    only: [spec.containers.0.securityContext]
  - post: $CORE/pods
    body: {metadata: {name: refused, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {containers: [{name: a, image: i}], hostname: A_b}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: blank, annotations: {container.apparmor.security.beta.kubernetes.io/a: ""}}, spec: {containers: [{name: a, image: i}]}}
    only: []
  - post: $CORE/podtemplates
    body: {metadata: {name: "x5"}, template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {containers: [{name: a, image: i, securityContext: {appArmorProfile: {type: Unconfined}}}]}}}
    only: []
  - post: $CORE/podtemplates
    body: {metadata: {name: "x6"}, template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {containers: [{name: a, image: i}], securityContext: {appArmorProfile: {type: Unconfined}}}}}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p7}, spec: {resources: {}, containers: [{name: a, image: i, resources: {requests: {cpu: 1}}}]}}
    only: [status.qosClass, spec.resources]
  - post: /apis/apps/v1/namespaces/$NS/statefulsets
    body: {metadata: {name: "x8"}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b, c: "d e"}, annotations: {"a b": c}}, spec: {containers: [{name: a, image: i}]}}}}
    only: []
