package volume

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// unused is the condition of a bound claim that no Pod needs. Its time tells since when.
const unused = "Unused"

// usage keeps that condition.
type usage struct {
	workload.Actor
	// users holds, by claim, the names of its Pods that have not finished.
	users workload.Sets[storage.Key, string]
}

func (c *usage) Reset(s *store.Snapshot, q *control.Queue) {
	c.users = workload.Sets[storage.Key, string]{}
	q.Follow(workload.Pods)
	for pod := range s.Range(workload.Pods, "", storage.Key{}) {
		c.Observe(store.Change{After: pod}, q)
	}
	q.AddAll(s, workload.Claims)
}

func (c *usage) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); key.Resource {
	case workload.Claims:
		q.Add(key)
	case workload.Pods:
		unfinished := func(pod *corev1.Pod) bool { return !workload.Finished(pod) }
		for _, claim := range claimsIf(change.Before, unfinished) {
			c.users.Remove(claim, key.Name)
			q.Add(claim)
		}
		for _, claim := range claimsIf(change.After, unfinished) {
			c.users.Add(claim, key.Name)
			q.Add(claim)
		}
	}
}

func (c *usage) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	e := s.Get(key)
	claim := workload.Read[corev1.PersistentVolumeClaim](e)
	if claim == nil || e.Terminating() || claim.Status.Phase != corev1.ClaimBound {
		return nil
	}
	want := corev1.PersistentVolumeClaimCondition{
		Type: unused, Status: corev1.ConditionTrue, Reason: "NoPodsUsingPVC", Message: "No pods are currently referencing this PVC", LastTransitionTime: c.Now(),
	}
	if len(c.users[key]) > 0 {
		want.Status, want.Reason, want.Message = corev1.ConditionFalse, "PodUsingPVC", "A pod is currently referencing this PVC"
	}
	status := claim.Status.DeepCopy()
	switch i := slices.IndexFunc(status.Conditions, func(c corev1.PersistentVolumeClaimCondition) bool { return c.Type == unused }); {
	case i < 0:
		status.Conditions = append(status.Conditions, want)
	case status.Conditions[i].Status == want.Status:
		return nil
	default:
		status.Conditions[i] = want
	}
	return c.SetStatus(e, status)
}
