apiVersion: v1
kind: Namespace
metadata:
  name: system
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: routes
  namespace: system
