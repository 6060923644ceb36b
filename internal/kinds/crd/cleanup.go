package crd

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// cleanupFinalizer keeps a deleted definition until its objects are gone. Being
// stored, it also has a restarted server finish what the last one began.
const cleanupFinalizer = "customresourcecleanup.apiextensions.k8s.io"

func beforeDelete(_ context.Context, d *kind.Deletion) error {
	meta := jsonx.Ensure(d.Object, "metadata")
	err := objectmeta.PinDeletion(schema.GroupResource{Group: group, Resource: plural}, meta, d.Options)
	if err != nil || meta["deletionTimestamp"] != nil {
		return err
	}
	meta["deletionTimestamp"] = source.Timestamp(d.Now)
	if finalizers := jsonx.Strings(meta, "finalizers"); !slices.Contains(finalizers, cleanupFinalizer) {
		meta["finalizers"] = jsonx.FromStrings(append(finalizers, cleanupFinalizer))
	}
	setCondition(d.Object, condition{
		kind: terminating, status: isTrue, reason: "InstanceDeletionPending",
		message: "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon",
	}, d.Now)
	*d.Options = metav1.DeleteOptions{Preconditions: d.Options.Preconditions} // the first deletion of a definition heeds no policy
	return nil
}

// cleanUp deletes a deleted definition's objects, and lets the definition go once they are gone. Those with finalizers go
// when their controllers let them. No object can be added meanwhile: each creation is guarded by the revision of its definition.
func (c *controller) cleanUp(ctx context.Context, snapshot *store.Snapshot, e *store.Entry) error {
	s, err := summarize(e)
	if err != nil {
		return err
	}
	if next := s.status; next.is(terminating) {
		next.set(condition{kind: terminating, status: isTrue, reason: "InstanceDeletionInProgress", message: "CustomResource deletion is in progress"}, c.Source.Now())
		if !slices.Equal(next.conditions, s.status.conditions) {
			return c.storeStatus(ctx, snapshot, s, next) // the change brings the controller back
		}
	}

	outcome := condition{kind: terminating, status: isFalse, reason: "InstanceDeletionCompleted", message: "removed all instances"}
	switch {
	case c.Registry.Shadows(s.name()):
		outcome.reason, outcome.message = "OverlappingBuiltInResource", "instances overlap with built-in resources in storage"
	case !s.status.is(established):
		outcome.reason, outcome.message = "NeverEstablished", "resource was never established"
	case snapshot.Count(s.name()) > 0:
		return cmp.Or(control.Each(ctx, slices.Collect(snapshot.Range(s.name(), "", storage.Key{})), c.deleteObject)...)
	}
	return c.release(ctx, s.name(), e.UID(), outcome)
}

func (c *controller) deleteObject(ctx context.Context, e *store.Entry) error {
	err := c.Client.Delete(ctx, control.RefTo(e.Key), *metav1.NewPreconditionDeleteOptions(e.UID()))
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting %q: %w", e.Key.Name, err)
	}
	return nil
}

func (c *controller) release(ctx context.Context, name, uid string, outcome condition) error {
	ref := admission.Ref{Group: group, Resource: plural, Subresource: "status", Name: name}
	_, err := c.Client.Update(ctx, ref, func(definition kind.Object) error {
		finalizers := jsonx.Strings(definition, "metadata", "finalizers")
		if slices.Contains(finalizers, cleanupFinalizer) && jsonx.String(definition, "metadata", "uid") == uid {
			finalizers = slices.DeleteFunc(finalizers, func(f string) bool { return f == cleanupFinalizer })
			jsonx.Set(definition, jsonx.FromStrings(finalizers), "metadata", "finalizers")
			setCondition(definition, outcome, c.Source.Now())
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return nil // another replica was first
	}
	return err
}
