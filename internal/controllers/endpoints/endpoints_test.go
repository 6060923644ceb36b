package endpoints_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/endpoints"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const (
	services     = "/api/v1/namespaces/default/services"
	allEndpoints = "/api/v1/namespaces/default/endpoints"
	theSlices    = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices?labelSelector=kubernetes.io/service-name%3Ds"
)

func run(t *testing.T, spec string, test func(t *testing.T, c *clustertest.Cluster)) {
	clustertest.RunPart(t, endpoints.Part(), func(t *testing.T, c *clustertest.Cluster) {
		c.Create("/api/v1/nodes", `{metadata: {name: a, labels: {topology.kubernetes.io/zone: east}}}`)
		c.Create(services, `{metadata: {name: s}, spec: {`+spec+`}}`)
		test(t, c)
	})
}

func addPod(c *clustertest.Cluster, name, ips string) {
	c.Want(201, "POST", clustertest.Default+"pods", `{metadata: {name: `+name+`, labels: {app: a}}, spec: {nodeName: a, containers: [{name: c, image: i}]}}`)
	c.Want(200, "PATCH", clustertest.Pods+name+"/status", `{status: {phase: Running, podIPs: [`+ips+`], conditions: [{type: Ready, status: "True"}]}}`)
}

func TestASliceHoldsAHundredAndAChangeWritesOne(t *testing.T) {
	run(t, `selector: {app: a}, ports: [{port: 80}]`, func(t *testing.T, c *clustertest.Cluster) {
		for i := range 210 {
			addPod(c, fmt.Sprint("p", i), fmt.Sprintf("{ip: 10.1.0.%d}", i+1))
		}
		c.Sleep(0)
		before, total := c.Items(theSlices), 0
		for _, slice := range before {
			n := len(jsonx.List(slice, "endpoints"))
			total += n
			if n > 100 {
				t.Errorf("a slice has %d endpoints", n)
			}
		}
		c.Outage(0)
		c.Delete(clustertest.Pods + "p7")
		changed := slices.DeleteFunc(c.Items(theSlices), func(slice kind.Object) bool {
			return slices.ContainsFunc(before, func(old kind.Object) bool { return jsonx.Equal(old, slice) })
		})
		if total != 210 || len(before) != 3 || len(changed) != 1 {
			t.Errorf("%d slices have %d endpoints, and %d changed; want 3, 210 and 1", len(before), total, len(changed))
		}
	})
}

func TestTheSlicesFollowTheZoneAndAreRestored(t *testing.T) {
	run(t, `selector: {app: a}, clusterIP: None, trafficDistribution: PreferClose`, func(_ *testing.T, c *clustertest.Cluster) {
		const shown = "{.endpoints[*].addresses[0]} {.endpoints[*].zone} {.endpoints[*].hints.forZones[0].name}"
		addPod(c, "p", `{ip: "fd00::1"}, {ip: 10.1.0.1}`)
		c.Merge("/api/v1/nodes/a", `{metadata: {labels: {topology.kubernetes.io/zone: west}}}`)
		c.Expect(theSlices, shown, "10.1.0.1 west west")
		c.Delete(theSlices)
		c.Delete(allEndpoints + "/s")
		c.Expect(theSlices, shown, "10.1.0.1 west west")
		c.Expect(allEndpoints+"/s", "{.subsets[*].addresses[*].ip}", "10.1.0.1")
		c.Delete(services + "/s")
		c.Expect(theSlices, shown, "")
		c.Expect(allEndpoints, "{.metadata.name}", "kubernetes")
	})
}

func TestEndpointsMayComeBeforeTheirService(t *testing.T) {
	run(t, `ports: [{port: 80}]`, func(_ *testing.T, c *clustertest.Cluster) {
		c.Delete(services + "/s")
		c.Create(allEndpoints, `{metadata: {name: s}, subsets: [{addresses: [{ip: 10.1.0.1}], notReadyAddresses: [{ip: 10.1.0.2}], ports: [{port: 81}]}]}`)
		c.Outage(0)
		c.Expect(theSlices, "{.metadata.name}", "")
		c.Create(services, `{metadata: {name: s}, spec: {ports: [{port: 80}]}}`)
		c.Expect(theSlices, "{.ports[*].port} {.endpoints[*].conditions.ready}", "81 true false")
	})
}
