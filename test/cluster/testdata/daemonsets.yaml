- name: runs-on-every-node
  ownNodes: 3
  placement: names
  steps:
  - {apply: daemonset/agent}
  - {delete: pod/agent-*, node: $ns-2}

- name: follows-node-labels
  ownNodes: 2
  placement: names
  steps:
  - {apply: daemonset/agent, spec: {template: {spec: {nodeSelector: {colour: blue}}}}}
  - {patch: node/$ns-1, metadata: {labels: {colour: blue}}}
  - {patch: node/$ns-1, metadata: {labels: {colour: green}}}

- name: replaces-the-node-affinity
  ownNodes: 2
  placement: names
  steps:
  - {patch: node/$ns-2, metadata: {labels: {colour: blue}}, settle: false}
  - apply: daemonset/agent
    spec:
      template:
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: colour, operator: Exists}]}]}
              preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: size, operator: Exists}]}}]

- name: adds-tolerations
  ownNodes: 1
  steps:
  - {patch: node/$ns-1, spec: {unschedulable: true}}
  - apply: daemonset/agent
    spec:
      template:
        spec:
          hostNetwork: true
          tolerations: [{key: own, operator: Exists}, {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]

- name: respects-taints
  ownNodes: 2
  placement: names
  ignore: ['^Event Pod', '^Event DaemonSet .* SuccessfulDelete'] # the eviction by taint races with the controller
  steps:
  - {apply: daemonset/agent}
  - {patch: node/$ns-1, spec: {taints: [{key: a, effect: NoSchedule}]}}
  - {patch: node/$ns-1, spec: {taints: [{key: a, effect: NoExecute}]}}
  - {patch: node/$ns-1, spec: {taints: [{key: a, effect: PreferNoSchedule}]}}

- name: updates-and-returns
  ownNodes: 2
  steps:
  - {apply: daemonset/agent, metadata: {annotations: {team: a}}}
  - {image: daemonset/agent, to: "app:2"}
  - {image: daemonset/agent, to: "app:1"}

# The oracle takes the nodes in any order, so these do not compare which one a Pod is for.
- name: stalls-at-max-unavailable
  ownNodes: 3
  ignore: &anyNode ['spec.affinity', 'spec.nodeName']
  steps:
  - {apply: daemonset/agent, spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 34%}}}}
  - {behave: daemonset/agent, to: unready}
  - {behave: daemonset/agent, to: run}

- name: stalls-at-max-surge
  ownNodes: 3
  ignore: *anyNode
  steps:
  - {apply: daemonset/agent, spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}
  - {behave: daemonset/agent, to: unready}
  - {behave: daemonset/agent, to: run}

- name: replaces-unready-pods-at-once
  ownNodes: 3
  steps:
  - {apply: daemonset/agent, pod: unready}
  - {behave: daemonset/agent, to: no-image}

- name: surges-over-unready-pods-at-once
  ownNodes: 2
  steps:
  - {apply: daemonset/agent, pod: unready, spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}
  - {behave: daemonset/agent, to: no-image}

- name: on-delete
  ownNodes: 2
  placement: names
  steps:
  - {apply: daemonset/agent, spec: {updateStrategy: {type: OnDelete}, revisionHistoryLimit: 0}}
  - {image: daemonset/agent, to: "app:2"}
  - {delete: pod/agent-*, node: $ns-1}
  - {delete: pod/agent-*, node: $ns-2}

- name: limits-its-history
  ownNodes: 1
  steps:
  - {apply: daemonset/agent, spec: {revisionHistoryLimit: 1}}
  - {image: daemonset/agent, to: "app:2"}
  - {image: daemonset/agent, to: "app:3"}

- name: replaces-a-failed-pod
  ownNodes: 1
  steps:
  - {apply: daemonset/agent, pod: manual}
  - {setStatus: pod/agent-*, status: {phase: Failed}}

- name: replaces-a-succeeded-pod
  ownNodes: 1
  steps:
  - {apply: daemonset/agent, pod: manual}
  - {setStatus: pod/agent-*, status: {phase: Succeeded}}

- name: waits-for-min-ready-seconds
  ownNodes: 1
  steps:
  - {apply: daemonset/agent, spec: {minReadySeconds: 3000}}
  - {patch: daemonset/agent, spec: {minReadySeconds: 15}, record: false}
  - {until: daemonset/agent, status: {numberAvailable: 1}}

- name: deletes-a-second-pod-on-a-node
  ownNodes: 1
  steps:
  - {apply: daemonset/agent}
  - {wait: 2s, record: false}
  - {apply: pod/second, metadata: {labels: {app: agent}}, spec: {nodeName: $ns-1}, pod: manual}

- name: orphans-are-adopted-again
  ownNodes: 2
  steps:
  - {apply: daemonset/agent}
  - {delete: daemonset/agent, propagationPolicy: Orphan, record: false}
  - {until: daemonset/agent, gone: true}
  - {apply: daemonset/agent}

- name: reports-a-refusal
  ownNodes: 1
  steps:
  - {apply: daemonset/agent, spec: {template: {spec: {priorityClassName: missing}}}}
