// Package daemonset keeps one Pod of each DaemonSet on every node that suits it.
package daemonset

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const kindName = "DaemonSet"

// Part brings the controller.
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{Name: "daemonset", New: func(env control.Env) control.Controller {
		identity := workload.Account("daemon-set-controller")
		identity.Component = "daemonset-controller"
		return &controller{
			Actor:   workload.NewActor(env, identity),
			pods:    workload.Family{Kind: kindName, Resource: workload.DaemonSets, Children: workload.Pods, Selector: workload.SelectorOf},
			history: workload.NewHistory(kindName, workload.DaemonSets, appsv1.DefaultDaemonSetUniqueLabelKey),
		}
	}}}}
}

type controller struct {
	workload.Actor
	pods    workload.Family
	history workload.History
	// backoffs are lost in a restart, which costs one early replacement of a failed Pod.
	backoffs map[storage.Key]*backoff
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.backoffs = map[storage.Key]*backoff{}
	c.pods.Reset(s, q)
	c.history.Reset(s, q)
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	c.pods.Observe(change, q)
	c.history.Observe(change, q)
	if control.KeyOf(change).Resource != workload.Nodes {
		return
	}
	for e := range q.Snapshot().Range(workload.DaemonSets, "", storage.Key{}) {
		if movesPods(change, &workload.Read[appsv1.DaemonSet](e).Spec.Template.Spec) {
			q.Add(e.Key)
		}
	}
}

// movesPods reports whether a Node has come or gone, or is to get or to lose a Pod with some spec. As in
// Kubernetes, a taint that only keeps new Pods away does not show in the set's status until something else changes.
func movesPods(change store.Change, spec *corev1.PodSpec) bool {
	if change.Before == nil || change.After == nil {
		return true
	}
	tolerations := tolerationsOf(spec)
	wasWanted, wasAllowed := suits(spec, tolerations, workload.Read[corev1.Node](change.Before))
	wanted, allowed := suits(spec, tolerations, workload.Read[corev1.Node](change.After))
	return wanted && !wasWanted || wasAllowed && !allowed
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	if e == nil || e.Terminating() {
		delete(c.backoffs, key)
		return nil
	}
	if claim := c.pods.Claim(c.Actor, e); claim != nil {
		return claim
	}
	set := workload.Read[appsv1.DaemonSet](e)
	revisions, first := c.history.Revisions(c.Actor, s, e, ptr.Deref(set.Status.CollisionCount, 0))
	if revisions == nil {
		return first
	}
	if b := c.backoffs[key]; b == nil || b.uid != e.UID() || b.generation != set.Generation {
		c.backoffs[key] = &backoff{uid: e.UID(), generation: set.Generation, nodes: map[string]pause{}}
	}
	p := newPlan(c.Actor, s, e, revisions[len(revisions)-1], slices.Collect(c.pods.All(key.Namespace, e.UID())))
	report := p.report()
	p.place(c.backoffs[key])
	if p.idle() && set.Spec.UpdateStrategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
		p.roll()
	}
	c.PlanAt(q, key, p.availability.Next)
	return workload.InOrder(workload.Regardless(p.action(), report), c.DeleteRevisions(p.expired(revisions)))
}
