resources:
- certificate.yaml
