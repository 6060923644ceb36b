# The status of PodDisruptionBudgets.

- name: min-available
  steps:
  - {apply: pdb/b, spec: {minAvailable: 1, selector: &web {matchLabels: {app: web}}}}
  - {apply: pod/a, metadata: &labelled {labels: {app: web}}, settle: false}
  - {apply: pod/b, metadata: *labelled, settle: false}
  - {apply: pod/c, metadata: *labelled, pod: unready}
  - {evict: pod/a}
  - {evict: pod/b}
  - {evict: pod/c}

- name: percentages-of-a-deployment
  steps:
  - {apply: deployment/web, spec: {replicas: 3}}
  - {apply: pdb/b, spec: {maxUnavailable: 34%, selector: *web}}
  - {scale: deployment/web, to: 5}
  - {apply: pdb/b, spec: {minAvailable: 50%, selector: *web}}
  - {behave: deployment/web, to: unready}

- name: several-owners
  steps:
  - {apply: statefulset/s, spec: {replicas: 2}, settle: false}
  - {apply: replicaset/r, spec: {replicas: 2}, settle: false}
  - {apply: replicationcontroller/c, spec: {replicas: 1}}
  - {apply: pdb/all, spec: {maxUnavailable: 1, selector: {}}, settle: false}
  - {apply: pdb/none, spec: {maxUnavailable: 1}, settle: false}
  - {apply: pdb/neither, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [r, s]}]}}}

- name: unmanaged-pods
  steps:
  - {apply: pod/a, metadata: *labelled}
  - {apply: pdb/b, spec: {maxUnavailable: 1, selector: *web}}
  - {evict: pod/a}

- name: owner-without-a-scale
  steps:
  - {apply: job/j, spec: {template: {metadata: *labelled}}, pod: run}
  - {apply: pdb/b, spec: {maxUnavailable: 1, selector: *web}}
  - {apply: pdb/b, spec: {minAvailable: 0, selector: *web}}

- name: evicted-pod-lingers
  steps:
  - {apply: pod/a, metadata: *labelled, pod: manual}
  - {setStatus: pod/a, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
  - {apply: pdb/b, spec: {minAvailable: 0, selector: *web}}
  - {evict: pod/a}

- name: disruption-that-never-came
  steps:
  - {apply: pod/a, metadata: *labelled}
  - {apply: pdb/b, spec: {minAvailable: 0, selector: *web}}
  - {setStatus: pdb/b, status: {disruptedPods: {a: "1990-01-01T00:00:00Z"}}}
  - {setStatus: pod/a, status: {conditions: [{type: DisruptionTarget, status: "True", reason: Test, message: soon, lastTransitionTime: "1990-01-01T00:00:00Z"}]}}
  - {setStatus: pdb/b, status: {disruptedPods: {a: "2200-01-01T00:00:00Z", absent: "2200-01-01T00:00:00Z"}}}
