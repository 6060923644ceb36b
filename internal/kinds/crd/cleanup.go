package crd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// cleanupFinalizer keeps a deleted definition until its objects are gone. Being
// stored, it also has a restarted server finish what the last one began.
const cleanupFinalizer = "customresourcecleanup.apiextensions.k8s.io"

// deleters is how many objects are deleted at once, so that they share the storage's syncs.
const deleters = 16

func beforeDelete(_ context.Context, d *kind.Deletion) error {
	meta := jsonx.Ensure(d.Object, "metadata")
	err := objectmeta.PinDeletion(schema.GroupResource{Group: group, Resource: plural}, meta, d.Options)
	if err != nil || meta["deletionTimestamp"] != nil {
		return err
	}
	meta["deletionTimestamp"] = now()
	if finalizers := jsonx.Strings(meta, "finalizers"); !slices.Contains(finalizers, cleanupFinalizer) {
		meta["finalizers"] = jsonx.FromStrings(append(finalizers, cleanupFinalizer))
	}
	setCondition(d.Object, condition{
		kind: terminating, status: isTrue, reason: "InstanceDeletionPending",
		message: "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon",
	})
	*d.Options = metav1.DeleteOptions{Preconditions: d.Options.Preconditions} // the first deletion of a definition heeds no policy
	return nil
}

func awaitsCleanup(e *store.Entry) bool {
	return e.Terminating() && slices.Contains(e.Finalizers(), cleanupFinalizer)
}

// doomed returns the definition with a name and UID, if its objects are to be deleted.
func doomed(snapshot *store.Snapshot, name, uid string) *store.Entry {
	if e := snapshot.Get(keyOf(name)); e != nil && e.UID() == uid && awaitsCleanup(e) {
		return e
	}
	return nil
}

// cleanUp deletes a deleted definition's objects, waits until they are gone, and lets the definition go.
// No object can be added meanwhile: each creation is guarded by the revision of its definition.
func (c *controller) cleanUp(ctx context.Context, name, uid string) error {
	snapshot, err := c.options.Store.Sync(ctx)
	if err != nil {
		return err
	}
	e := doomed(snapshot, name, uid)
	if e == nil {
		return nil
	}
	s, err := summarize(e)
	if err != nil {
		return err
	}
	if next := s.status; next.is(terminating) {
		next.set(condition{kind: terminating, status: isTrue, reason: "InstanceDeletionInProgress", message: "CustomResource deletion is in progress"})
		if !slices.Equal(next.conditions, s.status.conditions) {
			if err := c.storeStatus(ctx, snapshot, s, next); err != nil {
				return err
			}
		}
	}

	outcome := condition{kind: terminating, status: isFalse, reason: "InstanceDeletionCompleted", message: "removed all instances"}
	switch {
	case c.options.Shadowed(name):
		outcome.reason, outcome.message = "OverlappingBuiltInResource", "instances overlap with built-in resources in storage"
	case !s.status.is(established):
		outcome.reason, outcome.message = "NeverEstablished", "resource was never established"
	default:
		if err := c.empty(ctx, snapshot, s); err != nil {
			return err
		}
	}
	return c.release(ctx, name, uid, outcome)
}

// empty returns when the definition has no objects. Those with finalizers go when their controllers let them.
func (c *controller) empty(ctx context.Context, snapshot *store.Snapshot, s *summary) error {
	if err := c.deleteAll(ctx, snapshot, s); err != nil {
		return err
	}
	for {
		snapshot = c.options.Store.Snapshot()
		if snapshot.Count(s.name()) == 0 {
			return nil
		}
		cursor, err := c.options.Store.Watch(s.name(), snapshot.Revision())
		if err == nil {
			_, err = cursor.Next(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// deleteAll tries every object although some fail, and returns the first failure.
func (c *controller) deleteAll(ctx context.Context, snapshot *store.Snapshot, s *summary) error {
	var (
		running sync.WaitGroup
		once    sync.Once
		failure error
	)
	slots := make(chan struct{}, deleters)
	for e := range snapshot.Range(s.name(), "", storage.Key{}) {
		if ctx.Err() != nil {
			break
		}
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			ref := admission.Ref{Group: groupOf(s.name()), Resource: s.wanted.plural, Namespace: e.Key.Namespace, Name: e.Key.Name}
			err := c.client.Delete(ctx, ref, *metav1.NewPreconditionDeleteOptions(e.UID()))
			if err != nil && !apierrors.IsNotFound(err) {
				once.Do(func() { failure = fmt.Errorf("deleting %q: %w", e.Key.Name, err) })
			}
		})
	}
	running.Wait()
	return errors.Join(failure, ctx.Err())
}

func (c *controller) release(ctx context.Context, name, uid string, outcome condition) error {
	ref := admission.Ref{Group: group, Resource: plural, Subresource: "status", Name: name}
	_, err := c.client.Update(ctx, ref, func(definition kind.Object) error {
		finalizers := jsonx.Strings(definition, "metadata", "finalizers")
		if slices.Contains(finalizers, cleanupFinalizer) && jsonx.String(definition, "metadata", "uid") == uid {
			finalizers = slices.DeleteFunc(finalizers, func(f string) bool { return f == cleanupFinalizer })
			jsonx.Set(definition, jsonx.FromStrings(finalizers), "metadata", "finalizers")
			setCondition(definition, outcome)
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return nil // another replica was first
	}
	return err
}
