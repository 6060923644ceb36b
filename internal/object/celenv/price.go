package celenv

import (
	"math"
	"math/bits"
	"strings"

	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/coracle-k8s/coracle/internal/object/cellib"
)

// What the reference charges for each character of a text and of a regular expression, and for asking the authorizer.
const (
	scanRate           = 0.1
	patternRate        = 0.25
	authorizationPrice = 350_000
)

// unbounded is the size or cost of what has no known limit. Arithmetic stops there.
const unbounded = math.MaxUint64

// maxTextBytes is the longest string that replace or format may make. Their
// prices ignore the result, which could otherwise be gigabytes long.
const maxTextBytes = 32 << 20

// Add adds costs, and stops at the greatest instead of overflowing.
func Add(a, b uint64) uint64 {
	if sum, carry := bits.Add64(a, b, 0); carry == 0 {
		return sum
	}
	return unbounded
}

// Multiply multiplies costs, and stops at the greatest instead of overflowing.
func Multiply(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return unbounded
}

// scale multiplies in floating point and rounds up, so that it has the same rounding errors as the reference.
func scale(n uint64, rate float64) uint64 {
	if product := math.Ceil(float64(n) * rate); product < unbounded {
		return uint64(product)
	}
	return unbounded
}

func scan(n uint64) uint64 { return scale(n, scanRate) }

func search(text, pattern uint64) uint64 {
	return Multiply(scan(Add(text, 1)), scale(pattern, patternRate))
}

// A price is what a call costs with these operands.
type price func(operands []ref.Val) uint64

// priceOf returns nil for a call that always costs 1. The overload is empty
// where an operand is dynamic, and CEL's own functions then cost 1 too.
func (d dialect) priceOf(function, overload string) price {
	if p := revisedPriceOf(function, overload); p != nil && d >= kubernetes35 {
		return p
	}
	switch overload {
	case overloads.StartsWithString, overloads.EndsWithString, overloads.StringToBytes, overloads.BytesToString, overloads.ExtQuoteString:
		return scanning(1)
	case overloads.ExtFormatString:
		return func(v []ref.Val) uint64 { return unlessHuge(bulkOf(v[1]).bytes, scan(sizeOf(v[0]))) }
	case overloads.InList:
		return func(v []ref.Val) uint64 { return sizeOf(v[1]) }
	case overloads.AddString, overloads.AddBytes:
		return func(v []ref.Val) uint64 { return scan(sizeOf(v[0]) + sizeOf(v[1])) }
	case overloads.MatchesString:
		return searching
	case overloads.ContainsString:
		return func(v []ref.Val) uint64 { return scan(sizeOf(v[0])) * scan(sizeOf(v[1])) }
	case overloads.Matches:
		return func([]ref.Val) uint64 { return 1 }
	}
	if compares(overload) {
		return func(v []ref.Val) uint64 { return scan(lesserSize(v[0], v[1])) }
	}
	if p := listPriceOf(function, overload); p != nil {
		return p
	}
	return libraryPriceOf(function, overload)
}

// revisedPriceOf has the prices that are other ones from kubernetes35 on.
func revisedPriceOf(function, overload string) price {
	switch {
	case overload == overloads.StartsWithString, overload == overloads.EndsWithString:
		return func(v []ref.Val) uint64 { return scan(sizeOf(v[1])) }
	case overload == overloads.Matches:
		return searching
	case function == "lists.range":
		return func(v []ref.Val) uint64 {
			if count(v[0]) > maxRange { // it fails
				return newList(1)
			}
			return newList(count(v[0]))
		}
	}
	return nil
}

// compares reports whether an overload reads two sized values until they differ.
func compares(overload string) bool {
	switch overload {
	case overloads.Equals, overloads.NotEquals,
		overloads.LessString, overloads.GreaterString, overloads.LessEqualsString, overloads.GreaterEqualsString,
		overloads.LessBytes, overloads.GreaterBytes, overloads.LessEqualsBytes, overloads.GreaterEqualsBytes:
		return true
	}
	return false
}

func libraryPriceOf(function, overload string) price {
	switch function {
	case "check":
		return func([]ref.Val) uint64 { return authorizationPrice }
	case "fieldSelector", "labelSelector":
		return func(v []ref.Val) uint64 { return selectorPrice(sizeOf(v[1])) }
	case "url", "lowerAscii", "upperAscii", "substring", "trim", "ip", "cidr", "isIP", "isCIDR", "quantity", "isQuantity", "semver", "isSemver":
		return scanning(1)
	case "split", "ip.isCanonical":
		return scanning(2)
	case "replace":
		return func(v []ref.Val) uint64 { return unlessHuge(replacedBytes(v), scale(sizeOf(v[0]), 2*scanRate)) }
	case "join":
		return func(v []ref.Val) uint64 { return scale(joinedSize(v), 2*scanRate) }
	case "find", "findAll":
		return searching
	case "validate":
		return func(v []ref.Val) uint64 { return search(sizeOf(v[1]), cellib.FormatWeight(v[0])) }
	case "containsIP", "containsCIDR":
		return func(v []ref.Val) uint64 {
			return containmentPrice(function, overload, cellib.PrefixBytes(v[0]), sizeOf(v[1]))
		}
	}
	return nil
}

func listPriceOf(function, overload string) price {
	switch function {
	case "isSorted", "sum", "max", "min", "indexOf", "lastIndexOf":
		return func(v []ref.Val) uint64 {
			b := bulkOf(v[0])
			return unlessHuge(b.bytes, b.price)
		}
	case "sets.contains", "sets.intersects":
		return func(v []ref.Val) uint64 { return Add(1, Multiply(sizeOf(v[0]), sizeOf(v[1]))) }
	case "sets.equivalent":
		return func(v []ref.Val) uint64 { return Add(1, Multiply(2*sizeOf(v[0]), sizeOf(v[1]))) }
	case "lists.range":
		return func(v []ref.Val) uint64 { return newList(count(v[0])) }
	case "slice":
		return func(v []ref.Val) uint64 { return newList(min(count(v[2])-min(count(v[1]), count(v[2])), sizeOf(v[0]))) }
	case "reverse":
		return func(v []ref.Val) uint64 { return newList(sizeOf(v[0])) }
	case "flatten":
		return func(v []ref.Val) uint64 {
			if len(v) == 2 {
				return newList(Multiply(sizeOf(v[0]), count(v[1])))
			}
			return newList(sizeOf(v[0]))
		}
	case "distinct", "sort", "@sortByAssociatedKeys":
		if overload != "" {
			return func(v []ref.Val) uint64 { return sortPrice(v[len(v)-1]) }
		}
	}
	return nil
}

func scanning(times float64) price {
	return func(v []ref.Val) uint64 { return scale(sizeOf(v[0]), times*scanRate) }
}

func searching(v []ref.Val) uint64 { return search(sizeOf(v[0]), sizeOf(v[1])) }

func newList(work uint64) uint64 { return Add(work, 1+listPrice) }

// selectorPrice is that of a list with a structure for every two characters of a selector.
func selectorPrice(length uint64) uint64 {
	return Add(Add(listPrice, scan(length)), Multiply(scale(length, 0.5), structPrice+listPrice))
}

func containmentPrice(function, overload string, prefixBytes, argument uint64) uint64 {
	cost := scan(2 * prefixBytes)
	if function == "containsCIDR" {
		cost += scan(prefixBytes) + 1
	}
	if strings.HasSuffix(overload, "_string") {
		cost = Add(cost, scan(argument))
	}
	return cost
}

func sortPrice(v ref.Val) uint64 {
	n, rate := sizeOf(v), 2.0
	if list, ok := v.(traits.Lister); ok && n > 0 {
		if t := list.Get(types.IntZero).Type(); t == types.StringType || t == types.BytesType {
			rate += scanRate
		}
	}
	return newList(uint64(min(float64(Multiply(n, n))*rate, math.MaxInt64)))
}

func unlessHuge(bytes, cost uint64) uint64 {
	if bytes > maxTextBytes {
		return CallLimit + 1
	}
	return cost
}
