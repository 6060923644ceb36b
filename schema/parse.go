package schema

import (
	"fmt"
	"strconv"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// Parse reads a schema from JSON or YAML. Unknown keywords are dropped; [Schema.Check] finds the forbidden ones.
func Parse(data []byte) (*Schema, error) {
	value, err := jsonx.Decode(data)
	if err != nil {
		value, err = manifest.DecodeYAML(data)
	}
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("schema: found %s, want an object", typeOf(value))
	}
	return FromValue(object)
}

// FromValue reads a schema from a decoded JSON value, which it may keep parts of.
func FromValue(value map[string]any) (*Schema, error) {
	var r reader
	s := r.schema(value)
	if r.err != nil {
		return nil, r.err
	}
	return s, nil
}

// A reader converts JSON values, reads null as the zero value, and remembers the first that has a wrong type.
type reader struct {
	at  trail
	err error
}

func (r *reader) mismatch(v any, want string) {
	if v != nil && r.err == nil {
		r.err = fmt.Errorf("schema: %s: found %s, want %s", r.at.dotted(), typeOf(v), want)
	}
}

func read[T any](r *reader, v any) T {
	t, ok := v.(T)
	if !ok {
		r.mismatch(v, typeOf(t))
	}
	return t
}

func readOptional[T any](r *reader, v any) *T {
	if v == nil {
		return nil
	}
	return new(read[T](r, v))
}

func readList[T any](r *reader, v any, item func(*reader, any) T) []T {
	var list []T
	for i, v := range read[[]any](r, v) {
		r.at.push(step{index: i, kind: indexStep})
		list = append(list, item(r, v))
		r.at.pop()
	}
	return list
}

func (r *reader) number(v any) *float64 {
	if n, ok := v.(int64); ok {
		return new(float64(n))
	}
	return readOptional[float64](r, v)
}

func (r *reader) integer(v any) *int64 {
	if f, ok := v.(float64); ok {
		if n, whole := jsonx.Whole(f); whole {
			return &n
		}
	}
	return readOptional[int64](r, v)
}

func (r *reader) rule(v any) Rule {
	m := read[map[string]any](r, v)
	return Rule{
		Rule: read[string](r, m["rule"]), Message: read[string](r, m["message"]),
		MessageExpression: read[string](r, m["messageExpression"]), Reason: readOptional[string](r, m["reason"]),
		FieldPath: read[string](r, m["fieldPath"]), OptionalOldSelf: readOptional[bool](r, m["optionalOldSelf"]),
	}
}

func (r *reader) properties(v any) map[string]*Schema {
	source := read[map[string]any](r, v)
	properties := make(map[string]*Schema, len(source))
	for name, p := range source {
		r.at.push(step{key: name})
		properties[name] = r.schema(p)
		r.at.pop()
	}
	return properties
}

func (r *reader) schema(v any) *Schema {
	s := new(Schema)
	if len(r.at) > jsonx.MaxDepth {
		r.mismatch(v, "at most "+strconv.Itoa(jsonx.MaxDepth)+" levels")
		return s
	}
	for key, v := range read[map[string]any](r, v) {
		if v == nil {
			continue
		}
		r.at.push(step{key: key})
		if !r.structure(s, key, v) && !r.constraint(s, key, v) {
			r.extension(s, key, v)
		}
		if isExtra(key, v) {
			if s.extra == nil {
				s.extra = map[string]any{}
			}
			s.extra[key] = v
		}
		r.at.pop()
	}
	return s
}

// isExtra reports whether a CRD keeps a keyword that the fields of a Schema lose.
func isExtra(key string, v any) bool {
	switch key {
	case "example", "externalDocs", "$ref", "additionalItems", "dependencies":
		return true
	case "id", "$schema":
		return v != ""
	case "definitions", "patternProperties":
		m, _ := v.(map[string]any)
		return len(m) > 0
	case "items":
		list, _ := v.([]any)
		return len(list) > 0
	case xPreserveUnknownFields:
		return v == false
	case xListType, xMapType:
		return v == ""
	}
	return false
}

func (r *reader) structure(s *Schema, key string, v any) bool {
	switch key {
	case "type":
		s.Type = read[string](r, v)
	case "title":
		s.Title = read[string](r, v)
	case "description":
		s.Description = read[string](r, v)
	case "nullable":
		s.Nullable = read[bool](r, v)
	case "default":
		s.Default = v
	case "properties":
		s.Properties = r.properties(v)
	case "additionalProperties":
		if allowed, ok := v.(bool); ok {
			s.AdditionalAllowed = &allowed
		} else {
			s.AdditionalProperties = r.schema(v)
		}
	case "items":
		if _, tuple := v.([]any); !tuple {
			s.Items = r.schema(v)
		}
	case "allOf":
		s.AllOf = readList(r, v, (*reader).schema)
	case "anyOf":
		s.AnyOf = readList(r, v, (*reader).schema)
	case "oneOf":
		s.OneOf = readList(r, v, (*reader).schema)
	case "not":
		s.Not = r.schema(v)
	default:
		return false
	}
	return true
}

func (r *reader) constraint(s *Schema, key string, v any) bool {
	switch key {
	case "format":
		s.Format = read[string](r, v)
	case "required":
		s.Required = readList(r, v, read[string])
	case "enum":
		s.Enum = read[[]any](r, v)
	case "pattern":
		s.Pattern = read[string](r, v)
	case "minimum":
		s.Minimum = r.number(v)
	case "maximum":
		s.Maximum = r.number(v)
	case "multipleOf":
		s.MultipleOf = r.number(v)
	case "exclusiveMinimum":
		s.ExclusiveMinimum = read[bool](r, v)
	case "exclusiveMaximum":
		s.ExclusiveMaximum = read[bool](r, v)
	case "minLength":
		s.MinLength = r.integer(v)
	case "maxLength":
		s.MaxLength = r.integer(v)
	case "minItems":
		s.MinItems = r.integer(v)
	case "maxItems":
		s.MaxItems = r.integer(v)
	case "minProperties":
		s.MinProperties = r.integer(v)
	case "maxProperties":
		s.MaxProperties = r.integer(v)
	case "uniqueItems":
		s.UniqueItems = read[bool](r, v)
	default:
		return false
	}
	return true
}

// Kubernetes' extensions to OpenAPI.
const (
	xPreserveUnknownFields = "x-kubernetes-preserve-unknown-fields"
	xEmbeddedResource      = "x-kubernetes-embedded-resource"
	xIntOrString           = "x-kubernetes-int-or-string"
	xListType              = "x-kubernetes-list-type"
	xListMapKeys           = "x-kubernetes-list-map-keys"
	xMapType               = "x-kubernetes-map-type"
	xValidations           = "x-kubernetes-validations"
	xPatchStrategy         = "x-kubernetes-patch-strategy"
	xPatchMergeKey         = "x-kubernetes-patch-merge-key"
)

func (r *reader) extension(s *Schema, key string, v any) {
	switch key {
	case xPreserveUnknownFields:
		s.PreserveUnknownFields = read[bool](r, v)
	case xEmbeddedResource:
		s.EmbeddedResource = read[bool](r, v)
	case xIntOrString:
		s.IntOrString = read[bool](r, v)
	case xListType:
		s.ListType = read[string](r, v)
	case xListMapKeys:
		s.ListMapKeys = readList(r, v, read[string])
	case xMapType:
		s.MapType = read[string](r, v)
	case xValidations:
		s.Rules = readList(r, v, (*reader).rule)
	case xPatchStrategy:
		s.PatchStrategy = read[string](r, v)
	case xPatchMergeKey:
		s.PatchMergeKey = read[string](r, v)
	}
}
