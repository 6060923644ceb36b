package quota

import (
	"context"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/object/usage"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A reporter writes each quota's usage into its status.
type reporter struct {
	*keeper
	// limited are the stored resources that each quota limits, by its namespace and name.
	limited map[string]map[string][]string
}

func (c *reporter) Reset(s *store.Snapshot, q *control.Queue) {
	c.limited = map[string]map[string][]string{}
	c.mu.Lock()
	clear(c.meters)
	c.mu.Unlock()
	q.AddAll(s, quotas)
}

func (c *reporter) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	if key.Resource == quotas {
		q.Add(key)
	}
	if change.Before != nil && change.After != nil && !sized(key.Resource) {
		return
	}
	for name, resources := range c.limited[key.Namespace] {
		if slices.Contains(resources, key.Resource) {
			q.Add(storage.Key{Resource: quotas, Namespace: key.Namespace, Name: name})
		}
	}
}

func (c *reporter) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	entry := s.Get(key)
	if entry == nil {
		c.forget(key, q)
		return nil
	}
	quota, err := decoded(entry)
	if err != nil {
		return func(context.Context) error { return err }
	}
	var resources []string
	for name := range jsonx.Map(quota, "spec", "hard") {
		resource := resourceOf(name)
		if found := c.Registry.FindStored(s, resource); found != nil {
			resource = found.Stored
		}
		resources = append(resources, resource)
	}
	if c.limited[key.Namespace] == nil {
		c.limited[key.Namespace] = map[string][]string{}
	}
	c.limited[key.Namespace][key.Name] = resources
	q.Follow("")
	if !c.counts(quota) {
		return nil
	}
	return func(ctx context.Context) error {
		status, err := c.statusOf(quota)
		if err == nil && !jsonx.Equal(status, quota["status"]) {
			_, err = c.Client.Update(ctx, refOf(quota), c.report)
		}
		return err
	}
}

func (c *reporter) forget(quota storage.Key, q *control.Queue) {
	delete(c.limited[quota.Namespace], quota.Name)
	if len(c.limited[quota.Namespace]) == 0 {
		delete(c.limited, quota.Namespace)
	}
	if len(c.limited) == 0 {
		q.Unfollow() // a server without quotas is not woken by other writes
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropIdle(quota.Namespace)
}

// report gives the latest state of a quota its status.
func (k *keeper) report(quota object) (err error) {
	if k.counts(quota) {
		quota["status"], err = k.statusOf(quota)
	}
	return err
}

func (k *keeper) statusOf(quota object) (_ object, err error) {
	hard, used, reported := usage.Read(quota, "spec", "hard"), usage.List{}, usage.Read(quota, "status", "used")
	totals := map[string]usage.List{}
	for name := range hard {
		resource := resourceOf(name)
		if resource == "" {
			continue
		}
		if totals[resource] == nil {
			if totals[resource], err = k.used(quota, resource); err != nil {
				return nil, err
			}
		}
		used[name] = totals[resource][name]
		// Replicas of different releases may write one amount in two notations, and must not undo each other for ever.
		if before, found := reported[name]; found && before.Equal(used[name]) {
			used[name] = before
		}
	}
	return object{"hard": hard.Value(), "used": used.Value()}, nil
}
