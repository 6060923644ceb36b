apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: manager-role
rules:
- {apiGroups: [example.com], resources: [databases], verbs: [get, list, watch, update]}
- {apiGroups: [example.com], resources: [databases/status, databases/finalizers], verbs: [update]}
- {apiGroups: [""], resources: [configmaps, secrets, services], verbs: [list, watch, create, update]}
- {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [list, watch, update, delete, deletecollection]}
- {apiGroups: [apps], resources: [statefulsets], verbs: [get, list, watch, create, update, delete]}
- {apiGroups: [batch], resources: [jobs], verbs: [list, watch, create]}
