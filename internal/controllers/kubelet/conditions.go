package kubelet

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// setConditions brings a kubelet's conditions up to date with the containers. Those of others stay as they are.
func (p *pass) setConditions(first bool) {
	var incomplete, notReady []string
	for _, c := range p.containers {
		if (c.role == initializer || c.role == sidecar) && !c.initialized() {
			incomplete = append(incomplete, c.Name)
		}
		if (c.role == app || c.role == sidecar) && !c.status.Ready {
			notReady = append(notReady, c.Name)
		}
	}
	initialized, containersReady := holds(true), holds(true)
	if incomplete != nil {
		initialized = fails("ContainersNotInitialized", fmt.Sprintf("containers with incomplete status: %s", incomplete))
	}
	switch {
	case p.status.Phase == corev1.PodSucceeded:
		initialized.Reason, containersReady = "PodCompleted", fails("PodCompleted", "")
	case p.status.Phase == corev1.PodFailed:
		containersReady = fails("PodFailed", "")
	case notReady != nil:
		containersReady = fails("ContainersNotReady", fmt.Sprintf("containers with unready status: %s", notReady))
	}
	ready := containersReady
	if closed := p.closedGates(); closed != nil && ready.Status == corev1.ConditionTrue {
		ready = fails("ReadinessGatesNotReady", strings.Join(closed, ", "))
	}

	p.setCondition(corev1.PodReadyToStartContainers, holds(p.status.PodIP != "" && !p.ended()))
	p.setCondition(corev1.PodInitialized, initialized)
	p.setCondition(corev1.PodReady, ready)
	p.setCondition(corev1.ContainersReady, containersReady)
	if scheduled := workload.PodCondition(p.pod, corev1.PodScheduled); first && scheduled != nil { // a kubelet lists it last
		p.dropCondition(corev1.PodScheduled)
		p.status.Conditions = append(p.status.Conditions, *scheduled)
	}
	p.setCondition(corev1.PodScheduled, holds(true))
	if p.restartsAll {
		p.setCondition(restartCondition, corev1.PodCondition{Status: corev1.ConditionTrue, Reason: "RestartAllContainersStarted"})
	} else if workload.PodCondition(p.pod, restartCondition) != nil {
		p.setCondition(restartCondition, holds(false))
	}
}

// closedGates says why each readiness gate that is not open is closed.
func (p *pass) closedGates() (reasons []string) {
	for _, gate := range p.pod.Spec.ReadinessGates {
		if c := workload.PodCondition(p.pod, gate.ConditionType); c == nil {
			reasons = append(reasons, fmt.Sprintf("corresponding condition of pod readiness gate %q does not exist.", gate.ConditionType))
		} else if c.Status != corev1.ConditionTrue {
			reasons = append(reasons, fmt.Sprintf("the status of pod readiness gate %q is not \"True\", but %s", gate.ConditionType, c.Status))
		}
	}
	return reasons
}

func holds(yes bool) corev1.PodCondition {
	if yes {
		return corev1.PodCondition{Status: corev1.ConditionTrue}
	}
	return fails("", "")
}

func fails(reason, message string) corev1.PodCondition {
	return corev1.PodCondition{Status: corev1.ConditionFalse, Reason: reason, Message: message}
}

func (p *pass) setCondition(t corev1.PodConditionType, c corev1.PodCondition) {
	c.Type, c.ObservedGeneration, c.LastTransitionTime = t, p.pod.Generation, p.now
	workload.SetPodCondition(p.status, c)
}

func (p *pass) dropCondition(t corev1.PodConditionType) {
	p.status.Conditions = slices.DeleteFunc(p.status.Conditions, func(c corev1.PodCondition) bool { return c.Type == t })
}
