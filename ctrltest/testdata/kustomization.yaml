resources:
- webhook.yaml
