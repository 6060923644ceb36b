package match

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/object/cellib"
)

// PolicyBudget is the most that a policy's validations and their messages may cost for one binding and one parameter.
const PolicyBudget = 10_000_000

// ErrBudget ends an [Evaluation]: the results that it gave before do not count.
var ErrBudget = errors.New("validation failed due to running out of cost budget, no further validation rules will be run")

// An Evaluation runs expressions on one input, within one budget. Each variable is computed at most once.
type Evaluation struct {
	ctx           context.Context
	in            Input
	budget, spent uint64
	request       map[string]any
	variables     variables
}

// Evaluate starts an evaluation of the compiler's expressions. It does not change the compiler.
func (c *Compiler) Evaluate(ctx context.Context, in Input, budget uint64) *Evaluation {
	e := &Evaluation{ctx: ctx, in: in, budget: budget}
	e.variables = variables{evaluation: e, defined: c.variables}
	return e
}

// Eval returns a bool, a string or nil, by the [Result] that x was compiled for.
func (e *Evaluation) Eval(x *Expression) (any, error) {
	result, err := e.value(x)
	if err != nil || result == types.NullValue {
		return nil, err
	}
	return result.Value(), nil
}

// Configuration returns the object that an expression for a [Configuration] gives.
func (e *Evaluation) Configuration(x *Expression) (map[string]any, error) {
	result, err := e.value(x)
	if err != nil {
		return nil, err
	}
	return celenv.ConfigurationOf(result)
}

// Patch returns the operations that an expression for a [Patch] gives.
func (e *Evaluation) Patch(x *Expression) ([]any, error) {
	result, err := e.value(x)
	if err != nil {
		return nil, err
	}
	return celenv.PatchOf(result)
}

func (e *Evaluation) value(x *Expression) (ref.Val, error) {
	if x.Err != nil {
		return nil, fmt.Errorf("compilation error: %w", x.Err)
	}
	result, err := e.run(x)
	switch {
	case e.spent > e.budget:
		return nil, ErrBudget
	case err != nil:
		return nil, fmt.Errorf("expression '%s' resulted in error: %w", x.Text, err)
	}
	return result, nil
}

func (e *Evaluation) run(x *Expression) (ref.Val, error) {
	if e.spent > e.budget {
		return nil, ErrBudget
	}
	result, cost, err := x.program.Eval(e.ctx, e)
	e.spent = celenv.Add(e.spent, cost)
	return result, err
}

// Variable implements [celenv.Variables].
func (e *Evaluation) Variable(name string) (any, bool) {
	switch name {
	case "object":
		return orNull(e.in.Request.Object), true
	case "oldObject":
		return orNull(e.in.Request.OldObject), true
	case "params":
		return orNull(e.in.Params), true
	case "namespaceObject":
		return orNull(e.in.Namespace), true
	case "request":
		if e.request == nil {
			e.request = e.in.Request.Describe()
			e.request["uid"], e.request["object"], e.request["oldObject"] = "", nil, nil
		}
		return e.request, true
	case "authorizer":
		return e.in.question(e.ctx, false).Value(cellib.AuthorizerType), !e.in.NoAuthorizer
	case "authorizer.requestResource":
		return e.in.question(e.ctx, true).Value(cellib.ResourceCheckType), !e.in.NoAuthorizer
	case "variables":
		return &e.variables, true
	}
	return nil, false
}

func orNull(object map[string]any) any {
	if object == nil {
		return types.NullValue
	}
	return object
}

// variables is the value whose fields are computed when they are first read.
type variables struct {
	types.Null // makes it a value
	evaluation *Evaluation
	defined    map[string]*Expression
	values     map[string]ref.Val
}

func (v *variables) IsSet(field ref.Val) ref.Val {
	if name, _ := field.(types.String); v.defined[string(name)] == nil {
		return types.False
	}
	if value := v.Get(field); types.IsError(value) {
		return value
	}
	return types.True
}

func (v *variables) Get(field ref.Val) ref.Val {
	text, _ := field.(types.String)
	name := string(text)
	if value, ok := v.values[name]; ok {
		return value
	}
	x := v.defined[name]
	if x == nil {
		return types.NewErr("no such key: %v", field)
	}
	if x.Err != nil {
		return types.NewErr("composited variable %q fails to compile: %v", name, x.Err)
	}
	if v.values == nil {
		v.values = map[string]ref.Val{}
	}
	v.values[name] = types.NewErr("composited variable %q depends on itself", name) // possible through dyn
	value, err := v.evaluation.run(x)
	if err != nil {
		value = types.NewErr("composited variable %q fails to evaluate: %v", name, err)
	}
	v.values[name] = value
	return value
}
