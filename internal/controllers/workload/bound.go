package workload

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// NodeKey returns the key of a Node.
func NodeKey(name string) storage.Key { return storage.Key{Resource: Nodes, Name: name} }

// NodeOf returns the Node that a Pod is bound to, or nil.
func NodeOf(s *store.Snapshot, pod *corev1.Pod) *corev1.Node {
	return Read[corev1.Node](s.Get(NodeKey(pod.Spec.NodeName)))
}

// Bound indexes the Pods of each node. A controller passes its calls of Reset, and of Observe for Pods, on to it.
type Bound struct{ pods Sets[string, storage.Key] }

// Reset indexes the Pods of a snapshot.
func (b *Bound) Reset(s *store.Snapshot) {
	b.pods = Sets[string, storage.Key]{}
	for e := range s.Range(Pods, "", storage.Key{}) {
		b.Observe(store.Change{After: e})
	}
}

// Observe returns the name of the node that the changed Pod is or was on. It is empty if there is none.
func (b *Bound) Observe(c store.Change) (node string) {
	node = Pod(cmp.Or(c.After, c.Before)).Spec.NodeName
	if c.After == nil {
		b.pods.Remove(node, c.Before.Key)
	} else if node != "" { // A Pod never changes its node.
		b.pods.Add(node, c.After.Key)
	}
	return node
}

// Queue has the Pods of a node planned.
func (b *Bound) Queue(node string, q *control.Queue) {
	for key := range b.pods[node] {
		q.Add(key)
	}
}

// Has reports whether any Pod is bound to a node.
func (b *Bound) Has(node string) bool { return b.pods[node] != nil }

// SetPodCondition adds a condition to a status, or replaces the one of its type. One whose status stays keeps its time.
func SetPodCondition(status *corev1.PodStatus, c corev1.PodCondition) {
	i := slices.IndexFunc(status.Conditions, func(old corev1.PodCondition) bool { return old.Type == c.Type })
	if i < 0 {
		status.Conditions = append(status.Conditions, c)
		return
	}
	if old := status.Conditions[i]; old.Status == c.Status && !old.LastTransitionTime.IsZero() {
		c.LastTransitionTime = old.LastTransitionTime
	}
	status.Conditions[i] = c
}

// MarkDisrupted sets the condition DisruptionTarget in a copy of a Pod's status.
func (a Actor) MarkDisrupted(pod *corev1.Pod, reason, message string) *corev1.PodStatus {
	status := pod.Status.DeepCopy()
	SetPodCondition(status, corev1.PodCondition{
		Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: reason, Message: message,
		ObservedGeneration: pod.Generation, LastTransitionTime: a.Now(),
	})
	return status
}

// Allocated returns what a Pod's node has granted it: [Requests], unless a resize is yet to be granted.
func Allocated(e *store.Entry) Amounts {
	pod := Pod(e)
	if pod.Generation <= 1 {
		return Requests(e)
	}
	granted := map[string]corev1.ResourceList{}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.Resources != nil {
			granted[status.Name] = status.Resources.Requests
		}
	}
	spec := Field(e, "spec")
	for _, container := range slices.Concat(jsonx.Maps(spec, "initContainers"), jsonx.Maps(spec, "containers")) {
		if requests, ok := granted[jsonx.String(container, "name")]; ok {
			jsonx.Set(container, listOf(requests).Value(), "resources", "requests")
		}
	}
	if own := grantedToPod(e); len(own) > 0 {
		jsonx.Set(spec, own.Value(), "resources", "requests")
	}
	return requestsOf(spec)
}
