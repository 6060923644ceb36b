package openapi

import (
	"maps"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

// modelName returns the name under which clients look for a built-in type.
func modelName(t *codec.Type) string {
	pkg, _, _ := strings.Cut(t.Name, ".")
	prefix := "io.k8s.api."
	switch {
	case pkg == "meta":
		prefix = "io.k8s.apimachinery.pkg.apis."
	case pkg == "runtime":
		prefix = "io.k8s.apimachinery.pkg."
	case pkg == "intstr":
		prefix = "io.k8s.apimachinery.pkg.util."
	case t.Form == codec.Quantity:
		prefix = "io.k8s.apimachinery.pkg.api."
	case pkg == "apiextensions":
		prefix = "io.k8s.apiextensions-apiserver.pkg.apis."
	case pkg == "apiregistration":
		prefix = "io.k8s.kube-aggregator.pkg.apis."
	}
	return prefix + t.Name
}

// meta defines a type of meta.k8s.io/v1, and returns its model's name.
func (b *builder) meta(name string) string { return b.define(b.types.Named("meta.v1." + name)) }

// define adds a built-in type's model, and those that it refers to, and returns its name.
func (b *builder) define(t *codec.Type) string {
	name := modelName(t)
	if b.models[name] != nil {
		return name
	}
	o := b.leaf(t)
	b.models[name] = o
	set(o, "description", describe(t.Name, ""))
	set(o, "x-kubernetes-map-type", t.MapType)
	if t.Form != codec.Struct || len(t.Fields()) == 0 {
		return name
	}
	properties := object{}
	var required []string
	for _, f := range t.Fields() {
		properties[f.Name] = b.field(f)
		if f.Required {
			required = append(required, f.Name)
		}
	}
	o["properties"] = properties
	setStrings(o, "required", required)
	return name
}

// leaf returns the keywords that follow from a type's form alone.
func (b *builder) leaf(t *codec.Type) object {
	o := object{}
	name, format := t.Form.JSONType()
	either := func(first, second string) {
		if b.v2 {
			name = "string"
		} else {
			o["oneOf"] = []any{object{"type": first}, object{"type": second}}
		}
	}
	switch {
	case t.Form == codec.Quantity:
		either("string", "number")
	case t.Form == codec.IntOrString:
		either("integer", "string")
		format = "int-or-string"
	case t.Form == codec.JSON && t.ShortName() != "JSON":
		name = "object"
	}
	set(o, "type", name)
	set(o, "format", format)
	setStrings(o, "enum", t.Enum)
	return o
}

// use returns the schema of a place that holds a type, with the keywords of that place.
func (b *builder) use(t *codec.Type, place object, fallback any) object {
	if fallback != nil && !b.v2 {
		place["default"] = fallback
	}
	switch {
	case t.Form >= codec.Struct:
		return b.refer(b.define(t), place)
	case t.Form == codec.List:
		place["items"] = b.element(t.Elem)
	case t.Form == codec.Map:
		place["additionalProperties"] = b.element(t.Elem)
	}
	maps.Copy(place, b.leaf(t))
	return place
}

func (b *builder) element(t *codec.Type) object {
	switch {
	case b.release.Since(35):
		return b.use(t, object{}, nil)
	case t.Form == codec.Struct:
		return b.use(t, object{}, object{})
	}
	return b.use(t, object{}, t.ScalarZero())
}

func (b *builder) field(f *codec.Field) object {
	o := object{}
	set(o, "description", describe(f.Owner.Name, f.Name))
	set(o, "x-kubernetes-list-type", f.ListType)
	setStrings(o, "x-kubernetes-list-map-keys", f.ListMapKeys)
	set(o, "x-kubernetes-map-type", f.MapType)
	set(o, "x-kubernetes-patch-strategy", f.PatchStrategy)
	set(o, "x-kubernetes-patch-merge-key", f.PatchMergeKey)
	if f.Type.Form == codec.Struct && !f.Pointer {
		return b.use(f.Type, o, object{})
	}
	return b.use(f.Type, o, f.PublishedDefault())
}

func set(o object, key, value string) {
	if value != "" {
		o[key] = value
	}
}

func setStrings(o object, key string, values []string) {
	if len(values) > 0 {
		o[key] = jsonx.FromStrings(values)
	}
}
