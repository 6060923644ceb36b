// Package rule is the vocabulary in which the built-in kinds state their checks.
//
// A [Value] is a place in an object. It reads what is there, whether or not anything
// is, and reports errors and warnings under its own path, so that a check is one line:
//
//	port.At("name").Optional(rule.PortName)
//	port.At("protocol").OneOf("SCTP", "TCP", "UDP")
package rule

import (
	"encoding/base64"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

// A Report collects what the Values of one object find.
type Report struct {
	Errors   field.ErrorList
	Warnings []string
	// Release is the one whose rules apply.
	Release release.Release
	// Limit is the number of errors after which further ones are dropped. Zero means no limit.
	Limit int

	// Old is the stored object, if there is one.
	Old map[string]any

	dropped  int
	oldTexts Seen
}

// Full reports whether the report takes no more errors.
func (r *Report) Full() bool { return r.Limit > 0 && len(r.Errors) >= r.Limit }

// found is the number of errors, with those that were dropped.
func (r *Report) found() int { return len(r.Errors) + r.dropped }

// A Value is a place in a normalized object. The zero Value reads as absent.
type Value struct {
	// V is the JSON value, and nil if there is none.
	V any
	// The path is parent and then key, if that is not empty. They are joined
	// only on demand, since most places are scalars with nothing wrong.
	parent *field.Path
	key    string
	report *Report
}

// Root returns the top of an object, whose findings go to the report.
func Root(object map[string]any, report *Report) Value {
	if object == nil {
		return Value{report: report}
	}
	return Value{V: object, report: report}
}

// Of returns a Value that is only to be read.
func Of(object map[string]any) Value { return Root(object, nil) }

// Since reports whether the rules of a release, such as 36, or of a later one apply. A Value from [Of] cannot be asked.
func (v Value) Since(minor int) bool { return v.report.Release.Since(minor) }

// Until is [Value.Since] for a release and the earlier ones.
func (v Value) Until(minor int) bool { return v.report.Release.Until(minor) }

// Release returns the release whose rules apply.
func (v Value) Release() release.Release { return v.report.Release }

// Path returns the place's path.
func (v Value) Path() *field.Path {
	if v.key == "" {
		return v.parent
	}
	return v.parent.Child(v.key)
}

func (v Value) path() *field.Path {
	if v.report == nil {
		return nil
	}
	return v.Path()
}

// At returns the field at a path of keys.
func (v Value) At(keys ...string) Value {
	for _, key := range keys {
		v = Value{v.Map()[key], v.path(), key, v.report}
		if m, ok := v.V.(map[string]any); ok && m != nil {
			v.parent, v.key = v.path(), ""
		}
	}
	return v
}

// Item returns an item of a list.
func (v Value) Item(i int) Value {
	item := Value{parent: v.path().Index(i), report: v.report}
	if list := v.List(); i < len(list) {
		item.V = list[i]
	}
	return item
}

// Entry returns the value of a map's key, whose path is written with brackets.
func (v Value) Entry(key string) Value {
	return Value{V: v.Map()[key], parent: v.path().Key(key), report: v.report}
}

// Items yields the items of a list, until the report is full.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := range v.List() {
			if v.report != nil && v.report.Full() || !yield(v.Item(i)) {
				return
			}
		}
	}
}

// Entries yields the keys of a map in order, with their values.
func (v Value) Entries() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, key := range v.Keys() {
			if !yield(key, v.Entry(key)) {
				return
			}
		}
	}
}

// Keys returns the keys of a map in order.
func (v Value) Keys() []string {
	if len(v.Map()) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(v.Map()))
}

// Find returns the first item of a list whose field has the given text.
func (v Value) Find(key, text string) Value {
	for i, item := range v.List() {
		if m, _ := item.(map[string]any); m[key] == text {
			return v.Item(i)
		}
	}
	return Value{}
}

// With returns the same place, holding another value. The reference
// reports some errors under a path other than the value's own.
func (v Value) With(value any) Value {
	v.V = value
	return v
}

// Text returns the same place, holding "" if it held no string.
func (v Value) Text() Value { return v.With(v.Str()) }

// Trimmed returns the same place, holding the string without the space around it.
func (v Value) Trimmed() Value { return v.With(strings.TrimSpace(v.Str())) }

// Number returns the same place, holding 0 if it held no integer.
func (v Value) Number() Value { return v.With(v.Int()) }

// Set reports whether there is a value, be it zero.
func (v Value) Set() bool { return v.V != nil }

// Given reports whether there is a value other than "", 0, false, [] and {}.
func (v Value) Given() bool {
	switch x := v.V.(type) {
	case string:
		return x != ""
	case int64:
		return x != 0
	case bool:
		return x
	}
	return v.Len() > 0
}

// Has reports whether an object has a value, be it zero, for a key.
func (v Value) Has(key string) bool { return v.Map()[key] != nil }

// Present returns those of the keys for which an object has a value.
func (v Value) Present(keys ...string) []string {
	var present []string
	for _, key := range keys {
		if v.Has(key) {
			present = append(present, key)
		}
	}
	return present
}

// Str returns the string, or "".
func (v Value) Str() string { s, _ := v.V.(string); return s }

// Bytes returns the content of a field in base64, which the codec has checked.
func (v Value) Bytes() []byte { data, _ := base64.StdEncoding.DecodeString(v.Str()); return data }

// Int returns the integer, or 0.
func (v Value) Int() int64 { n, _ := v.V.(int64); return n }

// True reports whether the value is true.
func (v Value) True() bool { return v.V == true }

// False reports whether the value is false, as opposed to true or absent.
func (v Value) False() bool { return v.V == false }

// Is reports whether the string, "" if there is none, is one of those given.
func (v Value) Is(texts ...string) bool { return slices.Contains(texts, v.Str()) }

// Map returns the object, or nil.
func (v Value) Map() map[string]any { m, _ := v.V.(map[string]any); return m }

// List returns the list, or nil.
func (v Value) List() []any { l, _ := v.V.([]any); return l }

// Len returns the size of a list or an object.
func (v Value) Len() int { return len(v.List()) + len(v.Map()) }

// Strings returns the strings of a list, or with keys the string at that path in each item.
func (v Value) Strings(keys ...string) []string {
	var texts []string
	for _, item := range v.List() {
		texts = append(texts, Value{V: item}.At(keys...).Str())
	}
	return texts
}

// Without returns a shallow copy of an object, less some keys.
func (v Value) Without(keys ...string) map[string]any {
	rest := make(map[string]any, v.Len())
	maps.Copy(rest, v.Map())
	for _, key := range keys {
		delete(rest, key)
	}
	return rest
}

// Warn adds a warning that starts with the path.
func (v Value) Warn(format string, args ...any) {
	v.Note("%s: %s", v.Path(), fmt.Sprintf(format, args...))
}

// Note adds a warning as it is.
func (v Value) Note(format string, args ...any) {
	v.report.Warnings = append(v.report.Warnings, fmt.Sprintf(format, args...))
}

// Passes runs checks, and reports whether they found no error.
func (v Value) Passes(checks func()) bool {
	before := v.report.found()
	checks()
	return v.report.found() == before
}

// Repeat runs checks once, and lists each error that they find some more times. The
// reference checks many things more than once, and clients see the causes that this gives.
func (v Value) Repeat(more int, checks func()) {
	before := len(v.report.Errors)
	checks()
	found := v.report.Errors[before:]
	for range more {
		v.Add(found)
	}
}

// Clean reports whether no error has been found anywhere in the object.
func (v Value) Clean() bool { return len(v.report.Errors) == 0 }
