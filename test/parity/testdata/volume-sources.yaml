# The sources of volumes, in Pods, PersistentVolumes and VolumeAttachments.

- name: sources-in-pods
  steps:
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        volumes:
        - {name: v0, awsElasticBlockStore: {}}
        - {name: v1, azureDisk: {}}
        - {name: v2, azureFile: {}}
        - {name: v3, cephfs: {}}
        - {name: v4, cinder: {}}
        - {name: v5, csi: {}}
        - {name: v6, fc: {}}
        - {name: v7, flexVolume: {}}
        - {name: v8, flocker: {}}
        - {name: v9, gcePersistentDisk: {}}
        - {name: v10, glusterfs: {}}
        - {name: v11, hostPath: {}}
        - {name: v12, iscsi: {}}
        - {name: v13, nfs: {}}
        - {name: v14, photonPersistentDisk: {}}
        - {name: v15, portworxVolume: {}}
        - {name: v16, quobyte: {}}
        - {name: v17, rbd: {}}
        - {name: v18, scaleIO: {}}
        - {name: v19, storageos: {}}
        - {name: v20, vsphereVolume: {}}
        - {name: v21, configMap: {}}
        - {name: v22, downwardAPI: {}}
        - {name: v23, ephemeral: {}}
        - {name: v24, gitRepo: {}}
        - {name: v25, persistentVolumeClaim: {}}
        - {name: v26, projected: {}}
        - {name: v27, secret: {}}
        - {name: v28, image: {}}
        containers: [{name: a, image: a}]
    only: []
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        volumes:
        - {name: v0, iscsi: {targetPortal: p, lun: 0, iqn: x}}
        - {name: v1, iscsi: {targetPortal: p, lun: 0, iqn: iqn}}
        - {name: v2, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.com.example:"}}
        - {name: v3, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b c"}}
        - {name: v4, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.A-b.c:d:e/f"}}
        - {name: v5, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.20-01.a:b"}}
        - {name: v6, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b_c"}}
        - {name: v7, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a_b:c"}}
        - {name: v8, iscsi: {targetPortal: p, lun: 0, iqn: "iqn x iqn.2020-01.a:b"}}
        - {name: v9, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b,c"}}
        - {name: v10, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b$c"}}
        - {name: v11, iscsi: {targetPortal: p, lun: 0, iqn: eui.0123456789abcdeZ}}
        - {name: v12, iscsi: {targetPortal: p, lun: 0, iqn: eui.0123}}
        - {name: v13, iscsi: {targetPortal: p, lun: 0, iqn: euix0123456789abcdef}}
        - {name: v14, iscsi: {targetPortal: p, lun: 0, iqn: naa.0123456789abcdef}}
        - {name: v15, iscsi: {targetPortal: p, lun: 0, iqn: naa.0123456789abcdef0123456789abcdef}}
        - {name: v16, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b", initiatorName: x}}
        - {name: v17, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b", initiatorName: ""}}
        - {name: v18, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b", initiatorName: eui.1}}
        - {name: v19, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b", initiatorName: iqn.1}}
        - {name: v20, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b", chapAuthDiscovery: true}}
        - {name: v21, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b", chapAuthSession: true, secretRef: {}}}
        - {name: v22, iscsi: {targetPortal: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, iqn: "iqn.2020-01.a:b", initiatorName: "iqn.2020-01.a:b", lun: 256}}
        containers: [{name: a, image: a}]
    only: []
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        volumes:
        - {name: v0, fc: {targetWWNs: [a], wwids: [b]}}
        - {name: v1, fc: {targetWWNs: [a]}}
        - {name: v2, fc: {targetWWNs: [a], lun: 256}}
        - {name: v3, fc: {wwids: [a], lun: 256}}
        - {name: v4, flocker: {datasetName: a, datasetUUID: b}}
        - {name: v5, flocker: {datasetName: a/b}}
        - {name: v6, flexVolume: {driver: a, options: {kubernetes.io/a: b, x.K8s.io/a: b, k8s.io: c, notk8s.io/a: d}}}
        - {name: v7, azureDisk: {diskName: a, diskURI: b, cachingMode: x, kind: x}}
        - {name: v8, azureDisk: {diskName: a, diskURI: b, kind: Managed}}
        - {name: v9, azureDisk: {diskName: a, diskURI: b, kind: Dedicated, cachingMode: ""}}
        - {name: v10, azureDisk: {diskName: a, diskURI: /subscriptions/a, kind: Managed}}
        - {name: v11, quobyte: {registry: a, volume: b}}
        - {name: v12, quobyte: {registry: "a:1,b,c", volume: b}}
        - {name: v13, quobyte: {registry: "a:1", volume: b, tenant: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
        - {name: v14, quobyte: {registry: a, volume: b, tenant: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
        - {name: v15, cinder: {volumeID: a, secretRef: {}}}
        - {name: v16, storageos: {volumeName: A, volumeNamespace: B, secretRef: {}}}
        - {name: v17, scaleIO: {gateway: a, system: b, volumeName: c, secretRef: {}}}
        - {name: v18, rbd: {monitors: [a], image: b, secretRef: {}}}
        - {name: v19, cephfs: {monitors: [a], secretRef: {}}}
        - {name: v20, awsElasticBlockStore: {volumeID: a, partition: -1}}
        - {name: v21, gcePersistentDisk: {pdName: a, partition: 256}}
        - {name: v22, csi: {driver: A_b, nodePublishSecretRef: {name: A}}}
        - {name: v23, csi: {driver: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, nodePublishSecretRef: {}}}
        - {name: v24, gitRepo: {repository: a, directory: /..}}
        - {name: v25, gitRepo: {repository: a, directory: ..a}}
        - {name: v26, hostPath: {path: .., type: x}}
        - {name: v27, projected: {sources: [{serviceAccountToken: {path: ..a}}, {serviceAccountToken: {path: /a}}, {serviceAccountToken: {path: ""}}]}}
        - {name: v28, downwardAPI: {items: [{path: a, resourceFieldRef: {}}, {path: b, resourceFieldRef: {containerName: a, resource: limits.hugepages-2Mi, divisor: 3}}, {path: c, fieldRef: {}, resourceFieldRef: {}}]}}
        - {name: v29, ephemeral: {volumeClaimTemplate: {metadata: {name: a, namespace: b, uid: c, generation: 1, finalizers: [a], creationTimestamp: "2020-01-02T03:04:05Z", deletionGracePeriodSeconds: 0, managedFields: [{}], ownerReferences: [{}], selfLink: a, generateName: b, resourceVersion: "1"}, spec: {}}}}
        containers: [{name: a, image: a}]
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a}], volumes: [{name: v, awsElasticBlockStore: {}, azureDisk: {}, azureFile: {}, cephfs: {}, cinder: {}, csi: {}, fc: {}, flexVolume: {}, flocker: {}, gcePersistentDisk: {}, glusterfs: {}, hostPath: {}, iscsi: {}, nfs: {}, photonPersistentDisk: {}, portworxVolume: {}, quobyte: {}, rbd: {}, scaleIO: {}, storageos: {}, vsphereVolume: {}, configMap: {}, downwardAPI: {}, ephemeral: {}, gitRepo: {}, persistentVolumeClaim: {}, projected: {}, secret: {}, emptyDir: {}}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, spec: {volumes: [{name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}}}], containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        serviceAccountName: a
        volumes:
        - {name: v0, azureDisk: {diskName: a, diskURI: "https://a"}}
        - {name: v1, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b"}}
        - {name: v2, rbd: {monitors: [a], image: b}}
        - {name: v3, scaleIO: {gateway: a, system: b, volumeName: c, secretRef: {name: a}}}
        - {name: v4, projected: {sources: [{configMap: {name: a, items: [{key: a, path: a}, {key: a, path: a/b}, {key: a, path: a/c}]}}, {serviceAccountToken: {path: a}}, {}, {secret: {name: a, items: [{key: a, path: a/b/c}]}}, {downwardAPI: {items: [{path: a/, fieldRef: {fieldPath: metadata.name}}]}}]}}
        - {name: v5, configMap: {name: a, items: [{key: a, path: a}, {key: a, path: a}, {key: a, path: a}, {key: a, path: a/b}]}}
        - {name: v6, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1m}}, dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: b}}}}}
        containers: [{name: a, image: a}]
    only: [spec.volumes]

- name: sources-in-persistent-volumes
  steps:
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, awsElasticBlockStore: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, azureDisk: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, azureFile: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, cephfs: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, cinder: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, fc: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, flexVolume: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, flocker: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, gcePersistentDisk: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, glusterfs: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, iscsi: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, nfs: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, photonPersistentDisk: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, portworxVolume: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, quobyte: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, rbd: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, scaleIO: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, storageos: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, vsphereVolume: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, local: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, awsElasticBlockStore: {}, azureDisk: {}, azureFile: {}, cephfs: {}, cinder: {}, csi: {}, fc: {}, flexVolume: {}, flocker: {}, gcePersistentDisk: {}, glusterfs: {}, hostPath: {}, iscsi: {}, nfs: {}, photonPersistentDisk: {}, portworxVolume: {}, quobyte: {}, rbd: {}, scaleIO: {}, storageos: {}, vsphereVolume: {}, local: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, iscsi: {targetPortal: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, iqn: x, initiatorName: x, lun: -1, chapAuthSession: true}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, iscsi: {targetPortal: p, lun: 0, iqn: eui.1, initiatorName: naa.1, secretRef: {}}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b", secretRef: {name: A, namespace: B}}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, azureFile: {secretName: a, shareName: b, secretNamespace: ""}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, glusterfs: {endpoints: a, path: b, endpointsNamespace: ""}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, glusterfs: {endpoints: a, path: b, endpointsNamespace: A}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, cinder: {volumeID: a, secretRef: {}}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, storageos: {volumeName: A, volumeNamespace: B, secretRef: {}}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, flexVolume: {driver: a, options: {k8s.io/a: b}, secretRef: {}}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: a, volumeHandle: b, controllerPublishSecretRef: {}, controllerExpandSecretRef: {}, nodePublishSecretRef: {}, nodeExpandSecretRef: {}, nodeStageSecretRef: {}}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: a, volumeHandle: b, controllerPublishSecretRef: {name: A.b, namespace: a.b}, controllerExpandSecretRef: {name: A.b, namespace: a.b}, nodePublishSecretRef: {name: A.b, namespace: a.b}, nodeExpandSecretRef: {name: A.b, namespace: a.b}, nodeStageSecretRef: {name: A.b, namespace: a.b}}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, local: {path: ..}, nodeAffinity: {}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, local: {path: a}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: ["a b"]}]}]}}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, rbd: {monitors: [a], image: b, secretRef: {}}}}
    only: [spec]
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, scaleIO: {gateway: a, system: b, volumeName: c, secretRef: {}}}}
    only: [spec]
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, cephfs: {monitors: [a], secretRef: {}}}}
    only: [spec]
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, azureDisk: {diskName: a, diskURI: "https://a"}}}
    only: [spec]

- name: sources-in-attachments
  steps:
  - post: "/apis/storage.k8s.io/v1/volumeattachments?dryRun=All"
    body: {metadata: {name: $NS}, spec: {attacher: a, nodeName: b, source: {inlineVolumeSpec: {}}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/volumeattachments?dryRun=All"
    body: {metadata: {name: $NS}, spec: {attacher: a, nodeName: b, source: {persistentVolumeName: "", inlineVolumeSpec: {}}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/volumeattachments?dryRun=All"
    body: {metadata: {name: $NS}, spec: {attacher: a, nodeName: b, source: {inlineVolumeSpec: {accessModes: [x], capacity: {storage: -1}, claimRef: {}, nfs: {}, persistentVolumeReclaimPolicy: Delete, storageClassName: A, volumeMode: Block, nodeAffinity: {}, volumeAttributesClassName: A}}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/volumeattachments?dryRun=All"
    body: {metadata: {name: $NS}, spec: {attacher: a, nodeName: b, source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], local: {path: a}, persistentVolumeReclaimPolicy: x, volumeMode: x}}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/volumeattachments"
    body: {metadata: {name: $NS}, spec: {attacher: a, nodeName: b, source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: b}}}}}
    only: [spec]
  - patch: "/apis/storage.k8s.io/v1/volumeattachments/$NS/status?dryRun=All"
    body: {status: {attachError: {message: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, errorCode: -1}, detachError: {errorCode: 3}}}
    only: [status.detachError, status.attachError.errorCode]
  - patch: "/apis/storage.k8s.io/v1/volumeattachments/$NS?dryRun=All"
    body: {spec: {attacher: "", source: {inlineVolumeSpec: {csi: {driver: ""}}}}}
    only: []

- name: sources-at-their-limits
  steps:
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        volumes:
        - {name: v0, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b;"}}
        - {name: v1, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b*"}}
        - {name: v2, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b&"}}
        - {name: v3, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b|"}}
        - {name: v4, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b!"}}
        - {name: v5, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b#"}}
        - {name: v6, iscsi: {targetPortal: p, lun: 0, iqn: "iqnx2020-01.a:b"}}
        - {name: v7, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b iqn.2020-01.a:b"}}
        - {name: v8, iscsi: {targetPortal: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, iqn: "iqn.2020-01.a:b", initiatorName: "iqn.2020-01.a:b", lun: 0}}
        - {name: v9, iscsi: {targetPortal: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, iqn: "iqn.2020-01.a:b", initiatorName: "iqn.2020-01.a:b", lun: 0}}
        - {name: v10, azureDisk: {diskName: a, diskURI: b, kind: ""}}
        - {name: v11, azureDisk: {kind: Managed}}
        containers: [{name: a, image: a}]
    only: []
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        volumes: [{name: c, persistentVolumeClaim: {claimName: c}}, {name: e}]
        containers:
        - {name: a, image: a, volumeDevices: [{name: x, devicePath: a}, {name: x, devicePath: b}, {name: e, devicePath: c}, {name: e, devicePath: d}]}
        - {name: b, image: a, volumeDevices: [{name: c, devicePath: ..}, {name: c, devicePath: ..}, {name: c, devicePath: a}, {name: "", devicePath: a}]}
    only: []

- name: sources-with-mount-options
  steps:
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, awsElasticBlockStore: {volumeID: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, azureDisk: {diskName: a, diskURI: "https://a"}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, azureFile: {secretName: a, shareName: b}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, cephfs: {monitors: [a]}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, cinder: {volumeID: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: a, volumeHandle: b}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, fc: {wwids: [a]}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, flexVolume: {driver: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, flocker: {datasetName: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, gcePersistentDisk: {pdName: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, glusterfs: {endpoints: a, path: b}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, iscsi: {targetPortal: p, lun: 0, iqn: "iqn.2020-01.a:b"}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, nfs: {server: a, path: /}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, photonPersistentDisk: {pdID: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, portworxVolume: {volumeID: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, quobyte: {registry: "a:1", volume: b}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, rbd: {monitors: [a], image: b}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, scaleIO: {gateway: a, system: b, volumeName: c}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, storageos: {volumeName: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, vsphereVolume: {volumePath: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS, annotations: {volume.beta.kubernetes.io/mount-options: a}}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, local: {path: a}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a]}]}]}}}}
    only: []

- name: sources-that-are-deprecated
  steps:
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, flocker: {datasetName: a}}}
    only: []
  - post: "/api/v1/persistentvolumes?dryRun=All"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, storageos: {volumeName: a}}}
    only: []

- name: an-ephemeral-source-beside-another
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: A, emptyDir: {}, ephemeral: {}}]}}
  - post: $CORE/pods
    body: {metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: a, emptyDir: {}, ephemeral: {}}, {name: b, persistentVolumeClaim: {claimName: p-a}}]}}
  - post: $CORE/pods
    body: {metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: A, ephemeral: {}}, {name: b, persistentVolumeClaim: {claimName: p-A}}]}}
