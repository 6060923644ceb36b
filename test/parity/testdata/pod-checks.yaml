# The rules of a Pod, and of its subresources, that go beyond the form of one field.

- name: pod-windows-options
  steps:
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        containers:
        - {name: c0, image: a, securityContext: {windowsOptions: {runAsUserName: ''}}}
        - {name: c1, image: a, securityContext: {windowsOptions: {runAsUserName: 'a\'}}}
        - {name: c2, image: a, securityContext: {windowsOptions: {runAsUserName: '\a'}}}
        - {name: c3, image: a, securityContext: {windowsOptions: {runAsUserName: 'a\b\c'}}}
        - {name: c4, image: a, securityContext: {windowsOptions: {runAsUserName: '. .'}}}
        - {name: c5, image: a, securityContext: {windowsOptions: {runAsUserName: 'a/b'}}}
        - {name: c6, image: a, securityContext: {windowsOptions: {runAsUserName: 'a@b'}}}
        - {name: c7, image: a, securityContext: {windowsOptions: {runAsUserName: 'a:b'}}}
        - {name: c8, image: a, securityContext: {windowsOptions: {runAsUserName: 'a*'}}}
        - {name: c9, image: a, securityContext: {windowsOptions: {runAsUserName: 'a+b'}}}
        - {name: c10, image: a, securityContext: {windowsOptions: {runAsUserName: 'a,b'}}}
        - {name: c11, image: a, securityContext: {windowsOptions: {runAsUserName: 'a['}}}
        - {name: c12, image: a, securityContext: {windowsOptions: {runAsUserName: 'a"b'}}}
        - {name: c13, image: a, securityContext: {windowsOptions: {runAsUserName: 'a|'}}}
        - {name: c14, image: a, securityContext: {windowsOptions: {runAsUserName: 'a=b'}}}
        - {name: c15, image: a, securityContext: {windowsOptions: {runAsUserName: 'a;'}}}
        - {name: c16, image: a, securityContext: {windowsOptions: {runAsUserName: 'a?'}}}
        - {name: c17, image: a, securityContext: {windowsOptions: {runAsUserName: '.a\b'}}}
        - {name: c18, image: a, securityContext: {windowsOptions: {runAsUserName: 'a.b\c'}}}
        - {name: c19, image: a, securityContext: {windowsOptions: {runAsUserName: 'a:b\c'}}}
        - {name: c20, image: a, securityContext: {windowsOptions: {runAsUserName: 'a b\c'}}}
        - {name: c21, image: a, securityContext: {windowsOptions: {runAsUserName: 'aaaaaaaaaaaaaaaa\c'}}}
        - {name: c22, image: a, securityContext: {windowsOptions: {runAsUserName: 'aaaaaaaaaaaaaaa\c'}}}
        - {name: c23, image: a, securityContext: {windowsOptions: {runAsUserName: 'aaaaaaaaaaaaaaaa.com\c'}}}
        - {name: c24, image: a, securityContext: {windowsOptions: {runAsUserName: 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.com\c'}}}
        - {name: c25, image: a, securityContext: {windowsOptions: {runAsUserName: '-aaaaaaaaaaaaaaaa\c'}}}
        - {name: c26, image: a, securityContext: {windowsOptions: {runAsUserName: 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\c'}}}
        - {name: c27, image: a, securityContext: {windowsOptions: {runAsUserName: 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}}}
        - {name: c28, image: a, securityContext: {windowsOptions: {runAsUserName: 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}}}
        - {name: c29, image: a, securityContext: {windowsOptions: {runAsUserName: 'a/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'}}}
        - {name: c30, image: a, securityContext: {windowsOptions: {runAsUserName: "a\tb"}}}
        - {name: c31, image: a, securityContext: {windowsOptions: {gmsaCredentialSpec: ""}}}
        - {name: c32, image: a, securityContext: {windowsOptions: {gmsaCredentialSpecName: ""}}}
    only: []

- name: pod-annotations
  steps:
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {scheduler.alpha.kubernetes.io/tolerations: 'x'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {scheduler.alpha.kubernetes.io/tolerations: '{}'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"operator":"x","Key":"a b","tolerationSeconds":1}]'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"key":1}]'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {scheduler.alpha.kubernetes.io/tolerations: ''}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {scheduler.alpha.kubernetes.io/tolerations: 'null'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {scheduler.alpha.kubernetes.io/tolerations: '[1]'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {controller.kubernetes.io/pod-deletion-cost: '+1'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {controller.kubernetes.io/pod-deletion-cost: '01'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {controller.kubernetes.io/pod-deletion-cost: '-0'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {controller.kubernetes.io/pod-deletion-cost: '-01'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {controller.kubernetes.io/pod-deletion-cost: '0'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {controller.kubernetes.io/pod-deletion-cost: ''}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, annotations: {controller.kubernetes.io/pod-deletion-cost: '2147483648'}}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p, annotations: {container.seccomp.security.alpha.kubernetes.io/c0: "unconfined", container.seccomp.security.alpha.kubernetes.io/c1: "docker/default", container.seccomp.security.alpha.kubernetes.io/c2: "runtime/default", container.seccomp.security.alpha.kubernetes.io/c3: "localhost/b", container.seccomp.security.alpha.kubernetes.io/c4: "localhost/a", container.seccomp.security.alpha.kubernetes.io/c5: "unconfined", container.seccomp.security.alpha.kubernetes.io/c6: "localhost/a", container.seccomp.security.alpha.kubernetes.io/c7: "unconfined", container.seccomp.security.alpha.kubernetes.io/c8: "", container.seccomp.security.alpha.kubernetes.io/c9: "localhost/", container.seccomp.security.alpha.kubernetes.io/c10: "localhost/ a", container.seccomp.security.alpha.kubernetes.io/c11: "x"}}
      spec:
        containers:
        - {name: c0, image: a, securityContext: {seccompProfile: {type: RuntimeDefault}}}
        - {name: c1, image: a, securityContext: {seccompProfile: {type: RuntimeDefault}}}
        - {name: c2, image: a, securityContext: {seccompProfile: {type: Unconfined}}}
        - {name: c3, image: a, securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}}
        - {name: c4, image: a, securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}}
        - {name: c5, image: a, securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}}
        - {name: c6, image: a, securityContext: {seccompProfile: {type: Localhost}}}
        - {name: c7, image: a, securityContext: {seccompProfile: {type: x}}}
        - {name: c8, image: a, securityContext: {seccompProfile: {type: Unconfined}}}
        - {name: c9, image: a, securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}}
        - {name: c10, image: a}
        - {name: c11, image: a}
    only: [spec.containers.*.securityContext]
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p, annotations: {container.apparmor.security.beta.kubernetes.io/c0: "unconfined", container.apparmor.security.beta.kubernetes.io/c1: "docker/default", container.apparmor.security.beta.kubernetes.io/c2: "runtime/default", container.apparmor.security.beta.kubernetes.io/c3: "localhost/b", container.apparmor.security.beta.kubernetes.io/c4: "localhost/a", container.apparmor.security.beta.kubernetes.io/c5: "unconfined", container.apparmor.security.beta.kubernetes.io/c6: "localhost/a", container.apparmor.security.beta.kubernetes.io/c7: "unconfined", container.apparmor.security.beta.kubernetes.io/c8: "", container.apparmor.security.beta.kubernetes.io/c9: "localhost/", container.apparmor.security.beta.kubernetes.io/c10: "localhost/ a", container.apparmor.security.beta.kubernetes.io/c11: "x"}}
      spec:
        containers:
        - {name: c0, image: a, securityContext: {appArmorProfile: {type: RuntimeDefault}}}
        - {name: c1, image: a, securityContext: {appArmorProfile: {type: RuntimeDefault}}}
        - {name: c2, image: a, securityContext: {appArmorProfile: {type: Unconfined}}}
        - {name: c3, image: a, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: a}}}
        - {name: c4, image: a, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: a}}}
        - {name: c5, image: a, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: a}}}
        - {name: c6, image: a, securityContext: {appArmorProfile: {type: Localhost}}}
        - {name: c7, image: a, securityContext: {appArmorProfile: {type: x}}}
        - {name: c8, image: a, securityContext: {appArmorProfile: {type: Unconfined}}}
        - {name: c9, image: a, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: a}}}
        - {name: c10, image: a}
        - {name: c11, image: a}
    only: [spec.containers.*.securityContext]
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p, annotations: {container.apparmor.security.beta.kubernetes.io/c0: "", container.apparmor.security.beta.kubernetes.io/c1: "localhost/", container.apparmor.security.beta.kubernetes.io/c2: "x", container.apparmor.security.beta.kubernetes.io/c3: "unconfined"}}
      spec:
        securityContext: {appArmorProfile: {type: RuntimeDefault}}
        containers:
        - {name: c0, image: a}
        - {name: c1, image: a}
        - {name: c2, image: a}
        - {name: c3, image: a}
    only: [spec.containers.*.securityContext]
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p, annotations: {container.apparmor.security.beta.kubernetes.io/c0: "runtime/default", container.apparmor.security.beta.kubernetes.io/c1: "unconfined", container.apparmor.security.beta.kubernetes.io/c2: "unconfined"}}
      spec:
        securityContext: {appArmorProfile: {type: RuntimeDefault}}
        containers:
        - {name: c0, image: a}
        - {name: c1, image: a}
        - {name: c2, image: a, securityContext: {appArmorProfile: {type: Unconfined}}}
    only: [spec.containers.*.securityContext]
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p, annotations: {container.apparmor.security.beta.kubernetes.io/c0: "", container.apparmor.security.beta.kubernetes.io/c1: "localhost/", container.apparmor.security.beta.kubernetes.io/c2: "unconfined"}}
      spec:
        os: {name: windows}
        containers:
        - {name: c0, image: a}
        - {name: c1, image: a}
        - {name: c2, image: a}
    only: [spec.containers.*.securityContext]
  - post: "$CORE/podtemplates?dryRun=All"
    body: {metadata: {name: t}, template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined, container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {securityContext: {seccompProfile: {type: RuntimeDefault}, appArmorProfile: {type: RuntimeDefault}}, containers: [{name: a, image: a}]}}}
    only: []
  - post: "$CORE/podtemplates?dryRun=All"
    body: {metadata: {name: t}, template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {containers: [{name: a, image: a, securityContext: {appArmorProfile: {type: RuntimeDefault}}}]}}}
    only: []
  - post: "$CORE/podtemplates?dryRun=All"
    body: {metadata: {name: t}, template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {os: {name: windows}, containers: [{name: a, image: a}]}}}
    only: []

- name: pod-pull-policies
  steps:
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        containers:
        - {name: c0, image: "a__b"}
        - {name: c1, image: "a___b"}
        - {name: c2, image: "a--b"}
        - {name: c3, image: "a._b"}
        - {name: c4, image: "a_.b"}
        - {name: c5, image: "a-.b"}
        - {name: c6, image: "A/b"}
        - {name: c7, image: "A.com/b"}
        - {name: c8, image: "a/B"}
        - {name: c9, image: "localhost/a"}
        - {name: c10, image: "a:5000/b"}
        - {name: c11, image: "a:x/b"}
        - {name: c12, image: "a_b.com/c"}
        - {name: c13, image: "a_b.com:1/c"}
        - {name: c14, image: "-a.com/b"}
        - {name: c15, image: "[::1]:5/a"}
        - {name: c16, image: "a:latest@sha256:0000000000000000000000000000000000000000000000000000000000000000"}
        - {name: c17, image: "a:latest@sha256:0"}
        - {name: c18, image: "a:latest@md5:00000000000000000000000000000000"}
        - {name: c19, image: "a:latest@sha512:00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"}
        - {name: c20, image: "a@sha256:0000000000000000000000000000000000000000000000000000000000000000"}
        - {name: c21, image: "0000000000000000000000000000000000000000000000000000000000000000"}
        - {name: c22, image: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
        - {name: c23, image: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
        - {name: c24, image: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
        - {name: c25, image: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
        - {name: c26, image: "a/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
        - {name: c27, image: "a/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
        - {name: c28, image: "a.b/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
        - {name: c29, image: "a.b/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}
        - {name: c30, image: "a//b"}
        - {name: c31, image: "192.0.2.1/24"}
        - {name: c32, image: "http://example.com"}
        - {name: c33, image: "2001:db8::1"}
        - {name: c34, image: "a..b/c"}
        - {name: c35, image: "a:"}
    only: [spec.containers.*.imagePullPolicy]

- name: pod-containers
  steps:
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        containers:
        - {name: c0, image: a, restartPolicy: Always}
        - {name: c1, image: a, restartPolicy: x, restartPolicyRules: [{action: x}]}
        - {name: c2, image: a, lifecycle: {stopSignal: x}}
        - {name: c3, image: a, lifecycle: {preStop: {sleep: {seconds: 31}}, postStart: {tcpSocket: {port: 0}}}}
        - {name: c4, image: a, livenessProbe: {grpc: {port: 0}, exec: {}, terminationGracePeriodSeconds: 0}}
        - {name: c5, image: a, readinessProbe: {httpGet: {port: "", httpHeaders: [{name: "", value: ""}]}, terminationGracePeriodSeconds: -1, successThreshold: -1}}
        - {name: c6, image: a, env: [{name: a, valueFrom: {fileKeyRef: {}}}, {name: "a=", valueFrom: {secretKeyRef: {}, configMapKeyRef: {key: ..a}}}, {name: b, valueFrom: {resourceFieldRef: {resource: limits.x, divisor: 2}}}]}
        - {name: c7, image: a, envFrom: [{configMapRef: {}}, {secretRef: {name: a-}}, {prefix: "=", secretRef: {name: A}}]}
        - {name: c8, image: a, resources: {limits: {hugepages-0: 1, hugepages-x: 1, hugepages-2Mi: 1m, cpu: -1, a/b/c: 1, requests.a/b: 1, kubernetes.io/a: 1m, pods: 1m}}}
        - {name: c9, image: a, resources: {claims: [{name: a}, {name: a, request: b}, {name: ""}, {name: b, request: A}, {name: b, request: A}]}}
        - {name: c10, image: a, resizePolicy: [{resourceName: "", restartPolicy: ""}, {resourceName: "", restartPolicy: x}]}
        - {name: c11, image: a, ports: [{containerPort: 1, hostPort: 1, hostIP: x}, {containerPort: 1, hostPort: 1, hostIP: x, protocol: x}]}
        - {name: c12, image: a, securityContext: {procMount: "", runAsUser: -1, runAsGroup: 2147483648, appArmorProfile: {type: Localhost, localhostProfile: ""}, seccompProfile: {type: Localhost, localhostProfile: ""}}}
        - {name: c13, image: a, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: " "}, seccompProfile: {type: "", localhostProfile: a}}}
        - {name: c14, image: a, volumeMounts: [{name: "", mountPath: "", mountPropagation: "", recursiveReadOnly: ""}, {name: "", mountPath: ""}], volumeDevices: [{name: "", devicePath: ""}, {name: "", devicePath: ""}]}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body:
      metadata: {name: p}
      spec:
        initContainers:
        - {name: c0, image: a, restartPolicy: x}
        - {name: c1, image: a, restartPolicy: ""}
        - {name: c2, image: a, restartPolicy: Never, livenessProbe: {}, lifecycle: {}}
        - {name: c3, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}
        - {name: c4, image: a, lifecycle: {stopSignal: SIGHUP}}
        containers: [{name: a, image: a}]
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {hostNetwork: true, initContainers: [{name: i, image: a, ports: [{containerPort: 1, hostPort: 2}]}], containers: [{name: a, image: a, ports: [{containerPort: 1, hostPort: 2}]}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a}, {name: a, image: " "}, {name: "", image: a}, {name: "", image: a}], initContainers: [{name: a, image: a}, {name: "", image: a}], ephemeralContainers: [{name: a, image: " a"}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a, ports: [{containerPort: 1}, {containerPort: 1, hostPort: 2}, {containerPort: 1, hostPort: 3}, {containerPort: 1, hostPort: 3, hostIP: 192.0.2.1}, {containerPort: 1, hostIP: 192.0.2.1, name: a}]}, {name: b, image: a, ports: [{containerPort: 1, name: a}, {containerPort: 2, name: a}]}], initContainers: [{name: i, image: a, ports: [{containerPort: 1, name: a}]}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a, env: [{name: a, value: b}, {name: a, value: $(a)c}, {name: a, value: $(a)}, {name: b, value: $(a)}, {name: a, value: c}, {name: a, value: d}, {name: b, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}]}}
    only: []

- name: pod-spec-fields
  steps:
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {os: {name: ""}, preemptionPolicy: PreemptLowerPriority, securityContext: {fsGroupChangePolicy: "", supplementalGroupsPolicy: "", seLinuxChangePolicy: MountOption, sysctls: [{name: "", value: ""}]}, dnsConfig: {searches: ["", _a._b, a_, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, "a.."]}, containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {os: {name: windows}, hostPID: true, hostIPC: true, hostUsers: false, hostNetwork: true, shareProcessNamespace: false, resources: {}, containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {hostNetwork: true, hostIPC: true, securityContext: {sysctls: [{name: net/a, value: ""}, {name: kernel.sem, value: ""}, {name: kernel.semx, value: ""}, {name: kernel.shmx, value: ""}, {name: kernel.shmall, value: ""}, {name: kernel.shm, value: ""}, {name: kernel.msg, value: ""}, {name: kernel.msgmax, value: ""}, {name: kernel.shm_rmid_forced, value: ""}, {name: kernel.shm_next_id, value: ""}, {name: fs/mqueue/a, value: ""}, {name: fs.mqueue, value: ""}, {name: net, value: ""}, {name: net.A, value: ""}, {name: net/a, value: ""}, {name: kernel.shmmax, value: ""}, {name: kernel.shmmni, value: ""}, {name: kernel.msgmnb, value: ""}, {name: kernel.msgmni, value: ""}]}, containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {resources: {requests: {cpu: 1, hugepages-2Mi: 2Mi}, limits: {hugepages-2Mi: 2Mi, memory: 1}}, containers: [{name: a, image: a, resources: {limits: {cpu: 2, memory: 2, hugepages-2Mi: 4Mi}}}], initContainers: [{name: i, image: a, resources: {limits: {memory: 3}}}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {resources: {claims: [{name: a}], limits: {a/b: 1, x: 1, ephemeral-storage: 1}}, containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {resources: {}, containers: [{name: a, image: a, resources: {limits: {cpu: 1, memory: 1}}}]}}
    only: [spec.resources, status]
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {resources: {requests: {memory: 1500m}}, containers: [{name: a, image: a, resources: {limits: {cpu: 1, hugepages-2Mi: 2Mi}}}]}}
    only: [spec.resources, status]
  - post: "$CORE/podtemplates?dryRun=All"
    body: {metadata: {name: t}, template: {metadata: {}, spec: {terminationGracePeriodSeconds: -1, overhead: {memory: 1m}, resources: {limits: {memory: 1m}}, containers: [{name: a, image: a}]}}}
    only: [template.spec]
  - post: "$CORE/podtemplates?dryRun=All"
    body: {metadata: {name: t}, template: {metadata: {}, spec: {volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}], nodeName: a, schedulingGates: [{name: a}], containers: [{name: a, image: a}]}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, labels: {a: b}}, spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: "a b", whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}, matchLabelKeys: [a, a, b]}, {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: [{key: a, operator: Exists}]}, matchLabelKeys: [a]}], containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/podtemplates?dryRun=All"
    body: {metadata: {name: t}, template: {metadata: {}, spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}, matchLabelKeys: [a]}], containers: [{name: a, image: a}]}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p, labels: {a: b, b: c}}, spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: beta.kubernetes.io/os, labelSelector: {}, matchLabelKeys: [a, a], mismatchLabelKeys: [b, b]}]}}, containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: beta.kubernetes.io/os, operator: In, values: ["a b"]}]}}]}}, imagePullSecrets: [{}, {}, {name: " a"}], containers: [{name: a, image: a}]}}
    only: []

- name: pod-status-checks
  steps:
  - post: "$CORE/pods"
    body: {metadata: {name: p}, spec: {restartPolicy: OnFailure, initContainers: [{name: i, image: a}], resourceClaims: [{name: a, resourceClaimName: a}], containers: [{name: a, image: a}]}}
    only: []
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {status: {containerStatuses: [{name: a, image: a, imageID: a, ready: true, restartCount: 0, user: {linux: {uid: -1, gid: 2147483648, supplementalGroups: [-1]}}}], initContainerStatuses: [{name: a, image: a, imageID: a, ready: true, restartCount: 0, user: {linux: {uid: -1, gid: 2147483648, supplementalGroups: [-1]}}}], ephemeralContainerStatuses: [{name: a, image: a, imageID: a, ready: true, restartCount: 0, user: {linux: {uid: -1, gid: 2147483648, supplementalGroups: [-1]}}}]}}
    only: []
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {status: {podIPs: [{ip: x}, {ip: 192.0.2.1}, {ip: 192.0.2.1}], hostIPs: [{ip: x}, {ip: 192.0.2.1}, {ip: 192.0.2.1}], hostIP: z}}
    only: []
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {status: {podIPs: [{ip: 192.0.2.1}, {ip: 192.0.2.1}], hostIPs: [{ip: 192.0.2.1}, {ip: x}], hostIP: 192.0.2.1}}
    only: []
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {status: {hostIP: x, podIP: 192.0.2.01}}
    only: [status]
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {status: {conditions: [{type: "", status: x}, {type: Ready, observedGeneration: -1}, {type: a b, observedGeneration: -1}], resourceClaimStatuses: [{name: b, resourceClaimName: ""}, {name: b}]}}
    only: []
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {metadata: {labels: {"a b": c}, finalizers: [a], annotations: {controller.kubernetes.io/pod-deletion-cost: x}}}
    only: []
  - post: "$CORE/pods"
    body: {metadata: {name: w}, spec: {os: {name: windows}, containers: [{name: a, image: a}]}}
    only: []
  - patch: "$CORE/pods/w/status?dryRun=All"
    body: {status: {containerStatuses: [{name: a, image: a, imageID: a, ready: true, restartCount: 0, user: {linux: {uid: -1, gid: 1}}}]}}
    only: []
  - post: "$CORE/pods"
    body: {metadata: {name: b}, spec: {nodeName: a, containers: [{name: a, image: a}]}}
    only: []
  - patch: "$CORE/pods/b/status?dryRun=All"
    body: {status: {nominatedNodeName: b}}
    only: [status]

- name: pod-log-options
  steps:
  - post: "$CORE/pods"
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods"
    body: {metadata: {name: two}, spec: {containers: [{name: a, image: a}, {name: b, image: a}], initContainers: [{name: i, image: a}]}}
    only: []
  - get: "$CORE/pods/p/log?container=b"
  - get: "$CORE/pods/two/log"
  - get: "$CORE/pods/two/log?container=i"
  - get: "$CORE/pods/p/log?tailLines=-1&limitBytes=0&sinceSeconds=0"
  - get: "$CORE/pods/p/log?sinceSeconds=1&sinceTime=2020-01-02T03:04:05Z"
  - get: "$CORE/pods/p/log?tailLines=x"
  - get: "$CORE/pods/p/log?stream=x"
  - get: "$CORE/pods/none/log"
  - get: "$CORE/pods/p/exec"
  - get: "$CORE/pods/two/exec?stdout=true"
  - get: "$CORE/pods/p/exec?container=b"
  - get: "$CORE/pods/p/attach"
  - get: "$CORE/pods/p/portforward"
  - get: "$CORE/pods/p/proxy"

- name: pod-eviction-options
  steps:
  - post: "$CORE/pods"
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods/p/eviction"
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: p}, deleteOptions: {dryRun: [All], propagationPolicy: x}}
  - post: "$CORE/pods/p/eviction"
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: p}, deleteOptions: {dryRun: [All], propagationPolicy: Orphan, orphanDependents: true}}
  - post: "$CORE/pods/p/eviction"
    body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: p}, deleteOptions: {dryRun: [All], ignoreStoreReadErrorWithClusterBreakingPotential: true}}
  - get: "$CORE/pods/p"
    only: [status]

- name: pod-resize-checks
  steps:
  - post: "$CORE/pods"
    body: {metadata: {name: p}, spec: {initContainers: [{name: i, image: a}, {name: s, image: a, restartPolicy: Always, resources: {requests: {cpu: 1}}}], containers: [{name: a, image: a, resources: {limits: {cpu: 1, memory: 2}}, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}, {name: b, image: a}]}}
    only: []
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {initContainers: [{name: i, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {initContainers: [{name: i, resources: {requests: {cpu: 1}}}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {initContainers: [{name: s, resources: {requests: null}}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {initContainers: [{name: s, resources: {requests: {ephemeral-storage: 1}}}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {initContainers: [{name: s, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {containers: [{name: a, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {containers: [{name: b, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {containers: [{name: a, resources: {limits: {memory: 1}, requests: {memory: 1}}}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {containers: [{name: a, resources: {limits: null}}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {containers: [{name: c, image: a}]}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {resources: {}}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {resources: {limits: {cpu: 9}}}}
    only: [metadata.generation, spec.resources, spec.initContainers.*.resizePolicy, spec.containers.*.resizePolicy]

- name: eviction-in-the-old-version
  steps:
  - {post: $CORE/pods, body: {metadata: {name: p}, spec: {containers: [{name: app, image: "shop:1"}]}}, only: []}
  - {post: $CORE/pods/p/eviction, body: {apiVersion: policy/v1beta1, kind: Eviction, metadata: {name: p}}}
  - {get: $CORE/pods/p, only: []}

- name: log-of-an-unscheduled-pod
  steps:
  - {post: $CORE/pods, body: {metadata: {name: p}, spec: {containers: [{name: app, image: "shop:1"}]}}, only: []}
  - {get: $CORE/pods/p/log}
  - {get: "$CORE/pods/p/log?follow=true&container=app"}

- name: eviction-budget-and-stale-precondition
  steps:
  - {post: $CORE/pods, body: {metadata: {name: p, labels: {app: shop}}, spec: {nodeName: n1, containers: [{name: app, image: "shop:1"}]}}, only: []}
  - {patch: $CORE/pods/p/status, body: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}, only: []}
  - {post: "/apis/policy/v1/namespaces/$NS/poddisruptionbudgets", body: {metadata: {name: b}, spec: {minAvailable: 1, selector: {matchLabels: {app: shop}}}}, only: []}
  - {patch: "/apis/policy/v1/namespaces/$NS/poddisruptionbudgets/b/status", body: {status: {observedGeneration: 1, disruptionsAllowed: 1, currentHealthy: 2, desiredHealthy: 1, expectedPods: 2}}, only: []}
  - {post: $CORE/pods/p/eviction, body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: p}, deleteOptions: {preconditions: {uid: other}}}}
  - {get: "/apis/policy/v1/namespaces/$NS/poddisruptionbudgets/b", only: [status]}

- name: eviction-dry-run-values
  steps:
  - {post: $CORE/pods, body: {metadata: {name: p}, spec: {containers: [{name: app, image: "shop:1"}]}}, only: []}
  - {post: $CORE/pods/p/eviction, body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: p}, deleteOptions: {dryRun: [client]}}}
  - {post: "$CORE/pods/p/eviction?dryRun=All", body: {apiVersion: policy/v1, kind: Eviction, metadata: {name: p}, deleteOptions: {dryRun: [All, All]}}}

- name: seccomp-annotation-against-field
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p, annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}, spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}, containers: [{name: app, image: "shop:1"}]}}
    only: []

- name: windows-user-name
  steps:
  - {post: $CORE/pods, body: {metadata: {name: p}, spec: {securityContext: {windowsOptions: {runAsUserName: 'a\b\c'}}, containers: [{name: app, image: "shop:1"}]}}, only: []}

- name: pod-status-ignores-deletion-timestamp
  # A write to a Pod's status cannot start its deletion. The field is dropped, and nobody owns it.
  managedFields: true
  steps:
  - post: $CORE/serviceaccounts
    body: {metadata: {name: runner}, automountServiceAccountToken: false}
    only: [metadata.name]
  - post: $CORE/pods
    after: 1
    body: {metadata: {name: p}, spec: {serviceAccountName: runner, containers: [{name: c, image: i}]}}
    only: [metadata.name]
  - patch: $CORE/pods/p/status
    body: {metadata: {deletionTimestamp: "2021-02-03T04:05:06Z"}, status: {message: one}}
    only: [metadata.deletionTimestamp, status.message]
  - patch: $CORE/pods/p/status?fieldManager=node
    type: apply
    body: {apiVersion: v1, kind: Pod, metadata: {name: p, deletionTimestamp: "2021-02-03T04:05:06Z"}, status: {reason: Two}}
    only: [metadata.deletionTimestamp, metadata.managedFields.0, status.reason]

- name: resize-first-request-of-any-resource
  # The reference compares other resources than cpu and memory only if the container had such a list before.
  steps:
  - post: $CORE/serviceaccounts
    body: {metadata: {name: runner}, automountServiceAccountToken: false}
    only: [metadata.name]
  - post: $CORE/pods
    after: 1
    body: {metadata: {name: p}, spec: {serviceAccountName: runner, containers: [{name: c, image: i}]}}
    only: [metadata.name]
  - patch: $CORE/pods/p/resize
    type: strategic
    body: {spec: {containers: [{name: c, resources: {requests: {ephemeral-storage: 1Gi}}}]}}
    only: [spec.containers.0.resources]
  - patch: $CORE/pods/p/resize
    type: strategic
    body: {spec: {containers: [{name: c, resources: {requests: {ephemeral-storage: 3Gi}}}]}}
    only: [spec.containers.0.resources]

- name: resize-drops-policy
  steps:
  - post: $CORE/pods
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a, resources: {limits: {cpu: "1"}}, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]}}
    only: [metadata.name]
  - {patch: $CORE/pods/p/resize, type: json, body: [{op: remove, path: /spec/containers/0/resizePolicy}], only: [metadata.name]}

- name: condition-keeps-generation
  steps:
  - {post: $CORE/pods, body: {metadata: {name: p}, spec: {containers: [{name: a, image: a}]}}, only: [metadata.name]}
  - {patch: $CORE/pods/p/status, body: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}, only: [status.conditions]}
  - {patch: $CORE/pods/p/status, body: {status: {conditions: [{type: Ready, status: "False"}]}}, only: [status.conditions]}

- name: pod-admission-corners
  steps:
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - post: "/apis/node.k8s.io/v1/runtimeclasses"
    body: {metadata: {name: $NS}, handler: a, overhead: {podFixed: {memory: 1Ki}}, scheduling: {tolerations: [{key: a, operator: Exists}, {key: b, value: c, effect: NoSchedule}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {runtimeClassName: $NS, overhead: {memory: 1024}, tolerations: [{key: a, value: b}, {key: b, operator: Exists}, {key: b, operator: Exists}, {key: d, operator: Exists, effect: NoExecute, tolerationSeconds: 5}, {key: d, operator: Exists, effect: NoExecute, tolerationSeconds: 9}], containers: [{name: a, image: a}]}}
    only: [spec.tolerations, spec.overhead]
    after: 1
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {runtimeClassName: $NS, tolerations: [{operator: Exists}], containers: [{name: a, image: a}]}}
    only: [spec.tolerations]
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {runtimeClassName: "", containers: [{name: a, image: a}]}}
    only: []

- name: pod-status-conditions
  steps:
  - post: "$CORE/pods"
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - patch: "$CORE/pods/p/status"
    body: {status: {conditions: [{type: a, observedGeneration: 1}, {type: a, observedGeneration: 2}]}}
    only: []
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {status: {conditions: [{type: a}, {type: a}, {type: a}]}}
    only: [status.conditions]
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {status: {conditions: [{type: a, observedGeneration: 5}, {type: a}]}}
    only: [status.conditions]
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {status: {podIPs: [{ip: 192.0.2.1}, {ip: "::1"}, {ip: x}]}}
    only: []

- name: pod-ephemeral-containers
  steps:
  - post: "$CORE/pods"
    body: {metadata: {name: p}, spec: {containers: [{name: a, image: a}]}}
    only: []
  - patch: "$CORE/pods/p/ephemeralcontainers?dryRun=All"
    body: {spec: {ephemeralContainers: [{name: e, image: a, resources: {claims: [{name: a}]}, lifecycle: {}, restartPolicy: Always, ports: [{containerPort: 0}], livenessProbe: {}, volumeMounts: [{name: a, mountPath: a, subPath: a}]}, {name: a, image: a, targetContainerName: e}, {image: " a"}]}}
    only: []

- name: pod-empty-resources
  steps:
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {overhead: {}, containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {metadata: {name: p}, spec: {resources: {claims: []}, containers: [{name: a, image: a}]}}
    only: []
  - post: "$CORE/pods"
    body: {metadata: {name: p}, spec: {resources: {limits: {}, requests: {}}, containers: [{name: a, image: a, resources: {limits: {}, requests: {}, claims: []}}]}}
    only: [spec.resources, spec.containers.0.resources]
  - patch: "$CORE/pods/p/ephemeralcontainers?dryRun=All"
    body: {spec: {ephemeralContainers: [{name: e, image: a, resources: {requests: {}}}]}}
    only: []
  - patch: "$CORE/pods/p/ephemeralcontainers?dryRun=All"
    body: {spec: {ephemeralContainers: [{name: e, image: a, ports: [], resizePolicy: []}]}}
    only: []
  - patch: "$CORE/pods/p/status?dryRun=All"
    body: {status: {containerStatuses: [{name: a, resources: {limits: {}}}]}}
    only: [status.containerStatuses]
  - post: "$CORE/podtemplates?dryRun=All"
    body: {metadata: {name: t}, template: {metadata: {}, spec: {overhead: {}, containers: [{name: a, image: a}]}}}
    only: [template.spec]

- name: pod-resize-claims
  steps:
  - post: "$CORE/pods"
    body: {metadata: {name: p}, spec: {resourceClaims: [{name: a, resourceClaimName: a}], containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]}}
    only: []
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: strategic
    body: {spec: {containers: [{name: a, resources: {claims: [{name: a}]}}]}}
    only: [spec.containers.0.resources]
  - post: "$CORE/pods"
    body: {metadata: {name: q}, spec: {resourceClaims: [{name: a, resourceClaimName: a}], containers: [{name: a, image: a, resources: {limits: {cpu: 1}, claims: [{name: a}]}}]}}
    only: []
  - patch: "$CORE/pods/q/resize?dryRun=All"
    type: strategic
    body: {spec: {containers: [{name: a, resources: {limits: {cpu: 2}}}]}}
    only: [spec.containers.0.resources]
  - patch: "$CORE/pods/q/resize?dryRun=All"
    type: strategic
    body: {spec: {containers: [{name: a, resources: {claims: null}}]}}
    only: [spec.containers.0.resources]

- name: pod-selinux-policy
  steps:
  - post: "$CORE/podtemplates"
    body: {metadata: {name: t}, template: {spec: {securityContext: {seLinuxChangePolicy: Recursive}, containers: [{name: a, image: a}]}}}
    only: []
  - patch: "$CORE/podtemplates/t?dryRun=All"
    body: {template: {spec: {securityContext: {seLinuxChangePolicy: MountOption}}}}
    only: []
