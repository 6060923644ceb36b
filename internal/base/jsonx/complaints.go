package jsonx

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

// maxOrderedPath bounds the paths that are looked for, so that long keys cannot make the walk quadratic.
const maxOrderedPath = 1024

// InOrder merges the complaints about a text's duplicate fields with those about the unknown fields at some paths, as a
// decoder of a Go type makes them: in the order of the text, and with no word of a repetition at or below an unknown field.
// Where that order does not apply, it returns both lists as they are.
func InOrder(text []byte, complaints, unknown []string) (merged, unmerged []string) {
	if len(unknown) == 0 || len(complaints)+len(unknown) < 2 {
		return complaints, unknown
	}
	w := orderWalk{unknown: map[string]bool{}, pending: map[string]bool{}}
	for _, path := range unknown {
		if len(path) > maxOrderedPath {
			return complaints, unknown
		}
		w.unknown[path], w.pending[UnknownField(path)] = true, true
	}
	for _, complaint := range complaints {
		w.pending[complaint] = true
	}
	var compact bytes.Buffer
	if json.Compact(&compact, text) != nil {
		return complaints, unknown
	}
	w.in.Text = compact.Bytes()
	w.value(nil)
	for _, path := range unknown {
		w.report(UnknownField(path))
	}
	return w.found, nil
}

// UnknownField is the complaint about a field that the kind does not have.
func UnknownField(path string) string { return fmt.Sprintf("unknown field %q", path) }

// DuplicateField is the complaint about a key that an object has twice.
func DuplicateField(path string) string { return fmt.Sprintf("duplicate field %q", path) }

// An orderWalk meets the subjects of complaints in a text.
type orderWalk struct {
	in      Scanner
	unknown map[string]bool // by path
	pending map[string]bool // the complaints that are not in found yet
	found   []string
}

func (w *orderWalk) report(complaint string) {
	if w.pending[complaint] {
		delete(w.pending, complaint)
		w.found = append(w.found, complaint)
	}
}

// value consumes the present value, which lies at a path.
func (w *orderWalk) value(path []byte) {
	switch {
	case len(path) > maxOrderedPath:
		w.in.Raw()
	case bytes.HasPrefix(w.in.Text[w.in.At:], []byte("[")):
		i := int64(0)
		for range w.in.Items() {
			w.value(append(strconv.AppendInt(append(path, '['), i, 10), ']'))
			i++
		}
	default:
		w.members(path)
	}
}

func (w *orderWalk) members(path []byte) {
	if len(path) > 0 {
		path = append(path, '.')
	}
	seen := map[string]bool{}
	for written := range w.in.Members() {
		key, _ := (&Scanner{Text: []byte(`"` + written + `"`)}).Value().(string)
		inner := append(path, key...)
		if w.unknown[string(inner)] {
			w.report(UnknownField(string(inner)))
			continue
		}
		if seen[key] {
			w.report(DuplicateField(string(inner)))
		}
		seen[key] = true
		w.value(inner)
	}
}
