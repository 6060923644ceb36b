- name: too-large-for-any-node
  steps:
  - {apply: pod/cpu, spec: {containers: [{name: c, resources: {requests: {cpu: 33}}}]}, settle: false}
  - {apply: pod/both, spec: {containers: [{name: c, resources: {requests: {cpu: 33, memory: 1Ti, ephemeral-storage: 2Ti}}}]}, settle: false}
  - {apply: pod/device, spec: {containers: [{name: c, resources: {limits: {example.com/gpu: 1}}}]}, settle: false}
  - {apply: pod/init, spec: {initContainers: [{name: i, image: "app:1", resources: {requests: {cpu: 33}}}]}, settle: false}
  - {apply: pod/whole, spec: {resources: {requests: {cpu: 33}}}, settle: false}
  - apply: pod/sidecar
    spec:
      initContainers: [{name: i, image: "app:1", restartPolicy: Always, resources: {requests: {cpu: 20}}}]
      containers: [{name: c, resources: {requests: {cpu: 20}}}]
    settle: false
  - apply: pod/fits
    spec:
      initContainers: [{name: i, image: "app:1", resources: {requests: {cpu: 20}}}]
      containers: [{name: c, resources: {requests: {cpu: 20}}}]

- name: waits-for-room
  steps:
  - {apply: pod/a, spec: &large {containers: [{name: c, resources: {requests: {cpu: 20}}}]}, settle: false}
  - {apply: pod/b, spec: *large, settle: false}
  - {apply: pod/c, spec: *large, record: false}
  - {apply: pod/d, spec: *large}
  - {delete: pod/a, record: false}
  - {until: pod/d, status: {phase: Running}}

- name: a-finished-pod-frees-its-room
  ownNodes: 1
  steps:
  - {apply: pod/a, pod: run, spec: {restartPolicy: Never, containers: [{name: c, resources: {requests: {cpu: 20}}}]}}
  - {apply: pod/b, spec: *large}
  - {behave: pod/a, to: exit=0, record: false}
  - {until: pod/b, status: {phase: Running}}

- name: extended-resources-and-pod-count
  placement: names
  steps:
  - {setStatus: node/node-2, status: {capacity: {example.com/gpu: 3, pods: 2}, allocatable: {example.com/gpu: 3, pods: 2}}, record: false}
  - {apply: pod/a, spec: &gpus {containers: [{name: c, resources: {limits: {example.com/gpu: 2}}}]}, settle: false}
  - {apply: pod/b, spec: *gpus}
  - {apply: pod/c, spec: {nodeSelector: {kubernetes.io/hostname: node-2}}, settle: false}
  - {apply: pod/d, spec: {nodeSelector: {kubernetes.io/hostname: node-2}}}

- name: selectors-that-match-nothing
  alone: true
  steps:
  - {apply: pod/selector, spec: {nodeSelector: {disk: none}}, settle: false}
  - apply: pod/missing
    spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
      {matchFields: [{key: metadata.name, operator: In, values: [nowhere]}]}]}}}}
    settle: false
  - apply: pod/pinned
    spec: {nodeSelector: {disk: none}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
      {matchFields: [{key: metadata.name, operator: In, values: [node-1]}]}]}}}}
    settle: false
  - apply: pod/conflict
    spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
      {matchFields: [{key: metadata.name, operator: In, values: [node-1]}, {key: metadata.name, operator: In, values: [node-2]}]}]}}}}

- name: node-affinity
  placement: names
  steps:
  - apply: pod/required
    spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
      {matchExpressions: [{key: cores, operator: Gt, values: ["8"]}, {key: slow, operator: DoesNotExist}]}]}}}}
  - {patch: node/node-1, metadata: {labels: {cores: "8"}}, settle: false}
  - {patch: node/node-3, metadata: {labels: {cores: "16"}}, record: false}
  - {until: pod/required, status: {phase: Running}}
  - apply: pod/preferred
    spec: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
      {weight: 10, preference: {matchExpressions: [{key: cores, operator: Lt, values: ["9"]}]}},
      {weight: 50, preference: {matchExpressions: [{key: cores, operator: In, values: ["16"]}]}}]}}}

- name: taints-and-cordons
  placement: names
  steps:
  - {patch: node/node-1, spec: {unschedulable: true}, settle: false}
  - {patch: node/node-2, spec: {taints: [{key: team, value: red, effect: NoSchedule}]}, settle: false}
  - {patch: node/node-3, spec: {taints: [{key: spot, effect: NoSchedule}]}, record: false}
  - {apply: pod/plain, settle: false}
  - {apply: pod/red, spec: {tolerations: [{key: team, value: red}]}, settle: false}
  - {apply: pod/cordon, spec: {tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists}]}}
  - {patch: node/node-3, spec: {taints: null}, record: false}
  - {until: pod/plain, status: {phase: Running}}

- name: a-new-toleration-helps
  ownNodes: 1
  steps:
  - {patch: node/$ns-1, spec: {taints: [{key: spot, effect: NoSchedule}]}, record: false}
  - {apply: pod/a}
  - patch: pod/a
    spec:
      tolerations:
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
      - {key: spot, operator: Exists}
    record: false
  - {until: pod/a, status: {phase: Running}}

- name: soft-taints-are-avoided
  ownNodes: 2
  placement: names
  steps:
  - {patch: node/$ns-1, spec: {taints: [{key: spot, effect: PreferNoSchedule}]}, record: false}
  - {apply: deployment/web, spec: {replicas: 3}}

- name: host-ports
  placement: names
  steps:
  - {apply: pod/a, spec: {nodeSelector: &first {kubernetes.io/hostname: node-1}, containers: [{name: c, ports: [{containerPort: 80, hostPort: 80, hostIP: 10.0.0.1}]}]}, settle: false}
  - {apply: pod/address, spec: {nodeSelector: *first, containers: [{name: c, ports: [{containerPort: 80, hostPort: 80, hostIP: 10.0.0.2}]}]}, settle: false}
  - {apply: pod/udp, spec: {nodeSelector: *first, containers: [{name: c, ports: [{containerPort: 80, hostPort: 80, protocol: UDP}]}]}, settle: false}
  - {apply: pod/clash, spec: {nodeSelector: *first, containers: [{name: c, ports: [{containerPort: 80, hostPort: 80}]}]}}
  - {delete: pod/a*, record: false}
  - {until: pod/clash, status: {phase: Running}}

- name: gates-and-other-schedulers
  steps:
  - {apply: pod/other, spec: {schedulerName: other}, settle: false}
  - {apply: pod/gated, spec: {schedulingGates: [{name: a}, {name: b}]}}
  - {patch: pod/gated, type: merge, spec: {schedulingGates: [{name: b}]}}
  - {patch: pod/gated, type: merge, spec: {schedulingGates: null}}

- name: replicas-are-spread
  ownNodes: 3
  placement: spread
  steps:
  - {apply: deployment/web, spec: {replicas: 6}}

- name: the-emptier-node-wins
  ownNodes: 2
  placement: names
  steps:
  - {apply: pod/load, spec: {nodeName: $ns-1, containers: [{name: c, resources: {requests: {cpu: 8, memory: 32Gi}}}]}}
  - {apply: pod/a, spec: {containers: [{name: c, resources: {requests: {cpu: 1, memory: 4Gi}}}]}}

- name: pod-anti-affinity
  placement: spread
  steps:
  - apply: deployment/web
    spec: {replicas: 4, template: {spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
      {topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: app, operator: In, values: [web, guest]}]}}]}}}}}
  - {apply: pod/guest, metadata: {labels: {app: guest}}}

- name: pod-affinity
  placement: spread
  steps:
  - {apply: pod/follower, spec: &nearCache {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
      {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}]}}}}
  - {apply: deployment/cache, spec: {replicas: 3, template: {spec: *nearCache}}, record: false}
  - {until: pod/follower, status: {phase: Running}}

- name: preferred-pod-affinity
  ownNodes: 3
  placement: names
  steps:
  - {apply: pod/friend, metadata: {labels: {role: friend}}, spec: {nodeName: $ns-3}, settle: false}
  - {apply: pod/foe, metadata: {labels: {role: foe}}, spec: {nodeName: $ns-1}, record: false}
  - apply: pod/near
    spec: {affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
      {weight: 10, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {role: friend}}}}]}}}
    settle: false
  - apply: pod/far
    spec: {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
      {weight: 10, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchExpressions: [{key: role, operator: Exists}]}}}]}}}

- name: topology-spread
  placement: label=rack
  steps:
  - {patch: node/node-1, metadata: {labels: {rack: a}}, settle: false}
  - {patch: node/node-2, metadata: {labels: {rack: b}}, record: false}
  - apply: deployment/web
    spec: {replicas: 4, template: {spec: {topologySpreadConstraints: [
      {topologyKey: rack, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]}}}
    settle: false
  - apply: deployment/wide
    spec: {replicas: 3, template: {spec: {topologySpreadConstraints: [
      {topologyKey: rack, maxSkew: 1, minDomains: 3, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: wide}}}]}}}
  - {patch: node/node-3, metadata: {labels: {rack: c}}, record: false}
  - {until: deployment/wide, status: {readyReplicas: 3}}

- name: a-tainted-domain-counts-unless-honoured
  placement: names
  steps:
  - {patch: node/node-3, spec: {taints: [{key: spot, effect: NoSchedule}]}, record: false}
  - apply: deployment/strict
    spec: {replicas: 3, template: {spec: {topologySpreadConstraints: [
      {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: strict}}}]}}}
    settle: false
  - apply: deployment/honour
    spec: {replicas: 4, template: {spec: {topologySpreadConstraints: [
      {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {app: honour}}}]}}}

- name: higher-priority-goes-first
  ownNodes: 1
  steps:
  - {apply: priorityclass/$ns-polite, value: 100, preemptionPolicy: Never, settle: false}
  - {apply: pod/holder, spec: *large}
  - {apply: pod/early, spec: *large, settle: false}
  - {apply: pod/urgent, spec: {<<: *large, priorityClassName: $ns-polite}, record: false}
  - {wait: 5s}
  - {delete: pod/holder, record: false}
  - {until: pod/urgent, status: {phase: Running}}

- name: preemption
  placement: names
  steps:
  - {apply: priorityclass/$ns-high, value: 100, settle: false}
  - {apply: priorityclass/$ns-polite, value: 50, preemptionPolicy: Never, settle: false}
  - {apply: pod/victim, pod: manual, spec: {<<: *large, nodeSelector: *first}, settle: false}
  - {apply: pod/spared, spec: {nodeSelector: *first, containers: [{name: c, resources: {requests: {cpu: 5}}}]}, record: false}
  - {apply: pod/polite, spec: {<<: *large, nodeSelector: *first, priorityClassName: $ns-polite}}
  - {apply: pod/urgent, spec: {<<: *large, nodeSelector: *first, priorityClassName: $ns-high}}
  - {apply: pod/late, spec: {nodeSelector: *first, containers: [{name: c, resources: {requests: {cpu: 5}}}]}}
  - {delete: pod/victim, gracePeriodSeconds: 0, record: false}
  - {until: pod/late, status: {phase: Running}}

- name: preemption-that-would-not-suffice
  placement: names
  steps:
  - {apply: priorityclass/$ns-high, value: 100, settle: false}
  - {apply: pod/low, spec: {nodeName: node-1}, record: false}
  - {apply: pod/peer, spec: {<<: *large, nodeSelector: *first, priorityClassName: $ns-high}, settle: false}
  - {apply: pod/urgent, spec: {<<: *large, nodeSelector: *first, priorityClassName: $ns-high}}

- name: preemption-takes-the-lowest-priority
  ownNodes: 2
  placement: names
  steps:
  - {apply: priorityclass/$ns-high, value: 100, settle: false}
  - {apply: priorityclass/$ns-middle, value: 50, record: false}
  - {apply: pod/middle, spec: {<<: *large, nodeName: $ns-1, priorityClassName: $ns-middle}, settle: false}
  - {apply: pod/low, spec: {<<: *large, nodeName: $ns-2}, record: false}
  - {apply: pod/urgent, spec: {<<: *large, priorityClassName: $ns-high}, record: false}
  - {until: pod/urgent, status: {phase: Running}}

- name: preemption-minds-budgets
  ownNodes: 2
  placement: names
  steps:
  - {apply: priorityclass/$ns-high, value: 100, settle: false}
  - {apply: priorityclass/$ns-middle, value: 50, record: false}
  - {apply: pod/guarded, metadata: {labels: {app: guarded}}, spec: {<<: *large, nodeName: $ns-1}, settle: false}
  - {apply: pod/middle, spec: {<<: *large, nodeName: $ns-2, priorityClassName: $ns-middle}, record: false}
  - {apply: pdb/guard, spec: {minAvailable: 1, selector: {matchLabels: {app: guarded}}}, record: false}
  - {apply: pod/urgent, spec: {<<: *large, priorityClassName: $ns-high}, record: false}
  - {until: pod/urgent, status: {phase: Running}}

- name: preemption-for-anti-affinity
  ownNodes: 1
  steps:
  - {apply: priorityclass/$ns-high, value: 100, settle: false}
  - {apply: pod/foe, metadata: {labels: {role: foe}}, settle: false}
  - {apply: pod/bystander, record: false}
  - apply: pod/urgent
    spec: {priorityClassName: $ns-high, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
      {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {role: foe}}}]}}}
    record: false
  - {until: pod/urgent, status: {phase: Running}}
