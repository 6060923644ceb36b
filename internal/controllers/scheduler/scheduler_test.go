package scheduler_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/cluster"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const pods = "/api/v1/namespaces/default/pods"

type world struct{ *servertest.Server }

func start(t *testing.T, nodes int, config apiserver.Config) world {
	config.Kinds, config.Parts = workloads.Kinds(workloads.Options{}), []kind.Part{cluster.Part(cluster.Options{Nodes: nodes})}
	w := world{servertest.Start(t, config)}
	settle()
	return w
}

// settle also lets the writes be repeated that have lost a race.
func settle() { time.Sleep(time.Second) }

// pod makes a Pod that requests some CPUs, with more of its spec, and lets the cluster settle.
func (w world) pod(name string, cpus int, spec string) {
	w.Want(201, "POST", pods, fmt.Sprintf(`{metadata: {name: %s, labels: {app: a}},
		spec: {containers: [{name: c, image: i, resources: {requests: {cpu: %d}}}], %s}}`, name, cpus, spec))
	settle()
}

func (w world) nodeOf(name string) string {
	return jsonx.String(w.Want(200, "GET", pods+"/"+name, "").Object(), "spec", "nodeName")
}

func TestAPodWaitsForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := start(t, 2, apiserver.Config{})
		for _, name := range []string{"a", "b", "c", "d"} {
			w.pod(name, 20, "")
		}
		if got := fmt.Sprint(w.nodeOf("a"), ",", w.nodeOf("b"), ",", w.nodeOf("c")); got != "node-1,node-2," {
			t.Fatalf("the nodes are %s", got)
		}
		w.Want(200, "DELETE", pods+"/b", "")
		settle()
		if got := fmt.Sprint(w.nodeOf("c"), ",", w.nodeOf("d")); got != "node-2," {
			t.Errorf("after a deletion the nodes are %s", got)
		}
	})
}

func TestPodsAreSpreadOverMoreNodesThanOneSample(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const nodes = 130
		w := start(t, nodes, apiserver.Config{})
		w.pod("choosy", 0, `affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
  {weight: 1, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-125]}]}}]}}`)
		used := map[string]bool{w.nodeOf("choosy"): true}
		if !used["node-125"] {
			t.Fatalf("the Pod that prefers node-125 is on %v", used)
		}
		for i := 1; i < nodes; i++ {
			w.pod(fmt.Sprint("p", i), 0, "")
			used[w.nodeOf(fmt.Sprint("p", i))] = true
		}
		if len(used) < nodes-5 {
			t.Errorf("%d Pods are on only %d nodes", nodes, len(used))
		}
	})
}

func TestWaitingPodsAreNotWrittenAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := start(t, 1, apiserver.Config{})
		for i := range 6 {
			w.pod(fmt.Sprint("p", i), 20, "")
		}
		version := func() string {
			return jsonx.String(w.Want(200, "GET", pods+"/p5", "").Object(), "metadata", "resourceVersion")
		}
		before := version()
		w.Want(200, "DELETE", pods+"/p0", "")
		w.Want(200, "PATCH", "/api/v1/nodes/node-1", `{metadata: {labels: {a: b}}}`)
		time.Sleep(time.Hour)
		if w.nodeOf("p1") == "" || version() != before {
			t.Errorf("the oldest is on %q, and the newest went from version %s to %s", w.nodeOf("p1"), before, version())
		}
	})
}

func TestARefusedBindingFreesItsRoomAndIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const bindings = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings"
		w := start(t, 1, apiserver.Config{})
		w.Want(201, "POST", "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies", `{metadata: {name: no-a}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods/binding]}]},
  validations: [{expression: "request.name != 'a' && request.userInfo.username == 'system:kube-scheduler'"}]}}`)
		w.Want(201, "POST", bindings, `{metadata: {name: no-a}, spec: {policyName: no-a, validationActions: [Deny]}}`)
		w.pod("a", 20, "")
		conditions := jsonx.Maps(w.Want(200, "GET", pods+"/a", "").Object(), "status", "conditions")
		if len(conditions) != 1 || conditions[0]["reason"] != "SchedulerError" {
			t.Fatalf("the refused Pod has the conditions %v", conditions)
		}
		w.pod("b", 20, "")
		if w.nodeOf("b") == "" {
			t.Fatal("the refused Pod has kept its room")
		}
		w.Want(200, "DELETE", pods+"/b", "")
		w.Want(200, "DELETE", bindings+"/no-a", "")
		time.Sleep(time.Minute)
		if w.nodeOf("a") == "" {
			t.Error("the refused Pod has not been tried again")
		}
	})
}
