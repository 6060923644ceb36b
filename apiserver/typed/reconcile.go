package typed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Task is one call of the function that [Client.Reconcile] was given.
type Task[T any] struct {
	Namespace, Name string
	// Object is the present state, and nil if the object is gone. Changes to it are not stored.
	Object *T
	// RepeatAfter, if the function sets it above zero and succeeds, has it called again by then.
	RepeatAfter time.Duration

	owner metav1.OwnerReference
	// draining says that the object's deletion waits for that of all it owns.
	draining bool
}

// Own makes the task's object the controller of another, which is about to be created or is its own already. The garbage
// collector deletes that with its owner, and a change to it has the owner reconciled. Own refuses to take over an existing
// object, since users choose the names, and to add one while a deletion in the foreground waits for them all to go.
// Call it from the function given to [Client.CreateOrUpdate].
func (t *Task[T]) Own(object metav1.Object) error {
	current := metav1.GetControllerOfNoCopy(object)
	switch {
	case t.owner.UID == "":
		return errors.New("typed: an object that is gone can own nothing")
	case current != nil && current.UID == t.owner.UID:
		return nil
	case current != nil || object.GetUID() != "":
		return fmt.Errorf("typed: %q exists, and does not belong to the %s %q", object.GetName(), t.owner.Kind, t.Name)
	case t.draining:
		return fmt.Errorf("typed: the %s %q is being deleted with all that it owns", t.owner.Kind, t.Name)
	case t.Namespace != "" && object.GetNamespace() != t.Namespace:
		return fmt.Errorf("typed: the %s %q can own only objects in its namespace %s", t.owner.Kind, t.Name, t.Namespace)
	}
	object.SetOwnerReferences(append(object.GetOwnerReferences(), t.owner))
	return nil
}

// Reconcile calls a function for each object, and again whenever that or an object that it owns has changed or gone. Several
// changes may lead to one call. Calls run concurrently, but never two for one object. One that fails or panics is reported
// to the server's Logger, and is repeated after a pause that grows from 5 ms to 30 s.
//
// It returns nil when ctx has ended or the server is closing, and the calls have returned. Server.Close waits for that.
func (c *Client[T]) Reconcile(ctx context.Context, reconcile func(ctx context.Context, t *Task[T]) error) error {
	view, err := c.view(ctx)
	if err != nil {
		return err
	}
	ctx, leave, err := c.server.Enter(ctx)
	if err != nil {
		return nil // the server is closing
	}
	defer leave()
	r := &reconciler[T]{
		client: c, reconcile: reconcile, known: map[storage.Key]bool{},
		resource: view.Resource.Stored, kind: view.Resource.Name, namespaced: view.Resource.Namespaced,
	}
	control.Run(ctx, control.NewEnv(c.server.Engine(), view.Resource.Qualified, engine.Admitted), "", r)
	return nil
}

// A reconciler is a [control.Controller] that observes all resources, as its objects may own any.
type reconciler[T any] struct {
	client         *Client[T]
	reconcile      func(context.Context, *Task[T]) error
	resource, kind string
	namespaced     bool
	// known are the objects that the function has been given, so that it learns of a deletion which the loop has missed.
	known map[storage.Key]bool
}

func (r *reconciler[T]) Reset(s *store.Snapshot, q *control.Queue) {
	q.AddAll(s, r.resource)
	for key := range r.known {
		q.Add(key)
	}
}

func (r *reconciler[T]) Observe(c store.Change, q *control.Queue) {
	if key := control.KeyOf(c); key.Resource == r.resource {
		q.Add(key)
	}
	for _, e := range [...]*store.Entry{c.Before, c.After} {
		if e != nil {
			r.addOwners(e, q)
		}
	}
}

func (r *reconciler[T]) addOwners(e *store.Entry, q *control.Queue) {
	for _, owner := range e.Owners() {
		if owner.Kind != r.kind {
			continue
		}
		key := storage.Key{Resource: r.resource, Name: owner.Name}
		if r.namespaced {
			key.Namespace = e.Key.Namespace
		}
		if found := q.Snapshot().Get(key); found != nil && found.UID() == owner.UID {
			q.Add(key)
		}
	}
}

func (r *reconciler[T]) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	q.Cancel(key) // this call says anew when the next is due
	stored := s.Get(key)
	if stored != nil {
		r.known[key] = true
	} else {
		delete(r.known, key)
	}
	return func(ctx context.Context) error {
		t, err := r.task(ctx, key, stored)
		if err == nil {
			err = r.reconcile(ctx, t)
		}
		switch {
		case err == nil && t.RepeatAfter > 0:
			return control.RepeatAfter(t.RepeatAfter)
		case err == nil, stored != nil && r.client.server.Engine().Store.Snapshot().Get(key) == nil:
			return err // if the object has gone meanwhile, "not found" is not worth a report
		}
		// The loop takes some API errors for lost races, which it neither reports nor slows down. Here they may be lasting faults.
		return errors.New(err.Error())
	}
}

func (r *reconciler[T]) task(ctx context.Context, key storage.Key, stored *store.Entry) (*Task[T], error) {
	t := &Task[T]{Namespace: key.Namespace, Name: key.Name}
	if stored == nil {
		return t, nil
	}
	view, err := r.client.view(ctx)
	if err != nil {
		return nil, err
	}
	t.owner = metav1.OwnerReference{
		APIVersion: view.APIVersion, Kind: r.kind, Name: key.Name, UID: types.UID(stored.UID()), Controller: new(true), BlockOwnerDeletion: new(true),
	}
	object, err := view.Read(ctx, stored)
	t.draining = jsonx.Get(object, "metadata", "deletionTimestamp") != nil &&
		slices.Contains(jsonx.List(object, "metadata", "finalizers"), any(metav1.FinalizerDeleteDependents))
	t.Object, err = r.client.decode(object, err)
	return t, err
}
