apiVersion: apps/v1
kind: StatefulSet
metadata: {name: several}
spec:
  replicas: 5
  serviceName: several
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 40%}}
  selector: {matchLabels: {app: several}}
  template: {metadata: {labels: {app: several}}, spec: {containers: [{name: app, image: app}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ending}
spec:
  selector: {matchLabels: {app: ending}}
  template: {metadata: {labels: {app: ending}}, spec: {containers: [{name: app, image: app}]}}
status: {replicas: 1, terminatingReplicas: 2}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: ending}
spec:
  selector: {matchLabels: {app: ending}}
  template: {metadata: {labels: {app: ending}}, spec: {containers: [{name: app, image: app}]}}
status: {replicas: 1, terminatingReplicas: 2}
---
apiVersion: batch/v1
kind: Job
metadata: {name: paused}
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {disk: fast}
      initContainers: [{name: setup, image: app, resources: {requests: {cpu: 100m}}}]
      containers: [{name: app, image: app, resources: {requests: {cpu: "1"}, limits: {memory: 1Gi}}}]
status:
  startTime: "2020-01-02T03:04:05Z"
  conditions: [{type: Suspended, status: "True"}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: tolerant}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 3
  metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: "5"}}}]
  behavior: {scaleUp: {tolerance: 50m}, scaleDown: {tolerance: "0.2"}}
status:
  desiredReplicas: 1
  conditions: [{type: ScaledToZero, status: "False", observedGeneration: 1, lastTransitionTime: "2020-01-02T03:04:05Z"}]
---
apiVersion: v1
kind: Node
metadata: {name: featured}
spec: {providerID: "example://featured", podCIDRs: [10.8.0.0/24, "2001:db8:8::/64"]}
status:
  declaredFeatures: [GuaranteedQoSPodCPUResize, RestartAllContainersOnContainerExits]
  nodeInfo: {runningInUserNamespace: true}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: tokens.example.com}
spec:
  nodeAllocatableUpdatePeriodSeconds: 60
  tokenRequests: [{audience: vault}]
  serviceAccountTokenInSecrets: true
  preventPodSchedulingIfMissing: true
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: counted}
spec:
  drivers: [{name: tokens.example.com, nodeID: counted, allocatable: {count: 8}}]
status:
  storageHealth: [{name: tokens.example.com, healthConditions: [{status: StorageDegraded, reason: Slow}]}]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: failing}
spec: {attacher: tokens.example.com, nodeName: counted, source: {persistentVolumeName: data}}
status: {attached: false, attachError: {message: full, errorCode: 8}, detachError: {message: busy, errorCode: 14}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: ailing}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
status:
  conditions: [{type: Unused, status: "True"}]
  healthStatus: {healthConditions: [{status: Degraded, reason: Slow}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: devices, namespace: limited}
spec: {hard: {requests.deviceclass.resource.kubernetes.io/gpu: "2", gpu.deviceclass.resource.k8s.io/devices: "4"}}
