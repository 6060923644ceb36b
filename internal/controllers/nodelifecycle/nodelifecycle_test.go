package nodelifecycle_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/kubelet"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const first = clustertest.Nodes + "node-1"

// state returns a node's readiness, and its taints without their domain.
func state(c *clustertest.Cluster, name string) (words []string) {
	node := c.Node(name)
	for _, taint := range node.Spec.Taints {
		words = append(words, strings.TrimPrefix(taint.ToString(), "node.kubernetes.io/"))
	}
	slices.Sort(words)
	if ready := kubelet.Condition(&node.Status, corev1.NodeReady); ready != nil {
		words = slices.Insert(words, 0, string(ready.Status))
	}
	return words
}

func TestTaintsFollowConditions(t *testing.T) {
	clustertest.Run(t, 2, func(t *testing.T, c *clustertest.Cluster) {
		c.Patch(first, "{spec: {unschedulable: true, taints: [{key: own, effect: NoSchedule}]}}")
		c.Patch(first+"/status", `{status: {conditions: [{type: DiskPressure, status: "True"}, {type: Ready, status: "False"}]}}`)
		clustertest.Equal(t, "unwell", state(c, "node-1"), "[False disk-pressure:NoSchedule not-ready:NoExecute not-ready:NoSchedule own:NoSchedule unschedulable:NoSchedule]")
		c.Patch(first, "{spec: {unschedulable: false}}")
		c.Patch(first+"/status", `{status: {conditions: [{type: DiskPressure, status: "False"}, {type: Ready, status: "True"}]}}`)
		clustertest.Equal(t, "well", state(c, "node-1"), "[True own:NoSchedule]")
	})
}

func TestALostNodeIsNoticedAndMayComeBack(t *testing.T) {
	clustertest.Run(t, 2, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "", "")
		c.CreatePod("deleted", "", "")
		c.Annotate(first, "lost")
		c.Delete(clustertest.Pods + "deleted")
		before := c.Revision()
		c.Sleep(49 * time.Second)
		clustertest.Equal(t, "the revision within the grace period", c.Revision(), before)
		c.Sleep(time.Second)
		clustertest.Equal(t, "lost", state(c, "node-1"), "[Unknown unreachable:NoExecute unreachable:NoSchedule]")
		clustertest.Equal(t, "its Pod is ready", workload.Ready(c.Pod("a")), "false")
		c.WantEvent("a", "NodeNotReady: Node is not ready")
		c.WantEvent("node-1", "Node node-1 status is now: NodeNotReady")
		c.WantPod("deleted", "Running 1/1 Terminating 0")

		c.Sleep(299 * time.Second)
		c.Annotate(first, "null")
		c.Sleep(time.Minute)
		clustertest.Equal(t, "back", state(c, "node-1"), "[True]")
		clustertest.Equal(t, "its Pod is ready", workload.Ready(c.Pod("a")), "true")
		c.WantPod("deleted", "")

		c.Annotate(first, "lost")
		c.Sleep(350 * time.Second)
		c.WantPod("a", "Running 1/1 Terminating 0")
	})
}

func TestNothingIsEvictedWhileNoNodeIsReady(t *testing.T) {
	clustertest.Run(t, 2, func(t *testing.T, c *clustertest.Cluster) {
		c.Annotate(first, "lost")
		c.Annotate(clustertest.Nodes+"node-2", "lost")
		c.Sleep(time.Minute)
		clustertest.Equal(t, "all lost", state(c, "node-1"), "[Unknown unreachable:NoSchedule]")
		c.Annotate(clustertest.Nodes+"node-2", "ready")
		clustertest.Equal(t, "one back", state(c, "node-1"), "[Unknown unreachable:NoExecute unreachable:NoSchedule]")
	})
}

func TestOnlySimulatedNodesAreLookedAfter(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.Create(clustertest.Nodes, "{metadata: {name: plain}, spec: {unschedulable: true}}")
		c.Create(clustertest.Nodes, "{metadata: {name: silent, annotations: {coracle.test/node: lost}}}")
		c.Sleep(time.Minute)
		clustertest.Equal(t, "plain", state(c, "plain"), "[not-ready:NoSchedule]")
		clustertest.Equal(t, "silent", state(c, "silent"), "[Unknown unreachable:NoExecute unreachable:NoSchedule]")
	})
}
