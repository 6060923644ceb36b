package cellib

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

func lists() []cel.EnvOption {
	var sorted, least, greatest, sums []cel.FunctionOpt
	over := func(name string, item, result *types.Type, f func(traits.Lister) ref.Val) cel.FunctionOpt {
		return cel.MemberOverload("list_"+item.TypeName()+"_"+name, []*types.Type{types.NewListType(item)}, result,
			cel.UnaryBinding(func(list ref.Val) ref.Val { return f(list.(traits.Lister)) }))
	}
	for _, t := range []*types.Type{
		types.IntType, types.UintType, types.DoubleType, types.BoolType,
		types.DurationType, types.TimestampType, types.StringType, types.BytesType,
	} {
		sorted = append(sorted, over("isSorted", t, types.BoolType, isSorted))
		least = append(least, over("min", t, t, extreme("min", types.IntOne)))
		greatest = append(greatest, over("max", t, t, extreme("max", types.IntNegOne)))
	}
	for _, zero := range []ref.Val{types.IntZero, types.Uint(0), types.Double(0), types.Duration{}} {
		t := zero.Type().(*types.Type)
		sums = append(sums, over("sum", t, t, func(list traits.Lister) ref.Val { return sum(zero, list) }))
	}
	item := types.NewTypeParamType("A")
	search := func(name string, backwards bool) cel.EnvOption {
		return cel.Function(name, cel.MemberOverload("list_"+name, []*types.Type{types.NewListType(item), item}, types.IntType,
			cel.BinaryBinding(func(list, v ref.Val) ref.Val { return position(list.(traits.Lister), v, backwards) })))
	}
	return []cel.EnvOption{
		cel.Function("isSorted", sorted...), cel.Function("min", least...), cel.Function("max", greatest...),
		cel.Function("sum", sums...), search("indexOf", false), search("lastIndexOf", true),
	}
}

func isSorted(list traits.Lister) ref.Val {
	var previous traits.Comparer
	for it := list.Iterator(); it.HasNext() == types.True; {
		item := it.Next()
		next, ok := item.(traits.Comparer)
		if !ok {
			return types.MaybeNoSuchOverloadErr(item)
		}
		if previous != nil && previous.Compare(item) == types.IntOne {
			return types.False
		}
		previous = next
	}
	return types.True
}

// extreme returns a function that keeps an item until comparing it with a later one gives beaten.
func extreme(name string, beaten types.Int) func(traits.Lister) ref.Val {
	return func(list traits.Lister) ref.Val {
		var best ref.Val
		for it := list.Iterator(); it.HasNext() == types.True; {
			item := it.Next()
			if _, ok := item.(traits.Comparer); !ok {
				return types.MaybeNoSuchOverloadErr(item)
			}
			if best == nil || best.(traits.Comparer).Compare(item) == beaten {
				best = item
			}
		}
		if best == nil {
			return types.NewErr("%s called on empty list", name)
		}
		return best
	}
}

func sum(total ref.Val, list traits.Lister) ref.Val {
	for it := list.Iterator(); it.HasNext() == types.True; {
		adder, ok := total.(traits.Adder)
		if !ok {
			return types.MaybeNoSuchOverloadErr(total)
		}
		total = adder.Add(it.Next())
	}
	return total
}

func position(list traits.Lister, wanted ref.Val, backwards bool) ref.Val {
	size := list.Size().(types.Int)
	for i := range size {
		if backwards {
			i = size - 1 - i
		}
		if list.Get(i).Equal(wanted) == types.True {
			return i
		}
	}
	return types.IntNegOne
}
