package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Some writes take from what a collection shares: an address, or the rest of a quota. Whether there is enough
// depends on objects that others keep writing, and a slow webhook would lose every race against them. So
// these conditions are checked once more at the commit, and only that step is repeated:
//
//   - In one server such writes lock the collection. No plugin is called meanwhile, so that is short and cannot deadlock.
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
	collection, leave := a.engine.collections.use(a.conditionScope())
	defer leave()
	if err := collection.lock(ctx); err != nil {
		return nil, err
	}
	defer collection.unlock()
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

// conditionScope is the widest collection that a write of this kind may have a condition on.
func (a *attempt) conditionScope() storage.Key {
	scope := storage.Key{Resource: a.key.Resource}
	if a.view.Resource.Claims == nil {
		scope.Namespace = a.key.Namespace
	}
	return scope
}
