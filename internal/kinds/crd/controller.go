package crd

import (
	"context"
	"slices"

	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The controller gives definitions their names and conditions, and deletes the objects of a deleted one.
// Its keys are those of definitions, and one for each group, since names are given within a group.
type controller struct {
	*definitions
	// emptying are the deleted definitions that still have objects, by name.
	emptying map[string]bool
}

const groups = "groups"

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	c.emptying = map[string]bool{}
	for e := range s.Range(registry.DefinitionResource, "", storage.Key{}) {
		c.Observe(store.Change{After: e}, q)
	}
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); {
	case key.Resource == registry.DefinitionResource:
		q.Add(key)
		q.Add(storage.Key{Resource: groups, Name: groupOf(key.Name)})
	case change.After == nil && c.emptying[key.Resource] && c.Store.Snapshot().Count(key.Resource) == 0:
		q.Add(keyOf(key.Resource))
	}
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	if key.Resource == groups {
		return func(ctx context.Context) error { return c.updateStatuses(ctx, key.Name) }
	}
	e := s.Get(key)
	if e != nil && e.Terminating() && slices.Contains(e.Finalizers(), cleanupFinalizer) {
		c.emptying[key.Name] = true
		q.Follow("")
		return func(ctx context.Context) error { return c.cleanUp(ctx, s, e) }
	}
	delete(c.emptying, key.Name)
	if len(c.emptying) == 0 {
		q.Unfollow()
	}
	if e == nil {
		c.forget(key.Name)
	}
	return nil
}
