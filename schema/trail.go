package schema

import (
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A trail is the way from the root of a value to where a walk is. It becomes text only for an error.
type trail []step

type step struct {
	key   string
	index int
	kind  stepKind
}

type stepKind uint8

const (
	fieldStep stepKind = iota // to a declared property
	keyStep                   // to an entry of a map
	indexStep                 // to an item of a list
)

// stepTo returns the step to a field of an object, given what [Schema.child] says of it.
func stepTo(key string, declared bool) step {
	if declared {
		return step{key: key}
	}
	return step{key: key, kind: keyStep}
}

func newTrail() trail { return make(trail, 0, 8) }

func (t *trail) push(s step) { *t = append(*t, s) }
func (t *trail) pop()        { *t = (*t)[:len(*t)-1] }

// dotted spells the trail as keyword errors and unknown fields do: a map's key is like a field.
func (t trail) dotted() string {
	var text []byte
	for i, s := range t {
		switch {
		case s.kind == indexStep:
			text = append(strconv.AppendInt(append(text, '['), int64(s.index), 10), ']')
		case i > 0:
			text = append(append(text, '.'), s.key...)
		default:
			text = append(text, s.key...)
		}
	}
	return string(text)
}

// from spells the trail as all other errors do: a map's key is in brackets.
func (t trail) from(path *field.Path) *field.Path {
	for _, s := range t {
		switch s.kind {
		case fieldStep:
			path = path.Child(s.key)
		case keyStep:
			path = path.Key(s.key)
		case indexStep:
			path = path.Index(s.index)
		}
	}
	return path
}

// visit calls found, with t leading to it, for each part of a value whose schema has a trait or leads to one.
func (t *trail) visit(s *Schema, value any, wanted trait, found func(s *Schema, value any)) {
	if !s.has(wanted) {
		return
	}
	found(s, value)
	switch value := value.(type) {
	case map[string]any:
		for key, v := range value {
			if !isComposite(v) {
				continue
			}
			child, declared := s.child(key)
			t.push(stepTo(key, declared))
			t.visit(child, v, wanted, found)
			t.pop()
		}
	case []any:
		for i, v := range value {
			t.push(step{index: i, kind: indexStep})
			t.visit(s.Items, v, wanted, found)
			t.pop()
		}
	}
}

func isComposite(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return true
	}
	return false
}
