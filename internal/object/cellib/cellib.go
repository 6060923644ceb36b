// Package cellib holds the functions that Kubernetes adds to CEL: on lists,
// regular expressions, URLs, quantities, addresses, formats, versions and
// authorization. Package celenv declares and prices them.
package cellib

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// Options declares every library.
func Options() []cel.EnvOption {
	return slices.Concat(lists(), regexes(), urls(), quantities(), addresses(), networks(), formatChecks(), versions(), authorization())
}

// A class is a CEL type whose values hold a Go value that expressions cannot look into.
type class[T any] struct {
	*types.Type
	equal func(a, b T) bool // nil if values cannot be compared
}

func (c *class[T]) of(v T) ref.Val { return instance[T]{c, v} }

// method declares a member function without arguments.
func (c *class[T]) method(name string, result *types.Type, f func(T) ref.Val) cel.EnvOption {
	return cel.Function(name, cel.MemberOverload(c.overload(name), []*types.Type{c.Type}, result,
		cel.UnaryBinding(func(v ref.Val) ref.Val { return f(held[T](v)) })))
}

// methodOf declares a member function of one argument.
func (c *class[T]) methodOf(name string, arg, result *types.Type, f func(T, ref.Val) ref.Val) cel.EnvOption {
	return cel.Function(name, cel.MemberOverload(c.overload(name)+"_"+arg.TypeName(), []*types.Type{c.Type, arg}, result,
		cel.BinaryBinding(func(v, arg ref.Val) ref.Val { return f(held[T](v), arg) })))
}

func (c *class[T]) overload(name string) string { return c.TypeName() + "_" + name }

func (c *class[T]) text(name string, f func(T) string) cel.EnvOption {
	return c.method(name, types.StringType, func(v T) ref.Val { return types.String(f(v)) })
}

func (c *class[T]) test(name string, f func(T) bool) cel.EnvOption {
	return c.method(name, types.BoolType, func(v T) ref.Val { return types.Bool(f(v)) })
}

func (c *class[T]) number(name string, f func(T) int64) cel.EnvOption {
	return c.method(name, types.IntType, func(v T) ref.Val { return types.Int(f(v)) })
}

// parsers declares a function that reads a value from a string, and one that tells whether it could.
func (c *class[T]) parsers(name, test string, parse func(string) (T, error)) []cel.EnvOption {
	return []cel.EnvOption{
		ofString(name, c.Type, func(s string) ref.Val { return c.orError(parse(s)) }),
		ofString(test, types.BoolType, func(s string) ref.Val {
			_, err := parse(s)
			return types.Bool(err == nil)
		}),
	}
}

func (c *class[T]) orError(v T, err error) ref.Val {
	if err != nil {
		return types.WrapErr(err)
	}
	return c.of(v)
}

// ordered declares the three comparisons.
func (c *class[T]) ordered(compare func(a, b T) int) []cel.EnvOption {
	return []cel.EnvOption{
		c.methodOf("compareTo", c.Type, types.IntType, func(a T, b ref.Val) ref.Val { return types.Int(compare(a, held[T](b))) }),
		c.methodOf("isLessThan", c.Type, types.BoolType, func(a T, b ref.Val) ref.Val { return types.Bool(compare(a, held[T](b)) < 0) }),
		c.methodOf("isGreaterThan", c.Type, types.BoolType, func(a T, b ref.Val) ref.Val { return types.Bool(compare(a, held[T](b)) > 0) }),
	}
}

// ofString declares a global function of one string.
func ofString(name string, result *types.Type, f func(string) ref.Val) cel.EnvOption {
	return cel.Function(name, cel.Overload(name+"_string", []*types.Type{types.StringType}, result,
		cel.UnaryBinding(func(s ref.Val) ref.Val { return f(text(s)) })))
}

// The functions text and held unwrap arguments, whose types cel-go has checked against the declaration.
func text(v ref.Val) string   { return string(v.(types.String)) }
func held[T any](v ref.Val) T { return v.(instance[T]).value }

type instance[T any] struct {
	class *class[T]
	value T
}

func (v instance[T]) Type() ref.Type { return v.class.Type }
func (v instance[T]) Value() any     { return v.value }

func (v instance[T]) Equal(other ref.Val) ref.Val {
	o, ok := other.(instance[T])
	if !ok || v.class.equal == nil {
		return types.MaybeNoSuchOverloadErr(other)
	}
	return types.Bool(v.class.equal(v.value, o.value))
}

func (v instance[T]) ConvertToType(t ref.Type) ref.Val {
	if t == types.TypeType {
		return v.class.Type
	}
	return types.NewErr("type conversion error from '%s' to '%s'", v.class.Type, t)
}

func (v instance[T]) ConvertToNative(t reflect.Type) (any, error) {
	return nil, fmt.Errorf("type conversion error from '%s' to '%v'", v.class.Type, t)
}
