package replicaset

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A census counts the Pods of one generation of a set. It follows their changes, so that a status costs the same however many there are.
type census struct {
	uid             string
	generation      int64
	templateLabels  labels.Selector
	minReadySeconds int32

	active, fullyLabeled, ready, terminating int32
	// availableFrom counts the ready Pods by the Unix time from which they are available.
	availableFrom map[int64]int32
	growth        workload.Growth
}

func (c *controller) censusOf(e *store.Entry, set *appsv1.ReplicaSet) *census {
	if known := c.censuses[e.Key]; known != nil && known.uid == e.UID() && known.generation == set.Generation {
		return known
	}
	counts := &census{
		uid: e.UID(), generation: set.Generation, minReadySeconds: set.Spec.MinReadySeconds,
		templateLabels: labels.SelectorFromValidatedSet(set.Spec.Template.Labels), availableFrom: map[int64]int32{},
	}
	for pod := range c.pods.All(e.Key.Namespace, e.UID()) {
		counts.add(workload.Pod(pod), 1)
	}
	c.censuses[e.Key] = counts
	return counts
}

// count adds a Pod, which may be nil, to the census of its owner if sign is 1, and takes it out if sign is -1.
func (c *controller) count(pod *store.Entry, sign int32) {
	if pod == nil {
		return
	}
	owner := workload.ControllerOf(pod)
	counts := c.censuses[storage.Key{Resource: c.pods.Resource, Namespace: pod.Key.Namespace, Name: owner.Name}]
	if counts != nil && counts.uid == owner.UID && owner.Kind == c.pods.Kind {
		counts.add(workload.Pod(pod), sign)
	}
}

func (n *census) add(pod *corev1.Pod, sign int32) {
	n.growth.Add(pod, int(sign))
	if !workload.Active(pod) {
		if !workload.Finished(pod) {
			n.terminating += sign
		}
		return
	}
	n.active += sign
	if n.templateLabels.Matches(labels.Set(pod.Labels)) {
		n.fullyLabeled += sign
	}
	if workload.Ready(pod) {
		n.ready += sign
	}
	if at, ok := workload.AvailableAt(pod, n.minReadySeconds); ok {
		n.availableFrom[at.Unix()] += sign
		if n.availableFrom[at.Unix()] == 0 {
			delete(n.availableFrom, at.Unix())
		}
	}
}

// status returns the set's status with the census's numbers.
func (n *census) status(set *appsv1.ReplicaSet, availability *workload.Availability) appsv1.ReplicaSetStatus {
	status := appsv1.ReplicaSetStatus{
		Replicas: n.active, FullyLabeledReplicas: n.fullyLabeled, ReadyReplicas: n.ready,
		ObservedGeneration: set.Generation, Conditions: set.Status.Conditions,
	}
	for at, pods := range n.availableFrom {
		if availability.Reached(time.Unix(at, 0)) {
			status.AvailableReplicas += pods
		}
	}
	return status
}
