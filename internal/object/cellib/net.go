package cellib

import (
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
)

// The names of the types that ip and cidr return.
const (
	IPType   = "net.IP"
	CIDRType = "net.CIDR"
)

var ipClass = sync.OnceValue(func() *class[netip.Addr] {
	return &class[netip.Addr]{types.NewOpaqueType(IPType), func(a, b netip.Addr) bool { return a == b }}
})

func addresses() []cel.EnvOption {
	c := ipClass()
	return append(c.parsers("ip", "isIP", parseIP),
		cel.Types(c.Type), printable(c),
		ofString("ip.isCanonical", types.BoolType, func(s string) ref.Val {
			addr, err := parseIP(s)
			if err != nil {
				return types.WrapErr(err)
			}
			return types.Bool(addr.String() == s)
		}),
		c.number("family", func(a netip.Addr) int64 {
			if a.Is4() {
				return 4
			}
			return 6
		}),
		c.test("isUnspecified", netip.Addr.IsUnspecified),
		c.test("isLoopback", netip.Addr.IsLoopback),
		c.test("isLinkLocalMulticast", netip.Addr.IsLinkLocalMulticast),
		c.test("isLinkLocalUnicast", netip.Addr.IsLinkLocalUnicast),
		c.test("isGlobalUnicast", netip.Addr.IsGlobalUnicast),
	)
}

func networks() []cel.EnvOption {
	c := &class[netip.Prefix]{types.NewOpaqueType(CIDRType), func(a, b netip.Prefix) bool { return a == b }}
	covers := func(outer, inner netip.Prefix) ref.Val {
		return types.Bool(outer.Overlaps(inner) && outer.Bits() <= inner.Bits())
	}
	return slices.Concat(c.parsers("cidr", "isCIDR", parseCIDR), []cel.EnvOption{
		cel.Types(c.Type), printable(c),
		c.method("ip", ipClass().Type, func(p netip.Prefix) ref.Val { return ipClass().of(p.Addr()) }),
		c.method("masked", c.Type, func(p netip.Prefix) ref.Val { return c.of(p.Masked()) }),
		c.number("prefixLength", func(p netip.Prefix) int64 { return int64(p.Bits()) }),
		c.methodOf("containsIP", ipClass().Type, types.BoolType, func(p netip.Prefix, addr ref.Val) ref.Val {
			return types.Bool(p.Contains(held[netip.Addr](addr)))
		}),
		c.methodOf("containsIP", types.StringType, types.BoolType, func(p netip.Prefix, s ref.Val) ref.Val {
			addr, err := parseIP(text(s))
			if err != nil {
				return types.NoSuchOverloadErr() // the reference loses the cause
			}
			return types.Bool(p.Contains(addr))
		}),
		c.methodOf("containsCIDR", c.Type, types.BoolType, func(p netip.Prefix, inner ref.Val) ref.Val {
			return covers(p, held[netip.Prefix](inner))
		}),
		c.methodOf("containsCIDR", types.StringType, types.BoolType, func(p netip.Prefix, s ref.Val) ref.Val {
			inner, err := parseCIDR(text(s))
			if err != nil {
				return types.WrapErr(err)
			}
			return covers(p, inner)
		}),
	})
}

func printable[T fmt.Stringer](c *class[T]) cel.EnvOption {
	return cel.Function("string", cel.Overload(c.overload("string"), []*types.Type{c.Type}, types.StringType,
		cel.UnaryBinding(func(v ref.Val) ref.Val { return types.String(held[T](v).String()) })))
}

const mappedAddress = "IPv4-mapped IPv6 address %q is not allowed"

func parseIP(s string) (netip.Addr, error) {
	addr, err := netip.ParseAddr(s)
	switch {
	case err != nil:
		err = fmt.Errorf("IP Address %q parse error during conversion from string: %w", s, err)
	case addr.Zone() != "":
		err = fmt.Errorf("IP address %q with zone value is not allowed", s)
	case addr.Is4In6():
		err = fmt.Errorf(mappedAddress, s)
	}
	return addr, err
}

func parseCIDR(s string) (netip.Prefix, error) {
	const failure = "network address parse error during conversion from string: "
	p, err := netip.ParsePrefix(s)
	switch {
	case err != nil:
		err = fmt.Errorf(failure+failure+"%w", err) // the reference says it twice
	case p.Addr().Is4In6():
		err = fmt.Errorf(failure+mappedAddress, s)
	}
	return p, err
}

// PrefixBytes is the number of bytes that the prefix of a network covers, and 1 for any other value.
func PrefixBytes(v ref.Val) uint64 {
	if p, ok := v.(instance[netip.Prefix]); ok {
		return uint64(p.value.Bits()+7) / 8
	}
	return 1
}
