---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: validating-webhook-configuration}
webhooks:
- name: vboat.example.com
  admissionReviewVersions: [v1]
  clientConfig:
    service: {name: webhook-service, namespace: system, path: /validate-boat}
  sideEffects: None
  rules:
  - {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [boats]}
