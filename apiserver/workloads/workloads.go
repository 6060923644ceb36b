// Package workloads declares Pod, Deployment, Service and their kin, with their admission plugins.
package workloads

import (
	"net/netip"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// Options are the settings of the kinds. The zero value has the defaults.
type Options struct {
	// ServiceRanges are where cluster IPs come from: one range, or one of each family. Empty means 10.0.0.0/24.
	ServiceRanges []netip.Prefix
}

// Kinds returns the kinds, for a server's Config.Kinds.
func Kinds(o Options) []kind.Kind { return bare() }
