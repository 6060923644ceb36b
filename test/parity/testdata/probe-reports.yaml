# Situations that controllers and webhooks commonly run into.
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
- name: probe-schema-reports
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {en: {type: string, nullable: true, enum: [a]}, nd: {type: string, nullable: true, default: d}, q: {x-kubernetes-int-or-string: true, pattern: "^[0-9]+m?$", anyOf: [{type: integer}, {type: string}]}, l: {type: array, items: {type: string}}, ld: {type: array, items: {type: string, default: z}}, m: {type: object, additionalProperties: {type: string}}, t: {type: string, format: date-time}, i: {type: integer, format: int32}, f: {type: number, multipleOf: 0.01}, b: {type: string, format: byte}, metadata: {type: object}, tpl: {type: object, properties: {metadata: {type: object, properties: {labels: {type: object, additionalProperties: {type: string}}}}}}, d: {type: string, format: duration}, properties: {type: object, properties: {type: {type: string}, default: {type: string}}}}}}}}
  - create: {metadata: {name: a}}
    only: []
  - post: $W?dryRun=All
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {en: null}}
  - post: $W?dryRun=All
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {nd: null, ld: [null], m: {a: null}, t: null, metadata: {name: x}, tpl: {metadata: {creationTimestamp: null, name: p, labels: {a: b}}}, properties: {type: a, default: b}}}
  - post: $W?dryRun=All
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {q: 0.5, l: [null], t: "", i: 2147483648, f: 19.99, b: "", d: 1d}}
  - post: $W?dryRun=All
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {q: -1, t: "2020-01-01t00:00:00z", f: 0.07, b: "YQ", d: "1.5h"}}
  - post: $W?dryRun=All
    type: yaml
    raw: "apiVersion: $GROUP/v1\nkind: Widget\nmetadata: {name: w}\nspec: {t: 2020-01-01T00:00:00Z, m: {a: 2020-01-01, on: no}, i: 010}\n"
  - patch: $W/a
    type: json
    body: [{op: add, path: /spec/l/-, value: x}]
  - patch: $W/a
    type: json
    body: [{op: add, path: /metadata/annotations/a~1b, value: x}]
  - patch: $W/a
    type: json
    body: [{op: test, path: /metadata/finalizers, value: null}, {op: add, path: /metadata/finalizers, value: [example.com/f]}]
  - patch: $W/a
    type: json
    body: [{op: replace, path: /spec, value: {}}]
  - patch: $W/a
    type: json
    body: [{op: test, path: /spec/nd, value: d}]
- name: probe-rule-reports
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "!has(self.f) || self.f > 1.5", message: f}, {rule: "!has(self.t) || self.t + duration('1h') > timestamp('2020-01-01T00:00:00Z')", message: t}, {rule: "has(self.once) || !has(oldSelf.once)", message: once}, {rule: "!has(self.m) || self.m.all(k, k.matches('^[a-z]+$'))", message: m}, {rule: "[has(self.a), has(self.b)].filter(x, x).size() <= 1", message: one}, {rule: "!has(self.p) || (type(self.p) == int ? self.p > 0 : self.p.endsWith('%'))", message: p}, {rule: "!has(self.l) || self.l.all(x, self.l.exists_one(z, x.name == z.name))", message: l}, {rule: "self.?a.orValue('') != 'no'", messageExpression: "'a is %s and f is %.1f'.format([self.a, self.?f.orValue(0.0)])"}], properties: {f: {type: number}, t: {type: string, format: date-time}, once: {type: string, nullable: true}, a: {type: string, maxLength: 9}, b: {type: string}, p: {x-kubernetes-int-or-string: true, maxLength: 5}, m: {type: object, maxProperties: 4, additionalProperties: {type: string, maxLength: 3}}, e: {type: string, enum: [a, b], x-kubernetes-validations: [{rule: self == oldSelf}]}, raw: {type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: self == oldSelf, message: raw}]}, l: {type: array, maxItems: 9, items: {type: object, properties: {name: {type: string, maxLength: 9}}}}}}}}}
  - create: {spec: {f: 2, once: x, e: a, raw: {a: 1}}}
  - patch: $W/w
    body: {spec: {f: 1, t: "2019-01-01T00:00:00+02:00", a: "no", b: x, p: "1", m: {A: b}, l: [{name: a}, {name: a}]}}
  - patch: $W/w
    body: {spec: {l: [{}]}}
  - patch: $W/w
    body: {spec: {raw: {a: 2}}}
  - patch: $W/w
    body: {spec: {raw: {b: 2}}}
  - patch: $W/w
    type: json
    body: [{op: add, path: /spec/once, value: null}]
  - patch: $W/w
    body: {spec: {e: c}}
  - patch: $W/w
    body: {spec: {e: null}}
  - patch: $W/w
    body: {spec: null}
- name: probe-policy-siblings
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {max: {type: integer, default: 1}}}}}}
  - create: {metadata: {name: one, labels: {p: x}}, spec: {}}
    only: []
  - create: {metadata: {name: two, labels: {p: x}}, spec: {max: 2}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
    body: {metadata: {name: $NS}, spec: {matchConstraints: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}, resourceRules: [{operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments, deployments/scale]}], excludeResourceRules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], resourceNames: [free]}]}, auditAnnotations: [{key: k, valueExpression: "string(object.spec.replicas)"}], validations: [{expression: "object.spec.replicas <= 1", reason: RequestEntityTooLarge}, {expression: "object.kind == 'Scale' || object.spec.template.spec.containers.all(c, quantity(c.resources.limits.cpu).isLessThan(quantity('1')))", reason: Unauthorized, message: cpu}, {expression: "has(object.metadata.uid) && object.metadata.name != ''"}]}}
    save: {P: .}
    ignore: [status]
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings
    body: {metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Deny], matchResources: {objectSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}}}}
  - post: /apis/apps/v1/namespaces/$NS/deployments?dryRun=All
    after: 6
    body: {metadata: {name: d}, spec: {replicas: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 2}}}]}}}}
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d, labels: {skip: x}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
    only: []
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: free}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
    only: []
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/scale
    body: {spec: {replicas: 3}}
  - put: /apis/apps/v1/namespaces/$NS/deployments/d/scale
    body: {metadata: {name: d}, spec: {replicas: 1}}
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d
    body: {metadata: {labels: null}}
  - get: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: [columnDefinitions, rows.*.cells]
- name: probe-hook-on-scale-of-deployments
  steps:
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
    only: []
  - webhook: {name: m, patch: [{op: add, path: /spec/replicas, value: 4}]}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [UPDATE], apiGroups: [apps], apiVersions: ["*"], resources: [deployments/scale]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [UPDATE], apiGroups: [apps], apiVersions: ["*"], resources: ["deployments/*"]}]
    only: []
  - put: /apis/apps/v1/namespaces/$NS/deployments/d/scale
    after: 3
    body: {metadata: {name: d, labels: {a: b}}, spec: {replicas: 2}}
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/scale
    body: {spec: {replicas: 3}}
  - patch: /apis/apps/v1/namespaces/$NS/deployments/d/status
    body: {spec: {replicas: 9}, status: {replicas: 1}}
    only: []
  - calls: m
  - calls: v
- name: probe-hook-sees-managers
  managedFields: true
  steps:
  - webhook: {name: m, patch: [{op: add, path: /data/added, value: x}]}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
    only: []
  - post: $CORE/configmaps
    after: 3
    body: {metadata: {name: c}, data: {a: b}}
  - patch: $CORE/configmaps/c?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {added: mine}}
  - patch: $CORE/configmaps/c?fieldManager=a&force=true
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {added: mine}}
  - patch: $CORE/configmaps/d?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: d}, data: {k: v}}
  - patch: $CORE/configmaps/d?fieldManager=a
    type: apply
    body: {apiVersion: v1, kind: ConfigMap, metadata: {name: d}}
  - calls: m
  - calls: v
- name: probe-hook-on-secrets-and-services
  steps:
  - webhook: {name: m}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [secrets, services]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [secrets, services]}]
    only: []
  - post: $CORE/secrets
    after: 3
    body: {metadata: {name: s}, stringData: {a: b}}
  - post: $CORE/services
    body: {metadata: {name: s}, spec: {clusterIP: None, ports: [{port: 80}]}}
  - calls: m
    only: [calls.*.request.object]
  - calls: v
    only: [calls.*.request.object]
  - webhook: {name: m, patch: [{op: add, path: /stringData, value: {k: v}}]}
  - post: $CORE/secrets
    body: {metadata: {name: t}}
- name: probe-hook-on-namespaces
  steps:
  - webhook: {name: m, patch: [{op: add, path: /metadata/labels/kubernetes.io~1metadata.name, value: other}]}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [namespaces]}]
        namespaceSelector: {matchLabels: {case: $NS}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        rules: [{operations: [UPDATE, DELETE], apiGroups: [""], apiVersions: ["*"], resources: [namespaces]}]
        namespaceSelector: {matchLabels: {case: $NS}}
    only: []
  - post: /api/v1/namespaces
    after: 3
    body: {metadata: {name: $NS-a, labels: {case: $NS}}}
  - patch: /api/v1/namespaces/$NS-a
    body: {metadata: {annotations: {a: b}}}
    only: []
  - delete: /api/v1/namespaces/$NS-a
    after: 1
  - calls: m
  - calls: v
- name: probe-hook-on-cleanup
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - create: {}
    only: []
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [DELETE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets]}]
    only: []
  - delete: $W/w?dryRun=All
    after: 8
    only: []
  - calls: v
    only: []
  - webhook: {name: v, response: {allowed: false}}
  - delete: $CRDS/widgets.$GROUP
    only: []
  - get: $CRDS/widgets.$GROUP
    after: 4
  - calls: v
- name: probe-hook-reinvocation
  steps:
  - webhook: {name: a, patch: [{op: add, path: /metadata/finalizers/-, value: example.com/a}]}
  - webhook: {name: b, patch: [{op: add, path: /metadata/finalizers/-, value: example.com/b}], response: {warnings: [twice]}}
  - webhook: {name: c, patch: [{op: add, path: /metadata/labels, value: {l: x}}]}
  - webhook: {name: d}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: d.example.com
        clientConfig: {url: $HOOK/d, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        reinvocationPolicy: IfNeeded
        objectSelector: {matchLabels: {l: x}}
      - name: a.example.com
        clientConfig: {url: $HOOK/a, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        reinvocationPolicy: IfNeeded
      - name: b.example.com
        clientConfig: {url: $HOOK/b, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
        reinvocationPolicy: IfNeeded
      - name: c.example.com
        clientConfig: {url: $HOOK/c, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [""], apiVersions: ["*"], resources: [configmaps]}]
    only: []
  - post: $CORE/configmaps
    after: 3
    body: {metadata: {name: c, finalizers: [example.com/z]}}
  - calls: d
    only: [calls.*.request.name]
  - webhook: {name: b}
  - post: $CORE/configmaps
    body: {metadata: {name: d, labels: {l: x}, finalizers: [example.com/z]}}
  - calls: d
    only: [calls.*.request.name]
  - calls: b
    only: [calls.*.request.name]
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
- name: probe-access-siblings
  steps:
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles
    body: {metadata: {name: r}, rules: [{apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: ["*"], resourceNames: [mine]}, {apiGroups: [""], resources: [configmaps], verbs: [create, patch, get]}, {apiGroups: [""], resources: [namespaces], verbs: [get, list, patch]}]}
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings
    body: {metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: Group, name: dev}, {kind: ServiceAccount, name: sa}]}
  - get: /api/v1/namespaces/$NS
    as: alice
    after: 2
    only: []
  - get: /api/v1/namespaces?fieldSelector=metadata.name%3D$NS
    as: alice
  - delete: /api/v1/namespaces/$NS
    as: alice
  - put: /api/v1/namespaces/$NS/finalize
    as: alice
    body: {}
  - patch: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/mine?fieldManager=m
    as: alice
    type: apply
    body: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: mine}, roleRef: {kind: Role, name: absent}}
  - put: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/mine
    as: alice
    body: {metadata: {name: mine}, roleRef: {kind: ClusterRole, name: admin}}
  - put: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/mine
    as: alice
    body: {metadata: {name: mine}, roleRef: {kind: Role, name: r}}
  - post: $CORE/configmaps
    as: alice
    body: {metadata: {name: c, ownerReferences: [{apiVersion: v1, kind: Unknown, name: x, uid: u, blockOwnerDeletion: true}]}}
  - watch: $CORE/configmaps?watch=1
    as: alice
  - get: /api/v1/watch/namespaces/$NS/configmaps/c
    as: alice
  - get: $CORE/configmaps/c
    headers: {Impersonate-User: "system:serviceaccount:$NS:sa"}
    only: []
  - get: $CORE/configmaps/c
    headers: {Impersonate-User: "system:anonymous"}
  - get: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles/r
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: [columnDefinitions]
  - delete: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles/r
  - get: $CORE/configmaps/c
    as: alice
    after: 2
