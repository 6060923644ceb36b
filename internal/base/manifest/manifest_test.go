package manifest

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const (
	a     = "apiVersion: v1\nkind: A\n"
	b     = "apiVersion: v1\nkind: B\n"
	aJSON = `{"apiVersion": "v1", "kind": "A"}`
)

func inUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// summary gives each document as kind@line, and then each fault.
func summary(docs []Document, err error) string {
	var parts []string
	for _, doc := range docs {
		parts = append(parts, fmt.Sprint(doc.Object["kind"], "@", doc.Line))
	}
	var faults Errors
	errors.As(err, &faults)
	for _, fault := range faults {
		parts = append(parts, fault.Error())
	}
	return strings.Join(parts, " ")
}

var files = []struct{ name, file, text, want string }{
	{"empty", "f", "", ""},
	{"comments and empty documents", "f", "# top\n---\n\n# a\n" + a + "--- # next\n---\nnull\n---\n" + b + "---", "A@5 B@11"},
	{"directive and end marker", "f", "%YAML 1.1\n---\n" + a + "...\n" + b, "A@3 B@6"},
	{"dashes in a block", "f", a + "text: |\n  ---\n  x\n", "A@1"},
	{"CRLF and BOM", "f", "\ufeff" + strings.ReplaceAll(a+"---\n"+b, "\n", "\r\n"), "A@1 B@4"},
	{"CR", "f", strings.ReplaceAll(a+"---\n"+b, "\n", "\r"), "A@1 B@4"},
	{"concatenated with BOMs", "f", "\ufeff" + a + "\ufeff---\n" + b, "A@1 B@4"},
	{"UTF-16LE", "f", inUTF16("\ufeff# 🧵\r\n"+a, binary.LittleEndian), "A@2"},
	{"UTF-16BE", "f", inUTF16("\ufeff"+aJSON, binary.BigEndian), "A@1"},
	{"JSON in a row", "f", "\n" + aJSON + "\n\n" + aJSON, "A@2 A@4"},
	{"JSON between separators", "f", aJSON + "\n---\n" + aJSON, "A@1 A@3"},
	{"flow YAML", "f", "{apiVersion: v1, kind: A}", "A@1"},
	{"list", "f", "kind: List\nitems:\n- " + aJSON + "\n- kind: List\n  items:\n  - " + aJSON, "A@3 A@6"},
	{"typed list", "f", "{\"apiVersion\": \"v1\", \"kind\": \"AList\", \"x\": \"\\ud83e\\uddf5\\/\",\n\t\"items\": [\n\t{}]}", "A@3"},
	{"a kind that ends in List", "f", "apiVersion: v1\nkind: AllowList\nmetadata: {name: n1}\nitems: [1]", "AllowList@1"},

	{"a fault hides no other document", "f", a + "\tx: 1\n---\n" + b, "B@5 f:3: invalid YAML: found a tab character that violates indentation (indent with spaces, not tabs)"},
	{"no-break space", "f", "apiVersion:\u00a0v1\nkind: A\n", "f:2: invalid YAML: mapping values are not allowed in this context (replace the no-break space, U+00A0, with a plain one)"},
	{"a comment above JSON", "f", "// saved\n{\n\"a\": 1}", "f:3: invalid YAML: mapping values are not allowed in this context (// starts no comment in YAML or JSON)"},
	{"code fence", "f", "```yaml\n" + a, "f:1: invalid YAML: found character that cannot start any token (remove the Markdown code fence)"},
	{"bad indentation", "f", "---\n" + a + "x:\n    y: 1\n  z: 2\n", "f:6: invalid YAML: did not find expected key"},
	{"text after the value", "f", "  apiVersion: v1\n  kind: A\nx: 1\n", "f:3: invalid YAML: did not find expected <document start>"},
	{"unknown anchor", "f", a + "x: *y\n", "f:3: invalid YAML: unknown anchor 'y' referenced"},
	{"template", "f", a + "x: {{ .Values.x }}\n", "f:3: invalid YAML: a key is not a scalar; is this a template?"},
	{"control character", "f", a + "x: \x1b\n", "f:3: invalid YAML: control characters are not allowed"},
	{"infinity", "f", a + "x: .inf\n", "f:1: invalid YAML: JSON has no number +Inf"},
	{"aliases", "f", a + "x: &x " + strings.Repeat("x", 1<<15) + "\ny: [" + strings.Repeat("*x,", 600) + "]", "f:1: invalid YAML: document contains excessive aliasing"},
	{"text on a separator", "f", a + "--- x\n", "A@1 f:3: only a comment may follow the document separator ---"},
	{"bad JSON", "f.json", aJSON + "\n{\n\"a\": 1\n\"b\": 2}", `A@1 f.json:4: invalid JSON: invalid character '"' after object key:value pair`},
	{"cut JSON", "f.json", "{\n\"a\": [1,\n", "f.json:2: invalid JSON: unexpected EOF"},
	{"Latin-1", "f", a + "x: gr\xf6\xdfe\n", "f:3: the encoding is neither UTF-8 nor UTF-16 with a byte order mark; save the file as UTF-8"},
	{"UTF-16 without a mark", "f", inUTF16(a, binary.LittleEndian), "f:1: the encoding is neither UTF-8 nor UTF-16 with a byte order mark; save the file as UTF-8"},
	{"no separator", "f", a + "x: 1\n" + b, "f:5: the object has a second kind; put a line with --- between two objects"},
	{"no kind", "f", "\napiVersion: v1\n", "f:2: the object has no kind"},
	{"no object", "f", "- 1\n", "f:1: expected an object with apiVersion and kind, found array"},
	{"bad items", "f", "kind: List\nitems: x\n", "f:2: the items of a list must be an array"},
}

func TestParse(t *testing.T) {
	for _, tc := range files {
		if got := summary(Parse(tc.file, []byte(tc.text))); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, tc := range files {
		if len(tc.text) < 1000 {
			f.Add([]byte(tc.text), "x[0].y")
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, path string) {
		docs, _ := Parse("f.json", data)
		for _, doc := range docs {
			doc.Duplicates()
			if line, column := doc.Position(path); line < 1 || column < 1 || jsonx.String(doc.Object, "kind") == "" {
				t.Errorf("%q gives %v with %q at %d:%d", data, doc.Object, path, line, column)
			}
		}
	})
}

func TestYAMLIsReadAsKubectlReadsIt(t *testing.T) {
	for _, scalar := range []string{
		"yes", "Off", "n", "~", "010", "0x1f", "1_000", "1.0", "1.5", "1e3", "1e30", "-0.0", "12:30", "2021-03-04", "'1'",
		"9223372036854775808", "9007199254740993.0", "!!binary aGk=", "!!str 1", "&a {b: 1}, <<: *a", "1, x: 2",
	} {
		for _, text := range []string{"{x: " + scalar + "}", "{" + scalar + ": x}"} {
			data, err := yaml.YAMLToJSON([]byte(text))
			if err != nil {
				continue
			}
			want, _ := jsonx.Decode(data)
			if got, err := DecodeYAML([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s reads as %#v, %v, want %#v", text, got, err, want)
			}
		}
	}
}

func TestPosition(t *testing.T) {
	docs, err := Parse("f", []byte(b+"---\n"+a+`spec:
  a.b: &shared {c: 1}
  a: {}
  ports:
  - name: x
  - port: 1
    port: 2
  again: *shared
`))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string][2]int{
		"": {4, 1}, "absent": {4, 1}, "spec.a.b.c": {7, 17}, "spec[a.b]": {7, 3}, "spec.a.x": {8, 3},
		"spec.ports[1].port": {12, 5}, "spec.ports[0].absent": {10, 5}, "spec.ports[7]": {9, 3}, "spec.again.c": {7, 17},
	} {
		if line, column := docs[1].Position(path); [2]int{line, column} != want {
			t.Errorf("Position(%q) = %d:%d, want %v", path, line, column, want)
		}
	}
	if got, want := docs[1].Duplicates(), []Duplicate{{"port", 12, 5}}; !slices.Equal(got, want) {
		t.Errorf("Duplicates() = %v, want %v", got, want)
	}
}

func TestReadPaths(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"b.YML": {Data: []byte(b)}, "a/a.json": {Data: []byte(aJSON)}, "notes.txt": {Data: []byte("\n" + a)},
		".git/x.yaml": {Data: []byte("[")}, "._b.yml": {Data: []byte("[")},
	})
	if err != nil {
		t.Fatal(err)
	}
	docs, err := ReadPaths(dir, filepath.Join(dir, "notes.txt"))
	if got, want := summary(docs, err), "A@1 B@1 A@2"; got != want || docs[0].File != filepath.Join(dir, "a", "a.json") {
		t.Errorf("ReadPaths read %q (%v), want %q", got, docs, want)
	}
	if _, err := ReadPaths(filepath.Join(dir, "absent")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("ReadPaths of an absent file: %v", err)
	}
}

func TestKustomizationsWithoutABuilder(t *testing.T) {
	const k = "/kustomization.yaml"
	for name, tc := range map[string]struct {
		files map[string]string
		want  string
	}{
		"only what is listed":        {map[string]string{"x" + k: "resources: [a.yaml]\npatches:\n#- path: b.yaml", "y" + k: "resources: []"}, "A@1"},
		"separate kustomizations":    {map[string]string{"x" + k: "resources: [a.yaml]", "y" + k: "resources: [b.yaml]"}, "A@1 B@1"},
		"default hides no neighbour": {map[string]string{"x" + k: "resources: [a.yaml]", "y" + k: "resources: [b.yaml]", "default" + k: "resources: [../y]"}, "the kustomizations in default and y both include"},
		"a default like any other":   {map[string]string{"x" + k: "resources: [a.yaml]", "default" + k: "resources: []"}, "A@1 B@1"},
		"a patch":                    {map[string]string{"x" + k: "resources: [a.yaml]\npatches: [{path: b.yaml}]"}, `x/kustomization.yaml: the field "patches" needs kustomize`},
		"an absent resource":         {map[string]string{"x" + k: "resources: [c.yaml]"}, `x/kustomization.yaml: the resource "c.yaml" is no file`},
		"a cycle":                    {map[string]string{"x" + k: "resources: [.]"}, "x/kustomization.yaml is included twice"},
		"a base and an overlay":      {map[string]string{"x" + k: "resources: [a.yaml]", "y" + k: "resources: [../x]"}, "the kustomizations in x and y both include"},
	} {
		fsys := fstest.MapFS{"x/a.yaml": {Data: []byte(a)}, "x/b.yaml": {Data: []byte(b)}, "y/b.yaml": {Data: []byte(b)}}
		for file, text := range tc.files {
			fsys[file] = &fstest.MapFile{Data: []byte(text)}
		}
		docs, err := ReadFS(fsys)
		if got := summary(docs, nil); err == nil && got != tc.want || err != nil && !strings.HasPrefix(err.Error(), tc.want) {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, tc.want)
		}
	}
}

func TestDefinitionsAreParsedOnce(t *testing.T) {
	text := []byte("kind: CustomResourceDefinition\nspec: {numbers: [1.0, 1.5, 1e30], flags: [" + strings.Repeat("yes, ", 500) + "]}")
	want, _ := DecodeYAML(text)
	for range 3 {
		got, err := decodeYAMLOnce(text)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
		clear(got.(map[string]any))
	}
	if n := testing.AllocsPerRun(5, func() { _, _ = decodeYAMLOnce(text) }); n > 50 {
		t.Errorf("reading it again makes %v allocations", n)
	}
}
