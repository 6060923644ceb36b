resources:
- role.yaml
- role_binding.yaml
- service_account.yaml
