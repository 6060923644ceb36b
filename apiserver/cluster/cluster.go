// Package cluster makes a server a whole cluster in which nothing executes: the workload
// controllers, a scheduler and kubelets act on its objects as those of Kubernetes do.
package cluster

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// Options are the settings of a cluster.
type Options struct {
	// Nodes is how many nodes there are at first: node-1, node-2 and so on.
	Nodes int
}

// Part returns the cluster, for a server's Config.Parts. The server needs the kinds of package workloads.
func Part(o Options) kind.Part {
	return &part.Builder{Build: func(env *part.Env) part.Part {
		return part.Join(
		// Workloads.

		// Jobs, budgets and Services.

		// Scheduling and storage.

		// Nodes.
		)
	}}
}
