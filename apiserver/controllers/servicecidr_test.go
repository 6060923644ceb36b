package controllers_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/controllers"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const (
	ranges   = "/apis/networking.k8s.io/v1/servicecidrs"
	services = "/api/v1/namespaces/default/services"
)

// pass lets time go by, and the controllers do what has become due.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// The conditions, the ten seconds and the order in which the ranges go are kube-controller-manager's.
func TestAServiceCIDRInUseStays(t *testing.T) {
	const (
		ready = "True  Kubernetes Service CIDR is ready"
		inUse = "False Terminating There are still IPAddresses referencing the ServiceCIDR, please remove them or create a new ServiceCIDR"
	)
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, withWorkloads(controllers.ServiceCIDRs()))
		wantCondition := func(name, want string) {
			t.Helper()
			conditions := jsonx.Maps(settled(s, ranges+"/"+name), "status", "conditions")
			if len(conditions) != 1 {
				t.Fatalf("%s has the conditions %v, want one", name, conditions)
			}
			c := conditions[0]
			if got := jsonx.String(c, "status") + " " + jsonx.String(c, "reason") + " " + jsonx.String(c, "message"); got != want {
				t.Errorf("%s is %q, want %q", name, got, want)
			}
		}
		create := func(name, cidr string) {
			s.Want(201, "POST", ranges, "{metadata: {name: "+name+"}, spec: {cidrs: ["+cidr+"]}}")
			wantCondition(name, ready)
		}
		wantCondition("kubernetes", ready)
		create("wide", "10.9.0.0/24")
		create("narrow", "10.9.0.0/25")
		create("free", "10.8.0.0/24")
		s.Want(201, "POST", services, "{metadata: {name: web}, spec: {clusterIP: 10.9.0.5, ports: [{port: 80}]}}")

		s.Want(200, "DELETE", ranges+"/narrow", "")
		s.Want(200, "DELETE", ranges+"/free", "")
		pass(time.Second)
		s.Want(200, "DELETE", ranges+"/wide", "")
		s.Want(200, "DELETE", ranges+"/kubernetes", "")
		pass(8 * time.Second)
		wantCondition("free", ready)
		pass(time.Hour)
		s.Want(404, "GET", ranges+"/free", "")
		s.Want(404, "GET", ranges+"/narrow", "")
		wantCondition("wide", inUse)
		wantCondition("kubernetes", inUse)

		s.Want(200, "DELETE", services+"/web", "")
		synctest.Wait()
		s.Want(404, "GET", ranges+"/wide", "")
		create("next", "10.0.0.0/16")
		s.Want(404, "GET", ranges+"/kubernetes", "")
	})
}
