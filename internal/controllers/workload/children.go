package workload

import (
	"cmp"
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Burst is the most Pods that a controller makes or deletes for one owner before it looks again.
const Burst = 500

// NewPod returns a Pod that an owner controls, with a generated name. It takes the template, which [Field] gives.
func NewPod(owner *store.Entry, template kind.Object) kind.Object {
	meta := kind.Object{"generateName": owner.Key.Name + "-", "ownerReferences": []any{JSON(ControllerRef(owner))}}
	for _, name := range []string{"labels", "annotations", "finalizers"} {
		if value := jsonx.Get(template, "metadata", name); value != nil {
			meta[name] = value
		}
	}
	return kind.Object{"metadata": meta, "spec": template["spec"]}
}

// CreatePods makes an owner's Pods, and records an Event for each. Known are all the Pods that the owner had for the plan.
// A caller that checks the bounds itself may leave them out, if the Store is exclusive.
//
// An owner that has reached a bound of [Growth] gets an Event and no Pods. That is no error, as only a change of its Pods can help.
// If another replica of the server has acted for the owner since the plan, the error is a lost race.
func (a Actor) CreatePods(ctx context.Context, owner *store.Entry, known []*store.Entry, pods []kind.Object) error {
	if len(pods) == 0 {
		return nil
	}
	if growth := GrowthOf(known); growth.Limit() != nil {
		a.Record(ctx, owner, growth.Warning())
		return nil
	}
	guarded := a.unlessOthersCreate(ctx, owner, known)
	return SlowStart(ctx, pods, func(ctx context.Context, pod kind.Object) error {
		name, err := a.Create(guarded, Pods, owner.Key.Namespace, pod)
		return a.RecordOutcome(ctx, owner, err, Event{Reason: "SuccessfulCreate", Message: "Created pod: " + name}, Warning("FailedCreate", "Error creating"))
	})
}

// SlowStart runs an action for one item first, and then for twice as many each time.
// It stops after a batch with an error, so that a refusal costs little.
func SlowStart[T any](ctx context.Context, items []T, action func(ctx context.Context, item T) error) error {
	for size := 1; len(items) > 0; size *= 2 {
		size = min(size, len(items))
		if err := cmp.Or(control.Each(ctx, items[:size], action)...); err != nil {
			return err
		}
		items = items[size:]
	}
	return nil
}

// DeleteByUID deletes an object however it has changed, but not another that has taken its name.
func (a Actor) DeleteByUID(ctx context.Context, key storage.Key, uid types.UID, options metav1.DeleteOptions) error {
	options.Preconditions = &metav1.Preconditions{UID: &uid}
	return a.Client.Delete(ctx, control.RefTo(key), options)
}

// DeletePod is DeleteByUID for a Pod. One that is gone is no error.
func (a Actor) DeletePod(ctx context.Context, pod *store.Entry, options metav1.DeleteOptions) error {
	err := a.DeleteByUID(ctx, pod.Key, types.UID(pod.UID()), options)
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// DeletePods deletes some of an owner's Pods, and records an Event for each.
func (a Actor) DeletePods(ctx context.Context, owner *store.Entry, pods []*store.Entry) error {
	return a.deletePods(ctx, ctx, owner, pods)
}

// DeleteSurplus is DeletePods for a choice among an owner's active Pods. If
// another replica of the server has deleted others since, the error is a lost race.
func (a Actor) DeleteSurplus(ctx context.Context, owner *store.Entry, active, chosen []*store.Entry) error {
	return a.deletePods(ctx, a.unlessOthersDelete(ctx, owner, active, chosen), owner, chosen)
}

// deletePods deletes in the guarded context, and records Events in the other.
func (a Actor) deletePods(ctx, guarded context.Context, owner *store.Entry, pods []*store.Entry) error {
	return cmp.Or(control.Each(ctx, pods, func(ctx context.Context, pod *store.Entry) error {
		err := a.DeletePod(guarded, pod, metav1.DeleteOptions{})
		return a.RecordOutcome(ctx, owner, err, Event{Reason: "SuccessfulDelete", Message: "Deleted pod: " + pod.Key.Name}, Warning("FailedDelete", "Error deleting"))
	})...)
}
