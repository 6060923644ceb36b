apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mutating-webhook-configuration
  annotations: {cert-manager.io/inject-ca-from: db-system/db-serving-cert}
webhooks:
- name: mdatabase.example.com
  admissionReviewVersions: [v1]
  clientConfig:
    service: {name: db-webhook-service, namespace: db-system, path: /mutate-example-com-v1-database}
  failurePolicy: Fail
  sideEffects: None
  rules:
  - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [databases]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating-webhook-configuration
  annotations: {cert-manager.io/inject-ca-from: db-system/db-serving-cert}
webhooks:
- name: vdatabase.example.com
  admissionReviewVersions: [v1]
  clientConfig:
    service: {name: db-webhook-service, namespace: db-system, path: /validate-example-com-v1-database}
  failurePolicy: Fail
  sideEffects: None
  rules:
  - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [databases]}
