version: "2"
run:
  build-tags: [e2e]
  timeout: 20m
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [depguard, errorlint, gochecknoinits, misspell, nolintlint, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    errorlint: {errorf: false}
    # Imports point one way: see docs/architecture.md.
    depguard:
      rules:
        no-kubernetes-server-code:
          files: ["!**/test/**", "!**/examples/controller/**"]
          deny:
          - {pkg: k8s.io/apiserver, desc: no Kubernetes server module}
          - {pkg: k8s.io/apiextensions-apiserver, desc: no Kubernetes server module}
          - {pkg: k8s.io/kube-aggregator, desc: no Kubernetes server module}
          - {pkg: k8s.io/component-base, desc: no Kubernetes server module}
          - {pkg: k8s.io/kubernetes, desc: no Kubernetes server module}
          - {pkg: k8s.io/apimachinery/pkg/util/managedfields, desc: apply is Coracle's own}
          - {pkg: k8s.io/kube-openapi/pkg/validation, desc: validation is Coracle's own}
          - {pkg: sigs.k8s.io/controller-runtime, desc: it stays out of go.mod}
        merging-stays-in-apply:
          files: ["!**/internal/object/apply/**", "!**/test/**"]
          deny:
          - {pkg: sigs.k8s.io/structured-merge-diff, desc: only internal/object/apply merges}
        light-library:
          files: ["**/apiserver/**", "**/internal/**", "**/admission/**", "**/auth/*.go", "!$test", "!**/test/**", "!**/internal/state/etcdspace/**", "!**/codectest/**"]
          deny:
          - {pkg: go.etcd.io/etcd, desc: only storage/etcd links the etcd client}
          - {pkg: github.com/coreos/go-oidc, desc: only auth/oidc links go-oidc}
          - {pkg: github.com/spf13/cobra, desc: only the command links cobra}
          - {pkg: k8s.io/client-go/kubernetes, desc: the clientset is too heavy}
        below-apiserver:
          files: ["**/internal/**", "**/apiserver/kind/**", "!$test", "!**/test/**", "!**/cmd/coracle/internal/offline/**", "!**/apiservertest/**", "!**/controltest/**"]
          deny:
          - {pkg: github.com/coracle-k8s/coracle/apiserver$, desc: apiserver assembles these}
        below-kind:
          files: ["**/admission/*.go", "**/auth/**", "**/cel/*.go", "**/schema/**", "**/storage/**", "!$test", "!**/test/**"]
          deny:
          - {pkg: github.com/coracle-k8s/coracle/apiserver, desc: it is a layer above}
          - {pkg: github.com/coracle-k8s/coracle/internal/engine, desc: it is a layer above}
          - {pkg: github.com/coracle-k8s/coracle/internal/engine/registry, desc: it is a layer above}
        lowest:
          files: ["**/schema/**", "**/storage/**", "!$test", "!**/test/**"]
          deny:
          - {pkg: github.com/coracle-k8s/coracle/admission, desc: it is a layer above}
          - {pkg: github.com/coracle-k8s/coracle/auth, desc: it is a layer above}
          - {pkg: github.com/coracle-k8s/coracle/cel, desc: it is a layer above}
        storage-stands-alone:
          files: ["**/storage/**", "**/internal/state/store/**", "!$test", "!**/test/**"]
          deny:
          - {pkg: github.com/coracle-k8s/coracle/schema, desc: storage knows no kinds}
