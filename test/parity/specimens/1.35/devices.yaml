apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: extended.example.com}
spec: {extendedResourceName: example.com/gpu}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: counters}
spec:
  driver: gpu.example.com
  allNodes: true
  pool: {name: parts, generation: 1, resourceSliceCount: 2}
  sharedCounters: [{name: gpu-0, counters: {memory: {value: 16Gi}, cores: {value: "8"}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: shareable}
spec:
  driver: nic.example.com
  nodeName: node-1
  pool: {name: nics, generation: 1, resourceSliceCount: 1}
  skipNodeOperations: ["*"]
  devices:
  - name: nic-0
    allowMultipleAllocations: true
    bindsToNode: true
    bindingConditions: [example.com/Attached]
    bindingFailureConditions: [example.com/Failed]
    taints: [{key: example.com/worn, value: much, effect: NoSchedule, timeAdded: "2020-01-02T03:04:05Z"}, {key: note, effect: None, timeAdded: "2020-01-02T03:04:05Z"}]
    consumesCounters: [{counterSet: gpu-0, counters: {memory: {value: 8Gi}}, compatibilityGroups: [halves]}]
    nodeAllocatableResources: {cpu: {mapping: {deviceMultiplier: "2"}}}
    capacity:
      bandwidth: {value: "100", requestPolicy: {default: "10", validRange: {min: "10", max: "50", step: "5"}}}
      queues: {value: "8", requestPolicy: {default: "2", validValues: ["1", "2", "4"]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: portions}
spec:
  devices:
    requests:
    - name: first
      exactly:
        deviceClassName: nic.example.com
        capacity: {requests: {bandwidth: "20"}}
        tolerations: [{key: example.com/worn, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
        derivedAttributes: [{name: derived/lane, expression: "1"}]
    - name: second
      firstAvailable: [{name: any, deviceClassName: nic.example.com, capacity: {requests: {example.com/queues: "2"}}, tolerations: [{key: note, value: a}]}]
    constraints: [{matchAttribute: nic.example.com/port}]
status:
  allocation:
    allocationTimestamp: "2020-01-02T03:04:05Z"
    devices:
      results:
      - request: first
        driver: nic.example.com
        pool: nics
        device: nic-0
        shareID: 00000000-0000-1000-8000-00000000000a
        consumedCapacity: {bandwidth: "20"}
        bindingConditions: [example.com/Attached]
        bindingFailureConditions: [example.com/Failed]
        skipNodeOperations: ["*"]
        tolerations: [{key: example.com/worn, operator: Exists}]
  devices: [{driver: nic.example.com, pool: nics, device: nic-0, shareID: 00000000-0000-1000-8000-00000000000a}]
