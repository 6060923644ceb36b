// Package nodelifecycle notices that a simulated node has been lost, and keeps the taints that follow from a node's
// conditions. No kubelet writes heartbeats: the silence of one begins when its Node is annotated as lost.
package nodelifecycle

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/kubelet"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// How long a kubelet may be silent, if it has ever written a status and if it has not.
const (
	monitorGrace = 50 * time.Second
	startupGrace = time.Minute
)

// Part brings the controller.
func Part() part.Part {
	return part.Part{Controllers: []part.Controller{{Name: "nodelifecycle", Resource: workload.Nodes, New: func(env control.Env) control.Controller {
		return &controller{Actor: workload.NewActor(env, workload.Account("node-controller"))}
	}}}}
}

type controller struct {
	workload.Actor
	bound workload.Bound
	// silent says since when each lost node has been. As in Kubernetes, a restart begins the grace period anew.
	silent map[string]time.Time
	// working are the simulated nodes that are ready.
	working map[string]bool
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.silent, c.working = map[string]time.Time{}, map[string]bool{}
	c.bound.Reset(s)
	q.Follow(workload.Pods)
	for e := range s.Range(workload.Nodes, "", storage.Key{}) {
		c.Observe(store.Change{After: e}, q)
	}
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	if key.Resource == workload.Pods {
		if _, lost := c.silent[c.bound.Observe(change)]; lost {
			q.Add(key)
		}
		return
	}
	q.Add(key)
	node := workload.Read[corev1.Node](change.After)
	if !kubelet.Lost(node) {
		delete(c.silent, key.Name)
	} else if _, known := c.silent[key.Name]; !known {
		c.silent[key.Name] = c.Source.Now()
	}
	if unreachable(node) {
		c.bound.Queue(key.Name, q)
	}

	outage := c.outage()
	if kubelet.Alive(node) && readiness(node) == corev1.ConditionTrue {
		c.working[key.Name] = true
	} else {
		delete(c.working, key.Name)
	}
	if c.outage() != outage {
		q.AddAll(q.Snapshot(), workload.Nodes)
	}
}

// outage reports whether no node is ready. Evicting Pods would then help nobody, so Kubernetes does not.
func (c *controller) outage() bool { return len(c.working) == 0 }

// readiness returns the status of a node's condition Ready. It is empty if there is none.
func readiness(node *corev1.Node) corev1.ConditionStatus {
	if ready := kubelet.Condition(&node.Status, corev1.NodeReady); ready != nil {
		return ready.Status
	}
	return ""
}

func unreachable(node *corev1.Node) bool {
	return kubelet.Lost(node) && readiness(node) == corev1.ConditionUnknown
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key)
	e := s.Get(key)
	if e == nil {
		return nil
	}
	if key.Resource == workload.Pods {
		return c.planPod(s, e)
	}
	node := workload.Read[corev1.Node](e)
	if kubelet.Lost(node) && !unreachable(node) {
		due := c.silent[node.Name].Add(monitorGrace)
		if readiness(node) == "" {
			due = c.silent[node.Name].Add(startupGrace)
		}
		if !due.After(c.Source.Now()) {
			return c.giveUp(e, node)
		}
		c.PlanAt(q, key, due)
	}
	if !kubelet.Alive(node) && !kubelet.Lost(node) || readiness(node) == "" {
		return nil
	}
	return c.planTaints(e, node)
}

// giveUp returns the action that makes unknown all that a node's kubelet would report.
func (c *controller) giveUp(e *store.Entry, node *corev1.Node) control.Action {
	status, now := node.Status.DeepCopy(), c.Now()
	for _, reported := range kubelet.Healthy() {
		if old := kubelet.Condition(status, reported.Type); old == nil {
			status.Conditions = append(status.Conditions, corev1.NodeCondition{
				Type: reported.Type, Status: corev1.ConditionUnknown, Reason: kubelet.ReasonNeverPosted, Message: "Kubelet never posted node status.",
				LastHeartbeatTime: node.CreationTimestamp, LastTransitionTime: now,
			})
		} else if old.Status != corev1.ConditionUnknown {
			old.Status, old.Reason, old.Message, old.LastTransitionTime = corev1.ConditionUnknown, kubelet.ReasonSilent, "Kubelet stopped posting node status.", now
		}
	}
	return func(ctx context.Context) error {
		err := c.SetStatus(e, status)(ctx)
		if err == nil && readiness(node) == corev1.ConditionTrue {
			c.Record(ctx, e, workload.Event{Reason: "NodeNotReady", Message: fmt.Sprintf("Node %s status is now: NodeNotReady", node.Name)})
		}
		return err
	}
}

// planPod takes the readiness from a Pod whose node is unreachable. Its kubelet gives it back when it returns.
func (c *controller) planPod(s *store.Snapshot, e *store.Entry) control.Action {
	pod := workload.Pod(e)
	ready := workload.PodCondition(pod, corev1.PodReady)
	if ready == nil || ready.Status == corev1.ConditionFalse || !unreachable(workload.NodeOf(s, pod)) {
		return nil
	}
	status, notReady := pod.Status.DeepCopy(), *ready
	notReady.Status, notReady.LastTransitionTime = corev1.ConditionFalse, c.Now()
	workload.SetPodCondition(status, notReady)
	return func(ctx context.Context) error {
		err := c.SetStatus(e, status)(ctx)
		if err == nil {
			c.Record(ctx, e, workload.Event{Warning: true, Reason: "NodeNotReady", Message: "Node is not ready"})
		}
		return err
	}
}
