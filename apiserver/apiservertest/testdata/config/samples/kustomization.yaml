resources:
- v1_boat.yaml
