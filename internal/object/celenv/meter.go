package celenv

// An expression counts its own cost. cel-go's tracker, which the reference uses,
// observes every step and keeps a stack of values that grows with each turn of a
// loop, so that long lists take quadratic time. Here the same prices are worked
// into the syntax tree instead:
//
//   - What a part of the tree costs whenever it runs is summed once. It is charged on
//     entering a part that may not run: a branch, the right of && or ||, a loop's body.
//   - A call whose price depends on its operands becomes a call to a function of its
//     own, which takes the meter as well.
//
// The totals are the tracker's, except that a part which fails halfway is charged in full.

import (
	"strconv"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/functions"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
)

// The prices of making a collection.
const (
	listPrice   = 10
	mapPrice    = 30
	structPrice = 40
)

type rewriter struct {
	ast.ExprFactory
	dialect   dialect
	checked   *ast.AST
	functions interpreter.Dispatcher
	nextID    int64
	bytes     int
	err       error
}

// A part is a rewritten subtree.
type part struct {
	ast.Expr
	cost uint64 // of every run, and not yet charged
	// read is the 1 that reading a variable or a selection costs. It is waived
	// where the part is selected from, is an index, or is a branch.
	read     uint64
	choice   bool // the path starts with a conditional
	constant bool // the planner evaluates it once
}

func (p part) total() uint64 { return p.cost + p.read }

// plan gives p its executable form. It uses up checked.
func (e *environment) plan(p *Program, checked *ast.AST) error {
	r := &rewriter{
		ExprFactory: ast.NewExprFactory(), dialect: e.dialect, checked: checked,
		functions: interpreter.ExtendDispatcher(e.functions), nextID: ast.MaxID(checked) + 1,
	}
	root := r.rewrite(checked.Expr())
	if r.err != nil {
		return r.err
	}
	metered := ast.NewCheckedAST(ast.NewAST(root.Expr, checked.SourceInfo()), checked.TypeMap(), checked.ReferenceMap())
	provider, adapter := literalProvider{e.cel.CELTypeProvider()}, types.DefaultTypeAdapter
	attributes := interpreter.NewAttributeFactory(e.cel.Container, adapter, provider)
	plan, err := interpreter.NewInterpreter(r.functions, e.cel.Container, provider, adapter, attributes).
		NewInterpretable(metered, interpreter.Optimize())
	p.plan, p.fixed, p.bytes = plan, root.total(), r.bytes+200*int(r.nextID)
	return err
}

func (r *rewriter) rewrite(e ast.Expr) part {
	switch e.Kind() {
	case ast.IdentKind:
		if known := r.checked.ReferenceMap()[e.ID()]; known != nil && known.Value != nil || r.checked.GetType(e.ID()).Kind() == types.TypeKind {
			return part{Expr: e, constant: true}
		}
		return part{Expr: e, read: 1}
	case ast.SelectKind:
		s := e.AsSelect()
		operand := r.rewrite(s.Operand())
		if s.IsTestOnly() {
			return part{Expr: r.NewPresenceTest(e.ID(), operand.Expr, s.FieldName()), cost: operand.cost + 1}
		}
		return r.selection(r.NewSelect(e.ID(), operand.Expr, s.FieldName()), operand, 0)
	case ast.CallKind:
		return r.call(e)
	case ast.ListKind:
		all := part{constant: true}
		items := r.gather(&all, e.AsList().Elements()...)
		return collection(all, r.NewList(e.ID(), items, e.AsList().OptionalIndices()), listPrice)
	case ast.MapKind:
		all := part{constant: true}
		entries := r.entries(&all, e.AsMap().Entries())
		return collection(all, r.NewMap(e.ID(), entries), mapPrice)
	case ast.StructKind:
		var all part
		fields := r.entries(&all, e.AsStruct().Fields())
		return collection(all, r.NewStruct(e.ID(), e.AsStruct().TypeName(), fields), structPrice)
	case ast.ComprehensionKind:
		c := e.AsComprehension()
		var loop part
		once := r.gather(&loop, c.IterRange(), c.AccuInit(), c.Result())
		condition, step := r.rewrite(c.LoopCondition()), r.rewrite(c.LoopStep())
		loop.Expr = r.NewComprehensionTwoVar(e.ID(), once[0], c.IterVar(), c.IterVar2(), c.AccuVar(), once[1],
			r.charged(condition.Expr, condition.total()), r.charged(step.Expr, step.total()), once[2])
		return loop
	default:
		return part{Expr: e, constant: true}
	}
}

// gather rewrites the operands of a part, and adds their cost to it.
func (r *rewriter) gather(whole *part, operands ...ast.Expr) []ast.Expr {
	rewritten := make([]ast.Expr, len(operands))
	for i, operand := range operands {
		p := r.rewrite(operand)
		rewritten[i], whole.cost, whole.constant = p.Expr, whole.cost+p.total(), whole.constant && p.constant
	}
	return rewritten
}

func (r *rewriter) entries(whole *part, entries []ast.EntryExpr) []ast.EntryExpr {
	rewritten := make([]ast.EntryExpr, len(entries))
	for i, entry := range entries {
		if entry.Kind() == ast.MapEntryKind {
			m := entry.AsMapEntry()
			pair := r.gather(whole, m.Key(), m.Value())
			rewritten[i] = r.NewMapEntry(entry.ID(), pair[0], pair[1], m.IsOptional())
		} else {
			f := entry.AsStructField()
			rewritten[i] = r.NewStructField(entry.ID(), f.Name(), r.gather(whole, f.Value())[0], f.IsOptional())
		}
	}
	return rewritten
}

func collection(items part, e ast.Expr, price uint64) part {
	items.Expr = e
	if !items.constant {
		items.cost += price
	}
	return items
}

// selection prices a field or an index of operand. An optional one costs only if it is present.
func (r *rewriter) selection(e ast.Expr, operand part, index uint64) part {
	p := part{Expr: e, cost: operand.cost + index, read: 1, choice: operand.choice}
	if p.choice {
		p.read = 0
	}
	if r.checked.GetType(e.ID()).TypeName() != types.OptionalType.TypeName() {
		p.cost++
		return p
	}
	p.Expr = r.hook(e, func(m *meter, v ref.Val) ref.Val {
		if o, ok := v.(*types.Optional); !ok || o.HasValue() {
			m.charge(1)
		}
		return v
	})
	return p
}

// charged returns e, charged with a cost each time that it has run.
func (r *rewriter) charged(e ast.Expr, cost uint64) ast.Expr {
	if cost == 0 {
		return e
	}
	return r.hook(e, func(m *meter, v ref.Val) ref.Val {
		m.charge(cost)
		return v
	})
}

// hook passes the outcome of e, be it an error, through f.
func (r *rewriter) hook(e ast.Expr, f func(*meter, ref.Val) ref.Val) ast.Expr {
	return r.withMeter(&functions.Overload{NonStrict: true, Binary: func(m, v ref.Val) ref.Val { return f(m.(*meter), v) }}, e)
}

// withMeter names a function, and returns a call of it with the meter and the operands.
func (r *rewriter) withMeter(f *functions.Overload, operands ...ast.Expr) ast.Expr {
	variable, call := r.newID(), r.newID()
	f.Operator = "@" + strconv.FormatInt(call, 10)
	if err := r.functions.Add(f); err != nil {
		r.err = err
	}
	r.checked.SetType(variable, types.DynType)
	r.checked.SetReference(variable, ast.NewIdentReference(meterVariable, nil))
	r.checked.SetReference(call, ast.NewFunctionReference(f.Operator))
	return r.NewCall(call, f.Operator, append([]ast.Expr{r.NewIdent(variable, meterVariable)}, operands...)...)
}

func (r *rewriter) newID() int64 {
	r.nextID++
	return r.nextID
}

// either rewrites the functions "or" and "orValue", whose second operand runs only if the first is empty.
func (r *rewriter) either(function string, first, second part) part {
	strict := r.dialect >= kubernetes35
	present := r.hook(first.Expr, func(m *meter, v ref.Val) ref.Val {
		o, ok := v.(*types.Optional)
		if !ok {
			m.held = v // an error, or a dynamic value that is passed on
			if strict {
				m.held = types.MaybeNoSuchOverloadErr(v)
			}
			return types.True
		}
		m.held = o
		if function == "orValue" && o.HasValue() {
			m.held = o.GetValue()
		}
		return types.Bool(o.HasValue())
	})
	held := r.withMeter(&functions.Overload{Unary: func(m ref.Val) ref.Val { return m.(*meter).held }})
	return part{Expr: r.NewCall(r.newID(), operators.Conditional, present, held, r.charged(second.Expr, second.total())), cost: first.total()}
}
