# Pod security, limits, runtime classes and quotas.

- name: plugins-security-baseline
  steps:
  - {patch: /api/v1/namespaces/$NS, body: {metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}}, only: []}
  - post: $CORE/pods
    after: 2
    body: &worst
      metadata: {name: p, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}
      spec:
        hostIPC: true
        securityContext:
          runAsUser: 0
          seccompProfile: {type: Unconfined}
          seLinuxOptions: {type: spc_t, user: u}
          sysctls: [{name: kernel.msgmax, value: "1"}, {name: net.ipv4.tcp_rmem, value: "1"}]
        initContainers: [{name: i, image: i, securityContext: {runAsNonRoot: false, capabilities: {add: [SYS_TIME]}}}]
        containers:
        - name: a
          image: i
          ports: [{containerPort: 1, hostPort: 90}, {containerPort: 2, hostPort: 100}]
          livenessProbe: {tcpSocket: {port: 1, host: example.com}}
          securityContext: {capabilities: {add: [NET_RAW, CHOWN]}, seLinuxOptions: {role: r}}
        - {name: b, image: i, securityContext: {runAsUser: 0, appArmorProfile: {type: Unconfined}}}
        volumes: [{name: x, hostPath: {path: /a}}, {name: z, hostPath: {path: /b}}, {name: f, nfs: {server: s, path: /}}]
  - {patch: /api/v1/namespaces/$NS, body: {metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}, only: []}
  - {post: $CORE/pods, after: 2, body: *worst}
  - {patch: /api/v1/namespaces/$NS, body: {metadata: {labels: {pod-security.kubernetes.io/enforce-version: v1.21}}}, only: []}
  - {post: $CORE/pods, after: 2, body: *worst}
  - {patch: /api/v1/namespaces/$NS, body: {metadata: {labels: {pod-security.kubernetes.io/warn-version: "1.21"}}}}

- name: plugins-security-warnings
  steps:
  - {post: $CORE/pods, body: {metadata: {name: a}, spec: &plain {containers: [{name: c, image: i}]}}, only: []}
  - {post: $CORE/pods, body: {metadata: {name: b}, spec: *plain}, only: []}
  - {post: $CORE/pods, body: {metadata: {name: c}, spec: {hostUsers: false, containers: [{name: c, image: i, securityContext: {procMount: Unmasked}}]}}, only: []}
  - {patch: "/api/v1/namespaces/$NS?dryRun=All", after: 2, body: {metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}, only: []}
  - {patch: /api/v1/namespaces/$NS, body: {metadata: {labels: {pod-security.kubernetes.io/warn: restricted}}}, only: []}
  - {post: $CORE/pods, after: 2, body: {metadata: {name: d}, spec: {os: {name: windows}, containers: [{name: c, image: i}]}}, only: []}
  - post: /apis/batch/v1/namespaces/$NS/cronjobs
    body: {metadata: {name: j}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}
    only: []

- name: plugins-limits
  steps:
  - post: $CORE/limitranges
    body: {metadata: {name: l}, spec: {limits: [{type: Pod, max: {cpu: 2}, min: {memory: 1Mi}}, {type: Container, maxLimitRequestRatio: {cpu: 2}}]}}
    only: []
  - {post: $CORE/pods, after: 2, body: {metadata: {name: a}, spec: *plain}}
  - {post: $CORE/pods, body: {metadata: {name: b}, spec: {containers: [{name: c, image: i, resources: {requests: {cpu: 500m, memory: 1Ki}, limits: {cpu: 3}}}]}}}

- name: plugins-runtime-class
  steps:
  - post: /apis/node.k8s.io/v1/runtimeclasses
    body: {metadata: {name: $NS}, handler: h, overhead: {podFixed: {cpu: 100m}}, scheduling: {nodeSelector: {a: b}, tolerations: [{key: k, operator: Exists}]}}
    only: []
  - {post: $CORE/pods, after: 2, body: {metadata: {name: a}, spec: {runtimeClassName: $NS, containers: &one [{name: c, image: i}]}}, only: [spec.overhead, spec.nodeSelector, spec.tolerations]}
  - {post: $CORE/pods, body: {metadata: {name: b}, spec: {runtimeClassName: $NS, nodeSelector: {a: c}, containers: *one}}}
  - {post: $CORE/pods, body: {metadata: {name: c}, spec: {runtimeClassName: $NS, overhead: {cpu: 1}, containers: *one}}}
  - {post: $CORE/pods, body: {metadata: {name: d}, spec: {runtimeClassName: $NS-absent, containers: *one}}}
  - {post: $CORE/pods, body: {metadata: {name: e}, spec: {overhead: {cpu: 1}, containers: *one}}}
  - {post: $CORE/pods, body: {metadata: {generateName: f-}, spec: {preemptionPolicy: Never, containers: *one}}}

- name: plugins-quota-by-status
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - {post: $CORE/resourcequotas, body: {metadata: {name: q}, spec: {hard: &hard {configmaps: 1, requests.cpu: 1, limits.memory: 1Gi, count/widgets.$GROUP: 1, secrets: 1}}}, only: []}
  - {patch: $CORE/resourcequotas/q/status, body: {status: {hard: *hard, used: {configmaps: 0, requests.cpu: 200m, limits.memory: 0, count/widgets.$GROUP: 0, secrets: null}}}, only: []}
  - {post: $CORE/configmaps, after: 2, body: {metadata: {name: a}}, only: []}
  - {post: $CORE/configmaps, after: 1, body: {metadata: {name: b}}}
  - {post: $CORE/secrets, body: {metadata: {name: b}}}
  - {create: {}, only: []}
  - {create: {metadata: {name: second}}, after: 1}
  - {post: $CORE/pods, body: {metadata: {name: a}, spec: {containers: [{name: z, image: i}, {name: c, image: i}]}}}
  - {post: $CORE/pods, body: {metadata: {name: b}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 900m, memory: 2Gi}}}]}}}
  - {post: $CORE/pods, body: {metadata: {name: c}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 300m, memory: 64Mi}}}]}}, only: []}
  - {get: $CORE/resourcequotas/q, after: 1, only: [status]}
