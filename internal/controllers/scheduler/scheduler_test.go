package scheduler_test

import (
	"fmt"
	"testing"
	"testing/synctest"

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
	synctest.Wait()
	return w
}

// pod makes a Pod that requests some CPUs, with more of its spec, and lets the cluster settle.
func (w world) pod(name string, cpus int, spec string) {
	w.Want(201, "POST", pods, fmt.Sprintf(`{metadata: {name: %s, labels: {app: a}},
		spec: {containers: [{name: c, image: i, resources: {requests: {cpu: %d}}}], %s}}`, name, cpus, spec))
	synctest.Wait()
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
		synctest.Wait()
		if got := fmt.Sprint(w.nodeOf("c"), ",", w.nodeOf("d")); got != "node-2," {
			t.Errorf("after a deletion the nodes are %s", got)
		}
	})
}
