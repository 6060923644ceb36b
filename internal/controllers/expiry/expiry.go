// Package expiry removes the objects that have not been written for their kind's TTL.
// As with the leases of the reference's etcd, neither admission nor a finalizer has a say.
package expiry

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings a controller for each of the kinds that has a TTL.
func Part(kinds []kind.Kind) (p part.Part) {
	for i := range kinds {
		if k := &kinds[i]; k.TTL > 0 && k.StoredAs == "" {
			resource := schema.GroupResource{Group: k.Group, Resource: k.Plural}.String()
			p.Controllers = append(p.Controllers, part.Controller{
				Name: "expiry", Essential: true, Resource: resource,
				New: func(env control.Env) control.Controller {
					return &expiry{Env: env, resource: resource, ttl: k.TTL}
				},
			})
		}
	}
	return p
}

type expiry struct {
	control.Env
	resource string
	ttl      time.Duration
	ends     map[storage.Key]time.Time
}

func (c *expiry) Reset(s *store.Snapshot, q *control.Queue) {
	c.ends = map[storage.Key]time.Time{}
	now := c.Source.Now()
	for e := range s.Range(c.resource, "", storage.Key{}) {
		c.schedule(e.Key, lastWritten(e, now), q)
	}
}

// lastWritten estimates the time of a write that was not observed, from the times in the object's metadata.
func lastWritten(e *store.Entry, now time.Time) time.Time {
	object, _ := jsonx.DecodeObject(e.Data) // without times, it counts as written now
	latest := jsonx.String(object, "metadata", "creationTimestamp")
	for _, entry := range jsonx.Maps(object, "metadata", "managedFields") {
		latest = max(latest, jsonx.String(entry, "time"))
	}
	if at, err := time.Parse(time.RFC3339, latest); err == nil && at.Add(time.Second).Before(now) {
		return at.Add(time.Second) // the time was rounded down
	}
	return now
}

func (c *expiry) schedule(key storage.Key, written time.Time, q *control.Queue) {
	c.ends[key] = written.Add(c.ttl)
	c.PlanAt(q, key, c.ends[key])
}

func (c *expiry) Observe(change store.Change, q *control.Queue) {
	if change.After != nil {
		c.schedule(change.After.Key, c.Source.Now(), q)
		return
	}
	delete(c.ends, change.Before.Key)
	q.Cancel(change.Before.Key)
}

func (c *expiry) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	e := s.Get(key)
	if e == nil {
		return nil
	}
	if c.Source.Now().Before(c.ends[key]) { // it was written again at the last moment
		c.PlanAt(q, key, c.ends[key])
		return nil
	}
	return func(ctx context.Context) error { return c.Client.Remove(ctx, e) }
}
