package policy_test

import (
	"context"
	"maps"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const (
	group      = "apiVersion: admissionregistration.k8s.io/v1\n"
	configMaps = `matchConstraints: {resourceRules: [{operations: ["*"], apiGroups: [""], apiVersions: [v1], resources: [configmaps]}]}`
	withParams = "paramKind: {apiVersion: v1, kind: Secret}, "
	limit      = "apiVersion: v1\nkind: Secret\nmetadata: {name: limit, namespace: default, labels: {most: '1'}}"
	subject    = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, namespace: default}\ndata: {a: '1', b: '2'}"
)

func policy(spec string) string {
	return group + "kind: ValidatingAdmissionPolicy\nmetadata: {name: p}\nspec: {" + configMaps + ", " + spec + "}"
}

func binding(spec string) string {
	return group + "kind: ValidatingAdmissionPolicyBinding\nmetadata: {name: b}\nspec: {policyName: p, " + spec + "}"
}

func TestDecisions(t *testing.T) {
	const deny, never = "validationActions: [Deny]", `validations: [{expression: "false"}]`
	for _, tc := range []struct{ name, policy, binding, want string }{
		{"a true validation admits", `validations: [{expression: "request.name == 'c' && oldObject == null"}]`, deny, ""},
		{"a false one refuses", never, deny, "with binding 'b' denied request: failed expression: false"},
		{"a warning admits", never, "validationActions: [Warn]", ""},
		{"a binding narrows", never, deny + ", matchResources: {objectSelector: {matchLabels: {a: b}}}", ""},
		{"a false condition skips", never + `, matchConditions: [{name: a, expression: "object.x == 1"}, {name: b, expression: "false"}]`, deny, ""},
		{"a broken condition refuses", `validations: [{expression: "true"}], matchConditions: [{name: a, expression: "object.x == 1"}]`, deny, "no such key: x"},
		{"Ignore lets errors pass", `failurePolicy: Ignore, validations: [{expression: "object.x == 1"}]`, deny, ""},
		{"variables are lazy", `variables: [{name: bad, expression: 1/0}, {name: ns, expression: namespaceObject.metadata.name}],
			validations: [{expression: "false", messageExpression: "'not in ' + variables.ns"}]`, deny, "not in default"},
		{"a variable cannot loop", `variables: [{name: a, expression: dyn(variables).a}], validations: [{expression: "variables.a == 1"}]`, deny, "depends on itself"},
		{"parameters are read", withParams + `validations: [{expression: "size(object.data) <= int(params.metadata.labels.most)", message: too many}]`,
			deny + ", paramRef: {selector: {}, parameterNotFoundAction: Allow}", "too many"},
		{"missing parameters refuse", withParams + never, deny + ", paramRef: {name: absent, parameterNotFoundAction: Deny}", "no params found"},
		{"or admit", withParams + never, deny + ", paramRef: {name: absent, parameterNotFoundAction: Allow}", ""},
		{"the authorizer answers", `validations: [{expression: "authorizer.serviceAccount('a', 'b').group('').resource('secrets').check('get').allowed()", message: forbidden to b}]`,
			deny, "forbidden to b"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			apply := servertest.Start(t, apiserver.Config{}).ApplyText
			for _, manifest := range []string{limit, policy(strings.ReplaceAll(tc.policy, "\n\t\t\t", " ")), binding(tc.binding)} {
				if err := apply(manifest); err != nil {
					t.Fatal(err)
				}
			}
			if err := apply(subject); (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
		})
	}
}

func TestAChangeIsInForceAtOnce(t *testing.T) {
	apply := servertest.Start(t, apiserver.Config{}).ApplyText
	for _, expression := range []string{"false", "true", "false"} {
		if err := apply(policy(`validations: [{expression: "`+expression+`"}]`) + "\n---\n" + binding("validationActions: [Deny]")); err != nil {
			t.Fatal(err)
		}
		if err := apply(subject); (err == nil) != (expression == "true") {
			t.Errorf("under the policy %s: got %v", expression, err)
		}
	}
}

func TestAuditAnnotations(t *testing.T) {
	var seen *admission.Request
	apply := servertest.Start(t, apiserver.Config{Admission: []admission.Plugin{admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
		if r.Name == "c" {
			seen = r
		}
		return nil
	})}}).ApplyText
	for _, manifest := range []string{
		policy(`validations: [{expression: "true"}, {expression: "false", message: m}], auditAnnotations: [{key: a, valueExpression: "string(object.data.a)"}, {key: none, valueExpression: "null"}]`),
		binding("validationActions: [Audit]"), subject,
	} {
		if err := apply(manifest); err != nil {
			t.Fatal(err)
		}
	}
	want := map[string]string{
		"p/a": "1",
		"validation.policy.admission.k8s.io/validation_failure": `[{"binding":"b","expressionIndex":1,"message":"m","policy":"p","validationActions":["Audit"]}]`,
	}
	if !maps.Equal(seen.Annotations, want) {
		t.Errorf("got %v, want %v", seen.Annotations, want)
	}
}
