package kubelet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

const shortageFormat = "Node didn't have enough resource: %s, requested: %d, used: %d, capacity: %d"

// admit takes a new Pod on, or rejects one that does not fit or match its node. It reports whether the Pod may go on.
func (p *pass) admit() bool {
	rooms, requests := p.kubelet.rooms, workload.Requests(p.entry)
	rooms.release(p.entry.Key) // an earlier pass may have admitted it, and lost the race to say so
	reason, message := p.objection(rooms.byNode[p.node.Name], requests)
	if reason == "" {
		rooms.grant(p.entry.Key, p.pod, requests)
		return true
	}
	if workload.ControllerOf(p.entry).UID != "" && !p.kubelet.rejections.Allow(p.node.Name, &p.clock) {
		return false
	}
	p.status.Phase, p.status.Reason, p.status.Message = corev1.PodFailed, reason, "Pod was rejected: "+message
	p.status.StartTime, p.status.ObservedGeneration, p.status.Conditions = &p.now, p.pod.Generation, nil
	p.events = append(p.events, workload.Warning(reason, "%s", message))
	return false
}

// objection says why a node cannot run the Pod. The reason is empty if it can.
func (p *pass) objection(room room, requests workload.Amounts) (reason, message string) {
	spec, system := &p.pod.Spec, p.node.Status.NodeInfo.OperatingSystem
	if label, ok := p.pod.Labels[corev1.LabelOSStable]; ok && label != system {
		return "PodOSSelectorNodeLabelDoesNotMatch", "Failed to admit pod as the `kubernetes.io/os` label doesn't match node label"
	}
	if spec.OS != nil && string(spec.OS.Name) != system {
		return "PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS"
	}
	if name, message := p.shortage(room, requests); name != "" {
		return "OutOf" + string(name), message
	}
	taken := func(port corev1.ContainerPort) bool {
		return slices.ContainsFunc(room.ports, func(other corev1.ContainerPort) bool { return workload.PortsClash(port, other) })
	}
	switch {
	case !workload.MatchesNode(spec, p.node):
		reason, message = "NodeAffinity", "node(s) didn't match Pod's node affinity/selector"
	case slices.ContainsFunc(workload.HostPorts(spec), taken):
		reason, message = "NodePorts", "node(s) didn't have free ports for the requested pod ports"
	case workload.UntoleratedTaint(spec.Tolerations, p.node.Spec.Taints, corev1.TaintEffectNoExecute) != nil:
		reason, message = "TaintToleration", "node(s) had taints that the pod didn't tolerate"
	default:
		return "", ""
	}
	return reason, fmt.Sprintf("Predicate %s failed: %s", reason, message)
}

// shortage names a resource of which the node has too little left for one more Pod, or none.
func (p *pass) shortage(room room, requests workload.Amounts) (name corev1.ResourceName, message string) {
	capacity := workload.AmountsOf(p.node.Status.Allocatable)
	if room.pods >= capacity[corev1.ResourcePods] {
		return corev1.ResourcePods, fmt.Sprintf(shortageFormat, corev1.ResourcePods, 1, room.pods, capacity[corev1.ResourcePods])
	}
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		if _, known := capacity[name]; !known && strings.Contains(string(name), "/") {
			continue // an extended resource that the node does not list may be the cluster's
		}
		if requests[name] > 0 && requests[name] > capacity[name]-room.used[name] {
			return name, fmt.Sprintf(shortageFormat, name, requests[name], room.used[name], capacity[name])
		}
	}
	return "", ""
}
