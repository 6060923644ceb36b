package loadbalancer_test

import (
	"fmt"
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/loadbalancer"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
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
	clustertest.RunPart(t, loadbalancer.Part(), func(t *testing.T, c *clustertest.Cluster) {
		for i := range 100 {
			c.Want(201, "POST", services, service(fmt.Sprint("s", i), ""))
		}
		c.Sleep(0)
		before, seen := c.Items(services), map[string]bool{}
		c.Outage(0)
		for i, service := range c.Items(services) {
			if seen[addressOf(service)] || !jsonx.Equal(service, before[i]) { // the first is the server's own, without an address
				t.Fatalf("%v has an address that is taken, or has changed", service)
			}
			seen[addressOf(service)] = true
		}
		c.Merge(services+"/s0", `{spec: {type: ClusterIP}}`)
		c.Expect(services+"/s0", shown, "")
	})
}

func TestTheWorkOfOthersIsLeftAlone(t *testing.T) {
	clustertest.RunPart(t, loadbalancer.Part(), func(_ *testing.T, c *clustertest.Cluster) {
		c.Create(services, service("classy", "loadBalancerClass: example.com/own"))
		c.Expect(services+"/classy", shown, "")
		c.Create(services, service("plain", ""))
		c.Merge(services+"/plain/status", `{status: {loadBalancer: {ingress: [{ip: 10.9.9.9}]}}}`)
		c.Expect(services+"/plain", shown, "10.9.9.9")
	})
}

// Two replicas can give one address to two Services at the same moment.
func TestTheLaterOfTwoHoldersGetsAnotherAddress(t *testing.T) {
	clustertest.RunPart(t, loadbalancer.Part(), func(t *testing.T, c *clustertest.Cluster) {
		c.Create(services, service("first", ""))
		c.Create(services, service("second", ""))
		taken := addressOf(c.Items(services + "/first")[0])
		c.Merge(services+"/second/status?fieldManager=cloud-controller-manager", `{status: {loadBalancer: {ingress: [{ip: `+taken+`}]}}}`)
		c.Expect(services+"/first", shown, taken)
		if got := addressOf(c.Items(services + "/second")[0]); got == taken || got == "" {
			t.Errorf("the second Service has %q, and the first %q", got, taken)
		}
	})
}
