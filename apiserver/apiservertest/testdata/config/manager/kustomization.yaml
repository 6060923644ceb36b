resources:
- manager.yaml
configMapGenerator:
- name: settings
  files: [settings.yaml]
