apiVersion: resource.k8s.io/v1
kind: DeviceTaintRule
metadata: {name: worn}
spec:
  deviceSelector: {driver: gpu.example.com, pool: racks/a, device: gpu-0}
  taint: {key: example.com/worn, value: much, effect: NoExecute, timeAdded: "2020-01-02T03:04:05Z"}
status:
  conditions: [{type: EvictionInProgress, status: "False", reason: Done, message: "", lastTransitionTime: "2020-01-02T03:04:05Z"}]
---
apiVersion: resource.k8s.io/v1
kind: DeviceTaintRule
metadata: {name: noted}
spec: {taint: {key: note, effect: None, timeAdded: "2020-01-02T03:04:05Z"}}
