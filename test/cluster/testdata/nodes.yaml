# The node lifecycle controller, taint eviction and Pod collection.

- name: cordon-taints-a-node
  ownNodes: 1
  steps:
  - {patch: node/$ns-1, spec: {unschedulable: true}}
  - {patch: node/$ns-1, spec: {unschedulable: false}}

- name: pressure-taints-a-node
  ownNodes: 1
  steps:
  - setStatus: node/$ns-1
    status: {conditions: [{type: MemoryPressure, status: "True"}, {type: DiskPressure, status: "True"}, {type: PIDPressure, status: "True"}]}
  - setStatus: node/$ns-1
    status: {conditions: [{type: MemoryPressure, status: "False"}, {type: PIDPressure, status: "False"}]}

- name: missing-network-taints-a-node
  ownNodes: 1
  steps:
  - {setStatus: node/$ns-1, status: {conditions: [{type: NetworkUnavailable, status: "True"}]}}
  - {setStatus: node/$ns-1, status: {conditions: [{type: NetworkUnavailable, status: "False"}]}}

- name: a-taint-without-its-condition-is-removed
  ownNodes: 1
  steps:
  - patch: node/$ns-1
    spec: {taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}, {key: own, effect: NoSchedule}]}

- name: a-taint-evicts-a-pod
  ownNodes: 1
  steps:
  - {apply: pod/a, settle: false}
  - {apply: pod/held, metadata: {finalizers: [example.com/hold]}}
  - &taint {patch: node/$ns-1, spec: {taints: [{key: a, value: b, effect: NoExecute}]}}

- name: tolerations-must-match
  ownNodes: 1
  steps:
  - {apply: pod/equal, spec: {tolerations: [{key: a, value: b}]}, settle: false}
  - {apply: pod/other-value, spec: {tolerations: [{key: a, value: c}]}, settle: false}
  - {apply: pod/other-effect, spec: {tolerations: [{key: a, operator: Exists, effect: NoSchedule}]}, settle: false}
  - {apply: pod/all, spec: {tolerations: [{operator: Exists}]}}
  - *taint

- name: a-finished-pod-is-evicted-too
  ownNodes: 1
  steps:
  - {apply: pod/a, spec: {restartPolicy: Never}}
  - *taint

- name: a-terminating-pod-is-marked-as-disrupted
  ownNodes: 1
  steps:
  - {apply: pod/a, pod: manual}
  - {delete: pod/a}
  - *taint

- name: the-shortest-toleration-counts
  ownNodes: 1
  steps:
  - apply: pod/a
    spec:
      tolerations:
      - {key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 3600}
      - {key: b, operator: Exists, effect: NoExecute, tolerationSeconds: 5}
  - {patch: node/$ns-1, spec: {taints: [{key: a, effect: NoExecute}, {key: b, effect: NoExecute}]}, settle: false}
  - {until: pod/a, gone: true}

- name: removing-the-taint-cancels-the-eviction
  ownNodes: 1
  steps:
  - {apply: pod/a, spec: {tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 3600}]}}
  - *taint
  - {patch: node/$ns-1, spec: {taints: null}}

- name: a-second-taint-ends-the-wait
  ownNodes: 1
  steps:
  - {apply: pod/a, spec: {tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 3600}]}}
  - *taint
  - {patch: node/$ns-1, spec: {taints: [{key: a, value: b, effect: NoExecute}, {key: b, effect: NoExecute}]}}

- name: a-lost-node-comes-back
  ownNodes: 2
  steps:
  - {apply: pod/a, spec: {nodeName: $ns-1}, settle: false}
  - {apply: pod/unready, spec: {nodeName: $ns-1}, pod: unready}
  - {behave: node/$ns-1, to: lost, settle: false}
  - &unreachable {until: node/$ns-1, spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]}}
  - {behave: node/$ns-1, to: ready, settle: false}
  - {wait: 15s}

- name: a-lost-node-is-taken-out-of-service
  ownNodes: 2
  steps:
  - apply: pod/a
    spec: {nodeName: $ns-1, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]}
  - {behave: node/$ns-1, to: lost, settle: false}
  - *unreachable
  - patch: node/$ns-1
    spec:
      taints:
      - {key: node.kubernetes.io/unreachable, effect: NoSchedule}
      - {key: node.kubernetes.io/unreachable, effect: NoExecute}
      - {key: node.kubernetes.io/out-of-service, effect: NoExecute}
    settle: false
  - {until: pod/a, gone: true}

- name: the-pods-of-a-deleted-node-are-collected
  ownNodes: 1
  steps:
  - {apply: pod/a, settle: false}
  - {apply: pod/held, metadata: {finalizers: [example.com/hold]}}
  - {delete: node/$ns-1, settle: false}
  - {until: pod/held, status: {phase: Failed}, settle: false}
  - {until: pod/a, gone: true}

- name: a-pod-on-an-unknown-node-is-collected
  steps:
  - {apply: pod/a, metadata: {finalizers: [example.com/hold]}, spec: {nodeName: $ns-nowhere}, settle: false}
  - {until: pod/a, status: {phase: Failed}}

- name: a-deleted-pod-without-a-node-fails
  steps:
  - {apply: pod/a, metadata: {finalizers: [example.com/hold]}, spec: {schedulerName: nobody}}
  - {delete: pod/a, settle: false}
  - {until: pod/a, status: {phase: Failed}}
