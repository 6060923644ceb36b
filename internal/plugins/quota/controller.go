package quota

import (
	"context"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/object/usage"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A reporter writes each quota's usage into its status.
type reporter struct {
	*keeper
	// names are those of the quotas, by namespace.
	names map[string]map[string]bool
}

func (c *reporter) Reset(s *store.Snapshot, q *control.Queue) {
	c.names = map[string]map[string]bool{}
	q.AddAll(s, quotas)
}

func (c *reporter) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	if key.Resource == quotas {
		q.Add(key)
	}
	for name := range c.names[key.Namespace] {
		q.Add(storage.Key{Resource: quotas, Namespace: key.Namespace, Name: name})
	}
}

func (c *reporter) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	entry := s.Get(key)
	if entry == nil {
		delete(c.names[key.Namespace], key.Name)
		if len(c.names[key.Namespace]) == 0 {
			delete(c.names, key.Namespace)
		}
		if len(c.names) == 0 {
			q.Unfollow() // a server without quotas is not woken by other writes
		}
		return nil
	}
	if c.names[key.Namespace] == nil {
		c.names[key.Namespace] = map[string]bool{}
	}
	c.names[key.Namespace][key.Name] = true
	q.Follow("")
	return func(ctx context.Context) error {
		quota, err := decoded(entry)
		if err == nil && c.counts(quota) {
			_, err = c.Client.Update(ctx, refOf(quota), c.recount)
		}
		return err
	}
}

func (k *keeper) recount(quota object) (err error) {
	if !k.counts(quota) {
		return nil
	}
	s, hard, used := k.Store.Snapshot(), usage.Read(quota, "spec", "hard"), usage.List{}
	totals := map[string]usage.List{}
	for name := range hard {
		resource := resourceOf(name)
		if resource == "" {
			continue
		}
		if totals[resource] == nil {
			if totals[resource], err = k.used(s, quota, resource); err != nil {
				return err
			}
		}
		used[name] = totals[resource][name]
	}
	jsonx.Set(quota, object{"hard": hard.Value(), "used": used.Value()}, "status")
	return nil
}
