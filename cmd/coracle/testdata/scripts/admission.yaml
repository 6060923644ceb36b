apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
- name: PodNodeSelector
  path: node-selectors.yaml
- name: PodTolerationRestriction
  configuration:
    apiVersion: podtolerationrestriction.admission.k8s.io/v1alpha1
    kind: Configuration
    default:
    - {key: pool, operator: Equal, value: shared, effect: NoSchedule}
    whitelist:
    - {key: pool, operator: Exists}
    - {operator: Exists, effect: NoExecute, tolerationSeconds: 60}
