# Discovery and OpenAPI documents.

- name: discovery-edges
  steps:
  - crd: {schema: {type: object}}
  - get: /apis/apps
  - get: /apis/apps/
  - get: /apis/autoscaling
  - get: /apis/coordination.k8s.io/v1/
  - get: /apis/apps/v9
  - get: /apis/absent.example.com
  - get: /api/v2
  - {get: /apis/$GROUP/, after: 2}
  - get: /apis/$GROUP/v1/
  - {post: /apis/apps, body: {}}
  - {post: /apis/apps/v1, body: {}}
  - {post: /api, body: {}, only: [kind]}
  - {post: /apis, body: {}, only: [kind]}
  - {post: /apis/$GROUP, body: {}}
  - {post: /apis/$GROUP/v1, body: {}}
  - {get: /apis/apps, headers: {Accept: text/html}}
  - {get: /apis/$GROUP/v1, headers: {Accept: text/html}}
  - {get: /apis, headers: {Accept: text/html}}
  - {get: /apis/apps, headers: {Accept: application/yaml}}
  - {get: /apis/apps, headers: {Accept: "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"}}
  - {get: /apis, headers: {Accept: "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList"}, only: [kind, apiVersion]}
  - {get: /apis, headers: {Accept: "application/json;g=apidiscovery.k8s.io;v=v3;as=APIGroupDiscoveryList,application/json"}, only: [kind, apiVersion]}
  - {get: /apis, headers: {Accept: "application/json,application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"}, only: [kind, apiVersion]}
  - {get: /apis, headers: {Accept: "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList;profile=nopeer"}, only: [kind, apiVersion]}
  - get: /openapi/v3/apis/absent.example.com/v1
  - get: /openapi/v3/apis/apps/v9
  - get: /openapi/v4
  - {get: /openapi/v2, headers: {Accept: text/html}}
  - {get: /openapi/v3/apis/apps/v1, headers: {Accept: text/html}}

- name: probe-documents
  steps:
  - crd: {schema: {type: object, description: A thing., properties: {spec: {type: object, properties: {a: {type: integer, default: 1, nullable: true}, p: {x-kubernetes-int-or-string: true}, e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}}}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - get: /apis/$GROUP/
    after: 2
  - get: /apis/$GROUP/v1/
  - post: /apis/$GROUP/v1
    body: {}
  - delete: /apis/$GROUP
  - get: /apis/$GROUP/v1
    headers: {Accept: application/yaml}
    only: []
  - get: /apis/$GROUP/v1
    headers: {Accept: "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"}
  - get: /apis/$GROUP/v1/namespaces/$NS
  - get: /apis/$GROUP/v1/namespaces
