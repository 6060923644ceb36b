resources:
- routes.yaml
