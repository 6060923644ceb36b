resources:
- bases/example.com_boats.yaml
patches:
- path: patches/webhook_in_boats.yaml
#- path: patches/cainjection_in_boats.yaml
configurations:
- kustomizeconfig.yaml
