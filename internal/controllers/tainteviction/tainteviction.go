// Package tainteviction deletes the Pods that do not tolerate their node's NoExecute taints, or have done so for long enough.
package tainteviction

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	name   = "taint-eviction-controller"
	reason = "DeletionByTaintManager"
)

// Part brings the controller.
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{Name: name, Resource: workload.Nodes, New: func(env control.Env) control.Controller {
		id := workload.Account("node-controller")
		id.Component = name
		return &controller{Actor: workload.NewActor(env, id)}
	}}}}
}

type controller struct {
	workload.Actor
	bound workload.Bound
	// tainted are the nodes that have a NoExecute taint.
	tainted map[string]bool
	// since says when each Pod's tolerationSeconds began to run. As in Kubernetes, a restart begins them anew.
	since map[storage.Key]time.Time
	// newcomers are the Pods that have come to a tainted node, until they may stay or are to go. Only their
	// evictions are slowed down, as an owner may repeat them without end. A new taint clears a node at once.
	newcomers map[storage.Key]bool
	evictions workload.Brakes
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.tainted, c.since = map[string]bool{}, map[storage.Key]time.Time{}
	c.newcomers, c.evictions = map[storage.Key]bool{}, workload.Brakes{}
	c.bound.Reset(s)
	q.Follow(workload.Pods)
	for e := range s.Range(workload.Nodes, "", storage.Key{}) {
		c.Observe(store.Change{After: e}, q)
	}
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	if key.Resource == workload.Pods {
		if c.tainted[c.bound.Observe(change)] {
			q.Add(key)
			if change.Before == nil || workload.Pod(change.Before).Spec.NodeName == "" {
				c.newcomers[key] = true
			}
		}
		if change.After == nil {
			delete(c.since, key)
			delete(c.newcomers, key)
		}
		return
	}
	node := workload.Read[corev1.Node](change.After)
	tainted := node != nil && slices.ContainsFunc(node.Spec.Taints, evicts)
	if tainted || c.tainted[key.Name] {
		c.bound.Queue(key.Name, q)
	}
	if tainted {
		c.tainted[key.Name] = true
	} else {
		delete(c.tainted, key.Name)
		delete(c.evictions, key.Name)
	}
}

func evicts(t corev1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute }

// patience returns how long a Pod may stay on a node, which may be nil. It reports false if that is for ever.
func patience(pod *corev1.Pod, node *corev1.Node) (wait time.Duration, limited bool) {
	if node == nil {
		return 0, false
	}
	seconds := int64(math.MaxInt32) // which is decades, and does not overflow a Duration
	for _, taint := range node.Spec.Taints {
		if !evicts(taint) {
			continue
		}
		toleration := workload.Toleration(pod.Spec.Tolerations, taint)
		if toleration == nil {
			return 0, true
		}
		if toleration.TolerationSeconds != nil {
			seconds, limited = min(seconds, max(*toleration.TolerationSeconds, 0)), true
		}
	}
	return time.Duration(seconds) * time.Second, limited
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	if e == nil {
		return nil
	}
	pod, now := workload.Pod(e), c.Source.Now()
	wait, limited := patience(pod, workload.NodeOf(s, pod))
	if c.newcomers[key] && limited && wait == 0 && workload.ControllerOf(e).UID != "" {
		clock := workload.Availability{Now: now}
		if !c.evictions.Allow(pod.Spec.NodeName, &clock) {
			c.PlanAt(q, key, clock.Next)
			return nil
		}
	}
	delete(c.newcomers, key)
	since, counting := c.since[key]
	switch {
	case !limited && !counting:
		return nil
	case counting && (!limited || wait == 0): // the wait is over for good, or gives way to an eviction at once
		delete(c.since, key)
		cancel := func(ctx context.Context) error {
			c.announce(ctx, e, "Cancelling deletion of")
			return nil
		}
		if !limited {
			return cancel
		}
		return workload.InOrder(cancel, c.evict(e, pod))
	case wait == 0:
		return c.evict(e, pod)
	case !counting:
		since, c.since[key] = now, now
	}
	if due := since.Add(wait); due.After(now) {
		c.PlanAt(q, key, due)
		return nil
	}
	return c.evict(e, pod)
}

func (c *controller) evict(e *store.Entry, pod *corev1.Pod) control.Action {
	target := workload.PodCondition(pod, corev1.DisruptionTarget)
	marked := target != nil && target.Status == corev1.ConditionTrue
	if marked && e.Terminating() {
		delete(c.since, e.Key)
		return nil
	}
	return func(ctx context.Context) error {
		if !marked || target.Reason != reason {
			if err := c.SetStatus(e, c.MarkDisrupted(pod, reason, "Taint manager: deleting due to NoExecute taint"))(ctx); err != nil {
				return err
			}
			c.announce(ctx, e, "Marking for deletion")
		}
		return c.DeletePod(ctx, e, metav1.DeleteOptions{})
	}
}

func (c *controller) announce(ctx context.Context, pod *store.Entry, what string) {
	c.Record(ctx, pod, workload.Event{Reason: "TaintManagerEviction", Message: fmt.Sprintf("%s Pod %s/%s", what, pod.Key.Namespace, pod.Key.Name)})
}
