- name: negotiation-of-watches
  steps:
  - crd: {schema: {type: object}}
  - {post: $CORE/configmaps, body: {metadata: {name: c}}, only: [metadata.name]}
  - {get: "$W?watch=true&timeoutSeconds=1", headers: {Accept: "application/yaml;as=Table;g=meta.k8s.io;v=v1"}}
  - {get: "$W?watch=true&timeoutSeconds=1", headers: {Accept: "application/yaml"}}
  - {watch: "$CORE/configmaps?watch=true&fieldSelector=metadata.name%3Dc", events: 1, headers: {Accept: "application/yaml, application/json"}}

- name: negotiation-of-errors
  # An error is neither a table nor metadata, so the clauses that ask for those do not count.
  steps:
  - {get: $CORE/configmaps/absent, headers: {Accept: "application/yaml;as=Table;g=meta.k8s.io;v=v1"}}
  - {get: $CORE/configmaps/absent, headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1, application/yaml"}}
  - {get: $CORE/configmaps/absent, headers: {Accept: "application/vnd.kubernetes.protobuf;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}}
  - {get: $CORE/configmaps/absent, headers: {Accept: "application/vnd.kubernetes.protobuf;as=PartialObjectMetadata;g=meta.k8s.io;v=v1, application/json"}}
