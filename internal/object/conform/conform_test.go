package conform

import (
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

func object(t *testing.T, text string) kind.Object {
	t.Helper()
	if text == "" {
		return nil
	}
	data, _ := yaml.YAMLToJSON([]byte(text))
	o, err := jsonx.DecodeObject(data)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func checker(t *testing.T) Form {
	root, err := schema.Parse([]byte(`{type: object, properties: {
  spec: {type: object, x-kubernetes-validations: [{rule: "self.size != 7"}], properties: {size: {type: integer, maximum: 9, default: 1}}},
  inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true},
  status: {type: object, properties: {size: {type: integer}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	return New(&kind.Version{
		Schema: func() *schema.Schema { return root }, Status: true,
		Scale: &kind.Scale{SpecReplicasPath: ".spec.size", StatusReplicasPath: ".status.size"},
	})
}

func TestValidate(t *testing.T) {
	c := checker(t)
	for _, tc := range []struct {
		name, subresource, object, old string
		fields                         []string
		warnings                       int
	}{
		{name: "a sound object passes", object: `{spec: {size: 1}}`},
		{name: "rules run", object: `{spec: {size: 7}}`, fields: []string{"spec"}},
		{name: "a wrong type keeps rules from running", object: `{spec: {size: a}}`, fields: []string{"spec.size", ".spec.size", "<nil>"}},
		{name: "replicas are not negative", object: `{spec: {size: -1}}`, fields: []string{".spec.size"}},
		{name: "what was as wrong may stay", object: `{spec: {size: 10}}`, old: `{spec: {size: 10}}`},
		{name: "a rule that was broken warns", object: `{spec: {size: 7}}`, old: `{spec: {size: 7}}`, warnings: 1},
		{name: "a status write checks only its replicas", subresource: "status",
			object: `{spec: {size: -1}, status: {size: -1}}`, old: `{spec: {size: -1}}`, fields: []string{".status.size"}},
		{name: "only new plain finalizers warn", object: `{metadata: {finalizers: [a, b, b, x/y, orphan]}}`, old: `{metadata: {finalizers: [a]}}`, warnings: 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := kind.Request{Object: object(t, tc.object), OldObject: object(t, tc.old), Subresource: tc.subresource}
			var fields []string
			for _, err := range c.Validate(t.Context(), &r, nil) {
				fields = append(fields, err.Field)
			}
			if !slices.Equal(fields, tc.fields) || len(r.Warnings) != tc.warnings {
				t.Errorf("Validate(%s) faults %q and warns %q, want %q and %d warnings", tc.object, fields, r.Warnings, tc.fields, tc.warnings)
			}
		})
	}
}

func TestSalvageDropsWhatCoerceRefuses(t *testing.T) {
	const text = `{metadata: {name: w}, spec: {junk: 1}, inner: {apiVersion: v1, kind: 3}}`
	c := checker(t)
	if _, err := c.Prune(object(t, text)); err == nil {
		t.Errorf("Coerce(%s) passes", text)
	}
	got := object(t, text)
	c.Salvage(got)
	if !jsonx.Equal(got, object(t, `{metadata: {name: w}, spec: {size: 1}, inner: {apiVersion: v1}}`)) {
		t.Errorf("Salvage(%s) leaves %v", text, got)
	}
}
