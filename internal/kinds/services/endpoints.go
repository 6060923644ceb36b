package services

import (
	"cmp"
	"fmt"
	"net"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func endpoints() kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "Endpoints", Plural: "endpoints", ShortNames: []string{"ep"}, Namespaced: true,
		CreateOnUpdate: true, UnconditionalUpdate: true, NoGeneration: true,
		Traits: traits.Traits{KeyPrefix: "services/endpoints"},
	}, kind.Version{
		Warning: "v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice",
		Columns: []kind.Column{table.Of("Endpoints", endpointList), table.Age()},
	}, declare.Rules{
		Default: func(o kind.Object) {
			for _, subset := range jsonx.Maps(o, "subsets") {
				for _, port := range jsonx.Maps(subset, "ports") {
					declare.Fill(port, "protocol", "TCP")
				}
			}
		},
		Validate: func(o, _ rule.Value) {
			for subset := range o.At("subsets").Items() {
				validateSubset(subset)
			}
		},
		Warn:    warnEndpoints,
		Repeats: declare.Repeats{Metadata: 1},
	})
}

// warnEndpoints warns of odd addresses, unless Kubernetes' own controller wrote them.
func warnEndpoints(o, _ rule.Value) {
	if o.At("metadata", "labels", "endpoints.kubernetes.io/managed-by").Is("endpoint-controller") {
		return
	}
	for subset := range o.At("subsets").Items() {
		for _, list := range []string{"addresses", "notReadyAddresses"} {
			for address := range subset.At(list).Items() {
				address.At("ip").WarnIP()
			}
		}
	}
}

func validateSubset(subset rule.Value) {
	lists := subset.Present("addresses", "notReadyAddresses")
	if len(lists) == 0 {
		subset.Required("must specify `addresses` or `notReadyAddresses`")
	}
	for _, list := range lists {
		for address := range subset.At(list).Items() {
			address.At("ip").OldIP()
			address.At("ip").Match(rule.EndpointIP)
			address.At("hostname").Optional(rule.Label)
			address.At("nodeName").Optional(rule.Subdomain)
		}
	}
	for port := range subset.At("ports").Items() {
		if name := port.At("name"); name.Given() || subset.At("ports").Len() > 1 {
			name.Must(rule.Label)
		}
		port.At("port").Port()
		port.At("protocol").Protocol()
		port.At("appProtocol").Optional(rule.Qualified)
	}
}

func endpointList(o rule.Value) string {
	const most = 3
	if !o.Has("subsets") {
		return table.None
	}
	var shown []string
	total := 0
	for subset := range o.At("subsets").Items() {
		ips, ports := subset.At("addresses").Strings("ip"), subset.At("ports")
		count := len(ips) * max(1, ports.Len())
		for i := 0; i < count && len(shown) < most; i++ {
			address := ips[i%len(ips)]
			if ports.Given() {
				address = net.JoinHostPort(address, ports.Item(i/len(ips)).At("port").String())
			}
			shown = append(shown, address)
		}
		total += count
	}
	if total > most {
		return fmt.Sprintf("%s + %d more...", table.Join(shown, ""), total-most)
	}
	return table.Join(shown, "")
}

func endpointSlice() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "discovery.k8s.io", Name: "EndpointSlice", Plural: "endpointslices", Namespaced: true,
		UnconditionalUpdate: true, NoGeneration: true,
		Traits: traits.Traits{UpdateChecks: traits.AsNew},
	}, kind.Version{
		Columns: []kind.Column{
			table.Text("AddressType", "", "addressType"), table.Of("Ports", slicePorts), table.Of("Endpoints", sliceAddresses), table.Age(),
		},
	}, declare.Rules{
		Default: func(o kind.Object) {
			for _, port := range jsonx.Maps(o, "ports") {
				declare.Fill(port, "name", "")
				declare.Fill(port, "protocol", "TCP")
			}
		},
		Prepare: func(o, old kind.Object) {
			declare.Generation(o, old, []string{"endpoints"}, []string{"ports"}, []string{"metadata", "labels"}) // a field that is dropped counts too
			for _, endpoint := range jsonx.Maps(o, "endpoints") {
				delete(endpoint, "deprecatedTopology")
			}
		},
		Warn:           warnSlice,
		Validate:       validateSlice,
		ValidateUpdate: func(o, old rule.Value) { o.Immutable(old, "addressType") },
	})
}

func validateSlice(slice, old rule.Value) {
	addressType := slice.At("addressType")
	addressType.NeedOneOf("FQDN", "IPv4", "IPv6")
	if list := slice.At("endpoints"); !list.Equal(old.At("endpoints")) && list.MaxItems(1000) {
		for endpoint := range list.Items() {
			validateEndpoint(endpoint, addressType.Str())
		}
	}
	if ports, names := slice.At("ports"), (rule.Seen{}); ports.MaxItems(20000) {
		for port := range ports.Items() {
			port.At("name").NonEmpty(rule.Label)
			port.At("name").Unique(names)
			port.At("protocol").Protocol()
			port.At("appProtocol").Optional(rule.Qualified)
		}
	}
}

// warnSlice warns of a deprecated type and, unless Kubernetes' own controllers wrote them, of odd addresses.
func warnSlice(slice, old rule.Value) {
	if slice.At("addressType").Is("FQDN") && !old.Set() {
		slice.Note("spec.addressType: FQDN endpoints are deprecated")
	}
	if slice.At("metadata", "labels", "endpointslice.kubernetes.io/managed-by").Is("endpointslice-controller.k8s.io", "endpointslicemirroring-controller.k8s.io") {
		return
	}
	for endpoint := range slice.At("endpoints").Items() {
		for address := range endpoint.At("addresses").Items() {
			address.WarnIP()
		}
	}
}

func validateEndpoint(endpoint rule.Value, addressType string) {
	addresses := endpoint.At("addresses")
	addresses.NeedFor("must contain at least 1 address")
	addresses.MaxItems(100)
	for address := range addresses.Items() {
		switch ip, _ := rule.ParseIP(address.Str()); {
		case addressType == "FQDN":
			domainName(address)
		case addressType != "IPv4" && addressType != "IPv6":
		case addressType == "IPv4" && !address.OldIP(), addressType == "IPv6" && !address.Match(rule.StrictIP):
		case familyOf(ip) != addressType:
			addresses.With(address.V).Invalid("must be an " + addressType + " address")
		default:
			address.Match(rule.EndpointIP)
		}
	}
	endpoint.At("nodeName").Optional(rule.Subdomain)
	endpoint.At("hostname").Optional(rule.Label)
	hints := func(list rule.Value, format rule.Format) {
		names := (rule.Seen{})
		if list.MaxItems(8) {
			for hint := range list.Items() {
				hint.At("name").Unique(names)
				hint.At("name").Match(format)
			}
		}
	}
	hints(endpoint.At("hints", "forZones"), rule.LabelValue)
	hints(endpoint.At("hints", "forNodes"), rule.Subdomain)
}

func domainName(name rule.Value) {
	name = name.With(strings.TrimSuffix(name.Str(), "."))
	if !name.Must(rule.Subdomain) {
		return
	}
	if !strings.Contains(name.Str(), ".") {
		name.Invalid("should be a domain with at least two segments separated by dots")
		return
	}
	for label := range strings.SplitSeq(name.Str(), ".") {
		if !name.With(label).Match(rule.Label) {
			return
		}
	}
}

func slicePorts(slice rule.Value) string {
	var ports []string
	for port := range slice.At("ports").Items() {
		ports = append(ports, cmp.Or(port.At("port").String(), port.At("name").Str()))
	}
	return table.Few(ports, table.Unset)
}

func sliceAddresses(slice rule.Value) string {
	var addresses []string
	for endpoint := range slice.At("endpoints").Items() {
		addresses = append(addresses, endpoint.At("addresses").Strings()...)
	}
	return table.Few(addresses, table.Unset)
}
