# What admission and authorization ask of Pods.

- name: pod-security-of-later-releases
  steps:
  - patch: "/api/v1/namespaces/$NS"
    body: {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "baseline", "pod-security.kubernetes.io/enforce-version": "v1.34"}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked", "runAsUser": 0, "runAsNonRoot": false}}], "hostUsers": false}}
    only: []
    after: 1
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked"}, "livenessProbe": {"tcpSocket": {"host": "h", "port": 1}}}], "hostUsers": false, "securityContext": {"sysctls": [{"name": "net.ipv4.tcp_slow_start_after_idle", "value": "1"}, {"name": "net.ipv4.tcp_notsent_lowat", "value": "1"}, {"name": "net.ipv4.tcp_rmem", "value": "1"}, {"name": "net.core.somaxconn", "value": "1"}, {"name": "kernel.domainname", "value": "1"}, {"name": "net.ipv4.tcp_tw_reuse", "value": "1"}, {"name": "net.ipv4.tcp_max_syn_backlog", "value": "1"}]}}}
    only: []
  - patch: "/api/v1/namespaces/$NS"
    body: {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "baseline", "pod-security.kubernetes.io/enforce-version": "v1.35"}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked", "runAsUser": 0, "runAsNonRoot": false}}], "hostUsers": false}}
    only: []
    after: 1
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked"}, "livenessProbe": {"tcpSocket": {"host": "h", "port": 1}}}], "hostUsers": false, "securityContext": {"sysctls": [{"name": "net.ipv4.tcp_slow_start_after_idle", "value": "1"}, {"name": "net.ipv4.tcp_notsent_lowat", "value": "1"}, {"name": "net.ipv4.tcp_rmem", "value": "1"}, {"name": "net.core.somaxconn", "value": "1"}, {"name": "kernel.domainname", "value": "1"}, {"name": "net.ipv4.tcp_tw_reuse", "value": "1"}, {"name": "net.ipv4.tcp_max_syn_backlog", "value": "1"}]}}}
    only: []
  - patch: "/api/v1/namespaces/$NS"
    body: {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "baseline", "pod-security.kubernetes.io/enforce-version": "v1.36"}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked", "runAsUser": 0, "runAsNonRoot": false}}], "hostUsers": false}}
    only: []
    after: 1
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked"}, "livenessProbe": {"tcpSocket": {"host": "h", "port": 1}}}], "hostUsers": false, "securityContext": {"sysctls": [{"name": "net.ipv4.tcp_slow_start_after_idle", "value": "1"}, {"name": "net.ipv4.tcp_notsent_lowat", "value": "1"}, {"name": "net.ipv4.tcp_rmem", "value": "1"}, {"name": "net.core.somaxconn", "value": "1"}, {"name": "kernel.domainname", "value": "1"}, {"name": "net.ipv4.tcp_tw_reuse", "value": "1"}, {"name": "net.ipv4.tcp_max_syn_backlog", "value": "1"}]}}}
    only: []
  - patch: "/api/v1/namespaces/$NS"
    body: {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "baseline", "pod-security.kubernetes.io/enforce-version": "v1.37"}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked", "runAsUser": 0, "runAsNonRoot": false}}], "hostUsers": false}}
    only: []
    after: 1
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked"}, "livenessProbe": {"tcpSocket": {"host": "h", "port": 1}}}], "hostUsers": false, "securityContext": {"sysctls": [{"name": "net.ipv4.tcp_slow_start_after_idle", "value": "1"}, {"name": "net.ipv4.tcp_notsent_lowat", "value": "1"}, {"name": "net.ipv4.tcp_rmem", "value": "1"}, {"name": "net.core.somaxconn", "value": "1"}, {"name": "kernel.domainname", "value": "1"}, {"name": "net.ipv4.tcp_tw_reuse", "value": "1"}, {"name": "net.ipv4.tcp_max_syn_backlog", "value": "1"}]}}}
    only: []
  - patch: "/api/v1/namespaces/$NS"
    body: {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "baseline", "pod-security.kubernetes.io/enforce-version": "latest"}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked", "runAsUser": 0, "runAsNonRoot": false}}], "hostUsers": false}}
    only: []
    after: 1
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked"}, "livenessProbe": {"tcpSocket": {"host": "h", "port": 1}}}], "hostUsers": false, "securityContext": {"sysctls": [{"name": "net.ipv4.tcp_slow_start_after_idle", "value": "1"}, {"name": "net.ipv4.tcp_notsent_lowat", "value": "1"}, {"name": "net.ipv4.tcp_rmem", "value": "1"}, {"name": "net.core.somaxconn", "value": "1"}, {"name": "kernel.domainname", "value": "1"}, {"name": "net.ipv4.tcp_tw_reuse", "value": "1"}, {"name": "net.ipv4.tcp_max_syn_backlog", "value": "1"}]}}}
    only: []
  - patch: "/api/v1/namespaces/$NS"
    body: {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted", "pod-security.kubernetes.io/enforce-version": "v1.34"}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked", "runAsUser": 0, "runAsNonRoot": false}}], "hostUsers": false}}
    only: []
    after: 1
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked"}, "livenessProbe": {"tcpSocket": {"host": "h", "port": 1}}}], "hostUsers": false, "securityContext": {"sysctls": [{"name": "net.ipv4.tcp_slow_start_after_idle", "value": "1"}, {"name": "net.ipv4.tcp_notsent_lowat", "value": "1"}, {"name": "net.ipv4.tcp_rmem", "value": "1"}, {"name": "net.core.somaxconn", "value": "1"}, {"name": "kernel.domainname", "value": "1"}, {"name": "net.ipv4.tcp_tw_reuse", "value": "1"}, {"name": "net.ipv4.tcp_max_syn_backlog", "value": "1"}]}}}
    only: []
  - patch: "/api/v1/namespaces/$NS"
    body: {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted", "pod-security.kubernetes.io/enforce-version": "v1.36"}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked", "runAsUser": 0, "runAsNonRoot": false}}], "hostUsers": false}}
    only: []
    after: 1
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked"}, "livenessProbe": {"tcpSocket": {"host": "h", "port": 1}}}], "hostUsers": false, "securityContext": {"sysctls": [{"name": "net.ipv4.tcp_slow_start_after_idle", "value": "1"}, {"name": "net.ipv4.tcp_notsent_lowat", "value": "1"}, {"name": "net.ipv4.tcp_rmem", "value": "1"}, {"name": "net.core.somaxconn", "value": "1"}, {"name": "kernel.domainname", "value": "1"}, {"name": "net.ipv4.tcp_tw_reuse", "value": "1"}, {"name": "net.ipv4.tcp_max_syn_backlog", "value": "1"}]}}}
    only: []
  - patch: "/api/v1/namespaces/$NS"
    body: {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": "restricted", "pod-security.kubernetes.io/enforce-version": "latest"}}}
    only: []
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked", "runAsUser": 0, "runAsNonRoot": false}}], "hostUsers": false}}
    only: []
    after: 1
  - post: "$CORE/pods?dryRun=All"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "securityContext": {"procMount": "Unmasked"}, "livenessProbe": {"tcpSocket": {"host": "h", "port": 1}}}], "hostUsers": false, "securityContext": {"sysctls": [{"name": "net.ipv4.tcp_slow_start_after_idle", "value": "1"}, {"name": "net.ipv4.tcp_notsent_lowat", "value": "1"}, {"name": "net.ipv4.tcp_rmem", "value": "1"}, {"name": "net.core.somaxconn", "value": "1"}, {"name": "kernel.domainname", "value": "1"}, {"name": "net.ipv4.tcp_tw_reuse", "value": "1"}, {"name": "net.ipv4.tcp_max_syn_backlog", "value": "1"}]}}}
    only: []

- name: pod-topology-labels
  managedFields: true
  steps:
  - post: "/api/v1/nodes"
    body: {"metadata": {"name": "$NS", "labels": {"topology.kubernetes.io/zone": "z", "topology.kubernetes.io/region": "r", "topology.kubernetes.io/other": "o", "kubernetes.io/hostname": "h"}}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "a", "labels": {"topology.kubernetes.io/zone": "mine", "a": "b"}}, "spec": {"containers": [{"name": "c", "image": "i"}], "nodeName": "$NS"}}
    only: ["metadata"]
    after: 1
  - post: "$CORE/pods"
    body: {"metadata": {"name": "n"}, "spec": {"containers": [{"name": "c", "image": "i"}], "nodeName": "none"}}
    only: ["metadata.labels"]
  - patch: "$CORE/pods/a"
    body: {"metadata": {"labels": null}}
    only: ["metadata.labels"]
  - post: "$CORE/pods"
    body: {"metadata": {"name": "b", "labels": {"topology.kubernetes.io/zone": "mine", "a": "b"}}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
    only: []
  - post: "$CORE/pods/b/binding"
    body: {"metadata": {"name": "b", "labels": {"x": "y", "topology.kubernetes.io/region": "bound"}, "annotations": {"k": "v"}}, "target": {"kind": "Node", "name": "$NS"}}
    only: []
  - get: "$CORE/pods/b"
    only: ["metadata.labels", "metadata.annotations"]
  - post: "$CORE/pods"
    body: {"metadata": {"name": "c", "labels": {"topology.kubernetes.io/zone": "mine", "a": "b"}}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
    only: []
  - post: "$CORE/bindings"
    body: {"metadata": {"name": "c", "labels": {"x": "y", "topology.kubernetes.io/region": "bound"}, "annotations": {"k": "v"}}, "target": {"kind": "Node", "name": "$NS"}}
    only: []
  - get: "$CORE/pods/c"
    only: ["metadata.labels", "metadata.annotations"]
  - post: "$CORE/pods"
    body: {"metadata": {"name": "d", "labels": {"topology.kubernetes.io/zone": "mine", "a": "b"}}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
    only: []
  - post: "$CORE/pods/d/binding"
    body: {"metadata": {"name": "d", "labels": {"x": "y", "topology.kubernetes.io/region": "bound"}, "annotations": {"k": "v"}}, "target": {"kind": "Node", "name": "none"}}
    only: []
  - get: "$CORE/pods/d"
    only: ["metadata.labels", "metadata.annotations"]
  - post: "$CORE/pods"
    body: {"metadata": {"name": "e"}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
    only: []
  - post: "$CORE/pods/e/binding"
    body: {"metadata": {"name": "e"}, "target": {"name": "$NS"}}
    only: []
  - get: "$CORE/pods/e"
    only: ["metadata.labels"]
  - delete: "/api/v1/nodes/$NS"
    only: []

- name: resize-fits-node
  steps:
  - post: "/api/v1/nodes"
    body: {"metadata": {"name": "$NS", "labels": {}}, "status": {"allocatable": {"cpu": "2", "memory": "1Gi"}}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i", "resources": {"requests": {"cpu": "1", "memory": "1Mi"}}}], "nodeName": "$NS"}}
    only: []
  - post: "/api/v1/nodes"
    body: {"metadata": {"name": "$NS-w", "labels": {"kubernetes.io/os": "windows"}}, "status": {"allocatable": {"cpu": "2", "memory": "1Gi"}}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "p-w"}, "spec": {"containers": [{"name": "c", "image": "i", "resources": {"requests": {"cpu": "1", "memory": "1Mi"}}}], "nodeName": "$NS-w"}}
    only: []
  - post: "/api/v1/nodes"
    body: {"metadata": {"name": "$NS-l", "labels": {"kubernetes.io/os": "linux"}}, "status": {"allocatable": {"cpu": "2", "memory": "1Gi"}}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "p-l"}, "spec": {"containers": [{"name": "c", "image": "i", "resources": {"requests": {"cpu": "1", "memory": "1Mi"}}}], "nodeName": "$NS-l"}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "big"}, "spec": {"containers": [{"name": "c", "image": "i", "resources": {"requests": {"cpu": "4"}}}], "nodeName": "$NS"}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "none"}, "spec": {"containers": [{"name": "c", "image": "i", "resources": {"requests": {"cpu": "4"}}}], "nodeName": "none"}}
    only: []
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "2"}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "2001m"}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/p/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"memory": "2Gi"}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/p-w/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "2"}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/p-w/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "3"}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/p-w/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/p-l/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "2"}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/big/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/big/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "3"}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/none/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/none/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "3"}}}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/big/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resizePolicy": [{"resourceName": "cpu", "restartPolicy": "RestartContainer"}]}]}}
    only: []
    after: 0.3
  - patch: "$CORE/pods/none"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "image": "j"}]}}
    only: []
  - patch: "$CORE/pods/none"
    body: {"metadata": {"labels": {"a": "b"}}}
    only: []
  - patch: "$CORE/pods/big"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "image": "j"}]}}
    only: []
  - delete: "/api/v1/nodes/$NS"
    only: []
  - delete: "/api/v1/nodes/$NS-w"
    only: []
  - delete: "/api/v1/nodes/$NS-l"
    only: []

- name: exec-needs-create
  steps:
  - post: "$CORE/pods"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i"}]}}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles"
    body: {"metadata": {"name": "r"}, "rules": [{"apiGroups": [""], "resources": ["pods/exec", "pods/attach", "pods/portforward", "pods/proxy"], "verbs": ["get"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings"
    body: {"metadata": {"name": "r"}, "roleRef": {"kind": "Role", "name": "r"}, "subjects": [{"kind": "User", "name": "$NS"}]}
    only: []
  - get: "$CORE/pods/p/exec?command=a&stdout=true"
    headers: {"Impersonate-User": "$NS"}
    after: 0.5
  - get: "$CORE/pods/p/attach?stdout=true"
    headers: {"Impersonate-User": "$NS"}
    after: 0.5
  - get: "$CORE/pods/p/portforward"
    headers: {"Impersonate-User": "$NS"}
    after: 0.5
  - get: "$CORE/pods/none/exec"
    headers: {"Impersonate-User": "$NS"}
    after: 0.5
  - get: "$CORE/pods/p/exec"
    headers: {"Impersonate-User": "$NS"}
    after: 0.5
