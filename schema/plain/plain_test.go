package plain

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

func decode(t *testing.T, text string) map[string]any {
	t.Helper()
	object, err := jsonx.DecodeObject([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func TestValidate(t *testing.T) {
	s, err := Compile(decode(t, `{"required": [], "exclusiveMinimum": true, "additionalProperties": {"items": {
		"type": "string", "nullable": true, "format": "ipv4"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	errs := s.Validate(nil, decode(t, `{"a/b ~": [null, "010.0.0.1", "x"]}`))
	if len(errs) != 1 || errs[0].Field != "a/b ~[2]" || errs[0].BadValue != "x" {
		t.Errorf("got %v, want one error, at the third item", errs)
	}
}

func TestNothingIsLoaded(t *testing.T) {
	_, err := Compile(map[string]any{"$ref": "file:///" + t.Name() + ".json"})
	if err == nil || !strings.Contains(err.Error(), "outside of the schema") {
		t.Errorf("a reference to a file gives %v", err)
	}
}

// A generator makes schemas, and values that often fit them. It stays clear of the reference's quirks:
// bounds are whole, enums hold strings, and there are no nulls.
type generator struct{ *rand.Rand }

func pick[T any](g generator, options ...T) T { return options[g.IntN(len(options))] }

func (g generator) schema(depth int, nested bool) map[string]any {
	s := map[string]any{}
	sometimes := func(keyword string, value func() any) {
		if g.IntN(4) == 0 {
			s[keyword] = value()
		}
	}
	small := func() any { return int64(g.IntN(4)) }
	child := func() any { return g.schema(depth-1, nested) }
	kind := pick(g, "string", "integer", "number", "boolean", "array", "object")
	if !nested || g.IntN(4) == 0 {
		s["type"] = kind
	}
	switch {
	case kind == "string":
		sometimes("minLength", small)
		sometimes("maxLength", small)
		sometimes("pattern", func() any { return pick(g, "^a", "b$", "é", "^.?$") })
		sometimes("enum", func() any { return []any{"a", "éb", ""} })
	case kind == "integer" || kind == "number":
		sometimes("minimum", small)
		sometimes("maximum", small)
		sometimes("exclusiveMinimum", func() any { return true })
		sometimes("exclusiveMaximum", func() any { return true })
		sometimes("multipleOf", func() any { return int64(1 + g.IntN(3)) })
	case kind == "array" && depth > 0:
		s["items"] = child()
		sometimes("minItems", small)
		sometimes("maxItems", small)
		sometimes("uniqueItems", func() any { return true })
	case kind == "object" && depth > 0:
		s["properties"] = map[string]any{"a": child(), "b": child()}
		sometimes("additionalProperties", func() any { return pick(g, child(), any(false), any(true)) })
		sometimes("required", func() any { return []any{pick(g, "a", "b", "c")} })
		sometimes("minProperties", small)
		sometimes("maxProperties", small)
	}
	if depth > 0 {
		branches := func() any { return []any{g.schema(depth-1, true), g.schema(depth-1, true)} }
		sometimes(pick(g, "allOf", "anyOf", "oneOf"), branches)
		if g.IntN(3) == 0 {
			sometimes("not", func() any { return g.schema(depth-1, true) })
		}
	}
	return s
}

func (g generator) value(s map[string]any) any {
	kind := jsonx.String(s, "type")
	if kind == "" || g.IntN(10) == 0 {
		kind = pick(g, "string", "integer", "number", "boolean", "array", "object")
	}
	switch kind {
	case "string":
		return pick(g, "", "a", "éb", "abb", "bbbbb")
	case "integer":
		return int64(g.IntN(6) - 1)
	case "number":
		return float64(g.IntN(5)) - 0.5
	case "boolean":
		return g.IntN(2) == 0
	case "array":
		list := []any{}
		for range g.IntN(3) {
			list = append(list, g.value(jsonx.Map(s, "items")))
		}
		return list
	}
	object := map[string]any{}
	for range g.IntN(3) {
		key := pick(g, "a", "b", "c")
		object[key] = g.value(jsonx.Map(s, "properties", key))
	}
	return object
}

func TestPackageSchemaAgrees(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	verdicts := map[bool]int{}
	for range 400 {
		source := g.schema(3, false)
		theirs, err := Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		ours, err := schema.FromValue(source)
		if err != nil {
			t.Fatal(err)
		}
		for range 25 {
			value := g.value(source)
			got, want := ours.Validate(nil, value), theirs.Validate(nil, value)
			if (len(got) == 0) != (len(want) == 0) {
				t.Fatalf("%s against %s:\npackage schema: %v\njsonschema: %v", jsonx.Append(nil, value), jsonx.Append(nil, source), got, want)
			}
			verdicts[len(got) == 0]++
		}
	}
	if verdicts[true] < 2000 || verdicts[false] < 2000 {
		t.Errorf("the verdicts are lopsided: %v", verdicts)
	}
}
