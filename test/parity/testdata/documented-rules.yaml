# Rules that the API reference states, some of which the reference does not enforce.

- name: documented-job-rules
  steps:
  - {post: &jobs "/apis/batch/v1/namespaces/$NS/jobs?dryRun=All", body: {metadata: {name: j}, spec: {completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1, template: {spec: {restartPolicy: OnFailure, containers: &one [{name: a, image: a}]}}}}, only: []}
  - {post: *jobs, body: {metadata: {name: j}, spec: {completionMode: Indexed, completions: 2, successPolicy: {rules: [{succeededIndexes: ""}]}, template: &never {spec: {restartPolicy: Never, containers: *one}}}}, only: []}
  - {post: *jobs, body: {metadata: {name: j}, spec: {completionMode: Indexed, completions: 2, successPolicy: {rules: [{succeededCount: 0}, {succeededIndexes: "1-1"}, {succeededIndexes: "+1"}]}, template: *never}}, only: []}
  - {post: /apis/batch/v1/namespaces/$NS/jobs, body: {metadata: {name: j}, spec: {suspend: true, template: *never}}, only: []}
  - patch: /apis/batch/v1/namespaces/$NS/jobs/j/status
    body: {status: {startTime: "2020-01-01T00:00:00Z", completionTime: "2020-01-02T00:00:00Z", conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]}}
    only: []
  - {patch: &status "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All", body: {status: {completionTime: null}}, only: []}
  - {patch: *status, body: {status: {startTime: "2020-01-01T01:00:00Z"}}, only: []}
  - {patch: *status, body: {status: {ready: 1}}, only: []}
  - {patch: "/apis/batch/v1/namespaces/$NS/jobs/j?dryRun=All", body: {spec: {suspend: false}}, only: []}

- name: documented-pod-rules
  steps:
  - {post: &pods "$CORE/pods?dryRun=All", body: {metadata: {name: p}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: v, mountPath: "/a:b"}]}], volumes: [{name: v}]}}, only: []}
  - {post: *pods, body: {metadata: {name: p, labels: {k: v}}, spec: {containers: *one, affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: t, mismatchLabelKeys: [k], labelSelector: {matchLabels: {k: v}}}]}}}}, only: []}
  - {post: *pods, body: {metadata: {name: p}, spec: {containers: *one, topologySpreadConstraints: [{maxSkew: 1, topologyKey: t, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [k], labelSelector: {matchLabels: {k: v}}}]}}, only: []}
  - {post: *pods, body: {metadata: {name: p, labels: {k: v}}, spec: {containers: *one, topologySpreadConstraints: [{maxSkew: 1, topologyKey: t, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [k, k], labelSelector: {}}]}}, only: []}
  - {post: *pods, body: {metadata: {name: p}, spec: {containers: *one, initContainers: [{name: i, image: a, restartPolicy: Never}]}}, only: [spec.initContainers]}
  - {post: *pods, body: {metadata: {name: p}, spec: {containers: *one, hostUsers: false, hostNetwork: true, hostPID: true, hostIPC: true}}, only: []}
  - {post: *pods, body: {metadata: {name: p}, spec: {containers: *one, resources: {claims: []}}}, only: [spec.resources]}
  - {post: *pods, body: {metadata: {name: p}, spec: {containers: *one, overhead: {hugepages-2Mi: 2Mi}}}, only: []}
  - {post: *pods, body: {metadata: {name: p, annotations: &mirror {kubernetes.io/config.mirror: x}}, spec: {containers: *one, resourceClaims: [{name: c}]}}, only: []}
  - {post: "$CORE/podtemplates?dryRun=All", body: {metadata: {name: p}, template: {metadata: {annotations: *mirror}, spec: {nodeName: n1, containers: *one, resourceClaims: [{name: c, resourceClaimName: c}]}}}, only: []}
  - {post: $CORE/pods, body: {metadata: {name: p, annotations: *mirror}, spec: {nodeName: n1, containers: *one}}, only: []}
  - {patch: "$CORE/pods/p?dryRun=All", body: {spec: {resourceClaims: [{name: c, resourceClaimName: c}]}}, ignore: [details.causes.message]}
  - {patch: "$CORE/pods/p/status?dryRun=All", body: {status: {containerStatuses: [{name: z}, {name: z}]}}, only: []}
  - {patch: "$CORE/pods/p/status?dryRun=All", body: {status: {containerStatuses: [{name: a, resources: {limits: {cpu: "-1"}}, allocatedResources: {bad name: "-1"}}]}}, only: []}

- name: documented-device-rules
  steps:
  - post: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims?dryRun=All"
    body: {metadata: {name: c}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c, tolerations: [&t {operator: Exists}, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t]}}]}}}
    only: []
  - {post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims, body: {metadata: {name: c}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}, only: []}
  - patch: &claim "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {status: {allocation: {devices: {results: [{request: r, driver: d, pool: p, device: x, tolerations: [{operator: Bogus}]}]}}}}
    only: []
  - patch: *claim
    body:
      status:
        allocation: {devices: {results: [{request: r, driver: d, pool: p, device: x}]}}
        devices: [{driver: d, pool: p, device: x, networkData: {ips: ["::ffff:192.0.2.1/120", 192.0.2.01/24, 192.0.2.1/024, 2001:DB8::1/64]}}]
    only: []

- name: documented-network-rules
  steps:
  - {post: "/apis/networking.k8s.io/v1/namespaces/$NS/ingresses?dryRun=All", body: {metadata: {name: i}, spec: {rules: [{host: "*"}, {host: "a:80"}, {host: "*.a.*"}, {host: 192.0.2.01}]}}, only: []}
  - {post: "$CORE/endpoints?dryRun=All", body: {metadata: {name: e}, subsets: [{addresses: [{ip: "ff02::1"}, {ip: "ff12::1"}, {ip: 224.0.1.1}, {ip: "::ffff:127.0.0.1"}]}]}, only: []}
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {type: ExternalName, externalName: a.example.com, ports: [{port: 80, nodePort: 70000}]}}, only: [spec]}
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {clusterIP: None, ipFamilies: [IPv4, IPv6, IPv4]}}, only: [spec]}
  - {post: "/apis/networking.k8s.io/v1/namespaces/$NS/networkpolicies?dryRun=All", body: {metadata: {name: p}, spec: {ingress: [{from: [{ipBlock: {cidr: 192.0.2.9/24, except: [192.0.2.1/25, "::ffff:192.0.2.0/121"]}}, {ipBlock: {cidr: "::ffff:192.0.2.0/120", except: [192.0.2.0/25]}}]}]}}, only: []}
  - {post: "/apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices?dryRun=All", body: {metadata: {name: e}, addressType: FQDN, endpoints: [{addresses: [aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.example.com]}]}, only: []}
  - {post: "/apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices?dryRun=All", body: {metadata: {name: e}, addressType: IPv6, endpoints: [{addresses: ["::ffff:192.0.2.1", "2001:DB8::1"]}]}, only: []}
  - {post: "/apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices?dryRun=All", body: {metadata: {name: e}, addressType: IPv4, endpoints: [{addresses: ["::ffff:192.0.2.1", 192.0.2.01]}]}, only: []}

- name: documented-storage-rules
  steps:
  - {post: "$CORE/secrets?dryRun=All", body: {metadata: {name: s}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "null"}}, only: []}
  - {post: "$CORE/secrets?dryRun=All", body: {metadata: {name: s}, type: kubernetes.io/dockercfg, stringData: {.dockercfg: "[]"}}, only: []}
  - {post: "/apis/storage.k8s.io/v1/csidrivers?dryRun=All", body: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, spec: {}}, only: []}
  - {post: "/apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities?dryRun=All", body: {metadata: {name: c}, storageClassName: c, maximumVolumeSize: "-1"}, only: []}
  - {post: "/api/v1/persistentvolumes?dryRun=All", body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, persistentVolumeReclaimPolicy: Recycle, hostPath: {path: //.}}}, only: []}
  - {post: "/api/v1/persistentvolumes?dryRun=All", body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: d, volumeHandle: h, nodeStageSecretRef: {name: "Bad name"}}}}, only: []}
  - {post: "$CORE/persistentvolumeclaims?dryRun=All", body: {metadata: {name: c}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi, cpu: "-1"}, limits: {storage: 1Mi}}}}, only: []}
  - post: "/apis/apps/v1/namespaces/$NS/statefulsets?dryRun=All"
    body: {metadata: {name: s}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: *one}}, volumeClaimTemplates: [{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
    only: []
