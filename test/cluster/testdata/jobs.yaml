# Jobs, their TTL, and CronJobs.

- name: completes
  steps:
  - {apply: job/once, settle: false}
  - {apply: job/several, spec: {completions: 5, parallelism: 2}, record: false}
  - {until: job/several, status: &complete {conditions: [{type: Complete}]}}

- name: nothing-to-do
  steps:
  - {apply: job/none, spec: {completions: 0}, settle: false}
  - {apply: job/paused, spec: {parallelism: 0, completions: 1}, settle: false}
  - {apply: job/none-suspended, spec: {completions: 0, suspend: true}}

- name: work-queue
  steps:
  - {apply: job/queue, spec: {parallelism: 3}, pod: run}
  - {behave: pod/queue-*, first: 1, to: exit=0}
  - {behave: pod/queue-*, first: 2, to: exit=0}

- name: parallelism-changes
  steps:
  - {apply: job/j, spec: {completions: 6, parallelism: 2}, pod: run}
  - {patch: job/j, spec: {parallelism: 4}}
  - {behave: pod/j-*, first: 1, to: unready}
  - {patch: job/j, spec: {parallelism: 1}}
  - {patch: job/j, spec: {parallelism: 0}}

- name: backoff-limit
  steps:
  - {apply: job/j, spec: {backoffLimit: 1}, pod: exit=1, record: false}
  - {until: job/j, status: &failed {conditions: [{type: Failed}]}}

- name: failure-stops-the-others
  steps:
  - {apply: job/j, spec: {backoffLimit: 0, completions: 3, parallelism: 3}, pod: run}
  - {behave: pod/j-*, first: 1, to: exit=2, record: false}
  - {until: job/j, status: *failed}

- name: restarts-count-as-failures
  steps:
  - {apply: job/j, spec: {backoffLimit: 1, template: {spec: {restartPolicy: OnFailure}}}, pod: exit=1, record: false}
  - {until: job/j, status: *failed}

- name: failure-target-waits-for-pods
  steps:
  - {apply: job/j, spec: {backoffLimit: 0, completions: 2, parallelism: 2}, pod: manual}
  - {setStatus: pod/j-*, first: 1, status: {phase: Failed}}
  - {delete: pod/j-*, gracePeriodSeconds: 0}

- name: deadline
  steps:
  - {apply: job/j, spec: {activeDeadlineSeconds: 3600}, pod: run}
  - {patch: job/j, spec: {activeDeadlineSeconds: 1}, record: false}
  - {until: job/j, status: *failed}

- name: suspend-and-resume
  steps:
  - {apply: job/j, spec: {suspend: true, completions: 2, parallelism: 2}, pod: run}
  - {patch: job/j, spec: {suspend: false}}
  - {behave: pod/j-*, first: 1, to: exit=0}
  - {patch: job/j, spec: {suspend: true}}
  - {patch: job/j, spec: {suspend: false}}
  - {behave: pod/j-*, first: 1, to: exit=0}

- name: managed-by
  steps:
  - {apply: job/theirs, spec: {managedBy: example.com/queue}, settle: false}
  - {apply: job/ours, spec: {managedBy: kubernetes.io/job-controller}, record: false}
  - {until: job/ours, status: *complete}

- name: deleted-pod-that-succeeds
  steps:
  - {apply: job/j, pod: run}
  - {delete: pod/j-*, record: false}
  - {until: job/j, status: *complete}

- name: terminating-pod-is-replaced
  steps:
  - {apply: job/j, pod: manual}
  - {delete: pod/j-*, gracePeriodSeconds: 3600, record: false}
  - {until: job/j, status: {active: 1, failed: 1}}

- name: replacement-waits-for-failure
  steps:
  - {apply: job/j, spec: {podReplacementPolicy: Failed}, pod: manual}
  - {delete: pod/j-*, gracePeriodSeconds: 3600}
  - {wait: 12s}
  - {setStatus: pod/j-*, status: {phase: Failed}, record: false}
  - {until: job/j, status: {active: 1, failed: 1}}

- name: indexed
  steps:
  - {apply: job/j, spec: {completionMode: Indexed, completions: 5, parallelism: 3}, pod: run}
  - {behave: pod/j-1-*, to: exit=0}
  - {behave: pod/j-0-*, to: exit=0}
  - {behave: pod/j-4-*, to: exit=0}
  - {behave: pod/j-2-*, to: exit=0}
  - {behave: pod/j-3-*, to: exit=0}

- name: indexed-template
  steps:
  - apply: job/j
    spec:
      completionMode: Indexed
      completions: 1
      template:
        metadata: {finalizers: [], labels: {a: b}, annotations: {c: d}}
        spec:
          hostname: own
          subdomain: peers
          containers: [{name: c, env: [{name: A, value: b}]}, {name: d, env: [{name: JOB_COMPLETION_INDEX, value: own}]}]
    pod: run

- name: indexed-elastic
  steps:
  - {apply: job/j, spec: {completionMode: Indexed, completions: 4, parallelism: 4}, pod: run}
  - {behave: pod/j-3-*, to: exit=0}
  - {patch: job/j, spec: {completions: 2, parallelism: 2}}
  - {patch: job/j, spec: {completions: 3, parallelism: 3}}

- name: backoff-limit-per-index
  steps:
  - {apply: job/j, spec: {completionMode: Indexed, completions: 2, parallelism: 2, backoffLimitPerIndex: 1}, pod: run}
  - {behave: pod/j-0-*, to: exit=1, record: false}
  - {until: job/j, status: {active: 2, failed: 1}}
  - {behave: pod/j-0-*, first: 1, to: exit=1}
  - {behave: pod/j-1-*, to: exit=0}

- name: max-failed-indexes
  steps:
  - {apply: job/j, spec: {completionMode: Indexed, completions: 3, parallelism: 3, backoffLimitPerIndex: 0, maxFailedIndexes: 1}, pod: run}
  - {behave: pod/j-0-*, to: exit=1}
  - {behave: pod/j-2-*, to: exit=1, record: false}
  - {until: job/j, status: *failed}

- name: failed-indexes-and-backoff-limit-at-once
  steps:
  - {apply: job/j, spec: {completionMode: Indexed, completions: 1, backoffLimitPerIndex: 0, backoffLimit: 0}, pod: exit=1, record: false}
  - {until: job/j, status: *failed}

- name: policy-fails-the-job
  steps:
  - apply: job/j
    spec:
      podFailurePolicy:
        rules:
        - {action: Ignore, onExitCodes: {operator: In, values: [1]}}
        - {action: FailJob, onExitCodes: {containerName: c, operator: NotIn, values: [2]}}
    pod: exit=42
    record: false
  - {until: job/j, status: *failed}

- name: policy-ignores-a-disruption
  steps:
  - apply: job/j
    spec: {backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}
    pod: manual
  - {setStatus: pod/j-*, status: {phase: Failed, conditions: [{type: DisruptionTarget, status: "True"}]}, record: false}
  - {wait: 15s}

- name: policy-matches-a-condition
  steps:
  - {apply: job/j, spec: {podFailurePolicy: {rules: [{action: FailJob, onPodConditions: [{type: Broken}]}]}}, pod: manual}
  - {setStatus: pod/j-*, status: {phase: Failed, conditions: [{type: Broken, status: "True"}]}}

- name: policy-fails-or-spares-an-index
  steps:
  - apply: job/j
    spec:
      completionMode: Indexed
      completions: 2
      parallelism: 2
      backoffLimitPerIndex: 3
      podFailurePolicy:
        rules:
        - {action: FailIndex, onExitCodes: {operator: In, values: [42]}}
        - {action: Ignore, onExitCodes: {operator: In, values: [7]}}
    pod: run
  - {behave: pod/j-0-*, to: exit=42}
  - {behave: pod/j-1-*, to: exit=7, record: false}
  - {wait: 15s}

- name: success-policy-leader
  steps:
  - {apply: job/j, spec: {completionMode: Indexed, completions: 3, parallelism: 3, successPolicy: {rules: [{succeededCount: 3}, {succeededIndexes: "0"}]}}, pod: run}
  - {behave: pod/j-1-*, to: exit=0}
  - {behave: pod/j-0-*, to: exit=0, record: false}
  - {until: job/j, status: *complete}

- name: success-policy-count-waits-for-pods
  steps:
  - {apply: job/j, spec: {completionMode: Indexed, completions: 4, parallelism: 4, successPolicy: {rules: [{succeededIndexes: 1-3, succeededCount: 2}]}}, pod: manual}
  - {setStatus: "pod/j-[01]-*", status: {phase: Succeeded}}
  - {setStatus: pod/j-3-*, status: {phase: Succeeded}}
  - {setStatus: pod/j-2-*, status: {phase: Failed}}

- name: adopts-and-releases
  steps:
  - {apply: pod/stray, metadata: {labels: {app: j}}, spec: {restartPolicy: Never}, pod: run}
  - apply: job/j
    spec: {manualSelector: true, completions: 2, selector: {matchLabels: {app: j}}, template: {metadata: {labels: {app: j}}}}
    pod: run
  - {behave: pod/stray, to: exit=0}
  - {patch: pod/j-*, metadata: {labels: {app: other}}}

- name: deletion
  steps:
  - {apply: job/orphans, pod: run, settle: false}
  - {apply: job/background, pod: run, settle: false}
  - {apply: job/foreground, pod: run}
  - {delete: job/orphans, propagationPolicy: Orphan, settle: false}
  - {delete: job/background, propagationPolicy: Background, settle: false}
  - {delete: job/foreground, propagationPolicy: Foreground, record: false}
  - {until: job/foreground, gone: true}

- name: pods-are-refused
  steps:
  - {apply: job/j, spec: {template: {spec: {serviceAccountName: absent}}}}

- name: ttl
  steps:
  - {apply: job/kept, spec: {ttlSecondsAfterFinished: 3600}, settle: false}
  - {apply: job/brief, spec: {ttlSecondsAfterFinished: 0, backoffLimit: 0}, pod: exit=1, record: false}
  - {until: job/brief, gone: true}
  - {patch: job/kept, spec: {ttlSecondsAfterFinished: 1}, record: false}
  - {until: job/kept, gone: true}

# These CronJobs are due once a year, and are told that they last ran long ago. So no scenario depends on the minute.
- name: cron-catches-up
  ignore: &varying [cronjob-scheduled-timestamp, "active.*resourceVersion"] # the date and the revisions of the recording
  steps:
  - apply: cronjob/c
    spec: {schedule: "@yearly", timeZone: Asia/Kolkata, jobTemplate: {metadata: {labels: {a: b}, annotations: {c: d}}}}
    pod: run
  - &overdue {setStatus: cronjob/c, status: {lastScheduleTime: "1990-06-01T00:00:00Z"}}
  - {behave: pod/c-*, to: exit=0}

- name: cron-suspended-and-late
  ignore: *varying
  steps:
  - {apply: cronjob/c, spec: {schedule: "@yearly", suspend: true, startingDeadlineSeconds: 1}, pod: run}
  - *overdue
  - {patch: cronjob/c, spec: {suspend: false}}
  - {patch: cronjob/c, spec: {startingDeadlineSeconds: null}}

- name: cron-forbids-and-replaces
  ignore: *varying
  steps:
  - {apply: cronjob/c, spec: {schedule: "@yearly", concurrencyPolicy: Forbid}, pod: run}
  - *overdue
  - {patch: cronjob/c, spec: {schedule: "0 0 1 7 *"}, record: false}
  - *overdue
  - {patch: cronjob/c, spec: {concurrencyPolicy: Replace}}

- name: cron-history-and-missing-job
  ignore: *varying
  steps:
  - {apply: cronjob/c, spec: {schedule: "@yearly", jobTemplate: {spec: {backoffLimit: 0}}}, pod: run}
  - *overdue
  - {behave: pod/c-*, to: exit=1}
  - {patch: cronjob/c, spec: {failedJobsHistoryLimit: 0}}
  - *overdue
  - {delete: job/c-*, propagationPolicy: Background}

- name: cron-keeps-no-history
  ignore: *varying
  steps:
  - {apply: cronjob/c, spec: {schedule: "@yearly", successfulJobsHistoryLimit: 0}, pod: run}
  - *overdue
  - {behave: pod/c-*, to: exit=0}

- name: cron-missed-too-many
  ignore: *varying
  steps:
  - {apply: cronjob/c, spec: {schedule: "0 0 * * *"}, pod: run}
  - *overdue

- name: cron-never-due
  steps:
  - {apply: cronjob/c, spec: {schedule: "0 0 30 2 *"}}

- name: cron-on-the-minute
  steps:
  - {apply: cronjob/c, spec: {schedule: "* * * * *"}, record: false}
  - {until: job/c-*, status: *complete, record: false}
  - {patch: cronjob/c, spec: {suspend: true}}
