package schema

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// checkDefaults reports the defaults that pruning would change or validation refuse.
// Like the reference, it does not look below additionalProperties.
func (s *Schema) checkDefaults(r Release, path *field.Path) field.ErrorList {
	c := defaultChecker{release: r}
	c.node(s, path, true, nil)
	return c.sorted()
}

type defaultChecker struct {
	checker
	release Release
}

// A holder wraps a value in the smallest resource that has it at some place in its header.
type holder func(value any) map[string]any

// node checks the defaults at and below s. hold is nil unless s is part of a resource's header.
func (c *defaultChecker) node(s *Schema, path *field.Path, root bool, hold holder) {
	if !s.has(hasDefault) {
		return
	}
	resource := root || s.EmbeddedResource
	if resource {
		hold = nil
	}
	if s.Default != nil {
		for _, err := range s.defaultErrors(c.release, path.Child("default"), resource, hold) {
			c.add(func() *field.Error { return err })
		}
	}
	c.node(s.Items, path.Child("items"), false, hold.around(func(value any) any { return []any{value} }))
	for name, p := range s.Properties {
		inner := hold.around(func(value any) any { return map[string]any{name: value} })
		if resource && jsonx.IsHeader(name) {
			inner = func(value any) map[string]any {
				object := map[string]any{"apiVersion": "validation/v1", "kind": "Validation"}
				object[name] = value
				return object
			}
		}
		c.node(p, path.Child("properties").Key(name), false, inner)
	}
}

func (hold holder) around(wrap func(any) any) holder {
	if hold == nil {
		return nil
	}
	return func(value any) map[string]any { return hold(wrap(value)) }
}

func (s *Schema) defaultErrors(r Release, path *field.Path, resource bool, hold holder) (errs field.ErrorList) {
	value := copyOf(s.Default)
	if hold != nil {
		if fault := headerFault(hold(copyOf(value))); fault != "" {
			return field.ErrorList{field.Invalid(path, value, "must result in valid metadata: "+fault)}
		}
		return s.validateKeywords(r, path, value, prior{})
	}
	var p pruner
	if object, ok := copyOf(value).(map[string]any); ok && resource {
		p.object(s, object, s.PreserveUnknownFields, true)
	} else {
		p.value(s, copyOf(value), false)
	}
	if p.count > 0 {
		errs = append(errs, field.Invalid(path, copyOf(value), "must not have unknown fields"))
	}
	if _, fault := s.coerceEmbedded(path, value); fault != nil {
		return append(errs, fault)
	}
	faults := s.validateEmbedded(path, value)
	if resource && !s.EmbeddedResource {
		faults = append(faults, (&Schema{EmbeddedResource: true}).validateEmbedded(path, value)...)
	}
	if len(faults) == 0 {
		faults = s.validateKeywords(r, path, value, prior{})
	}
	return append(errs, faults...)
}

func headerFault(resource map[string]any) string {
	s := &Schema{EmbeddedResource: true}
	if _, fault := s.coerceEmbedded(nil, resource); fault != nil {
		return fault.Error()
	}
	if errs := s.validateEmbedded(nil, resource); len(errs) > 0 {
		return errs.ToAggregate().Error()
	}
	return ""
}
