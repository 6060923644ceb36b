# One scenario for each way in which the parts of a cluster work together.

- name: deployment-behind-a-service
  steps:
  - {apply: service/web, spec: {selector: {app: web}, ports: [{port: 80}]}, settle: false}
  - {apply: deployment/web, spec: {replicas: 3}}
  - {image: deployment/web, to: "app:2"}
  - {behave: deployment/web, to: unready}
  - {delete: pod/web-#2-*, first: 1}
  - {delete: deployment/web}

- name: deployment-is-recreated
  steps:
  - {apply: deployment/web, spec: {replicas: 2, strategy: {type: Recreate}}}
  - {image: deployment/web, to: "app:2"}

- name: statefulset-with-claims
  steps:
  - {apply: statefulset/db, spec: {replicas: 2, volumeClaimTemplates: [{metadata: {name: data}}]}}
  - {image: statefulset/db, to: "app:2"}
  - {patch: pvc/data-db-0, spec: {resources: {requests: {storage: 2Gi}}}}
  - {scale: statefulset/db, to: 0}
  - {delete: pvc/data-db-1}

- name: job-fails-twice
  steps:
  - {apply: job/once, spec: {backoffLimit: 1}, pod: exit=1, record: false}
  - {until: job/once, status: {conditions: [{type: Failed}]}}

- name: drain-stops-at-a-budget
  ownNodes: 1
  placement: names
  steps:
  - {apply: daemonset/agent, settle: false}
  - {apply: statefulset/db, spec: {replicas: 2}}
  - {apply: pdb/db, spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}}
  - {drain: node/$ns-1}
  - {patch: node/$ns-1, spec: {unschedulable: false}}

- name: pod-waits-for-a-label
  placement: names
  steps:
  - {apply: pod/a, spec: {nodeSelector: {disk: fast}}}
  - {patch: node/node-2, metadata: {labels: {disk: fast}}}
