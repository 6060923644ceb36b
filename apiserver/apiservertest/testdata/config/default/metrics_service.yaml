apiVersion: v1
kind: Service
metadata: {name: metrics-service, namespace: system}
spec:
  selector: {control-plane: controller-manager}
  ports: [{port: 8443}]
