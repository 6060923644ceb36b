package celenv

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
)

// A span is the least and the greatest size that a value can have.
type span struct{ min, max uint64 }

func exactly(n uint64) *span { return &span{n, n} }
func upTo(n uint64) *span    { return &span{0, n} }

func (s span) union(o span) span { return span{min(s.min, o.min), max(s.max, o.max)} }

// contents are the sizes of what is in a collection that the expression itself makes.
type contents struct {
	list         bool
	keys, values span
}

func (c *contents) union(o *contents) *contents {
	if c == nil || o == nil {
		return nil
	}
	return &contents{c.list, c.keys.union(o.keys), c.values.union(o.values)}
}

// A term is what is known about a subtree.
type term struct {
	expr ast.Expr
	typ  *types.Type
	cost uint64

	// A term's size is the first that is known of: size, the bound of the schema
	// at path, the 1 of a scalar, and inherited.
	size      *span
	inherited *span // from what a variable was bound to
	contents  *contents

	// path leads from a variable to the value. Two quirks of the reference decide which
	// rules fit their budget, so both are kept. The first step is taken for self, whatever
	// it is. And paths grow by append, so that two which extend the same one may share their
	// last step: a loop's range, which is sized after its body, can get a sibling's bound.
	path []string
}

type estimator struct {
	dialect dialect
	checked *ast.AST
	self    *Type
	locals  map[string]term
	sized   [][]string
}

// estimate returns an expression's greatest cost, and the paths from self whose bounds it asked for.
func estimate(checked *ast.AST, self *Type, d dialect) (uint64, [][]string) {
	x := &estimator{dialect: d, checked: checked, self: self, locals: map[string]term{}}
	cost := x.visit(checked.Expr()).cost
	slices.SortFunc(x.sized, slices.Compare)
	return cost, slices.CompactFunc(x.sized, slices.Equal)
}

// extend is append, with a growth that does not depend on the compiler.
func extend(path []string, step string) []string {
	if len(path) == cap(path) {
		path = append(make([]string, 0, max(1, 2*len(path))), path...)
	}
	return append(path, step)
}

// measure returns a term's size, or nil if it is unknown.
func (x *estimator) measure(t *term) *span {
	if t.size == nil && len(t.path) > 0 {
		if at := x.self.at(t.path[1:]); at != nil {
			t.size = upTo(at.maxSize)
			if at.maxSize > 0 {
				x.sized = append(x.sized, slices.Clone(t.path[1:]))
			}
		}
	}
	switch {
	case t.size != nil:
		return t.size
	case scalar(t.typ):
		return exactly(1)
	default:
		return t.inherited
	}
}

func (x *estimator) span(t *term) span {
	if s := x.measure(t); s != nil {
		return *s
	}
	return span{0, unbounded}
}

func (x *estimator) most(t *term) uint64 { return x.span(t).max }

func scalar(t *types.Type) bool {
	switch t.Kind() {
	case types.BoolKind, types.IntKind, types.UintKind, types.DoubleKind, types.DurationKind, types.TimestampKind:
		return true
	default:
		return t.TypeName() == types.OptionalType.TypeName() && len(t.Parameters()) == 1 && scalar(t.Parameters()[0])
	}
}

func (x *estimator) visit(e ast.Expr) *term {
	t := &term{expr: e, typ: x.checked.GetType(e.ID())}
	switch e.Kind() {
	case ast.LiteralKind:
		t.size = exactly(sizeOf(e.AsLiteral()))
	case ast.IdentKind:
		t.cost, t.path = 1, extend(nil, e.AsIdent())
		if local, ok := x.locals[e.AsIdent()]; ok {
			t.path, t.inherited, t.contents = local.path, local.inherited, local.contents
		}
	case ast.SelectKind:
		x.selection(t, e.AsSelect())
	case ast.CallKind:
		x.call(t, e.AsCall())
	case ast.ListKind:
		t.cost, t.size = listPrice, exactly(uint64(e.AsList().Size()))
		t.contents = &contents{list: true, keys: span{1, 1}}
		for i, item := range e.AsList().Elements() {
			x.include(t, item, &t.contents.values, i == 0)
		}
	case ast.MapKind:
		t.cost, t.size, t.contents = mapPrice, exactly(uint64(e.AsMap().Size())), &contents{}
		for i, entry := range e.AsMap().Entries() {
			x.include(t, entry.AsMapEntry().Key(), &t.contents.keys, i == 0)
			x.include(t, entry.AsMapEntry().Value(), &t.contents.values, i == 0)
		}
	case ast.StructKind:
		t.cost = structPrice
		for _, field := range e.AsStruct().Fields() {
			t.cost = Add(t.cost, x.visit(field.AsStructField().Value()).cost)
		}
	case ast.ComprehensionKind:
		x.loop(t, e.AsComprehension())
	}
	return t
}

// include adds a member's cost to a collection's, and its size to sizes.
func (x *estimator) include(collection *term, e ast.Expr, sizes *span, first bool) {
	member := x.visit(e)
	collection.cost = Add(collection.cost, member.cost)
	if first {
		*sizes = x.span(member)
	}
	*sizes = sizes.union(x.span(member))
}

func (x *estimator) selection(t *term, s ast.SelectExpr) {
	operand := x.visit(s.Operand())
	t.cost = operand.cost
	if s.IsTestOnly() {
		return
	}
	if k := operand.typ.Kind(); k == types.MapKind || k == types.StructKind || k == types.TypeParamKind {
		t.cost = Add(t.cost, 1)
	}
	t.path = extend(operand.path, s.FieldName())
}

// bind declares a variable until the returned function is called.
func (x *estimator) bind(name string, value term) (release func()) {
	outer, shadows := x.locals[name]
	x.locals[name] = value
	return func() {
		x.locals[name] = outer
		if !shadows {
			delete(x.locals, name)
		}
	}
}

func (x *estimator) loop(t *term, c ast.ComprehensionExpr) {
	over, start := x.visit(c.IterRange()), x.visit(c.AccuInit())
	defer x.bind(c.AccuVar(), term{path: start.path, inherited: x.measure(start), contents: start.contents})()
	t.cost = Add(over.cost, start.cost)
	if c.LoopCondition().Kind() == ast.LiteralKind && c.LoopCondition().AsLiteral() == types.False { // it only names a value
		result := x.visit(c.Result())
		t.cost, t.size, t.contents = Add(t.cost, result.cost), x.measure(result), result.contents
		return
	}
	condition, step := x.iteration(c, over)
	t.cost = Add(t.cost, x.visit(c.Result()).cost)
	turns := x.span(over)
	t.cost = Add(t.cost, Multiply(turns.max, Add(condition.cost, step.cost)))
	switch c.AccuInit().Kind() {
	case ast.LiteralKind:
		t.size = start.size
	case ast.ListKind, ast.MapKind:
		t.size, t.contents = &turns, step.contents
	}
}

// iteration prices one iteration of a loop.
func (x *estimator) iteration(c ast.ComprehensionExpr, over *term) (condition, step *term) {
	var keys, values *span
	list := over.typ.Kind() == types.ListKind
	if in := over.contents; in != nil {
		keys, values, list = &in.keys, &in.values, in.list
	}
	variable := func(step string, size *span) term { return term{path: extend(over.path, step), inherited: size} }
	switch {
	case list && !c.HasIterVar2():
		defer x.bind(c.IterVar(), variable(itemsStep, values))()
	case list:
		defer x.bind(c.IterVar(), variable(indicesStep, keys))()
		defer x.bind(c.IterVar2(), variable(itemsStep, values))()
	case !c.HasIterVar2():
		defer x.bind(c.IterVar(), variable(keysStep, keys))()
	default:
		defer x.bind(c.IterVar(), variable(keysStep, keys))()
		defer x.bind(c.IterVar2(), variable(valuesStep, values))()
	}
	return x.visit(c.LoopCondition()), x.visit(c.LoopStep())
}

// call prices the most costly of the overloads that a call may run.
func (x *estimator) call(t *term, call ast.CallExpr) {
	var operands []*term
	visit := func(e ast.Expr) *term {
		operand := x.visit(e)
		x.measure(operand) // measure it before a later operand can change its path
		return operand
	}
	for _, arg := range call.Args() {
		operands = append(operands, visit(arg))
	}
	if call.IsMemberFunction() {
		operands = slices.Insert(operands, 0, visit(call.Target()))
	}
	if call.FunctionName() == overloads.TypeConvertDyn {
		t.cost, t.size, t.contents = Add(operands[0].cost, 1), x.measure(operands[0]), operands[0].contents
		return
	}
	var size *span
	for _, overload := range x.checked.GetOverloadIDs(t.expr.ID()) {
		cost, result := x.overload(t, call.FunctionName(), overload, operands)
		t.cost = max(t.cost, cost)
		if result != nil && size != nil {
			result = new(size.union(*result))
		}
		if result != nil {
			size = result
		}
		if overload == overloads.IndexList || overload == overloads.IndexMap {
			size = x.index(t, overload, operands[0])
		}
		if size == nil {
			size = x.measure(t)
		}
	}
	t.size = size
}

// index leads t's path into a collection, and returns the size of its members if the expression made them.
func (x *estimator) index(t *term, overload string, collection *term) *span {
	step := valuesStep
	if overload == overloads.IndexList {
		step = itemsStep
	}
	t.path = extend(collection.path, step)
	if collection.contents == nil {
		return nil
	}
	return &collection.contents.values
}
