package schema

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// typeOf returns the narrowest JSON Schema type of a value's Go type.
func typeOf(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case int64:
		return "integer"
	case float64:
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return fmt.Sprintf("%T", value)
}

func (s *Schema) typeName() string {
	if s.IntOrString {
		return "integer,string"
	}
	return s.Type
}

// admits reports whether a value that is not null has the schema's type.
func (v *validator) admits(s *Schema, value any) bool {
	want := s.typeName()
	switch value := value.(type) {
	case string:
		return want == "string" || s.IntOrString
	case int64:
		return want == "integer" || want == "number" || s.IntOrString
	case float64:
		return want == "number" || (want == "integer" || s.IntOrString) && v.nearlyWhole(value)
	}
	return want == typeOf(value)
}

func (v *validator) format(s *Schema) format {
	switch {
	case s.Format == "":
		return format{}
	case v.strict:
		return s.derived().strict
	}
	return s.derived().lenient
}

func (v *validator) typeKeyword(s *Schema, value any) {
	want, got := s.typeName(), typeOf(value)
	formatted := v.format(s).known
	switch {
	case value == nil:
		if want != "" && !s.Nullable {
			v.wrongType(want, got)
		} else {
			v.score++
		}
	case want == "" && !formatted:
	case v.admits(s, value):
		v.score += 2
	case formatted && got != "string" && got != "array":
		// With a known format, the reference compares formats instead of types.
		v.score++
		v.wrongType(s.Format, formatOf(value))
	case formatted && want != "number" && want != "integer" && !s.IntOrString:
		v.score += 2 // The reference also accepts a list in place of a string, and either in place of an object or a boolean.
	default:
		v.score++
		v.wrongType(want, got)
	}
}

func formatOf(value any) string {
	switch value.(type) {
	case int64:
		return "int64"
	case float64:
		return "float64"
	}
	return ""
}

// keywords checks the keywords for the value's type. It inserts the errors of the value's parts in the reference's order.
func (v *validator) keywords(s *Schema, value any, inside field.ErrorList) {
	if value != nil {
		v.score += 4
	}
	switch typed := value.(type) {
	case string:
		v.score++
		v.text(s, typed)
	case int64:
		v.score += 2
		v.integer(s, typed)
	case float64:
		v.score += 2
		v.float(s, typed)
	case []any:
		v.score += 2
		v.errs = append(v.errs, inside...)
		v.size(len(typed), s.MinItems, s.MaxItems, "items")
		if s.UniqueItems && len(repeats(typed, identity)) > 0 {
			v.invalid("", func() string { return "shouldn't contain duplicates" })
		}
	case map[string]any:
		v.score++
		v.enum(s, value)
		v.size(len(typed), s.MinProperties, s.MaxProperties, "properties")
		v.errs = append(v.errs, inside...)
		v.required(s, typed)
		return
	}
	v.enum(s, value)
}

// text checks a string. Of maxLength, minLength and pattern, only the first that fails is reported.
func (v *validator) text(s *Schema, text string) {
	switch {
	case s.MaxLength != nil && int64(len(text)) > *s.MaxLength && int64(utf8.RuneCountInString(text)) > *s.MaxLength:
		v.fail(func(path *field.Path, _ string) *field.Error { return objectmeta.TooLong(path, *s.MaxLength) })
	case s.MinLength != nil && int64(len(text)/utf8.UTFMax) < *s.MinLength && int64(utf8.RuneCountInString(text)) < *s.MinLength:
		v.invalid(text, func() string { return fmt.Sprintf("should be at least %d chars long", *s.MinLength) })
	case s.Pattern == "":
	case s.derived().patternErr != nil:
		v.invalid(text, func() string {
			return fmt.Sprintf("should match '%s, but pattern is invalid: %v'", s.Pattern, s.derived().patternErr)
		})
	case !s.derived().pattern.MatchString(text):
		v.invalid(text, func() string { return "should match '" + s.Pattern + "'" })
	}
	if valid := v.format(s).test; valid != nil {
		v.score++
		if !valid(text) {
			v.wrongType(s.Format, text)
		}
	}
}

func (v *validator) size(n int, least, most *int64, unit string) {
	if least != nil && int64(n) < *least {
		v.invalid(int64(n), func() string { return fmt.Sprintf("should have at least %d %s", *least, unit) })
	}
	if most != nil && int64(n) > *most {
		v.fail(func(path *field.Path, _ string) *field.Error {
			detail := fmt.Sprintf("must have at most %d items", *most)
			if *most == 1 {
				detail = strings.TrimSuffix(detail, "s")
			}
			return &field.Error{Type: field.ErrorTypeTooMany, Field: path.String(), BadValue: n, Detail: detail}
		})
	}
}

func (v *validator) required(s *Schema, object map[string]any) {
	for _, key := range s.Required {
		if _, found := object[key]; !found {
			v.at.push(step{key: key})
			v.fail(func(path *field.Path, _ string) *field.Error { return field.Required(path, "") })
			v.at.pop()
		}
	}
}

func (v *validator) forbidden(key string) {
	v.fail(func(path *field.Path, name string) *field.Error {
		return field.Invalid(path, key, name+"."+key+" in body is a forbidden property")
	})
}

func (v *validator) enum(s *Schema, value any) {
	if len(s.Enum) == 0 || s.enumerates(value) {
		return
	}
	v.fail(func(path *field.Path, _ string) *field.Error {
		allowed := make([]string, len(s.Enum))
		for i, member := range s.Enum {
			var ok bool
			if allowed[i], ok = member.(string); !ok {
				allowed[i] = string(jsonx.Append(nil, member))
			}
		}
		return field.NotSupported(path, value, allowed)
	})
}

// enumerates reports whether the enum has a value. The reference converts the value to each member's
// Go type first, so that 1.5 passes for 1, and 65 for "A". Null is never a member.
func (s *Schema) enumerates(value any) bool {
	if word, ok := value.(string); ok && len(s.Enum) > short {
		return s.derived().words[word]
	}
	for _, member := range s.Enum {
		if n, ok := member.(int); ok {
			member = int64(n) // in a literal
		}
		if member != nil && identical(convertLike(member, value), member) {
			return true
		}
	}
	return false
}

func convertLike(model, value any) any {
	switch value := value.(type) {
	case float64:
		if _, ok := model.(int64); ok {
			return truncate(value)
		}
	case int64:
		if _, ok := model.(float64); ok {
			return float64(value)
		}
		if _, ok := model.(string); ok && value == int64(rune(value)) {
			return string(rune(value))
		}
	}
	return value
}

// invalid records a failure of the usual form. The rule is spelled out only if the error is listed.
func (v *validator) invalid(value any, rule func() string) {
	v.fail(func(path *field.Path, name string) *field.Error {
		return field.Invalid(path, value, name+" in body "+rule())
	})
}

func (v *validator) wrongType(want, got string) {
	v.fail(func(path *field.Path, name string) *field.Error {
		return field.TypeInvalid(path, got, name+" in body must be of type "+want+": "+strconv.Quote(got))
	})
}
