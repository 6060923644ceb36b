package workload

import (
	"cmp"
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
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

// CreatePods makes an owner's Pods, and records an Event for each. It makes one first and then twice as many each time,
// and stops after a batch with an error, so that a refusal costs little. Known is what [Family.Of] gave for the plan.
func (a Actor) CreatePods(ctx context.Context, owner *store.Entry, known []*store.Entry, pods []kind.Object) error {
	for size := 1; len(pods) > 0; size *= 2 {
		size = min(size, len(pods))
		err := cmp.Or(control.Each(ctx, pods[:size], func(ctx context.Context, pod kind.Object) error {
			name, err := a.Create(ctx, Pods, owner.Key.Namespace, pod)
			if err == nil {
				a.Record(ctx, owner, Event{Reason: "SuccessfulCreate", Message: "Created pod: " + name})
			} else if !control.LostRace(err) {
				a.Record(ctx, owner, Event{Warning: true, Reason: "FailedCreate", Message: fmt.Sprintf("Error creating: %v", err)})
			}
			return err
		})...)
		if err != nil {
			return err
		}
		pods = pods[size:]
	}
	return nil
}

// DeletePod deletes a Pod with its grace period, however it has changed. One that is gone is no error.
func (a Actor) DeletePod(ctx context.Context, pod *store.Entry) error {
	err := a.Client.Delete(ctx, control.RefTo(pod.Key), metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: new(types.UID(pod.UID()))}})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// DeletePods deletes some of an owner's Pods, and records an Event for each.
func (a Actor) DeletePods(ctx context.Context, owner *store.Entry, pods []*store.Entry) error {
	return cmp.Or(control.Each(ctx, pods, func(ctx context.Context, pod *store.Entry) error {
		err := a.DeletePod(ctx, pod)
		if err == nil {
			a.Record(ctx, owner, Event{Reason: "SuccessfulDelete", Message: "Deleted pod: " + pod.Key.Name})
		} else if !control.LostRace(err) {
			a.Record(ctx, owner, Event{Warning: true, Reason: "FailedDelete", Message: fmt.Sprintf("Error deleting: %v", err)})
		}
		return err
	})...)
}
