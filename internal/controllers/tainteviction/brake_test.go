package tainteviction_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

// createOwner makes an owner of Pods that tolerate the taint "a" for no time. The fields are further ones of its spec.
func createOwner(c *clustertest.Cluster, resource, fields string) {
	c.Create("/apis/apps/v1/namespaces/default/"+resource, fmt.Sprintf(`{metadata: {name: a}, spec: {%s selector: {matchLabels: {app: a}},
		template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}],
		tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]}}}}`, fields))
}

func TestAnOwnerAndATaintThatEvictsItsPodsSlowDown(t *testing.T) {
	for _, resource := range []string{"deployments", "daemonsets"} {
		t.Run(resource, func(t *testing.T) {
			clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
				c.Patch(clustertest.Nodes+"node-1", "{spec: {taints: [{key: a, effect: NoExecute}]}}")
				createOwner(c, resource, "")
				c.Sleep(20 * time.Minute)
				before, _ := strconv.Atoi(c.Revision())
				c.Sleep(10 * time.Minute)
				if after, _ := strconv.Atoi(c.Revision()); after == before || after > before+100 {
					t.Errorf("there were %d writes in ten minutes, want those of two evictions", after-before)
				}
			})
		})
	}
}

func TestANewTaintClearsAFullNodeAtOnce(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		createOwner(c, "deployments", "replicas: 120,")
		c.Patch(clustertest.Nodes+"node-1", "{spec: {taints: [{key: b, effect: NoExecute}]}}")
		for _, pod := range clustertest.Get[corev1.PodList](c, clustertest.Pods).Items {
			if pod.Spec.NodeName != "" {
				t.Fatalf("%s is still on its node", pod.Name)
			}
		}
	})
}
