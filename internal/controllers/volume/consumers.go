package volume

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// consumers holds, by claim, the names of the Pods that were made before that claim and have no node yet.
type consumers struct {
	pods workload.Sets[storage.Key, string]
}

// claimsAwaited returns the claims of a Pod that has no node. The Pod may be nil.
func claimsAwaited(e *store.Entry) []storage.Key {
	return claimsIf(e, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" })
}

// claimsIf returns the claims of a Pod that passes a test. The Pod may be nil.
func claimsIf(e *store.Entry, test func(*corev1.Pod) bool) (keys []storage.Key) {
	if e == nil || !bytes.Contains(e.Data, []byte(`"claimName":`)) && !bytes.Contains(e.Data, []byte(`"ephemeral":`)) {
		return nil
	}
	pod := workload.Pod(e)
	for i := range pod.Spec.Volumes {
		if name := workload.ClaimName(pod, &pod.Spec.Volumes[i]); name != "" && test(pod) {
			keys = append(keys, storage.Key{Resource: workload.Claims, Namespace: pod.Namespace, Name: name})
		}
	}
	return keys
}

func (all consumers) observe(c store.Change, s *store.Snapshot) {
	switch {
	case c.Before == nil:
		for _, key := range claimsAwaited(c.After) {
			if claim := s.Get(key); claim != nil && claim.Revision < c.After.Revision {
				continue
			}
			all.pods.Add(key, c.After.Key.Name)
		}
	case len(all.pods) > 0 && claimsAwaited(c.After) == nil:
		for _, key := range claimsAwaited(c.Before) {
			all.pods.Remove(key, c.Before.Key.Name)
		}
	}
}

// event says what a claim is waiting for before the scheduler has chosen a node for it.
func (all consumers) event(claim storage.Key) workload.Event {
	names := slices.Sorted(maps.Keys(all.pods[claim]))
	if len(names) == 0 {
		return workload.Event{Reason: "WaitForFirstConsumer", Message: "waiting for first consumer to be created before binding"}
	}
	noun := "pod "
	if len(names) > 1 {
		noun = "pods "
	}
	return workload.Event{Reason: "WaitForPodScheduled", Message: "waiting for " + noun + strings.Join(names, ",") + " to be scheduled"}
}
