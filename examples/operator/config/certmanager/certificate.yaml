apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: selfsigned-issuer
  namespace: system
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: serving-cert
  namespace: system
spec:
  dnsNames: [db-webhook-service.db-system.svc]
  issuerRef: {kind: Issuer, name: db-selfsigned-issuer}
  secretName: webhook-server-cert
