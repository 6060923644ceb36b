// Package podgc removes the Pods that no kubelet will: those of a node that is gone or out of
// service, deleted ones that never had a node, and the oldest finished ones once there are too many.
package podgc

import (
	"cmp"
	"container/list"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/kubelet"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	// quarantine is how long a node may be missing before its Pods go, so that it can register again.
	quarantine = 40 * time.Second
	// maxFinished is the default of kube-controller-manager's --terminated-pod-gc-threshold.
	maxFinished = 12500
)

// Part brings the controller.
func Part() part.Part { return keeping(maxFinished) }

func keeping(limit int) part.Part {
	return part.Part{Controllers: []part.Controller{{Name: "podgc", Resource: workload.Pods, New: func(env control.Env) control.Controller {
		return &controller{Actor: workload.NewActor(env, workload.Account("pod-garbage-collector")), limit: limit}
	}}}}
}

type controller struct {
	workload.Actor
	limit int
	bound workload.Bound
	// missing says since when each node that has Pods has not been there.
	missing map[string]time.Time
	// finished has the keys of the finished Pods that are kept, the oldest first, and places where each is in it.
	finished list.List
	places   map[storage.Key]*list.Element
	// surplus are the finished Pods that are to go.
	surplus map[storage.Key]bool
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.missing, c.places, c.surplus = map[string]time.Time{}, map[storage.Key]*list.Element{}, map[storage.Key]bool{}
	c.finished.Init()
	c.bound.Reset(s)
	q.Follow(workload.Nodes)
	byAge := func(a, b *store.Entry) int { return cmp.Compare(a.Revision, b.Revision) }
	for _, e := range slices.SortedFunc(s.Range(workload.Pods, "", storage.Key{}), byAge) {
		c.Observe(store.Change{After: e}, q)
	}
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	if key.Resource == workload.Nodes {
		delete(c.missing, key.Name)
		if change.After == nil || outOfService(workload.Read[corev1.Node](change.After)) {
			c.bound.Queue(key.Name, q)
		}
		return
	}
	node := c.bound.Observe(change)
	if !c.bound.Has(node) {
		delete(c.missing, node)
	}
	c.count(key, change.After, q)
	if change.After != nil && (change.After.Terminating() || node != "" && q.Snapshot().Get(workload.NodeKey(node)) == nil) {
		q.Add(key)
	}
}

// count keeps the list of finished Pods, and queues those for which it has no room.
func (c *controller) count(key storage.Key, e *store.Entry, q *control.Queue) {
	finished, place := e != nil && !e.Terminating() && workload.Finished(workload.Pod(e)), c.places[key]
	switch {
	case !finished:
		if place != nil {
			c.finished.Remove(place)
		}
		delete(c.places, key)
		delete(c.surplus, key)
	case place == nil && !c.surplus[key]:
		c.places[key] = c.finished.PushBack(key)
	}
	if c.finished.Len() > c.limit {
		oldest := c.finished.Remove(c.finished.Front()).(storage.Key)
		delete(c.places, oldest)
		c.surplus[oldest] = true
		q.Add(oldest)
	}
}

// outOfService reports whether a node is not ready, and has been tainted as one that is known to be off.
func outOfService(node *corev1.Node) bool {
	ready := kubelet.Condition(&node.Status, corev1.NodeReady)
	return (ready == nil || ready.Status != corev1.ConditionTrue) &&
		slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeOutOfService })
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	if e == nil {
		return nil
	}
	pod := workload.Pod(e)
	name, node := pod.Spec.NodeName, workload.NodeOf(s, pod)
	switch {
	case c.surplus[key], e.Terminating() && (name == "" || node != nil && outOfService(node)):
		return c.collect(e, pod.Status.DeepCopy())
	case name == "" || node != nil:
		return nil
	}
	if c.missing[name].IsZero() {
		c.missing[name] = c.Source.Now()
	}
	if due := c.missing[name].Add(quarantine); due.After(c.Source.Now()) {
		c.PlanAt(q, key, due)
		return nil
	}
	return c.collect(e, c.MarkDisrupted(pod, "DeletionByPodGC", "PodGC: node no longer exists"))
}

// collect returns the action that fails a Pod with a status, unless it has finished, and removes it.
func (c *controller) collect(e *store.Entry, status *corev1.PodStatus) control.Action {
	pod := workload.Pod(e)
	if grace := pod.DeletionGracePeriodSeconds; workload.Finished(pod) && grace != nil && *grace == 0 {
		return nil // only a finalizer keeps it
	}
	return func(ctx context.Context) error {
		if !workload.Finished(pod) {
			status.Phase, status.ObservedGeneration = corev1.PodFailed, pod.Generation
			if err := c.SetStatus(e, status)(ctx); err != nil {
				return err
			}
		}
		return c.DeletePod(ctx, e, *metav1.NewDeleteOptions(0))
	}
}
