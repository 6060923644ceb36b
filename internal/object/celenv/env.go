// Package celenv compiles, prices and runs CEL expressions as the reference does.
//
// cel-go parses, checks and interprets them. All that concerns cost is here,
// because cel-go's prices move between its versions: estimate.go finds an
// expression's worst case, and meter.go rewrites it to count its own cost as it runs.
package celenv

import (
	"fmt"
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/decls"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"
	"github.com/google/cel-go/parser"

	"github.com/coracle-k8s/coracle/internal/object/cellib"
)

// An environment holds the declarations and bindings of a dialect.
// Each expression gets a thin checker on top of it: extending a cel.Env instead
// would check every declaration again.
type environment struct {
	dialect   dialect
	cel       *cel.Env
	parser    *parser.Parser
	binding   func() (*parser.Parser, error) // the parser that also knows cel.bind
	declared  *checker.Env
	functions interpreter.Dispatcher
	escapeKey *decls.FunctionDecl // bound in functions, but declared only in a scope with literals
}

// environments are built when an expression first needs them.
var environments = [...]func() (*environment, error){
	sync.OnceValues(kubernetes33.build), sync.OnceValues(kubernetes34.build), sync.OnceValues(kubernetes35.build),
}

func (d dialect) build() (*environment, error) {
	options := append([]cel.EnvOption{
		cel.StdLib(),
		cel.DefaultUTCTimeZone(true),
		cel.OptionalTypes(cel.OptionalTypesVersion(2)),
		cel.ASTValidators(cel.ValidateHomogeneousAggregateLiterals(), cel.ValidateDurationLiterals(),
			cel.ValidateTimestampLiterals(), cel.ValidateRegexLiterals()),
		ext.Strings(ext.StringsVersion(2)),
		ext.Sets(ext.SetsVersion(0)),
		ext.TwoVarComprehensions(ext.TwoVarComprehensionsVersion(0)),
		durationOfInt(),
	}, cellib.Options()...)
	if d >= kubernetes34 {
		options = append(options, ext.Lists(ext.ListsVersion(3)))
	}
	base, err := cel.NewCustomEnv(options...)
	if err != nil {
		return nil, err
	}
	declared, err := checker.NewEnv(base.Container, base.CELTypeProvider(), checker.CrossTypeNumericComparisons(true))
	if err != nil {
		return nil, err
	}
	e := &environment{dialect: d, cel: base, declared: declared, functions: interpreter.NewDispatcher()}
	if e.parser, err = d.newParser(base.Macros()); err != nil {
		return nil, err
	}
	e.binding = sync.OnceValues(func() (*parser.Parser, error) {
		bindings, err := cel.NewCustomEnv(ext.Bindings(ext.BindingsVersion(0)))
		if err != nil {
			return nil, err
		}
		return d.newParser(slices.Concat(base.Macros(), bindings.Macros()))
	})
	if e.escapeKey, err = escapeKeyFunction(); err != nil {
		return nil, err
	}
	return e, e.declare()
}

func (e *environment) declare() error {
	if err := e.declared.AddIdents(e.cel.Variables()...); err != nil {
		return err
	}
	for name, function := range e.cel.Functions() {
		if name == overloads.TypeConvertDuration && e.dialect >= kubernetes35 {
			function = function.Subset(decls.ExcludeOverloads(intToDuration))
		}
		bindings, err := function.Bindings()
		for _, b := range bindings {
			e.dialect.pin(name, b)
		}
		if err == nil {
			err = e.functions.Add(bindings...)
		}
		if err == nil && !function.IsDeclarationDisabled() {
			err = e.declared.AddFunctions(function)
		}
		if err != nil {
			return fmt.Errorf("declaring %s: %w", name, err)
		}
	}
	bindings, err := e.escapeKey.Bindings()
	if err != nil {
		return err
	}
	return e.functions.Add(bindings...)
}

// check parses an expression, resolves its names and types, and validates its literals.
func (e *environment) check(expression string, scope *Scope) (*ast.AST, error) {
	source := common.NewTextSource(expression)
	parsed, err := e.parse(source, scope)
	if err != nil {
		return nil, err
	}
	env, err := checker.NewEnv(e.cel.Container, provider{e.cel.CELTypeProvider(), scope},
		checker.CrossTypeNumericComparisons(true), checker.ValidatedDeclarations(e.declared))
	if err != nil {
		return nil, err
	}
	if err := env.AddIdents(scope.declarations()...); err != nil {
		return nil, err
	}
	if scope.literals {
		if err := env.AddFunctions(e.escapeKey); err != nil {
			return nil, err
		}
	}
	checked, errs := checker.Check(parsed, source, env)
	if err := cel.NewIssues(errs).Err(); err != nil {
		return nil, err
	}
	issues := cel.NewIssuesWithSourceInfo(common.NewErrors(source), checked.SourceInfo())
	for _, v := range e.cel.Validators() {
		v.Validate(e.cel, validatorConfig{}, checked, issues)
	}
	return checked, issues.Err()
}

// validatorConfig lets the list that is given to format mix types.
type validatorConfig struct{}

func (validatorConfig) GetOrDefault(name string, value any) any {
	if name == cel.HomogeneousAggregateLiteralExemptFunctions {
		return []string{"format"}
	}
	return value
}

// provider adds a scope's object types to those of the libraries.
type provider struct {
	types.Provider
	scope *Scope
}

func (p provider) FindStructType(name string) (*types.Type, bool) {
	if p.scope.object(name) != nil {
		return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
	}
	return p.Provider.FindStructType(name)
}

func (p provider) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	fields := p.scope.object(name)
	if fields == nil {
		return p.Provider.FindStructFieldType(name, field)
	}
	t := fields(field)
	return &types.FieldType{Type: t}, t != nil
}
