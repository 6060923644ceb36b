package services

import (
	"context"
	"net/netip"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func familyOf(ip netip.Addr) string {
	if ip.Is4() {
		return "IPv4"
	}
	return "IPv6"
}

func otherFamily(family string) string {
	if family == "IPv4" {
		return "IPv6"
	}
	return "IPv4"
}

// rangeOf returns the configured range of a family.
func (p Pools) rangeOf(family string) (_ netip.Prefix, configured bool) {
	for _, r := range p.Ranges {
		if familyOf(r.Addr()) == family {
			return r, true
		}
	}
	return netip.Prefix{}, false
}

func (p Pools) has(family string) bool {
	_, configured := p.rangeOf(family)
	return configured
}

// families settles ipFamilyPolicy and ipFamilies.
func (a *allocation) families(context.Context) error {
	s := a.spec
	if !s.hasClusterIP() {
		return nil
	}
	// Such a Service gets no address, and its endpoints may be of any family.
	manual := s.headless() && !s.Has("selector")
	if a.old.Has("ipFamilyPolicy") {
		declare.Fill(s.Map(), "ipFamilyPolicy", a.old.At("ipFamilyPolicy").Str())
	} else if manual {
		declare.Fill(s.Map(), "ipFamilyPolicy", "RequireDualStack")
	}
	declare.Fill(s.Map(), "ipFamilyPolicy", "SingleStack")
	policy := s.At("ipFamilyPolicy")
	if policy.Is("PreferDualStack") && policy.Equal(a.old.At("ipFamilyPolicy")) &&
		s.At("clusterIPs").Equal(a.old.At("clusterIPs")) && s.At("ipFamilies").Equal(a.old.At("ipFamilies")) {
		return nil // a second range that came later does not change an existing Service
	}
	validateAddresses(s, a.old)
	if !s.Clean() {
		return nil
	}
	a.singleStack("clusterIPs", "cluster IP", "cluster IPs")
	a.singleStack("ipFamilies", "IP family", "IP families")
	families := a.namedFamilies()
	if !s.Clean() {
		return nil
	}
	if len(families) == 0 {
		families = []string{familyOf(a.Ranges[0].Addr())}
	}
	if other := otherFamily(families[0]); len(families) == 1 && !policy.Is("SingleStack") && (manual || a.has(other)) {
		families = append(families, other)
	}
	if !manual {
		a.checkConfigured()
	}
	s.Map()["ipFamilies"] = jsonx.FromStrings(families)
	return nil
}

// singleStack holds a list of two to the policy: going to a single stack drops the second item, and nothing else may.
func (a *allocation) singleStack(key, one, many string) {
	list, before, policy := a.spec.At(key), a.old.At(key), a.spec.At("ipFamilyPolicy")
	switch single := policy.Is("SingleStack"); {
	case !single && list.Len() == 1 && before.Len() == 2:
		policy.Invalid("must be 'SingleStack' to release the secondary " + one)
	case !single || list.Len() < 2:
	case list.Equal(before):
		a.spec.Map()[key] = list.List()[:1]
	default:
		policy.Invalid("must be 'RequireDualStack' or 'PreferDualStack' when multiple " + many + " are specified")
	}
}

// namedFamilies returns the families that a Service names, itself or through its addresses.
func (a *allocation) namedFamilies() []string {
	families, ips := a.spec.At("ipFamilies").Strings(), a.spec.At("clusterIPs")
	for i := len(families); i < ips.Len() && !a.spec.headless(); i++ {
		ip, _ := rule.ParseIP(ips.Item(i).Str())
		families = append(families, familyOf(ip))
		if !a.has(familyOf(ip)) {
			ips.Item(i).With(ips.V).Invalid(familyOf(ip) + " is not configured on this cluster")
		}
	}
	return families
}

func (a *allocation) checkConfigured() {
	if policy := a.spec.At("ipFamilyPolicy"); policy.Is("RequireDualStack") && (!a.has("IPv4") || !a.has("IPv6")) {
		policy.Invalid("this cluster is not configured for dual-stack services")
	}
	for family := range a.spec.At("ipFamilies").Items() {
		if !a.has(family.Str()) {
			family.Invalid("not configured on this cluster")
		}
	}
}
