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
	resources map[string]*Type // by the names of their types

	self            *Type // in the scope of a rule
	optionalOldSelf bool

	bounds   *Type // the sizes within the variables, in a scope whose expressions are priced
	binds    bool  // whether cel.bind is a macro
	literals bool  // see WithLiterals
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

// A Resource is the type of a variable that has a schema. The objects inside it are named by their path from Name.
type Resource struct {
	Name string
	Type *Type
}

// WithResources returns the scope with more variables, which replace any of the same names.
func (s *Scope) WithResources(variables map[string]*Resource) *Scope {
	with := *s
	with.variables, with.resources = maps.Clone(s.variables), map[string]*Type{}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		r := variables[name]
		with.variables[name], with.resources[r.Name] = r.Type.declare(r.Name), r.Type
		with.key = digestOf(with.key + name + "\x00" + r.Name + "\x00" + string(r.Type.digest[:]))
	}
	return &with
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
	if s.literals && literalFields(name) != nil {
		return literalFields(name)
	}
	rootName, _, _ := strings.Cut(name, ".")
	root := s.resources[rootName]
	if rootName == selfTypeName {
		root = s.self
	}
	if root == nil {
		return nil
	}
	t := root.at(strings.Split(name, ".")[1:])
	if t == nil || t.kind != objectKind {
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
