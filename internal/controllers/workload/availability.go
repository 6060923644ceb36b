package workload

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// An Availability tells which of an owner's Pods are available at one moment, and when that may change by itself.
type Availability struct {
	Now             time.Time
	MinReadySeconds int32
	// Next is the earliest time at which one of the Pods that were asked about becomes available. It may be zero.
	Next time.Time
}

// Of reports whether a Pod has been ready for long enough.
func (v *Availability) Of(pod *corev1.Pod) bool {
	at, ready := AvailableAt(pod, v.MinReadySeconds)
	return ready && v.Reached(at)
}

// Reached reports whether a time has come. If not, Next is no later than it.
func (v *Availability) Reached(at time.Time) bool {
	if !at.After(v.Now) {
		return true
	}
	if v.Next.IsZero() || at.Before(v.Next) {
		v.Next = at
	}
	return false
}
