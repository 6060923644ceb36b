apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: metrics-monitor, namespace: system}
spec:
  endpoints: [{path: /metrics}]
