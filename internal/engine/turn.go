package engine

import (
	"context"
	"slices"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

// A write under a quota, or one that claims an address, is guarded by a whole
// collection, and on a disk it would lose every race against a stream of other
// writes there. So after some losses it takes the turn, and the others wait before
// their next attempt. They do not wait long: one of them may be its own webhook's.
const (
	lossesBeforeTurn = 2
	turnPatience     = time.Second
)

// A turn is one Write's precedence in a collection. An empty namespace means all.
type turn struct {
	group, resource, namespace string
	over                       chan struct{}
}

// takeTurn returns nil if the attempt had no guard on a collection, or if another write has the turn.
func (a *attempt) takeTurn() *turn {
	i := slices.IndexFunc(a.guarded, func(g storage.Guard) bool { return g.Key.Name == "" })
	if i < 0 {
		return nil
	}
	t := &turn{a.Group, a.Resource, a.guarded[i].Key.Namespace, make(chan struct{})}
	if !a.engine.turn.CompareAndSwap(nil, t) {
		return nil
	}
	return t
}

func (e *Engine) endTurn(t *turn) {
	e.turn.Store(nil)
	close(t.over)
}

// giveWay waits while another write has the turn in w's collection.
func (e *Engine) giveWay(ctx context.Context, w *Write) {
	t := e.turn.Load()
	if t == nil || t.group != w.Group || t.resource != w.Resource || t.namespace != "" && t.namespace != w.Namespace {
		return
	}
	patience := time.NewTimer(turnPatience)
	defer patience.Stop()
	select {
	case <-t.over:
	case <-patience.C:
	case <-ctx.Done():
	}
}
