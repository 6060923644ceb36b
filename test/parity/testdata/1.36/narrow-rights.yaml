# Constrained impersonation, the status of claims, and the features that nodes declare.

- name: constrained-impersonation
  steps:
  - post: "$CORE/serviceaccounts"
    body: {"metadata": {"name": "a"}}
    only: []
  - post: "$CORE/serviceaccounts/a/token"
    body: {"spec": {}}
    only: []
    save: {"T": "status.token"}
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterroles"
    body: {"metadata": {"name": "$NS"}, "rules": [{"apiGroups": ["authentication.k8s.io"], "resources": ["users"], "verbs": ["impersonate:user-info"], "resourceNames": ["u", "system:anonymous", "system:node:n", "system:serviceaccount:$NS:x"]}, {"apiGroups": ["authentication.k8s.io"], "resources": ["groups"], "verbs": ["impersonate:user-info"], "resourceNames": ["g", "system:masters"]}, {"apiGroups": ["authentication.k8s.io"], "resources": ["uids"], "verbs": ["impersonate:user-info"], "resourceNames": ["1"]}, {"apiGroups": ["authentication.k8s.io"], "resources": ["userextras/a.com/k", "userextras/k"], "verbs": ["impersonate:user-info"], "resourceNames": ["v"]}, {"apiGroups": ["authentication.k8s.io"], "resources": ["selfsubjectreviews"], "verbs": ["impersonate-on:user-info:create"]}, {"apiGroups": ["authentication.k8s.io"], "resources": ["nodes"], "verbs": ["impersonate:arbitrary-node"], "resourceNames": ["m"]}, {"apiGroups": ["authentication.k8s.io"], "resources": ["selfsubjectreviews"], "verbs": ["impersonate-on:arbitrary-node:create"]}, {"apiGroups": ["authentication.k8s.io"], "resources": ["selfsubjectreviews"], "verbs": ["impersonate-on:serviceaccount:create"]}, {"apiGroups": [""], "resources": ["users"], "verbs": ["impersonate"], "resourceNames": ["old"]}, {"nonResourceURLs": ["/version"], "verbs": ["impersonate-on:user-info:get"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings"
    body: {"metadata": {"name": "$NS"}, "roleRef": {"kind": "ClusterRole", "name": "$NS"}, "subjects": [{"kind": "User", "name": "system:serviceaccount:$NS:a"}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles"
    body: {"metadata": {"name": "$NS"}, "rules": [{"apiGroups": [""], "resources": ["configmaps"], "verbs": ["impersonate-on:user-info:list"]}, {"apiGroups": ["authentication.k8s.io"], "resources": ["serviceaccounts"], "verbs": ["impersonate:serviceaccount"], "resourceNames": ["b"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings"
    body: {"metadata": {"name": "$NS"}, "roleRef": {"kind": "Role", "name": "$NS"}, "subjects": [{"kind": "User", "name": "system:serviceaccount:$NS:a"}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles"
    body: {"metadata": {"name": "u"}, "rules": [{"apiGroups": [""], "resources": ["configmaps", "secrets"], "verbs": ["*"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings"
    body: {"metadata": {"name": "u"}, "roleRef": {"kind": "Role", "name": "u"}, "subjects": [{"kind": "User", "name": "u"}]}
    only: []
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u"}
    only: ["status"]
    after: 2
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "v"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "old"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Group": "g"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Group": "h"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Group": "system:masters"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Group": ""}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Uid": "1"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Uid": "2"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Extra-a.com%2fk": "v"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Extra-a.com%2fk": "w"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Extra-a.com%2fk": ""}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Extra-k": "v"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:anonymous"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:serviceaccount:$NS:b"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:serviceaccount:$NS:x"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:serviceaccount:$NS:b", "Impersonate-Group": "g"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:node:m"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:node:n"}
    only: ["status"]
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:node:m", "Impersonate-Group": "system:nodes"}
    only: ["status"]
    as: "$T"
  - get: "$CORE/configmaps"
    headers: {"Impersonate-User": "u"}
    only: []
    as: "$T"
  - get: "$CORE/configmaps/a"
    headers: {"Impersonate-User": "u"}
    only: []
    as: "$T"
  - get: "$CORE/secrets"
    headers: {"Impersonate-User": "u"}
    only: []
    as: "$T"
  - get: "$CORE/configmaps"
    headers: {"Impersonate-User": "v"}
    only: []
    as: "$T"
  - get: "/version"
    headers: {"Impersonate-User": "u"}
    only: []
    as: "$T"
  - get: "/api"
    headers: {"Impersonate-User": "u"}
    only: []
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:node:m"}
    only: ["status"]
    as: "admin"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:serviceaccount:$NS:b"}
    only: ["status"]
    as: "admin"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Group": "system:masters"}
    only: ["status"]
    as: "admin"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Extra-k": "v"}
    only: ["status"]
    as: "admin"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-Group": "g"}
    only: ["status"]
    as: "admin"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-Uid": "1"}
    only: ["status"]
    as: "admin"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u", "Impersonate-Group": "system:unauthenticated"}
    only: ["status"]
    as: "admin"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:node:A_"}
    only: ["status"]
    as: "admin"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "u"}
    only: ["status"]
    as: "bob"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:node:m"}
    only: ["status"]
    as: "bob"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:serviceaccount:$NS:b"}
    only: ["status"]
    as: "bob"

- name: impersonation-of-own-node
  steps:
  - post: "$CORE/serviceaccounts"
    body: {"metadata": {"name": "a"}}
    only: []
  - post: "/api/v1/nodes"
    body: {"metadata": {"name": "$NS"}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i"}], "nodeName": "$NS", "serviceAccountName": "a"}}
    only: []
  - post: "$CORE/serviceaccounts/a/token"
    body: {"spec": {"boundObjectRef": {"apiVersion": "v1", "kind": "Pod", "name": "p"}}}
    only: []
    save: {"T": "status.token"}
    after: 1
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterroles"
    body: {"metadata": {"name": "$NS"}, "rules": [{"apiGroups": ["authentication.k8s.io"], "resources": ["nodes"], "verbs": ["impersonate:associated-node"]}, {"apiGroups": ["authentication.k8s.io"], "resources": ["selfsubjectreviews"], "verbs": ["impersonate-on:associated-node:create"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings"
    body: {"metadata": {"name": "$NS"}, "roleRef": {"kind": "ClusterRole", "name": "$NS"}, "subjects": [{"kind": "User", "name": "system:serviceaccount:$NS:a"}]}
    only: []
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:node:$NS"}
    only: ["status"]
    after: 2
    as: "$T"
  - post: "/apis/authentication.k8s.io/v1/selfsubjectreviews"
    body: {}
    headers: {"Impersonate-User": "system:node:other"}
    only: ["status"]
    as: "$T"
  - get: "$CORE/pods"
    headers: {"Impersonate-User": "system:node:$NS"}
    only: []
    as: "$T"
  - delete: "/api/v1/nodes/$NS"
    only: []

- name: rights-to-the-status-of-claims
  steps:
  - post: "$CORE/serviceaccounts"
    body: {"metadata": {"name": "a"}}
    only: []
  - post: "/api/v1/nodes"
    body: {"metadata": {"name": "$NS"}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i"}], "nodeName": "$NS", "serviceAccountName": "a"}}
    only: []
  - post: "$CORE/serviceaccounts/a/token"
    body: {"spec": {"boundObjectRef": {"apiVersion": "v1", "kind": "Pod", "name": "p"}}}
    only: []
    save: {"T": "status.token"}
    after: 1
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterroles"
    body: {"metadata": {"name": "$NS-a"}, "rules": [{"apiGroups": ["resource.k8s.io"], "resources": ["resourceclaims/status"], "verbs": ["patch"]}, {"apiGroups": ["resource.k8s.io"], "resources": ["resourceclaims/driver"], "verbs": ["associated-node:patch"], "resourceNames": ["a.com"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings"
    body: {"metadata": {"name": "$NS-a"}, "roleRef": {"kind": "ClusterRole", "name": "$NS-a"}, "subjects": [{"kind": "User", "name": "system:serviceaccount:$NS:a"}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterroles"
    body: {"metadata": {"name": "$NS"}, "rules": [{"apiGroups": ["resource.k8s.io"], "resources": ["resourceclaims/status", "resourceclaims/binding"], "verbs": ["patch"]}, {"apiGroups": ["resource.k8s.io"], "resources": ["resourceclaims/driver"], "verbs": ["arbitrary-node:patch"], "resourceNames": ["b.com"]}]}
    only: []
  - post: "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings"
    body: {"metadata": {"name": "$NS"}, "roleRef": {"kind": "ClusterRole", "name": "$NS"}, "subjects": [{"kind": "User", "name": "$NS"}]}
    only: []
  - post: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims"
    body: {"metadata": {"name": "c"}, "spec": {"devices": {"requests": [{"name": "r", "exactly": {"deviceClassName": "d"}}]}}}
    only: []
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"allocation": {"devices": {"results": [{"request": "r", "driver": "a.com", "pool": "p", "device": "d"}, {"request": "r", "driver": "b.com", "pool": "p", "device": "d"}]}, "nodeSelector": {"nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["$NS"]}]}]}}}}
    only: []
    after: 2
    as: "$T"
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"allocation": {"devices": {"results": [{"request": "r", "driver": "a.com", "pool": "p", "device": "d"}, {"request": "r", "driver": "b.com", "pool": "p", "device": "d"}]}, "nodeSelector": {"nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["$NS"]}]}]}}}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status"
    body: {"status": {"allocation": {"devices": {"results": [{"request": "r", "driver": "a.com", "pool": "p", "device": "d"}, {"request": "r", "driver": "b.com", "pool": "p", "device": "d"}]}, "nodeSelector": {"nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["$NS"]}]}]}}}}
    only: []
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"devices": [{"driver": "a.com", "pool": "p", "device": "d"}]}}
    only: []
    as: "$T"
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"devices": [{"driver": "a.com", "pool": "p", "device": "d"}, {"driver": "b.com", "pool": "p", "device": "d"}]}}
    only: []
    as: "$T"
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"devices": [{"driver": "a.com", "pool": "p", "device": "d"}, {"driver": "b.com", "pool": "p", "device": "d"}]}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"devices": [{"driver": "a.com", "pool": "p", "device": "d"}, {"driver": "c.com", "pool": "p", "device": "d"}]}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"reservedFor": [{"resource": "pods", "name": "p", "uid": "u"}]}}
    only: []
    as: "$T"
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status"
    body: {"status": {"devices": [{"driver": "a.com", "pool": "p", "device": "d"}]}}
    only: []
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"devices": null}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"allocation": null, "devices": null}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - patch: "/apis/resource.k8s.io/v1/namespaces/$NS/resourceclaims/c/status?dryRun=All"
    body: {"status": {"allocation": null}}
    only: []
    headers: {"Impersonate-User": "$NS"}
  - delete: "/api/v1/nodes/$NS"
    only: []

- name: resize-needs-declared-features
  steps:
  - post: "/api/v1/nodes"
    body: {"metadata": {"name": "$NS"}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "a"}, "spec": {"containers": [{"name": "c", "image": "i", "resources": {"requests": {"cpu": "1"}}}], "nodeName": "$NS", "resources": {"limits": {"cpu": "4", "memory": "1Gi"}}, "initContainers": [{"name": "i", "image": "i", "resources": {"requests": {"cpu": "1"}}}]}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "b"}, "spec": {"containers": [{"name": "c", "image": "i", "resources": {"requests": {"cpu": "1"}}}], "nodeName": "none", "resources": {"limits": {"cpu": "4", "memory": "1Gi"}}, "initContainers": [{"name": "i", "image": "i", "resources": {"requests": {"cpu": "1"}}}]}}
    only: []
  - post: "$CORE/pods"
    body: {"metadata": {"name": "c"}, "spec": {"containers": [{"name": "c", "image": "i", "resources": {"requests": {"cpu": "1"}}}], "nodeName": "", "resources": {"limits": {"cpu": "4", "memory": "1Gi"}}, "initContainers": [{"name": "i", "image": "i", "resources": {"requests": {"cpu": "1"}}}]}}
    only: []
  - patch: "$CORE/pods/a/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"resources": {"limits": {"cpu": "5"}}}}
    only: []
    after: 0.5
  - patch: "$CORE/pods/a/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "500m"}}}]}}
    only: []
    after: 0.5
  - patch: "$CORE/pods/a/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"initContainers": [{"name": "i", "resources": {"requests": {"cpu": "500m"}}}]}}
    only: []
    after: 0.5
  - patch: "$CORE/pods/b/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"resources": {"limits": {"cpu": "5"}}}}
    only: []
    after: 0.5
  - patch: "$CORE/pods/b/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "500m"}}}]}}
    only: []
    after: 0.5
  - patch: "$CORE/pods/b/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"initContainers": [{"name": "i", "resources": {"requests": {"cpu": "500m"}}}]}}
    only: []
    after: 0.5
  - patch: "$CORE/pods/c/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"resources": {"limits": {"cpu": "5"}}}}
    only: []
    after: 0.5
  - patch: "$CORE/pods/c/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"containers": [{"name": "c", "resources": {"requests": {"cpu": "500m"}}}]}}
    only: []
    after: 0.5
  - patch: "$CORE/pods/c/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"initContainers": [{"name": "i", "resources": {"requests": {"cpu": "500m"}}}]}}
    only: []
    after: 0.5
  - patch: "/api/v1/nodes/$NS/status"
    body: {"status": {"declaredFeatures": ["InPlacePodLevelResourcesVerticalScaling", "InPlacePodVerticalScalingInitContainers"]}}
    only: []
  - patch: "$CORE/pods/a/resize?dryRun=All"
    type: "strategic"
    body: {"spec": {"resources": {"limits": {"cpu": "5"}}, "initContainers": [{"name": "i", "resources": {"requests": {"cpu": "500m"}}}]}}
    only: []
    after: 1
  - delete: "/api/v1/nodes/$NS"
    only: []
