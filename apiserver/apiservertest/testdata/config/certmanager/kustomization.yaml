resources:
- issuer.yaml
