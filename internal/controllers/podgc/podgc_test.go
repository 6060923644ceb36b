package podgc_test

import (
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/controllers/podgc"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const hold = "{metadata: {finalizers: [example.com/hold]}}"

func TestThePodsOfAMissingNodeGoAfterAQuarantine(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "", "")
		c.CreatePod("held", "", "")
		c.Patch(clustertest.Pods+"held", hold)
		c.CreatePod("early", "", "nodeName: late")
		c.Delete(clustertest.Nodes + "node-1")
		c.Sleep(39 * time.Second)
		c.WantPod("a", "Running 1/1 Running 0")
		c.Create(clustertest.Nodes, "{metadata: {name: late}}")
		c.Sleep(time.Second)
		c.WantPod("a", "")
		c.WantPod("early", "Pending 0/1 Pending 0")
		held := c.Pod("held")
		clustertest.Equal(t, "the held Pod", []any{held.Status.Phase, workload.PodCondition(held, corev1.DisruptionTarget).Reason}, "[Failed DeletionByPodGC]")
	})
}

func TestADeletedPodWithoutANodeFails(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "", `nodeName: "", nodeSelector: {a: b}`)
		c.Patch(clustertest.Pods+"a", hold)
		c.Delete(clustertest.Pods + "a")
		clustertest.Equal(t, "the phase", c.Pod("a").Status.Phase, "Failed")
	})
}

func TestANodeThatIsOutOfServiceLosesItsPods(t *testing.T) {
	clustertest.Run(t, 2, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "", "")
		c.Annotate(clustertest.Nodes+"node-1", "lost")
		c.Patch(clustertest.Nodes+"node-1", "{spec: {taints: [{key: node.kubernetes.io/out-of-service, effect: NoExecute}]}}")
		c.Sleep(49 * time.Second)
		c.WantPod("a", "Running 1/1 Terminating 0")
		c.Sleep(time.Second)
		c.WantPod("a", "")
	})
}

func TestTheOldestFinishedPodsGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		small := &part.Builder{Build: func(*part.Env) part.Part { return podgc.Keeping(2) }}
		c := clustertest.Start(t, 1, apiserver.Config{Parts: []kind.Part{small}})
		c.CreatePod("running", "", "")
		for _, name := range []string{"d", "c", "b", "a"} {
			c.CreatePod(name, "", "restartPolicy: Never")
		}
		var left []string
		for _, pod := range clustertest.Get[corev1.PodList](c, clustertest.Pods).Items {
			left = append(left, pod.Name)
		}
		clustertest.Equal(t, "the Pods", left, "[a b running]")
	})
}
