# Each kind checks the metadata of an update in its own way, so one fault is listed a different number of times.

- name: metadata-checked-as-new
  steps:
  - {post: $CORE/limitranges, body: {metadata: {name: l}}, only: []}
  - {patch: $CORE/limitranges/l, body: &faults {metadata: {labels: {a: "!"}, generateName: B%, finalizers: [x], deletionGracePeriodSeconds: 1}}}
  - {post: "/apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices", body: {metadata: {name: s}, addressType: IPv4}, only: []}
  - {patch: "/apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/s", body: *faults}
  - {post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations, body: {metadata: {name: $NS}}, only: []}
  - {patch: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/$NS, body: *faults}

- name: metadata-checked-once
  steps:
  - {post: $CORE/events, body: {metadata: {name: e}, involvedObject: {namespace: $NS}}, only: []}
  - {patch: $CORE/events/e, body: *faults}
  - {patch: "/apis/events.k8s.io/v1/namespaces/$NS/events/e", body: *faults}
  - {post: "/apis/policy/v1/namespaces/$NS/poddisruptionbudgets", body: {metadata: {name: b}}, only: []}
  - {patch: "/apis/policy/v1/namespaces/$NS/poddisruptionbudgets/b", body: *faults}
  - {patch: "/apis/policy/v1/namespaces/$NS/poddisruptionbudgets/b/status", body: *faults}

- name: metadata-checked-twice
  steps:
  - {patch: $CORE, body: *faults}
  - {post: /apis/node.k8s.io/v1/runtimeclasses, body: {metadata: {name: $NS}, handler: h}, only: []}
  - {patch: /apis/node.k8s.io/v1/runtimeclasses/$NS, body: *faults}
  - {patch: /apis/node.k8s.io/v1/runtimeclasses/$NS, body: {scheduling: {tolerations: [{key: "!"}]}}}

- name: metadata-of-a-dry-run
  steps:
  - {post: "$CORE/configmaps?dryRun=All", body: {metadata: {name: c, resourceVersion: text}}}
  - {post: $CORE/configmaps, body: {metadata: {name: c}}, only: []}
  - {put: "$CORE/configmaps/c?dryRun=All", body: {metadata: {name: c, selfLink: x}}}
  - {put: $CORE/configmaps/c, body: {metadata: {name: c, selfLink: x}}}
  - {put: "$CORE/configmaps/c?dryRun=All", body: {metadata: {name: c, uid: other}}}
  - crd: {schema: {type: object}}
  - {create: {metadata: {resourceVersion: "7"}}, post: "$W?dryRun=All"}
  - {create: {}, only: []}
  - {patch: "$W/w?dryRun=All", body: {metadata: {selfLink: x}}}

- name: metadata-without-a-name
  steps:
  - {post: $CORE/limitranges, body: {}}

- name: metadata-of-a-review
  steps:
  - post: /apis/authorization.k8s.io/v1/selfsubjectaccessreviews
    body: {metadata: {uid: u, creationTimestamp: "2020-01-02T03:04:05Z"}, spec: {nonResourceAttributes: {verb: get, path: /}}}
    only: [metadata]
  - {post: /apis/authentication.k8s.io/v1/tokenreviews, body: {spec: {token: alice}, status: {error: sent}}, only: [status.error, status.authenticated]}
  - {post: /apis/authentication.k8s.io/v1/tokenreviews, body: {spec: {token: nobody}, status: {authenticated: true, audiences: [a], user: {username: u}}}}
