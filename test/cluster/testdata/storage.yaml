- name: provisioned-once-a-pod-needs-it
  steps:
  - {apply: pvc/data}
  - {apply: pod/a, spec: &usesData {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}, record: false}
  - {until: pod/a, status: {phase: Running}}
  - {patch: pvc/data, spec: {resources: {requests: {storage: 2Gi}}}}
  - {delete: pvc/data}
  - {delete: pod/a}

- name: claims-that-wait
  steps:
  - {apply: storageclass/$ns-foreign, provisioner: example.com/foreign, settle: false}
  - {apply: storageclass/$ns-manual, provisioner: kubernetes.io/no-provisioner, record: false}
  - {apply: pvc/foreign, spec: {storageClassName: $ns-foreign}, settle: false}
  - {apply: pvc/manual, spec: {storageClassName: $ns-manual}, settle: false}
  - {apply: pvc/unknown, spec: {storageClassName: $ns-unknown}, settle: false}
  - {apply: pvc/classless, spec: {storageClassName: "", selector: {matchLabels: {for: $ns}}}, settle: false}
  - {apply: pvc/named, spec: {storageClassName: "", volumeName: $ns-absent}}

- name: pods-whose-claims-are-not-ready
  alone: true
  steps:
  - {apply: pvc/unbound, spec: {storageClassName: $ns-unknown}, settle: false}
  - {apply: pvc/leaving, metadata: {finalizers: [example.com/hold]}, spec: {storageClassName: $ns-unknown}, settle: false}
  - {apply: pvc/intruder-v, spec: {storageClassName: $ns-unknown}, record: false}
  - {delete: pvc/leaving, record: false}
  - {apply: pod/missing, spec: *usesData, settle: false}
  - {apply: pod/unbound, spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: unbound}}]}, settle: false}
  - {apply: pod/leaving, spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: leaving}}]}, settle: false}
  - apply: pod/intruder
    spec: &scratch {volumes: [{name: v, ephemeral: {volumeClaimTemplate: {
      metadata: {labels: {use: scratch}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]}
  - {patch: pvc/leaving, type: merge, metadata: {finalizers: null}, record: false}

- name: the-best-volume-is-bound
  steps:
  - {apply: pv/$ns-tiny, spec: {<<: &static {storageClassName: $ns-static, accessModes: [ReadWriteOnce], capacity: {storage: 2Gi}, hostPath: {path: /data}}, capacity: {storage: 1Mi}}, settle: false}
  - {apply: pv/$ns-large, spec: {<<: *static, capacity: {storage: 9Gi}}, settle: false}
  - {apply: pv/$ns-shared, spec: {<<: *static, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce, ReadWriteMany]}, settle: false}
  - {apply: pv/$ns-block, spec: {<<: *static, capacity: {storage: 1Gi}, volumeMode: Block}, settle: false}
  - {apply: pv/$ns-gold, metadata: {labels: {tier: gold}}, spec: {<<: *static, capacity: {storage: 20Gi}}, settle: false}
  - {apply: pv/$ns-right, spec: *static}
  - {apply: pvc/data, spec: &ofStatic {storageClassName: $ns-static}, settle: false}
  - {apply: pvc/gold, spec: {<<: *ofStatic, selector: {matchLabels: {tier: gold}}}, settle: false}
  - {apply: pvc/block, spec: {<<: *ofStatic, volumeMode: Block}}

- name: a-retained-volume-is-released-and-reused
  steps:
  - {apply: pv/$ns-v, spec: *static, record: false}
  - {apply: pvc/data, spec: *ofStatic}
  - {delete: pvc/data}
  - {apply: pvc/data, spec: *ofStatic}
  - {patch: pv/$ns-v, type: merge, spec: {claimRef: null}, record: false}
  - {until: pvc/data, status: {phase: Bound}}

- name: claims-and-volumes-that-name-each-other
  steps:
  - {apply: pv/$ns-kept, spec: {<<: *static, storageClassName: $ns-other, capacity: {storage: 5Gi}, claimRef: {namespace: $ns, name: owner}}, settle: false}
  - {apply: pv/$ns-wanted, spec: {<<: *static, capacity: {storage: 4Gi}}, settle: false}
  - {apply: pv/$ns-small, spec: *static}
  - {apply: pvc/owner, spec: *ofStatic, settle: false}
  - {apply: pvc/asker, spec: {<<: *ofStatic, volumeName: $ns-wanted}}
  - {apply: pvc/second, spec: {<<: *ofStatic, volumeName: $ns-wanted}, settle: false}
  - {apply: pvc/greedy, spec: {<<: *ofStatic, volumeName: $ns-small, resources: {requests: {storage: 3Gi}}}, settle: false}
  - {apply: pvc/mode, spec: {<<: *ofStatic, volumeName: $ns-small, accessModes: [ReadWriteMany]}, settle: false}
  - {apply: pvc/block, spec: {<<: *ofStatic, volumeName: $ns-small, volumeMode: Block}, settle: false}
  - {apply: pvc/class, spec: {storageClassName: $ns-other, volumeName: $ns-small}}

- name: static-volumes-with-the-policy-delete
  steps:
  - {apply: pv/$ns-host, spec: {<<: *static, persistentVolumeReclaimPolicy: Delete}, settle: false}
  - {apply: pv/$ns-nfs, spec: {<<: &bare {storageClassName: $ns-static, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, persistentVolumeReclaimPolicy: Delete}, nfs: {server: nfs.invalid, path: /}}, settle: false}
  - {apply: pv/$ns-csi, spec: {<<: *bare, csi: {driver: example.com, volumeHandle: h}}, record: false}
  - {apply: pvc/host, spec: {<<: *ofStatic, volumeName: $ns-host}, settle: false}
  - {apply: pvc/nfs, spec: {<<: *ofStatic, volumeName: $ns-nfs}, settle: false}
  - {apply: pvc/csi, spec: {<<: *ofStatic, volumeName: $ns-csi}}
  - {delete: pvc/*}

- name: a-claim-loses-its-volume
  alone: true
  steps:
  - {apply: pv/$ns-v, spec: *static, record: false}
  - {apply: pvc/data, spec: *ofStatic, record: false}
  - {delete: pv/$ns-v}
  - {patch: pv/$ns-v, type: merge, metadata: {finalizers: null}}
  - {apply: pod/a, spec: *usesData}

- name: a-default-class-applies-to-older-claims
  steps:
  - {patch: storageclass/standard, metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "false"}}, record: false}
  - {apply: pvc/data}
  - {patch: storageclass/standard, metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "true"}}, record: false}
  - {until: pvc/data, spec: {storageClassName: standard}}

- name: local-volumes-draw-their-pods
  # The real binder says this only in its sweep of every 15 seconds.
  ignore: [WaitForPodScheduled]
  placement: names
  steps:
  - {apply: storageclass/$ns-static, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer, record: false}
  - apply: pv/$ns-v
    spec: {<<: *static, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-2]}]}]}}}
    settle: false
  - {apply: pvc/more, spec: *ofStatic, settle: false}
  - {apply: pvc/data, spec: *ofStatic}
  - {apply: pod/a, spec: *usesData, record: false}
  - {until: pod/a, status: {phase: Running}}
  - {apply: pod/elsewhere, spec: {<<: *usesData, nodeSelector: {kubernetes.io/hostname: node-1}}, settle: false}
  - {apply: pod/more, spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: more}}]}}

- name: a-foreign-provisioner-is-told-the-node
  # The real binder says this only if its sweep comes before the scheduler.
  ignore: [WaitForPodScheduled]
  ownNodes: 1
  steps:
  - {apply: storageclass/$ns-foreign, provisioner: example.com/foreign, volumeBindingMode: WaitForFirstConsumer, record: false}
  - {apply: pvc/data, spec: {storageClassName: $ns-foreign}}
  - {apply: pod/a, spec: *usesData}

- name: read-write-once-pod
  alone: true
  steps:
  - {apply: pvc/data, spec: {accessModes: [ReadWriteOncePod]}, record: false}
  - {apply: pod/a, spec: *usesData, record: false}
  - {until: pod/a, status: {phase: Running}, record: false}
  - {apply: pod/b, spec: *usesData}
  - {delete: pod/a, record: false}
  - {until: pod/b, status: {phase: Running}}

- name: ephemeral-volume
  steps:
  - {apply: pod/a, spec: *scratch, record: false}
  - {until: pod/a, status: {phase: Running}}
  - {delete: pod/a, record: false}
  - {until: pvc/a-v, gone: true}
  # Whether the scheduler sees the Pod before its claim is a race.
  ignore: [FailedScheduling, WaitForFirstConsumer, WaitForPodScheduled]
