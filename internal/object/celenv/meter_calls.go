package celenv

import (
	"regexp"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/coracle-k8s/coracle/internal/object/cellib"
)

// operandsOf returns a call's receiver, if it has one, and its arguments.
func operandsOf(call ast.CallExpr) []ast.Expr {
	if call.IsMemberFunction() {
		return append([]ast.Expr{call.Target()}, call.Args()...)
	}
	return call.Args()
}

func (r *rewriter) call(e ast.Expr) part {
	function := e.AsCall().FunctionName()
	var parts []part
	for _, operand := range operandsOf(e.AsCall()) {
		parts = append(parts, r.rewrite(operand))
	}
	switch function {
	case operators.LogicalAnd, operators.LogicalOr:
		return part{Expr: r.NewCall(e.ID(), function, parts[0].Expr, r.charged(parts[1].Expr, parts[1].total())), cost: parts[0].total()}
	case operators.Conditional:
		yes, no := r.charged(parts[1].Expr, parts[1].cost), r.charged(parts[2].Expr, parts[2].cost)
		return part{Expr: r.NewCall(e.ID(), function, parts[0].Expr, yes, no), cost: parts[0].total(), choice: true}
	case operators.Index, operators.OptIndex, operators.OptSelect:
		return r.selection(r.NewCall(e.ID(), function, parts[0].Expr, parts[1].Expr), parts[0], parts[1].cost)
	case "or", "orValue":
		return r.either(function, parts[0], parts[1])
	}
	return r.strictCall(e, function, parts)
}

// strictCall rewrites a call that runs all its operands.
func (r *rewriter) strictCall(e ast.Expr, function string, parts []part) part {
	var p part
	operands := make([]ast.Expr, len(parts))
	for i, operand := range parts {
		operands[i] = operand.Expr
		p.cost += operand.total()
	}
	p.Expr = r.NewCall(e.ID(), function, operands...)
	overload := "" // if only the operands' values can tell
	if ids := r.checked.GetOverloadIDs(e.ID()); len(ids) == 1 {
		overload = ids[0]
	}
	price := r.dialect.priceOf(function, overload)
	if price == nil && readsAll(function, overload, operands) {
		price = func([]ref.Val) uint64 { return 1 }
	}
	switch {
	case overloads.IsTypeConversionFunction(function) && len(parts) == 1 && parts[0].constant:
		p.constant = true
	case overload == overloads.InList && parts[1].constant && r.isSet(parts[1].Expr):
		// The planner makes it a lookup, which is free.
	case price == nil, (overload == overloads.Equals || overload == overloads.NotEquals) && r.allScalar(operandsOf(e.AsCall())):
		p.cost++
	default:
		p.Expr = r.priced(function, r.implementation(function, overload, operands), price, operands)
	}
	return p
}

func (r *rewriter) allScalar(operands []ast.Expr) bool {
	return !slices.ContainsFunc(operands, func(e ast.Expr) bool { return !scalar(r.checked.GetType(e.ID())) })
}

// isSet reports whether a constant list has only strings, numbers and booleans.
func (r *rewriter) isSet(list ast.Expr) bool {
	if list.Kind() == ast.CallKind { // dyn
		return r.isSet(list.AsCall().Args()[0])
	}
	return !slices.ContainsFunc(list.AsList().Elements(), func(item ast.Expr) bool {
		k := r.checked.GetType(item.ID()).Kind()
		return !slices.Contains([]types.Kind{types.StringKind, types.IntKind, types.UintKind, types.DoubleKind, types.BoolKind}, k)
	})
}

// priced charges before it calls, so that a call over the limit is never started.
func (r *rewriter) priced(function string, run functions.FunctionOp, price price, operands []ast.Expr) ast.Expr {
	return r.withMeter(&functions.Overload{Function: func(args ...ref.Val) ref.Val {
		args[0].(*meter).permit(function, args[1:])
		args[0].(*meter).charge(price(args[1:]))
		return run(args[1:]...)
	}}, operands...)
}

// implementation returns the function that a call runs. It compiles a constant regular expression.
func (r *rewriter) implementation(function, overload string, operands []ast.Expr) functions.FunctionOp {
	switch {
	case function == operators.Add:
		return sum
	case function == operators.Equals:
		return func(args ...ref.Val) ref.Val { return types.Equal(args[0], args[1]) }
	case function == operators.NotEquals:
		return func(args ...ref.Val) ref.Val { return types.Bool(types.Equal(args[0], args[1]) != types.True) }
	case cellib.Searches(function) && operands[1].Kind() == ast.LiteralKind:
		pattern, _ := operands[1].AsLiteral().(types.String)
		re, err := regexp.Compile(string(pattern))
		if err != nil {
			r.err = err
		}
		r.bytes += 4096 + 256*len(pattern)
		return func(args ...ref.Val) ref.Val { return cellib.Search(function, re, args) }
	}
	f, ok := r.functions.FindOverload(overload)
	if !ok {
		f, ok = r.functions.FindOverload(function)
	}
	return func(args ...ref.Val) ref.Val {
		switch {
		case !ok, f.OperandTrait != 0 && !args[0].Type().HasTrait(f.OperandTrait):
			return types.NewErr("no such overload: %s", function)
		case len(args) == 1 && f.Unary != nil:
			return f.Unary(args[0])
		case len(args) == 2 && f.Binary != nil:
			return f.Binary(args[0], args[1])
		default:
			return f.Function(args...)
		}
	}
}
