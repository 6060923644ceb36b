# Impersonation, reviews, tokens, RBAC and certificate requests.

- name: auth-more-impersonation
  steps:
  - {post: &self /apis/authentication.k8s.io/v1/selfsubjectreviews, body: {}, headers: {Impersonate-Uid: "7"}}
  - {post: *self, body: {}, headers: {Impersonate-Extra-Shift: night, Impersonate-Group: crew, Impersonate-Uid: "7"}}
  - {get: /api, headers: {Impersonate-User: "system:anonymous"}}
  - {post: *self, body: {}, headers: {Impersonate-User: u, Impersonate-Group: "system:unauthenticated"}}
  - {post: *self, body: {}, headers: {Impersonate-User: u, Impersonate-Group: "system:authenticated"}, only: [status]}
  - {post: *self, body: {}, headers: {Impersonate-User: "system:anonymous", Impersonate-Group: "system:masters"}, only: [status]}
  - {post: *self, body: {}, headers: {Impersonate-User: "system:serviceaccount:Bad:name"}, only: [status]}
  - {post: *self, body: {}, as: bob, headers: {Impersonate-User: "system:serviceaccount:$NS:robot"}}
  - {post: *self, body: {}, as: anonymous, headers: {Impersonate-User: admin}}
  - {get: "/version/<b>", as: alice}

- name: auth-more-access-reviews
  steps:
  - {post: &sar /apis/authorization.k8s.io/v1/subjectaccessreviews, body: {}}
  - {post: *sar, body: {metadata: {name: x}, spec: {user: u, resourceAttributes: {}, nonResourceAttributes: {}}}}
  - {post: *sar, body: {spec: {user: u, resourceAttributes: {}}, status: {allowed: true}}}
  - {post: *sar, body: {spec: {user: u, nonResourceAttributes: {}}}}
  - {post: *sar, body: {spec: {groups: ["system:masters"], resourceAttributes: {verb: get}}}}
  - {post: *sar, body: {spec: {groups: ["system:authenticated"], nonResourceAttributes: {verb: get, path: /api}}}}
  - {post: *sar, body: {spec: {user: u, resourceAttributes: {verb: list, resource: pods, fieldSelector: {}, labelSelector: {}}}}}
  - {post: *sar, body: {spec: {user: u, resourceAttributes: {verb: list, resource: pods, fieldSelector: {rawSelector: a=b, requirements: [{key: a, operator: In}]}, labelSelector: {rawSelector: a=b, requirements: [{key: "a b", operator: Exists, values: [x]}]}}}}}
  - {post: *sar, body: {spec: {user: u, resourceAttributes: {verb: list, resource: pods, fieldSelector: {rawSelector: a}, labelSelector: {rawSelector: "a in"}}}}}
  - {post: *sar, body: {spec: {user: u, resourceAttributes: {verb: list, resource: pods, fieldSelector: {requirements: [{key: a, operator: In, values: [b]}]}, labelSelector: {requirements: [{key: a, operator: Exists}]}}}}}
  - {post: &ssar /apis/authorization.k8s.io/v1/selfsubjectaccessreviews, body: {}}
  - {post: *ssar, body: {metadata: {labels: {a: b}}, spec: {resourceAttributes: {}, nonResourceAttributes: {}}}}
  - {post: &lsar /apis/authorization.k8s.io/v1/namespaces/$NS/localsubjectaccessreviews, body: {}}
  - {post: *lsar, body: {metadata: {name: x}, spec: {user: u, nonResourceAttributes: {path: /api}}}}
  - {post: *lsar, body: {spec: {user: u, resourceAttributes: {verb: get, resource: pods}}}}
  - {post: /apis/authorization.k8s.io/v1/selfsubjectrulesreviews, body: {}}
  - {post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings, body: {metadata: {name: b}, roleRef: {kind: ClusterRole, name: absent}, subjects: [{kind: ServiceAccount, name: robot}]}, only: []}
  - {post: /apis/authorization.k8s.io/v1/selfsubjectrulesreviews, after: 2, body: {spec: {namespace: $NS}}, headers: {Impersonate-User: "system:serviceaccount:$NS:robot"}, only: [status.incomplete, status.evaluationError]}
  - {post: *sar, body: {spec: {user: "system:serviceaccount:$NS:robot", resourceAttributes: {namespace: $NS, verb: get, resource: pods}}}}
  - {post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings, body: {metadata: {name: c}, roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: Group, name: g}, {kind: ServiceAccount, name: robot}]}, only: []}
  - {post: *sar, after: 2, body: {spec: {user: "system:serviceaccount:$NS:robot", resourceAttributes: {namespace: $NS, verb: get, resource: pods}}}, only: [status]}
  - {post: *sar, body: {spec: {user: "system:serviceaccount:$NS:robot", groups: [g], resourceAttributes: {namespace: $NS}}}, only: [status]}

- name: auth-more-token-reviews
  steps:
  - {post: &tr /apis/authentication.k8s.io/v1/tokenreviews, body: {}}
  - {post: *tr, body: {metadata: {name: x}, spec: {token: alice, audiences: [other]}}}
  - {post: *tr, body: {spec: {token: alice, audiences: [other, "https://kubernetes.default.svc"]}}}
  - {post: *tr, body: {spec: {token: a.b.c}, status: {authenticated: true}}}
  - {post: /apis/authentication.k8s.io/v1/selfsubjectreviews, body: {metadata: {name: x, labels: {a: b}}}}

- name: auth-more-token-requests
  steps:
  - {post: $CORE/serviceaccounts, body: {metadata: {name: robot}}, only: []}
  - {post: &token $CORE/serviceaccounts/robot/token, body: {metadata: {name: other}}}
  - {post: *token, body: {metadata: {namespace: other}}}
  - {post: *token, body: {metadata: {uid: other}}}
  - {post: *token, body: {spec: {expirationSeconds: 4294967297}}}
  - {post: *token, body: {spec: {expirationSeconds: 0}}}
  - {post: *token, body: {metadata: {labels: {a: b}}, spec: {audiences: [a, b]}}, ignore: [status]}
  - {post: "$CORE/serviceaccounts/robot/token?dryRun=All", body: {}, ignore: [status.token, status.expirationTimestamp]}
  - {post: *token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: ConfigMap, name: c}}}}
  - {post: *token, body: {spec: {boundObjectRef: {kind: Secret, name: absent}}}}
  - {post: *token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Node, name: $NS}}}}
  - {post: $CORE/pods, body: {metadata: {name: p}, spec: {serviceAccountName: other, containers: [{name: c, image: i}]}}, only: []}
  - {post: *token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: p}}}}
  - {post: $CORE/pods, body: {metadata: {name: q}, spec: {serviceAccountName: robot, nodeName: $NS, containers: [{name: c, image: i}]}}, only: []}
  - {post: *token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: q}}}, save: {POD: status.token}, only: [spec]}
  - {post: &tr /apis/authentication.k8s.io/v1/tokenreviews, after: 1, body: {spec: {token: $POD}}, only: [status]}
  - {post: /api/v1/nodes, body: {metadata: {name: $NS}}, only: []}
  - {post: *token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Node, name: $NS}}}, save: {NODE: status.token}, only: [spec]}
  - {post: *tr, after: 1, body: {spec: {token: $NODE}}, only: [status]}
  - {post: $CORE/secrets, body: {metadata: {name: s}}, only: []}
  - {post: *token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Secret, name: s}}}, save: {SECRET: status.token}, only: [spec]}
  - {delete: $CORE/secrets/s, only: []}
  - {delete: /api/v1/nodes/$NS, only: []}
  - {post: *tr, after: 12, body: {spec: {token: $SECRET}}, only: [status]}
  - {post: *tr, body: {spec: {token: $NODE}}, only: [status]}
  - {get: $CORE/serviceaccounts/robot/token}
  - {get: /.well-known/openid-configuration, as: $POD, only: [issuer, response_types_supported, subject_types_supported]}
  - {get: /openid/v1/jwks, as: alice}

- name: auth-more-rbac
  steps:
  - {post: &cr /apis/rbac.authorization.k8s.io/v1/clusterroles, body: {metadata: {name: $NS}, rules: [{verbs: [get], nonResourceURLs: [/a], resources: [pods]}], aggregationRule: {clusterRoleSelectors: [{matchExpressions: [{key: a, operator: Near}]}, {matchLabels: {"a b": c}}]}}}
  - {put: /apis/rbac.authorization.k8s.io/v1/clusterroles/$NS, body: {metadata: {name: $NS}, rules: [{verbs: [create, patch], apiGroups: [rbac.authorization.k8s.io], resources: ["*"]}]}}
  - {put: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/$NS, body: {metadata: {name: $NS}, roleRef: {kind: ClusterRole, name: $NS}, subjects: [{kind: User, name: $NS}]}}
  - {post: *cr, after: 2, headers: &as {Impersonate-User: $NS}, body: {metadata: {name: $NS-agg}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: $NS}}]}}}
  - {post: *cr, headers: *as, body: {metadata: {name: $NS-urls}, rules: [{verbs: [get, post], nonResourceURLs: [/api/x, /zz*]}, {verbs: [list, get], apiGroups: [b, a], resources: [x/y], resourceNames: [m, l]}]}}
  - {post: *cr, headers: *as, body: {metadata: {name: $NS-invalid}, rules: [{verbs: [get]}]}}
  - {post: *cr, headers: *as, body: {metadata: {generateName: $NS-}, rules: [{verbs: [get], apiGroups: [""], resources: [pods]}]}}
  - {post: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings, headers: *as, body: {metadata: {name: $NS-b}, roleRef: {kind: ClusterRole, name: cluster-admin}}}
  - {post: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings, headers: *as, body: {metadata: {name: $NS-b}, roleRef: {kind: ClusterRole, name: absent}}}
  - {post: &rb /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings, headers: *as, body: {metadata: {name: b}, roleRef: {kind: Odd, name: x}}}
  - {post: *rb, body: {metadata: {name: b}, roleRef: {apiGroup: x, kind: Role}, subjects: [{kind: ServiceAccount, name: Bad_}, {kind: Group, name: g, apiGroup: x}, {kind: User, name: u, apiGroup: x, namespace: other}]}}
  - {post: *rb, body: {metadata: {name: b}, roleRef: {kind: Role, name: a/b}}}
  - {post: *rb, body: {metadata: {name: b}, roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: User, name: u}, {kind: Group, name: g}, {kind: ServiceAccount, name: s, namespace: other}, {kind: ServiceAccount, name: t}]}, only: []}
  - {patch: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/b, headers: *as, body: {metadata: {finalizers: [example.com/f]}}, only: [metadata.finalizers]}
  - {patch: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/b, headers: *as, body: {metadata: {finalizers: null, labels: {a: b}}}}
  - {patch: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/b, body: {metadata: {finalizers: null}}, only: []}
  - {post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles, body: {metadata: {name: r}, rules: []}}
  - {get: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings, headers: &table {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}, only: [columnDefinitions, rows.*.cells]}
  - {get: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles, headers: *table, only: [columnDefinitions, rows.*.cells]}
  - {get: /apis/rbac.authorization.k8s.io/v1/clusterroles/$NS, headers: *table, only: [columnDefinitions, rows.*.cells]}
  - {get: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/$NS, headers: *table, only: [columnDefinitions, rows.*.cells]}

- name: auth-more-certificate-requests
  steps:
  - post: &csr /apis/certificates.k8s.io/v1/certificatesigningrequests
    body:
      metadata: {name: "$NS:A"}
      spec: {signerName: example.com/a, usages: [any], expirationSeconds: 7200, request: &request LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHaE1GVUNBUUF3SWpFT01Bd0dBMVVFQXd3RlptVnljbmt4RURBT0JnTlZCQW9NQjJoaGNtSnZkWEl3S2pBRgpCZ01yWlhBRElRRDJ4cnVLd0V5bSt2VjBzMjVtaDFPeGU1Wk0vd1NVdWpVWjBQWUN2M3J2cWFBQU1BVUdBeXRsCmNBTkJBSUx1a0s0cmFlSzNoeDBIMTdoNTA1UHp6Qk9ITDVOOVg5WkdBRXpQcDJaWUloTmxZMGVDcXJkUU9nTHIKdW5TUHBHVDZYbE40ck5RT1pXQVBOUmlDUVFRPQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K}
      status: {conditions: [{type: Approved, status: "True"}]}
    ignore: [spec.request]
  - {post: *csr, body: {metadata: {name: $NS}, spec: {signerName: kubernetes.io/legacy-unknown, usages: [any, any], request: *request}}}
  - {post: *csr, body: {metadata: {name: $NS}, spec: {signerName: example/a_b, usages: [any], request: *request}}}
  - {post: *csr, body: {metadata: {name: $NS}, spec: {signerName: Ex_ample.com/, usages: [any]}}}
  - {patch: &approval "/apis/certificates.k8s.io/v1/certificatesigningrequests/$NS:A/approval", body: {status: {conditions: [{type: Approved, status: "False"}, {type: Denied}, {type: Other, status: Odd}, {type: Other, status: "True"}, {status: "True"}]}}}
  - {patch: *approval, body: {status: {certificate: anVuaw==}}, only: [status]}
  - {patch: *approval, body: {metadata: {labels: {a: b}}, status: {conditions: [{type: Approved, status: "True"}]}}, only: [status, metadata.labels]}
  - {patch: &status "/apis/certificates.k8s.io/v1/certificatesigningrequests/$NS:A/status", body: {status: {conditions: [{type: Approved, status: "True", reason: Changed}]}}, only: [status]}
  - {patch: *status, body: {status: {conditions: null}}, only: [status]}
  - {patch: *status, body: {metadata: {labels: {c: d}}, status: {conditions: [{type: Failed, status: "True"}, {type: Approved, status: "True"}]}}, only: [status, metadata.labels]}
  - {patch: *status, body: {status: {conditions: [{type: Approved, status: "True"}]}}, only: [status]}
  - {patch: *status, body: {status: {certificate: *request}}}
  - {patch: "/apis/certificates.k8s.io/v1/certificatesigningrequests/$NS:A", body: {status: null}, only: [status]}
  - {get: *approval, headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}, only: [rows.*.cells]}
  - {get: "/apis/certificates.k8s.io/v1/certificatesigningrequests/$NS:A", headers: {Accept: "application/json;as=Table;v=v1;g=meta.k8s.io"}, only: [rows.*.cells]}
  - {put: /apis/rbac.authorization.k8s.io/v1/clusterroles/$NS, body: {metadata: {name: $NS}, rules: [{verbs: [patch], apiGroups: [certificates.k8s.io], resources: ["*"]}]}, only: []}
  - {put: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/$NS, body: {metadata: {name: $NS}, roleRef: {kind: ClusterRole, name: $NS}, subjects: [{kind: User, name: $NS}]}, only: []}
  - {patch: *status, after: 2, headers: {Impersonate-User: $NS}, body: {status: {certificate: anVuaw==}}}
  - {patch: *status, headers: {Impersonate-User: $NS}, body: {status: {conditions: [{type: Failed, status: "True", reason: R}, {type: Approved, status: "True"}]}}, only: [status]}
  - {delete: "/apis/certificates.k8s.io/v1/certificatesigningrequests/$NS:A"}

- name: auth-more-certificate-request-managers
  managedFields: true
  steps:
  - post: *csr
    body:
      metadata: {name: $NS, labels: {a: b}}
      spec: {signerName: example.com/a, usages: [any], request: *request}
      status: {conditions: [{type: Approved, status: "True"}]}
    only: &managers [metadata.managedFields]
  - {patch: "/apis/certificates.k8s.io/v1/certificatesigningrequests/$NS/approval?fieldManager=approver", body: {status: {conditions: [{type: Approved, status: "True"}]}}, only: *managers}
  - {patch: "/apis/certificates.k8s.io/v1/certificatesigningrequests/$NS/status?fieldManager=signer", body: {spec: {expirationSeconds: 900}, status: {conditions: [{type: Approved, status: "True"}, {type: Failed, status: "True"}]}}, only: *managers}
  - patch: /apis/certificates.k8s.io/v1/certificatesigningrequests/$NS?fieldManager=applier
    type: apply
    body: {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: $NS, labels: {c: d}}, spec: {signerName: example.com/a}, status: {conditions: [{type: Other, status: "True"}]}}
    only: *managers

- name: auth-more-default-roles
  steps:
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/cluster-admin
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:aggregate-to-admin
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:aggregate-to-edit
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:aggregate-to-view
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:discovery
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:basic-user
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:public-info-viewer
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:monitoring
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:auth-delegator
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:kube-scheduler
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:volume-scheduler
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:service-account-issuer-discovery
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:node-bootstrapper
  - get: /apis/rbac.authorization.k8s.io/v1/clusterroles/system:certificates.k8s.io:kube-apiserver-client-approver
  - get: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/cluster-admin
  - get: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/system:discovery
  - get: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/system:basic-user
  - get: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/system:public-info-viewer
  - get: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/system:monitoring
  - get: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/system:kube-scheduler
  - get: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/system:volume-scheduler
  - get: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/system:service-account-issuer-discovery
  - get: /apis/rbac.authorization.k8s.io/v1/namespaces/kube-system/roles/extension-apiserver-authentication-reader
  - get: /apis/rbac.authorization.k8s.io/v1/namespaces/kube-system/roles/system::leader-locking-kube-scheduler
  - get: /apis/rbac.authorization.k8s.io/v1/namespaces/kube-system/rolebindings/system::extension-apiserver-authentication-reader
  - get: /apis/rbac.authorization.k8s.io/v1/namespaces/kube-system/rolebindings/system::leader-locking-kube-scheduler
  - {get: /apis/rbac.authorization.k8s.io/v1/clusterroles/admin, only: [aggregationRule, metadata.labels, metadata.annotations]}
  - {get: /apis/rbac.authorization.k8s.io/v1/clusterroles/edit, only: [aggregationRule, metadata.labels, metadata.annotations]}
  - {get: /apis/rbac.authorization.k8s.io/v1/clusterroles/view, only: [aggregationRule, metadata.labels, metadata.annotations]}

- name: auth-more-rules-review
  steps:
  - {post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles, body: {metadata: {name: r}, rules: [{verbs: [get], apiGroups: [""], resources: [pods]}]}, only: []}
  - {post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings, body: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: $NS}, {kind: Group, name: $NS}]}, only: []}
  - {post: /apis/authorization.k8s.io/v1/selfsubjectrulesreviews, after: 2, headers: {Impersonate-User: $NS, Impersonate-Group: $NS}, body: {metadata: {name: x}, spec: {namespace: $NS}}, ignore: [status.nonResourceRules]}
  - {post: /apis/authorization.k8s.io/v1/subjectaccessreviews, body: {spec: {user: $NS, extra: {a: [b]}, uid: "1", resourceAttributes: {namespace: $NS, verb: get, resource: pods, fieldSelector: {requirements: [{key: a, operator: Exists}]}, labelSelector: {requirements: [{key: a, operator: Near}]}}}}}
  - {post: "/apis/authorization.k8s.io/v1/subjectaccessreviews?dryRun=All", body: {spec: {user: $NS, resourceAttributes: {namespace: $NS, verb: get, resource: pods}}}}
  - {post: /apis/authentication.k8s.io/v1/namespaces/$NS/tokenreviews, body: {spec: {token: alice}}}
  - {post: /apis/authentication.k8s.io/v1/tokenreviews, body: {spec: {token: "alice x"}}}
  - {get: /api, headers: {Authorization: "Bearer"}, as: anonymous}
  - {get: /api, headers: {Authorization: "Bearer alice x"}, as: anonymous, only: [versions]}
  - {put: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles/r, body: {metadata: {name: r, finalizers: [plain]}}}
  - {delete: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings, only: [kind]}

- name: auth-more-invalid-updates
  steps:
  - {put: &role /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles/r, body: {metadata: {name: r}}, only: []}
  - {patch: *role, body: {rules: [{apiGroups: [""], resources: [pods]}]}}
  - {patch: *role, body: {metadata: {labels: {a: "-"}}}}
  - {put: &clusterRole /apis/rbac.authorization.k8s.io/v1/clusterroles/$NS, body: {metadata: {name: $NS}}, only: []}
  - {patch: *clusterRole, body: {rules: [{apiGroups: [""], resources: [pods]}]}}
  - {patch: *clusterRole, body: {metadata: {labels: {a: "-"}, finalizers: [plain]}}}
  - {put: &binding /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/b, body: {metadata: {name: b}, roleRef: {kind: Role, name: r}}, only: []}
  - {patch: *binding, body: {subjects: [{kind: User}]}}
  - {patch: *binding, body: {metadata: {labels: {a: "-"}, finalizers: [plain]}}}
  - {put: &clusterBinding /apis/rbac.authorization.k8s.io/v1/clusterrolebindings/$NS, body: {metadata: {name: $NS}, roleRef: {kind: ClusterRole, name: $NS}}, only: []}
  - {patch: *clusterBinding, body: {subjects: [{kind: User}]}}
  - {patch: *clusterBinding, body: {metadata: {labels: {a: "-"}, finalizers: [plain]}}}
  - {post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles, body: {metadata: {name: x, labels: {a: "-"}, finalizers: [plain]}}}

- name: probe-access-siblings
  steps:
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles
    body: {metadata: {name: r}, rules: [{apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: ["*"], resourceNames: [mine]}, {apiGroups: [""], resources: [configmaps], verbs: [create, patch, get]}, {apiGroups: [""], resources: [namespaces], verbs: [get, list, patch]}]}
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings
    body: {metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: Group, name: dev}, {kind: ServiceAccount, name: sa}]}
  - get: /api/v1/namespaces/$NS
    as: alice
    after: 2
    only: []
  - get: /api/v1/namespaces?fieldSelector=metadata.name%3D$NS
    as: alice
  - delete: /api/v1/namespaces/$NS
    as: alice
  - put: /api/v1/namespaces/$NS/finalize
    as: alice
    body: {}
  - patch: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/mine?fieldManager=m
    as: alice
    type: apply
    body: {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: mine}, roleRef: {kind: Role, name: absent}}
  - put: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/mine
    as: alice
    body: {metadata: {name: mine}, roleRef: {kind: ClusterRole, name: admin}}
  - put: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings/mine
    as: alice
    body: {metadata: {name: mine}, roleRef: {kind: Role, name: r}}
  - post: $CORE/configmaps
    as: alice
    body: {metadata: {name: c, ownerReferences: [{apiVersion: v1, kind: Unknown, name: x, uid: u, blockOwnerDeletion: true}]}}
  - watch: $CORE/configmaps?watch=1
    as: alice
  - get: /api/v1/watch/namespaces/$NS/configmaps/c
    as: alice
  - get: $CORE/configmaps/c
    headers: {Impersonate-User: "system:serviceaccount:$NS:sa"}
    only: []
  - get: $CORE/configmaps/c
    headers: {Impersonate-User: "system:anonymous"}
  - get: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: [columnDefinitions, rows.*.cells]
  - get: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles/r
    headers: {Accept: "application/json;as=Table;g=meta.k8s.io;v=v1"}
    only: [columnDefinitions]
  - delete: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles/r
  - get: $CORE/configmaps/c
    as: alice
    after: 2

- name: probe-access-across
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}, version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}}
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/roles
    body: {metadata: {name: r}, rules: [{apiGroups: [$GROUP], resources: [widgets, widgets/status], verbs: [patch, update]}, {apiGroups: [$GROUP], resources: [widgets], verbs: [create, deletecollection, watch, list], resourceNames: [mine]}]}
    only: []
  - post: /apis/rbac.authorization.k8s.io/v1/namespaces/$NS/rolebindings
    body: {metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: alice}]}
    only: []
  - patch: $W/mine?fieldManager=m&dryRun=All
    after: 2
    as: alice
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: mine}}
  - patch: $W/other?fieldManager=m
    as: alice
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: other}}
  - patch: $W/other/status?fieldManager=m
    as: alice
    type: apply
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: other}}
  - put: $W/other
    as: alice
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: other}}
  - create: {metadata: {name: mine}}
    as: alice
  - delete: $W?fieldSelector=metadata.name%3Dmine
    as: alice
  - get: $W?fieldSelector=metadata.name%3Dmine
    as: alice
  - get: $W/mine/scale
    as: alice
  - get: /apis/$GROUP/v9/namespaces/$NS/gadgets
    as: alice
  - get: /apis/$GROUP/v1
    as: alice
