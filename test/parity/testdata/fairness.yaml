# FlowSchemas and PriorityLevelConfigurations. No schema here matches a user of another case.

- name: fairness-discovery
  steps:
  - get: /apis/flowcontrol.apiserver.k8s.io
  - get: /apis/flowcontrol.apiserver.k8s.io/v1

- name: fairness-default-objects
  managedFields: true
  steps:
  - get: /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas?labelSelector=!case
  - get: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations?labelSelector=!case

- name: fairness-tables
  steps:
  - get: /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/probes?includeObject=None
    headers: &table {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
    ignore: [metadata]
  - get: /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/catch-all?includeObject=None
    headers: *table
    ignore: [metadata]
  - get: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations?labelSelector=!case&includeObject=None
    headers: *table
    ignore: [metadata]

- name: fairness-dangling
  managedFields: true
  steps:
  - post: /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas
    body: {metadata: &meta {name: $NS, labels: {case: $NS}}, spec: {priorityLevelConfiguration: {name: $NS}}, status: {conditions: [{type: A}]}}
  - {get: /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/$NS, after: 2}
  - post: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations
    body: {metadata: *meta, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
  - {get: /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/$NS, after: 2, only: [status]}
  - delete: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/$NS
  - {get: /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/$NS, after: 2, only: [status]}
  - delete: /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/$NS

- name: fairness-level-updates
  managedFields: true
  steps:
  - put: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/$NS
    body: &rejecting {metadata: *meta, spec: {type: Limited, limited: {nominalConcurrencyShares: 0, limitResponse: {type: Reject}}}}
  - {post: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations, body: *rejecting}
  - {put: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/$NS, body: *rejecting}
  - {patch: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/$NS, body: {spec: {limited: {lendablePercent: 10}}}}
  - patch: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/$NS/status
    body: {metadata: {labels: {a: b}}, spec: {type: Exempt}, status: {conditions: [{type: A, status: Maybe}]}}
  - patch: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/$NS/status
    body: {status: {conditions: [{type: A}, {type: A}, {reason: B}, {reason: C}]}}
  - {patch: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/$NS, body: {metadata: {labels: {"a b": c}}, spec: {type: Other}}}

- name: fairness-mandatory-objects
  steps:
  - {patch: "/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/catch-all?dryRun=All", body: {spec: {matchingPrecedence: 9999}}}
  - {patch: "/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/exempt?dryRun=All", body: {spec: {rules: null}}}
  - {patch: "/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/exempt?dryRun=All", body: {metadata: {labels: {a: b}}}}
  - {patch: "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/catch-all?dryRun=All", body: {spec: {limited: {lendablePercent: 1}}}}
  - {patch: "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/exempt?dryRun=All", body: {spec: {exempt: {nominalConcurrencyShares: 9}}}}
  - {patch: "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/exempt?dryRun=All", body: {spec: {exempt: null}}}
  - {patch: "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/exempt?dryRun=All", body: {spec: {exempt: {nominalConcurrencyShares: -1, lendablePercent: 101}}}}
  - {patch: "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/exempt?dryRun=All", body: {spec: {type: Limited}}}
  - {patch: "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/exempt?dryRun=All", body: {spec: {limited: {}}}}
  - delete: /apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/catch-all?dryRun=All

- name: fairness-invalid-schemas
  steps:
  - {post: &schemas "/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas?dryRun=All", body: {metadata: *meta}}
  - {post: *schemas, body: {metadata: *meta, spec: {matchingPrecedence: 1, priorityLevelConfiguration: {name: A}, distinguisherMethod: {type: B}, rules: [{}]}}}
  - {post: *schemas, body: {metadata: *meta, spec: {matchingPrecedence: -1, distinguisherMethod: {}}}}
  - post: *schemas
    body:
      metadata: *meta
      spec:
        matchingPrecedence: 10001
        priorityLevelConfiguration: {name: a}
        rules:
        - subjects:
          - {}
          - {kind: User, group: {}, serviceAccount: {}}
          - {kind: Group, user: {}, serviceAccount: {}}
          - {kind: ServiceAccount, user: {}, group: {}}
          - {kind: User, user: {}}
          - {kind: Group, group: {}}
          - {kind: ServiceAccount, serviceAccount: {}}
          - {kind: ServiceAccount, serviceAccount: {name: A, namespace: "*"}}
          resourceRules:
          - {}
          - {verbs: ["*", get], apiGroups: ["*", a], resources: ["*", a], namespaces: ["*", a]}
          - {verbs: [get, post], apiGroups: [A], resources: [""], namespaces: [A, ""]}
          nonResourceRules:
          - {}
          - {verbs: ["*", "*"], nonResourceURLs: ["*", /a]}
          - {verbs: [post], nonResourceURLs: ["", /, a, "/a b", /a//b, "/a*", "/*/*", "/a/*", "/*", "/a\tb"]}

- name: fairness-invalid-levels
  steps:
  - {post: &levels "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations?dryRun=All", body: {metadata: *meta}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Exempt, limited: {}}}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Limited, exempt: {}}}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Limited, limited: {nominalConcurrencyShares: -1, lendablePercent: -1, borrowingLimitPercent: -1}}}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Limited, limited: {limitResponse: {type: Reject, queuing: {}}}}}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Limited, limited: {limitResponse: {type: Queue}}}}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: -1, handSize: -1, queueLengthLimit: -1}}}}}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 7}}}}}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 10000001}}}}}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {handSize: 10}}}}}}
  - {post: *levels, body: {metadata: *meta, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {handSize: 11}}}}}}
  - post: *levels
    body:
      metadata: {name: $NS, annotations: {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ""}}
      spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
