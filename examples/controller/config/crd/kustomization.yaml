resources:
- bases/example.com_previews.yaml
