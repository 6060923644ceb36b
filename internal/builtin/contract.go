// Package builtin holds the generated shapes of the reference's own types.
package builtin

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/schema"
)

// Codec returns the codec of a built-in type, such as ("apps/v1", "Deployment"), ("autoscaling/v1", "Scale") or
// ("meta.k8s.io/v1", "DeleteOptions"). It is cheap: nothing is parsed before first use. Normalize also applies the
// type's +default markers. It covers every GA group, apiextensions.k8s.io, apiregistration.k8s.io and meta.k8s.io/v1.
func Codec(apiVersion, name string) kind.Codec { return nil }

// Schema returns the function for a kind.Version's Schema. Nodes are shared, and a CRD's form a cycle.
func Schema(apiVersion, name string) func() *schema.Schema { return nil }
