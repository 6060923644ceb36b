package disruption_test

import (
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/disruption"
	"github.com/coracle-k8s/coracle/internal/testkit/parttest"
)

const (
	budgets = "/apis/policy/v1/namespaces/default/poddisruptionbudgets"
	numbers = "{.status.currentHealthy} of {.status.expectedPods}, needs {.status.desiredHealthy}, allows {.status.disruptionsAllowed}: {.status.conditions[*].reason}"
)

func addReadyPods(s *parttest.Server, owner string, names ...string) {
	for _, name := range names {
		s.Write("POST", parttest.Pods, `{metadata: {name: `+name+`, labels: {app: a}, ownerReferences: [`+owner+`]}, spec: {containers: [{name: c, image: i}]}}`)
		s.Write("PATCH", parttest.Pods+"/"+name+"/status", `{status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`)
	}
}

func TestAnEvictionThatDoesNotHappenIsGivenBack(t *testing.T) {
	parttest.Run(t, disruption.Part(), func(_ *testing.T, s *parttest.Server) {
		s.Write("POST", budgets, `{metadata: {name: b}, spec: {minAvailable: 1, selector: {matchLabels: {app: a}}}}`)
		addReadyPods(s, "", "p", "q")
		s.Expect(budgets, numbers, "2 of 2, needs 1, allows 1: SufficientPods")
		s.Write("PATCH", budgets+"/b/status", `{status: {disruptedPods: {p: "2000-01-01T00:00:00Z", gone: "2000-01-01T00:00:00Z"}}}`)
		s.Write("PATCH", parttest.Pods+"/p/status", `{status: {conditions: [{type: Ready, status: "True"}, {type: DisruptionTarget, status: "True", lastTransitionTime: "2000-01-01T00:00:00Z"}]}}`)
		s.Restart(119 * time.Second)
		s.Expect(budgets, numbers+" {.status.disruptedPods}", `1 of 2, needs 1, allows 0: InsufficientPods {"p":"2000-01-01T00:00:00Z"}`)
		s.Expect(parttest.Pods+"/p", "{.status.conditions[*].status}", "True True")
		s.Pass(time.Second)
		s.Expect(budgets, numbers+"{.status.disruptedPods}", "2 of 2, needs 1, allows 1: SufficientPods")
		s.Expect(parttest.Pods+"/p", "{.status.conditions[*].status}", "True False")
		s.Write("PATCH", parttest.Pods+"/p", `{metadata: {labels: {app: other}}}`)
		s.Expect(budgets, numbers, "1 of 1, needs 1, allows 0: InsufficientPods")
	})
}

func TestABudgetFollowsTheScaleOfACustomOwner(t *testing.T) {
	const herds = "/apis/example.com/v1/namespaces/default/herds"
	parttest.Run(t, disruption.Part(), func(_ *testing.T, s *parttest.Server) {
		s.Write("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", `{metadata: {name: herds.example.com}, spec: {
			group: example.com, scope: Namespaced, names: {kind: Herd, plural: herds}, versions: [{name: v1, served: true, storage: true,
			schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}},
			subresources: {scale: {specReplicasPath: .spec.herd.size, statusReplicasPath: .status.size}}}]}}`)
		s.Write("POST", herds, `{apiVersion: example.com/v1, kind: Herd, metadata: {name: h}, spec: {herd: {size: 3}}}`)
		uid := jsonx.String(s.Items(herds)[0], "metadata", "uid")
		addReadyPods(s, `{apiVersion: example.com/v1, kind: Herd, name: h, controller: true, uid: `+uid+`}`, "p", "q", "r")
		s.Write("POST", budgets, `{metadata: {name: b}, spec: {maxUnavailable: 34%, selector: {}}}`)
		s.Expect(budgets, numbers, "3 of 3, needs 1, allows 2: SufficientPods")
		s.Write("PATCH", herds+"/h", `{spec: {herd: {size: 10}}}`)
		s.Expect(budgets, numbers, "3 of 10, needs 6, allows 0: InsufficientPods")
		s.Write("PATCH", herds+"/h", `{spec: {herd: null}}`)
		s.Expect(budgets, numbers, "3 of 10, needs 6, allows 0: SyncFailed")
	})
}
