package workload

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/state/store"
)

// An owner gets no more Pods while it has this many, however many it asks for.
const (
	// MaxUnstarted bounds the Pods that are pending, or that failed before any container was made.
	MaxUnstarted = 5000
	// MaxPods bounds them all, for nodes that take whatever comes.
	MaxPods = 100_000
)

// TooManyPods is the reason of the Events and conditions which say that an owner has reached a bound.
const TooManyPods = "TooManyPods"

// Growth counts an owner's Pods against the bounds.
type Growth struct {
	all, unstarted int
	// latest is when the last Pod was made.
	latest time.Time
}

// GrowthOf counts some Pods.
func GrowthOf(pods []*store.Entry) (g Growth) {
	for _, pod := range pods {
		g.Add(Pod(pod), 1)
	}
	return g
}

// Add counts a Pod if sign is 1, and takes it out if sign is -1.
func (g *Growth) Add(pod *corev1.Pod, sign int) {
	g.all += sign
	rejected := pod.Status.Phase == corev1.PodFailed && len(pod.Status.ContainerStatuses) == 0
	if rejected || pod.Status.Phase == corev1.PodPending {
		g.unstarted += sign
	}
	if pod.CreationTimestamp.After(g.latest) {
		g.latest = pod.CreationTimestamp.Time
	}
}

// Limit returns the bound that the owner has reached, or nil.
func (g Growth) Limit() error {
	switch {
	case g.all >= MaxPods:
		return fmt.Errorf("no more pods are created, as one owner may have only %d", MaxPods)
	case g.unstarted >= MaxUnstarted:
		return fmt.Errorf("no more pods are created while %d or more have not started", MaxUnstarted)
	}
	return nil
}

// Warning returns the Event for an owner that has reached a bound.
func (g Growth) Warning() Event {
	return Event{Warning: true, Reason: TooManyPods, Message: g.Limit().Error()}
}

// Stuck reports whether the owner has been at a bound for some seconds, and notes on the clock when it will have.
// One that has only outrun the scheduler and the nodes goes on before that, and should not show a failure.
func (g Growth) Stuck(clock *Availability) bool {
	return g.Limit() != nil && clock.Reached(g.latest.Add(10*time.Second))
}
