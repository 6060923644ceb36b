# The life of a definition, and how its kind is served.

- name: crdx-create-reply
  managedFields: true
  steps:
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, status: {storedVersions: [v9], acceptedNames: {plural: x, kind: X}, conditions: [{type: Established, status: "True"}]}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [metadata, status, spec]
  - get: $CRDS/gears.$GROUP
    after: 2
    only: [metadata, status]
  - get: $CRDS/gears.$GROUP
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells.0]
  - delete: $CRDS/gears.$GROUP?dryRun=All
    only: [metadata, status]
  - delete: $CRDS/gears.$GROUP
    only: [metadata, status]

- name: crdx-dry-run
  steps:
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [status]
  - get: $CRDS/gears.$GROUP
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP, finalizers: [plain]}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [metadata.finalizers]
  - put: $CRDS/gears.$GROUP
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}}
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cogs.$GROUP}}
  - patch: $CRDS/gears.$GROUP
    type: strategic
    body: {spec: {names: {shortNames: [g]}}}
    only: [spec.names]
  - get: $CRDS?fieldSelector=spec.group=x

- name: crdx-deletion-events
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - get: $CRDS/widgets.$GROUP
    save: {RV: metadata.resourceVersion}
    only: [kind]
  - create: {spec: {}}
    only: [spec]
  - delete: $CRDS/widgets.$GROUP?propagationPolicy=Foreground
    only: [metadata.finalizers, metadata.generation, metadata.deletionGracePeriodSeconds]
  - watch: $CRDS?watch=1&resourceVersion=$RV&fieldSelector=metadata.name=widgets.$GROUP
    events: 3
    only: [events.*.type, events.*.object.metadata.finalizers, events.*.object.status.conditions.2.reason, events.*.object.status.conditions.2.message]

- name: crdx-held-by-finalizer
  steps:
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP, finalizers: [example.com/hold]}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/gears.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - delete: $CRDS/gears.$GROUP
    only: [metadata.finalizers]
  - get: $CRDS/gears.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message, metadata.finalizers]
  - get: /apis/$GROUP/v1
    only: [resources.*.verbs]
  - delete: $CRDS/gears.$GROUP
    only: [kind, metadata.finalizers, metadata.generation, metadata.deletionGracePeriodSeconds]
  - patch: $CRDS/gears.$GROUP
    body: {metadata: {finalizers: null}}
    only: [kind]
  - get: $CRDS/gears.$GROUP

- name: crdx-terminating
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - create: {metadata: {finalizers: [example.com/hold]}}
    only: [kind]
  - delete: $CRDS/widgets.$GROUP
    only: [kind]
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - get: /apis/$GROUP/v1
    only: [resources.*.verbs]
  - patch: $W/w
    body: {spec: {a: 1}}
    only: [spec]
  - patch: $W/new?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: new}}
    only: [kind]
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {names: {shortNames: [w]}}}
    only: [spec.names]
  - patch: $W/w
    body: {metadata: {finalizers: null}}
    only: [kind]

- name: crdx-name-conflicts
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {names: {shortNames: [cogs, wd]}}}
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cogs.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: cogs, kind: Cog}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/cogs.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: axles.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: axles, kind: Axle, singular: widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/axles.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: belts.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: belts, kind: Belt, listKind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/belts.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pins.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: pins, kind: Pin, shortNames: [wd, widget, ok, wd], categories: [all]}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/pins.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - patch: $CRDS/pins.$GROUP
    body: {spec: {names: {kind: Peg}, scope: Cluster}}
    only: [spec.scope]
  - get: $CRDS/pins.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - patch: $CRDS/pins.$GROUP
    body: {spec: {names: {plural: pegs}}}
    only: [spec.scope]
  - delete: $CRDS/belts.$GROUP
    only: [kind]
  - get: $CRDS/belts.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - delete: $CRDS/widgets.$GROUP
    only: [kind]
  - get: $CRDS/cogs.$GROUP
    after: 6
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - get: $CRDS/axles.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]

- name: crdx-own-names
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {names: {shortNames: [widget]}}}
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {names: {shortNames: [widget, widgets]}}}
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {names: {shortNames: [widget]}}}
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, spec: {names: {categories: [c]}}}
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]

- name: crdx-approval
  steps:
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$NS.k8s.io, annotations: {api-approved.kubernetes.io: "unapproved, trial"}}, spec: {group: $NS.k8s.io, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/gears.$NS.k8s.io
    after: 2
    only: [spec.group]
  - patch: $CRDS/gears.$NS.k8s.io/status
    body: {status: {conditions: null}}
    only: [status.conditions]
  - patch: $CRDS/gears.$NS.k8s.io
    body: {metadata: {annotations: {api-approved.kubernetes.io: "https://example.com/1"}}}
    only: [spec.group]
  - get: $CRDS/gears.$NS.k8s.io
    after: 2
    only: [status.conditions.*.type, status.conditions.*.reason, status.conditions.*.status, status.conditions.*.message]
  - patch: $CRDS/gears.$NS.k8s.io
    body: {metadata: {annotations: {api-approved.kubernetes.io: "unapproved"}}}
    only: [spec.group]
  - get: $CRDS/gears.$NS.k8s.io
    after: 2
    only: [status.conditions.*.type, status.conditions.*.reason, status.conditions.*.status, status.conditions.*.message]
  - patch: $CRDS/gears.$NS.k8s.io
    body: {metadata: {annotations: {api-approved.kubernetes.io: "/path"}}}
    only: [spec.group]
  - patch: $CRDS/gears.$NS.k8s.io
    body: {metadata: {annotations: {api-approved.kubernetes.io: ""}}}
    only: [spec.group]

- name: crdx-status-writes
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - patch: $CRDS/widgets.$GROUP/status
    body: {status: {storedVersions: []}}
    only: [status.storedVersions]
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {names: {categories: [a]}}}
    only: [status.storedVersions]
  - patch: $CRDS/widgets.$GROUP/status
    body: {status: {storedVersions: [v1, v9]}}
    only: [status.storedVersions]
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {names: {categories: [b]}}}
    only: [status.storedVersions]
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - patch: $CRDS/widgets.$GROUP/status
    body: {status: {acceptedNames: {kind: "9", plural: A}}}
    only: [status.storedVersions]
  - patch: $CRDS/widgets.$GROUP/status
    body: {metadata: {labels: {a: b}, annotations: {c: d}, finalizers: [example.com/x]}}
    only: [metadata.labels, metadata.annotations, metadata.finalizers]
  - patch: $CRDS/widgets.$GROUP/status
    body: {status: {conditions: [{type: Mine, status: Odd}]}}
    only: [status.conditions]
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - get: $W
    only: [kind]

- name: crdx-client-config
  steps:
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: null}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: ""}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "http://u:p@127.0.0.1/x"}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1/%zz"}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1", service: {name: a, namespace: b}}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {}}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b, port: 0}}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b, port: 70000, path: "ab//C_/"}}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: A_, namespace: b, path: "//"}}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b, path: x}}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [V1, "", v1], clientConfig: {url: "https://127.0.0.1"}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: None, webhook: {}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Odd, webhook: {conversionReviewVersions: [v1]}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.conversion]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, preserveUnknownFields: true, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1"}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, preserveUnknownFields: true, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: x}, b: {}}}}}]}}
    only: [spec.names]
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, preserveUnknownFields: true, versions: [{name: v1, served: true, storage: true}]}}
    only: [spec.names]

- name: crdx-ca-bundle
  steps:
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: Cg==}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/gears.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - get: /apis/$GROUP/v1
    only: [kind]
  - patch: $CRDS/gears.$GROUP
    body: {spec: {conversion: {webhook: {clientConfig: {caBundle: $CA}}}}}
    only: [kind]
  - get: $CRDS/gears.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - patch: $CRDS/gears.$GROUP
    body: {spec: {conversion: {webhook: {clientConfig: {caBundle: Cg==}}}}}
    only: [kind]
  - patch: $CRDS/gears.$GROUP
    body: {spec: {conversion: {webhook: {clientConfig: {caBundle: null}}}}}
    only: [kind]

- name: crdx-selectable-versions
  steps:
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, selectableFields: [{jsonPath: ".a"}], schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, m: {type: object, additionalProperties: {type: string}}}}}}, {name: v2, served: true, storage: false, selectableFields: [{jsonPath: ".a"}], schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, b: {type: integer}}}}}]}}
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, selectableFields: [{jsonPath: ".a"}], schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, m: {type: object, additionalProperties: {type: string}}}}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, m: {type: object, additionalProperties: {type: string}}}}}}]}}
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, selectableFields: [{jsonPath: ".z"}], schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, m: {type: object, additionalProperties: {type: string}}}}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, m: {type: object, additionalProperties: {type: string}}}}}}]}}
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, selectableFields: [{jsonPath: ".z"}], schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, m: {type: object, additionalProperties: {type: string}}}}}}, {name: v2, served: true, storage: false, selectableFields: [{jsonPath: ".z"}], schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, b: {type: integer}}}}}]}}
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, selectableFields: [{jsonPath: ".b"}], schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, m: {type: object, additionalProperties: {type: string}}}}}}, {name: v2, served: true, storage: false, selectableFields: [{jsonPath: ".a"}], schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, b: {type: integer}}}}}]}}
  - crd: {schema: {type: object, properties: {a: {type: string}, m: {type: object, additionalProperties: {type: string}}}}, version: {selectableFields: [{jsonPath: "."}, {jsonPath: ".a."}, {jsonPath: "..a"}, {jsonPath: ".a.b"}, {jsonPath: ".m"}, {jsonPath: ".m.x.y"}, {jsonPath: ".a]"}, {jsonPath: ".m.a b"}, {jsonPath: "['a']"}, {jsonPath: ".m.'x'"}, {jsonPath: " .a"}]}}
  - crd: {schema: {type: object, properties: {kind: {type: string}, metadata: {type: object, properties: {name: {type: string}}}}}, version: {selectableFields: [{jsonPath: ".metadata.name"}, {jsonPath: ".kind"}, {jsonPath: ".metadata"}]}}
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {selectableFields: [{jsonPath: ".x"}]}}
  - crd: {schema: {type: object, properties: {a: {}}}, version: {selectableFields: [{jsonPath: ".a"}]}}
  - crd: {schema: {type: object, properties: {m: {type: object, additionalProperties: true}}}, version: {selectableFields: [{jsonPath: ".m.x"}]}}

- name: crdx-selectable-converted
  steps:
  - webhook: {name: c, rename: {v2: {size: count}, v1: {count: size}}}
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: true, selectableFields: [{jsonPath: ".spec.size"}], schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}, {name: v2, served: true, storage: false, selectableFields: [{jsonPath: ".spec.count"}], schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {count: {type: integer}}}}}}}]}}
  - create: {spec: {size: 3}}
    only: [spec]
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets?fieldSelector=spec.count=3
    after: 2
    only: [items.*.spec]
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets?fieldSelector=spec.size=3
    only: [items.*.spec]

- name: crdx-status-root
  steps:
  - crd: {schema: {type: string}, version: {subresources: {status: {}}}}
  - crd: {schema: {x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}}}}
  - crd: {schema: {type: object, enum: [{}]}, version: {subresources: {status: {}}}}
  - crd: {schema: {type: object, minProperties: 0}, version: {subresources: {status: {}}}}
  - crd: {schema: {type: object, default: {}}, version: {subresources: {status: {}}}}
  - crd: {schema: {type: object, x-kubernetes-map-type: atomic}, version: {subresources: {status: {}}}}
  - crd: {schema: {type: object, nullable: true}, version: {subresources: {status: {}}}}
  - crd: {schema: {type: string, id: x}, version: {subresources: {status: {}}}}
  - crd: {schema: {type: string, maxProperties: 1}, version: {subresources: {status: {}}}}
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, maxProperties: 9}}}, {name: v2, served: true, storage: false, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object}}}]}}
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, maxProperties: 9}}}, {name: v2, served: true, storage: false, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, maxProperties: 9}}}]}}

- name: crdx-scale
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {scale: {specReplicasPath: ".spec", statusReplicasPath: ".status", labelSelectorPath: "x"}}}}
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, subresources: {scale: {specReplicasPath: ".spec.a", statusReplicasPath: "status.b"}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {scale: {specReplicasPath: ".spec.n", statusReplicasPath: ".status.n", labelSelectorPath: ".status.q"}}}}
  - create: {spec: {"n": a}, status: {"n": 1.5, q: 3}}
  - create: {spec: 3, status: {"n": -1, q: "a b c"}}
  - create: {spec: {"n": null}, status: null}
    only: [spec]
  - create: {metadata: {name: x}, spec: {"n": 3000000000}}
  - create: {metadata: {name: z}, spec: {"n": 1}, status: {q: "a b c"}}
    only: [spec]
  - get: $W/z/scale
    only: [spec, status]

- name: crdx-formats
  steps:
  - crd: {schema: {type: object, properties: {a: {type: integer, format: int32}, b: {type: integer, format: int64}, c: {type: number, format: double}, d: {type: number, format: float}, e: {type: integer, format: odd}, f: {type: boolean, format: odd2}}}}
  - crd: {schema: {type: object, properties: {a: {type: string, format: one}}}}
  - crd: {schema: {type: object, properties: {a: {type: string, format: one}, b: {type: array, items: {type: string, format: two}}}}}
  - crd: {schema: {type: object, properties: {a: {type: string, format: one}, c: {type: string, format: one}, d: {x-kubernetes-int-or-string: true, format: three}, e: {type: string, anyOf: [{format: four}]}}}}
  - post: $CRDS?dryRun=All
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, format: int32}}}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, format: date-time}, b: {type: string, format: datetime}, c: {type: string, format: k8s-long-name}}}}}]}}
    only: [spec.names]

- name: crdx-columns
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {additionalPrinterColumns: [{name: C0, type: string, jsonPath: '.spec.a'}, {name: C1, type: string, jsonPath: '.spec[?('}, {name: C2, type: string, jsonPath: '.spec.a'}]}}
  - create: {spec: {a: "x<y", f: 1.5e30, t: true, e: "", z: "0001-01-01T00:00:00Z", fut: "2999-01-01T00:00:00Z", l: [null, 1], m: {k: "<", j: 1.0}, "n": null}}
    only: [kind]
  - get: $W
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {additionalPrinterColumns: [{name: C0, type: string, jsonPath: '.spec.f'}, {name: C1, type: string, jsonPath: '.spec.t'}, {name: C2, type: date, jsonPath: '.spec.e'}, {name: C3, type: date, jsonPath: '.spec.z'}, {name: C4, type: date, jsonPath: '.spec.fut'}, {name: C5, type: string, jsonPath: '.spec.l[0]'}, {name: C6, type: string, jsonPath: '.spec.l'}, {name: C7, type: string, jsonPath: '.spec.m'}, {name: C8, type: string, jsonPath: '.spec.n'}, {name: C9, type: string, jsonPath: '.spec.a.b'}, {name: C10, type: string, jsonPath: '.spec.a}{.spec.t'}, {name: C11, type: string, jsonPath: '.spec.l[5]'}, {name: C12, type: number, jsonPath: '.spec.f'}, {name: C13, type: string, jsonPath: '.spec.e'}, {name: C14, type: string, jsonPath: '.spec.l.x'}, {name: C15, type: string, jsonPath: '.spec.a '}]}}
  - get: $W
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    only: [columnDefinitions, rows.*.cells]

- name: crdx-finalizer-warnings
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}}}}
  - create: {metadata: {finalizers: [b, a, orphan, example.com, x/y, kubernetes]}}
    only: [kind]
  - patch: $W/w
    body: {metadata: {finalizers: [b, c]}}
    only: [kind]
  - patch: $W/w/status
    body: {status: {a: 1}}
    only: [kind]
  - patch: $W/w
    body: {metadata: {finalizers: null}}
    only: [kind]

- name: crdx-status-ratchets
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {l: {type: array, items: {type: string}}}}, status: {type: object, properties: {a: {type: string}, b: {type: string}, l: {type: array, items: {type: string}}, e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}}}, version: {subresources: {status: {}}}}
  - create: {spec: {l: [a, a]}}
    only: [kind]
  - create: {metadata: {name: x}}
    only: [kind]
  - patch: $W/w/status
    body: {status: {a: long}}
    only: [status]
  - patch: $W/x/status
    body: {status: {e: {a: 1}}}
    only: [status]
  - patch: $W/x/status
    body: {status: {e: null}}
    only: [status]
  - crd: {schema: {type: object, required: [status], properties: {spec: {type: object, properties: {l: {type: array, x-kubernetes-list-type: set, items: {type: string}}}}, status: {type: object, properties: {a: {type: string, maxLength: 1}, b: {type: string}, l: {type: array, x-kubernetes-list-type: set, items: {type: string}}}}}}, version: {subresources: {status: {}}}}
  - patch: $W/w/status
    body: {status: {b: x}}
    only: [status]
  - patch: $W/w/status
    body: {status: {l: [a, a]}}
    only: [status]
  - patch: $W/x/status
    body: {status: {l: [a, a]}}
    only: [status]
  - patch: $W/x/status
    body: {status: 3}
    only: [status]
  - patch: $W/x/status
    body: {status: null}
    only: [status]
  - create: {metadata: {name: z}, status: {}}
    only: [status]

- name: crdx-webhook-replies
  steps:
  - webhook: {name: c}
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - create: {metadata: {labels: {a: b}, annotations: {c: d}}, spec: {}}
    only: [kind]
  - create: {metadata: {name: x}, spec: {}}
    only: [kind]
  - webhook: {name: c, code: 500}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, code: 404}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, code: 400}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, response: {result: {status: Failure}}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, response: {result: null}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, response: {convertedObjects: [3]}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, response: {convertedObjects: [null]}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, response: {convertedObjects: [{}]}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, mutate: {metadata: null}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, mutate: {metadata: {uid: other}}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, mutate: {metadata: {labels: null, annotations: {}}}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, mutate: {metadata: {labels: 3}}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, mutate: {metadata: {labels: {a: 3}}}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, mutate: {metadata: {annotations: {a: 3}}}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]
  - webhook: {name: c, mutate: {metadata: {annotations: {"a b": c}}}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [metadata.labels, metadata.annotations, spec, items.*.spec]

- name: crdx-deprecation-choice
  steps:
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, deprecated: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v1beta1, served: true, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v3, served: false, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: odd, served: true, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - get: /apis/$GROUP/v1/namespaces/$NS/widgets?limit=1
    only: [kind]
  - get: /apis/$GROUP/v1beta1/namespaces/$NS/widgets?limit=1
    only: [kind]
  - get: /apis/$GROUP/odd/namespaces/$NS/widgets?limit=1
    only: [kind]
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, deprecated: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v4, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v3, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - get: $W?limit=1
    only: [kind]
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: "", served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - crd: {spec: {versions: [{name: "", served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - crd: {spec: {versions: [{name: v1, served: false, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - get: /apis/$GROUP
    after: 2

- name: crdx-apply
  managedFields: true
  steps:
  - patch: $CRDS/gears.$GROUP?fieldManager=m
    type: apply
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [metadata.generation, metadata.managedFields.*.manager, metadata.managedFields.0.fieldsV1, status.storedVersions]
  - get: $CRDS/gears.$GROUP
    after: 2
    only: [metadata.generation, metadata.managedFields.*.manager, metadata.managedFields.0.fieldsV1, status.storedVersions]
  - patch: $CRDS/gears.$GROUP?fieldManager=m
    type: apply
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}, status: {acceptedNames: {kind: "", plural: ""}, conditions: [], storedVersions: []}}
    only: [metadata.generation, metadata.managedFields.*.manager, metadata.managedFields.0.fieldsV1, status.storedVersions]
  - patch: $CRDS/gears.$GROUP?fieldManager=m
    type: apply
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear, shortNames: [g]}, versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [metadata.generation, metadata.managedFields.*.manager, metadata.managedFields.0.fieldsV1, status.storedVersions]
  - get: $CRDS/gears.$GROUP
    after: 2
    only: [metadata.managedFields.1.fieldsV1]
  - patch: $CRDS/gears.$GROUP?fieldManager=other
    type: apply
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [metadata.generation, metadata.managedFields.*.manager, metadata.managedFields.0.fieldsV1, status.storedVersions]
  - patch: $CRDS/gears.$GROUP?fieldManager=m
    type: apply
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]

- name: crdx-no-op-update
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [metadata.resourceVersion]
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {preserveUnknownFields: false, conversion: null, names: {singular: null}}}
    only: [metadata.resourceVersion, metadata.generation]
  - patch: $CRDS/widgets.$GROUP
    body: {status: null}
    only: [metadata.resourceVersion, metadata.generation]
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {preserveUnknownFields: true}}
    only: [status.storedVersions]
  - patch: $CRDS/widgets.$GROUP
    body: {spec: {versions: null}}
    only: [status.storedVersions]
  - patch: $CRDS/widgets.$GROUP
    body: {spec: null}
    only: [status.storedVersions]
  - patch: $CRDS/widgets.$GROUP/status
    body: {status: null}
    only: [status]
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]

- name: crdx-schema-round-trip
  steps:
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, additionalPrinterColumns: [], subresources: {}, deprecated: false, schema: {openAPIV3Schema: {type: object, required: [], properties: {a: {type: number, minimum: 1.0, maximum: 1e3, default: 2.0, enum: [2.0, 3], example: {x: 1}}, b: {type: string, enum: [], default: null, nullable: false, description: ""}, c: {type: object, properties: {}, x-kubernetes-validations: []}}}}}]}}
    only: [spec.versions]
  - get: $CRDS/gears.$GROUP
    after: 2
    only: [spec.versions]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cogs.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: cogs, kind: Cog}, versions: [{name: v1, served: true, storage: true, schema: {}}]}}
    only: [spec.names]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cogs.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: cogs, kind: Cog}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {}}}]}}
    only: [spec.names]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cogs.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: cogs, kind: Cog}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: [object]}}}]}}
    only: [spec.names]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cogs.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: cogs, kind: Cog}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: null}}}}]}}
    only: [spec.names]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cogs.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: cogs, kind: Cog}, versions: [null]}}
    only: [spec.names]

- name: crdx-list-kind-names
  steps:
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: GearList}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/gears.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - post: /apis/$GROUP/v1/namespaces/$NS/gears
    body: {apiVersion: $GROUP/v1, kind: GearList, metadata: {name: g}}
    only: [kind, items]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: sheep.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: sheep, kind: Sheep-2, singular: sheep}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/sheep.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: namespaces.$GROUP}, spec: {group: $GROUP, scope: Namespaced, names: {plural: namespaces, kind: Namespace}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/namespaces.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - post: /apis/$GROUP/v1/namespaces/$NS/namespaces
    body: {apiVersion: $GROUP/v1, kind: Namespace, metadata: {name: g}}
    only: [kind]

- name: crdx-stored-malformed
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}
  - create: {spec: {e: {kind: 3, apiVersion: v1, metadata: {name: 4, junk: 1, labels: {a: b}}}}}
    only: [spec]
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}}}}
  - get: $W/w
    after: 1
    only: [spec]
  - delete: $W/w
    only: [kind]

- name: crdx-version-removed
  steps:
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - create: {spec: {a: 1}}
    only: [spec]
  - crd: {spec: {versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - patch: $CRDS/widgets.$GROUP/status
    body: {status: {storedVersions: [v2]}}
    only: [status.storedVersions]
  - crd: {spec: {versions: [{name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    after: 1
    only: [apiVersion, spec]
  - crd: {spec: {versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    after: 1
    only: [apiVersion, spec]

- name: crdx-webhook-review
  steps:
  - webhook: {name: c}
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: false, subresources: {status: {}, scale: {specReplicasPath: .spec.n, statusReplicasPath: .status.n}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - create: {spec: {"n": 1}}
    only: [spec]
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [spec]
  - calls: c
    only: [calls.0.response, calls.0.request.desiredAPIVersion]
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w/scale
    body: {spec: {replicas: 2}}
    only: [spec]
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w/status
    body: {status: {"n": 2}}
    only: [spec, status]
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w?fieldManager=m&force=true
    type: apply
    body: {apiVersion: $GROUP/v2, kind: Widget, metadata: {name: w}, spec: {"n": 5}}
    only: [spec, status]
  - webhook: {name: c, code: 503}
  - patch: $W/w
    body: {spec: {"n": 6}}
    only: [spec]
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {spec: {"n": 7}}
    only: [spec]
  - delete: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [kind]
  - get: $W/w
    only: [spec]
  - delete: $CRDS/widgets.$GROUP
    only: [kind]
  - get: $CRDS/widgets.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]

- name: crdx-webhook-beta
  steps:
  - webhook: {name: c, response: {uid: other}}
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1beta1], clientConfig: {url: $HOOK//c/, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - create: {spec: {}}
    only: [spec]
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [spec]

- name: crdx-defaults-across-versions
  steps:
  - crd: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string, default: one}, b: {type: string}}}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, b: {type: string, default: two}, c: {type: string, default: three}}}}}]}}
  - create: {}
    only: [a, b, c]
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    only: [a, b, c]
  - create: {apiVersion: $GROUP/v2, metadata: {name: x}}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets
    only: [a, b, c]
  - get: $W/x
    only: [a, b, c]
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {}
    only: [a, b, c, metadata.generation]
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {}
    only: [a, b, c, metadata.generation]

- name: crdx-delete-collection
  steps:
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.$GROUP, labels: {case: $NS}}, spec: {group: $GROUP, scope: Namespaced, names: {plural: gears, kind: Gear}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - post: $CRDS
    body: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cogs.$GROUP, labels: {case: $NS}}, spec: {group: $GROUP, scope: Namespaced, names: {plural: cogs, kind: Cog}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
    only: [spec.names]
  - get: $CRDS/cogs.$GROUP
    after: 2
    only: [status.acceptedNames, status.conditions.*.type, status.conditions.*.status, status.conditions.*.reason, status.conditions.*.message]
  - delete: $CRDS?labelSelector=case=$NS
    only: [kind, items.*.metadata.name]
  - get: $CRDS?labelSelector=case=$NS
    after: 3
    only: [items]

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
