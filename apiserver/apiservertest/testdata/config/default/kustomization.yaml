namespace: boats-system
namePrefix: boats-
resources:
- ../crd
- ../rbac
- ../manager
- ../webhook
- ../certmanager
#- ../prometheus
#- ../network-policy
- metrics_service.yaml
patches:
- path: manager_metrics_patch.yaml
  target: {kind: Deployment}
#- path: manager_webhook_patch.yaml
