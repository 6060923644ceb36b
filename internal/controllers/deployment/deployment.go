// Package deployment rolls out Deployments, by making and scaling a ReplicaSet for each of their templates.
//
// A plan works out one step on a [rollout], which is a copy of the objects, and then writes what has changed in it.
package deployment

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the controller.
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{Name: "deployment", New: func(env control.Env) control.Controller {
		return &controller{
			Actor: workload.NewActor(env, workload.Account("deployment-controller")),
			sets:  workload.Family{Kind: "Deployment", Resource: workload.Deployments, Children: workload.ReplicaSets, Selector: workload.SelectorOf},
		}
	}}}}
}

type controller struct {
	workload.Actor
	sets workload.Family
	// running counts the Pods that have not finished, even if they are being deleted, by the UID of their ReplicaSet.
	running map[string]int
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.sets.Reset(s, q)
	c.running = map[string]int{}
	for pod := range s.Range(workload.Pods, "", storage.Key{}) {
		if set, ok := runsFor(pod); ok {
			c.running[set.UID]++
		}
	}
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	if key.Resource != workload.Pods {
		c.sets.Observe(change, q)
		return
	}
	if set, ok := runsFor(change.After); ok {
		c.running[set.UID]++
	}
	set, ok := runsFor(change.Before)
	if !ok {
		return
	}
	c.running[set.UID]--
	if c.running[set.UID] > 0 {
		return
	}
	delete(c.running, set.UID)
	// The strategy Recreate waits for this, and the ReplicaSet's status does not show it.
	if e := q.Snapshot().Get(storage.Key{Resource: workload.ReplicaSets, Namespace: key.Namespace, Name: set.Name}); e != nil {
		c.sets.QueueOwner(e, q)
	}
}

// runsFor returns the ReplicaSet of a Pod that exists and has not finished.
func runsFor(pod *store.Entry) (store.Owner, bool) {
	if pod == nil {
		return store.Owner{}, false
	}
	owner := workload.ControllerOf(pod)
	return owner, owner.Kind == "ReplicaSet" && !workload.Finished(workload.Pod(pod))
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	if e == nil || workload.Read[appsv1.Deployment](e).Spec.Replicas == nil {
		return nil
	}
	if claim := c.sets.Claim(c.Actor, e); claim != nil {
		return claim
	}
	r := newRollout(e, c.sets.Of(e), c.Source.Now())
	if revision, asked := r.rollbackRequest(); asked {
		return c.rollBack(r, revision)
	}
	r.step(c.running)
	if r.current != nil && r.current.entry == nil {
		if s.Get(storage.Key{Resource: workload.ReplicaSets, Namespace: key.Namespace, Name: r.current.name}) != nil {
			return c.countCollision(r)
		}
	}
	c.PlanAt(q, key, r.deadline())
	return c.write(r)
}
