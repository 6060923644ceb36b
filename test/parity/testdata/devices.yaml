# The kinds of resource.k8s.io. Most objects have several faults, so that one step shows several rules.

- name: device-selectors
  steps:
  - post: &classes /apis/resource.k8s.io/v1/deviceclasses?dryRun=All
    body:
      metadata: {name: $NS}
      spec:
        selectors:
        - cel: {expression: 'device.attributes["a.example.com"].model'}
        - cel: {expression: 'cel.bind(a, device.attributes["a.example.com"], a.big && has(a.fast))'}
        - cel: {expression: 'device.capacity["a.example.com"].memory.compareTo(quantity("1Gi")) >= 0'}
        - cel: {expression: 'device.attributes["a.example.com"].firmware.isGreaterThan(semver("1.0.0"))'}
        - cel: {expression: 'device.attributes["a"].?model.orValue("") in ["x", "y"]'}
        - cel: {expression: 'device.attributes.all(d, device.attributes[d].all(k, device.attributes[d][k].contains("x")))'}
    only: []
  - post: *classes
    body:
      metadata: {name: $NS}
      spec:
        selectors:
        - {}
        - cel: {}
        - cel: {expression: ' '}
        - cel: {expression: '1'}
        - cel: {expression: 'device'}
        - cel: {expression: 'device.driver'}
        - cel: {expression: 'device.capacity["a"].b'}
        - cel: {expression: 'device.attributes["a"]'}
        - cel: {expression: 'device.attributes["a"].?b'}
        - cel: {expression: 'null'}
        - cel: {expression: 'device.allowMultipleAllocations'}
        - cel: {expression: 'device.capacity["a"].b > 1'}
        - cel: {expression: 'device.attributes["a"].b.foo()'}
        - cel: {expression: 'device == 1'}
        - cel: {expression: 'self'}
        - cel: {expression: '[2, 1].sort() == [1, 2]'}
        - cel: {expression: 'int("x") == 1'}
        - cel: {expression: 'device.driver.matches("(")'}
        - cel: {expression: 'cel.bind(1, 2, true)'}
        - cel: {expression: '[device.attributes["a"].b]'}
        - cel: {expression: 'device.attributes["a"].b + device.attributes["a"].c'}
        - cel: {expression: '[device.attributes["a"].b, 1].size() == 2'}
        - cel: {expression: 'device.attributes.all(a, device.attributes.all(b, device.attributes.all(c, device.attributes.all(d, true))))'}
    only: []

- name: device-selector-costs
  # Of each pair, the first is just within the limit.
  steps:
  - post: *classes
    body:
      metadata: {name: $NS}
      spec:
        selectors:
        - cel: {expression: 'device.attributes.all(a, device.attributes[a].all(b, [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0].all(i, device.driver.contains(device.driver))))'}
        - cel: {expression: 'device.attributes.all(a, device.attributes[a].all(b, [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0].all(i, device.driver.contains(device.driver))))'}
        - cel: {expression: 'device.attributes.all(a, device.attributes[a].all(b, [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0].all(i, a.contains(a))))'}
        - cel: {expression: 'device.attributes.all(a, device.attributes[a].all(b, [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0].all(i, a.contains(a))))'}
        - cel: {expression: 'device.attributes.all(a, device.attributes[a].all(b, [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0].all(i, b.contains(b))))'}
        - cel: {expression: 'device.attributes.all(a, device.attributes[a].all(b, [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0].all(i, b.contains(b))))'}
        - cel: {expression: 'device.attributes.all(a, device.attributes[a].all(b, [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0].all(i, device.attributes[a].x.contains(device.driver))))'}
        - cel: {expression: 'device.attributes.all(a, device.attributes[a].all(b, [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0].all(i, device.attributes[a].x.contains(device.driver))))'}

- name: device-configuration
  steps:
  - post: *classes
    body:
      metadata: {name: $NS}
      spec:
        config:
        - {}
        - opaque: {}
        - opaque: {driver: A_b, parameters: null}
        - opaque: {driver: a, parameters: [1]}
        - opaque: {driver: a, parameters: text}
        - opaque: {driver: a, parameters: 1.5}
        - opaque: {driver: a, parameters: true}
        - opaque: {driver: Example.com, parameters: {}}

- name: device-slices
  steps:
  - post: &slices /apis/resource.k8s.io/v1/resourceslices?dryRun=All
    body:
      metadata: {name: $NS}
      spec:
        driver: a.example.com
        pool: {name: a//B, generation: -1}
        nodeSelector: {nodeSelectorTerms: [{}, {matchExpressions: [{key: a, operator: In, values: ["b c"]}]}]}
        devices:
        - name: d
          attributes:
            "": {int: 1}
            /: {int: 1}
            a/: {int: 1}
            /a: {int: 1}
            a/b/c: {int: 1}
            A_b/1: {int: 1}
            Example.com/a: {int: 1}
            abcdefghijklmnopqrstuvwxyz0123456: {int: 1}
            none: {}
            two: {int: 1, bool: false, string: "", version: "1"}
            long: {string: &long abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz012}
            v1: {version: v1.2.3}
            v2: {version: 1.02.3}
            v3: {version: 1.2.3-rc.01}
            v4: {version: 1.2.3-rc.1+b.01}
            v5: {version: ""}
            v6: {version: *long}
            v7: {version: 99999999999999999999999.0.0}
          capacity: {a-b: {value: "-1"}, two: {}}
        - {name: d}
        - {}
        - {}
  - {post: *slices, body: {metadata: {name: $NS}, spec: {driver: a, pool: &pool {name: p, resourceSliceCount: 1}, nodeName: "", allNodes: false}}}
  - {post: *slices, body: {metadata: {name: $NS}, spec: {driver: a, pool: *pool, nodeName: "", allNodes: true}}}
  - {post: *slices, body: {metadata: {name: $NS}, spec: {driver: a, pool: *pool, nodeName: A, nodeSelector: {}, allNodes: true}}}
  - {post: *slices, body: {metadata: {name: $NS}, spec: {driver: a, pool: *pool, perDeviceNodeSelection: true}}}
  - post: /apis/resource.k8s.io/v1/resourceslices
    body: {metadata: {name: $NS}, spec: {driver: a, pool: *pool, nodeName: a, devices: [{name: d, capacity: {m: {value: 1Ki}}}]}}
  - {patch: &slice /apis/resource.k8s.io/v1/resourceslices/$NS, body: {spec: {devices: [{name: d, capacity: {m: {value: "1024"}}}]}}}
  - {patch: *slice, body: {spec: {nodeName: null, allNodes: true, driver: B_, pool: {name: q}}}}

- name: device-claims
  steps:
  - post: &claims /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims
    body:
      metadata: {name: c}
      spec:
        devices:
          requests:
          - {name: a, exactly: {deviceClassName: g, allocationMode: All, count: 2, tolerations: [{key: "!"}]}}
          - {name: a, exactly: {allocationMode: Some, count: -1}}
          - {name: b, firstAvailable: [{name: x, deviceClassName: G, count: -1}, {name: x, deviceClassName: g}, {}]}
          - {name: c, exactly: {}, firstAvailable: [{name: X}]}
          - {name: d}
          - {}
          constraints:
          - {}
          - {matchAttribute: ""}
          - {matchAttribute: model}
          - {matchAttribute: a/b/c}
          - {matchAttribute: A_/1}
          - {distinctAttribute: a/b}
          - {matchAttribute: a/b, requests: [a, a, b/x, b/z, a/x, c/X, e, E, "", /, b/x/y, B/X]}
          config: [{requests: [d, d, f]}]
  - post: *claims
    body:
      metadata: {name: c}
      spec:
        devices:
          requests:
          - {name: a, exactly: {deviceClassName: g}}
          - {name: b, exactly: {deviceClassName: g, adminAccess: true}}
          - {name: c, exactly: {deviceClassName: G, adminAccess: true}}
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates
    body: {metadata: {name: t}, spec: {spec: {devices: {requests: [{name: b, exactly: {deviceClassName: G, adminAccess: true}}]}}}}
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates
    body:
      metadata: {name: t}
      spec:
        metadata: {name: other, labels: {a: "!"}, finalizers: [x]}
        spec: {devices: {requests: [{name: b, exactly: {deviceClassName: g}}]}}
  - post: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates
    body: {metadata: {name: t}, spec: {spec: {devices: {requests: [{name: b, exactly: {deviceClassName: g, adminAccess: false}}]}}}}
  - patch: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaimtemplates/t
    body: {spec: {spec: {devices: {requests: [{name: B, exactly: {deviceClassName: g, adminAccess: true, selectors: [{cel: {expression: "1"}}]}}]}}}}
  - post: *claims
    body: {metadata: {name: c}, spec: {devices: {requests: [{name: b, exactly: {deviceClassName: g}}]}}}
  - patch: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c
    body:
      spec:
        devices:
          requests:
          - {name: B, exactly: {deviceClassName: g, adminAccess: true, selectors: [{cel: {expression: "1"}}, {cel: {expression: "[2, 1].sort() == [1, 2]"}}]}}
          - {name: c, firstAvailable: [{name: d, deviceClassName: g}]}
          constraints: [{matchAttribute: a/b}]
          config: [{opaque: {driver: a, parameters: {Some: 1, other: 2}}}]

- name: device-claim-status
  steps:
  - post: *claims
    body:
      metadata: {name: c, finalizers: [example.com/hold]}
      spec: {devices: {requests: [{name: a, exactly: {deviceClassName: g}}, {name: b, firstAvailable: [{name: x, deviceClassName: g}]}]}}
    only: []
  - patch: &status /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status
    body: {status: {reservedFor: [{}, {}], devices: [{driver: a, pool: p, device: d}]}}
  - patch: *status
    body:
      status:
        allocation:
          nodeSelector: {nodeSelectorTerms: [{}, {matchExpressions: [{key: a, operator: In, values: ["b c"]}]}]}
          devices:
            results: [{}, {request: b/z, driver: a, pool: p, device: d}, {request: b, driver: a, pool: p, device: d, shareID: x}]
            config: [{}, {source: Else, requests: [c, a, a], opaque: {}}]
        devices:
        - {}
        - {driver: a, pool: p, device: e, data: [1]}
        - driver: a
          pool: p
          device: d
          data: text
          conditions: [{}]
          networkData: {ips: [192.0.2.1, 192.0.2.01/24, "2001:DB8::1/64", "::ffff:192.0.2.1/120", 192.0.2.1/24, 192.0.2.1/24, 192.0.2.1/024, ""]}
        - {driver: a, pool: p, device: d, shareID: x}
  - patch: *status
    body: {status: {allocation: {devices: {results: [{request: a, driver: a, pool: p, device: D}, {request: a, driver: a, pool: p, device: d, adminAccess: true}]}}}}
  - patch: *status
    body:
      status:
        allocation:
          allocationTimestamp: "2020-01-02T03:04:05Z"
          devices:
            results:
            - {request: b/x, driver: a, pool: p, device: d, adminAccess: false, shareID: x, consumedCapacity: {a: "1"}, tolerations: [{key: a}],
               bindingConditions: [a], bindingFailureConditions: [b]}
        reservedFor: [&user {resource: pods, name: p, uid: u}]
        devices: [{driver: a, pool: p, device: d, shareID: x, data: null, networkData: {}}]
  - patch: *status
    body: {status: {allocation: {devices: {results: [{request: z, driver: a, pool: p, device: e, adminAccess: true}]}}}}
  - patch: *status
    body:
      status:
        allocation:
          nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}
          devices: {config: [{source: FromClass, opaque: {driver: a, parameters: {}}}]}
  - {delete: /apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c, only: []}
  - {patch: *status, body: {status: {reservedFor: [*user, {resource: pods, name: q, uid: v}]}}}
  - {patch: *status, body: {status: {reservedFor: [{resource: pods, name: q, uid: u}]}}}
  - {patch: *status, body: {status: {allocation: null, reservedFor: null}}, only: [status]}
  - {patch: *status, body: {status: {allocation: {}}}, only: [status]}

- name: admin-access-needs-a-label
  steps:
  - {post: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims", body: {metadata: {name: c}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, adminAccess: true}}]}}}, only: []}
  - {patch: $CORE, body: {metadata: {labels: {resource.kubernetes.io/admin-access: "true"}}}, only: []}
  - {post: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims", body: {metadata: {name: d}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu, adminAccess: true}}]}}}}
