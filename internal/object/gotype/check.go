package gotype

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

// Check fails if a schema would prune or refuse a field of an object's struct. With whole, it also
// fails if the schema has a field that the struct lacks, and that a conversion would therefore lose.
func (t *Type) Check(root *schema.Schema, whole bool) error {
	return t.check(root, t.goType.Name(), true, whole)
}

func (t *Type) check(s *schema.Schema, path string, root, whole bool) error {
	switch {
	case s == nil:
		return fmt.Errorf("%s is not in the schema", path)
	case t.class == pointer:
		return t.elem.check(s, path, root, whole)
	case t.class == opaque, t.isMetadata():
		return nil
	case s.Type != "" && s.Type != t.schemaType() && (s.Type != "integer" || t.class != float):
		return fmt.Errorf("%s has the type %s, and the schema says %s", path, t.goType, s.Type)
	}
	switch {
	case t.class == list && (s.Items != nil || !s.PreserveUnknownFields):
		return t.elem.check(s.Items, path, false, whole)
	case t.class == mapping && (s.AdditionalProperties != nil || !s.PreserveUnknownFields):
		return t.elem.check(s.AdditionalProperties, path, false, whole)
	case t.class != structure:
		return nil
	}
	for _, m := range t.members {
		// Below a schema that keeps any field there is nothing to compare.
		if (root || s.EmbeddedResource) && jsonx.IsHeader(m.name) || s.Properties[m.name] == nil && s.PreserveUnknownFields {
			continue
		}
		if err := m.check(cmp.Or(s.Properties[m.name], s.AdditionalProperties), path+"."+m.goName, false, whole); err != nil {
			return err
		}
	}
	if !whole {
		return nil
	}
	if s.PreserveUnknownFields || s.AdditionalProperties != nil {
		return fmt.Errorf("%s is a struct, and the schema allows further fields, which a conversion would lose", path)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if !t.Has(name) && (!root || !jsonx.IsHeader(name)) {
			return fmt.Errorf("%s lacks the schema's field %s, which a conversion would lose", path, name)
		}
	}
	return nil
}

// Lost returns the path of the first part of a JSON value that another lacks or has otherwise, or nil. The other may have more members.
func Lost(path *field.Path, value, kept any) *field.Path {
	switch value := value.(type) {
	case node:
		members, _ := kept.(node)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			member, ok := members[name]
			if !ok {
				return path.Child(name)
			}
			if lost := Lost(path.Child(name), value[name], member); lost != nil {
				return lost
			}
		}
	case []any:
		items, _ := kept.([]any)
		if len(items) != len(value) {
			return path
		}
		for i := range value {
			if lost := Lost(path.Index(i), value[i], items[i]); lost != nil {
				return lost
			}
		}
	default:
		if !jsonx.Equal(value, kept) {
			return path
		}
	}
	return nil
}
