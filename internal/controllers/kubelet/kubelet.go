// Package kubelet acts for the kubelets of all simulated nodes. It runs nothing, and writes the status that running would lead to.
package kubelet

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the first nodes and the controller.
func Part(env *part.Env, nodes int) part.Part {
	return part.Part{
		Seeds: []func(context.Context) error{func(ctx context.Context) error { return makeFirstNodes(ctx, env.Engine, nodes) }},
		Controllers: []part.Controller{{Name: "kubelet", Resource: workload.Pods, New: func(env control.Env) control.Controller {
			return &controller{Actor: workload.NewActor(env, workload.Identity{}), addresses: newPodPool()}
		}}},
	}
}

type controller struct {
	workload.Actor
	addresses *pool
}

func (c *controller) Reset(s *store.Snapshot, q *control.Queue) { q.AddAll(s, workload.Pods) }

func (c *controller) Observe(change store.Change, q *control.Queue) { q.Add(control.KeyOf(change)) }

func (c *controller) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	e := s.Get(key)
	if e == nil {
		c.addresses.set(key, "")
		return nil
	}
	pod := workload.Pod(e)
	node := workload.Read[corev1.Node](s.Get(storage.Key{Resource: workload.Nodes, Name: pod.Spec.NodeName}))
	does := pod.Annotations["coracle.test/pod"]
	if !Alive(node) || does == "manual" {
		return nil
	}
	actor, now := c.As(identity(node.Name)), c.Now()
	if workload.Finished(pod) {
		if !e.Terminating() || *pod.DeletionGracePeriodSeconds == 0 {
			return nil
		}
		return func(ctx context.Context) error {
			return actor.Client.Delete(ctx, control.RefTo(key), metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: &metav1.Preconditions{UID: new(types.UID(e.UID()))}})
		}
	}
	status := pod.Status.DeepCopy()
	state, ready := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}}, corev1.ConditionTrue
	switch {
	case e.Terminating(), status.Phase == corev1.PodRunning && pod.Spec.RestartPolicy != corev1.RestartPolicyAlways && does == "":
		status.Phase, ready = corev1.PodSucceeded, corev1.ConditionFalse
		state = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: now, FinishedAt: now}}
	case status.Phase == corev1.PodPending:
		status.Phase, status.StartTime = corev1.PodRunning, &now
		status.HostIP, status.PodIP = addressOf(&node.Status, corev1.NodeInternalIP), c.addresses.take(key, e.Revision)
		status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	default:
		return nil
	}
	status.ObservedGeneration, status.ContainerStatuses, status.Conditions = pod.Generation, nil, nil
	for _, container := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{Name: container.Name, Image: container.Image, State: state, Ready: state.Running != nil})
	}
	for _, t := range []corev1.PodConditionType{corev1.PodReady, corev1.ContainersReady} {
		status.Conditions = append(status.Conditions, corev1.PodCondition{Type: t, Status: ready, LastTransitionTime: now})
	}
	for _, t := range []corev1.PodConditionType{corev1.PodInitialized, corev1.PodScheduled} {
		status.Conditions = append(status.Conditions, corev1.PodCondition{Type: t, Status: corev1.ConditionTrue, LastTransitionTime: now})
	}
	return actor.SetStatus(e, status)
}
