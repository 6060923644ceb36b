package kubelet_test

import (
	"context"
	"net"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

func TestASimulatedAddressIsNeverDialled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var config apiserver.Config
		config.RouteToEndpoints = true
		config.Dial = func(_ context.Context, _, address string) (net.Conn, error) {
			t.Errorf("dialled %s", address)
			return nil, net.ErrClosed
		}
		c := clustertest.Start(t, 1, config)
		c.CreatePod("hook", "run", "")
		c.CreatePod("host", "run", "hostNetwork: true")
		for _, name := range []string{"hook", "host"} {
			c.Create(clustertest.Default+"services", "{metadata: {name: "+name+"}, spec: {selector: {app: "+name+"}, ports: [{port: 443}]}}")
			const hooks = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/"
			c.Create(hooks, `{metadata: {name: w}, webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1],
  clientConfig: {service: {namespace: default, name: `+name+`}}, rules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE]}]}]}`)
			if answer := c.Want(500, "POST", clustertest.Default+"secrets", "{metadata: {name: s}}"); !strings.Contains(answer.Text, "has no address") {
				t.Errorf("a call of the Service %s gave %s", name, answer.Text)
			}
			c.Delete(hooks + "w")
		}
	})
}
