package cellib

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/resource"
)

// QuantityType is the name of the type that quantity returns.
const QuantityType = "kubernetes.Quantity"

// maxExponent keeps a short text such as 1e999999999 from becoming a number of a billion digits.
const maxExponent = 10_000

func quantities() []cel.EnvOption {
	compare := func(a, b resource.Quantity) int { return a.Cmp(b) }
	c := &class[resource.Quantity]{types.NewObjectType(QuantityType), func(a, b resource.Quantity) bool { return compare(a, b) == 0 }}
	arithmetic := func(name string, apply func(*resource.Quantity, resource.Quantity)) []cel.EnvOption {
		combine := func(a, b resource.Quantity) ref.Val {
			a = a.DeepCopy()
			apply(&a, b)
			return c.of(a)
		}
		return []cel.EnvOption{
			c.methodOf(name, c.Type, c.Type, func(a resource.Quantity, b ref.Val) ref.Val { return combine(a, held[resource.Quantity](b)) }),
			c.methodOf(name, types.IntType, c.Type, func(a resource.Quantity, b ref.Val) ref.Val {
				return combine(a, *resource.NewQuantity(int64(b.(types.Int)), resource.DecimalExponent))
			}),
		}
	}
	return slices.Concat(
		c.parsers("quantity", "isQuantity", parseQuantity), c.ordered(compare),
		arithmetic("add", (*resource.Quantity).Add), arithmetic("sub", (*resource.Quantity).Sub),
		[]cel.EnvOption{
			cel.Function("sign", cel.Overload("quantity_sign", []*types.Type{c.Type}, types.IntType, cel.UnaryBinding(func(v ref.Val) ref.Val {
				q := held[resource.Quantity](v)
				return types.Int(q.Sign())
			}))),
			c.test("isInteger", func(q resource.Quantity) bool {
				_, ok := q.AsInt64()
				return ok
			}),
			c.method("asInteger", types.IntType, func(q resource.Quantity) ref.Val {
				if n, ok := q.AsInt64(); ok {
					return types.Int(n)
				}
				return types.NewErr("cannot convert value to integer")
			}),
			c.method("asApproximateFloat", types.DoubleType, func(q resource.Quantity) ref.Val { return types.Double(q.AsApproximateFloat64()) }),
		})
}

func parseQuantity(s string) (resource.Quantity, error) {
	if i := strings.LastIndexAny(s, "eE"); i >= 0 {
		if n, err := strconv.ParseInt(s[i+1:], 10, 64); err == nil && (n > maxExponent || n < -maxExponent) {
			return resource.Quantity{}, fmt.Errorf("a quantity's exponent must be between -%d and %[1]d", maxExponent)
		}
	}
	return resource.ParseQuantity(s)
}
