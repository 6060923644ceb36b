//go:build pending

// Package pending keeps in go.mod the modules that no package imports yet.
package pending

import (
	_ "github.com/blang/semver/v4"
	_ "github.com/coreos/go-oidc/v3/oidc"
	_ "github.com/evanphx/json-patch/v5"
	_ "github.com/go-jose/go-jose/v4/jwt"
	_ "github.com/google/btree"
	_ "github.com/google/cel-go/cel"
	_ "github.com/google/cel-go/ext"
	_ "github.com/google/gnostic-models/openapiv2"
	_ "github.com/gorilla/mux"
	_ "github.com/prometheus/client_golang/prometheus/promhttp"
	_ "github.com/santhosh-tekuri/jsonschema/v5"
	_ "github.com/spf13/cobra"
	_ "go.etcd.io/bbolt"
	_ "go.etcd.io/etcd/client/v3"
	_ "go.yaml.in/yaml/v3"
	_ "golang.org/x/term"
	_ "golang.org/x/text/encoding/unicode"
	_ "k8s.io/api/apps/v1"
	_ "k8s.io/apimachinery/pkg/util/strategicpatch"
	_ "k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/tools/clientcmd"
	_ "k8s.io/client-go/util/jsonpath"
	_ "sigs.k8s.io/structured-merge-diff/v4/merge"
	_ "sigs.k8s.io/yaml"
)
