package endpoints_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/endpoints"
	"github.com/coracle-k8s/coracle/internal/testkit/parttest"
)

const (
	services     = "/api/v1/namespaces/default/services"
	allEndpoints = "/api/v1/namespaces/default/endpoints"
	theSlices    = "/apis/discovery.k8s.io/v1/namespaces/default/endpointslices?labelSelector=kubernetes.io/service-name%3Ds"
)

func run(t *testing.T, spec string, test func(t *testing.T, s *parttest.Server)) {
	parttest.Run(t, endpoints.Part(), func(t *testing.T, s *parttest.Server) {
		s.Write("POST", "/api/v1/nodes", `{metadata: {name: a, labels: {topology.kubernetes.io/zone: east}}}`)
		s.Write("POST", services, `{metadata: {name: s}, spec: {`+spec+`}}`)
		test(t, s)
	})
}

func addPod(s *parttest.Server, name, ips string) {
	s.Want(201, "POST", parttest.Pods, `{metadata: {name: `+name+`, labels: {app: a}}, spec: {nodeName: a, containers: [{name: c, image: i}]}}`)
	s.Want(200, "PATCH", parttest.Pods+"/"+name+"/status", `{status: {phase: Running, podIPs: [`+ips+`], conditions: [{type: Ready, status: "True"}]}}`)
}

func TestASliceHoldsAHundredAndAChangeWritesOne(t *testing.T) {
	run(t, `selector: {app: a}, ports: [{port: 80}]`, func(t *testing.T, s *parttest.Server) {
		for i := range 210 {
			addPod(s, fmt.Sprint("p", i), fmt.Sprintf("{ip: 10.1.0.%d}", i+1))
		}
		s.Pass(0)
		before, total := s.Items(theSlices), 0
		for _, slice := range before {
			n := len(jsonx.List(slice, "endpoints"))
			total += n
			if n > 100 {
				t.Errorf("a slice has %d endpoints", n)
			}
		}
		s.Restart(0)
		s.Write("DELETE", parttest.Pods+"/p7", "")
		changed := slices.DeleteFunc(s.Items(theSlices), func(slice kind.Object) bool {
			return slices.ContainsFunc(before, func(old kind.Object) bool { return jsonx.Equal(old, slice) })
		})
		if total != 210 || len(before) != 3 || len(changed) != 1 {
			t.Errorf("%d slices have %d endpoints, and %d changed; want 3, 210 and 1", len(before), total, len(changed))
		}
	})
}

func TestTheSlicesFollowTheZoneAndAreRestored(t *testing.T) {
	run(t, `selector: {app: a}, clusterIP: None, trafficDistribution: PreferClose`, func(_ *testing.T, s *parttest.Server) {
		const shown = "{.endpoints[*].addresses[0]} {.endpoints[*].zone} {.endpoints[*].hints.forZones[0].name}"
		addPod(s, "p", `{ip: "fd00::1"}, {ip: 10.1.0.1}`)
		s.Write("PATCH", "/api/v1/nodes/a", `{metadata: {labels: {topology.kubernetes.io/zone: west}}}`)
		s.Expect(theSlices, shown, "10.1.0.1 west west")
		s.Write("DELETE", theSlices, "")
		s.Write("DELETE", allEndpoints+"/s", "")
		s.Expect(theSlices, shown, "10.1.0.1 west west")
		s.Expect(allEndpoints+"/s", "{.subsets[*].addresses[*].ip}", "10.1.0.1")
		s.Write("DELETE", services+"/s", "")
		s.Expect(theSlices, shown, "")
		s.Expect(allEndpoints, "{.metadata.name}", "kubernetes")
	})
}

func TestEndpointsMayComeBeforeTheirService(t *testing.T) {
	run(t, `ports: [{port: 80}]`, func(_ *testing.T, s *parttest.Server) {
		s.Write("DELETE", services+"/s", "")
		s.Write("POST", allEndpoints, `{metadata: {name: s}, subsets: [{addresses: [{ip: 10.1.0.1}], notReadyAddresses: [{ip: 10.1.0.2}], ports: [{port: 81}]}]}`)
		s.Restart(0)
		s.Expect(theSlices, "{.metadata.name}", "")
		s.Write("POST", services, `{metadata: {name: s}, spec: {ports: [{port: 80}]}}`)
		s.Expect(theSlices, "{.ports[*].port} {.endpoints[*].conditions.ready}", "81 true false")
	})
}
