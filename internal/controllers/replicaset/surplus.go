package replicaset

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A candidate is a Pod with its worth. Of two Pods, the one that is lower in the first field that differs is deleted first.
type candidate struct {
	// progress rises as the Pod gets a node, runs and becomes ready.
	progress int
	// cost is what the user has put in the annotation for it.
	cost int64
	// solitude is lower the more Pods of the same Deployment share the node.
	solitude int
	// readyFor and age are negated Unix times, and stability is a negated number of restarts.
	readyFor         int64
	stability        int32
	sidecarStability int32
	age              int64

	pod *store.Entry
}

// surplus returns a set's active Pods, and the count of them that it misses least.
// The choice depends on nothing but the objects, so every replica of the server makes the same.
func (c *controller) surplus(s *store.Snapshot, set *store.Entry, count int) (active, chosen []*store.Entry) {
	crowds := c.podsByNode(s, set)
	var candidates []candidate
	for e := range c.pods.All(set.Key.Namespace, set.UID()) {
		if pod := workload.Pod(e); workload.Active(pod) {
			active, candidates = append(active, e), append(candidates, weigh(e, crowds[pod.Spec.NodeName]))
		}
	}
	slices.SortFunc(candidates, compare)
	for _, first := range candidates[:count] {
		chosen = append(chosen, first.pod)
	}
	return active, chosen
}

// podsByNode counts the active Pods of all sets that have the same controller as this one. It is empty if that has none.
func (c *controller) podsByNode(s *store.Snapshot, set *store.Entry) map[string]int {
	parent := workload.ControllerOf(set).UID
	if parent == "" {
		return nil
	}
	counts := map[string]int{}
	for sibling := range s.Range(set.Key.Resource, set.Key.Namespace, storage.Key{}) {
		if workload.ControllerOf(sibling).UID != parent {
			continue
		}
		for e := range c.pods.All(set.Key.Namespace, sibling.UID()) {
			if pod := workload.Pod(e); workload.Active(pod) {
				counts[pod.Spec.NodeName]++
			}
		}
	}
	return counts
}

func weigh(e *store.Entry, crowd int) candidate {
	pod := workload.Pod(e)
	c := candidate{pod: e, solitude: -crowd, age: -pod.CreationTimestamp.Unix()}
	if pod.Spec.NodeName != "" {
		c.progress += 8
	}
	switch pod.Status.Phase {
	case corev1.PodRunning:
		c.progress += 4
	case corev1.PodUnknown:
		c.progress += 2
	}
	if workload.Ready(pod) {
		c.progress++
		c.readyFor = math.MinInt64 // A Pod that does not say since when it is ready counts as the latest.
		if since := workload.PodCondition(pod, corev1.PodReady).LastTransitionTime; !since.IsZero() {
			c.readyFor = -since.Unix()
		}
	}
	if cost, stated := pod.Annotations[corev1.PodDeletionCost]; stated {
		c.cost, _ = strconv.ParseInt(cost, 10, 32) // Validation has refused what is no number.
	}
	for _, container := range pod.Status.ContainerStatuses {
		c.stability = min(c.stability, -container.RestartCount)
	}
	for _, container := range pod.Status.InitContainerStatuses {
		isSidecar := func(spec corev1.Container) bool { return spec.Name == container.Name && spec.RestartPolicy != nil }
		if slices.ContainsFunc(pod.Spec.InitContainers, isSidecar) {
			c.sidecarStability = min(c.sidecarStability, -container.RestartCount)
		}
	}
	return c
}

func compare(a, b candidate) int {
	return cmp.Or(
		cmp.Compare(a.progress, b.progress), cmp.Compare(a.cost, b.cost), cmp.Compare(a.solitude, b.solitude),
		cmp.Compare(a.readyFor, b.readyFor), cmp.Compare(a.stability, b.stability), cmp.Compare(a.sidecarStability, b.sidecarStability),
		cmp.Compare(a.age, b.age), strings.Compare(a.pod.Key.Name, b.pod.Key.Name),
	)
}
