package daemonset

import (
	"cmp"
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A plan is one look at a set and at the nodes.
type plan struct {
	workload.Actor
	entry       *store.Entry
	set         *appsv1.DaemonSet
	hash        string
	tolerations []corev1.Toleration

	known        []*store.Entry
	sites        []site // by name
	availability workload.Availability
	// strays are the Pods that wait for a node which does not exist.
	strays []daemon

	// These are what the plan has decided.
	create []string
	remove []*store.Entry
	events []workload.Event
}

// A site is a node with the set's Pods there.
type site struct {
	name            string
	wanted, allowed bool
	// pods has those that are scheduled first, and then the oldest.
	pods []daemon
}

// A daemon is one of a set's Pods.
type daemon struct {
	*corev1.Pod
	entry              *store.Entry
	updated, available bool
}

func newPlan(a workload.Actor, s *store.Snapshot, e, revision *store.Entry, pods []*store.Entry) *plan {
	set := workload.Read[appsv1.DaemonSet](e)
	p := &plan{
		Actor: a, entry: e, set: set, hash: hashOf(revision), tolerations: tolerationsOf(&set.Spec.Template.Spec), known: pods,
		availability: workload.Availability{Now: a.Source.Now(), MinReadySeconds: set.Spec.MinReadySeconds},
	}
	byNode := make(map[string][]daemon, len(pods))
	for _, entry := range pods {
		pod := workload.Pod(entry)
		if node := nodeOf(pod); node != "" && (!entry.Terminating() || !workload.Finished(pod)) {
			byNode[node] = append(byNode[node], daemon{pod, entry, p.updated(pod), p.availability.Of(pod)})
		}
	}
	for node := range s.Range(workload.Nodes, "", storage.Key{}) {
		here := site{name: node.Key.Name, pods: byNode[node.Key.Name]}
		here.wanted, here.allowed = suits(&set.Spec.Template.Spec, p.tolerations, workload.Read[corev1.Node](node))
		slices.SortFunc(here.pods, bySeniority)
		delete(byNode, here.name)
		p.sites = append(p.sites, here)
	}
	for _, left := range byNode {
		p.strays = append(p.strays, slices.DeleteFunc(left, func(d daemon) bool { return d.Spec.NodeName != "" })...)
	}
	return p
}

func hashOf(object *store.Entry) string {
	return object.Labels().Get(appsv1.DefaultDaemonSetUniqueLabelKey)
}

// bySeniority orders the Pods for one node. Within a second, one of an earlier template is the older.
func bySeniority(a, b daemon) int {
	last := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	return cmp.Or(
		last(a.Spec.NodeName == "")-last(b.Spec.NodeName == ""), a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
		last(a.updated)-last(b.updated), strings.Compare(a.Name, b.Name),
	)
}

// discard has the plan delete some Pods, unless they are being deleted.
func (p *plan) discard(pods ...daemon) {
	for _, d := range pods {
		if !d.entry.Terminating() {
			p.remove = append(p.remove, d.entry)
		}
	}
}

func (p *plan) idle() bool { return p.create == nil && p.remove == nil }

// action returns the action that does what the plan has decided, or nil.
func (p *plan) action() control.Action {
	if p.idle() {
		return nil
	}
	return func(ctx context.Context) error {
		var pods []kind.Object
		for _, node := range p.create[:min(len(p.create), workload.Burst)] {
			pods = append(pods, p.newPod(node))
		}
		err := p.CreatePods(ctx, p.entry, p.known, pods)
		for _, event := range p.events {
			p.Record(ctx, p.entry, event)
		}
		return cmp.Or(err, p.DeletePods(ctx, p.entry, p.remove))
	}
}

// report returns the action that writes the status, or nil if the set has it. It counts nodes, each by its senior Pod.
func (p *plan) report() control.Action {
	next := appsv1.DaemonSetStatus{ObservedGeneration: p.set.Generation, CollisionCount: p.set.Status.CollisionCount, Conditions: p.set.Status.Conditions}
	count := func(n *int32, is bool) {
		if is {
			*n++
		}
	}
	for _, node := range p.sites {
		count(&next.DesiredNumberScheduled, node.wanted)
		count(&next.NumberMisscheduled, !node.wanted && len(node.pods) > 0)
		if node.wanted && len(node.pods) > 0 {
			next.CurrentNumberScheduled++
			count(&next.NumberReady, workload.Ready(node.pods[0].Pod))
			count(&next.NumberAvailable, node.pods[0].available)
			count(&next.UpdatedNumberScheduled, node.pods[0].updated)
		}
	}
	next.NumberUnavailable = next.DesiredNumberScheduled - next.NumberAvailable
	if equality.Semantic.DeepEqual(next, p.set.Status) {
		return nil
	}
	return p.SetStatus(p.entry, next)
}

// expired returns as many of the earlier revisions as are beyond the set's limit, from the oldest, but none that a Pod has.
func (p *plan) expired(revisions []*store.Entry) []*store.Entry {
	earlier := revisions[:len(revisions)-1]
	limit := int(ptr.Deref(p.set.Spec.RevisionHistoryLimit, -1))
	if limit < 0 || len(earlier) <= limit {
		return nil
	}
	used := map[string]bool{}
	for _, pod := range p.known {
		used[hashOf(pod)] = true
	}
	unused := slices.DeleteFunc(slices.Clone(earlier), func(r *store.Entry) bool { return used[hashOf(r)] })
	return unused[:min(len(unused), len(earlier)-limit)]
}
