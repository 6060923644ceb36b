- name: scales-in-order
  steps:
  - {apply: statefulset/db, spec: {replicas: 3}}
  - {scale: statefulset/db, to: 1}
  - {scale: statefulset/db, to: 0}

- name: waits-for-each-pod
  steps:
  - {apply: statefulset/db, spec: {replicas: 3}, pod: unready}
  - {behave: pod/db-0, to: run}
  - {scale: statefulset/db, to: 1}

- name: shrinks-only-when-the-rest-is-ready
  steps:
  - {apply: statefulset/db, spec: {replicas: 4}}
  - {behave: pod/db-0, to: unready}
  - {scale: statefulset/db, to: 1}
  - {behave: pod/db-1, to: unready}
  - {behave: pod/db-0, to: run}

- name: parallel
  steps:
  - {apply: statefulset/db, spec: {replicas: 4, podManagementPolicy: Parallel}, pod: unready}
  - {scale: statefulset/db, to: 1}

- name: parallel-updates-one-at-a-time
  steps:
  - {apply: statefulset/db, spec: {replicas: 3, podManagementPolicy: Parallel}}
  - {behave: statefulset/db, to: unready}
  - {behave: statefulset/db, to: run}

- name: updates-from-the-highest
  steps:
  - {apply: statefulset/db, metadata: {annotations: {team: a}}, spec: {replicas: 3}}
  - {image: statefulset/db, to: "app:2"}
  - {image: statefulset/db, to: "app:1"}

- name: a-broken-update-needs-a-deletion
  steps:
  - {apply: statefulset/db, spec: {replicas: 2}}
  - {behave: statefulset/db, to: unready}
  - {behave: statefulset/db, to: run}
  - {delete: pod/db-1}

- name: partition
  steps:
  - {apply: statefulset/db, spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 5}}}}
  - {image: statefulset/db, to: "app:2"}
  - {patch: statefulset/db, spec: {updateStrategy: {rollingUpdate: {partition: 2}}}}
  - {delete: pod/db-0}
  - {patch: statefulset/db, spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}

- name: rolling-without-a-partition
  steps:
  - {apply: statefulset/db, spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}}
  - {behave: statefulset/db, to: unready}
  - {delete: pod/db-0}

- name: on-delete
  steps:
  - {apply: statefulset/db, spec: {replicas: 2, updateStrategy: {type: OnDelete}}}
  - {image: statefulset/db, to: "app:2"}
  - {delete: pod/db-0}
  - {delete: pod/db-1}

- name: start-ordinal
  steps:
  - {apply: statefulset/db, spec: {replicas: 2, ordinals: {start: 3}}}
  - {patch: statefulset/db, spec: {ordinals: {start: 4}}}
  - {patch: statefulset/db, spec: {updateStrategy: {rollingUpdate: {partition: 1}}}}
  - {image: statefulset/db, to: "app:2"}

- name: limits-its-history
  steps:
  - {apply: statefulset/db, spec: {replicas: 1, revisionHistoryLimit: 1}}
  - {image: statefulset/db, to: "app:2"}
  - {image: statefulset/db, to: "app:3"}

- name: waits-for-min-ready-seconds
  ignore: ['^Order'] # time decides in which step the second Pod is made
  steps:
  - {apply: statefulset/db, spec: {replicas: 2, minReadySeconds: 3000}}
  - {patch: statefulset/db, spec: {minReadySeconds: 8}, record: false}
  - {until: statefulset/db, status: {availableReplicas: 2}}

- name: replaces-a-failed-pod
  steps:
  - {apply: statefulset/db, spec: {replicas: 1}, pod: manual}
  - {setStatus: pod/db-0, status: {phase: Failed}}

- name: adopts-by-name-and-mends-labels
  steps:
  - {apply: pod/stranger, metadata: {labels: {app: db}}, settle: false}
  - {apply: statefulset/db, spec: {replicas: 2}}
  - {patch: pod/db-0, metadata: {labels: {statefulset.kubernetes.io/pod-name: null}}}
  - {delete: statefulset/db, propagationPolicy: Orphan, record: false}
  - {until: statefulset/db, gone: true}
  - {apply: statefulset/db, spec: {replicas: 2}}

- name: reports-a-refusal
  steps:
  - {apply: statefulset/db, spec: {replicas: 1, template: {spec: {priorityClassName: missing}}}}

# These claims are of a class that nothing provisions, so their Pods stay pending.
- name: makes-and-retains-claims
  ignore: &claimEvents ['^Event Pod', '^Event PersistentVolumeClaim', 'status.conditions'] # when the scheduler and the binder first look is a matter of timing
  steps:
  - apply: statefulset/db
    spec:
      replicas: 2
      podManagementPolicy: Parallel
      template: {spec: {volumes: [{name: scratch, emptyDir: {}}, {name: data, emptyDir: {}}]}}
      volumeClaimTemplates: &claims
      - metadata: {name: data, labels: {kind: data}, annotations: {note: a}}
        spec: {storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - {scale: statefulset/db, to: 1}
  - {delete: statefulset/db}

- name: deletes-claims-with-the-set
  ignore: &racingClaims ['^Event Pod', '^Event PersistentVolumeClaim', 'status.conditions', 'FailedUpdate'] # the oracle's controller may lose a race for a claim
  steps:
  - {apply: statefulset/db, spec: {replicas: 2, podManagementPolicy: Parallel, volumeClaimTemplates: *claims, persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}}
  - {scale: statefulset/db, to: 1}
  - {delete: statefulset/db, record: false}
  - {until: pvc/data-db-0, gone: true}

- name: deletes-claims-when-scaled
  ignore: *racingClaims
  steps:
  - {apply: statefulset/db, spec: {replicas: 2, podManagementPolicy: Parallel, volumeClaimTemplates: *claims, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}}
  - {scale: statefulset/db, to: 1, record: false}
  - {until: pvc/data-db-1, gone: true}
  - {delete: pod/db-0}
  - {scale: statefulset/db, to: 2}

- name: follows-a-change-of-retention
  ignore: *claimEvents
  steps:
  - {apply: statefulset/db, spec: {replicas: 1, podManagementPolicy: Parallel, volumeClaimTemplates: *claims}}
  - {patch: statefulset/db, spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}}}
  - {patch: statefulset/db, spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}}
