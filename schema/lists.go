package schema

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// validateLists finds the duplicates in a value's lists of type set and map.
func (s *Schema) validateLists(path *field.Path, value any) field.ErrorList {
	if !s.has(hasUniqueList) {
		return nil
	}
	var r report
	t := newTrail()
	t.visit(s, value, hasUniqueList, func(s *Schema, value any) {
		list, _ := value.([]any)
		switch s.ListType {
		case "set":
			for _, i := range repeats(list, identity) {
				r.add(func() *field.Error { return field.Duplicate(t.from(path).Index(i), list[i]) })
			}
		case "map":
			for i, item := range list {
				if _, ok := item.(map[string]any); !ok && item != nil {
					r.add(func() *field.Error {
						return field.Invalid(t.from(path).Index(i), item, "must be an object for an array of list-type map")
					})
					return
				}
			}
			for _, i := range repeats(list, s.itemKey) {
				r.add(func() *field.Error { return field.Duplicate(t.from(path).Index(i), s.keyFields(list[i])) })
			}
		}
	})
	return r.sorted()
}

// repeats returns the index of the second item of each key.
func repeats(list []any, key func(item any) any) (indexes []int) {
	if len(list) < 2 {
		return nil
	}
	seen := make(map[any]int, len(list))
	for i, item := range list {
		k := key(item)
		if seen[k]++; seen[k] == 2 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// encoded is the text of a value, in a type that no JSON string can be mistaken for.
type encoded string

// identity returns a value in a form that can be a map's key.
func identity(value any) any {
	switch value.(type) {
	case nil, bool, string, int64, float64:
		return value
	}
	return encoded(jsonx.Append(nil, value))
}

// itemKey identifies an item in a list of type map. An absent key field differs from every value.
func (s *Schema) itemKey(item any) any {
	object, _ := item.(map[string]any)
	text := make([]byte, 0, 64)
	for _, name := range s.ListMapKeys {
		if value, found := object[name]; found && len(s.ListMapKeys) == 1 {
			return identity(value)
		} else if found {
			text = jsonx.Append(text, value)
		}
		text = append(text, ',')
	}
	return encoded(text)
}

func (s *Schema) keyFields(item any) map[string]any {
	object, _ := item.(map[string]any)
	fields := map[string]any{}
	for _, name := range s.ListMapKeys {
		if value, found := object[name]; found {
			fields[name] = value
		}
	}
	return fields
}

// hasKey reports whether an item of a list of type map has a scalar in each key field.
func (s *Schema) hasKey(item any) bool {
	object, _ := item.(map[string]any)
	for _, name := range s.ListMapKeys {
		if value := object[name]; value == nil || isComposite(value) {
			return false
		}
	}
	return object != nil
}

// byKey indexes a list of type map. Of two items with one key, the first counts.
func (s *Schema) byKey(list []any) map[any]any {
	index := make(map[any]any, len(list))
	for i := len(list) - 1; i >= 0; i-- {
		if s.hasKey(list[i]) {
			index[s.itemKey(list[i])] = list[i]
		}
	}
	return index
}
