apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: allow-metrics, namespace: system}
spec:
  podSelector:
    matchLabels: {control-plane: controller-manager}
  ingress: [{ports: [{port: 8443}]}]
