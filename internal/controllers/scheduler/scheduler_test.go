package scheduler_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const pods = clustertest.Default + "pods"

// settle is long enough for the writes to be repeated that have lost a race.
const settle = time.Second

// run starts a test with a cluster that has settled.
func run(t *testing.T, nodes int, test func(t *testing.T, c *clustertest.Cluster)) {
	clustertest.Run(t, nodes, func(t *testing.T, c *clustertest.Cluster) {
		c.Sleep(settle)
		test(t, c)
	})
}

// addPod makes a Pod that requests some CPUs, with more of its spec, and lets the cluster settle.
func addPod(c *clustertest.Cluster, name string, cpus int, spec string) {
	c.Want(201, "POST", pods, fmt.Sprintf(`{metadata: {name: %s, labels: {app: a}},
		spec: {containers: [{name: c, image: i, resources: {requests: {cpu: %d}}}], %s}}`, name, cpus, spec))
	c.Sleep(settle)
}

func nodeOf(c *clustertest.Cluster, name string) string {
	return c.Show(pods+"/"+name, "{.spec.nodeName}")
}

func TestAPodWaitsForRoom(t *testing.T) {
	run(t, 2, func(t *testing.T, c *clustertest.Cluster) {
		for _, name := range []string{"a", "b", "c", "d"} {
			addPod(c, name, 20, "")
		}
		if got := fmt.Sprint(nodeOf(c, "a"), ",", nodeOf(c, "b"), ",", nodeOf(c, "c")); got != "node-1,node-2," {
			t.Fatalf("the nodes are %s", got)
		}
		c.Want(200, "DELETE", pods+"/b", "")
		c.Sleep(settle)
		if got := fmt.Sprint(nodeOf(c, "c"), ",", nodeOf(c, "d")); got != "node-2," {
			t.Errorf("after a deletion the nodes are %s", got)
		}
	})
}

func TestPodsAreSpreadOverMoreNodesThanOneSample(t *testing.T) {
	const nodes = 130
	run(t, nodes, func(t *testing.T, c *clustertest.Cluster) {
		addPod(c, "choosy", 0, `affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
  {weight: 1, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-125]}]}}]}}`)
		used := map[string]bool{nodeOf(c, "choosy"): true}
		if !used["node-125"] {
			t.Fatalf("the Pod that prefers node-125 is on %v", used)
		}
		for i := 1; i < nodes; i++ {
			addPod(c, fmt.Sprint("p", i), 0, "")
			used[nodeOf(c, fmt.Sprint("p", i))] = true
		}
		if len(used) < nodes-5 {
			t.Errorf("%d Pods are on only %d nodes", nodes, len(used))
		}
	})
}

func TestWaitingPodsAreNotWrittenAgain(t *testing.T) {
	run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		for i := range 6 {
			addPod(c, fmt.Sprint("p", i), 20, "")
		}
		version := func() string {
			return c.Pod("p5").ResourceVersion
		}
		before := version()
		c.Want(200, "DELETE", pods+"/p0", "")
		c.Want(200, "PATCH", "/api/v1/nodes/node-1", `{metadata: {labels: {a: b}}}`)
		c.Sleep(time.Hour)
		if nodeOf(c, "p1") == "" || version() != before {
			t.Errorf("the oldest is on %q, and the newest went from version %s to %s", nodeOf(c, "p1"), before, version())
		}
	})
}

func TestARefusedBindingFreesItsRoomAndIsTriedAgain(t *testing.T) {
	const bindings = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
	run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.Want(201, "POST", "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies", `{metadata: {name: no-a}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods/binding]}]},
  validations: [{expression: "request.name != 'a' && request.userInfo.username == 'system:kube-scheduler'"}]}}`)
		c.Want(201, "POST", bindings, `{metadata: {name: no-a}, spec: {policyName: no-a, validationActions: [Deny]}}`)
		addPod(c, "a", 20, "")
		conditions := c.Pod("a").Status.Conditions
		if len(conditions) != 1 || conditions[0].Reason != "SchedulerError" {
			t.Fatalf("the refused Pod has the conditions %v", conditions)
		}
		addPod(c, "b", 20, "")
		if nodeOf(c, "b") == "" {
			t.Fatal("the refused Pod has kept its room")
		}
		c.Want(200, "DELETE", pods+"/b", "")
		c.Want(200, "DELETE", bindings+"/no-a", "")
		c.Sleep(time.Minute)
		if nodeOf(c, "a") == "" {
			t.Error("the refused Pod has not been tried again")
		}
	})
}
