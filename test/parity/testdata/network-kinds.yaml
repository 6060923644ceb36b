# Rare faults of Services, their endpoints, and the addresses of nodes.

- name: network-addresses-of-a-headless-service
  steps:
  - {post: $CORE/services, body: {metadata: {name: s}, spec: {clusterIP: None}}, only: []}
  - {patch: $CORE/services/s, body: {spec: {clusterIPs: [None, x]}}}
  - {patch: $CORE/services/s, body: {spec: {clusterIPs: [None, 10.0.0.77]}}}
  - {patch: $CORE/services/s, body: {spec: {clusterIPs: [None, None, None]}}}
  - {patch: $CORE/services/s, body: {spec: {loadBalancerClass: a}}}

- name: network-health-check-port
  steps:
  - {post: $CORE/services, body: {metadata: {name: s}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}, only: []}
  - {patch: $CORE/services/s, body: {spec: {healthCheckNodePort: -1}}}
  - {patch: $CORE/services/s, body: {spec: {loadBalancerClass: "!"}}}
  - {patch: $CORE/services/s/status, body: {status: {loadBalancer: {ingress: [{ip: 192.0.2.01}]}}}, only: [status]}

- name: network-warnings-of-endpoints
  steps:
  - post: &slices /apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices
    body: {metadata: {name: a, labels: {endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io}}, addressType: IPv4, endpoints: &odd [{addresses: [192.0.2.01]}]}
    only: []
  - post: *slices
    body: {metadata: {name: b, labels: {endpointslice.kubernetes.io/managed-by: endpointslicemirroring-controller.k8s.io}}, addressType: IPv4, endpoints: *odd}
    only: []
  - {post: *slices, body: {metadata: {name: c}, addressType: FQDN, endpoints: *odd}, only: []}
  - {patch: "/apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/c", body: {addressType: IPv6}}
  - {patch: "/apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices/c", body: {endpoints: [{addresses: [192.0.2.01], deprecatedTopology: {a: b}}]}}
  - {post: $CORE/endpoints, body: {metadata: {name: a, labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}}, subsets: &subsets [{addresses: [{ip: 192.0.2.01}]}]}, only: []}
  - {post: $CORE/endpoints, body: {metadata: {name: b}, subsets: *subsets}, only: []}

- name: network-ranges-of-a-node
  steps:
  - {post: "/api/v1/nodes?dryRun=All", body: {metadata: {name: $NS}, spec: {podCIDRs: [192.0.2.0/24, x, z]}}}
  - {post: "/api/v1/nodes?dryRun=All", body: {metadata: {name: $NS}, spec: {podCIDRs: [192.0.2.0/24, "2001:db8::/64", x]}}}

- name: network-service-of-a-webhook
  steps:
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations?dryRun=All
    body: {metadata: {name: $NS}, webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: s}}}]}
