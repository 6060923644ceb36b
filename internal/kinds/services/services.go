// Package services declares Service and the kinds that hold its addresses:
// Endpoints, EndpointSlice, ServiceCIDR and IPAddress.
package services

import (
	"cmp"
	"fmt"
	"net/netip"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Pools are what Services are given their addresses from.
type Pools struct {
	// Ranges hold the cluster IPs. There is at least one, and the first has the default family.
	Ranges []netip.Prefix
	// FirstPort and LastPort bound the node ports.
	FirstPort, LastPort int64
	// Endpoint is where the server's own Service leads. A zero address means loopback, and a zero port 6443.
	Endpoint netip.AddrPort
	// NoEndpoint leaves the endpoints of that Service to others.
	NoEndpoint bool
}

// check says what is wrong with the pools, if anything.
func (p Pools) check() error {
	for _, r := range p.Ranges {
		if !r.IsValid() || r.Addr().Is4In6() || r.Addr().BitLen()-r.Bits() < 2 {
			return fmt.Errorf("workloads: the service range %s is not a range of at least four addresses", r)
		}
	}
	if len(p.Ranges) > 2 || len(p.Ranges) == 2 && p.Ranges[0].Addr().Is4() == p.Ranges[1].Addr().Is4() {
		return fmt.Errorf("workloads: the service ranges %s have more than one of a family", p.Ranges)
	}
	if p.FirstPort > p.LastPort {
		return fmt.Errorf("workloads: the first node port, %d, is above the last, %d", p.FirstPort, p.LastPort)
	}
	return nil
}

// Kinds returns the package's kinds.
func Kinds(p Pools) []kind.Kind {
	return []kind.Kind{service(p), endpoints(), endpointSlice(), serviceCIDR(), ipAddress()}
}

func service(p Pools) kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "Service", Plural: "services", ShortNames: []string{"svc"}, Categories: []string{"all"}, Namespaced: true,
		ValidateName: objectmeta.DNSLabel,
		Adjust: func(k *kind.Kind, r release.Release) {
			if r.Until(35) {
				k.ValidateName = objectmeta.DNS1035Label
			}
		},
		CreateOnUpdate: true, UnconditionalUpdate: true, ReturnDeleted: true, NoGeneration: true,
		Claims:     claims,
		Prepare:    p.prepare,
		Traits:     traits.Traits{DryRunClaimsNothing: true, KeyPrefix: "services/specs"},
		AfterWrite: afterWrite,
		Objects:    []kind.Object{p.apiService()},
	}, kind.Version{
		Status:       true,
		Subresources: []kind.Subresource{declare.Proxy("Service")},
		Fields:       []kind.Field{{Name: "spec.clusterIP"}, {Name: "spec.type"}},
		Columns: []kind.Column{
			table.Text("Type", "", "spec", "type"), table.Text("Cluster-IP", table.None, "spec", "clusterIP"),
			table.Of("External-IP", externalAddresses), table.Of("Port(s)", portList), table.Age(),
			table.Wide(table.Labels("Selector", "spec", "selector")),
		},
	}, declare.Rules{Default: defaultService, Validate: validateService, ValidateUpdate: validateUpdate, ValidateStatus: validateStatus})
}

// A spec is that of a Service. The zero spec, of a Service that does not exist, has no features.
type spec struct{ rule.Value }

func specOf(service kind.Object) spec { return spec{rule.Of(service).At("spec")} }

func (s spec) is(types ...string) bool { return s.At("type").Is(types...) }
func (s spec) headless() bool          { return s.At("clusterIPs").Item(0).Is("None") }
func (s spec) hasClusterIP() bool      { return s.Set() && !s.is("ExternalName") }
func (s spec) hasNodePorts() bool      { return s.is("NodePort", "LoadBalancer") }
func (s spec) external() bool          { return s.hasNodePorts() || s.is("ClusterIP") && s.Has("externalIPs") }
func (s spec) hasHealthCheck() bool {
	return s.is("LoadBalancer") && s.At("externalTrafficPolicy").Is("Local")
}

// wantsNodePorts reports whether ports that name no node port are given one.
func (s spec) wantsNodePorts() bool {
	return s.is("NodePort") || s.is("LoadBalancer") && !s.At("allocateLoadBalancerNodePorts").False()
}

func defaultService(service kind.Object) {
	m := jsonx.Ensure(service, "spec")
	s := specOf(service)
	declare.Fill(m, "type", "ClusterIP")
	declare.Fill(m, "sessionAffinity", "None")
	switch m["sessionAffinity"] {
	case "None":
		delete(m, "sessionAffinityConfig")
	case "ClientIP":
		declare.Fill(jsonx.Ensure(m, "sessionAffinityConfig", "clientIP"), "timeoutSeconds", 10800)
	}
	for port := range s.At("ports").Items() {
		declare.Fill(port.Map(), "protocol", "TCP")
		declare.FillZero(port.Map(), "targetPort", int(port.At("port").Int()))
	}
	if s.external() {
		declare.Fill(m, "externalTrafficPolicy", "Cluster")
	}
	if s.hasClusterIP() {
		declare.Fill(m, "internalTrafficPolicy", "Cluster")
	}
	if s.is("LoadBalancer") {
		declare.Fill(m, "allocateLoadBalancerNodePorts", true)
		for _, ingress := range jsonx.Maps(service, "status", "loadBalancer", "ingress") {
			if ingress["ip"] != nil {
				declare.Fill(ingress, "ipMode", "VIP")
			}
		}
	}
}

func externalAddresses(service rule.Value) string {
	given := service.At("spec", "externalIPs").Strings()
	switch service.At("spec", "type").Str() {
	case "LoadBalancer":
		return table.Join(append(table.Addresses(service), given...), "<pending>")
	case "ExternalName":
		return service.At("spec", "externalName").Str()
	}
	return table.Join(given, table.None)
}

func portList(service rule.Value) string {
	var ports []string
	for port := range service.At("spec", "ports").Items() {
		number := cmp.Or(port.At("port").String(), "0")
		if port.Has("nodePort") {
			number += ":" + port.At("nodePort").String()
		}
		ports = append(ports, fmt.Sprintf("%s/%s", number, port.At("protocol")))
	}
	return table.Join(ports, table.None)
}
