# With one more Pod at a time and none unavailable, a rollout has only one course. Where it has several, its Events are ignored.
- name: starts-and-scales
  steps:
  - {apply: deployment/web, spec: {replicas: 3}}
  - {scale: deployment/web, to: 5}
  - {scale: deployment/web, to: 0}
  - {scale: deployment/web, to: 1}

- name: starts-empty
  steps:
  - {apply: deployment/web, spec: {replicas: 0}}
  - {image: deployment/web, to: "app:2"}
  - {scale: deployment/web, to: 1}

- name: rolls-one-at-a-time
  steps:
  - {apply: deployment/web, spec: {replicas: 3}}
  - {image: deployment/web, to: "app:2"}

- name: rolls-many-at-a-time
  ignore: ['^Event .* ScalingReplicaSet']
  steps:
  - {apply: deployment/web, spec: {replicas: 10}}
  - {image: deployment/web, to: "app:2"}

- name: rolls-without-surge
  steps:
  - {apply: deployment/web, spec: {replicas: 2, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}}
  - {image: deployment/web, to: "app:2"}

- name: percentages-that-round-to-nothing
  steps:
  - {apply: deployment/web, spec: {replicas: 2, strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}}}}
  - {behave: deployment/web, to: unready}

- name: stalls-within-its-limits
  steps:
  - {apply: deployment/web, spec: {replicas: 10}}
  - {behave: deployment/web, to: no-image}

- name: rolls-over-a-stalled-rollout
  ignore: ['^Event .* ScalingReplicaSet']
  steps:
  - {apply: deployment/web, spec: {replicas: 4}}
  - {behave: deployment/web, to: no-image}
  - {behave: deployment/web, to: unready}
  - {behave: deployment/web, to: run}

- name: replaces-pods-that-never-were-ready
  ignore: ['^Event .* ScalingReplicaSet']
  steps:
  - {apply: deployment/web, spec: {replicas: 4}, pod: unready}
  - {behave: deployment/web, to: no-image}
  - {behave: deployment/web, to: run}

- name: scales-in-proportion
  ignore: ['^Event ReplicaSet'] # the recorder joins and drops some
  steps:
  - {apply: deployment/web, spec: {replicas: 10, strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 2}}}}
  - {behave: deployment/web, to: no-image}
  - {scale: deployment/web, to: 15}
  - {scale: deployment/web, to: 0}

- name: scales-in-proportion-while-paused
  steps:
  - {apply: deployment/web, spec: {replicas: 3, strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}}}
  - {behave: deployment/web, to: unready}
  - {patch: deployment/web, spec: {paused: true}}
  - {scale: deployment/web, to: 6}
  - {scale: deployment/web, to: 2}

- name: recreates
  steps:
  - {apply: deployment/web, spec: {replicas: 3, strategy: {type: Recreate}}}
  - {image: deployment/web, to: "app:2"}
  - {scale: deployment/web, to: 2}
  - {image: deployment/web, to: "app:1"}

- name: recreate-waits-for-terminating-pods
  steps:
  - {apply: deployment/web, spec: {replicas: 1, strategy: {type: Recreate}}, pod: manual}
  - {behave: deployment/web, to: run}
  - {delete: pod/web-#1-*, gracePeriodSeconds: 0}

- name: changes-strategy-in-a-rollout
  steps:
  - {apply: deployment/web, spec: {replicas: 2}}
  - {behave: deployment/web, to: unready}
  - {patch: deployment/web, type: merge, spec: {strategy: {type: Recreate, rollingUpdate: null}}}

- name: pauses-and-resumes
  steps:
  - {apply: deployment/web, spec: {replicas: 1}}
  - {patch: deployment/web, spec: {paused: true}}
  - {image: deployment/web, to: "app:2"}
  - {scale: deployment/web, to: 2}
  - {patch: deployment/web, spec: {paused: false}}

- name: starts-paused
  steps:
  - {apply: deployment/web, spec: {replicas: 2, paused: true}}
  - {patch: deployment/web, spec: {paused: false}}

- name: returns-to-earlier-templates
  steps:
  - {apply: deployment/web, metadata: {annotations: {kubernetes.io/change-cause: first}}, spec: {replicas: 1}}
  - {image: deployment/web, to: "app:2"}
  - {patch: deployment/web, metadata: {annotations: {kubernetes.io/change-cause: second, team: a}}}
  - {image: deployment/web, to: "app:1"}
  - {image: deployment/web, to: "app:2"}
  - {image: deployment/web, to: "app:1"}

- name: rolls-back-by-annotation
  steps:
  - {apply: deployment/web, metadata: {annotations: {team: a}}, spec: {replicas: 1}}
  - {patch: deployment/web, metadata: {annotations: {deprecated.deployment.rollback.to: "0"}}}
  - {image: deployment/web, to: "app:2"}
  - {patch: deployment/web, metadata: {annotations: {deprecated.deployment.rollback.to: "7"}}}
  - {patch: deployment/web, metadata: {annotations: {deprecated.deployment.rollback.to: "2", team: b}}}
  - {patch: deployment/web, metadata: {annotations: {deprecated.deployment.rollback.to: "0"}}}

- name: limits-its-history
  steps:
  - {apply: deployment/web, spec: {replicas: 1, revisionHistoryLimit: 1}}
  - {image: deployment/web, to: "app:2"}
  - {image: deployment/web, to: "app:3"}
  - {patch: deployment/web, spec: {revisionHistoryLimit: 0}}

- name: passes-its-deadline-and-recovers
  steps:
  - {apply: deployment/web, spec: {replicas: 1, progressDeadlineSeconds: 10}, pod: unready, record: false}
  - {until: deployment/web, status: {conditions: [{reason: ProgressDeadlineExceeded}]}}
  - {patch: deployment/web, spec: {paused: true}}
  - {patch: deployment/web, spec: {paused: false}}
  - {behave: pod/web-#1-*, to: run}

- name: has-no-deadline
  steps:
  - {apply: deployment/web, spec: {replicas: 1}}
  - {patch: deployment/web, spec: {progressDeadlineSeconds: 2147483647}}

- name: stays-complete-when-pods-fail
  steps:
  - {apply: deployment/web, spec: {replicas: 2}}
  - {behave: pod/web-#1-*, first: 1, to: unready}

- name: passes-on-min-ready-seconds
  steps:
  - {apply: deployment/web, spec: {replicas: 1, minReadySeconds: 500}}
  - {patch: deployment/web, spec: {minReadySeconds: 0}}

- name: shows-a-replica-failure
  steps:
  - {apply: deployment/web, spec: {replicas: 1, template: {spec: {priorityClassName: missing}}}}
  - {patch: deployment/web, spec: {template: {spec: {priorityClassName: null}}}}

- name: adopts-a-replicaset
  steps:
  - {apply: replicaset/old, metadata: {labels: {app: web}}, spec: {replicas: 1, selector: {matchLabels: {app: web, old: "yes"}}, template: {metadata: {labels: {app: web, old: "yes"}}}}}
  - {apply: deployment/web, spec: {replicas: 1}}

- name: finds-its-orphaned-replicaset
  steps:
  - {apply: deployment/web, spec: {replicas: 2}}
  - {delete: deployment/web, propagationPolicy: Orphan, record: false}
  - {until: deployment/web, gone: true}
  - {apply: deployment/web, spec: {replicas: 2}}

- name: undoes-a-scaling-of-its-replicaset
  ignore: ['^Made', '^Event ReplicaSet', '^Broken'] # the two controllers race
  steps:
  - {apply: deployment/web, spec: {replicas: 2}}
  - {scale: replicaset/web-#1, to: 3}

- name: counts-a-hash-collision
  steps:
  - {apply: deployment/web, spec: {replicas: 0}}
  - {image: replicaset/web-#1, to: "other:1"}
