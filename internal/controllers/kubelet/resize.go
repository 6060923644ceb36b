package kubelet

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apiequality "k8s.io/apimachinery/pkg/api/equality"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

// allocate gives a container the resources that its spec asks for.
func (c container) allocate() {
	if c.role != ephemeral {
		c.status.AllocatedResources = c.Resources.Requests
		c.status.Resources = &corev1.ResourceRequirements{Requests: c.Resources.Requests, Limits: c.Resources.Limits}
	}
}

// resizes reports whether a container asks for another amount of a resource than it has.
func (c container) resizes(name corev1.ResourceName) bool {
	has := c.status.Resources
	same := func(a, b corev1.ResourceList) bool { return apiequality.Semantic.DeepEqual(a[name], b[name]) }
	return has != nil && (!same(has.Requests, c.Resources.Requests) || !same(has.Limits, c.Resources.Limits))
}

// ownResources returns what the Pod as a whole asks for and what its status says it has. Until 1.35 both are nil.
func (p *pass) ownResources() (asked, has *corev1.ResourceRequirements) {
	if p.pod.Spec.Resources == nil || p.kubelet.release.Until(35) {
		return nil, nil
	}
	if in := (jsonx.Scanner{Text: p.entry.Data}); in.Seek("status", "resources") && json.Unmarshal(in.Raw(), &has) != nil {
		has = nil // only another program can have stored that
	}
	return p.pod.Spec.Resources, has
}

// resize gives the containers the resources that they ask for, if the node has them. Otherwise a condition says why not.
func (p *pass) resize() {
	changed := func(c container) bool { return c.resizes(corev1.ResourceCPU) || c.resizes(corev1.ResourceMemory) }
	asked, has := p.ownResources()
	if has == nil {
		p.granted, has = asked, asked
	}
	if p.pod.Generation <= 1 || !slices.ContainsFunc(p.containers, changed) && apiequality.Semantic.DeepEqual(asked, has) {
		p.dropCondition(corev1.PodResizePending)
		return
	}
	requests := workload.Requests(p.entry)
	if reason, message := p.resizeObjection(requests); reason != "" {
		if old := workload.PodCondition(p.pod, corev1.PodResizePending); old == nil || old.Reason != reason || old.ObservedGeneration != p.pod.Generation {
			p.setCondition(corev1.PodResizePending, corev1.PodCondition{Status: corev1.ConditionTrue, Reason: reason, Message: message})
			p.events = append(p.events, workload.Warning("Resize"+reason, "Pod resize %s: %s", reason, message))
		}
		p.awaited = append(p.awaited, workload.NodeKey(p.node.Name))
		return
	}
	p.dropCondition(corev1.PodResizePending)
	p.kubelet.rooms.grant(p.entry.Key, p.pod, requests)
	p.granted = asked
	for _, c := range p.containers {
		restarts := func(policy corev1.ContainerResizePolicy) bool {
			return policy.RestartPolicy == corev1.RestartContainer && c.resizes(policy.ResourceName)
		}
		if c.status.State.Running != nil && slices.ContainsFunc(c.ResizePolicy, restarts) {
			p.restart(c, "resize requires restart")
		}
		c.allocate()
	}
	p.events = append(p.events, normal("ResizeCompleted", "Pod resize completed"))
}

// resizeObjection says why the node cannot grant a Pod's new requests: never, or not beside its other Pods.
func (p *pass) resizeObjection(requests workload.Amounts) (reason, message string) {
	rooms, capacity := p.kubelet.rooms, workload.AmountsOf(p.node.Status.Allocatable)
	has, used := rooms.tenants[p.entry.Key].amounts, rooms.byNode[p.node.Name].used
	for _, name := range []corev1.ResourceName{corev1.ResourceMemory, corev1.ResourceCPU} {
		switch others := used[name] - has[name]; {
		case requests[name] > capacity[name]:
			return corev1.PodReasonInfeasible, fmt.Sprintf("Node didn't have enough capacity: %s, requested: %d, capacity: %d", name, requests[name], capacity[name])
		case requests[name] > has[name] && requests[name] > capacity[name]-others:
			reason, message = corev1.PodReasonDeferred, fmt.Sprintf(shortageFormat, name, requests[name], others, capacity[name])
		}
	}
	return reason, message
}
