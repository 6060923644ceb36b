package schema

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

func script(t testing.TB, file string) []map[string]any {
	t.Helper()
	data, err := os.ReadFile("testdata/" + file)
	if err == nil {
		data, err = yaml.YAMLToJSON(data)
	}
	var cases any
	if err == nil {
		cases, err = jsonx.Decode(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return jsonx.Maps(map[string]any{"cases": cases}, "cases")
}

func mustRead(t testing.TB, value map[string]any) *Schema {
	t.Helper()
	s, err := FromValue(value)
	if err != nil {
		t.Fatal(err)
	}
	if !jsonx.Equal(s.Value(), value) {
		t.Errorf("Value() = %v, want the source, %v", s.Value(), value)
	}
	return s
}

func wantErrors[E error](t *testing.T, errs []E, starts []string) {
	t.Helper()
	if !slices.EqualFunc(errs, starts, func(err E, start string) bool { return strings.HasPrefix(err.Error(), start) }) {
		t.Errorf("got the errors\n%q\nwant\n%q", errs, starts)
	}
}

func TestValues(t *testing.T) {
	for _, tc := range script(t, "values.yaml") {
		t.Run(jsonx.String(tc, "name"), func(t *testing.T) {
			s := mustRead(t, map[string]any{"type": "object", "properties": map[string]any{"x": tc["schema"]}})
			object := map[string]any{"x": jsonx.Clone(tc["value"])}
			var errs []error
			unknown, err := s.Prune(object)
			if err != nil {
				errs = append(errs, err)
			}
			if err := s.ApplyDefaults(object); err != nil {
				t.Fatal(err)
			}
			faults := s.Validate(nil, object)
			if tc["old"] != nil {
				faults = s.ValidateUpdate(nil, object, map[string]any{"x": tc["old"]})
			}
			for _, fault := range faults {
				errs = append(errs, fault)
			}
			want, changes := tc["want"]
			if !changes {
				want = tc["value"]
			}
			if wantUnknown := jsonx.Strings(tc, "unknown"); !jsonx.Equal(object["x"], want) || !slices.Equal(unknown, wantUnknown) {
				t.Errorf("got %v with unknown %q, want %v with %q", object["x"], unknown, want, wantUnknown)
			}
			wantErrors(t, errs, jsonx.Strings(tc, "errors"))
		})
	}
}

func TestCheck(t *testing.T) {
	for _, tc := range script(t, "checks.yaml") {
		t.Run(jsonx.String(tc, "name"), func(t *testing.T) {
			wantErrors(t, mustRead(t, jsonx.Map(tc, "schema")).Check(nil), jsonx.Strings(tc, "errors"))
		})
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		`properties: {a: {required: [1]}}`: "schema: properties.a.required[0]: found integer, want string",
		`{"maxLength": 1.5}`:               "schema: maxLength: found number, want integer",
		`[]`:                               "schema: found array, want an object",
	} {
		if _, err := Parse([]byte(text)); fmt.Sprint(err) != want {
			t.Errorf("Parse(%s) fails with %v, want %s", text, err, want)
		}
	}
}

func TestStatusUpdate(t *testing.T) {
	s := &Schema{Type: "object", Required: []string{"spec"}, Properties: map[string]*Schema{
		"status": {Type: "object", EmbeddedResource: true, AdditionalProperties: &Schema{Type: "integer"}},
	}}
	old := map[string]any{"status": map[string]any{"a": "old"}}
	errs := s.ValidateStatusUpdate(map[string]any{"status": map[string]any{"a": "old", "b": "new"}}, old)
	wantErrors(t, errs, []string{`status.b: Invalid value: "string"`})
}

func TestLiteralWithACycle(t *testing.T) {
	tree := &Schema{Type: "object"}
	tree.Properties = map[string]*Schema{"left": tree, "size": {Type: "integer", Default: 1, Enum: []any{1, 2}}}
	value := map[string]any{"left": map[string]any{"left": map[string]any{"size": int64(3)}}}
	if err := tree.ApplyDefaults(value); err != nil {
		t.Fatal(err)
	}
	if got := jsonx.Get(value, "left", "size"); got != int64(1) {
		t.Errorf("left.size = %#v, want 1", got)
	}
	wantErrors(t, tree.Validate(nil, value), []string{"left.left.size: Unsupported value: 3"})
}

func TestErrorsAreBounded(t *testing.T) {
	s := &Schema{Type: "array", Items: &Schema{Type: "string"}}
	if n := len(s.Validate(nil, make([]any, 10*maxReportErrors))); n != maxReportErrors {
		t.Errorf("%d errors, want %d", n, maxReportErrors)
	}
}

func TestDefaultsAreBounded(t *testing.T) {
	s := &Schema{Type: "string", Default: strings.Repeat("x", 1000)}
	for range 12 {
		s = &Schema{Type: "array", Items: s, Default: make([]any, 10)}
	}
	if err := s.ApplyDefaults([]any{nil}); err == nil {
		t.Error("defaults that multiply were all applied")
	}
}

func TestValidItemsCostNoAllocation(t *testing.T) {
	s, err := Parse([]byte(`{type: array, items: {type: object, required: [a], oneOf: [{required: [b]}, {required: [a]}], properties: {
		a: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], maxLength: 9, enum: [x, z]}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	var list any = slices.Repeat([]any{map[string]any{"a": "z"}}, 100)
	if n := testing.AllocsPerRun(10, func() { wantErrors(t, s.Validate(nil, list), nil) }); n > 10 {
		t.Errorf("validating 100 items makes %v allocations", n)
	}
}

// FuzzSchema takes any schema and any value through every step. What they leave must be settled and excuse itself.
func FuzzSchema(f *testing.F) {
	for _, tc := range slices.Concat(script(f, "values.yaml"), script(f, "checks.yaml")) {
		f.Add(jsonx.Append(nil, tc["schema"]), jsonx.Append(nil, tc["value"]))
	}
	f.Fuzz(func(t *testing.T, schemaText, valueText []byte) {
		x, err := Parse(schemaText)
		value, valueErr := jsonx.Decode(valueText)
		if err != nil || valueErr != nil {
			return
		}
		x.Check(nil)
		if again, err := FromValue(x.Value()); err != nil || !jsonx.Equal(again.Value(), x.Value()) {
			t.Fatalf("%s does not survive Value: %v", schemaText, err)
		}
		s, object := &Schema{Type: "object", Properties: map[string]*Schema{"x": x}}, map[string]any{"x": value}
		_, _ = s.Prune(object)
		if s.ApplyDefaults(object) != nil {
			return
		}
		if unknown, _ := s.Prune(jsonx.CloneObject(object)); len(unknown) > 0 && len(s.Check(nil)) == 0 {
			t.Errorf("%v has the unknown fields %q after pruning and defaults", object, unknown)
		}
		if plain, ratcheted := s.Validate(nil, object), s.ValidateUpdate(nil, object, object); len(plain) == 0 && len(ratcheted) > 0 {
			t.Errorf("%v is valid, but as an update has the errors %v", object, ratcheted)
		}
	})
}
