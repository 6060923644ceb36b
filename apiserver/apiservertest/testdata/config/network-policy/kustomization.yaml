resources:
- allow-metrics.yaml
