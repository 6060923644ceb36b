resources:
- ../crd
- ../manager
- ../rbac
- ../webhook
