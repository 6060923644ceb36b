package main

import (
	"cmp"
	"go/ast"
	"go/types"
	"log"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A table collects the block of each type that the roots lead to.
type table struct {
	*source
	roots  []string
	blocks map[string]string
}

// declared reports whether declared.txt has the type, because it encodes itself.
func declared(name string) bool {
	switch name {
	case "meta.v1.Time", "meta.v1.MicroTime", "meta.v1.FieldsV1", "resource.Quantity",
		"intstr.IntOrString", "runtime.RawExtension", "types.NodeName", "types.UID":
		return true
	}
	return false
}

func (t *table) add(name string) {
	if _, ok := t.blocks[name]; ok || declared(name) {
		return
	}
	d := t.types[name]
	if d == nil {
		log.Fatalf("no declaration of %s", name)
	}
	t.blocks[name] = "" // ends cycles
	s, ok := d.spec.Type.(*ast.StructType)
	if !ok {
		head := words{name, t.expression(d, d.spec.Type)}
		head.flag("wrapped", d.markers.has("protobuf.nullable"))
		if d.markers.has("enum") {
			head.option("enum", strings.Join(slices.Compact(slices.Sorted(slices.Values(t.values[name]))), ","))
		}
		t.blocks[name] = head.line()
		return
	}
	head := words{name, "struct"}
	head.option("map", d.markers.get("structType"))
	block := head.line()
	for _, f := range s.Fields.List {
		if line := t.field(d, f); line != nil {
			block += "\t" + line.line()
		}
	}
	t.blocks[name] = block
}

// expression writes a type, and adds the named types in it.
func (t *table) expression(d *declaration, expr ast.Expr) string {
	var name string
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return "*" + t.expression(d, expr.X)
	case *ast.ArrayType:
		return "[]" + t.expression(d, expr.Elt)
	case *ast.MapType:
		return "map[" + t.expression(d, expr.Key) + "]" + t.expression(d, expr.Value)
	case *ast.SelectorExpr:
		name = d.imports[embeddedName(expr.X)] + "." + expr.Sel.Name
	case *ast.Ident:
		if types.Universe.Lookup(expr.Name) != nil {
			return expr.Name
		}
		name = d.pkg + "." + expr.Name
	}
	if alias := t.types[name]; alias != nil && alias.spec.Assign.IsValid() {
		return t.expression(alias, alias.spec.Type)
	}
	t.add(name)
	return name
}

func (t *table) field(d *declaration, f *ast.Field) words {
	var tag reflect.StructTag
	if f.Tag != nil {
		tag = reflect.StructTag(strings.Trim(f.Tag.Value, "`"))
	}
	json := strings.Split(tag.Get("json"), ",")
	name, number := json[0], "0"
	switch {
	case name == "-":
		return nil
	case name == "" && len(f.Names) == 0:
		name = "..." + embeddedName(f.Type)
	case name == "":
		name = f.Names[0].Name
	}
	if proto := strings.Split(tag.Get("protobuf"), ","); len(proto) > 1 && name != "...TypeMeta" {
		number = proto[1]
	}
	m := readMarkers(f.Doc)
	omitEmpty := slices.Contains(json[1:], "omitempty")
	w := words{name, number, t.expression(d, f.Type)}
	w.flag("omitempty", omitEmpty)
	w.flag("omitzero", slices.Contains(json[1:], "omitzero"))
	w.flag("required", !strings.HasPrefix(name, "...") && (m.has("required") || !m.has("optional") && !omitEmpty))
	w.option("list", m.get("listType"))
	w.option("keys", m.get("listMapKey"))
	w.option("map", cmp.Or(m.get("mapType"), m.get("structType")))
	w.option("patch", tag.Get("patchStrategy"))
	w.option("patchkey", tag.Get("patchMergeKey"))
	value := m.get("default")
	if constant, ok := strings.CutPrefix(value, "ref("); ok {
		value = strconv.Quote(t.constants[d.pkg+"."+strings.TrimSuffix(constant, ")")])
	}
	w.option("default", value)
	return w
}

// words make one line of the table.
type words []string

func (w *words) flag(name string, set bool) {
	if set {
		*w = append(*w, name)
	}
}

func (w *words) option(name, value string) {
	w.flag(name+"="+strings.ReplaceAll(value, " ", "%20"), value != "")
}

func (w words) line() string { return strings.Join(w, " ") + "\n" }
