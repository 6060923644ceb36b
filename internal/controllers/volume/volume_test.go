package volume_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const (
	pods    = "/api/v1/namespaces/default/pods"
	claims  = "/api/v1/namespaces/default/persistentvolumeclaims"
	volumes = "/api/v1/persistentvolumes"
	classes = "/apis/storage.k8s.io/v1/storageclasses"

	selectedNode = `{.metadata.annotations.volume\.kubernetes\.io/selected-node}`
)

// settle is long enough for the writes to be repeated that have lost a race.
const settle = time.Second

// run starts a test with a cluster that has settled.
func run(t *testing.T, test func(t *testing.T, c *clustertest.Cluster)) {
	clustertest.Run(t, 3, func(t *testing.T, c *clustertest.Cluster) {
		c.Sleep(settle)
		test(t, c)
	})
}

// do sends a request and lets the cluster settle.
func do(c *clustertest.Cluster, code int, method, path, body string) {
	c.Want(code, method, path, body)
	c.Sleep(settle)
}

func claim(name, more string) string {
	return fmt.Sprintf(`{metadata: {name: %s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, %s}}`, name, more)
}

func TestTheStandardClassProvisionsGrowsAndDeletes(t *testing.T) {
	run(t, func(t *testing.T, c *clustertest.Cluster) {
		do(c, 201, "POST", claims, claim("data", ""))
		c.Expect(claims+"/data", "{.status.phase}", "Pending")
		do(c, 201, "POST", pods, `{metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}`)
		c.Expect(claims+"/data", "{.status.phase}", "Bound")
		c.Expect(pods+"/p", "{.status.phase}", "Running")
		c.Expect(claims+"/data", selectedNode, c.Show(pods+"/p", "{.spec.nodeName}"))

		volume := volumes + "/" + c.Show(claims+"/data", "{.spec.volumeName}")
		do(c, 200, "PATCH", claims+"/data", `{spec: {resources: {requests: {storage: 3Gi}}}}`)
		c.Expect(claims+"/data", "{.status.capacity.storage}", "3Gi")
		c.Expect(volume, "{.spec.capacity.storage}", "3Gi")

		do(c, 200, "DELETE", claims+"/data", "")
		c.Expect(volume, "{.status.phase}", "Bound")
		do(c, 200, "DELETE", pods+"/p", "")
		c.Want(404, "GET", volume, "")
	})
}

func TestAnEphemeralVolumeLivesAsLongAsItsPod(t *testing.T) {
	run(t, func(t *testing.T, c *clustertest.Cluster) {
		do(c, 201, "POST", pods, `{metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: v, ephemeral: {volumeClaimTemplate:
  {metadata: {labels: {a: b}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]}}`)
		c.Expect(pods+"/p", "{.status.phase}", "Running")
		c.Expect(claims+"/p-v", "{.metadata.labels.a}", "b")
		volume := volumes + "/" + c.Show(claims+"/p-v", "{.spec.volumeName}")
		do(c, 200, "DELETE", pods+"/p", "")
		c.Want(404, "GET", volume, "")
	})
}

func TestAClaimNamesThePodsThatWaitedForIt(t *testing.T) {
	run(t, func(t *testing.T, c *clustertest.Cluster) {
		for _, name := range []string{"a", "b", "gone"} {
			do(c, 201, "POST", pods, `{metadata: {name: `+name+`}, spec: {nodeSelector: {disk: none},
  containers: [{name: c, image: i}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}`)
		}
		do(c, 200, "DELETE", pods+"/gone", "")
		do(c, 201, "POST", claims, claim("data", ""))
		clustertest.Equal(t, "the claim's Events", c.Events("data"), "WaitForPodScheduled: waiting for pods a,b to be scheduled\n")
	})
}

func TestClaimsThatArriveTogetherGetAVolumeEach(t *testing.T) {
	run(t, func(t *testing.T, c *clustertest.Cluster) {
		const count = 40
		for i := range count {
			c.Want(201, "POST", claims, claim(fmt.Sprint("c", i), `storageClassName: ""`))
			if i > 0 {
				c.Want(201, "POST", volumes, fmt.Sprintf(`{metadata: {name: v%d}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /v}}}`, i))
			}
		}
		c.Sleep(settle)
		bound := 0
		for i := range count {
			name := fmt.Sprint("c", i)
			if c.Show(claims+"/"+name, "{.status.phase}") == "Bound" {
				bound++
				c.Expect(volumes+"/"+c.Show(claims+"/"+name, "{.spec.volumeName}"), "{.spec.claimRef.name}", name)
			}
		}
		if bound != count-1 {
			t.Errorf("%d claims are bound, want %d", bound, count-1)
		}
	})
}

func TestAProvisionerCanAskForAnotherNode(t *testing.T) {
	run(t, func(t *testing.T, c *clustertest.Cluster) {
		do(c, 201, "POST", classes, `{metadata: {name: other}, provisioner: example.com/other, volumeBindingMode: WaitForFirstConsumer}`)
		do(c, 201, "POST", claims, claim("data", "storageClassName: other"))
		do(c, 201, "POST", pods, `{metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}`)
		c.Expect(claims+"/data", selectedNode, "node-1")
		c.Expect(pods+"/p", "{.spec.nodeName}", "")
		do(c, 200, "PATCH", "/api/v1/nodes/node-1", `{spec: {unschedulable: true}}`)
		do(c, 200, "PATCH", claims+"/data", `{metadata: {annotations: {volume.kubernetes.io/selected-node: null}}}`)
		c.Expect(claims+"/data", selectedNode, "node-2")
		do(c, 201, "POST", volumes, `{metadata: {name: made}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi},
  storageClassName: other, hostPath: {path: /v}, claimRef: {namespace: default, name: data}}}`)
		c.Expect(pods+"/p", "{.spec.nodeName}", "node-2")
	})
}
