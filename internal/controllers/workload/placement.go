package workload

import (
	"bytes"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/usage"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// MatchesNode reports whether a Node meets a Pod's nodeSelector and its required node affinity.
func MatchesNode(spec *corev1.PodSpec, node *corev1.Node) bool {
	for name, wanted := range spec.NodeSelector {
		if value, ok := node.Labels[name]; !ok || value != wanted {
			return false
		}
	}
	return SelectsNode(RequiredNodeAffinity(spec), node)
}

// RequiredNodeAffinity returns the node affinity that a Pod requires, or nil.
func RequiredNodeAffinity(spec *corev1.PodSpec) *corev1.NodeSelector {
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil {
		return nil
	}
	return spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

// SelectsNode reports whether a Node meets one of a selector's terms. A nil selector selects every Node.
func SelectsNode(selector *corev1.NodeSelector, node *corev1.Node) bool {
	return selector == nil || slices.ContainsFunc(selector.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
		return MeetsTerm(term, node)
	})
}

// MeetsTerm reports whether a Node meets every requirement of a term. No Node meets an empty term.
func MeetsTerm(term corev1.NodeSelectorTerm, node *corev1.Node) bool {
	for _, r := range term.MatchExpressions {
		if value, has := node.Labels[r.Key]; !meets(r, value, has) {
			return false
		}
	}
	for _, r := range term.MatchFields {
		if !meets(r, node.Name, true) { // validation allows no field but metadata.name
			return false
		}
	}
	return len(term.MatchExpressions)+len(term.MatchFields) > 0
}

func meets(r corev1.NodeSelectorRequirement, value string, has bool) bool {
	switch r.Operator {
	case corev1.NodeSelectorOpIn:
		return has && slices.Contains(r.Values, value)
	case corev1.NodeSelectorOpNotIn:
		return !has || !slices.Contains(r.Values, value)
	case corev1.NodeSelectorOpExists:
		return has
	case corev1.NodeSelectorOpDoesNotExist:
		return !has
	}
	if len(r.Values) != 1 {
		return false
	}
	number, err := strconv.ParseInt(value, 10, 64)
	bound, boundErr := strconv.ParseInt(r.Values[0], 10, 64)
	return err == nil && boundErr == nil &&
		(r.Operator == corev1.NodeSelectorOpGt && number > bound || r.Operator == corev1.NodeSelectorOpLt && number < bound)
}

// Toleration returns the first of some tolerations that tolerates a taint, or nil.
func Toleration(tolerations []corev1.Toleration, taint corev1.Taint) *corev1.Toleration {
	for i := range tolerations {
		t := &tolerations[i]
		if (t.Effect == "" || t.Effect == taint.Effect) && (t.Key == "" || t.Key == taint.Key) &&
			(t.Operator == corev1.TolerationOpExists || t.Value == taint.Value) {
			return t
		}
	}
	return nil
}

// UntoleratedTaint returns the first taint that has one of the effects and is not tolerated, or nil.
func UntoleratedTaint(tolerations []corev1.Toleration, taints []corev1.Taint, effects ...corev1.TaintEffect) *corev1.Taint {
	for i := range taints {
		if slices.Contains(effects, taints[i].Effect) && Toleration(tolerations, taints[i]) == nil {
			return &taints[i]
		}
	}
	return nil
}

// Amounts are quantities as whole numbers: thousandths for cpu, and units for all else.
type Amounts map[corev1.ResourceName]int64

// largestAmount stands for every larger quantity, so that amounts can be added up.
const largestAmount = 1 << 55

// AmountsOf converts a list, such as a Node's allocatable resources.
func AmountsOf[Name ~string](list map[Name]resource.Quantity) Amounts {
	amounts := make(Amounts, len(list))
	for name, quantity := range list {
		scale, size := resource.Scale(0), quantity.AsApproximateFloat64()
		if name == Name(corev1.ResourceCPU) {
			scale, size = resource.Milli, size*1000
		}
		if size < largestAmount {
			amounts[corev1.ResourceName(name)] = quantity.ScaledValue(scale)
		} else {
			amounts[corev1.ResourceName(name)] = largestAmount
		}
	}
	return amounts
}

// Add adds another's amounts, times a factor such as 1 or -1.
func (a Amounts) Add(other Amounts, factor int64) {
	for name, amount := range other {
		if a[name] += amount * factor; a[name] == 0 {
			delete(a, name)
		}
	}
}

// Requests returns what a Pod's spec asks of a node: the most that its containers
// request at any one time, or else its own requests, and its overhead. It may be nil.
func Requests(pod *store.Entry) Amounts {
	if !bytes.Contains(pod.Data, []byte(`"requests":`)) && !bytes.Contains(pod.Data, []byte(`"overhead":`)) {
		return nil
	}
	return requestsOf(Field(pod, "spec"))
}

func requestsOf(spec map[string]any) Amounts {
	total := usage.OfPod(spec, "requests")
	total.Add(usage.Read(spec, "overhead"))
	return AmountsOf(total)
}

// Held is Requests for a Pod that may be in the middle of a resize. Each container counts with the
// larger of what it asks for and what it has, or only with the latter if its node has refused the resize.
func Held(e *store.Entry) Amounts {
	pod := Pod(e)
	has := map[string]usage.List{}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.Resources != nil && len(status.Resources.Requests)+len(status.AllocatedResources) > 0 {
			has[status.Name] = listOf(status.Resources.Requests)
			has[status.Name].Raise(listOf(status.AllocatedResources))
		}
	}
	if len(has) == 0 && pod.Spec.Resources == nil {
		return Requests(e)
	}
	pending, spec := PodCondition(pod, corev1.PodResizePending), Field(e, "spec")
	for _, container := range slices.Concat(jsonx.Maps(spec, "initContainers"), jsonx.Maps(spec, "containers")) {
		if list := has[jsonx.String(container, "name")]; list != nil {
			if pending == nil || pending.Reason != corev1.PodReasonInfeasible {
				list.Raise(usage.Read(container, "resources", "requests"))
			}
			jsonx.Set(container, list.Value(), "resources", "requests")
		}
	}
	if own := grantedToPod(e); len(own) > 0 {
		if pending == nil || pending.Reason != corev1.PodReasonInfeasible {
			own.Raise(usage.Read(spec, "resources", "requests"))
		}
		jsonx.Set(spec, own.Value(), "resources", "requests")
	}
	return requestsOf(spec)
}

// grantedToPod returns the requests that a Pod has been granted as a whole, if it makes any.
func grantedToPod(e *store.Entry) usage.List {
	if Pod(e).Spec.Resources == nil {
		return nil
	}
	return usage.Read(Field(e, "status", "resources"), "requests")
}

func listOf(resources corev1.ResourceList) usage.List {
	list := make(usage.List, len(resources))
	for name, quantity := range resources {
		list[string(name)] = quantity
	}
	return list
}

// HostPorts returns the ports of its node that a Pod's containers and sidecars take.
func HostPorts(spec *corev1.PodSpec) (ports []corev1.ContainerPort) {
	add := func(c *corev1.Container) {
		for _, port := range c.Ports {
			if port.HostPort > 0 {
				ports = append(ports, port)
			}
		}
	}
	for i := range spec.InitContainers {
		if policy := spec.InitContainers[i].RestartPolicy; policy != nil && *policy == corev1.ContainerRestartPolicyAlways {
			add(&spec.InitContainers[i])
		}
	}
	for i := range spec.Containers {
		add(&spec.Containers[i])
	}
	return ports
}

// PortsClash reports whether two host ports cannot be on one node.
func PortsClash(a, b corev1.ContainerPort) bool {
	everywhere := func(ip string) bool { return ip == "" || ip == "0.0.0.0" }
	return a.HostPort == b.HostPort && a.Protocol == b.Protocol && (a.HostIP == b.HostIP || everywhere(a.HostIP) || everywhere(b.HostIP))
}

// ClaimName returns the name of the claim behind one of a Pod's volumes, or "" if it has none.
func ClaimName(pod *corev1.Pod, volume *corev1.Volume) string {
	switch {
	case volume.PersistentVolumeClaim != nil:
		return volume.PersistentVolumeClaim.ClaimName
	case volume.Ephemeral != nil:
		return pod.Name + "-" + volume.Name
	}
	return ""
}
