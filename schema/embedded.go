package schema

import (
	"maps"
	"slices"
	"strings"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// eachEmbedded calls found for each embedded resource in a value, with a function that gives the resource's path.
func (s *Schema) eachEmbedded(path *field.Path, value any, found func(resource map[string]any, at func() *field.Path)) {
	if !s.has(hasEmbedded) {
		return
	}
	t := newTrail()
	at := func() *field.Path { return t.from(path) }
	t.visit(s, value, hasEmbedded, func(s *Schema, value any) {
		if resource, ok := value.(map[string]any); ok && s.EmbeddedResource {
			found(resource, at)
		}
	})
}

// coerceEmbedded drops what does not fit from the headers of embedded resources.
// It returns the unknown fields, and an error for the first field, by path, that had a wrong type.
func (s *Schema) coerceEmbedded(path *field.Path, value any) (unknown []string, fault *field.Error) {
	var faults report
	size := 0
	s.eachEmbedded(path, value, func(resource map[string]any, at func() *field.Path) {
		for _, key := range []string{"apiVersion", "kind"} {
			v, found := resource[key]
			if _, ok := v.(string); found && !ok {
				faults.add(func() *field.Error { return field.Invalid(at().Child(key), v, "must be a string") })
				delete(resource, key)
			}
		}
		dropped, err := objectmeta.Coerce(resource)
		if err != nil {
			faults.add(func() *field.Error { return field.Invalid(at().Child("metadata"), resource["metadata"], err.Error()) })
			objectmeta.Salvage(resource)
		}
		for i := 0; i < len(dropped) && size < maxReportBytes; i++ {
			unknown = append(unknown, at().Child(dropped[i]).String())
			size += len(unknown[len(unknown)-1])
		}
	})
	slices.Sort(unknown)
	if errs := faults.sorted(); len(errs) > 0 {
		return unknown, errs[0]
	}
	return unknown, nil
}

func (s *Schema) validateEmbedded(path *field.Path, value any) field.ErrorList {
	var r report
	s.eachEmbedded(path, value, func(resource map[string]any, at func() *field.Path) {
		if r.full() {
			return
		}
		for _, err := range headerErrors(resource) {
			r.add(func() *field.Error {
				err.Field = at().Child(err.Field).String()
				return err
			})
		}
	})
	return r.sorted()
}

// headerErrors checks an embedded resource's apiVersion, kind and metadata. Paths start at the resource.
func headerErrors(resource map[string]any) (errs field.ErrorList) {
	for _, key := range []string{"apiVersion", "kind"} {
		if v, found := resource[key]; !found {
			errs = append(errs, field.Required(field.NewPath(key), ""))
		} else if fault := typeMetaFault(key, v); fault != "" {
			errs = append(errs, field.Invalid(field.NewPath(key), v, fault))
		}
	}
	value, found := resource["metadata"]
	if !found {
		return errs
	}
	path := field.NewPath("metadata")
	scratch := map[string]any{"metadata": value}
	if meta, ok := value.(map[string]any); ok {
		scratch["metadata"] = maps.Clone(meta)
	}
	if _, err := objectmeta.Coerce(scratch); err != nil {
		return append(errs, field.Invalid(path, value, err.Error()))
	}
	meta := jsonx.Map(scratch, "metadata")
	if meta["name"] == nil {
		meta["name"] = "optional"
	}
	return append(errs, objectmeta.Validate(meta, meta["namespace"] != nil, objectmeta.PathSegment, path)...)
}

func typeMetaFault(key string, value any) string {
	text, ok := value.(string)
	switch {
	case !ok:
		return "must be a string"
	case text == "":
		return "must not be empty"
	case key == "apiVersion":
		if _, err := runtimeschema.ParseGroupVersion(text); err != nil {
			return err.Error()
		}
	default:
		if faults := objectmeta.DNS1035Label(strings.ToLower(text), false); len(faults) > 0 {
			return "may have mixed case, but should otherwise match: " + strings.Join(faults, ",")
		}
	}
	return ""
}
