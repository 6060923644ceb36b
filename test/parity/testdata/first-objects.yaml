# The objects that a server starts with.
- name: first-objects-have-managers
  managedFields: true
  steps:
  - {get: /api/v1/namespaces/kube-node-lease, only: &managers [metadata.managedFields]}
  - {get: /api/v1/namespaces/default/services/kubernetes, only: *managers}
  - {get: /apis/scheduling.k8s.io/v1/priorityclasses/system-node-critical, only: *managers}
