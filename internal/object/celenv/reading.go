package celenv

import (
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// A collection that an expression makes can hold another many times over: sixty
// steps of [x, x] or x + x cost little, and give a value that no call can read to
// its end. Prices look only at the outermost size, and must stay the reference's. So
// such operands are measured before a call, against a limit of their own, apart from the cost.

// maxReadBytes is how much of its own collections one evaluation's calls may read.
const maxReadBytes = 1 << 30

// permit stops an evaluation whose next call would read too much.
func (m *meter) permit(function string, operands []ref.Val) {
	passes := uint64(1)
	switch function {
	case operators.Equals, operators.NotEquals:
		if !isCollection(operands[0]) || !isCollection(operands[1]) {
			return
		}
	case operators.In:
		if _, isList := operands[1].(traits.Lister); !isList || !isCollection(operands[0]) && sizeOf(operands[1]) <= CallLimit {
			return
		}
	case operators.Add:
		if _, merges := operands[0].(*list); !merges {
			m.permitSum(operands[0], operands[1])
			return
		}
	case "distinct", "sets.contains", "sets.intersects", "sets.equivalent":
		passes = max(sizeOf(operands[0]), sizeOf(operands[len(operands)-1]))
	}
	for _, v := range operands {
		if !isBuiltByExpression(v) {
			continue
		}
		m.account(bulkOf(v).bytes, passes)
	}
}

// permitSum accounts for what + copies. On dynamic operands it costs 1, even for strings.
func (m *meter) permitSum(a, b ref.Val) {
	const itemBytes = 16
	switch a.(type) {
	case types.String, types.Bytes:
		m.account(sizeOf(a)+sizeOf(b), 1)
	case traits.Lister:
		if isBuiltByExpression(a) && isBuiltByExpression(b) {
			m.account(itemBytes*(sizeOf(a)+sizeOf(b)), 1)
		}
	}
}

func (m *meter) account(bytes, passes uint64) {
	if m.read = Add(m.read, Multiply(bytes, passes)); bytes > maxTextBytes || m.read > maxReadBytes {
		m.charge(CallLimit + 1)
	}
	if m.ctx.Err() != nil {
		panic(stop{ErrInterrupted})
	}
}

// sum is +. It copies two lists of the expression's own into one: cel-go would
// make a tree of them, which it walks whole for the size and for every item.
func sum(operands ...ref.Val) ref.Val {
	a, b := operands[0], operands[1]
	left, ok := a.(traits.Lister)
	if right, both := b.(traits.Lister); ok && both && isBuiltByExpression(a) && isBuiltByExpression(b) {
		items := make([]ref.Val, 0, sizeOf(a)+sizeOf(b))
		for _, list := range [...]traits.Lister{left, right} {
			for it := list.Iterator(); it.HasNext() == types.True; {
				items = append(items, it.Next())
			}
		}
		return types.NewRefValList(types.DefaultTypeAdapter, items)
	}
	if adder, ok := a.(traits.Adder); ok && a.Type().HasTrait(traits.AdderType) {
		return adder.Add(b)
	}
	return types.NewErr("no such overload: %s", operators.Add)
}

func isCollection(v ref.Val) bool {
	switch v.(type) {
	case traits.Iterable, *types.Optional:
		return true
	}
	return false
}

// isBuiltByExpression reports whether a value may be a collection of the expression's own, and not a part of an object.
func isBuiltByExpression(v ref.Val) bool {
	switch v := v.(type) {
	case *list, *object:
		return false
	case *types.Optional:
		return v.HasValue() && isBuiltByExpression(v.GetValue())
	case traits.Iterable:
		return true
	}
	return false
}

// readsAll reports whether a call that costs 1 may still read a whole collection.
func readsAll(function, overload string, operands []ast.Expr) bool {
	switch function {
	case operators.In:
		return overload != overloads.InMap
	case operators.Add: // unless it extends a loop's result
		left := operands[0]
		return (overload == overloads.AddList || overload == "") && (left.Kind() != ast.IdentKind || !isAccumulator(left.AsIdent()))
	case "distinct", "sort", "@sortByAssociatedKeys", "optional.unwrap", "unwrapOpt":
		return true
	}
	return false
}

func isAccumulator(name string) bool { return strings.HasPrefix(name, "@") || name == "__result__" }
