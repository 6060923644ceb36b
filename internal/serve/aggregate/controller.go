package aggregate

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// How long an extension server is left alone after it was found available, and otherwise.
const (
	probeInterval = 30 * time.Second
	retryInterval = 5 * time.Second
)

// Part brings APIService and its controller.
func (l *Layer) Part() part.Part {
	return part.Part{Kinds: []kind.Kind{Kind()}, Controllers: []part.Controller{{
		Name: Plural, Essential: true, Resource: resource, New: func(control.Env) control.Controller { return &controller{Layer: l} },
	}}}
}

// The controller keeps the APIServices and their conditions up to date. It has a timer only while there is an extension server to ask.
type controller struct {
	*Layer
	remote map[string]*service // by name
}

// localKey stands for all the local APIServices. No object has its name.
func localKey() storage.Key { return keyOf("") }

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) {
	for name := range c.remote {
		q.Add(keyOf(name))
	}
	c.remote = map[string]*service{}
	q.AddAll(s, resource)
}

func (c *controller) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); key.Resource {
	case resource:
		// A change of status alone is no cause to ask again: replicas that disagree would never rest.
		before, after := serviceOf(change.Before), serviceOf(change.After)
		if before == nil || after == nil || !after.remote || !jsonx.Equal(before.spec, after.spec) {
			q.Add(key)
		} else if before.verdict.status == "True" && after.verdict.status != "True" {
			q.AddAt(key, time.Now().Add(retryInterval))
		}
	case registry.DefinitionResource:
		q.Add(localKey())
	case servicesResource, slicesResource:
		for name, s := range c.remote {
			if target := s.endpoint.Service; concerns(change.Before, target) || concerns(change.After, target) {
				q.Add(keyOf(name))
			}
		}
	}
}

func (c *controller) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	if key == localKey() {
		return c.register
	}
	q.Add(localKey())
	found := serviceOf(s.Get(key))
	if found != nil && found.remote {
		c.remote[key.Name] = found
		q.Follow("")
		interval := retryInterval
		if found.verdict.status == "True" {
			interval = probeInterval
		}
		q.AddAt(key, time.Now().Add(interval))
		return func(ctx context.Context) error { return c.record(ctx, found, c.probe(ctx, found)) }
	}
	q.Cancel(key)
	c.forget(key.Name)
	delete(c.remote, key.Name)
	if len(c.remote) == 0 {
		q.Follow(registry.DefinitionResource)
	}
	if found == nil || found.verdict == localVerdict() {
		return nil
	}
	return func(ctx context.Context) error { return c.record(ctx, found, localVerdict()) }
}

func (l *Layer) forget(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.backends, name)
}

// record stores a verdict, unless the APIService has changed since it was reached.
func (l *Layer) record(ctx context.Context, s *service, v verdict) error {
	if latest := serviceOf(l.Store.Snapshot().Get(keyOf(s.name))); ctx.Err() != nil || latest == nil || latest.verdict == v {
		return nil
	}
	ref := refTo(s.name)
	ref.Subresource = "status"
	_, err := l.Client.Update(ctx, ref, func(o kind.Object) error {
		if jsonx.Equal(o["spec"], s.spec) {
			v.writeTo(o, source.Timestamp(l.Source.Now()))
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
