package apply

import (
	"maps"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/schema"
)

// A shape is a schema's node as merging sees it. It is a small value that is derived on the
// way down, so a schema needs no compiling. Without a schema, anything fits: objects merge
// by their members, and lists are atomic.
type shape struct {
	s    *schema.Schema
	meta *schema.Schema // ObjectMeta's
	role role
	open bool // a node above preserves unknown fields, which on the reference reaches all the way down
}

type role uint8

const (
	inner role = iota
	root
	rootMetadata
)

var text = schema.Schema{Type: "string"}

// typeName is the JSON type that a value must have, or empty for any.
func (h shape) typeName() string {
	if h.s == nil || h.s.IntOrString {
		return ""
	}
	return h.s.Type
}

// takesAnyScalar reports whether the node is a string with a format, which the reference lets be any scalar.
func (h shape) takesAnyScalar() bool {
	return h.typeName() == "string" && h.s.Format != "" && h.s.Format != "byte"
}

func (h shape) isResource() bool { return h.role == root || h.s != nil && h.s.EmbeddedResource }

func (h shape) below(s *schema.Schema) shape {
	return shape{s: s, meta: h.meta, open: h.open || h.s != nil && h.s.PreserveUnknownFields}
}

// named returns the shape of a member that the schema lists by name.
func (h shape) named(name string) (shape, bool) {
	if h.isResource() {
		switch name {
		case "apiVersion", "kind":
			return shape{s: &text}, true
		case "metadata":
			meta := shape{s: h.meta}
			if h.role == root {
				meta.role = rootMetadata
			}
			return meta, true
		}
	}
	if h.s == nil {
		return shape{}, false
	}
	s, ok := h.s.Properties[name]
	return h.below(s), ok
}

// names returns the names that named knows, sorted.
func (h shape) names() (names []string) {
	if h.s != nil {
		names = slices.Collect(maps.Keys(h.s.Properties))
	}
	if h.isResource() {
		names = append(names, "apiVersion", "kind", "metadata")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// others returns the shape of all other members, if the object may have any.
func (h shape) others() (shape, bool) {
	switch {
	case h.s == nil:
		return shape{}, true
	case h.s.AdditionalProperties != nil:
		return h.below(h.s.AdditionalProperties), true
	case h.s.AdditionalAllowed != nil:
		return shape{}, *h.s.AdditionalAllowed
	}
	return shape{}, h.open || h.s.PreserveUnknownFields || len(h.s.Properties) == 0 && !h.isResource()
}

// member returns the shape of an object's member, whether the schema names it, and whether it allows it.
func (h shape) member(name string) (child shape, named, allowed bool) {
	if child, named = h.named(name); named {
		return child, true, true
	}
	child, allowed = h.others()
	return child, false, allowed
}

// skips reports whether the member is the object's own managedFields, which are neither merged nor owned.
func (h shape) skips(name string) bool { return h.role == rootMetadata && name == "managedFields" }

func (h shape) item() shape {
	if h.s == nil {
		return shape{}
	}
	return h.below(h.s.Items)
}

func (h shape) atomicObject() bool { return h.s != nil && h.s.MapType == "atomic" }

// keyed reports whether a list's items are owned one by one: by their keys, or as the values of a set.
func (h shape) keyed() bool {
	if h.typeName() != "array" {
		return false
	}
	if h.s.ListType != "" {
		return h.s.ListType != "atomic"
	}
	return strings.Contains(h.s.PatchStrategy, "merge")
}

// keys returns the names of a keyed list's keys, and none for a set.
func (h shape) keys() []string {
	if h.s.ListType == "" && h.s.PatchMergeKey != "" {
		return []string{h.s.PatchMergeKey}
	}
	return h.s.ListMapKeys
}

// keyDefault is the value that stands in for a key that an item leaves out, or nil.
func (h shape) keyDefault(name string) any {
	if h.s == nil || h.s.Properties[name] == nil {
		return nil
	}
	return h.s.Properties[name].Default
}

// A form is how a value of some shape is merged and owned.
type form uint8

const (
	misfit form = iota
	scalar
	whole // an atomic object or list
	null
	byMember // an object whose members are owned one by one; it may be empty
	byItem   // a keyed list; it may be empty
)

func (h shape) formOf(value any) form {
	want := h.typeName()
	var fits bool
	switch value.(type) {
	case nil:
		return null
	case string:
		fits = want == "string"
	case bool:
		fits = want == "boolean" || h.takesAnyScalar()
	case int64, float64:
		fits = want == "integer" || want == "number" || h.takesAnyScalar()
	case map[string]any:
		switch {
		case want != "" && want != "object":
			return misfit
		case h.atomicObject():
			return whole
		}
		return byMember
	case []any:
		switch {
		case want != "" && want != "array":
			return misfit
		case h.keyed():
			return byItem
		}
		return whole
	default:
		return misfit
	}
	if fits || want == "" {
		return scalar
	}
	return misfit
}
