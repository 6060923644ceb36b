package celenv

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/common/decls"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// The types that a mutation can make values of. Those below Object, such as Object.spec, have any fields too.
const (
	ObjectType = "Object"
	PatchType  = "JSONPatch"
)

// WithLiterals returns the scope with the types [ObjectType] and [PatchType], and the function jsonpatch.escapeKey.
func (s *Scope) WithLiterals() *Scope {
	with := *s
	with.key, with.literals = s.key+"{}", true
	return &with
}

// literalFields returns the lookup of the fields of a type that has literals, or nil.
func literalFields(name string) func(field string) *types.Type {
	switch {
	case name == PatchType:
		fields := Fields{"op": types.StringType, "path": types.StringType, "from": types.StringType, "value": types.DynType}
		return func(field string) *types.Type { return fields[field] }
	case name == ObjectType, strings.HasPrefix(name, ObjectType+"."):
		return func(string) *types.Type { return types.DynType }
	}
	return nil
}

func escapeKeyFunction() (*decls.FunctionDecl, error) {
	escapes := strings.NewReplacer("~", "~0", "/", "~1")
	return decls.NewFunction("jsonpatch.escapeKey", decls.Overload("jsonpatch_escapeKey", []*types.Type{types.StringType}, types.StringType,
		decls.UnaryBinding(func(key ref.Val) ref.Val { return types.String(escapes.Replace(string(key.(types.String)))) })))
}

// literalProvider lets a running program make literals.
type literalProvider struct{ types.Provider }

func (p literalProvider) FindStructType(name string) (*types.Type, bool) {
	if literalFields(name) != nil {
		return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
	}
	return p.Provider.FindStructType(name)
}

func (p literalProvider) NewValue(name string, fields map[string]ref.Val) ref.Val {
	typeOf := literalFields(name)
	if typeOf == nil {
		return p.Provider.NewValue(name, fields)
	}
	entries := make(map[ref.Val]ref.Val, len(fields))
	if name == PatchType {
		entries[types.String("op")], entries[types.String("path")] = types.String(""), types.String("")
	}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		value := fields[field]
		if typeOf(field) == types.StringType && value.Type() != types.StringType {
			return types.NewErr("unexpected type %T for JSONPatchType '%s' field", value.Value(), field)
		}
		entries[types.String(field)] = value
	}
	return literal{types.NewRefValMap(types.DefaultTypeAdapter, entries), types.NewObjectType(name)}
}

// A literal is a map of fields with the name of a type.
type literal struct {
	traits.Mapper
	typ *types.Type
}

func (l literal) Type() ref.Type { return l.typ }

func (l literal) ConvertToType(t ref.Type) ref.Val {
	if t == types.TypeType {
		return l.typ
	}
	return l.Mapper.ConvertToType(t)
}
