resources:
- monitor.yaml
