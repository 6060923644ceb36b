package typed

import (
	"cmp"
	"context"
	"errors"
	"iter"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/storage"
)

// A Selector picks objects. The zero value picks all.
type Selector struct {
	Namespace string
	// Labels and Fields are written as for kubectl, such as "team=blue,!canary" and "metadata.name=www".
	Labels, Fields string
}

func (c *Client[T]) query(ctx context.Context, s Selector) (*engine.Query, error) {
	view, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	q := &engine.Query{Ref: c.ref}
	if view.Resource.Namespaced {
		q.Namespace = s.Namespace
	}
	if q.Labels, err = labels.Parse(s.Labels); err == nil {
		q.Fields, err = fields.ParseSelector(s.Fields)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return q, nil
}

// List returns the selected objects, by namespace and name. If some do not fit T, it returns the others and an error.
func (c *Client[T]) List(ctx context.Context, s Selector) (objects []*T, unfit error) {
	q, err := c.query(ctx, s)
	if err != nil {
		return nil, err
	}
	page, err := c.server.Engine().List(ctx, q)
	if err != nil {
		return nil, err
	}
	for entry, err := range page.Entries {
		if err != nil {
			return nil, err
		}
		if object, err := c.decode(registry.Decode(entry)); err == nil {
			objects = append(objects, object)
		} else {
			unfit = cmp.Or(unfit, err)
		}
	}
	return objects, unfit
}

// An Event is a change to the selected objects.
type Event[T any] struct {
	// Type is Added, Modified or Deleted. An object that enters or leaves the selection is added or deleted.
	Type watch.EventType
	// Object is the new state, or the last one.
	Object *T
}

// Watch yields Added for each selected object, and then every change in order, until ctx ends or the server closes.
// After the error for an object that does not fit T it goes on. Any other error ends it, as that for a loop which
// has fallen too far behind does: [Client.Reconcile] recovers from that by itself.
func (c *Client[T]) Watch(ctx context.Context, s Selector) iter.Seq2[Event[T], error] {
	return func(yield func(Event[T], error) bool) {
		q, err := c.query(ctx, s)
		var w *engine.Watch
		if err == nil {
			w, err = c.server.Engine().Watch(ctx, q)
		}
		sink := &sink[T]{client: c, yield: yield}
		if err == nil {
			err = w.Run(ctx, sink)
		}
		if err == nil && ctx.Err() == nil {
			err = apierrors.NewResourceExpired("the resource's definition has changed")
		}
		if !sink.left && ctx.Err() == nil && !errors.Is(err, storage.ErrClosed) {
			yield(Event[T]{}, err)
		}
	}
}

// A sink is an [engine.Sink] that runs the body of a loop.
type sink[T any] struct {
	client *Client[T]
	yield  func(Event[T], error) bool
	left   bool
}

func (s *sink[T]) Event(eventType watch.EventType, it engine.Item) error {
	object, err := s.client.decode(it.Decode())
	if s.left = !s.yield(Event[T]{eventType, object}, err); s.left {
		return context.Canceled
	}
	return nil
}

func (*sink[T]) Gather(context.Context)     {}
func (*sink[T]) Bookmark(int64, bool) error { return nil }
func (*sink[T]) Flush() error               { return nil }
