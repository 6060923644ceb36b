resources:
- database.yaml
