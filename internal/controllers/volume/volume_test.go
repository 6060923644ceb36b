package volume_test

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

const (
	pods    = "/api/v1/namespaces/default/pods"
	claims  = "/api/v1/namespaces/default/persistentvolumeclaims"
	volumes = "/api/v1/persistentvolumes"
	classes = "/apis/storage.k8s.io/v1/storageclasses"
)

type world struct {
	*servertest.Server
	t *testing.T
}

func run(t *testing.T, test func(w world)) {
	synctest.Test(t, func(t *testing.T) {
		config := apiserver.Config{Kinds: workloads.Kinds(workloads.Options{}), Parts: []kind.Part{cluster.Part(cluster.Options{Nodes: 3})}}
		w := world{servertest.Start(t, config), t}
		w.settle()
		test(w)
	})
}

// settle also lets the writes be repeated that have lost a race.
func (w world) settle() { time.Sleep(time.Second) }

func (w world) do(code int, method, path, body string) {
	w.t.Helper()
	w.Want(code, method, path, body)
	w.settle()
}

func (w world) field(object string, path ...string) string {
	w.t.Helper()
	return jsonx.String(w.Want(200, "GET", object, "").Object(), path...)
}

func (w world) expect(want, object string, path ...string) {
	w.t.Helper()
	if got := w.field(object, path...); got != want {
		w.t.Fatalf("%s has %v = %q, want %q", object, path, got, want)
	}
}

func claim(name, more string) string {
	return fmt.Sprintf(`{metadata: {name: %s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, %s}}`, name, more)
}

func TestTheStandardClassProvisionsGrowsAndDeletes(t *testing.T) {
	run(t, func(w world) {
		w.do(201, "POST", claims, claim("data", ""))
		w.expect("Pending", claims+"/data", "status", "phase")
		w.do(201, "POST", pods, `{metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}`)
		w.expect("Bound", claims+"/data", "status", "phase")
		w.expect("Running", pods+"/p", "status", "phase")
		w.expect(w.field(pods+"/p", "spec", "nodeName"), claims+"/data", "metadata", "annotations", "volume.kubernetes.io/selected-node")

		volume := volumes + "/" + w.field(claims+"/data", "spec", "volumeName")
		w.do(200, "PATCH", claims+"/data", `{spec: {resources: {requests: {storage: 3Gi}}}}`)
		w.expect("3Gi", claims+"/data", "status", "capacity", "storage")
		w.expect("3Gi", volume, "spec", "capacity", "storage")

		w.do(200, "DELETE", claims+"/data", "")
		w.expect("Bound", volume, "status", "phase")
		w.do(200, "DELETE", pods+"/p", "")
		w.Want(404, "GET", volume, "")
	})
}

func TestAnEphemeralVolumeLivesAsLongAsItsPod(t *testing.T) {
	run(t, func(w world) {
		w.do(201, "POST", pods, `{metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: v, ephemeral: {volumeClaimTemplate:
  {metadata: {labels: {a: b}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]}}`)
		w.expect("Running", pods+"/p", "status", "phase")
		w.expect("b", claims+"/p-v", "metadata", "labels", "a")
		volume := volumes + "/" + w.field(claims+"/p-v", "spec", "volumeName")
		w.do(200, "DELETE", pods+"/p", "")
		w.Want(404, "GET", volume, "")
	})
}

func TestAClaimNamesThePodsThatWaitedForIt(t *testing.T) {
	run(t, func(w world) {
		for _, name := range []string{"a", "b", "gone"} {
			w.do(201, "POST", pods, `{metadata: {name: `+name+`}, spec: {nodeSelector: {disk: none},
  containers: [{name: c, image: i}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}`)
		}
		w.do(200, "DELETE", pods+"/gone", "")
		w.do(201, "POST", claims, claim("data", ""))
		events := jsonx.Maps(w.Want(200, "GET", "/api/v1/events?fieldSelector=involvedObject.name=data", "").Object(), "items")
		if len(events) != 1 || events[0]["message"] != "waiting for pods a,b to be scheduled" {
			w.t.Errorf("the claim has the Events %v", events)
		}
	})
}

func TestClaimsThatArriveTogetherGetAVolumeEach(t *testing.T) {
	run(t, func(w world) {
		const count = 40
		for i := range count {
			w.Want(201, "POST", claims, claim(fmt.Sprint("c", i), `storageClassName: ""`))
			if i > 0 {
				w.Want(201, "POST", volumes, fmt.Sprintf(`{metadata: {name: v%d}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /v}}}`, i))
			}
		}
		w.settle()
		bound := 0
		for i := range count {
			name := fmt.Sprint("c", i)
			if w.field(claims+"/"+name, "status", "phase") == "Bound" {
				bound++
				w.expect(name, volumes+"/"+w.field(claims+"/"+name, "spec", "volumeName"), "spec", "claimRef", "name")
			}
		}
		if bound != count-1 {
			w.t.Errorf("%d claims are bound, want %d", bound, count-1)
		}
	})
}

func TestAProvisionerCanAskForAnotherNode(t *testing.T) {
	run(t, func(w world) {
		const selected = "volume.kubernetes.io/selected-node"
		w.do(201, "POST", classes, `{metadata: {name: other}, provisioner: example.com/other, volumeBindingMode: WaitForFirstConsumer}`)
		w.do(201, "POST", claims, claim("data", "storageClassName: other"))
		w.do(201, "POST", pods, `{metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}`)
		w.expect("node-1", claims+"/data", "metadata", "annotations", selected)
		w.expect("", pods+"/p", "spec", "nodeName")
		w.do(200, "PATCH", "/api/v1/nodes/node-1", `{spec: {unschedulable: true}}`)
		w.do(200, "PATCH", claims+"/data", `{metadata: {annotations: {`+selected+`: null}}}`)
		w.expect("node-2", claims+"/data", "metadata", "annotations", selected)
		w.do(201, "POST", volumes, `{metadata: {name: made}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi},
  storageClassName: other, hostPath: {path: /v}, claimRef: {namespace: default, name: data}}}`)
		w.expect("node-2", pods+"/p", "spec", "nodeName")
	})
}
