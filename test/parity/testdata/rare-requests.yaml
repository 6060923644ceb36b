- name: head-requests
  steps:
  - crd: {schema: {type: object}}
  - create: {}
  - {post: $CORE/pods, body: {metadata: {name: p}, spec: {containers: [{name: c, image: i}]}}, only: []}
  - head: $W
  - head: $W/w
  - head: $W/absent
  - head: $CORE/pods
  - head: $CORE/pods/p
  - head: $CORE/pods/absent
  - head: $CORE/pods/p/status
  - head: $CORE/pods/p/log
  - head: $CORE/pods/p/exec
  - head: $CORE/pods/p/proxy
  - head: /api/v1/componentstatuses
  - head: $CRDS
  - {head: $CORE/pods, as: alice}

- name: a-refused-form-is-a-status-in-protobuf
  steps:
  - crd: {schema: {type: object}}
  - {get: $W, headers: {Accept: application/vnd.kubernetes.protobuf}}
  - {get: $W/absent, headers: {Accept: application/vnd.kubernetes.protobuf}}
  - {get: $W, headers: {Accept: "application/vnd.kubernetes.protobuf;as=Table;g=meta.k8s.io;v=v1"}}

- name: duplicate-owners-in-each-write
  steps:
  - {post: $CORE/configmaps, body: {metadata: {name: boss}}, save: {UID: metadata.uid}, only: []}
  - post: $CORE/configmaps
    body: {metadata: {name: c, ownerReferences: &twice [&boss {apiVersion: v1, kind: ConfigMap, name: boss, uid: $UID}, *boss]}}
  - {put: $CORE/configmaps/c, body: {metadata: {name: c, ownerReferences: *twice}}}
  - {patch: $CORE/configmaps/c, body: {metadata: {ownerReferences: *twice}}}
  - {patch: $CORE/configmaps/c, type: json, body: [{op: add, path: /metadata/ownerReferences/-, value: *boss}]}

- name: discovery-in-openapi
  steps:
  - get: /openapi/v3/apis/apps/v1
    only: [paths./apis/apps/v1/.get.operationId, paths./apis/apps/v1/.get.tags, paths./apis/apps/v1/.get.responses]
  - get: /openapi/v2
    only: [paths./api/.get.operationId, paths./api/.get.responses, paths./api/v1/.get.operationId, paths./api/v1/.get.tags, paths./apis/.get.operationId,
      paths./apis/.get.responses, paths./apis/apps/.get.operationId, paths./apis/apps/.get.tags, paths./apis/apps/.get.responses]
