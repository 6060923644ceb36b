# The ConfigMaps that the server keeps in kube-system.
- name: system-configmaps
  managedFields: true
  steps:
  - get: /api/v1/namespaces/kube-system/configmaps/kube-apiserver-legacy-service-account-token-tracking
    ignore: [data.since]
  - get: /api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication
    ignore: [data.client-ca-file]
