apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: sleeper}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 0
  maxReplicas: 3
  metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: "5"}}}]
---
apiVersion: v1
kind: Service
metadata: {name: 3scale}
spec: {clusterIP: None}
---
apiVersion: v1
kind: Pod
metadata: {name: labelled}
spec:
  securityContext: {seLinuxChangePolicy: MountOption}
  resources: {requests: {cpu: "2"}}
  initContainers: [{name: setup, image: app, resources: {limits: {cpu: "1", memory: 1Gi}}}]
  containers: [{name: app, image: app, resources: {limits: {cpu: "1", memory: 1Gi, hugepages-2Mi: 4Mi}}}]
