# Endpoints, EndpointSlices and their mirroring.

- name: follows-its-pods
  steps:
  - {apply: service/s, metadata: {labels: {team: a}}, spec: {selector: &web {app: web}, ports: &http [{port: 80, targetPort: 8080}]}}
  - {apply: pod/a, metadata: &labelled {labels: *web}, settle: false}
  - {apply: pod/b, metadata: *labelled, pod: unready}
  - {behave: pod/b, to: run}
  - {patch: pod/a, metadata: {labels: {app: other}}}
  - {patch: service/s, metadata: {labels: {team: null, tier: b}}}
  - {patch: service/s, spec: {selector: {app: none}}}
  - {delete: service/s}

- name: named-ports
  steps:
  - {apply: pod/a, metadata: *labelled, spec: {containers: [{ports: [{name: web, containerPort: 1}, {name: admin, containerPort: 2}]}]}, settle: false}
  - {apply: pod/b, metadata: *labelled, spec: {containers: [{ports: [{name: web, containerPort: 1}, {name: admin, containerPort: 2, protocol: UDP}]}]}, settle: false}
  - {apply: pod/c, metadata: *labelled, spec: {initContainers: [{name: side, restartPolicy: Always, ports: [{name: web, containerPort: 3}]}]}, settle: false}
  - {apply: pod/d, metadata: *labelled}
  - {apply: service/s, spec: {selector: *web, ports: [{name: a, port: 80, targetPort: web, appProtocol: http}, {name: b, port: 81, targetPort: admin}]}}
  - {apply: service/s, spec: {selector: *web, ports: [{name: a, port: 80}, {name: b, port: 81}]}}

- name: headless-with-hostnames
  steps:
  - {apply: service/s, spec: {selector: *web, clusterIP: None}}
  - {apply: statefulset/web, spec: {replicas: 2, serviceName: s}, settle: false}
  - {apply: pod/other, metadata: *labelled, spec: {hostname: h, subdomain: elsewhere}}

- name: unready-terminating-and-finished
  steps:
  - {apply: service/s, spec: {selector: *web, ports: *http}, settle: false}
  - {apply: service/all, spec: {selector: *web, ports: *http, publishNotReadyAddresses: true}, settle: false}
  - {apply: pod/a, metadata: *labelled, pod: manual}
  - {setStatus: pod/a, status: {phase: Running, podIP: 10.1.0.1, podIPs: [{ip: 10.1.0.1}]}}
  - {setStatus: pod/a, status: {conditions: [{type: Ready, status: "True"}]}}
  - {delete: pod/a, gracePeriodSeconds: 3600}
  - {setStatus: pod/a, status: {phase: Succeeded}}

- name: other-family
  steps:
  - {apply: service/s, spec: {selector: *web, ports: *http}, settle: false}
  - {apply: pod/both, metadata: *labelled, pod: manual, settle: false}
  - {apply: pod/six, metadata: *labelled, pod: manual}
  - {setStatus: pod/six, status: {podIP: "fd00::2", podIPs: [{ip: "fd00::2"}]}}
  - {setStatus: pod/both, status: {podIP: "fd00::1", podIPs: [{ip: "fd00::1"}, {ip: 10.1.0.1}]}}

- name: zones-and-hints
  ownNodes: 1
  steps:
  - {apply: pod/a, metadata: *labelled, settle: false}
  - {apply: pod/b, metadata: *labelled, pod: unready}
  - {apply: service/s, spec: {selector: *web, ports: *http}}
  - {patch: service/s, spec: {trafficDistribution: PreferClose}}
  - {patch: service/s, spec: {trafficDistribution: PreferSameNode}}
  - {patch: service/s, spec: {trafficDistribution: null}}

- name: restored-when-deleted
  steps:
  - {apply: pod/a, metadata: *labelled, settle: false}
  - {apply: service/s, spec: {selector: *web, ports: *http}}
  - {delete: endpoints/s, settle: false}
  - {delete: endpointslice/s-*}

- name: selector-removed
  steps:
  - {apply: pod/a, metadata: *labelled, settle: false}
  - {apply: service/s, spec: {selector: *web, ports: *http}}
  - {patch: service/s, spec: {selector: null}}
  - {delete: service/s}

- name: other-types
  steps:
  - {apply: pod/a, metadata: *labelled, settle: false}
  - {apply: service/name, spec: {type: ExternalName, externalName: example.com, selector: *web}, settle: false}
  - {apply: service/balanced, spec: {type: LoadBalancer, selector: *web, ports: *http}}
  - {apply: endpoints/name, subsets: [{addresses: [{ip: 10.1.0.1}], ports: [{port: 1}]}]}
  - {patch: service/name, spec: {selector: null}}

- name: mirroring
  steps:
  - apply: endpoints/s
    metadata: {labels: {a: b}, annotations: {c: d, kubectl.kubernetes.io/last-applied-configuration: "{}"}}
    subsets:
    - addresses: [{ip: 10.1.0.1, hostname: h, nodeName: far, targetRef: {kind: Pod, name: p}}, {ip: "fd00::1"}]
      notReadyAddresses: [{ip: 10.1.0.2}]
      ports: [{name: a, port: 1, appProtocol: http}, {name: b, port: 2, protocol: UDP}]
    - addresses: [{ip: 10.1.0.3}]
  - {apply: service/s, spec: {ports: *http}}
  - {apply: endpoints/s, subsets: [{addresses: [{ip: 10.1.0.4}], ports: [{port: 1}]}]}
  - {patch: endpoints/s, metadata: {labels: {endpointslice.kubernetes.io/skip-mirror: "true"}}}
  - {patch: endpoints/s, metadata: {labels: {endpointslice.kubernetes.io/skip-mirror: null}}}
  - {patch: service/s, spec: {selector: *web}}

- name: mirroring-ends
  steps:
  - {apply: service/s, spec: {clusterIP: None}, settle: false}
  - &one {apply: endpoints/s, subsets: [{addresses: [{ip: 10.1.0.1}], ports: [{port: 1}]}]}
  - {apply: endpoints/s, subsets: []}
  - *one
  - {delete: service/s}
