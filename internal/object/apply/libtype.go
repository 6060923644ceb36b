package apply

import (
	"strconv"

	smd "sigs.k8s.io/structured-merge-diff/v4/schema"
)

// A libraryType is a shape in the library's terms.
type libraryType struct {
	schema *smd.Schema
	ref    smd.TypeRef
}

// The library knows the type of a value without a schema by this name.
const deducedType = "__untyped_deduced_"

// A typeBuilder names each object and list, since schemas may have cycles, which the library follows in inline types.
type typeBuilder struct {
	schema *smd.Schema
	names  map[shape]string
}

func newLibraryType(h shape) libraryType {
	b := typeBuilder{schema: &smd.Schema{}, names: map[shape]string{}}
	return libraryType{ref: b.ref(h), schema: b.schema}
}

func (b typeBuilder) ref(h shape) smd.TypeRef {
	switch name := h.typeName(); {
	case h.takesAnyScalar():
		return scalarRef(smd.Untyped)
	case name == "string":
		return scalarRef(smd.String)
	case name == "boolean":
		return scalarRef(smd.Boolean)
	case name == "integer" || name == "number":
		return scalarRef(smd.Numeric)
	}
	name := "t" + strconv.Itoa(len(b.names))
	if h.s == nil && h.role != root {
		h, name = shape{}, deducedType
	}
	if known, ok := b.names[h]; ok {
		return smd.TypeRef{NamedType: &known}
	}
	b.names[h] = name
	atom := b.atom(h)
	b.schema.Types = append(b.schema.Types, smd.TypeDef{Name: name, Atom: atom})
	return smd.TypeRef{NamedType: &name}
}

func scalarRef(s smd.Scalar) smd.TypeRef { return smd.TypeRef{Inlined: smd.Atom{Scalar: &s}} }

func (b typeBuilder) atom(h shape) smd.Atom {
	switch h.typeName() {
	case "object":
		return smd.Atom{Map: b.object(h)}
	case "array":
		return smd.Atom{List: b.list(h)}
	}
	return smd.Atom{Scalar: new(smd.Untyped), Map: b.object(h), List: b.list(h)}
}

func (b typeBuilder) object(h shape) *smd.Map {
	m := &smd.Map{ElementRelationship: smd.Separable}
	if h.atomicObject() {
		m.ElementRelationship = smd.Atomic
	}
	for _, name := range h.names() {
		below, _ := h.named(name)
		m.Fields = append(m.Fields, smd.StructField{Name: name, Type: b.ref(below), Default: h.keyDefault(name)})
	}
	if below, ok := h.others(); ok {
		m.ElementType = b.ref(below)
	}
	return m
}

func (b typeBuilder) list(h shape) *smd.List {
	l := &smd.List{ElementType: b.ref(h.item()), ElementRelationship: smd.Atomic}
	if h.keyed() {
		l.ElementRelationship, l.Keys = smd.Associative, h.keys()
	}
	return l
}
