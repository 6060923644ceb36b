package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestCost(t *testing.T) {
	crd := func(rule string) string {
		return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  versions:
  - name: v1
    schema: {openAPIV3Schema: {type: object, properties: {ids: {type: array, items: {type: integer}, x-kubernetes-validations: [{rule: %q}]}}}}
`, rule)
	}
	for _, tc := range []struct {
		name, input string
		code        int
		want        string
	}{
		{"a rule that fits", crd("self.all(a, a > 0)"), 0, "78.6%   7864317  ids    self.all(a, a > 0)"},
		{"a bound is suggested", crd("self.all(a, self.exists_one(b, a == b))"), 1, "fits with maxItems: 1580 on ids (unbounded)"},
		{"no bound helps", crd("string(self[0]).contains('1')"), 1, "no bound helps"},
		{"a rule that does not compile", crd("self.a"), 1, "compilation failed"},
		{"a rule stays on its line", crd("true\n// \x1b[2J"), 0, "true // [2J\n"},
		{"no CRD", "apiVersion: v1\nkind: Secret", 2, "there is no CustomResourceDefinition"},
		{"no YAML", "a: [", 2, "<stdin>"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var out strings.Builder
			root := newRootCommand()
			root.SetArgs([]string{"cost", "-"})
			root.SetIn(strings.NewReader(tc.input))
			root.SetOut(&out)
			if code := report(&out, root.ExecuteContext(t.Context())); code != tc.code || !strings.Contains(out.String(), tc.want) {
				t.Errorf("got exit code %d and\n%s\nwant %d and %q", code, &out, tc.code, tc.want)
			}
		})
	}
}
