package kubelet_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

func requesting(cpu string) string {
	return fmt.Sprintf("containers: [{name: app, image: app, resources: {requests: {cpu: %s}}}]", cpu)
}

func TestAPodThatDoesNotSuitItsNodeIsRejected(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		const port = "containers: [{name: app, image: app, ports: [{containerPort: 80, hostPort: 80}]}]"
		c.CreatePod("large", "", requesting("30"))
		c.CreatePod("port", "", port)
		c = c.Restart(1)
		rejected := func(name, spec, reason string) {
			t.Helper()
			c.CreatePod(name, "", spec)
			c.WantPod(name, "Failed 0/1 "+reason+" 0")
		}
		rejected("a", requesting("3"), "OutOfcpu")
		clustertest.Equal(t, "the message", c.Pod("a").Status.Message, "Pod was rejected: Node didn't have enough resource: cpu, requested: 3000, used: 30000, capacity: 32000")
		rejected("b", port, "NodePorts")
		rejected("c", "nodeSelector: {disk: ssd}", "NodeAffinity")
		rejected("d", "os: {name: windows}", "PodOSNotSupported")
		c.Patch(nodes+"node-1/status", "{status: {allocatable: {pods: 2}}}")
		rejected("e", "", "OutOfpods")
		c.Delete(pods + "large")
		c.Delete(pods + "port")
		c.CreatePod("f", "", requesting("32"))
		c.CreatePod("g", "", port)
		c.WantPod("f", running)
		c.WantPod("g", running)
	})
}

func TestAnOwnerAndANodeThatRejectsItsPodsComeToRest(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.Create(clustertest.Default+"replicationcontrollers", `{metadata: {name: a}, spec: {template: {metadata: {labels: {app: a}},
			spec: {nodeName: node-1, `+requesting("99")+`}}}}`)
		c.Sleep(time.Hour)
		if n := len(clustertest.Get[corev1.PodList](c, pods).Items); n < 100 || n > 130 {
			t.Errorf("there are %d Pods after an hour, want 100 and then a few", n)
		}
	})
}

func TestResize(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := clustertest.Start(t, 1, apiserver.Config{EmulatedVersion: "1.34"}) // later releases refuse an infeasible resize at once
		c.CreatePod("other", "", requesting("20"))
		c.CreatePod("a", "", `containers: [{name: app, image: app, resources: {requests: {cpu: 1, memory: 1Gi}},
			resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}]`)
		want := func(want string) {
			t.Helper()
			pod, reason := c.Pod("a"), "none"
			if pending := workload.PodCondition(pod, corev1.PodResizePending); pending != nil {
				reason = pending.Reason
			}
			status := pod.Status.ContainerStatuses[0]
			clustertest.Equal(t, "cpu, restarts and what is pending", []any{status.Resources.Requests.Cpu(), status.RestartCount, reason}, want)
		}
		resize := func(requests string) {
			c.Patch(pods+"a/resize", "{spec: {containers: [{name: app, resources: {requests: {"+requests+"}}}]}}")
		}
		resize("cpu: 12")
		want("[12 0 none]")
		resize("cpu: 33")
		want("[12 0 Infeasible]")
		resize("cpu: 13")
		want("[12 0 Deferred]")
		c = c.Restart(1)
		want("[12 0 Deferred]")
		c.Delete(pods + "other")
		want("[13 0 none]")
		resize("memory: 2Gi")
		want("[13 1 none]")
		c.CreatePod("late", "", requesting("20"))
		c.WantPod("late", "Failed 0/1 OutOfcpu 0")
	})
}

func TestAddressesAreDistinct(t *testing.T) {
	clustertest.Run(t, 2, func(t *testing.T, c *clustertest.Cluster) {
		c.Create(nodes, "{metadata: {name: own, annotations: {coracle.test/node: ready}}}")
		for i, node := range []string{"node-1", "node-2", "own"} {
			c.CreatePod(fmt.Sprint("host-", i), "", "hostNetwork: true, nodeName: "+node)
			c.CreatePod(fmt.Sprint("plain-", i), "", "nodeName: "+node)
			c = c.Restart(2)
		}
		seen := map[string]bool{"": true}
		for _, pod := range clustertest.Get[corev1.PodList](c, pods).Items {
			host := c.Node(pod.Spec.NodeName).Status.Addresses[0].Address
			if address := pod.Status.PodIP; seen[address] || pod.Status.HostIP != host || (address == host) != pod.Spec.HostNetwork {
				t.Errorf("%s has the address %q on the host %q, and its node has %s", pod.Name, address, pod.Status.HostIP, host)
			}
			seen[pod.Status.PodIP] = true
		}
	})
}
