package cel

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

func mustParse(t testing.TB, text string) *schema.Schema {
	t.Helper()
	s, err := schema.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// TestScripts plays testdata/rules.yaml. Each case gives the schema of a field v, and what Check says of it
// or else what Validate says of values. A wanted line need only be the start of the one that comes.
func TestScripts(t *testing.T) {
	data, err := os.ReadFile("testdata/rules.yaml")
	if err == nil {
		data, err = yaml.YAMLToJSON(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	file, err := jsonx.DecodeObject(data)
	if err != nil {
		t.Fatal(err)
	}
	r, err := ParseRelease("1.34") // the scripts have its words and its libraries
	if err != nil {
		t.Fatal(err)
	}
	rootOf := func(t *testing.T, v any) *schema.Schema {
		return mustParse(t, `{"type": "object", "properties": {"v": `+string(jsonx.Append(nil, v))+`}}`)
	}
	for name := range file {
		t.Run(name, func(t *testing.T) {
			script := jsonx.Map(file, name)
			root, previous := rootOf(t, script["schema"]), []*schema.Schema(nil)
			if script["stored"] == true {
				previous = append(previous, root)
			}
			expect(t, "Check", lines(r.Check(t.Context(), root, nil, previous...)), jsonx.Strings(script, "refused"))
			for _, write := range jsonx.Maps(script, "writes") {
				var old map[string]any
				if write["old"] != nil {
					old = map[string]any{"v": write["old"]}
				}
				errs, warnings := r.Compile(root).Validate(t.Context(), map[string]any{"v": write["value"]}, old)
				expect(t, fmt.Sprint("errors of ", write), lines(errs), jsonx.Strings(write, "errors"))
				expect(t, fmt.Sprint("warnings of ", write), warnings, jsonx.Strings(write, "warnings"))
			}
		})
	}
}

func lines[E error](errs []E) (all []string) {
	for _, err := range errs {
		all = append(all, strings.ReplaceAll(err.Error(), "x-kubernetes-validations", "rules"))
	}
	return all
}

func expect(t *testing.T, what string, got, want []string) {
	t.Helper()
	ok := len(got) == len(want)
	for i := 0; ok && i < len(got); i++ {
		ok = strings.HasPrefix(got[i], want[i])
	}
	if !ok {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

// Quadratic work on these lists would take minutes.
func TestLongLists(t *testing.T) {
	root := mustParse(t, `{type: object, properties: {rows: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k],
		items: {type: object, properties: {k: {type: integer}}, x-kubernetes-validations: [{rule: self.k == oldSelf.k}, {rule: self.k != 7}]},
		x-kubernetes-validations: [{rule: self == oldSelf}, {rule: "self.map(r, r.k).size() > 0"}, {rule: "size(self + oldSelf) == size(self)"}]}}}`)
	const n = 20_000
	rows, reversed := make([]any, n), make([]any, n)
	for i := range n {
		rows[i] = map[string]any{"k": int64(i)}
		reversed[n-1-i] = rows[i]
	}
	errs, warnings := Compile(root).Validate(t.Context(), map[string]any{"rows": rows}, map[string]any{"rows": reversed})
	expect(t, "errors", lines(errs), nil)
	expect(t, "warnings", warnings, []string{"rows[7]: "})
}

func TestBudgetOfAnObject(t *testing.T) {
	root := mustParse(t, `{type: object, properties: {rows: {type: array, items: {type: string,
		x-kubernetes-validations: [{rule: "self.contains(self)"}]}}}}`)
	rows := make([]any, 12)
	for i := range rows {
		rows[i] = strings.Repeat("a", 9990)
	}
	errs, _ := Compile(root).Validate(t.Context(), map[string]any{"rows": rows}, nil)
	expect(t, "errors", lines(errs), []string{`rows[10]: Invalid value: "string": validation failed due to running out of cost budget`})
}

func FuzzFieldPath(f *testing.F) {
	for _, seed := range []string{".a.b", "['a']['it\\'s']", ".a[", "['\\", "..", ""} {
		f.Add(seed)
	}
	maps := &schema.Schema{Type: "object"}
	maps.AdditionalProperties = maps
	f.Fuzz(func(t *testing.T, text string) {
		resolveFieldPath(text, maps)
		quoted := "['" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "']"
		if name, rest, ok := cutStep(quoted); name != text || rest != "" || !ok {
			t.Errorf("cutStep(%q) = %q, %q, %v", quoted, name, rest, ok)
		}
	})
}

const widget = `{type: object, properties: {spec: {type: object, x-kubernetes-validations: [
	{rule: "self.min <= self.replicas && self.replicas <= self.max"}, {rule: "self.owner == oldSelf.owner"},
	{rule: "!has(self.ports) || self.ports.all(p, p.port != 22 && !p.name.startsWith('sys-'))"}],
	properties: {min: {type: integer}, max: {type: integer}, replicas: {type: integer}, owner: {type: string, maxLength: 63},
	ports: {type: array, maxItems: 16, items: {type: object, properties: {name: {type: string, maxLength: 15}, port: {type: integer}}}}}}}}`

func BenchmarkCheckAgain(b *testing.B) {
	root := mustParse(b, widget)
	for b.Loop() {
		if errs := Check(b.Context(), root, nil); errs != nil {
			b.Fatal(errs)
		}
	}
}

func BenchmarkValidate(b *testing.B) {
	rules := Compile(mustParse(b, widget))
	port := map[string]any{"name": "http", "port": int64(80)}
	object := map[string]any{"spec": map[string]any{"min": int64(0), "replicas": int64(1), "max": int64(2), "owner": "ada", "ports": []any{port, port}}}
	for b.Loop() {
		if errs, _ := rules.Validate(b.Context(), object, object); errs != nil {
			b.Fatal(errs)
		}
	}
}
