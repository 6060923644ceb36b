// Package kubelet acts for the kubelets of all simulated nodes. It runs nothing, and writes the status that running would lead to.
//
// All that it knows of a Pod, such as how often a container has crashed and when, is in the Pod's status.
// So a restart or a fork loses nothing, and replicas that judge the same Pod come to the same step.
package kubelet

import (
	"context"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apiequality "k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the first nodes, the controller and the logs of Pods.
func Part(env *part.Env, nodes int, scripts *Scripts) part.Part {
	r := env.Release
	return part.Part{
		Seeds: []func(context.Context) error{func(ctx context.Context) error { return makeFirstNodes(ctx, env.Engine, nodes) }},
		Controllers: []part.Controller{{Name: "kubelet", New: func(env control.Env) control.Controller {
			return &controller{Actor: workload.NewActor(env, workload.Identity{}), release: r, scripts: scripts}
		}}},
		Connectors: map[string]engine.Connector{"pods/log": logs{env.Store, scripts}.serve},
		MadeUp:     []netip.Prefix{netip.MustParsePrefix("10.124.0.0/14"), netip.MustParsePrefix("10.128.0.0/9")}, // of nodes, and of Pods
	}
}

// scriptsKey is planned when the scripts have changed.
var scriptsKey = storage.Key{Resource: control.NoResource}

type controller struct {
	workload.Actor
	release release.Release
	scripts *Scripts

	bound                       workload.Bound
	rooms                       rooms
	podAddresses, nodeAddresses *pool
	waits                       waits
	// complaints are those that have been recorded about an object, and still hold.
	complaints map[storage.Key][]workload.Event
	// rejections slow down the rejecting of Pods, by node.
	rejections workload.Brakes
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.rooms, c.podAddresses, c.nodeAddresses, c.waits = newRooms(), newPodPool(), newNodePool(), newWaits()
	c.complaints, c.rejections = map[storage.Key][]workload.Event{}, workload.Brakes{}
	q.AddOn(scriptsKey, c.scripts.changed())
	c.bound.Reset(s)
	for _, resource := range []string{workload.Nodes, workload.Pods} {
		for e := range s.Range(resource, "", storage.Key{}) {
			c.Observe(store.Change{After: e}, q)
		}
	}
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); key.Resource {
	case workload.Pods:
		c.observePod(change, q)
	case workload.Nodes:
		c.observeNode(change, q)
	case workload.ConfigMaps, workload.Secrets, workload.Claims:
		c.waits.wake(key, q)
	}
}

func (c *controller) observePod(change store.Change, q *control.Queue) {
	key, node := control.KeyOf(change), c.bound.Observe(change)
	if node == "" {
		return
	}
	if c.rooms.observe(key, change.After) {
		c.waits.wake(workload.NodeKey(node), q)
	}
	if change.After == nil {
		c.podAddresses.set(key, "")
		delete(c.complaints, key)
	} else if pod := workload.Pod(change.After); pod.Status.PodIP != "" && !pod.Spec.HostNetwork {
		c.podAddresses.set(key, pod.Status.PodIP)
	}
	q.Add(key)
}

func (c *controller) observeNode(change store.Change, q *control.Queue) {
	key, node := control.KeyOf(change), workload.Read[corev1.Node](change.After)
	if node == nil {
		c.nodeAddresses.set(key, "")
		delete(c.complaints, key)
		delete(c.rejections, key.Name)
		return
	}
	if address := addressOf(&node.Status, corev1.NodeInternalIP); address != "" {
		c.nodeAddresses.set(key, address)
	}
	q.Add(key)
	c.waits.wake(key, q)
	if runsPods(node) && !runsPods(workload.Read[corev1.Node](change.Before)) {
		c.bound.Queue(key.Name, q)
	}
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	switch key.Resource {
	case workload.Pods:
		return c.planPod(s, key, q)
	case workload.Nodes:
		return c.planNode(s.Get(key))
	}
	q.AddOn(scriptsKey, c.scripts.changed())
	q.AddAll(s, workload.Pods)
	return nil
}

func (c *controller) planPod(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	c.waits.end(key)
	q.Cancel(key)
	e := s.Get(key)
	if e == nil {
		return nil
	}
	pod := workload.Pod(e)
	node := workload.NodeOf(s, pod)
	if !runsPods(node) {
		return nil
	}
	p := c.newPass(s, e, node)
	if p.manual() {
		return nil
	}
	if p.stopping() {
		c.PlanAt(q, key, p.clock.Next)
		return nil
	}
	actor := c.As(identity(node.Name))
	if workload.Finished(pod) {
		// A deletion marks a Pod before it removes it. One that a stop of the server has cut short is repeated.
		if pod.DeletionGracePeriodSeconds == nil || *pod.DeletionGracePeriodSeconds == 0 && len(pod.Finalizers) > 0 {
			return nil // it has not been deleted, or only a finalizer keeps it
		}
		return func(ctx context.Context) error { return actor.DeletePod(ctx, e, *metav1.NewDeleteOptions(0)) }
	}

	p.run()
	c.PlanAt(q, key, p.clock.Next)
	c.waits.begin(key, p.awaited)
	var write control.Action
	if p.granted != nil || !apiequality.Semantic.DeepEqual(p.status, &pod.Status) {
		write = actor.EditSubresource(e, "status", p.putStatus)
	}
	return report(actor, e, write, p.events, c.fresh(key, p.complaints))
}

// fresh returns those of the complaints about an object that have not been recorded yet.
func (c *controller) fresh(key storage.Key, complaints []workload.Event) []workload.Event {
	known := c.complaints[key]
	if complaints == nil {
		delete(c.complaints, key)
		return nil
	}
	c.complaints[key] = complaints
	return slices.DeleteFunc(slices.Clone(complaints), func(e workload.Event) bool { return slices.Contains(known, e) })
}

// report returns the action that makes a write, if there is one, and then records
// the Events that tell of it. The complaints hold whether or not the write succeeds.
func report(actor workload.Actor, about *store.Entry, write control.Action, events, complaints []workload.Event) control.Action {
	if write == nil && len(complaints) == 0 {
		return nil
	}
	return func(ctx context.Context) (err error) {
		if write != nil {
			err = write(ctx)
		}
		if write == nil || err != nil {
			events = nil
		}
		for _, event := range slices.Concat(events, complaints) {
			actor.Record(ctx, about, event)
		}
		return err
	}
}
