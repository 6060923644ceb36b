package deployment

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
)

// write returns the action that stores what has changed in a rollout, or nil if nothing has.
func (c *controller) write(r *rollout) control.Action {
	var steps []control.Action
	var events []workload.Event
	sets := r.old
	if r.current != nil {
		sets = append([]*set{r.current}, r.old...)
	}
	for _, s := range sets {
		switch {
		case s.entry == nil:
			steps = append(steps, func(ctx context.Context) error { return c.createCurrent(ctx, r) })
		case s.expired:
			steps = append(steps, c.Delete(s.entry, metav1.DeletePropagationBackground))
		case s.changed():
			steps = append(steps, c.Edit(s.entry, s.fill))
		}
		if s.replicas != s.storedReplicas() {
			steps = append(steps, func(context.Context) error {
				events = append(events, s.scalingEvent())
				return nil
			})
		}
	}
	all := workload.InOrder(append(steps, c.writeStatus(r))...)
	if all == nil {
		return nil
	}
	return func(ctx context.Context) error {
		err := all(ctx)
		for _, event := range events {
			c.Record(ctx, r.entry, event)
		}
		return err
	}
}

// fill writes the fields that a plan may change into a ReplicaSet.
func (s *set) fill(object kind.Object) {
	jsonx.Set(object, workload.JSON(s.annotations), "metadata", "annotations")
	jsonx.Set(object, s.replicas, "spec", "replicas")
	jsonx.Set(object, int64(s.minReadySeconds), "spec", "minReadySeconds")
	if s.minReadySeconds == 0 {
		jsonx.Delete(object, "spec", "minReadySeconds")
	}
}

func (s *set) scalingEvent() workload.Event {
	direction := "up"
	if s.replicas < s.storedReplicas() {
		direction = "down"
	}
	return workload.Event{
		Reason:  "ScalingReplicaSet",
		Message: fmt.Sprintf("Scaled %s replica set %s from %d to %d", direction, s.name, s.storedReplicas(), s.replicas),
	}
}

// writeStatus writes the revision too, as an annotation that changes in any other way would raise the generation.
func (c *controller) writeStatus(r *rollout) control.Action {
	if r.revision == r.d.Annotations[revisionKey] && equality.Semantic.DeepEqual(r.status, r.d.Status) {
		return nil
	}
	return c.EditSubresource(r.entry, "status", func(object kind.Object) {
		object["status"] = workload.JSON(r.status)
		if r.revision != "" {
			jsonx.Set(object, r.revision, "metadata", "annotations", revisionKey)
		}
	})
}

func (c *controller) createCurrent(ctx context.Context, r *rollout) error {
	template, selector := bareTemplate(r.entry), workload.Field(r.entry, "spec", "selector")
	jsonx.Set(template, r.hash(), "metadata", "labels", appsv1.DefaultDeploymentUniqueLabelKey)
	jsonx.Set(selector, r.hash(), "matchLabels", appsv1.DefaultDeploymentUniqueLabelKey)
	object := kind.Object{
		"metadata": kind.Object{
			"name": r.current.name, "labels": jsonx.Get(template, "metadata", "labels"), "ownerReferences": []any{workload.JSON(workload.ControllerRef(r.entry))},
		},
		"spec": kind.Object{"selector": selector, "template": template},
	}
	r.current.fill(object)
	_, err := c.Create(ctx, workload.ReplicaSets, r.d.Namespace, object)
	if control.Refused(err) {
		c.reportCreateError(ctx, r, err)
	}
	return err
}

// reportCreateError says why the current set was not made. The rest of the plan's status does not hold without it.
func (c *controller) reportCreateError(ctx context.Context, r *rollout, err error) {
	const reason = "ReplicaSetCreateError"
	message := fmt.Sprintf("Failed to create new replica set %q: %v", r.current.name, err)
	failed := newRollout(r.entry, nil, r.now)
	if failed.hasDeadline() {
		failed.setCondition(appsv1.DeploymentProgressing, corev1.ConditionFalse, reason, message)
	}
	if write := c.writeStatus(failed); write != nil {
		_ = write(ctx) // The creation is tried again, and this with it.
	}
	c.Record(ctx, r.entry, workload.Event{Warning: true, Reason: reason, Message: message})
}

// countCollision returns the action that gives a Deployment another hash, as the name of its new set is taken.
func (c *controller) countCollision(r *rollout) control.Action {
	next := *r.d.Status.DeepCopy()
	next.CollisionCount = new(ptr.Deref(next.CollisionCount, 0) + 1)
	if *next.CollisionCount <= workload.MaxCollisions {
		return c.SetStatus(r.entry, next)
	}
	return func(ctx context.Context) error {
		c.reportCreateError(ctx, r, workload.ErrCollisions)
		return nil
	}
}
