package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

func (s *scheduler) bind(pod *store.Entry, node string) control.Action {
	return func(ctx context.Context) error {
		ref := control.RefTo(pod.Key)
		ref.Subresource = "binding"
		_, err := s.Client.Create(ctx, ref, kind.Object{
			"apiVersion": "v1", "kind": "Binding",
			"metadata": kind.Object{"namespace": ref.Namespace, "name": ref.Name, "uid": pod.UID()},
			"target":   kind.Object{"kind": "Node", "name": node},
		})
		if err == nil {
			message := fmt.Sprintf("Successfully assigned %s/%s to %s", ref.Namespace, ref.Name, node)
			s.Record(ctx, pod, workload.Event{Reason: "Scheduled", Action: "Binding", Message: message})
		} else if !control.LostRace(err) {
			message := fmt.Sprintf(`running Bind plugin "DefaultBinder": %v`, err)
			return errors.Join(err, s.markUnscheduled(ctx, pod, corev1.PodReasonSchedulerError, message, ""))
		}
		return err
	}
}

// report returns the action that says why a Pod fits nowhere and preempts its victims, or nil if that has been done.
func (s *scheduler) report(snapshot *store.Snapshot, p *pod) control.Action {
	if p.group == nil {
		return nil
	}
	var victims []*store.Entry
	for _, chosen := range p.victims {
		if e := snapshot.Get(chosen.Key); e != nil && e.UID() == chosen.UID() && !e.Terminating() {
			victims = append(victims, e)
		}
	}
	pod, message, node := p.entry, p.message, p.nominatedName()
	if victims == nil && isMarked(p.Pod, corev1.PodReasonUnschedulable, message, node) {
		return nil
	}
	return func(ctx context.Context) error {
		// The nomination comes first, so that no other replica gives the room away.
		if err := s.markUnscheduled(ctx, pod, corev1.PodReasonUnschedulable, message, node); err != nil {
			return err
		}
		return cmp.Or(control.Each(ctx, victims, func(ctx context.Context, victim *store.Entry) error {
			return s.evict(ctx, victim, pod, node)
		})...)
	}
}

func isMarked(pod *corev1.Pod, reason, message, nominated string) bool {
	c := workload.PodCondition(pod, corev1.PodScheduled)
	return c != nil && c.Status == corev1.ConditionFalse && c.Reason == reason && c.Message == message &&
		c.ObservedGeneration == pod.Generation && pod.Status.NominatedNodeName == nominated
}

func (s *scheduler) markUnscheduled(ctx context.Context, pod *store.Entry, reason, message, nominated string) error {
	if isMarked(workload.Pod(pod), reason, message, nominated) {
		return nil
	}
	status := workload.Pod(pod).Status.DeepCopy()
	status.NominatedNodeName = nominated
	workload.SetPodCondition(status, corev1.PodCondition{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: reason, Message: message,
		ObservedGeneration: workload.Pod(pod).Generation, LastTransitionTime: s.Now(),
	})
	err := s.SetStatus(pod, status)(ctx)
	if err == nil {
		s.Record(ctx, pod, workload.Event{Warning: true, Reason: "FailedScheduling", Action: "Scheduling", Message: message})
	}
	return err
}

func (s *scheduler) evict(ctx context.Context, victim, preemptor *store.Entry, node string) error {
	const why = corev1.DefaultSchedulerName + ": preempting to accommodate a higher priority pod"
	err := s.SetStatus(victim, s.MarkDisrupted(workload.Pod(victim), corev1.PodReasonPreemptionByScheduler, why))(ctx)
	if err == nil {
		err = s.DeletePod(ctx, victim, metav1.DeleteOptions{})
	}
	if err == nil {
		message := fmt.Sprintf("Preempted by pod %s on node %s", preemptor.UID(), node)
		s.Record(ctx, victim, workload.Event{Reason: "Preempted", Action: "Preempting", Message: message, Related: preemptor})
	}
	return err
}
