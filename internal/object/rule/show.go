package rule

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A Shape says how the reference shows an object in an error: as its internal Go
// struct, whose fields have capitals and are all written. A Shape lists the fields in
// order, such as `Name="" Port=0 Labels* Target`. After "=" comes what an absent field
// shows, if not null. After ":" comes the name of the Shape of the field or of its items.
// A "*" marks a value that is shown as the API has it. A field without a Shape of its own
// shows the fields that it has, with capitals.
type Shape string

// Shapes resolves the names that a [Shape] refers to.
type Shapes func(name string) Shape

// As returns the same place, with a value that errors show in a Shape.
func (v Value) As(shape Shape) Value { return v.With(Show(v.V, shape, nil)) }

// Ordered writes the fields that an object has among some keys, in the order of the keys.
func (v Value) Ordered(keys ...string) json.RawMessage {
	var shape Shape
	for _, key := range v.Present(keys...) {
		shape += Shape(key + "* ")
	}
	return Show(v.V, shape, nil)
}

// AsSelector returns the same place, with its label selector as errors show it.
func (v Value) AsSelector() Value { return v.With(v.Ordered("matchLabels", "matchExpressions")) }

// Show writes a value in a Shape.
func Show(value any, shape Shape, shapes Shapes) json.RawMessage {
	return show(nil, value, shape, shapes)
}

func show(dst []byte, value any, shape Shape, shapes Shapes) []byte {
	switch x := value.(type) {
	case []any:
		dst = append(dst, '[')
		for _, item := range x {
			dst = append(show(dst, item, shape, shapes), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte{','}), ']')
	case map[string]any:
		dst = append(dst, '{')
		if shape == "" {
			for _, key := range Of(x).Keys() {
				dst = append(jsonx.AppendString(dst, capitalized(key)), ':')
				dst = append(show(dst, x[key], "", shapes), ',')
			}
		}
		for entry := range strings.FieldsSeq(string(shape)) {
			dst = append(showField(dst, x, entry, shapes), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte{','}), '}')
	}
	return jsonx.Append(dst, value)
}

func showField(dst []byte, object map[string]any, entry string, shapes Shapes) []byte {
	entry, zero, hasZero := strings.Cut(entry, "=")
	entry, nested, isNested := strings.Cut(entry, ":")
	name, verbatim := strings.CutSuffix(entry, "*")
	var value any
	for key, v := range object {
		if strings.EqualFold(key, name) {
			value = v
		}
	}
	dst = append(jsonx.AppendString(dst, name), ':')
	switch {
	case value == nil && hasZero:
		return append(dst, zero...)
	case verbatim:
		return jsonx.Append(dst, value)
	case isNested:
		return show(dst, value, shapes(nested), shapes)
	}
	return show(dst, value, "", shapes)
}

func capitalized(s string) string {
	if s == "" {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// Diff returns one hunk of a unified diff that holds all differences between two JSON texts.
func Diff(before, after json.RawMessage) string {
	const context = 3
	a, b := lines(before), lines(after)
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for tail < min(len(a), len(b))-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	start, trailing := max(0, head-context), min(tail, context)
	var hunk strings.Builder
	fmt.Fprintf(&hunk, "@@ -%d,%d +%d,%d @@\n", start+1, len(a)-tail+trailing-start, start+1, len(b)-tail+trailing-start)
	write := func(mark string, lines []string) {
		for _, line := range lines {
			hunk.WriteString(mark + line + "\n")
		}
	}
	write(" ", a[start:head])
	write("-", a[head:len(a)-tail])
	write("+", b[head:len(b)-tail])
	write(" ", a[len(a)-tail:][:trailing])
	return hunk.String()
}

func lines(text json.RawMessage) []string {
	var indented bytes.Buffer
	if err := json.Indent(&indented, text, "", " "); err != nil {
		return []string{string(text)}
	}
	return strings.Split(indented.String(), "\n")
}
