// Package workloads declares Pod, Deployment, Service and their kin, with their admission plugins:
// the kinds of the groups core, apps, batch, autoscaling, networking, discovery, policy, storage,
// scheduling, node and resource that a server does not have of its own.
//
// The objects are defaulted, checked and stored as kube-apiserver does it. Nothing here acts on
// them: package cluster has the controllers by which a Deployment makes Pods.
package workloads

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/controllers/protection"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/kinds/apps"
	"github.com/coracle-k8s/coracle/internal/kinds/autoscaling"
	"github.com/coracle-k8s/coracle/internal/kinds/batch"
	"github.com/coracle-k8s/coracle/internal/kinds/devices"
	"github.com/coracle-k8s/coracle/internal/kinds/limits"
	"github.com/coracle-k8s/coracle/internal/kinds/networking"
	"github.com/coracle-k8s/coracle/internal/kinds/nodes"
	"github.com/coracle-k8s/coracle/internal/kinds/pods"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/kinds/services"
	"github.com/coracle-k8s/coracle/internal/kinds/volumes"
	"github.com/coracle-k8s/coracle/internal/plugins/pod"
)

// Options are the settings of the kinds. The zero value has the defaults.
type Options struct {
	// ServiceRanges are where cluster IPs come from: one range, or one of each family. Empty means 10.0.0.0/24.
	ServiceRanges []netip.Prefix
	// FirstNodePort and LastNodePort bound the ports that Services get on nodes. Zero means 30000 and 32767.
	FirstNodePort, LastNodePort uint16
	// Endpoint is the address that the endpoints of the Service default/kubernetes give for the server.
	// A zero address means loopback, and a zero port 6443.
	Endpoint netip.AddrPort
	// NoEndpoint leaves those endpoints to others.
	NoEndpoint bool
	// RefusePrivileged refuses pods and templates that have a privileged container.
	RefusePrivileged bool
	// NotReadyTolerationSeconds is how long a Pod tolerates a Node that is not ready, unless it says otherwise. Nil means 300.
	NotReadyTolerationSeconds *int64
	// UnreachableTolerationSeconds is the same for a Node that cannot be reached.
	UnreachableTolerationSeconds *int64
}

// Kinds returns the kinds, for a server's Config.Kinds. If the
// options make no sense, the server does not start, and says why.
func Kinds(o Options) []kind.Kind {
	specs := podspec.Rules{NoPrivileged: o.RefusePrivileged}
	kinds := slices.Concat(
		pods.Kinds(specs), apps.Kinds(specs), batch.Kinds(specs), services.Kinds(o.pools()),
		nodes.Kinds(), limits.Kinds(), volumes.Kinds(), networking.Kinds(), autoscaling.Kinds(), devices.Kinds(),
	)
	patience := pod.Patience{NotReady: o.NotReadyTolerationSeconds, Unreachable: o.UnreachableTolerationSeconds}
	shared := &part.Builder{Build: func(env *part.Env) part.Part {
		return part.Join(pod.Part(env, patience), protection.Part(), services.Part(env, o.pools()))
	}}
	for i := range kinds {
		kinds[i].Part = shared // so that any choice among the kinds has it
	}
	return kinds
}

func (o Options) pools() services.Pools {
	p := services.Pools{FirstPort: int64(cmp.Or(o.FirstNodePort, 30000)), LastPort: int64(cmp.Or(o.LastNodePort, 32767))}
	p.Endpoint, p.NoEndpoint = o.Endpoint, o.NoEndpoint
	for _, r := range o.ServiceRanges {
		p.Ranges = append(p.Ranges, r.Masked())
	}
	if p.Ranges == nil {
		p.Ranges = []netip.Prefix{netip.PrefixFrom(netip.AddrFrom4([4]byte{10, 0, 0, 0}), 24)}
	}
	return p
}
