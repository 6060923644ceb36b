package policy_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// mutating returns a policy for ConfigMaps with its binding. An expression that starts with Object is an apply configuration.
func mutating(spec string, expressions ...string) string {
	var mutations []string
	for _, e := range expressions {
		form := "{patchType: JSONPatch, jsonPatch: {expression: %q}}"
		if strings.HasPrefix(e, "Object") {
			form = "{patchType: ApplyConfiguration, applyConfiguration: {expression: %q}}"
		}
		mutations = append(mutations, fmt.Sprintf(form, e))
	}
	return fmt.Sprintf("%skind: MutatingAdmissionPolicy\nmetadata: {name: p}\nspec: {%s, %s, mutations: [%s]}\n---\n"+
		"%[1]skind: MutatingAdmissionPolicyBinding\nmetadata: {name: b}\nspec: {policyName: p}", group, configMaps, spec, strings.Join(mutations, ", "))
}

func TestMutations(t *testing.T) {
	const once, appendX = "reinvocationPolicy: Never", "Object{data: {'a': object.data.a + 'x'}}"
	doubled := "[1]" + strings.Repeat(".map(x, [x, x])", 30)
	for _, tc := range []struct{ name, policy, want string }{
		{"each sees the last", mutating(once, appendX, "[JSONPatch{op: 'move', from: '/data/a', path: '/data/b'}]"), `{"b":"1x"}`},
		{"a second round", mutating("reinvocationPolicy: IfNeeded", appendX), `{"a":"1xx","b":"2"}`},
		{"a failed test skips its patch", mutating(once, "[JSONPatch{op: 'remove', path: '/data/b'}, JSONPatch{op: 'test', path: '/data/a', value: '2'}]"), `{"a":"1","b":"2"}`},
		{"Ignore skips one mutation", mutating(once+", failurePolicy: Ignore", "Object{data: {'a': object.x}}", appendX), `{"a":"1x","b":"2"}`},
		{"an unknown field refuses", mutating(once, "Object{other: 1}"), ".other: field not declared in schema"},
		{"a vast value is not written out", mutating(once, "[JSONPatch{op: 'add', path: '/data', value: "+doubled+"}]"), "larger than an object can be"},
		{"an object cannot grow without end", mutating(once, grow(8)...), "has made the object larger"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var got string
			seen := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
				if r.Resource.Resource == "configmaps" && r.Namespace != "kube-system" {
					got = string(jsonx.Append(nil, r.Object["data"]))
				}
				return nil
			})
			apply := servertest.Start(t, apiserver.Config{EmulatedVersion: "1.36", Admission: []admission.Plugin{seen}}).ApplyText
			if err := apply(tc.policy); err != nil {
				t.Fatal(err)
			}
			if err := apply(subject); err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, tc.want) {
				t.Errorf("got %.300s, want %s", got, tc.want)
			}
		})
	}
}

// grow returns mutations that make a value of two million bytes, and then copy it some times.
func grow(copies int) []string {
	expressions := []string{"Object{data: {'a': 'xx'" + strings.Repeat(".replace('x', 'xxxxxxxxxx')", 6) + "}}"}
	for i := range copies {
		expressions = append(expressions, fmt.Sprintf("[JSONPatch{op: 'copy', from: '/data/a', path: '/data/%d'}]", i))
	}
	return expressions
}
