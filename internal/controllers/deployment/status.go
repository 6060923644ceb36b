package deployment

import (
	"fmt"
	"math"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// The reasons of the condition Progressing that a later plan looks for.
const (
	reasonComplete = "NewReplicaSetAvailable"
	reasonTimedOut = "ProgressDeadlineExceeded"
	reasonPaused   = "DeploymentPaused"
)

func (r *rollout) condition(t appsv1.DeploymentConditionType) *appsv1.DeploymentCondition {
	for i := range r.status.Conditions {
		if r.status.Conditions[i].Type == t {
			return &r.status.Conditions[i]
		}
	}
	return nil
}

func (r *rollout) removeCondition(t appsv1.DeploymentConditionType) {
	r.status.Conditions = slices.DeleteFunc(r.status.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Type == t })
}

// setCondition leaves a condition alone if it has the status and the reason already.
func (r *rollout) setCondition(t appsv1.DeploymentConditionType, status corev1.ConditionStatus, reason, message string) {
	if last := r.condition(t); last == nil || last.Status != status || last.Reason != reason {
		r.renewCondition(t, status, reason, message)
	}
}

// renewCondition gives a condition the present time, and makes it the last of the list.
func (r *rollout) renewCondition(t appsv1.DeploymentConditionType, status corev1.ConditionStatus, reason, message string) {
	now := metav1.NewTime(r.now).Rfc3339Copy()
	next := appsv1.DeploymentCondition{Type: t, Status: status, Reason: reason, Message: message, LastUpdateTime: now, LastTransitionTime: now}
	if last := r.condition(t); last != nil && last.Status == status {
		next.LastTransitionTime = last.LastTransitionTime
	}
	r.removeCondition(t)
	r.status.Conditions = append(r.status.Conditions, next)
}

// progress returns the reason of the condition Progressing, if there is one.
func (r *rollout) progress() string {
	if c := r.condition(appsv1.DeploymentProgressing); c != nil {
		return c.Reason
	}
	return ""
}

func (r *rollout) hasDeadline() bool {
	return ptr.Deref(r.d.Spec.ProgressDeadlineSeconds, math.MaxInt32) != math.MaxInt32
}

// deadline returns the time at which the rollout has failed if it gets no further. It is zero if there is none.
func (r *rollout) deadline() time.Time {
	c := r.condition(appsv1.DeploymentProgressing)
	if c == nil || !r.hasDeadline() || r.d.Spec.Paused || r.entry.Terminating() || c.Reason == reasonComplete || c.Reason == reasonTimedOut {
		return time.Time{}
	}
	// The condition's time is rounded down, so one more second makes sure that the whole span has passed.
	return c.LastUpdateTime.Add(time.Duration(*r.d.Spec.ProgressDeadlineSeconds)*time.Second + time.Second)
}

// notePause stops the deadline's clock for a pause, and starts it anew afterwards.
func (r *rollout) notePause() {
	switch {
	case !r.hasDeadline() || r.progress() == reasonTimedOut:
	case r.d.Spec.Paused:
		r.setCondition(appsv1.DeploymentProgressing, corev1.ConditionUnknown, reasonPaused, "Deployment is paused")
	case r.progress() == reasonPaused:
		r.setCondition(appsv1.DeploymentProgressing, corev1.ConditionUnknown, "DeploymentResumed", "Deployment is resumed")
	}
}

// count sums up the statuses of the sets.
func (r *rollout) count() {
	s := &r.status
	*s = appsv1.DeploymentStatus{ObservedGeneration: r.d.Generation, Conditions: s.Conditions, CollisionCount: s.CollisionCount}
	for _, set := range r.all() {
		s.Replicas += set.stored.Status.Replicas
		s.ReadyReplicas += set.stored.Status.ReadyReplicas
		s.AvailableReplicas += set.stored.Status.AvailableReplicas
		if n := set.stored.Status.TerminatingReplicas; n != nil {
			s.TerminatingReplicas = new(ptr.Deref(s.TerminatingReplicas, 0) + *n)
		}
	}
	if r.current != nil {
		s.UpdatedReplicas = r.current.stored.Status.Replicas
	}
	s.UnavailableReplicas = int32(min(max(0, sum(r.all(), replicas)-int64(s.AvailableReplicas)), math.MaxInt32))
	if int64(s.AvailableReplicas) >= r.desired-r.unavailable {
		r.setCondition(appsv1.DeploymentAvailable, corev1.ConditionTrue, "MinimumReplicasAvailable", "Deployment has minimum availability.")
	} else {
		r.setCondition(appsv1.DeploymentAvailable, corev1.ConditionFalse, "MinimumReplicasUnavailable", "Deployment does not have minimum availability.")
	}
}

// complete reports whether the Deployment has the Pods that it asks for and no others, all of its template and available.
func (r *rollout) complete() bool {
	s, desired := &r.status, int32(r.desired)
	return s.UpdatedReplicas == desired && s.Replicas == desired && s.AvailableReplicas == desired
}

// advanced reports whether there are more new, ready or available Pods than in the stored status, or fewer old ones.
func (r *rollout) advanced() bool {
	now, last := &r.status, &r.d.Status
	return now.UpdatedReplicas > last.UpdatedReplicas || now.Replicas-now.UpdatedReplicas < last.Replicas-last.UpdatedReplicas ||
		now.ReadyReplicas > last.ReadyReplicas || now.AvailableReplicas > last.AvailableReplicas
}

// noteProgress keeps the condition Progressing. A rollout that is complete stays so, whatever becomes of its Pods.
func (r *rollout) noteProgress() {
	subject := fmt.Sprintf("Deployment %q", r.d.Name)
	if r.current != nil {
		subject = fmt.Sprintf("ReplicaSet %q", r.current.name)
	}
	switch deadline := r.deadline(); {
	case !r.hasDeadline():
		r.removeCondition(appsv1.DeploymentProgressing)
	case r.progress() == reasonComplete && r.status.Replicas == r.status.UpdatedReplicas:
	case r.complete():
		r.setCondition(appsv1.DeploymentProgressing, corev1.ConditionTrue, reasonComplete, subject+" has successfully progressed.")
	case r.advanced():
		r.renewCondition(appsv1.DeploymentProgressing, corev1.ConditionTrue, "ReplicaSetUpdated", subject+" is progressing.")
	case !deadline.IsZero() && !r.now.Before(deadline):
		r.setCondition(appsv1.DeploymentProgressing, corev1.ConditionFalse, reasonTimedOut, subject+" has timed out progressing.")
	}
}

// noteFailure shows the condition ReplicaFailure of the current set or, if that has none, of another.
func (r *rollout) noteFailure() {
	for _, s := range slices.Backward(r.all()) {
		for _, c := range s.stored.Status.Conditions {
			if c.Type == appsv1.ReplicaSetReplicaFailure {
				r.setCondition(appsv1.DeploymentReplicaFailure, c.Status, c.Reason, c.Message)
				return
			}
		}
	}
	r.removeCondition(appsv1.DeploymentReplicaFailure)
}
