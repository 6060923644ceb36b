package workload

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/storage"
)

// InOrder returns the action that runs some actions one after another, until one fails.
// It leaves out those that are nil, and is nil if all are.
func InOrder(steps ...control.Action) control.Action {
	steps = slices.DeleteFunc(steps, func(step control.Action) bool { return step == nil })
	if len(steps) == 0 {
		return nil
	}
	return func(ctx context.Context) error {
		for _, step := range steps {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	}
}

// PlanAt has a key planned when the server's clock shows a time. The zero time cancels that.
func (a Actor) PlanAt(q *control.Queue, key storage.Key, at time.Time) {
	if at.IsZero() {
		q.Cancel(key)
	} else {
		q.AddAt(key, time.Now().Add(at.Sub(a.Source.Now())))
	}
}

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
