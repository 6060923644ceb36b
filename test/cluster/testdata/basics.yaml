# One scenario for each way in which the parts of a cluster work together.

- name: deployment-is-recreated
  steps:
  - {apply: deployment/web, spec: {replicas: 2, strategy: {type: Recreate}}}
  - {image: deployment/web, to: "app:2"}

- name: pod-waits-for-a-label
  placement: names
  steps:
  - {apply: pod/a, spec: {nodeSelector: {disk: fast}}}
  - {patch: node/node-2, metadata: {labels: {disk: fast}}}
