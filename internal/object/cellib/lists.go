package cellib

import (
	"slices"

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
		least = append(least, over("min", t, t, extreme("min", slices.MinFunc)))
		greatest = append(greatest, over("max", t, t, extreme("max", slices.MaxFunc)))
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

// orderable returns a list's items up to the first that has no order, and the error for that one.
func orderable(list traits.Lister) (items []ref.Val, err ref.Val) {
	for i := range list.Size().(types.Int) {
		item := list.Get(i)
		if _, ok := item.(traits.Comparer); !ok {
			return items, types.MaybeNoSuchOverloadErr(item)
		}
		items = append(items, item)
	}
	return items, nil
}

// order compares two orderable items. Two that cannot be compared, such as NaN and a number, count as equal.
func order(a, b ref.Val) int {
	sign, _ := b.(traits.Comparer).Compare(a).(types.Int)
	return -int(sign)
}

// isSorted is false, and no error, if the order breaks before an item that has none.
func isSorted(list traits.Lister) ref.Val {
	items, err := orderable(list)
	sorted := slices.IsSortedFunc(items, order)
	if sorted && err != nil {
		return err
	}
	return types.Bool(sorted)
}

// extreme returns the function min or max, given that of package slices.
func extreme(name string, pick func([]ref.Val, func(a, b ref.Val) int) ref.Val) func(traits.Lister) ref.Val {
	return func(list traits.Lister) ref.Val {
		items, err := orderable(list)
		switch {
		case err != nil:
			return err
		case len(items) == 0:
			return types.NewErr("%s called on empty list", name)
		}
		return pick(items, order)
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
