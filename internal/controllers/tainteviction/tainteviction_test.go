package tainteviction_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const (
	node    = clustertest.Nodes + "node-1"
	running = "Running 1/1 Running 0"
)

func tolerating(seconds string) string {
	return "tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: " + seconds + "}]"
}

func TestAPodStaysForAsLongAsItTolerates(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("intolerant", "", "")
		c.Patch(clustertest.Pods+"intolerant", "{metadata: {finalizers: [example.com/hold]}}")
		c.CreatePod("briefly", "", tolerating("10"))
		c.CreatePod("long", "", tolerating("9000000000000000000"))
		c.CreatePod("always", "", tolerating("null"))
		c.Patch(node, "{spec: {taints: [{key: a, effect: NoExecute}]}}")
		clustertest.Equal(t, "the reason", workload.PodCondition(c.Pod("intolerant"), corev1.DisruptionTarget).Reason, "DeletionByTaintManager")
		c.WantEvent("intolerant", "TaintManagerEviction: Marking for deletion Pod default/intolerant")
		c.Sleep(9 * time.Second)
		c.Patch(node, "{metadata: {labels: {a: b}}}")
		c.WantPod("briefly", running)
		c.Sleep(time.Second)
		c.WantPod("briefly", "")
		c.Sleep(24 * time.Hour)
		c.WantPod("long", running)
		c.WantPod("always", running)
		c.CreatePod("late", "", "")
		c.WantPod("late", "")
	})
}

func TestRemovingTheTaintCancelsTheEviction(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "", tolerating("10"))
		for range 2 {
			c.Patch(node, "{spec: {taints: [{key: a, effect: NoExecute}]}}")
			c.Sleep(9 * time.Second)
			c.Patch(node, "{spec: {taints: null}}")
			c.Sleep(time.Minute)
		}
		c.WantPod("a", running)
		c.WantEvent("a", "Cancelling deletion of Pod default/a")
	})
}
