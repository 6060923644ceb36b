package rule

import (
	"net/netip"
	"strconv"
	"strings"
)

// ParseIP reads an IP address as the reference's older fields do: leading
// zeros are decimal, and an IPv4 address that is mapped into IPv6 is IPv4.
func ParseIP(s string) (netip.Addr, bool) {
	ip, err := netip.ParseAddr(s)
	if err != nil {
		ip, err = netip.ParseAddr(withoutLeadingZeros(s))
	}
	if err != nil || ip.Zone() != "" {
		return netip.Addr{}, false
	}
	return ip.Unmap(), true
}

func withoutLeadingZeros(s string) string {
	start := strings.LastIndexByte(s, ':') + 1
	parts := strings.SplitN(s[start:], ".", 5)
	for i, part := range parts {
		if n, err := strconv.ParseUint(part, 10, 8); err == nil {
			parts[i] = strconv.FormatUint(n, 10)
		}
	}
	return s[:start] + strings.Join(parts, ".")
}

// ParseCIDR reads a range of addresses with the leniency of [ParseIP]. The result may have host bits.
func ParseCIDR(s string) (netip.Prefix, bool) {
	address, length, _ := strings.Cut(s, "/")
	ip, ok := ParseIP(address)
	n, err := strconv.ParseUint(length, 10, 8)
	bits := int(n)
	if ip.Is4() && strings.Contains(address, ":") {
		bits -= 96
	}
	prefix := netip.PrefixFrom(ip, bits)
	return prefix, ok && err == nil && prefix.IsValid()
}

// IP is the format of an IP address.
func IP(s string) []string {
	if _, ok := ParseIP(s); !ok {
		return []string{"must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"}
	}
	return nil
}

// CIDR is the format of a range of addresses.
func CIDR(s string) []string {
	if _, ok := ParseCIDR(s); !ok {
		return []string{"must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)"}
	}
	return nil
}

// plainIP is the format of an address that all programs read alike.
func plainIP(s string) []string {
	ip, err := netip.ParseAddr(s)
	switch problems := IP(s); {
	case problems != nil:
		return problems
	case err != nil:
		return []string{"must not have leading 0s"}
	case ip.Is4In6():
		return []string{"must not be an IPv4-mapped IPv6 address"}
	}
	return nil
}

// StrictIP is the format of an address that is written in the one canonical way.
func StrictIP(s string) []string {
	if problems := plainIP(s); problems != nil {
		return problems
	}
	return canonical(s, netip.MustParseAddr(s).String())
}

// plainCIDR is the format of a range that all programs read alike.
func plainCIDR(s string) []string {
	r, err := netip.ParsePrefix(s)
	switch problems := CIDR(s); {
	case problems != nil:
		return problems
	case err != nil:
		return []string{"must not have leading 0s in IP or prefix length"}
	case r.Addr().Is4In6():
		return []string{"must not have an IPv4-mapped IPv6 address"}
	case r != r.Masked():
		return []string{"must not have bits set beyond the prefix length"}
	}
	return nil
}

// StrictCIDR is the format of a range that is written in the one canonical way.
func StrictCIDR(s string) []string {
	if problems := plainCIDR(s); problems != nil {
		return problems
	}
	return canonical(s, netip.MustParsePrefix(s).String())
}

// OldIP checks an address in one of the older fields, and reports whether it passes.
// Since 1.36 it may not be ambiguous, unless the stored object has it already.
func (v Value) OldIP() bool { return v.matchAddress(IP, plainIP) }

// OldCIDR is [Value.OldIP] for a range.
func (v Value) OldCIDR() bool { return v.matchAddress(CIDR, plainCIDR) }

func (v Value) matchAddress(lenient, plain Format) bool {
	if v.Since(36) && plain(v.Str()) != nil && !v.report.stored(v.Str()) {
		return v.Match(plain)
	}
	return v.Match(lenient)
}

// stored reports whether the object that is being updated has a string, be it padded or in a list with commas.
func (r *Report) stored(text string) bool {
	var collect func(value any)
	collect = func(value any) {
		v := Value{V: value}
		for part := range strings.SplitSeq(v.Str(), ",") {
			r.oldTexts[strings.TrimSpace(part)] = true
		}
		for _, item := range v.List() {
			collect(item)
		}
		for _, item := range v.Map() {
			collect(item)
		}
	}
	if r.oldTexts == nil {
		r.oldTexts = Seen{}
		collect(r.Old)
	}
	return r.oldTexts[text]
}

// oddity says what becomes of an address that is oddly written.
func (v Value) oddity() string {
	if v.Since(35) {
		return "is invalid"
	}
	return "will be considered invalid in a future Kubernetes release"
}

func canonical(written, proper string) []string {
	if written != proper {
		return []string{`must be in canonical form ("` + proper + `")`}
	}
	return nil
}

// EndpointIP is the format of an address that traffic can be sent to from any node.
func EndpointIP(s string) []string {
	switch ip, ok := ParseIP(s); {
	case !ok:
		return []string{"must be a valid IP address"}
	case ip.IsUnspecified():
		return []string{"may not be unspecified (" + s + ")"}
	case ip.IsLoopback():
		return []string{"may not be in the loopback range (127.0.0.0/8, ::1/128)"}
	case ip.IsLinkLocalUnicast():
		return []string{"may not be in the link-local range (169.254.0.0/16, fe80::/10)"}
	case ip.IsLinkLocalMulticast():
		return []string{"may not be in the link-local multicast range (224.0.0.0/24, ff02::/10)"}
	}
	return nil
}

// HostName is the format of a DNS name that is not an IP address.
func HostName(s string) []string {
	problems := Subdomain(s)
	if _, ok := ParseIP(s); ok {
		problems = append(problems, "must be a DNS name, not an IP address")
	}
	return problems
}

// DualStack reports whether some addresses or ranges are of both families.
func DualStack(texts []string) bool {
	var v4, v6 bool
	for _, text := range texts {
		address, _, _ := strings.Cut(text, "/")
		ip, _ := ParseIP(address)
		v4, v6 = v4 || ip.Is4(), v6 || ip.Is6()
	}
	return v4 && v6
}

// WarnIP warns of an address that is accepted but oddly written.
func (v Value) WarnIP() {
	ip, ok := ParseIP(v.Str())
	strict, err := netip.ParseAddr(v.Str())
	switch {
	case !ok:
	case err != nil || strict.Is4In6():
		v.Warn("non-standard IP address %q %s: use %q", v.Str(), v.oddity(), ip)
	case ip.String() != v.Str():
		v.Warn("IPv6 address %q should be in RFC 5952 canonical format (%q)", v.Str(), ip)
	}
}

// WarnCIDR warns of a range that is accepted but oddly written.
func (v Value) WarnCIDR() {
	prefix, ok := ParseCIDR(v.Str())
	if !ok {
		return
	}
	if prefix != prefix.Masked() {
		v.Warn("CIDR value %q is ambiguous in this context (should be %q or %q?)",
			v.Str(), prefix.Masked(), netip.PrefixFrom(prefix.Addr(), prefix.Addr().BitLen()))
	}
	if strict, err := netip.ParsePrefix(v.Str()); err != nil || strict.Addr().Is4In6() {
		v.Warn("non-standard CIDR value %q %s: use %q", v.Str(), v.oddity(), prefix.Masked())
	} else if prefix == prefix.Masked() && prefix.String() != v.Str() {
		v.Warn("IPv6 CIDR value %q should be in RFC 5952 canonical format (%q)", v.Str(), prefix)
	}
}
