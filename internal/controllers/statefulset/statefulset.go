// Package statefulset gives each StatefulSet its numbered Pods and their claims, and updates them in order.
package statefulset

import (
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	kindName = "StatefulSet"
	// hashLabel is on the revisions. A Pod has the whole name of its revision, under another label.
	hashLabel = "controller.kubernetes.io/hash"
)

// Part brings the controller.
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{Name: "statefulset", New: func(env control.Env) control.Controller {
		return &controller{
			Actor:   workload.NewActor(env, workload.Account("statefulset-controller")),
			pods:    workload.Family{Kind: kindName, Resource: workload.StatefulSets, Children: workload.Pods, Selector: workload.SelectorOf, Named: isMember},
			history: workload.NewHistory(kindName, workload.StatefulSets, hashLabel),
		}
	}}}}
}

type controller struct {
	workload.Actor
	pods    workload.Family
	history workload.History
}

// splitName returns the set and the ordinal in a Pod's name. The set is empty if the name is not of that form.
func splitName(pod string) (set string, ordinal int64) {
	dash := strings.LastIndexByte(pod, '-')
	ordinal, err := strconv.ParseInt(pod[dash+1:], 10, 64)
	if dash < 0 || err != nil || strconv.FormatInt(ordinal, 10) != pod[dash+1:] {
		return "", 0
	}
	return pod[:dash], ordinal
}

func isMember(set, pod string) bool {
	parent, _ := splitName(pod)
	return parent == set
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.pods.Reset(s, q)
	c.history.Reset(s, q)
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	c.pods.Observe(change, q)
	c.history.Observe(change, q)
	switch key := control.KeyOf(change); {
	case key.Resource == workload.Pods && change.After == nil: // Its name is free, whoever owned it.
		name, _ := splitName(key.Name)
		if set := q.Snapshot().Get(storage.Key{Resource: workload.StatefulSets, Namespace: key.Namespace, Name: name}); set != nil {
			q.Add(set.Key)
		}
	case key.Resource == workload.Claims && change.Before != nil && (change.After == nil || !slices.Equal(change.Before.Owners(), change.After.Owners())):
		queueClaimants(key, q)
	}
}

// queueClaimants queues the sets that a claim may be of. Its name joins those of a template, a set and an ordinal with dashes.
func queueClaimants(claim storage.Key, q *control.Queue) {
	name, _ := splitName(claim.Name)
	for name != "" {
		_, name, _ = strings.Cut(name, "-")
		if set := q.Snapshot().Get(storage.Key{Resource: workload.StatefulSets, Namespace: claim.Namespace, Name: name}); set != nil {
			q.Add(set.Key)
		}
	}
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	set := workload.Read[appsv1.StatefulSet](e)
	if e == nil || set.Spec.Replicas == nil {
		return nil
	}
	if claim := c.pods.Claim(c.Actor, e); claim != nil {
		return claim
	}
	revisions, first := c.history.Revisions(c.Actor, s, e, ptr.Deref(set.Status.CollisionCount, 0))
	if revisions == nil {
		return first
	}
	p := newPlan(c.Actor, s, e, revisions, slices.Collect(c.pods.All(key.Namespace, e.UID())))
	defer func() { c.PlanAt(q, key, p.availability.Next) }()
	if e.Terminating() {
		return p.report()
	}
	return workload.InOrder(workload.Regardless(p.step(), p.report()), c.DeleteRevisions(p.expired(revisions)))
}
