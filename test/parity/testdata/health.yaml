# No case lists the components: the reference would probe ports of its own machine.

- name: health-single-checks
  steps:
  - get: /livez/ping
  - get: /livez/etcd
  - get: /readyz/etcd-readiness
  - get: /readyz/informer-sync
  - get: /livez/autoregister-completion
  - get: /healthz/poststarthook/rbac/bootstrap-roles
  - get: /livez/poststarthook
  - get: /livez/shutdown
  - {get: /livez/etcd, as: anonymous}

- name: health-component-statuses
  steps:
  - get: /api/v1/componentstatuses/etcd-0
  - get: /api/v1/componentstatuses/etcd-0?includeObject=None
    headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}
  - get: /api/v1/componentstatuses/other
  - get: /api/v1/componentstatuses/etcd-0/status
  - delete: /api/v1/componentstatuses/etcd-0
  - {post: /api/v1/componentstatuses, body: {metadata: {name: a}}}
