namespace: db-system
namePrefix: db-
resources:
- ../crd
- ../rbac
- ../manager
- ../webhook
- ../certmanager
