package networking

import (
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func networkPolicy() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: group, Name: "NetworkPolicy", Plural: "networkpolicies", ShortNames: []string{"netpol"}, Namespaced: true, UnconditionalUpdate: true,
		Traits: traits.Traits{EmptyCountsIn: "spec"},
	}, kind.Version{
		Columns: []kind.Column{table.Selector("Pod-Selector", "spec", "podSelector"), table.Age()},
	}, declare.Rules{Default: defaultPolicy, Validate: validatePolicy, Repeats: declare.Repeats{Metadata: 1, Validate: 1}})
}

func defaultPolicy(o kind.Object) {
	spec := jsonx.Ensure(o, "spec")
	for _, r := range append(jsonx.Maps(spec, "ingress"), jsonx.Maps(spec, "egress")...) {
		for _, port := range jsonx.Maps(r, "ports") {
			declare.Fill(port, "protocol", "TCP")
		}
	}
	switch {
	case len(jsonx.List(spec, "policyTypes")) > 0:
	case len(jsonx.List(spec, "egress")) > 0:
		spec["policyTypes"] = []any{"Ingress", "Egress"}
	default:
		spec["policyTypes"] = []any{"Ingress"}
	}
}

func validatePolicy(o, _ rule.Value) {
	spec := o.At("spec")
	spec.At("podSelector").LabelSelector()
	for _, direction := range [][2]string{{"ingress", "from"}, {"egress", "to"}} {
		for r := range spec.At(direction[0]).Items() {
			for port := range r.At("ports").Items() {
				policyPort(port)
			}
			for peer := range r.At(direction[1]).Items() {
				policyPeer(peer)
			}
		}
	}
	types := spec.At("policyTypes")
	if types.Len() > 2 {
		types.Invalid("may not specify more than two policyTypes")
		return
	}
	for policyType := range types.Items() {
		policyType.OneOf("Ingress", "Egress")
	}
}

func policyPort(p rule.Value) {
	p.At("protocol").OneOf("TCP", "UDP", "SCTP")
	port, end := p.At("port"), p.At("endPort")
	if port.Set() {
		port.PortOrName()
	}
	switch _, named := port.V.(string); {
	case !end.Set():
	case !port.Set():
		end.Invalid("may not be specified when `port` is not specified")
	case named:
		end.Invalid("may not be specified when `port` is non-numeric")
	default:
		if end.Int() < port.Int() {
			end.With(port.V).Invalid("must be greater than or equal to `port`")
		}
		end.Port()
	}
}

func policyPeer(peer rule.Value) {
	peer.At("podSelector").LabelSelector()
	peer.At("namespaceSelector").LabelSelector()
	peer.NeedFor("must specify a peer")
	block := peer.At("ipBlock")
	if !block.Set() {
		return
	}
	if peer.Len() > 1 {
		peer.Forbidden("may not specify both ipBlock and another peer")
	}
	if block.At("cidr").Need() {
		block.At("cidr").OldCIDR()
	}
	whole, ok := rule.ParseCIDR(block.At("cidr").Str())
	if !ok {
		return
	}
	block.At("cidr").WarnCIDR()
	for except := range block.At("except").Items() {
		except.WarnCIDR()
		if part, _ := rule.ParseCIDR(except.Str()); except.OldCIDR() && (!whole.Contains(part.Addr()) || writtenBits(except) <= writtenBits(block.At("cidr"))) {
			except.Invalid("must be a strict subset of `cidr`")
		}
	}
}

// writtenBits is the length of a range's prefix as it is written, which for an IPv4 range that is mapped into IPv6 is 96 more.
func writtenBits(cidr rule.Value) int {
	_, length, _ := strings.Cut(cidr.Str(), "/")
	bits, _ := strconv.Atoi(length) // the range has been checked
	return bits
}
