package schema

// ApplyDefaults fills in defaults, in place: for absent fields, and for nulls that are not allowed.
// What it fills in is defaulted in turn.
func (s *Schema) ApplyDefaults(value any) {
	if !s.has(hasDefault) {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		s.defaultObject(value)
	case []any:
		if !s.Items.has(hasDefault) {
			return
		}
		for i := range value {
			if value[i] == nil && s.Items.replacesNull() {
				value[i] = copyOf(s.Items.Default)
			}
			s.Items.ApplyDefaults(value[i])
		}
	}
}

func (s *Schema) defaultObject(object map[string]any) {
	if object == nil {
		return
	}
	for _, p := range s.derived().defaulted {
		value, found := object[p.name]
		if !found && p.schema.Default != nil || value == nil && p.schema.replacesNull() {
			value = copyOf(p.schema.Default)
			object[p.name] = value
		}
		p.schema.ApplyDefaults(value)
	}
	additional := s.AdditionalProperties
	if !additional.has(hasDefault) {
		return
	}
	for key, value := range object {
		if s.Properties[key] != nil {
			continue
		}
		if value == nil && additional.replacesNull() {
			value = copyOf(additional.Default)
			object[key] = value
		}
		additional.ApplyDefaults(value)
	}
}

func (s *Schema) replacesNull() bool { return s.Default != nil && !s.Nullable }
