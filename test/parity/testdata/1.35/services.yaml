# What goes with a Service.

- name: endpoints-outlive-their-service
  steps:
  - post: "$CORE/services"
    body: {"metadata": {"name": "a"}, "spec": {"ports": [{"port": 1}]}}
    only: []
  - post: "$CORE/endpoints"
    body: {"metadata": {"name": "a"}}
    only: []
  - delete: "$CORE/services/a"
    only: []
  - get: "$CORE/endpoints/a"
    only: []
    after: 1
  - post: "$CORE/services"
    body: {"metadata": {"name": "b"}, "spec": {"ports": [{"port": 1}], "selector": {"a": "b"}}}
    only: []
  - post: "$CORE/endpoints"
    body: {"metadata": {"name": "b"}}
    only: []
  - delete: "$CORE/services/b"
    only: []
  - get: "$CORE/endpoints/b"
    only: []
    after: 1
