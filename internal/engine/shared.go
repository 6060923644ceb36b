package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Some writes take from what a collection shares: an address, or the rest of a quota. Whether there is enough
// depends on objects that others keep writing, and a slow webhook would lose every race against them. So
// these conditions are checked once more at the commit, and only that step is repeated:
//
//   - In one server such writes take turns. A turn holds no call to a plugin, so it is short and cannot deadlock.
//   - Between replicas, a mutual guard stops a commit if another such write came after the check.
//   - Writes that take nothing neither wait nor make these fail.

// provisoOf is the key under which a context holds the check of [Client.Provided].
// It names the author, so that the check does not apply to the writes that a plugin makes meanwhile.
type provisoOf struct{ author string }

// Provided returns a context in which the Client commits a write only if check, given its key, finds nothing against it in the
// Store's latest state. No other such write to that resource and namespace comes between the check and the commit, on any
// replica. So these writes take turns, and share no commit. The check may be repeated, and must not wait for anything.
func (c *Client) Provided(ctx context.Context, check func(key storage.Key) error) context.Context {
	return context.WithValue(ctx, provisoOf{c.author}, check)
}

// commitChecked commits a write if the attempt's conditions hold in the latest state.
func (a *attempt) commitChecked(ctx context.Context, author string, w storage.Write) (*store.Entry, error) {
	conditions := a.admission.Conditions
	if proviso, ok := ctx.Value(provisoOf{a.author}).(func(storage.Key) error); ok {
		scope := storage.Key{Resource: w.Key.Resource, Namespace: w.Key.Namespace}
		conditions = append(slices.Clip(conditions), admit.Condition{Scope: scope, Check: func() error { return proviso(w.Key) }})
	}
	if len(conditions) == 0 {
		return a.engine.commit(ctx, author, w)
	}
	leave, err := a.engine.turns.take(ctx, a.turnScope())
	if err != nil {
		return nil, err
	}
	defer leave()
	for s := a.engine.Store.Snapshot(); s.Epoch() == a.snapshot.Epoch() && allowedIn(s, w); {
		guarded := w
		guarded.Guards = slices.Clone(w.Guards)
		for _, c := range conditions {
			if err := c.Check(); err != nil {
				return nil, err
			}
			guarded.Guards = append(guarded.Guards, storage.Guard{Key: c.Scope, Revision: s.Revision(), Mutual: true})
		}
		entry, err := a.engine.commit(ctx, author, guarded)
		if !errors.Is(err, storage.ErrConflict) {
			return entry, err
		}
		checked := s.Revision()
		if s, err = a.engine.Store.Sync(ctx); err != nil {
			return nil, err
		}
		if s.Revision() == checked {
			break // no other write was the cause
		}
	}
	return nil, storage.ErrConflict
}

// allowedIn reports whether a write's object and the objects that guard it are still as the write needs them.
func allowedIn(s *store.Snapshot, w storage.Write) bool {
	return w.Allowed(func(key storage.Key) int64 {
		if e := s.Get(key); e != nil {
			return e.Revision
		}
		return 0
	})
}

// turnScope is the widest collection that a write of this kind may have a condition on.
func (a *attempt) turnScope() storage.Key {
	scope := storage.Key{Resource: a.key.Resource}
	if a.view.Resource.Claims == nil {
		scope.Namespace = a.key.Namespace
	}
	return scope
}

// turns are locks on collections, given in the order of asking. They take space only while they are in use.
type turns struct {
	mu      sync.Mutex
	byScope map[storage.Key]*turn // guarded by mu
}

type turn struct {
	held  chan struct{} // full while a write has the turn
	users int           // guarded by turns.mu
}

// take waits for the turn of a collection, and returns the function that ends it.
func (t *turns) take(ctx context.Context, scope storage.Key) (leave func(), err error) {
	own := t.use(scope, 1)
	select {
	case own.held <- struct{}{}:
		return func() {
			<-own.held
			t.use(scope, -1)
		}, nil
	case <-ctx.Done():
		t.use(scope, -1)
		return nil, ctx.Err()
	}
}

// use changes the number of writes that have or await a collection's turn.
func (t *turns) use(scope storage.Key, change int) *turn {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byScope == nil {
		t.byScope = map[storage.Key]*turn{}
	}
	own := t.byScope[scope]
	if own == nil {
		own = &turn{held: make(chan struct{}, 1)}
		t.byScope[scope] = own
	}
	own.users += change
	if own.users == 0 {
		delete(t.byScope, scope)
	}
	return own
}
