package workloads_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func startAs(t *testing.T, name string, from *client) *client {
	t.Helper()
	config := apiserver.Config{EmulatedVersion: name}
	if from != nil {
		config.Snapshot = from.server.Snapshot()
	}
	return start(t, config, workloads.Options{})
}

func causes(refusal rule.Value) string {
	return strings.Join(refusal.At("details", "causes").Strings("field"), " ")
}

func TestEachReleaseHasItsOwnRules(t *testing.T) {
	const (
		containers = `containers: [{name: c, image: i}]`
		policies   = "/apis/networking.k8s.io/v1/namespaces/default/networkpolicies"
	)
	clients := map[string]*client{}
	for _, release := range []string{"1.34", "1.35", "1.36", "1.37"} {
		clients[release] = startAs(t, release, nil)
	}
	for _, tc := range []struct {
		name, path, body string
		causes           [4]string // in each release
	}{
		{
			"a gated field is dropped, and then checked", core + "pods", `{metadata: {name: p}, spec: {hostnameOverride: A_, ` + containers + `}}`,
			[4]string{"", "spec.hostnameOverride", "spec.hostnameOverride", "spec.hostnameOverride"},
		},
		{
			"a Service's name may start with a digit", core + "services", `{metadata: {name: 1a}, spec: {clusterIP: None}}`,
			[4]string{"metadata.name", "metadata.name", "", ""},
		},
		{
			"a range may not be ambiguous", policies, `{metadata: {name: p}, spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.1/8}}]}]}}`,
			[4]string{"", "", "spec.egress[0].to[0].ipBlock.cidr", "spec.egress[0].to[0].ipBlock.cidr"},
		},
		{
			"a static Pod is refused each claim, and a cause is listed once", core + "pods",
			`{metadata: {name: p, annotations: {kubernetes.io/config.mirror: a}}, spec: {nodeName: a, resourceClaims: [{name: a}, {name: b}], ` + containers + `}}`,
			[4]string{"[] []", "[]", "[]", "[]"},
		},
		{
			"an owner's error has its index", core + "configmaps", `{metadata: {name: c, ownerReferences: [{apiVersion: v1, kind: Pod, name: p}]}}`,
			[4]string{"metadata.ownerReferences.uid", "metadata.ownerReferences[0].uid", "metadata.ownerReferences[0].uid", "metadata.ownerReferences[0].uid"},
		},
	} {
		for i, want := range tc.causes {
			release := fmt.Sprint("1.", 34+i)
			code, answer := clients[release].do("POST", tc.path+"?dryRun=All", tc.body)
			if got := causes(answer); got != want || (code == 201) != (want == "") {
				t.Errorf("%s: in %s got %d with the causes %q, want %q", tc.name, release, code, got, want)
			}
		}
	}
}

func TestAnAmbiguousRangeThatIsStoredMayStay(t *testing.T) {
	const policies = "/apis/networking.k8s.io/v1/namespaces/default/networkpolicies"
	old := startAs(t, "1.35", nil)
	old.want(201, "POST", policies, `{metadata: {name: p}, spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.1/8}}]}]}}`)
	c := startAs(t, "1.36", old)
	c.want(200, "PATCH", policies+"/p", `{metadata: {labels: {a: b}}}`)
	c.want(422, "PATCH", policies+"/p", `{spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.2/8}}]}]}}`)
}

func TestAReplicationControllerWarnsOfTheTemplateThatIsReplaced(t *testing.T) {
	const path = core + "replicationcontrollers"
	c := startAs(t, "1.34", nil)
	c.want(201, "POST", path, `{metadata: {name: r}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}`)
	for _, step := range []struct{ seconds, warnings int }{{-1, 0}, {1, 1}} {
		answer := c.server.Want(200, "PATCH", path+"/r", fmt.Sprintf(`{spec: {template: {spec: {terminationGracePeriodSeconds: %d}}}}`, step.seconds))
		if got := answer.Header.Values("Warning"); len(got) != step.warnings {
			t.Errorf("a period of %d brings the warnings %q, want %d", step.seconds, got, step.warnings)
		}
	}
}

func TestAJobWithASuccessPolicyCompletesOnlyByIt(t *testing.T) {
	const jobs = "/apis/batch/v1/namespaces/default/jobs"
	c := startAs(t, "1.34", nil)
	c.want(201, "POST", jobs, `{metadata: {name: j}, spec: {completionMode: Indexed, completions: 2, successPolicy: {rules: [{succeededCount: 1}]},
		template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}`)
	refusal := c.want(422, "PATCH", jobs+"/j/status",
		`{status: {conditions: [{type: Complete, status: "True"}], startTime: "2020-01-01T00:00:00Z", completionTime: "2020-01-01T00:00:00Z"}}`)
	if got, want := causes(refusal), "status.conditions status.conditions"; got != want {
		t.Errorf("the causes are %q, want %q", got, want)
	}
}

func TestGatesSpareWhatTheStoredObjectUses(t *testing.T) {
	gates := declare.Gates{declare.OnSince(36, "items.a|b.*.new", "other")}.Under("spec")
	const sent, dropped = `{"spec":{"items":[{"a":{"x":{"new":1,"old":2}}},{"b":{"y":{"new":1}}}]}}`, `{"spec":{"items":[{"a":{"x":{"old":2}}},{"b":{"y":{}}}]}}`
	for _, tc := range []struct {
		minor     int
		old, want string
	}{{35, `{}`, dropped}, {36, `{}`, sent}, {35, `{"spec":{"other":true}}`, sent}} {
		r := &kind.Request{Release: release.Release{Minor: tc.minor}}
		r.Object, _ = jsonx.DecodeObject([]byte(sent))
		r.OldObject, _ = jsonx.DecodeObject([]byte(tc.old))
		gates.Drop(r)
		if got := string(jsonx.Append(nil, r.Object)); got != tc.want {
			t.Errorf("in 1.%d, over %s: got %s, want %s", tc.minor, tc.old, got, tc.want)
		}
	}
}
