- name: seccomp-annotations-count-before-1-19
  steps:
  - {patch: /api/v1/namespaces/$NS, body: {metadata: {labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.18}}}, only: []}
  - post: $CORE/pods
    after: 2
    body: &annotated
      metadata:
        name: a
        annotations:
          seccomp.security.alpha.kubernetes.io/pod: unconfined
          container.seccomp.security.alpha.kubernetes.io/c: unconfined
          container.seccomp.security.alpha.kubernetes.io/absent: unconfined
          container.seccomp.security.alpha.kubernetes.io/d: docker/default
          container.seccomp.security.alpha.kubernetes.io/e: localhost/x
          container.seccomp.security.alpha.kubernetes.io/f: runtime/default
      spec: {containers: [{name: c, image: i}, {name: d, image: i}, {name: e, image: i}, {name: f, image: i}]}
  - {post: $CORE/pods, body: {metadata: {name: b, annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}, spec: {containers: [{name: c, image: i}]}}}
  - {post: $CORE/pods, body: {metadata: {name: c}, spec: {securityContext: {seccompProfile: {type: Unconfined}}, containers: [{name: c, image: i}]}}, only: []}
  - {patch: /api/v1/namespaces/$NS, body: {metadata: {labels: {pod-security.kubernetes.io/enforce-version: v1.19}}}, only: []}
  - {post: $CORE/pods, after: 2, body: *annotated, only: []}
