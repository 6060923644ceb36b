package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/cmd/coracle/internal/offline"
)

// runValidate runs the command in testdata/validate, and returns all that it printed.
func runValidate(t *testing.T, stdin string, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, aside bytes.Buffer
	root := newRootCommand()
	root.SetArgs(append([]string{"validate"}, args...))
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&aside)
	code = report(&aside, root.ExecuteContext(t.Context()))
	return out.String(), aside.String(), code
}

// TestValidateTranscript plays testdata/validate/transcript.txt: each command after "$ ", then what it prints.
func TestValidateTranscript(t *testing.T) {
	t.Chdir("testdata/validate")
	transcript, err := os.ReadFile("transcript.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range strings.Split(string(transcript), "$ coracle validate")[1:] {
		args, want, _ := strings.Cut(entry, "\n")
		stdout, stderr, code := runValidate(t, "", strings.Fields(args)...)
		if got := stdout + stderr + "exit " + strconv.Itoa(code); got != strings.TrimSpace(want) {
			t.Errorf("coracle validate%s printed\n%s\nwant\n%s", args, got, want)
		}
	}
}

func TestValidateStdinAsJSON(t *testing.T) {
	stdout, _, code := runValidate(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n\"x\\ny\": 1\n", "-o", "json", "-")
	var got offline.Report
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || code != 1 || got.Valid || len(got.Errors) != 1 {
		t.Fatalf("exit %d, %v, with %s", code, err, stdout)
	}
	if line, want := got.Errors[0].String(), `<stdin>:4:1: ConfigMap/a: x\ny: unknown field`; line != want {
		t.Errorf("got %s, want %s", line, want)
	}
}

func TestValidateBuildsKustomizations(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "kustomization.yaml", "resources: [map.yaml]\npatches: [{path: patch.yaml}]\nnamePrefix: B_")
	writeFile(t, "map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a")
	writeFile(t, "patch.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {size: big}}")
	stdout, stderr, code := runValidate(t, "", ".")
	if code != 1 || !strings.HasPrefix(stdout, "map.yaml:4:3: ConfigMap/B_a: metadata.name: Invalid value") || stderr != "1 object checked, 1 error\n" {
		t.Errorf("exit %d with %s%s", code, stdout, stderr)
	}
}

func TestValidateEnforcesTheRulesAmongTheManifests(t *testing.T) {
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: shop},
 spec: {hostPID: true, containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}]}}
---
`
	for want, rules := range map[string]string{
		"":                     `{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`,
		"violates PodSecurity": `{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}`,
		"maximum cpu usage":    `{apiVersion: v1, kind: LimitRange, metadata: {name: a, namespace: shop}, spec: {limits: [{type: Container, max: {cpu: 1}}]}}`,
		"no pods": `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: a},
 spec: {policyName: a, validationActions: [Deny]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: a}, spec: {
 matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]},
 validations: [{expression: "false", message: no pods}]}}`,
	} {
		if stdout, stderr, code := runValidate(t, pod+rules, "-"); (code == 0) != (want == "") || !strings.Contains(stdout, want) {
			t.Errorf("exit %d with %s%s, want %q", code, stdout, stderr, want)
		}
	}
}
