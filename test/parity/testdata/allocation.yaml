# What a Service is given, and what a quota counts.

- name: allocation-in-a-dry-run
  steps:
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {type: NodePort, ports: [{name: a, port: 80}, {name: b, port: 81}]}}, only: [spec.ports, spec.clusterIP]}
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 8080}, {name: b, port: 81}]}}, only: [spec.ports]}
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 8080}, {name: b, port: 81, nodePort: 8080}]}}, only: [spec.ports]}
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {type: NodePort, ports: [{port: 80, nodePort: 70000}]}}, only: [spec.ports]}
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 81, ports: [{port: 80, nodePort: 80}]}}, only: [spec.ports, spec.healthCheckNodePort]}
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {clusterIP: 10.9.0.1, ports: [{port: 80}]}}, only: [spec.clusterIP]}
  - {post: "$CORE/services?dryRun=All", body: {metadata: {name: s}, spec: {clusterIP: 10.0.0.1, ports: [{port: 80}]}}, only: [spec.clusterIP]}

- name: address-objects-follow-their-service
  managedFields: true
  steps:
  - {post: $CORE/services, body: {metadata: {name: s}, spec: {clusterIP: 10.0.0.213, ports: [{port: 80}]}}, only: []}
  - {get: /apis/networking.k8s.io/v1/ipaddresses/10.0.0.213, ignore: [metadata.uid, metadata.resourceVersion]}
  - {patch: $CORE/services/s, body: {spec: {type: ExternalName, externalName: example.com}}, only: []}
  - {get: /apis/networking.k8s.io/v1/ipaddresses/10.0.0.213}
  - {post: /apis/networking.k8s.io/v1/ipaddresses, body: {metadata: {name: 10.0.0.213}, spec: {parentRef: {group: example.com, resource: gateways, name: g}}}, only: []}
  - {post: $CORE/services, body: {metadata: {name: t}, spec: {clusterIP: 10.0.0.213, ports: [{port: 80}]}}, only: []}
  - {get: /apis/networking.k8s.io/v1/ipaddresses/10.0.0.1, only: [spec, metadata.labels]}

- name: endpoints-of-the-server-in-full
  managedFields: true
  steps:
  - {get: /api/v1/namespaces/default/endpoints/kubernetes, after: 2, ignore: [metadata.creationTimestamp, metadata.managedFields.*.time, subsets.*.addresses.*.ip, subsets.*.ports.*.port]}
  - {get: /apis/discovery.k8s.io/v1/namespaces/default/endpointslices/kubernetes, ignore: [metadata.creationTimestamp, metadata.managedFields.*.time, endpoints.*.addresses, ports.*.port]}

- name: quota-on-alternative-devices
  steps:
  - {post: $CORE/resourcequotas, body: {metadata: {name: q}, spec: {hard: {gpu.deviceclass.resource.k8s.io/devices: "1"}}}, only: []}
  - {patch: $CORE/resourcequotas/q/status, body: {status: {hard: {gpu.deviceclass.resource.k8s.io/devices: "1"}, used: {gpu.deviceclass.resource.k8s.io/devices: "0"}}}, only: []}
  - {post: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims", after: 1, body: {metadata: {name: c}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, allocationMode: All}}, {name: s, exactly: {deviceClassName: gpu}}]}}}, only: []}
  - {post: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims", body: {metadata: {name: c}, spec: {devices: {requests: [{name: r, firstAvailable: [{name: a, deviceClassName: gpu, count: 2}, {name: b, deviceClassName: gpu, count: 3}, {name: c, deviceClassName: cpu, count: 9}]}]}}}, only: []}
