# The fields, rules and kinds that the releases after 1.34 bring to the built-in kinds.

- name: later-container-fields
  steps:
  - {post: &pods "$CORE/pods?dryRun=All", body: {metadata: &p {name: p}, spec: {containers: [{name: c, image: i, restartPolicyRules: [{}]}], initContainers: [{name: i, image: i, restartPolicyRules: [{}]}]}}}
  - {post: *pods, body: {metadata: *p, spec: {containers: [{name: c, image: i, restartPolicy: x, restartPolicyRules: [{action: Restart, exitCodes: {}}]}]}}}
  - {post: *pods, body: {metadata: *p, spec: {containers: &c [{name: c, image: i}], initContainers: [{name: i, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}}
  - {post: *pods, body: {metadata: *p, spec: {containers: *c, hostnameOverride: A_, hostNetwork: true, setHostnameAsFQDN: true}}}
  - post: *pods
    body:
      metadata: *p
      spec:
        volumes: [{name: s, secret: {secretName: s}}, {name: m, image: {pullPolicy: x}}]
        containers: [{name: c, image: i, env: [{name: A, valueFrom: {fileKeyRef: {}}}, {name: B, valueFrom: {fileKeyRef: {volumeName: s, path: ../a, key: a=b}}}]}]
  - post: *pods
    body:
      metadata: *p
      spec:
        containers: *c
        volumes:
        - name: v
          projected:
            sources:
            - clusterTrustBundle: {name: a, signerName: a.com/b, path: p}
            - clusterTrustBundle: {name: ":a", labelSelector: {}, path: p}
            - clusterTrustBundle: {signerName: a/b}
            - podCertificate: {signerName: kubernetes.io/a, maxExpirationSeconds: 86401, userAnnotations: {a: b}}
  - post: *pods
    only: [spec.volumes, spec.containers]
    body:
      metadata: *p
      spec:
        containers: [{name: c, image: i, livenessProbe: {grpc: {port: 1, mode: TLS}}, lifecycle: {stopSignal: SIGHUP}}]
        volumes:
        - {name: m, image: {reference: model}}
        - {name: e, emptyDir: {mode: 1}}
        - {name: v, projected: {defaultUser: 1, sources: [{clusterTrustBundle: {name: a, path: p}}, {podCertificate: {signerName: a.com/b, keyType: ED25519, keyPath: p/k}}]}}

- name: later-pod-resources
  steps:
  - post: $CORE/pods
    only: &resources [spec.resources, status.qosClass]
    body: {metadata: {name: p}, spec: {resources: {requests: {cpu: "2"}}, containers: [{name: c, image: i, resources: {limits: {cpu: "1", memory: 1Gi}}}]}}
  - {patch: &resize "$CORE/pods/p/resize?dryRun=All", only: *resources, body: {spec: {resources: {requests: {cpu: "3"}, limits: {cpu: "3"}}}}}
  - {patch: *resize, only: *resources, body: {spec: {resources: null}}}
  - {patch: *resize, body: {spec: {resources: {limits: {hugepages-2Mi: 2Mi}}}}}
  - {patch: "$CORE/pods/p?dryRun=All", body: {spec: {hostnameOverride: other}}}
  - {post: "$CORE/pods?dryRun=All", only: *resources, body: {metadata: {name: q}, spec: {resources: {}, containers: [{name: c, image: i, resources: {limits: {cpu: "1", memory: 1Gi}}}]}}}

- name: later-pod-status
  steps:
  - post: $CORE/pods
    only: [metadata.name]
    body:
      metadata: {name: p}
      spec:
        nodeName: absent
        resourceClaims: [{name: g, resourceClaimTemplateName: g}]
        containers:
        - {name: a, image: i, restartPolicy: Never, resources: {limits: {a.com/b: "1"}}}
        - {name: b, image: i, restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]}
  - patch: $CORE/pods/p/status
    only: &status [status]
    body: {status: {resourceClaimStatuses: [{name: g}], containerStatuses: [{name: a, state: &ended {terminated: {exitCode: 1}}}, {name: b, state: *ended}]}}
  - {patch: &try "$CORE/pods/p/status?dryRun=All", body: {status: {nominatedNodeName: other, containerStatuses: [{name: a, state: {running: {}}}, {name: b, state: {running: {}}}]}}}
  - {patch: *try, only: *status, body: {status: {resourceClaimStatuses: null}}}
  - {patch: *try, only: *status, body: {status: {resourceClaimStatuses: []}}}
  - {patch: *try, body: {status: {containerStatuses: [{name: a, state: *ended, allocatedResourcesStatus: [{name: cpu}, {name: "claim:g", resources: [{}, {}]}]}]}}}
  - {patch: *try, body: {status: {extendedResourceClaimStatus: {requestMappings: [{containerName: x}, {containerName: a, resourceName: b.com/c, requestName: r}]}}}}

- name: later-controller-fields
  steps:
  - post: &sets /apis/apps/v1/namespaces/$NS/statefulsets
    only: [spec.updateStrategy]
    body: {metadata: {name: s}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
  - {patch: /apis/apps/v1/namespaces/$NS/statefulsets/s, body: {spec: {serviceName: other, podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {maxUnavailable: 0%}}}}}
  - post: /apis/batch/v1/namespaces/$NS/jobs
    only: [metadata.name]
    body: {metadata: {name: j}, spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
  - {patch: &job /apis/batch/v1/namespaces/$NS/jobs/j, only: [metadata.generation], body: {spec: {template: {spec: {containers: [{name: c, image: i, resources: {limits: {cpu: "1"}}}]}}}}}
  - {patch: *job, body: {spec: {template: {spec: {hostname: other}}}}}
  - post: /apis/autoscaling/v2/namespaces/$NS/horizontalpodautoscalers
    only: [metadata.generation, spec]
    body:
      metadata: {name: h}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: s}
        minReplicas: 0
        maxReplicas: 2
        behavior: {scaleUp: {tolerance: 50m}}
        metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: "5"}}}]
  - {patch: /apis/autoscaling/v1/namespaces/$NS/horizontalpodautoscalers/h, only: [metadata.generation, metadata.annotations], body: {spec: {maxReplicas: 3}}}
  - {post: "$CORE/resourcequotas?dryRun=All", only: [spec], body: {metadata: {name: q}, spec: {hard: {cpu: "2", limits.cpu: "1"}}}}
  - {post: "/api/v1/nodes?dryRun=All", body: {metadata: {name: $NS}, spec: {podCIDRs: [10.0.0.1/24]}, status: {declaredFeatures: [B, A, A]}}}
  - {post: "/apis/storage.k8s.io/v1/csidrivers?dryRun=All", only: [spec], body: {metadata: {name: $NS}, spec: {tokenRequests: [{audience: a}]}}}

- name: later-device-fields
  steps:
  - post: &slices "/apis/resource.k8s.io/v1/resourceslices?dryRun=All"
    body:
      metadata: {name: $NS}
      spec:
        driver: a.com
        perDeviceNodeSelection: true
        pool: {name: p, resourceSliceCount: 1}
        sharedCounters: [{name: a}]
        devices:
        - {name: a, taints: [{key: k}], consumesCounters: [{}], bindingConditions: [A, A], capacity: {c: {value: "1", requestPolicy: {}}}}
        - name: b
          nodeName: a
          allNodes: true
          allowMultipleAllocations: true
          capacity:
            listed: {value: "9", requestPolicy: {default: "3", validValues: ["2", "1", "1", "10"]}}
            ranged: {value: "9", requestPolicy: {default: "5", validRange: {min: "1", max: "11", step: "3"}}}
  - {post: &rules /apis/resource.k8s.io/v1/devicetaintrules, body: {metadata: {name: $NS}, spec: {deviceSelector: {driver: "", pool: ""}, taint: {key: k}}}}
  - {post: *rules, body: {metadata: {name: $NS}, spec: {taint: {key: k, effect: None, timeAdded: "2020-01-02T03:04:05Z"}}}}
  - {patch: &rule /apis/resource.k8s.io/v1/devicetaintrules/$NS, body: {spec: {taint: {value: v}}}}
  - {patch: *rule, body: {spec: {taint: {effect: NoExecute}}}}
  - {patch: /apis/resource.k8s.io/v1/devicetaintrules/$NS/status, body: {status: {conditions: [{}]}}}
  - {delete: *rule}
