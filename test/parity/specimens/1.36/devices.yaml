apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: spread}
spec:
  driver: gpu.example.com
  perDeviceNodeSelection: true
  pool: {name: parts, generation: 1, resourceSliceCount: 2}
  devices:
  - {name: here, nodeName: node-1}
  - {name: anywhere, allNodes: true}
  - {name: rack, nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [a]}]}]}}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: shareable.example.com}
spec:
  selectors: [{cel: {expression: device.allowMultipleAllocations}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: apart}
spec:
  spec:
    devices:
      requests: [{name: pair, exactly: {deviceClassName: nic.example.com, count: 2, tolerations: [{key: note, value: a, effect: None}]}}]
      constraints: [{distinctAttribute: nic.example.com/port}]
