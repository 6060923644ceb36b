resources:
- preview.yaml
