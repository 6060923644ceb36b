# The rules of the groups apps and batch that span several fields or several writes.

- name: job-status-indexes
  steps:
  - post: "/apis/batch/v1/namespaces/$NS/jobs"
    body: {metadata: {name: j}, spec: {completionMode: Indexed, completions: 9, backoffLimitPerIndex: 1, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {completedIndexes: "1-3,7", failedIndexes: "0,3-4"}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {completedIndexes: "1-3,7", failedIndexes: "4-6,8"}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {completedIndexes: "1,1", failedIndexes: "1"}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {completedIndexes: "x,2", failedIndexes: "2"}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {completedIndexes: "1-9", failedIndexes: "2"}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {conditions: [{type: SuccessCriteriaMet, status: "True"}]}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {conditions: [{type: Failed, status: "False"}, {type: Failed, status: "True"}]}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {conditions: [{type: Complete, status: "True"}, {type: Failed, status: "True"}, {type: FailureTarget, status: "True"}], ready: 1, terminating: 1, uncountedTerminatedPods: {failed: [a]}}}
    only: []

- name: job-start-time
  steps:
  - post: "/apis/batch/v1/namespaces/$NS/jobs"
    body: {metadata: {name: j}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status"
    body: {status: {startTime: "2024-01-01T00:00:00Z"}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {startTime: "2024-01-02T00:00:00Z", conditions: [{type: Suspended, status: "False"}]}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status"
    body: {status: {conditions: [{type: Suspended, status: "True"}]}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {startTime: "2024-01-02T00:00:00Z"}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {startTime: "2024-01-02T00:00:00Z", conditions: null}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {startTime: null, conditions: [{type: Suspended, status: "False"}]}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status?dryRun=All"
    body: {status: {startTime: "2024-01-02T00:00:00Z", conditions: [{type: Suspended, status: "Unknown"}]}}
    only: []

- name: job-names
  steps:
  - post: "/apis/batch/v1/namespaces/$NS/jobs?dryRun=All"
    body: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
    only: []
  - post: "/apis/batch/v1/namespaces/$NS/jobs?dryRun=All"
    body: {metadata: {name: a.b}, spec: {completionMode: Indexed, completions: 1, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
    only: []
  - post: "/apis/batch/v1/namespaces/$NS/jobs?dryRun=All"
    body: {metadata: {name: a, labels: {a: b}}, spec: {selector: {matchLabels: {a: b}}, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
    only: []
  - post: "/apis/batch/v1/namespaces/$NS/jobs?dryRun=All"
    body: {metadata: {name: a}, spec: {completionMode: Indexed, successPolicy: {rules: [{succeededIndexes: ""}, {succeededIndexes: "1", succeededCount: 1}]}, podFailurePolicy: {}, podReplacementPolicy: "", template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
    only: []

- name: daemon-set-template-count
  steps:
  - post: "/apis/apps/v1/namespaces/$NS/daemonsets?dryRun=All"
    body: {metadata: {name: d, annotations: {deprecated.daemonset.template.generation: "-1"}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: [metadata.annotations]
  - post: "/apis/apps/v1/namespaces/$NS/daemonsets?dryRun=All"
    body: {metadata: {name: d, annotations: {deprecated.daemonset.template.generation: ""}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: [metadata.annotations]
  - post: "/apis/apps/v1/namespaces/$NS/daemonsets"
    body: {metadata: {name: d, annotations: {deprecated.daemonset.template.generation: "+7"}}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: [metadata.annotations]
  - patch: "/apis/apps/v1/namespaces/$NS/daemonsets/d?dryRun=All"
    body: {metadata: {annotations: {deprecated.daemonset.template.generation: "9"}}}
    only: [metadata.annotations, metadata.generation]
  - patch: "/apis/apps/v1/namespaces/$NS/daemonsets/d/status?dryRun=All"
    body: {metadata: {annotations: {deprecated.daemonset.template.generation: "9"}}}
    only: [metadata.annotations, metadata.generation]

- name: resumed-job-gets-a-new-start
  steps:
  - {post: "/apis/batch/v1/namespaces/$NS/jobs", body: {metadata: {name: j}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "shop:1"}]}}}}, only: []}
  - {patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status", body: {status: {startTime: "2024-01-01T00:00:00Z", active: 1}}, only: [status]}
  - {patch: "/apis/batch/v1/namespaces/$NS/jobs/j", body: {spec: {suspend: true}}, only: []}
  - {patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status", body: {status: {active: 0, conditions: [{type: Suspended, status: "True"}]}}, only: [status]}
  - {patch: "/apis/batch/v1/namespaces/$NS/jobs/j", body: {spec: {suspend: false}}, only: []}
  - {patch: "/apis/batch/v1/namespaces/$NS/jobs/j/status", body: {status: {startTime: "2024-01-02T00:00:00Z", conditions: [{type: Suspended, status: "False"}]}}, only: [status]}

- name: stateful-set-checks
  steps:
  - post: "/apis/apps/v1/namespaces/$NS/statefulsets?dryRun=All"
    body: {metadata: {name: s}, spec: {volumeClaimTemplates: [{}, {metadata: {name: A, labels: {"a b": c}}}], selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], volumes: [{name: A}, {name: b, nfs: {}}], hostname: A}}}}
    only: []
  - post: "/apis/apps/v1/namespaces/$NS/statefulsets"
    body: {metadata: {name: s}, spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Ki}}, dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: b}}}], selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: [spec.volumeClaimTemplates]
  - patch: "/apis/apps/v1/namespaces/$NS/statefulsets/s?dryRun=All"
    body: {spec: {serviceName: A, template: {spec: {containers: [{name: A, image: a}]}}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/statefulsets/s/scale?dryRun=All"
    body: {spec: {replicas: -1}}
    only: []

- name: cron-job-checks
  steps:
  - post: "/apis/batch/v1/namespaces/$NS/cronjobs?dryRun=All"
    body: {metadata: {name: c}, spec: {schedule: "TZ=UTC * * * * *", timeZone: UTC, jobTemplate: {metadata: {labels: {"a b": c}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
    only: []
  - post: "/apis/batch/v1/namespaces/$NS/cronjobs?dryRun=All"
    body: {metadata: {name: c}, spec: {schedule: "@every 1s", timeZone: utc, jobTemplate: {metadata: {labels: {"a b": c}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
    only: []
  - post: "/apis/batch/v1/namespaces/$NS/cronjobs?dryRun=All"
    body: {metadata: {name: c}, spec: {schedule: "* * * * *", timeZone: "a b/c", jobTemplate: {metadata: {labels: {"a b": c}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
    only: []
  - post: "/apis/batch/v1/namespaces/$NS/cronjobs?dryRun=All"
    body: {metadata: {name: c}, spec: {schedule: "@daily", jobTemplate: {spec: {completionMode: Indexed, completions: 100001, parallelism: 10001, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
    only: []
  - post: "/apis/batch/v1/namespaces/$NS/cronjobs?dryRun=All"
    body: {metadata: {name: c}, spec: {schedule: "@daily", jobTemplate: {spec: {completionMode: "", podReplacementPolicy: "", managedBy: "", template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
    only: []

- name: job-status-without-a-spec
  steps:
  - post: "/apis/batch/v1/namespaces/$NS/jobs"
    body: {metadata: {name: j}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
    only: []
  - put: "/apis/batch/v1/namespaces/$NS/jobs/j/status"
    body: {metadata: {name: j}, status: {active: 1}}
    only: [metadata.labels, status]

- name: metadata-of-updates
  steps:
  - post: "$CORE/pods"
    body: {metadata: {name: $NS}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - patch: "$CORE/pods/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "$CORE/pods/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "$CORE/pods/$NS/resize?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "$CORE/pods/$NS/ephemeralcontainers?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "$CORE/podtemplates"
    body: {metadata: {name: $NS}, template: {spec: {containers: [{name: a, image: a}]}}}
    only: []
  - patch: "$CORE/podtemplates/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "$CORE/replicationcontrollers"
    body: {metadata: {name: $NS}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: []
  - patch: "$CORE/replicationcontrollers/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "$CORE/replicationcontrollers/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/apps/v1/namespaces/$NS/deployments"
    body: {metadata: {name: $NS}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/deployments/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/deployments/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/apps/v1/namespaces/$NS/replicasets"
    body: {metadata: {name: $NS}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/replicasets/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/replicasets/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/apps/v1/namespaces/$NS/daemonsets"
    body: {metadata: {name: $NS}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/daemonsets/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/daemonsets/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/apps/v1/namespaces/$NS/statefulsets"
    body: {metadata: {name: $NS}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/statefulsets/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/statefulsets/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/apps/v1/namespaces/$NS/controllerrevisions"
    body: {metadata: {name: $NS}, data: {}}
    only: []
  - patch: "/apis/apps/v1/namespaces/$NS/controllerrevisions/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/batch/v1/namespaces/$NS/jobs"
    body: {metadata: {name: $NS}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/jobs/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/batch/v1/namespaces/$NS/cronjobs"
    body: {metadata: {name: $NS}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/cronjobs/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "/apis/batch/v1/namespaces/$NS/cronjobs/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "$CORE/persistentvolumeclaims"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2}}}}
    only: []
  - patch: "$CORE/persistentvolumeclaims/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "$CORE/persistentvolumeclaims/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/api/v1/persistentvolumes"
    body: {metadata: {name: $NS}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, hostPath: {path: a}}}
    only: []
  - patch: "/api/v1/persistentvolumes/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "/api/v1/persistentvolumes/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/storageclasses"
    body: {metadata: {name: $NS}, provisioner: a}
    only: []
  - patch: "/apis/storage.k8s.io/v1/storageclasses/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/volumeattributesclasses"
    body: {metadata: {name: $NS}, driverName: a, parameters: {a: b}}
    only: []
  - patch: "/apis/storage.k8s.io/v1/volumeattributesclasses/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/csidrivers"
    body: {metadata: {name: $NS}, spec: {}}
    only: []
  - patch: "/apis/storage.k8s.io/v1/csidrivers/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/csinodes"
    body: {metadata: {name: $NS}, spec: {}}
    only: []
  - patch: "/apis/storage.k8s.io/v1/csinodes/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities"
    body: {metadata: {name: $NS}, storageClassName: a}
    only: []
  - patch: "/apis/storage.k8s.io/v1/namespaces/$NS/csistoragecapacities/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - post: "/apis/storage.k8s.io/v1/volumeattachments"
    body: {metadata: {name: $NS}, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
    only: []
  - patch: "/apis/storage.k8s.io/v1/volumeattachments/$NS?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
  - patch: "/apis/storage.k8s.io/v1/volumeattachments/$NS/status?dryRun=All"
    body: {metadata: {generateName: "%", deletionGracePeriodSeconds: 2, finalizers: [a, "b/"], labels: {"a/": b}}}
    only: []
