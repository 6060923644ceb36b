package cel

import (
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/schema"
)

// A comparison is a value and its old state. They are compared only if a rule
// fails, and only once, however many items below them fail.
type comparison struct {
	schema      *schema.Schema
	value, old  any
	done, equal bool
}

func (c *comparison) unchanged() bool {
	if c == nil {
		return false
	}
	if !c.done {
		c.done, c.equal = true, unchanged(c.schema, c.value, c.old)
	}
	return c.equal
}

// unchanged ignores the order of a list of type map. As on the reference,
// an object with a field that the schema does not describe counts as changed.
func unchanged(s *schema.Schema, value, old any) bool {
	switch value := value.(type) {
	case map[string]any:
		olds, ok := old.(map[string]any)
		if !ok || len(olds) != len(value) {
			return false
		}
		for name, v := range value {
			child := s.Properties[name]
			if child == nil {
				child = s.AdditionalProperties
			}
			if before, ok := olds[name]; !ok || child == nil || !unchanged(child, v, before) {
				return false
			}
		}
		return true
	case []any:
		if olds, ok := old.([]any); !ok || len(olds) != len(value) || s.ListType != "map" || s.Items == nil {
			break
		}
		olds := indexItems(s, old)
		for _, item := range value {
			if !unchanged(s.Items, item, olds.counterpart(item)) {
				return false
			}
		}
		return true
	}
	return jsonx.Equal(value, old)
}

// An itemIndex finds the old state of a list's items. The zero value finds none.
type itemIndex struct {
	keys  []string
	items map[any]any
}

// indexItems indexes a list of type map. Of items with the same key, the first counts.
func indexItems(s *schema.Schema, list any) itemIndex {
	items, _ := list.([]any)
	if s.ListType != "map" || len(items) == 0 {
		return itemIndex{}
	}
	index := itemIndex{s.ListMapKeys, make(map[any]any, len(items))}
	for i := len(items) - 1; i >= 0; i-- {
		index.items[celenv.ItemKey(index.keys, items[i])] = items[i]
	}
	return index
}

func (x itemIndex) counterpart(item any) any {
	if x.items == nil {
		return nil
	}
	return x.items[celenv.ItemKey(x.keys, item)]
}
