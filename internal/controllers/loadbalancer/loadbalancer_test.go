package loadbalancer_test

import (
	"fmt"
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/loadbalancer"
	"github.com/coracle-k8s/coracle/internal/testkit/parttest"
)

const (
	services = "/api/v1/namespaces/default/services"
	shown    = "{.status.loadBalancer.ingress[*].ip}"
)

func service(name, more string) string {
	return `{metadata: {name: ` + name + `}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80}], ` + more + `}}`
}

func addressOf(service map[string]any) string {
	for _, ingress := range jsonx.Maps(service, "status", "loadBalancer", "ingress") {
		return jsonx.String(ingress, "ip")
	}
	return ""
}

func TestAddressesAreDistinctAndStable(t *testing.T) {
	parttest.Run(t, loadbalancer.Part(), func(t *testing.T, s *parttest.Server) {
		for i := range 100 {
			s.Want(201, "POST", services, service(fmt.Sprint("s", i), ""))
		}
		s.Pass(0)
		before, seen := s.Items(services), map[string]bool{}
		s.Restart(0)
		for i, service := range s.Items(services) {
			if seen[addressOf(service)] || !jsonx.Equal(service, before[i]) { // the first is the server's own, without an address
				t.Fatalf("%v has an address that is taken, or has changed", service)
			}
			seen[addressOf(service)] = true
		}
		s.Write("PATCH", services+"/s0", `{spec: {type: ClusterIP}}`)
		s.Expect(services+"/s0", shown, "")
	})
}

func TestTheWorkOfOthersIsLeftAlone(t *testing.T) {
	parttest.Run(t, loadbalancer.Part(), func(_ *testing.T, s *parttest.Server) {
		s.Write("POST", services, service("classy", "loadBalancerClass: example.com/own"))
		s.Expect(services+"/classy", shown, "")
		s.Write("POST", services, service("plain", ""))
		s.Write("PATCH", services+"/plain/status", `{status: {loadBalancer: {ingress: [{ip: 10.9.9.9}]}}}`)
		s.Expect(services+"/plain", shown, "10.9.9.9")
	})
}

// Two replicas can give one address to two Services at the same moment.
func TestTheLaterOfTwoHoldersGetsAnotherAddress(t *testing.T) {
	parttest.Run(t, loadbalancer.Part(), func(t *testing.T, s *parttest.Server) {
		s.Write("POST", services, service("first", ""))
		s.Write("POST", services, service("second", ""))
		taken := addressOf(s.Items(services + "/first")[0])
		s.Write("PATCH", services+"/second/status?fieldManager=cloud-controller-manager", `{status: {loadBalancer: {ingress: [{ip: `+taken+`}]}}}`)
		s.Expect(services+"/first", shown, taken)
		if got := addressOf(s.Items(services + "/second")[0]); got == taken || got == "" {
			t.Errorf("the second Service has %q, and the first %q", got, taken)
		}
	})
}
