package celenv

import (
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"

	"github.com/coracle-k8s/coracle/internal/object/cellib"
)

// A quote is the greatest cost of a call without its operands', and the size of its result if that is known.
type quote struct {
	cost uint64
	size *span
}

// overload returns the greatest cost of a call with its operands, and the size of its result.
func (x *estimator) overload(t *term, function, overload string, v []*term) (uint64, *span) {
	var operands uint64
	for _, operand := range v {
		operands = Add(operands, operand.cost)
	}
	switch overload {
	case overloads.LogicalAnd, overloads.LogicalOr:
		return operands, nil
	case overloads.Conditional:
		t.contents = v[1].contents.union(v[2].contents)
		return Add(v[0].cost, max(v[1].cost, v[2].cost)), new(x.span(v[1]).union(x.span(v[2])))
	case overloads.AddString, overloads.AddBytes, overloads.AddList:
		a, b := x.span(v[0]), x.span(v[1])
		size, cost := &span{Add(a.min, b.min), Add(a.max, b.max)}, uint64(1)
		if overload != overloads.AddList {
			cost = scan(size.max)
		}
		t.contents = v[0].contents.union(v[1].contents)
		return Add(operands, cost), size
	}
	for _, quoter := range []func(function, overload string, v []*term) *quote{x.quoteLibrary, x.quoteLists, x.quoteStandard} {
		if q := quoter(function, overload, v); q != nil {
			return Add(operands, q.cost), q.size
		}
	}
	return Add(operands, 1), nil
}

func (x *estimator) quoteStandard(_, overload string, v []*term) *quote {
	if overload == overloads.Matches && x.dialect >= kubernetes35 {
		overload = overloads.MatchesString
	}
	switch overload {
	case overloads.ExtFormatString:
		return &quote{cost: scan(x.most(v[0]))}
	case overloads.StringToBytes:
		s := x.span(v[0])
		return &quote{scan(s.max), &span{s.min, s.max * 4}} // these wrap round on the reference too
	case overloads.ExtQuoteString:
		s := x.span(v[0])
		return &quote{scan(s.max), &span{s.min + 2, s.max*2 + 2}}
	case overloads.BytesToString:
		s := x.span(v[0])
		return &quote{scan(s.max), &span{s.min / 4, s.max}}
	case overloads.StartsWithString, overloads.EndsWithString:
		return &quote{cost: scan(x.most(v[1]))}
	case overloads.InList:
		return &quote{cost: scale(x.most(v[1]), 1)}
	case overloads.MatchesString:
		return &quote{cost: search(x.most(v[0]), x.most(v[1]))}
	case overloads.ContainsString:
		return &quote{cost: Multiply(scan(x.most(v[0])), scan(x.most(v[1])))}
	}
	if compares(overload) {
		return &quote{cost: scan(min(x.most(v[0]), x.most(v[1])))}
	}
	return nil
}

func (x *estimator) quoteLibrary(function, overload string, v []*term) *quote {
	switch function {
	case "check":
		return &quote{cost: authorizationPrice}
	case "fieldSelector", "labelSelector":
		return &quote{cost: selectorPrice(x.most(v[1]))}
	case "url", "lowerAscii", "upperAscii", "substring", "trim":
		return &quote{scan(x.most(v[0])), new(x.span(v[0]))}
	case "ip", "cidr", "isIP", "isCIDR", "quantity", "isQuantity", "semver", "isSemver":
		if strings.HasPrefix(overload, cellib.CIDRType) {
			return nil
		}
		return &quote{cost: scan(x.most(v[0]))}
	case "ip.isCanonical":
		return &quote{cost: scale(x.most(v[0]), 2*scanRate)}
	case "replace":
		return &quote{scale(x.most(v[0]), 2*scanRate), replacedSize(x.span(v[0]), x.span(v[1]), x.span(v[2]))}
	case "split":
		pieces := x.most(v[0])
		if limit, ok := literalInt(v, 2); ok {
			pieces = uint64(limit)
		}
		return &quote{scale(x.most(v[0]), 2*scanRate), upTo(pieces)}
	case "join":
		size := x.joinedSpan(v)
		return &quote{scan(size.max), size}
	case "find", "findAll":
		return &quote{search(x.most(v[0]), x.most(v[1])), upTo(x.most(v[0]))}
	case "validate":
		return &quote{cost: scale(scan(x.most(v[1])), 128*patternRate)}
	case "containsIP", "containsCIDR":
		return &quote{cost: containmentPrice(function, overload, 16, x.most(v[1]))}
	case "_==_":
		return x.quoteEquality(v[0], v[1])
	}
	return nil
}

// quoteEquality prices the comparison of two values of one of the libraries' types.
func (x *estimator) quoteEquality(a, b *term) *quote {
	switch name := a.typ.TypeName(); {
	case name != b.typ.TypeName():
		return nil
	case name == cellib.FormatType:
		return &quote{cost: scan(64)}
	case name == cellib.URLType && x.measure(b) != nil:
		return &quote{cost: scan(x.most(b))}
	case name == cellib.URLType, name == cellib.IPType, name == cellib.CIDRType, name == cellib.QuantityType,
		name == cellib.SemverType, strings.HasPrefix(name, cellib.AuthorizationPrefix):
		return &quote{cost: 1}
	}
	return nil
}

func (x *estimator) quoteLists(function, overload string, v []*term) *quote {
	made := func(n uint64, rate float64) *quote { return &quote{newList(scale(n, rate)), upTo(n)} }
	switch function {
	case "isSorted", "sum", "max", "min", "indexOf", "lastIndexOf":
		item := itemOf(v[0])
		if item == nil {
			return &quote{cost: scan(x.most(v[0]))}
		}
		each := uint64(1)
		if k := item.typ.Kind(); k == types.StringKind || k == types.BytesKind {
			each = Add(each, scan(x.most(item)))
		}
		return &quote{cost: Multiply(x.most(v[0]), each)}
	case "sets.contains", "sets.intersects":
		return &quote{cost: Add(1, scale(Multiply(x.most(v[0]), x.most(v[1])), 1))}
	case "sets.equivalent":
		return &quote{cost: Add(1, scale(Multiply(x.most(v[0]), x.most(v[1])), 2))}
	case "lists.range":
		return made(literalCount(v, 0, unbounded), 1)
	case "slice":
		return made(literalCount(v, 2, x.most(v[0]))-literalCount(v, 1, 0), 1)
	case "reverse":
		return made(x.most(v[0]), 1)
	case "flatten":
		if len(v) == 2 {
			return made(x.most(v[0]), float64(literalCount(v, 1, unbounded)))
		}
		return made(x.most(v[0]), 1)
	case "distinct", "sort", "@sortByAssociatedKeys":
		n, rate := x.most(v[len(v)-1]), 2.0
		if strings.HasPrefix(overload, "list_string_") || strings.HasPrefix(overload, "list_bytes_") {
			rate += scanRate
		}
		return made(Multiply(n, n), rate)
	}
	return nil
}

// itemOf returns a term for the items of a list, or nil if it is none.
func itemOf(list *term) *term {
	if len(list.typ.Parameters()) == 0 {
		return nil
	}
	item := &term{typ: list.typ.Parameters()[0]}
	if list.path != nil {
		item.path = append(slices.Clip(list.path), itemsStep)
	}
	return item
}

func (x *estimator) joinedSpan(v []*term) *span {
	var size span
	items := x.span(v[0])
	if item := itemOf(v[0]); item != nil {
		size = span{Multiply(items.min, x.span(item).min), Multiply(items.max, x.most(item))}
	}
	if len(v) == 2 {
		separator := x.span(v[1])
		size.min = Add(size.min, Multiply(separator.min, max(items.min, 1)-1))
		size.max = Add(size.max, Multiply(separator.max, max(items.max, 1)-1))
	}
	return &size
}

// replacedSize bounds a text in which as much as possible was replaced.
func replacedSize(text, old, with span) *span {
	bound := func(text, old, with uint64, unchanged bool) uint64 {
		switch {
		case old == 0: // around every character
			return Add(Multiply(Add(text, 1), with), text)
		case unchanged:
			return text
		default:
			return Multiply(uint64(min(math.Ceil(float64(text)/float64(old)), 1<<63)), with)
		}
	}
	return &span{bound(text.min, old.max, with.min, old.max <= with.min), bound(text.max, old.min, with.max, with.max <= old.min)}
}

func literalInt(v []*term, i int) (types.Int, bool) {
	if i >= len(v) || v[i].expr.Kind() != ast.LiteralKind {
		return 0, false
	}
	n, ok := v[i].expr.AsLiteral().(types.Int)
	return n, ok
}

func literalCount(v []*term, i int, otherwise uint64) uint64 {
	if n, ok := literalInt(v, i); ok {
		return count(n)
	}
	return otherwise
}
