# How the values of built-in kinds are decoded.

- name: codec-values
  steps:
  - post: &templates $CORE/podtemplates?dryRun=All
    body:
      metadata: {name: a, labels: {}, finalizers: [], annotations: {a: null}, creationTimestamp: null}
      template:
        metadata: {creationTimestamp: "2020-01-01T02:00:00.9+02:00", labels: {}}
        spec:
          securityContext: null
          affinity: {nodeAffinity: {}}
          volumes: [{name: v, emptyDir: {sizeLimit: 0}}, {name: p, projected: {sources: []}}]
          tolerations: []
          containers:
          - name: a
            image: a
            args: [null]
            resources: {limits: {cpu: 0.25, memory: 1e3, ephemeral-storage: 1.5Gi}, requests: {cpu: null}}
            livenessProbe: {tcpSocket: {port: 80}}
  - {post: *templates, body: {metadata: {name: a}, template: {spec: {containers: [{livenessProbe: {tcpSocket: {port: true}}}]}}}}
  - {post: *templates, body: {metadata: {name: a}, template: {spec: {containers: [{livenessProbe: {exec: []}}]}}}}
  - {post: *templates, body: {metadata: {name: a}, template: {spec: {containers: [{resources: {limits: {cpu: lots}}}]}}}}
  - {post: *templates, body: {metadata: {name: a}, template: {spec: {containers: [{resources: {limits: {cpu: 1Xi}}}]}}}}
  - {post: *templates, body: {metadata: {name: a}, template: {spec: {containers: [{resources: {limits: []}}]}}}}
  - {post: *templates, body: {metadata: {name: a}, template: {spec: {containers: {}}}}}
  - {post: *templates, body: {metadata: {name: a}, template: {spec: {priority: 4294967296}}}}
  - {post: *templates, body: {metadata: {name: a}, template: {spec: {volumes: [{configMap: {name: 1}}]}}}}

- name: codec-definitions
  steps:
  - crd: {schema: {type: object, properties: {a: {type: array, items: {type: string, odd: 1}, odd: 1}}}}
  - crd: {schema: {type: object, properties: {a: {type: array, items: {type: 1}}}}}
  - crd: {schema: {type: object, properties: {a: {type: array, items: {type: object, properties: {b: {maxLength: x}}}}}}}
  - crd: {schema: {type: object, properties: {a: {type: array, items: x}}}}
  - crd: {schema: {type: object, properties: {a: {type: array, items: []}}}}
  - crd: {schema: {type: object, properties: {a: {type: object, additionalProperties: x}}}}
  - crd: {schema: {type: object, properties: {a: {type: object, additionalProperties: {required: true}}}}}
  - crd: {schema: {type: object, properties: {a: {type: [string]}}}}
  - crd: {schema: {type: object, properties: {a: x}}}
  - crd: {schema: {type: object, properties: {a: {type: integer, exclusiveMinimum: 1}}}}
  - crd: {schema: {type: object, x-kubernetes-validations: {rule: "true"}}}
  - crd: {schema: {type: object, properties: {a: {type: string, nullable: true, enum: [null, x], default: null, required: []}}}}
  - {get: $CRDS/widgets.$GROUP, only: [spec]}
