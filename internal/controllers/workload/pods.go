package workload

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/state/store"
)

// Pod is Read for a Pod.
func Pod(e *store.Entry) *corev1.Pod { return Read[corev1.Pod](e) }

// Finished reports whether a Pod has succeeded or failed.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Active reports whether a Pod has neither finished nor been deleted.
func Active(pod *corev1.Pod) bool { return !Finished(pod) && pod.DeletionTimestamp == nil }

// PodCondition returns one of a Pod's conditions, or nil.
func PodCondition(pod *corev1.Pod, t corev1.PodConditionType) *corev1.PodCondition {
	for i := range pod.Status.Conditions {
		if pod.Status.Conditions[i].Type == t {
			return &pod.Status.Conditions[i]
		}
	}
	return nil
}

// Ready reports whether a Pod's condition Ready is true.
func Ready(pod *corev1.Pod) bool {
	c := PodCondition(pod, corev1.PodReady)
	return c != nil && c.Status == corev1.ConditionTrue
}

// AvailableAt returns the time from which a Pod has been ready for long enough. It reports false if the Pod is not ready.
func AvailableAt(pod *corev1.Pod, minReadySeconds int32) (time.Time, bool) {
	if !Ready(pod) {
		return time.Time{}, false
	}
	if minReadySeconds == 0 {
		return time.Time{}, true
	}
	since := PodCondition(pod, corev1.PodReady).LastTransitionTime
	return since.Add(time.Duration(minReadySeconds) * time.Second), !since.IsZero()
}
