package schema

import (
	"github.com/coracle-k8s/coracle/internal/jsonx"
	"github.com/coracle-k8s/coracle/internal/objectmeta"
)

// ApplyDefaults fills in defaults, in place: for absent fields, and for nulls that are not allowed.
// What it fills in is pruned, and defaulted in turn.
func (s *Schema) ApplyDefaults(value any) { s.fill(value, false) }

// fill applies defaults. inHeader is set in an embedded resource's metadata, which no schema prunes.
func (s *Schema) fill(value any, inHeader bool) {
	if !s.has(hasDefault) {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		if value != nil {
			s.fillProperties(value, inHeader)
			s.fillEntries(value, inHeader)
		}
	case []any:
		if !s.Items.has(hasDefault) {
			return
		}
		for i := range value {
			if value[i] == nil && s.Items.replacesNull() {
				value[i] = s.Items.newDefault(inHeader)
			}
			s.Items.fill(value[i], inHeader)
		}
	}
}

func (s *Schema) fillProperties(object map[string]any, inHeader bool) {
	for _, p := range s.derived().defaulted {
		header := s.EmbeddedResource && jsonx.IsHeader(p.name)
		value, found := object[p.name]
		if !found && p.schema.Default != nil || value == nil && p.schema.replacesNull() {
			value = p.schema.newDefault(inHeader || header)
			object[p.name] = value
		}
		p.schema.fill(value, inHeader || header)
		if header && p.name == "metadata" {
			objectmeta.Salvage(object)
		}
	}
}

func (s *Schema) fillEntries(object map[string]any, inHeader bool) {
	entry := s.AdditionalProperties
	if !entry.has(hasDefault) {
		return
	}
	for key, value := range object {
		if s.Properties[key] != nil {
			continue
		}
		if value == nil && entry.replacesNull() {
			value = entry.newDefault(inHeader)
			object[key] = value
		}
		entry.fill(value, inHeader)
	}
}

func (s *Schema) replacesNull() bool { return s.Default != nil && !s.Nullable }

// newDefault returns a copy of the default. Check does not see every default, so one may have unknown fields.
func (s *Schema) newDefault(inHeader bool) any {
	value := copyOf(s.Default)
	if isComposite(value) && !inHeader {
		var p pruner
		p.value(s, value, false)
		_, _ = s.coerceEmbedded(nil, value) // it drops what it objects to
	}
	return value
}
