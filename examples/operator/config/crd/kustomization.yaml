resources:
- bases/example.com_databases.yaml
