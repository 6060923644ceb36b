package kubelet_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

func TestAStartKeepsWhatUsersDidToNodes(t *testing.T) {
	clustertest.Run(t, 3, func(t *testing.T, c *clustertest.Cluster) {
		node := c.Node("node-3")
		room := node.Status.Allocatable
		clustertest.Equal(t, "a first node", []any{node.Labels, node.Spec.Taints, room.Cpu(), room.Memory(), room.StorageEphemeral(), room.Pods()},
			"[map[kubernetes.io/arch:amd64 kubernetes.io/hostname:node-3 kubernetes.io/os:linux] [] 32 128Gi 1Ti 250]")
		c.Patch(nodes+"node-1", "{metadata: {labels: {disk: ssd}}, spec: {taints: [{key: a, effect: NoSchedule}]}}")
		c.Patch(nodes+"node-1/status", "{status: {allocatable: {cpu: 2}}}")
		c.Delete(nodes + "node-3")
		edited := c.Node("node-1").ResourceVersion

		c = c.Restart(4)
		var names []string
		for _, node := range clustertest.Get[corev1.NodeList](c, nodes).Items {
			names = append(names, node.Name)
		}
		clustertest.Equal(t, "the nodes", names, "[node-1 node-2 node-4]")
		clustertest.Equal(t, "the edited node", []any{c.Node("node-1").ResourceVersion, c.Node("node-1").Status.Allocatable.Cpu()}, "["+edited+" 2]")
	})
}

func TestAUsersNodeComesAliveOnlyIfAsked(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.Create(nodes, "{metadata: {name: own, annotations: {coracle.test/node: Ready}}, status: {capacity: {cpu: 4}}}")
		c.CreatePod("a", "", "nodeName: own")
		c.WantEvent("own", `InvalidAnnotation: The annotation coracle.test/node is ignored: its value "Ready" is not ready or lost`)
		c.WantPod("a", "Pending 0/1 Pending 0")
		clustertest.Equal(t, "its conditions", c.Node("own").Status.Conditions, "[]")

		c.Annotate(nodes+"own", "ready")
		c.WantPod("a", running)
		node := c.Node("own")
		clustertest.Equal(t, "the node", []any{node.Labels[corev1.LabelHostname], node.Spec.Taints, node.Status.Allocatable.Cpu(), node.Status.Allocatable.Pods()}, "[own [] 4 250]")
	})
}
