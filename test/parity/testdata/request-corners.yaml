# Rare requests, to custom and built-in kinds alike.

- name: ratchet-skips-type-fields
  # A rule on the root's apiVersion or kind binds even when the field is unchanged. Other fields ratchet.
  steps:
  - crd:
      schema: {type: object, properties: {note: {type: string}, size: {type: integer}}}
  - create: {note: old, size: 1}
    only: [size]
  - crd:
      schema:
        type: object
        properties:
          note: {type: string, enum: [new]}
          size: {type: integer}
  - patch: $W/w
    after: 2
    body: {size: 2}
    only: [size]
  - crd:
      schema:
        type: object
        properties:
          apiVersion: {type: string, pattern: /v7$}
          kind: {type: string, enum: [Gadget]}
          note: {type: string}
          size: {type: integer}
  - patch: $W/w
    after: 2
    body: {size: 3}
    only: [size]

- name: ratchet-skips-type-fields-in-cel
  steps:
  - crd:
      schema: {type: object, properties: {size: {type: integer}}}
  - create: {size: 1}
    only: [size]
  - crd:
      schema:
        type: object
        properties:
          apiVersion: {type: string, x-kubernetes-validations: [{rule: "self.endsWith('/v7')", message: write through v7}]}
          size: {type: integer}
  - patch: $W/w
    after: 2
    body: {size: 2}
    only: [size]

- name: rules-on-items-of-what-became-an-object
  # A stored list outlives its schema's change to `type: object`. The rules of its items then have no CEL type, and refuse any update.
  steps:
  - crd:
      schema:
        type: object
        properties:
          pool:
            type: array
            maxItems: 3
            items: &item {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: self.size < 5}]}
  - create: {pool: [{size: 1}]}
    only: [pool]
  - crd:
      schema: {type: object, properties: {pool: {type: object, maxItems: 3, items: *item}}}
  - patch: $W/w
    after: 2
    body: {metadata: {labels: {a: b}}}
    only: [pool]

- name: taken-name-with-failing-conversion
  # A new object is converted for storage before its name is looked up.
  steps:
  - webhook: {name: c, code: 500}
  - crd:
      spec:
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
        conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}
  - create: {}
    only: [apiVersion]
  - create: {apiVersion: $GROUP/v2}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets

- name: crd-in-a-built-in-group-version
  # The CRD is accepted, but the built-in group version hides its kind.
  steps:
  - post: $CRDS
    body:
      metadata: {name: cornerguests.node.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}}
      spec:
        group: node.k8s.io
        scope: Cluster
        names: {plural: cornerguests, kind: CornerGuest}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    only: [metadata.name]
  - get: /apis/node.k8s.io/v1
    after: 3
    only: [resources.*.name]
  - get: /apis/node.k8s.io/v1/cornerguests
    only: [kind]
  - delete: $CRDS/cornerguests.node.k8s.io
    only: [metadata.name]

- name: strict-findings-in-document-order
  # For a built-in kind they come in the order of the text, and an unknown field that is repeated is named once.
  steps:
  - post: $CORE/configmaps?fieldValidation=Strict
    raw: '{"metadata":{"name":"c"},"zeta":1,"zeta":2,"immutable":true,"immutable":false,"alpha":1}'
  - post: $CORE/configmaps
    raw: '{"metadata":{"name":"c"},"zeta":1,"zeta":2,"immutable":true,"immutable":false,"alpha":1}'
    only: [immutable]
  - patch: $CORE/configmaps/c
    type: json
    raw: '[{"op":"add","path":"/data","value":{},"why":1},{"op":"add","path":"/data/a","path":"/data/b","value":"x"}]'
    only: [data]

- name: core-api-version-with-a-slash
  # Clients that write group + "/" + version send "/v1" for the core group.
  steps:
  - post: $CORE/configmaps
    body: {apiVersion: /v1, kind: ConfigMap, metadata: {name: c}}
    only: [apiVersion, kind]
  - put: $CORE/configmaps/c
    body: {apiVersion: /v1, kind: ConfigMap, metadata: {name: c}, data: {a: b}}
    only: [apiVersion, data]

- name: status-of-missing
  steps:
  - {put: $CORE/services/s/status, body: {metadata: {name: s}, spec: {clusterIP: None}}}
  - {get: $CORE/services/s}
  - {patch: "$CORE/services/t/status?fieldManager=m", type: apply, body: {apiVersion: v1, kind: Service, metadata: {name: t}, status: {}}}
  - {patch: "/apis/apps/v1/namespaces/$NS/deployments/t/status?fieldManager=m", type: apply, body: {apiVersion: apps/v1, kind: Deployment, metadata: {name: t}, status: {}}}

- name: empty-list-is-a-change
  steps:
  - {patch: "/apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/p?fieldManager=m", type: apply, body: &policy {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p}, spec: {podSelector: {}, policyTypes: [Ingress], ingress: [{from: []}]}}}
  - {patch: "/apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/p?fieldManager=m", type: apply, body: *policy}
  - {put: "/apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies/p", body: {metadata: {name: p}, spec: {podSelector: {}, policyTypes: [Ingress], ingress: [{}], egress: []}}}

- name: delete-collection-with-system-priority-class
  # Only the deletion of one class is guarded. Keep these dry runs: a real one removes the class from the reference.
  steps:
  - delete: /apis/scheduling.k8s.io/v1/priorityclasses/system-node-critical?dryRun=All
  - delete: /apis/scheduling.k8s.io/v1/priorityclasses?dryRun=All&fieldSelector=metadata.name%3Dsystem-node-critical
    only: [items.*.metadata.name]

- name: topology-annotations-disagree
  steps:
  - post: $CORE/services
    body: {metadata: {name: s, annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: auto}}, spec: {ports: [{port: 80}]}}
    only: []

- name: empty-fields-of-webhooks
  steps:
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body: {metadata: {name: $NS}, webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: $HOOK/a}}]}
    only: [metadata.generation]
  - {patch: &hooks /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS, type: strategic, body: {webhooks: [{name: a.b.c, objectSelector: {}}]}, only: [metadata.generation]}
  - {patch: *hooks, type: strategic, body: {webhooks: [{name: a.b.c, rules: []}]}, only: [metadata.generation]}
  - {patch: *hooks, type: strategic, body: {webhooks: [{name: a.b.c, objectSelector: {matchLabels: {}}}]}, only: [metadata.generation]}
  - {delete: *hooks, only: []}

- name: status-of-a-service-without-its-spec
  steps:
  - {post: $CORE/services, body: {metadata: {name: s}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80}]}}, only: []}
  - {put: $CORE/services/s/status, body: {metadata: {name: s}, status: {loadBalancer: {ingress: [{ip: 192.0.2.4}]}}}}
  - {put: "$CORE/services/t/status?dryRun=All", body: {metadata: {name: t}, spec: {type: ExternalName, externalName: example.com}}}
  - {put: "$CORE/services/t/status?dryRun=All", body: {metadata: {name: t}, spec: {ports: [{port: 80}]}}}

- name: empty-fields-of-a-definition
  steps:
  - crd: {schema: {type: object, properties: {a: {type: object, dependencies: {}}}}}
  - crd: {schema: {type: object, oneOf: []}, version: {subresources: {status: {}}}}
  - crd: {schema: {type: object, definitions: {}}, version: {subresources: {status: {}}}}
  - crd: {schema: {type: object}, spec: {versions: [&version {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}, *version]}}
  - crd: {schema: {type: object, oneOf: [], enum: [], definitions: {}}}
  - {get: $CRDS/widgets.$GROUP, only: [spec.versions]}

- name: repeated-scopes-of-a-quota
  steps:
  - {post: $CORE/resourcequotas, body: {metadata: {name: q}, spec: {hard: {cpu: "1"}, scopes: [BestEffort, BestEffort, Else, Else]}}}
  - {post: $CORE/resourcequotas, body: {metadata: {name: q}, spec: {hard: {cpu: "1"}, scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: Exists}]}}}}

- name: complaints-about-a-json-patch-follow-its-text
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: c}}, only: []}
  - {patch: $CORE/configmaps/c, type: json, raw: '[{"z":1,"op":"add","op":"add","path":"/data","a":1,"value":{}},{"op":"add","path":"/x","path":"/y","value":1,"b":1,"b":2}]', only: [data]}
