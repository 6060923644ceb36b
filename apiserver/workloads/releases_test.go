package workloads_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func startAs(t *testing.T, version string, from *apiserver.Snapshot) *servertest.Server {
	return servertest.Start(t, apiserver.Config{
		EmulatedVersion: version, Snapshot: from, Kinds: workloads.Kinds(workloads.Options{}), DisablePlugins: []string{"ServiceAccount"},
	})
}

func TestFieldsAndRolesFollowTheRelease(t *testing.T) {
	const driver, role = `{metadata: {name: a}, spec: {tokenRequests: [{audience: a}], serviceAccountTokenInSecrets: true}}`,
		"/apis/rbac.authorization.k8s.io/v1/clusterroles/system:cluster-trust-bundle-discovery"
	for version, want := range map[string][2]int{"1.34": {400, 404}, "1.36": {201, 404}, "1.37": {201, 200}} {
		s := startAs(t, version, nil)
		s.Want(want[0], "POST", "/apis/storage.k8s.io/v1/csidrivers?fieldValidation=Strict", driver)
		s.Want(want[1], "GET", role, "")
		startAs(t, "", s.Snapshot()).Want(want[1], "GET", role, "") // a fork keeps the release
	}
}

func TestGoingBackKeepsLaterFields(t *testing.T) {
	const (
		templates              = "/api/v1/namespaces/default/podtemplates"
		mergePatch, applyPatch = "application/merge-patch+json", "application/apply-patch+yaml"
	)
	template := func(source string) string {
		return `{apiVersion: v1, kind: PodTemplate, metadata: {name: a, finalizers: [a.io/b]}, template: {spec: {containers: [{name: a, image: a}],
			volumes: [{name: v, projected: {sources: [{podCertificate: {signerName: a.io/b, credentialBundlePath: p, ` + source + `}}]}}]}}}`
	}
	later := startAs(t, "1.37", nil)
	later.Want(201, "PATCH", templates+"/a?fieldManager=m", template(`keyType: ED25519, userAnnotations: {a.io/k: kept}`), "Content-Type", applyPatch)

	earlier := startAs(t, "1.34", later.Snapshot())
	kept := func(after string, answer servertest.Answer) {
		t.Helper()
		if text := string(jsonx.Append(nil, answer.Object()["template"])); !strings.Contains(text, `"userAnnotations":{"a.io/k":"kept"}`) {
			t.Errorf("after %s the template is %s", after, text)
		}
	}
	kept("a patch", earlier.Want(200, "PATCH", templates+"/a?fieldValidation=Strict", `{"template":{"spec":{"hostname":"h"}}}`, "Content-Type", mergePatch))
	kept("an apply", earlier.Want(200, "PATCH", templates+"/a?fieldManager=m", template(`keyType: ED25519`), "Content-Type", applyPatch))
	kept("an update", earlier.Want(200, "PUT", templates+"/a", template(`keyType: RSA4096`)))
	refusal := earlier.Want(400, "PATCH", templates+"/a", `{"template":{"spec":{"volumes":null}}}`, "Content-Type", mergePatch).Object()
	if message := jsonx.String(refusal, "message"); !strings.Contains(message, "template.spec.volumes[0].projected.sources[0].podCertificate.userAnnotations") {
		t.Errorf("the refusal does not name the field: %s", message)
	}
	kept("a deletion", earlier.Want(200, "DELETE", templates+"/a", ""))
	kept("the way forward", startAs(t, "1.37", earlier.Snapshot()).Want(200, "GET", templates+"/a", ""))
}

func TestGoingBackKeepsLaterKinds(t *testing.T) {
	const rules = "/apis/resource.k8s.io/v1/devicetaintrules"
	later := startAs(t, "1.37", nil)
	later.Want(201, "POST", rules, `{metadata: {name: a}, spec: {taint: {key: a.io/b, effect: NoSchedule}}}`)
	var log bytes.Buffer
	earlier := servertest.Start(t, apiserver.Config{
		EmulatedVersion: "1.36", Snapshot: later.Snapshot(), Kinds: workloads.Kinds(workloads.Options{}),
		Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
	earlier.Want(404, "GET", rules, "")
	if !strings.Contains(log.String(), "resource=devicetaintrules.resource.k8s.io objects=1") {
		t.Errorf("the log does not name the hidden objects: %s", &log)
	}
	startAs(t, "1.37", earlier.Snapshot()).Want(200, "GET", rules+"/a", "")
}

func TestALaterDefaultIsNoChange(t *testing.T) {
	const sets = "/apis/apps/v1/namespaces/default/statefulsets"
	earlier := startAs(t, "1.34", nil)
	earlier.Want(201, "POST", sets, `{metadata: {name: a}, spec: {selector: {matchLabels: {a: b}},
		template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}`)
	set := startAs(t, "1.37", earlier.Snapshot()).
		Want(200, "PATCH", sets+"/a", `{"metadata":{"labels":{"c":"d"}}}`, "Content-Type", "application/merge-patch+json").Object()
	if generation, _ := jsonx.Int(set, "metadata", "generation"); generation != 1 || jsonx.Get(set, "spec", "updateStrategy", "rollingUpdate", "maxUnavailable") == nil {
		t.Errorf("the StatefulSet is %v, want generation 1 and the default of maxUnavailable", set)
	}
}
