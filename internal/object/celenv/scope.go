package celenv

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/cel-go/common/decls"
	"github.com/google/cel-go/common/types"
)

// The variables of a schema's rules.
const (
	Self    = "self"
	OldSelf = "oldSelf"
)

// selfTypeName names the type of self. The objects inside it are named by their path from there.
const selfTypeName = "selfType"

// Fields are the variables of a scope, or the fields of an object type.
type Fields = map[string]*types.Type

// A Scope is what an expression can name besides functions. It is immutable.
type Scope struct {
	key       string // equal for scopes in which every expression compiles alike
	variables Fields
	objects   map[string]Fields

	self            *Type // in the scope of a rule
	optionalOldSelf bool

	bounds *Type // the sizes within the variables, in a scope whose expressions are priced
	binds  bool  // whether cel.bind is a macro
}

// RuleScope declares self and oldSelf. The type must be [Type.Visible].
func RuleScope(self *Type, optionalOldSelf bool) *Scope {
	key := string(self.digest[:])
	if optionalOldSelf {
		key += "?"
	}
	return &Scope{key: key, self: self, bounds: self, optionalOldSelf: optionalOldSelf}
}

// NewScope declares variables, and the object types that they use by name. It keeps the maps.
func NewScope(variables Fields, objects map[string]Fields) *Scope {
	var key strings.Builder
	describe := func(owner string, fields Fields) {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			key.WriteString(owner + "\x00" + name + "\x00" + fields[name].String() + "\x00")
		}
	}
	describe("", variables)
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		describe(name, objects[name])
	}
	return &Scope{key: digestOf(key.String()), variables: variables, objects: objects}
}

func (s *Scope) declarations() []*decls.VariableDecl {
	var all []*decls.VariableDecl
	for name, t := range s.variables {
		all = append(all, decls.NewVariable(name, t))
	}
	if s.self == nil {
		return all
	}
	self := s.self.declare(selfTypeName)
	old := self
	if s.optionalOldSelf {
		old = types.NewOptionalType(self)
	}
	return append(all, decls.NewVariable(Self, self), decls.NewVariable(OldSelf, old))
}

// object returns the lookup of an object type's fields, or nil if there is no such type.
func (s *Scope) object(name string) func(field string) *types.Type {
	if fields, ok := s.objects[name]; ok {
		return func(field string) *types.Type { return fields[field] }
	}
	if s.self == nil || !strings.HasPrefix(name, selfTypeName) {
		return nil
	}
	path := strings.Split(name, ".")
	t := s.self.at(path[1:])
	if path[0] != selfTypeName || t == nil || t.kind != objectKind {
		return nil
	}
	return func(field string) *types.Type {
		if reserved(field) {
			field = "__" + field + "__"
		}
		if f := t.field(field); f != nil {
			return f.declare(name + "." + field)
		}
		return nil
	}
}
