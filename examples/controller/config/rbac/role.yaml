apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: manager-role
rules:
- {apiGroups: [example.com], resources: [previews], verbs: [list, watch, update, delete]}
- {apiGroups: [example.com], resources: [previews/status, previews/finalizers], verbs: [update]}
- {apiGroups: [apps], resources: [deployments], verbs: [list, watch, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: routes-role
  namespace: system
rules:
- {apiGroups: [""], resources: [configmaps], resourceNames: [routes], verbs: [patch]}
