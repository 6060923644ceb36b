- name: scales
  steps:
  - {apply: replicaset/web, spec: {replicas: 2}}
  - {scale: replicaset/web, to: 5}
  - {scale: replicaset/web, to: 1}
  - {scale: replicaset/web, to: 0}

- name: replaces-deleted-and-failed-pods
  steps:
  - {apply: replicaset/web, spec: {replicas: 2}, pod: manual}
  - {setStatus: pod/web-*, first: 1, status: {phase: Failed}}
  - {delete: pod/web-*, first: 1}

- name: template-changes-only-new-pods
  steps:
  - {apply: replicaset/web, spec: {replicas: 1}}
  - {patch: replicaset/web, spec: {template: {metadata: {labels: {tier: a}, annotations: {note: b}}}}}
  - {scale: replicaset/web, to: 2}

- name: adopts-and-releases
  steps:
  - {apply: pod/early, metadata: {labels: {app: web}}, settle: false}
  - {apply: pod/other, metadata: {labels: {app: other}}}
  - {apply: replicaset/web, spec: {replicas: 2}}
  - {patch: pod/early, metadata: {labels: {app: gone}}}

- name: adopts-a-surplus-pod-and-deletes-it
  steps:
  - {apply: replicaset/web, spec: {replicas: 1}}
  # No scheduler takes this Pod, as one would race with the deletion.
  - {apply: pod/late, metadata: {labels: {app: web}}, spec: {schedulerName: none}}

- name: orphans-are-adopted-again
  steps:
  - {apply: replicaset/web, spec: {replicas: 2}}
  - {delete: replicaset/web, propagationPolicy: Orphan, record: false}
  - {until: replicaset/web, gone: true}
  - {apply: replicaset/web, spec: {replicas: 2}}

- name: deletes-the-least-useful-first
  steps:
  - {apply: pod/cheap, metadata: {labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: "-5"}}, settle: false}
  - {apply: pod/dear, metadata: {labels: {app: web}, annotations: {controller.kubernetes.io/pod-deletion-cost: "5"}}, settle: false}
  - {apply: pod/plain, metadata: {labels: {app: web}}, settle: false}
  - {apply: pod/unready, metadata: {labels: {app: web}}, pod: unready, settle: false}
  - {apply: pod/pending, metadata: {labels: {app: web}}, pod: no-image, settle: false}
  - {apply: pod/unscheduled, metadata: {labels: {app: web}}, spec: {schedulerName: none}}
  - {apply: replicaset/web, spec: {replicas: 6}}
  - {scale: replicaset/web, to: 5}
  - {scale: replicaset/web, to: 4}
  - {scale: replicaset/web, to: 3}
  - {scale: replicaset/web, to: 2}
  - {scale: replicaset/web, to: 1}

- name: deletes-the-newest-first
  births: true
  steps:
  - {apply: replicaset/web, spec: {replicas: 1}}
  - {wait: 30s, record: false}
  - {scale: replicaset/web, to: 2}
  - {scale: replicaset/web, to: 1}

- name: waits-for-min-ready-seconds
  steps:
  - {apply: replicaset/web, spec: {replicas: 2, minReadySeconds: 3000}}
  - {patch: replicaset/web, spec: {minReadySeconds: 15}, record: false}
  - {until: replicaset/web, status: {availableReplicas: 2}}

- name: reports-a-refusal
  steps:
  - {apply: replicaset/web, spec: {replicas: 2, template: {spec: {priorityClassName: missing}}}}
  - {scale: replicaset/web, to: 0}

- name: keeps-a-foreign-condition
  steps:
  - {apply: replicaset/web, spec: {replicas: 1}}
  - {setStatus: replicaset/web, status: {conditions: [{type: Checked, status: "True", reason: ByHand}]}}
  - {scale: replicaset/web, to: 2}

- name: controller-scales
  steps:
  - {apply: replicationcontroller/web, spec: {replicas: 2}}
  - {scale: replicationcontroller/web, to: 3}
  - {delete: pod/web-*, first: 1}
  - {scale: replicationcontroller/web, to: 1}

- name: controller-adopts-and-releases
  steps:
  - {apply: pod/early, metadata: {labels: {app: web}}}
  - {apply: replicationcontroller/web, spec: {replicas: 1}}
  - {patch: replicationcontroller/web, type: merge, spec: {selector: {app: next}, template: {metadata: {labels: {app: next}}}}}

- name: controller-reports-a-refusal
  steps:
  - {apply: replicationcontroller/web, spec: {replicas: 1, template: {spec: {priorityClassName: missing}}}}
  - {patch: replicationcontroller/web, spec: {template: {spec: {priorityClassName: null}}}}
