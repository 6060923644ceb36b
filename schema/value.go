package schema

import "github.com/coracle-k8s/coracle/internal/base/jsonx"

// Value returns the schema as a JSON value, which shares nothing with it. The schema must have no cycle.
func (s *Schema) Value() map[string]any {
	if s == nil {
		return nil
	}
	m := s.ownValue()
	if len(s.Properties) > 0 {
		properties := make(map[string]any, len(s.Properties))
		for name, p := range s.Properties {
			properties[name] = p.Value()
		}
		m["properties"] = properties
	}
	putSchema(m, "additionalProperties", s.AdditionalProperties)
	putSchema(m, "items", s.Items)
	putSchema(m, "not", s.Not)
	putList(m, "allOf", s.AllOf, (*Schema).Value)
	putList(m, "anyOf", s.AnyOf, (*Schema).Value)
	putList(m, "oneOf", s.OneOf, (*Schema).Value)
	return m
}

// ownValue returns the keywords that hold no schema.
func (s *Schema) ownValue() map[string]any {
	m := map[string]any{}
	for key, v := range s.extra {
		m[key] = jsonx.Clone(v)
	}
	if s.Default != nil {
		m["default"] = copyOf(s.Default)
	}
	put(m, "type", s.Type)
	put(m, "format", s.Format)
	put(m, "title", s.Title)
	put(m, "description", s.Description)
	put(m, "nullable", s.Nullable)
	putList(m, "required", s.Required, asString)
	putOptional(m, "additionalProperties", s.AdditionalAllowed)
	putList(m, "enum", s.Enum, copyOf)
	put(m, "pattern", s.Pattern)
	putNumber(m, "minimum", s.Minimum)
	putNumber(m, "maximum", s.Maximum)
	putNumber(m, "multipleOf", s.MultipleOf)
	put(m, "exclusiveMinimum", s.ExclusiveMinimum)
	put(m, "exclusiveMaximum", s.ExclusiveMaximum)
	putOptional(m, "minLength", s.MinLength)
	putOptional(m, "maxLength", s.MaxLength)
	putOptional(m, "minItems", s.MinItems)
	putOptional(m, "maxItems", s.MaxItems)
	putOptional(m, "minProperties", s.MinProperties)
	putOptional(m, "maxProperties", s.MaxProperties)
	put(m, "uniqueItems", s.UniqueItems)
	put(m, xPreserveUnknownFields, s.PreserveUnknownFields)
	put(m, xEmbeddedResource, s.EmbeddedResource)
	put(m, xIntOrString, s.IntOrString)
	put(m, xListType, s.ListType)
	putList(m, xListMapKeys, s.ListMapKeys, asString)
	put(m, xMapType, s.MapType)
	putList(m, xValidations, s.Rules, Rule.value)
	put(m, xPatchStrategy, s.PatchStrategy)
	put(m, xPatchMergeKey, s.PatchMergeKey)
	return m
}

func (r Rule) value() map[string]any {
	m := map[string]any{"rule": r.Rule}
	put(m, "message", r.Message)
	put(m, "messageExpression", r.MessageExpression)
	putOptional(m, "reason", r.Reason)
	put(m, "fieldPath", r.FieldPath)
	putOptional(m, "optionalOldSelf", r.OptionalOldSelf)
	return m
}

// copyOf copies a default or a member of an enum. In a literal it may be an int or a []string, and comes out as JSON.
func copyOf(v any) any {
	v, _ = jsonx.Normalize(jsonx.Clone(v)) // what JSON cannot hold is null
	return v
}

func asString(s string) string { return s }

func put[T comparable](m map[string]any, key string, v T) {
	var zero T
	if v != zero {
		m[key] = v
	}
}

func putOptional[T any](m map[string]any, key string, v *T) {
	if v != nil {
		m[key] = *v
	}
}

func putNumber(m map[string]any, key string, v *float64) {
	if v == nil {
		return
	}
	if n, whole := jsonx.Whole(*v); whole {
		m[key] = n
	} else {
		m[key] = *v
	}
}

func putSchema(m map[string]any, key string, s *Schema) {
	if s != nil {
		m[key] = s.Value()
	}
}

func putList[T, V any](m map[string]any, key string, items []T, value func(T) V) {
	if len(items) == 0 {
		return
	}
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = value(item)
	}
	m[key] = list
}
