// Package cluster makes a server a whole cluster in which nothing executes: the workload
// controllers, a scheduler and kubelets act on its objects as those of Kubernetes do.
package cluster

import (
	"cmp"
	"fmt"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/access/certificates"
	"github.com/coracle-k8s/coracle/internal/controllers/cronjob"
	"github.com/coracle-k8s/coracle/internal/controllers/daemonset"
	"github.com/coracle-k8s/coracle/internal/controllers/deployment"
	"github.com/coracle-k8s/coracle/internal/controllers/disruption"
	"github.com/coracle-k8s/coracle/internal/controllers/endpoints"
	"github.com/coracle-k8s/coracle/internal/controllers/job"
	"github.com/coracle-k8s/coracle/internal/controllers/kubelet"
	"github.com/coracle-k8s/coracle/internal/controllers/loadbalancer"
	"github.com/coracle-k8s/coracle/internal/controllers/nodelifecycle"
	"github.com/coracle-k8s/coracle/internal/controllers/podgc"
	"github.com/coracle-k8s/coracle/internal/controllers/replicaset"
	"github.com/coracle-k8s/coracle/internal/controllers/rootca"
	"github.com/coracle-k8s/coracle/internal/controllers/scheduler"
	"github.com/coracle-k8s/coracle/internal/controllers/statefulset"
	"github.com/coracle-k8s/coracle/internal/controllers/tainteviction"
	"github.com/coracle-k8s/coracle/internal/controllers/volume"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/kinds/services"
	"github.com/coracle-k8s/coracle/internal/plugins/policy"
)

// MaxNodes is the most nodes that a cluster starts with.
const MaxNodes = 10000

// Options are the settings of a cluster.
type Options struct {
	// Nodes is how many nodes there are at first: node-1, node-2 and so on, up to [MaxNodes]. A start
	// makes only those that no earlier start has made, so a node that was changed or deleted stays so.
	Nodes int
	// Scripts say what Pods do. Nil leaves that to their annotations.
	Scripts *Scripts
}

// Part returns the cluster, for a server's Config.Parts. The server needs the kinds of package workloads.
func Part(o Options) kind.Part {
	scripts := cmp.Or(o.Scripts, &Scripts{})
	return &part.Builder{Build: func(env *part.Env) part.Part {
		return part.Join(
			part.Part{Checks: []func() error{o.check, func() error { return checkKinds(env) }}},
			rootca.Part(env), certificates.Controllers(env), policy.StatusController(env), services.RangeController(env),

			// Workloads.
			replicaset.Part(env.Release), deployment.Part(), statefulset.Part(), daemonset.Part(),

			// Jobs, budgets and Services.
			job.Part(env.Release), cronjob.Part(), disruption.Part(), endpoints.Part(), loadbalancer.Part(),

			// Scheduling and storage.
			scheduler.Part(),
			volume.Part(env),

			// Nodes.
			kubelet.Part(env, o.Nodes, &scripts.inForce), nodelifecycle.Part(), tainteviction.Part(), podgc.Part(),
		)
	}}
}

func (o Options) check() error {
	if o.Nodes < 0 || o.Nodes > MaxNodes {
		return fmt.Errorf("a cluster starts with 0 to %d nodes, not %d", MaxNodes, o.Nodes)
	}
	return nil
}

// checkKinds wants the resources that the controllers write, and that not every server has.
func checkKinds(env *part.Env) error {
	for _, resource := range []string{
		workload.Pods, workload.Nodes, workload.Services, workload.Endpoints, workload.EndpointSlices, workload.Claims, workload.Volumes,
		workload.StorageClasses, workload.ReplicationControllers, workload.ReplicaSets, workload.Deployments, workload.StatefulSets,
		workload.DaemonSets, workload.ControllerRevisions, workload.Jobs, workload.CronJobs, workload.Budgets,
	} {
		if env.Registry.FindStored(env.Store.Snapshot(), resource) == nil {
			return fmt.Errorf("a cluster needs the resource %s: add workloads.Kinds to the Config's Kinds", resource)
		}
	}
	return nil
}
