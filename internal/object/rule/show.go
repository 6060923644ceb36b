package rule

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A Shape says how the reference shows an object in an error: as its internal Go
// struct, whose fields have capitals and are all written. A Shape lists the fields in
// order, such as `Name="" Port=0 Labels* Target`. After "=" comes what an absent field
// shows, if not null. After ":" comes the name of the Shape of the field or of its items.
// A "*" marks a value that is shown as the API has it. A field without a Shape of its own
// shows the fields that it has, with capitals. After "@" comes the field's key in the API, if that
// is not its name. A final "?" leaves an absent field out. A leading "+" writes the fields of an
// object in place of it, and "+:Name" those of another Shape.
type Shape string

// Moved returns the Shape with one field behind a later one. Both have Shapes of their own.
func (s Shape) Moved(name, behind string) Shape {
	entries := strings.Fields(string(s))
	index := func(name string) int {
		return slices.IndexFunc(entries, func(entry string) bool { return strings.HasPrefix(entry, name+":") })
	}
	from, to := index(name), index(behind)
	return Shape(strings.Join(slices.Concat(entries[:from], entries[from+1:to+1], entries[from:from+1], entries[to+1:]), " "))
}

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
			dst = showField(dst, x, entry, shapes)
		}
		return append(bytes.TrimSuffix(dst, []byte{','}), '}')
	}
	return jsonx.Append(dst, value)
}

// showField writes one entry of a Shape and a comma, or nothing.
func showField(dst []byte, object map[string]any, entry string, shapes Shapes) []byte {
	entry, optional := strings.CutSuffix(entry, "?")
	entry, inline := strings.CutPrefix(entry, "+")
	entry, zero, hasZero := strings.Cut(entry, "=")
	entry, nested, isNested := strings.Cut(entry, ":")
	entry, verbatim := strings.CutSuffix(entry, "*")
	name, apiKey, _ := strings.Cut(entry, "@")
	var value any
	for key, v := range object {
		if strings.EqualFold(key, cmp.Or(apiKey, name)) {
			value = v
		}
	}
	if inline {
		if name != "" {
			object, _ = value.(map[string]any)
		}
		for inner := range strings.FieldsSeq(string(shapes(nested))) {
			dst = showField(dst, object, inner, shapes)
		}
		return dst
	}
	if value == nil && optional {
		return dst
	}
	dst = append(jsonx.AppendString(dst, name), ':')
	switch {
	case value == nil && hasZero:
		dst = append(dst, zero...)
	case verbatim:
		dst = jsonx.Append(dst, value)
	case isNested:
		dst = show(dst, value, shapes(nested), shapes)
	default:
		dst = show(dst, value, "", shapes)
	}
	return append(dst, ',')
}

func capitalized(s string) string {
	if s == "" {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
