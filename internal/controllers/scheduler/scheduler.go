// Package scheduler binds Pods to nodes, as kube-scheduler does with its default profile.
//
// Deciding and writing are apart. Pods are decided one at a time, in the order of their priority, and a Pod takes
// its room as soon as it has been given a node. The plan for a Pod's key then writes what was decided: the binding,
// or the reason why there is none. A Pod that fits nowhere waits until something happens that could help it.
package scheduler

import (
	"container/heap"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/controllers/volume"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the controller "scheduler".
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{Name: "scheduler", New: func(env control.Env) control.Controller {
		return &scheduler{Actor: workload.NewActor(env, workload.Identity{
			User:    auth.User{Name: "system:kube-scheduler", Groups: []string{"system:authenticated"}},
			Manager: "kube-scheduler", Component: corev1.DefaultSchedulerName,
		})}
	}}}}
}

// The pause after a binding has failed twice doubles from the first of these to the last.
const (
	firstPause = time.Second
	lastPause  = 10 * time.Second
)

type scheduler struct {
	workload.Actor
	state
}

// The state is all derived from the objects, except for decisions that have not been written yet.
type state struct {
	queue *control.Queue
	// pods are those on a node that have not finished, and those that this scheduler is to place.
	pods   map[storage.Key]*pod
	serial int64

	nodes map[string]*node
	// ring holds the nodes that exist, by name. The search for a Pod's node begins at next.
	ring []*node
	next int

	neighbours
	services workload.Index[*service]
	active   podHeap
	groups   map[string]*group
	topics   workload.Sets[topic, *group]

	volumes volume.Pool
	// claimUsers counts the Pods on nodes that use each claim.
	claimUsers map[storage.Key]int
	// promises are kept under the keys of both their claims and their volumes.
	promises map[storage.Key]*promise
	// preparing holds, by claim, the Pods that have a node and wait for that claim to be bound.
	preparing workload.Sets[storage.Key, *pod]
}

func (s *scheduler) Reset(snapshot *store.Snapshot, q *control.Queue) {
	s.state = state{
		queue: q, pods: map[storage.Key]*pod{}, nodes: map[string]*node{}, neighbours: newNeighbours(), services: workload.Index[*service]{},
		groups: map[string]*group{}, topics: workload.Sets[topic, *group]{},
		claimUsers: map[storage.Key]int{}, promises: map[storage.Key]*promise{}, preparing: workload.Sets[storage.Key, *pod]{},
	}
	for _, resource := range []string{workload.Namespaces, workload.Nodes, workload.Services, workload.Volumes, workload.Pods} {
		for e := range snapshot.Range(resource, "", storage.Key{}) {
			if q.Stopping() {
				return
			}
			s.Observe(store.Change{After: e}, q)
		}
	}
}

func (s *scheduler) Observe(c store.Change, _ *control.Queue) {
	switch key := control.KeyOf(c); key.Resource {
	case workload.Pods:
		s.observePod(key, c.After)
	case workload.Nodes:
		s.observeNode(key.Name, workload.Read[corev1.Node](c.After))
	case workload.Namespaces:
		s.observeNamespace(key.Name, c)
	case workload.Services:
		s.observeService(c)
	case workload.Claims:
		s.observeClaim(key)
	case workload.Volumes:
		s.observeVolume(c)
	case workload.StorageClasses:
		s.announce(topic{news: classChanged})
	}
}

func (s *scheduler) observePod(key storage.Key, e *store.Entry) {
	old, object := s.pods[key], workload.Pod(e)
	if object == nil || !concernsUs(object) {
		if old != nil {
			s.forget(old)
		}
		return
	}
	if old != nil && old.UID == object.UID && s.update(old, e) {
		return
	}
	if old != nil {
		s.forget(old)
	}
	if p := s.learn(e); p.node == nil {
		s.activate(p)
	}
}

func concernsUs(pod *corev1.Pod) bool {
	if pod.Spec.NodeName != "" {
		return !workload.Finished(pod)
	}
	return workload.Active(pod) && pod.Spec.SchedulerName == corev1.DefaultSchedulerName && len(pod.Spec.SchedulingGates) == 0
}

// update takes in a change to a Pod. It reports false if the Pod must be forgotten and learnt anew.
func (s *scheduler) update(p *pod, e *store.Entry) bool {
	before, after := p.Pod, workload.Pod(e)
	relabelled := !maps.Equal(before.Labels, after.Labels)
	switch nominated := after.Status.NominatedNodeName; {
	case after.Spec.NodeName != "":
		if p.node == nil || p.node.name != after.Spec.NodeName || !maps.Equal(p.requests, workload.Held(e)) {
			return false
		}
		s.dropPromises(p)
		if relabelled || (before.DeletionTimestamp == nil) != (after.DeletionTimestamp == nil) {
			s.recount(p, after)
		}
	case p.node != nil:
		after = before // its binding may be under way, so it keeps its room as it is
	case relabelled, before.Generation != after.Generation, nominated != before.Status.NominatedNodeName && nominated != p.nominatedName():
		return false
	}
	p.entry, p.Pod = e, after
	return true
}

func (s *scheduler) Plan(snapshot *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	p := s.pods[key]
	if p == nil || p.Spec.NodeName != "" {
		return nil
	}
	if p.node != nil && (p.bindingTried || !s.stillPossible(snapshot, p)) {
		p = s.release(p)
	}
	if !p.pausedUntil.IsZero() {
		if time.Now().Before(p.pausedUntil) {
			q.AddAt(key, p.pausedUntil)
			return nil
		}
		p.pausedUntil = time.Time{}
		s.activate(p)
	}
	for p.heapIndex >= 0 {
		s.decide(snapshot, heap.Pop(&s.active).(*pod))
	}
	if p.node == nil {
		return s.report(snapshot, p)
	}
	if !claimsBound(snapshot, p) {
		return s.prepareVolumes(snapshot, p)
	}
	p.bindingTried = true
	return s.bind(p.entry, p.node.name)
}

// release takes back the node that a Pod was given, and returns the Pod as it is to be tried again.
func (s *scheduler) release(old *pod) *pod {
	s.forget(old)
	p := s.learn(old.entry)
	p.serial, p.pausedUntil = old.serial, time.Now().Add(old.pause)
	p.pause = min(max(firstPause, 2*old.pause), lastPause)
	return p
}

// decide gives a Pod a node, or has it wait. The Pod's key is in the queue, so its plan follows.
func (s *scheduler) decide(snapshot *store.Snapshot, p *pod) {
	if p.group != nil && !p.group.worthTrying(p) {
		return
	}
	a := s.newAttempt(snapshot, p)
	n := a.choose()
	if n == nil {
		s.park(a, a.explain(a.preempt()))
		return
	}
	s.leaveGroup(p, true)
	a.promiseVolumes(n)
	s.place(p, n)
	s.nominate(p, nil)
}
