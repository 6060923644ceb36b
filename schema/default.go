package schema

import (
	"errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// maxDefaultBytes is more than an object that can be stored holds. Defaults inside
// defaults multiply, so without a bound a small schema could fill all memory.
const maxDefaultBytes = 4 << 20

// ApplyDefaults fills in defaults, in place: for absent fields, and for nulls that are not allowed.
// What it fills in is pruned, and defaulted in turn. It fails, leaving some unfilled, only
// if they would add more than 4 MiB of JSON to the value.
func (s *Schema) ApplyDefaults(value any) error {
	var f filler
	f.value(s, value, false)
	if f.added > maxDefaultBytes {
		return errors.New("the schema's defaults add more than 4 MiB to the object")
	}
	return nil
}

type filler struct{ added int }

// value applies defaults. inHeader is set in an embedded resource's metadata, which no schema prunes.
func (f *filler) value(s *Schema, value any, inHeader bool) {
	if !s.has(hasDefault) || f.added > maxDefaultBytes {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		if value != nil {
			f.properties(s, value, inHeader)
			f.entries(s, value, inHeader)
		}
	case []any:
		if !s.Items.has(hasDefault) {
			return
		}
		for i := range value {
			if value[i] == nil && s.Items.replacesNull() {
				value[i] = f.newDefault(s.Items, inHeader)
			}
			f.value(s.Items, value[i], inHeader)
		}
	}
}

func (f *filler) properties(s *Schema, object map[string]any, inHeader bool) {
	for _, p := range s.derived().defaulted {
		header := s.EmbeddedResource && jsonx.IsHeader(p.name)
		value, found := object[p.name]
		if !found && p.schema.Default != nil || value == nil && p.schema.replacesNull() {
			f.added += len(p.name) + len(`"":,`)
			if value = f.newDefault(p.schema, inHeader || header); value == nil {
				continue
			}
			object[p.name] = value
		}
		f.value(p.schema, value, inHeader || header)
		if header && p.name == "metadata" {
			objectmeta.Salvage(object)
		}
	}
}

func (f *filler) entries(s *Schema, object map[string]any, inHeader bool) {
	entry := s.AdditionalProperties
	if !entry.has(hasDefault) {
		return
	}
	for key, value := range object {
		if s.Properties[key] != nil {
			continue
		}
		if value == nil && entry.replacesNull() {
			value = f.newDefault(entry, inHeader)
			object[key] = value
		}
		f.value(entry, value, inHeader)
	}
}

func (s *Schema) replacesNull() bool { return s.Default != nil && !s.Nullable }

// newDefault returns a copy of the default, or nil once too much has been added.
// Check does not see every default, so one may have unknown fields.
func (f *filler) newDefault(s *Schema, inHeader bool) any {
	if f.added > maxDefaultBytes {
		return nil
	}
	f.added += s.derived().defaultSize
	value := copyOf(s.Default)
	if isComposite(value) && !inHeader {
		var p pruner
		p.value(s, value, false)
		_, _ = s.coerceEmbedded(nil, value) // the fields at fault are dropped
	}
	return value
}
