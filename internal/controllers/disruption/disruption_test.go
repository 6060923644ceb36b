package disruption_test

import (
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/disruption"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const (
	budgets = "/apis/policy/v1/namespaces/default/poddisruptionbudgets"
	numbers = "{.status.currentHealthy} of {.status.expectedPods}, needs {.status.desiredHealthy}, allows {.status.disruptionsAllowed}: {.status.conditions[*].reason}"
)

func addReadyPods(c *clustertest.Cluster, owner string, names ...string) {
	for _, name := range names {
		c.Create(clustertest.Pods, `{metadata: {name: `+name+`, labels: {app: a}, ownerReferences: [`+owner+`]}, spec: {containers: [{name: c, image: i}]}}`)
		c.Merge(clustertest.Pods+name+"/status", `{status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`)
	}
}

func TestAnEvictionThatDoesNotHappenIsGivenBack(t *testing.T) {
	clustertest.RunPart(t, disruption.Part(), func(_ *testing.T, c *clustertest.Cluster) {
		c.Create(budgets, `{metadata: {name: b}, spec: {minAvailable: 1, selector: {matchLabels: {app: a}}}}`)
		addReadyPods(c, "", "p", "q")
		c.Expect(budgets, numbers, "2 of 2, needs 1, allows 1: SufficientPods")
		c.Merge(budgets+"/b/status", `{status: {disruptedPods: {p: "2000-01-01T00:00:00Z", gone: "2000-01-01T00:00:00Z"}}}`)
		c.Merge(clustertest.Pods+"p/status", `{status: {conditions: [{type: Ready, status: "True"}, {type: DisruptionTarget, status: "True", lastTransitionTime: "2000-01-01T00:00:00Z"}]}}`)
		c.Outage(119 * time.Second)
		c.Expect(budgets, numbers+" {.status.disruptedPods}", `1 of 2, needs 1, allows 0: InsufficientPods {"p":"2000-01-01T00:00:00Z"}`)
		c.Expect(clustertest.Pods+"p", "{.status.conditions[*].status}", "True True")
		c.Sleep(time.Second)
		c.Expect(budgets, numbers+"{.status.disruptedPods}", "2 of 2, needs 1, allows 1: SufficientPods")
		c.Expect(clustertest.Pods+"p", "{.status.conditions[*].status}", "True False")
		c.Merge(clustertest.Pods+"p", `{metadata: {labels: {app: other}}}`)
		c.Expect(budgets, numbers, "1 of 1, needs 1, allows 0: InsufficientPods")
	})
}

func TestAReplacementDoesNotInheritAnEviction(t *testing.T) {
	clustertest.RunPart(t, disruption.Part(), func(_ *testing.T, c *clustertest.Cluster) {
		c.Create(budgets, `{metadata: {name: b}, spec: {minAvailable: 1, selector: {matchLabels: {app: a}}}}`)
		c.Create(clustertest.Pods, `{metadata: {name: pending, labels: {app: a}}, spec: {containers: [{name: c, image: i}]}}`)
		c.Sleep(time.Second)
		addReadyPods(c, "", "newer", "other")
		c.Merge(budgets+"/b/status", `{status: {disruptedPods: {pending: "2000-01-01T00:00:00Z", newer: "2000-01-01T00:00:00Z"}}}`)
		c.Expect(budgets, numbers+"{.status.disruptedPods}", "2 of 3, needs 1, allows 1: SufficientPods")
	})
}

func TestABudgetFollowsTheScaleOfACustomOwner(t *testing.T) {
	const herds = "/apis/example.com/v1/namespaces/default/herds"
	clustertest.RunPart(t, disruption.Part(), func(_ *testing.T, c *clustertest.Cluster) {
		c.Create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", `{metadata: {name: herds.example.com}, spec: {
			group: example.com, scope: Namespaced, names: {kind: Herd, plural: herds}, versions: [{name: v1, served: true, storage: true,
			schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}},
			subresources: {scale: {specReplicasPath: .spec.herd.size, statusReplicasPath: .status.size}}}]}}`)
		c.Create(herds, `{apiVersion: example.com/v1, kind: Herd, metadata: {name: h}, spec: {herd: {size: 3}}}`)
		uid := jsonx.String(c.Items(herds)[0], "metadata", "uid")
		addReadyPods(c, `{apiVersion: example.com/v1, kind: Herd, name: h, controller: true, uid: `+uid+`}`, "p", "q", "r")
		c.Create(budgets, `{metadata: {name: b}, spec: {maxUnavailable: 34%, selector: {}}}`)
		c.Expect(budgets, numbers, "3 of 3, needs 1, allows 2: SufficientPods")
		c.Merge(herds+"/h", `{spec: {herd: {size: 10}}}`)
		c.Expect(budgets, numbers, "3 of 10, needs 6, allows 0: InsufficientPods")
		c.Merge(herds+"/h", `{spec: {herd: null}}`)
		c.Expect(budgets, numbers, "3 of 10, needs 6, allows 0: SyncFailed")
	})
}
