package gotype

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/patch"
	"github.com/coracle-k8s/coracle/schema"
)

// An Edit is what Go code has done to the struct of an object. Only the difference between the two states is written to the
// object, so the fields that the struct lacks stay, and so does the spelling of a value that has not changed.
type Edit struct {
	Before, After reflect.Value
	// Schema is the object's, and may be nil. It tells the keys of lists.
	Schema *schema.Schema
	// Fill also writes, in each struct that has changed, the absent fields that are never omitted, such as a false "ready".
	Fill bool
	// Converted says that Before was not decoded from the object, but has been to another version
	// and back. Its lists may then have another order, or fewer items. Those that it lacks are kept.
	Converted bool
}

// Apply makes the edit in an object. It changes only the top level in place. After an error, the edit may be half made.
func (t *Type) Apply(e Edit, object map[string]any) error {
	if t.equal(e.Before, e.After) {
		return nil
	}
	if e.Schema == nil {
		e.Schema = &schema.Schema{}
	}
	return t.editStruct(e, object)
}

func (e Edit) below(before, after reflect.Value, s *schema.Schema) Edit {
	e.Before, e.After, e.Schema = before, after, s
	return e
}

// equal is reflect.DeepEqual of what JSON shows. It allocates nothing for the types that every object has.
func (t *Type) equal(a, b reflect.Value) bool {
	switch t.class {
	case boolean, signed, unsigned, float, text:
		return a.Equal(b)
	case structure:
		for i := range t.members {
			if m := &t.members[i]; !m.equal(a.FieldByIndex(m.index), b.FieldByIndex(m.index)) {
				return false
			}
		}
		return true
	case pointer, list, mapping:
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
	}
	if t.isTextMap() {
		return maps.Equal(a.Interface().(map[string]string), b.Interface().(map[string]string))
	}
	return reflect.DeepEqual(addressOf(a), addressOf(b))
}

// edit returns what becomes of a JSON value, which it does not change.
func (t *Type) edit(e Edit, value any) (any, error) {
	if t.equal(e.Before, e.After) {
		return value, nil
	}
	if e.Schema == nil {
		e.Schema = &schema.Schema{}
	}
	object, _ := value.(map[string]any)
	switch t.class {
	case structure:
		edited := make(map[string]any, len(object))
		maps.Copy(edited, object)
		return edited, t.editStruct(e, edited)
	case mapping:
		return t.editMap(e, object)
	case list:
		items, _ := value.([]any)
		return t.editList(e, items)
	case pointer:
		if !e.Before.IsNil() && !e.After.IsNil() {
			return t.elem.edit(e.below(e.Before.Elem(), e.After.Elem(), e.Schema), value)
		}
	case opaque: // a Quantity, for one, changes inside when it is printed
		before, _ := t.encode(e.Before)
		if after, err := t.encode(e.After); err != nil || !jsonx.Equal(before, after) {
			return after, err
		}
		return value, nil
	}
	return t.encode(e.After)
}

// editStruct changes the object in place, but none of its members.
func (t *Type) editStruct(e Edit, object map[string]any) error {
	for i := range t.members {
		m := &t.members[i]
		part := e.below(e.Before.FieldByIndex(m.index), e.After.FieldByIndex(m.index), e.Schema.Properties[m.name])
		var value any
		var err error
		switch {
		case !m.equal(part.Before, part.After):
			value, err = m.edit(part, object[m.name])
		case e.Fill && object[m.name] == nil && !m.omitEmpty && !m.omitZero:
			value, err = m.encode(part.After)
		default:
			continue
		}
		if err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
		// A struct that has become zero stays for the sake of the fields that it lacks.
		if rest, _ := value.(map[string]any); value == nil || m.omits(part.After) && (m.class != structure || len(rest) == 0) {
			delete(object, m.name)
		} else {
			object[m.name] = value
		}
	}
	return nil
}

func (t *Type) editMap(e Edit, object map[string]any) (_ any, err error) {
	edited := make(map[string]any, e.After.Len())
	maps.Copy(edited, object)
	for key := range e.Before.Seq() {
		if !e.After.MapIndex(key).IsValid() {
			delete(edited, key.String())
		}
	}
	for key, after := range e.After.Seq2() {
		name := key.String()
		if before := e.Before.MapIndex(key); before.IsValid() && object[name] != nil {
			edited[name], err = t.elem.edit(e.below(before, after, e.Schema.AdditionalProperties), object[name])
		} else {
			edited[name], err = t.elem.encode(after)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return edited, nil
}

func (t *Type) editList(e Edit, items []any) (any, error) {
	before, errBefore := t.encodeList(e.Before)
	edited, err := t.encodeList(e.After)
	if err = cmp.Or(err, errBefore); err != nil {
		return nil, err
	}
	var unseen []any
	if e.Converted {
		items, unseen = align(e.Schema.ListMapKeys, before, items)
	}
	for i, at := range patch.MatchItems(e.Schema.ListMapKeys, edited, before) {
		if edited[i], err = t.elem.edit(e.below(e.Before.Index(at), e.After.Index(i), e.Schema.Items), items[at]); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return append(edited, unseen...), nil
}

// align returns the items in the order of a list that was made from them, and those that it lacks.
func align(keys []string, list, items []any) (aligned, unseen []any) {
	aligned = slices.Clone(list)
	seen := map[int]bool{}
	for i, at := range patch.MatchItems(keys, list, items) {
		aligned[i], seen[at] = items[at], true
	}
	for at, item := range items {
		if !seen[at] {
			unseen = append(unseen, item)
		}
	}
	return aligned, unseen
}
