package engine

import (
	"context"
	"slices"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

// A write under a quota, or one that claims an address, is guarded by a whole
// collection, and on a disk it would lose every race against a stream of other
// writes there. So after some losses it takes priority, and the others wait before
// their next attempt. They do not wait long: one of them may be its own webhook's.
const (
	lossesBeforePriority = 2
	longestYield         = time.Second
)

// A priority lets one Write go first in a collection. An empty namespace means all.
type priority struct {
	group, resource, namespace string
	over                       chan struct{}
}

// takePriority returns nil if the attempt had no guard on a collection, or if another write has priority.
func (a *attempt) takePriority() *priority {
	i := slices.IndexFunc(a.admission.Guards, func(g storage.Guard) bool { return g.Key.Name == "" })
	if i < 0 {
		return nil
	}
	t := &priority{a.Group, a.Resource, a.admission.Guards[i].Key.Namespace, make(chan struct{})}
	if !a.engine.priority.CompareAndSwap(nil, t) {
		return nil
	}
	return t
}

func (e *Engine) endPriority(t *priority) {
	e.priority.Store(nil)
	close(t.over)
}

// giveWay waits while another write has priority in w's collection.
func (e *Engine) giveWay(ctx context.Context, w *Write) {
	t := e.priority.Load()
	if t == nil || t.group != w.Group || t.resource != w.Resource || t.namespace != "" && t.namespace != w.Namespace {
		return
	}
	timer := time.NewTimer(longestYield)
	defer timer.Stop()
	select {
	case <-t.over:
	case <-timer.C:
	case <-ctx.Done():
	}
}
