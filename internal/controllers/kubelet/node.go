package kubelet

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/nodeuser"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// nodeAnnotation brings a Node alive, or silences its kubelet.
const nodeAnnotation = "coracle.test/node"

// The values of nodeAnnotation.
const (
	nodeReady = "ready"
	nodeLost  = "lost"
)

// The reasons that the node lifecycle controller gives to the conditions of a node whose kubelet is silent.
const (
	ReasonSilent      = "NodeStatusUnknown"
	ReasonNeverPosted = "NodeStatusNeverUpdated"
)

// Alive reports whether a node, which may be nil, has a simulated kubelet that is at work.
func Alive(node *corev1.Node) bool {
	return node != nil && !Lost(node) && (node.Annotations[nodeAnnotation] == nodeReady || isRegistered(node))
}

// Lost reports whether a node, which may be nil, has a simulated kubelet that is silent.
func Lost(node *corev1.Node) bool { return node != nil && node.Annotations[nodeAnnotation] == nodeLost }

// runsPods reports whether a node's kubelet is at work, and has said where the node is and what room it has.
func runsPods(node *corev1.Node) bool { return Alive(node) && isRegistered(node) }

// isRegistered reports whether a simulated kubelet has written the node's status. A copy under another name is not.
func isRegistered(node *corev1.Node) bool { return node.Status.NodeInfo.MachineID == machineID(node) }

func machineID(node *corev1.Node) string { return "coracle-" + node.Name }

func identity(node string) workload.Identity {
	return workload.Identity{
		User:    auth.User{Name: nodeuser.Prefix + node, Groups: []string{"system:nodes", "system:authenticated"}},
		Manager: "kubelet", Component: "kubelet", Host: node,
	}
}

// defaultLabels leaves out a host name that is too long for a label.
func defaultLabels(node string) map[string]string {
	labels := map[string]string{corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64"}
	if len(node) <= validation.LabelValueMaxLength {
		labels[corev1.LabelHostname] = node
	}
	return labels
}

// planNode registers a node that has come alive, and answers for one that was taken for lost. Other
// conditions stay as users write them, which is how a test puts a node under pressure.
func (c *controller) planNode(e *store.Entry) control.Action {
	node := workload.Read[corev1.Node](e)
	if node == nil {
		return nil
	}
	var complaints []workload.Event
	if value := node.Annotations[nodeAnnotation]; value != "" && value != nodeReady && value != nodeLost {
		complaints = append(complaints, unknownValue(nodeAnnotation, value, "ready or lost"))
	}
	actor := c.As(identity(node.Name))
	var write control.Action
	switch status := node.Status.DeepCopy(); {
	case !Alive(node):
	case !isRegistered(node):
		first := registered(node, c.nodeAddresses.take(e.Key, e.Revision), c.release.GitVersion(), c.Now())
		write = actor.EditSubresource(e, "status", func(object kind.Object) {
			workload.PutStatus(object, first)
			c.declareFeatures(object)
			jsonx.Set(object, workload.JSON(withDefaults(node.Labels, defaultLabels(node.Name))), "metadata", "labels")
		})
	case heal(status, c.Now(), func(c *corev1.NodeCondition) bool { return c.Reason == ReasonSilent || c.Reason == ReasonNeverPosted }):
		write = actor.SetStatus(e, status)
	case c.release.Since(36) && !bytes.Contains(e.Data, []byte(`"declaredFeatures":`)): // an earlier release registered it
		write = actor.EditSubresource(e, "status", c.declareFeatures)
	}
	ready := workload.Event{Reason: "NodeReady", Message: fmt.Sprintf("Node %s status is now: NodeReady", node.Name)}
	return report(actor, e, write, []workload.Event{ready}, c.fresh(e.Key, complaints))
}

// declareFeatures lists what the kubelet can do beyond its release's basics, unless the node has such a list.
func (c *controller) declareFeatures(node kind.Object) {
	if status := jsonx.Ensure(node, "status"); c.release.Since(36) && status["declaredFeatures"] == nil {
		status["declaredFeatures"] = []any{"InPlacePodLevelResourcesVerticalScaling", "InPlacePodVerticalScalingInitContainers", "RestartAllContainersOnContainerExits"}
	}
}

// Condition returns one of a node's conditions, or nil.
func Condition(status *corev1.NodeStatus, t corev1.NodeConditionType) *corev1.NodeCondition {
	if i := slices.IndexFunc(status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == t }); i >= 0 {
		return &status.Conditions[i]
	}
	return nil
}

// Healthy returns the conditions that a kubelet reports, as they are when all is well.
func Healthy() []corev1.NodeCondition {
	return []corev1.NodeCondition{
		{Type: corev1.NodeMemoryPressure, Status: corev1.ConditionFalse, Reason: "KubeletHasSufficientMemory", Message: "kubelet has sufficient memory available"},
		{Type: corev1.NodeDiskPressure, Status: corev1.ConditionFalse, Reason: "KubeletHasNoDiskPressure", Message: "kubelet has no disk pressure"},
		{Type: corev1.NodePIDPressure, Status: corev1.ConditionFalse, Reason: "KubeletHasSufficientPID", Message: "kubelet has sufficient PID available"},
		{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", Message: "kubelet is posting ready status"},
	}
}

// registered returns the status with which a kubelet starts. It keeps the room and the addresses that the node was given.
func registered(node *corev1.Node, address, version string, now metav1.Time) corev1.NodeStatus {
	status := *node.Status.DeepCopy()
	status.Capacity = withDefaults(status.Capacity, corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("32"), corev1.ResourceMemory: resource.MustParse("128Gi"),
		corev1.ResourceEphemeralStorage: resource.MustParse("1Ti"), corev1.ResourcePods: resource.MustParse("250"),
	})
	status.Allocatable = withDefaults(status.Allocatable, status.Capacity)
	for _, a := range []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: address}, {Type: corev1.NodeHostName, Address: node.Name}} {
		if addressOf(&status, a.Type) == "" {
			status.Addresses = append(status.Addresses, a)
		}
	}
	status.DaemonEndpoints.KubeletEndpoint.Port = 10250
	status.NodeInfo = withSystem(status.NodeInfo, node, version)
	heal(&status, now, func(*corev1.NodeCondition) bool { return true })
	return status
}

func withSystem(info corev1.NodeSystemInfo, node *corev1.Node, version string) corev1.NodeSystemInfo {
	labels := withDefaults(node.Labels, defaultLabels(node.Name))
	info.MachineID, info.OSImage, info.ContainerRuntimeVersion = machineID(node), "Coracle", "coracle://"+version[1:]
	info.OperatingSystem, info.Architecture = labels[corev1.LabelOSStable], labels[corev1.LabelArchStable]
	if info.KubeletVersion == "" {
		info.KubeletVersion = version
	}
	return info
}

// heal sets the conditions that are missing or stale to what a healthy kubelet reports, and says whether there were any.
func heal(status *corev1.NodeStatus, now metav1.Time, stale func(*corev1.NodeCondition) bool) (healed bool) {
	for _, want := range Healthy() {
		want.LastHeartbeatTime, want.LastTransitionTime = now, now
		if c := Condition(status, want.Type); c == nil {
			status.Conditions, healed = append(status.Conditions, want), true
		} else if stale(c) {
			*c, healed = want, true
		}
	}
	return healed
}

func addressOf(status *corev1.NodeStatus, t corev1.NodeAddressType) string {
	for _, a := range status.Addresses {
		if a.Type == t {
			return a.Address
		}
	}
	return ""
}

func withDefaults[M ~map[K]V, K comparable, V any](given, defaults M) M {
	all := maps.Clone(defaults)
	maps.Copy(all, given)
	return all
}
