package gc

import (
	"context"
	"errors"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A target is an object at the revision at which it was judged.
type target struct {
	client admission.Client
	ref    admission.Ref
	entry  *store.Entry
}

func (t target) delete(policy metav1.DeletionPropagation) control.Action {
	return func(ctx context.Context) error {
		return t.client.Delete(ctx, t.ref, metav1.DeleteOptions{PropagationPolicy: &policy, Preconditions: &metav1.Preconditions{
			UID: new(types.UID(t.entry.UID())), ResourceVersion: new(strconv.FormatInt(t.entry.Revision, 10)),
		}})
	}
}

// edit changes a list in the object's metadata. What keep refuses is dropped.
func (t target) edit(list string, keep func(item any) bool) control.Action {
	return func(ctx context.Context) error {
		_, err := t.client.Update(ctx, t.ref, func(object map[string]any) error {
			meta := jsonx.Map(object, "metadata")
			if meta["resourceVersion"] != strconv.FormatInt(t.entry.Revision, 10) {
				return apierrors.NewConflict(schema.GroupResource{Group: t.ref.Group, Resource: t.ref.Resource}, t.ref.Name,
					errors.New("it has changed since the collector judged it"))
			}
			meta[list] = slices.DeleteFunc(jsonx.List(meta, list), func(item any) bool { return !keep(item) })
			return nil
		})
		return err
	}
}

func (t target) dropFinalizer(name string) control.Action {
	return t.edit("finalizers", func(item any) bool { return item != name })
}

func (t target) dropOwners(uids map[string]bool) control.Action {
	return t.edit("ownerReferences", func(item any) bool {
		reference, _ := item.(map[string]any)
		return !uids[jsonx.String(reference, "uid")]
	})
}

func (t target) unblock(uid string) control.Action {
	return t.edit("ownerReferences", func(item any) bool {
		if reference, _ := item.(map[string]any); reference["uid"] == uid {
			reference["blockOwnerDeletion"] = false
		}
		return true
	})
}
