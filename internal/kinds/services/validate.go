package services

import (
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// The annotation that asks for routing within zones, and the one that it has replaced.
const (
	topologyMode  = "service.kubernetes.io/topology-mode"
	topologyHints = "service.kubernetes.io/topology-aware-hints"
)

func validateService(service, old rule.Value) {
	s, annotations := spec{service.At("spec")}, service.At("metadata", "annotations")
	if mode := annotations.Entry(topologyMode); mode.Set() && annotations.Has(topologyHints) && !mode.Equal(annotations.At(topologyHints)) {
		mode.Invalidf("must match annotations[%s] when both are specified", topologyHints)
	}
	s.At("type").OneOf("ClusterIP", "ExternalName", "LoadBalancer", "NodePort")
	if s.hasClusterIP() {
		validateAddresses(s, spec{old.At("spec")})
	} else {
		validateAlias(s)
	}
	if s.headless() && s.hasNodePorts() {
		s.At("clusterIPs").Item(0).Invalidf("may not be set to 'None' for %s services", s.At("type"))
	}
	validatePorts(s)
	s.At("selector").Labels()
	s.At("sessionAffinity").OneOf("ClientIP", "None")
	if timeout := s.At("sessionAffinityConfig", "clientIP", "timeoutSeconds"); s.At("sessionAffinity").Is("ClientIP") && (timeout.Int() <= 0 || timeout.Int() > 86400) {
		timeout.Invalid("must be greater than 0 and less than 86400")
	}
	for ip := range s.At("externalIPs").Items() {
		if ip.OldIP() {
			ip.Match(rule.EndpointIP)
		}
	}
	validateBalancer(s, annotations)
	validateTraffic(s)
	warn(s, annotations)
}

// validateAddresses checks clusterIP, clusterIPs, ipFamilies and ipFamilyPolicy against each other. A stored address may stay, whatever its form.
func validateAddresses(s, old spec) {
	stored := old.At("clusterIPs").Strings()
	ips, families := s.At("clusterIPs"), s.At("ipFamilies")
	switch ip := s.At("clusterIP"); {
	case !ip.Set() && ips.Set():
		ips.Invalid("must be empty when `clusterIP` is not specified")
	case ip.Set() && !ips.Set():
		ips.Required("")
	case !ip.Equal(ips.Item(0)):
		ips.Invalid("first value must match `clusterIP`")
	}
	seen := rule.Seen{}
	for family := range families.Items() {
		family.OneOf("IPv4", "IPv6")
		family.Unique(seen)
	}
	s.At("ipFamilyPolicy").OneOf("PreferDualStack", "RequireDualStack", "SingleStack")
	valid := true
	for i := range ips.Len() {
		if i > 0 || !s.headless() {
			valid = (ips.Item(i).Is(stored...) || ips.Item(i).OldIP()) && valid
		} else if ips.Len() > 1 {
			ips.Invalid("'None' must be the first and only value")
			valid = false
		}
	}
	if ips.Len() > 2 {
		ips.Invalid("may only hold up to 2 values")
	}
	if !valid || s.headless() {
		return
	}
	if ips.Len() > 1 && !rule.DualStack(ips.Strings()) {
		ips.Invalid("may specify no more than one IP for each IP family")
	}
	for i := range min(ips.Len(), families.Len()) {
		if ip, _ := rule.ParseIP(ips.Item(i).Str()); families.Item(i).Is(otherFamily(familyOf(ip))) {
			ips.Item(i).Invalidf("expected an %s value as indicated by `ipFamilies[%d]`", families.Item(i), i)
		}
	}
}

func validateAlias(s spec) {
	for _, key := range []string{"clusterIPs", "ipFamilies", "ipFamilyPolicy"} {
		s.At(key).Absent("may not be set for ExternalName services")
	}
	s.At("externalName").With(strings.TrimSuffix(s.At("externalName").Str(), ".")).Must(rule.Subdomain)
}

func validatePorts(s spec) {
	ports := s.At("ports")
	if s.hasClusterIP() && !s.headless() {
		ports.Need()
	}
	names, numbers, nodes := rule.Seen{}, rule.Seen{}, rule.Seen{}
	for port := range ports.Items() {
		if name := port.At("name"); name.Given() || ports.Len() > 1 && name.Need() {
			name.Match(rule.Label)
			name.Unique(names)
		}
		port.At("port").Port()
		port.At("protocol").Protocol()
		port.At("targetPort").PortOrName()
		port.At("appProtocol").Optional(rule.Qualified)
		if s.is("ClusterIP") {
			port.At("nodePort").Absent("may not be used when `type` is 'ClusterIP'")
		}
		protocol := port.At("protocol").Str()
		if numbers.Again(port.At("port").String() + protocol) {
			port.With(port.Without("name", "appProtocol", "targetPort", "nodePort")).As(`Name="" Protocol AppProtocol Port=0 TargetPort=0 NodePort=0`).Duplicate()
		}
		if node := port.At("nodePort"); node.Set() && nodes.Again(node.String()+protocol) {
			node.Duplicate()
		}
	}
}

const onlyBalancer = "may only be used when `type` is 'LoadBalancer'"

func validateBalancer(s spec, annotations rule.Value) {
	ranges, annotated := s.At("LoadBalancerSourceRanges").With(s.At("loadBalancerSourceRanges").V), annotations.Entry("service.beta.kubernetes.io/load-balancer-source-ranges")
	for cidr := range ranges.Items() {
		cidr.With(strings.TrimSpace(cidr.Str())).OldCIDR()
	}
	if text := strings.TrimSpace(annotated.Str()); !ranges.Set() && text != "" {
		for cidr := range strings.SplitSeq(text, ",") {
			annotated.With(strings.TrimSpace(cidr)).OldCIDR()
		}
	}
	validateClass(s)
	if s.is("LoadBalancer") {
		return
	}
	ranges.Absent(onlyBalancer)
	if !ranges.Set() {
		annotated.Absent(onlyBalancer)
	}
	s.At("allocateLoadBalancerNodePorts").Absent(onlyBalancer)
}

func validateClass(s spec) {
	if class := s.At("loadBalancerClass"); s.is("LoadBalancer") {
		class.Optional(rule.Qualified)
	} else {
		class.Absent(onlyBalancer)
	}
}

func validateTraffic(s spec) {
	policy := s.At("externalTrafficPolicy")
	if s.external() {
		policy.OneOf("Cluster", "Local")
	} else if policy.Set() {
		policy.Invalid("may only be set for externally-accessible services")
	}
	if port := s.At("healthCheckNodePort"); s.hasHealthCheck() {
		port.Need()
		port.Between(1, 65535)
	} else if port.Set() {
		port.Invalid("may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'")
	}
	s.At("internalTrafficPolicy").OneOf("Cluster", "Local")
	s.At("trafficDistribution").OneOf("PreferClose", "PreferSameZone", "PreferSameNode")
}

func validateUpdate(service, oldService rule.Value) {
	s, old := spec{service.At("spec")}, spec{oldService.At("spec")}
	if s.hasClusterIP() && old.hasClusterIP() {
		keepsItems(s.At("clusterIPs"), old.At("clusterIPs"))
		if !s.headless() && !old.headless() {
			keepsItems(s.At("ipFamilies"), old.At("ipFamilies"))
		}
	}
	validateClass(s) // once more, as on the reference
	if class := s.At("loadBalancerClass"); s.is("LoadBalancer") && old.is("LoadBalancer") && !class.Equal(old.At("loadBalancerClass")) {
		class.Invalid("may not change once set")
	}
	if s.hasHealthCheck() && old.hasHealthCheck() {
		s.At("healthCheckNodePort").Frozen(old.At("healthCheckNodePort"), "field is immutable")
	}
}

// keepsItems lets a list gain or lose its second item, but not change one.
func keepsItems(list, old rule.Value) {
	for i := range min(list.Len(), old.Len()) {
		if !list.Item(i).Equal(old.Item(i)) {
			list.Item(i).With(list.V).Invalid("may not change once set")
		}
	}
}

func validateStatus(service, _ rule.Value) {
	list := service.At("status", "loadBalancer", "ingress")
	if list.Set() && !service.At("spec", "type").Is("LoadBalancer") {
		list.Forbidden("may only be used when `spec.type` is 'LoadBalancer'")
		return
	}
	for ingress := range list.Items() {
		ingress.With(ingress.At("ip").V).WarnIP()
		ingress.At("hostname").Optional(rule.HostName)
		mode := ingress.At("ipMode")
		if ingress.Has("ip") {
			ingress.At("ip").OldIP()
			mode.Exists("must be specified when `ip` is set")
			mode.OneOf("Proxy", "VIP")
		} else {
			mode.Absent("may not be specified when `ip` is not set")
		}
	}
}

func warn(s spec, annotations rule.Value) {
	if annotations.Has(topologyHints) {
		s.Note("annotation %s is deprecated, please use %s instead", topologyHints, topologyMode)
	}
	for ip := range s.At("clusterIPs").Items() {
		ip.WarnIP()
	}
	if s.headless() {
		for _, key := range s.Present("loadBalancerIP", "externalIPs") {
			s.Note("spec.%s is ignored for headless services", key)
		}
		if !s.At("sessionAffinity").Is("None") {
			s.Note("spec.SessionAffinity is ignored for headless services")
		}
	}
	for ip := range s.At("externalIPs").Items() {
		ip.WarnIP()
	}
	s.At("loadBalancerIP").WarnIP()
	for cidr := range s.At("loadBalancerSourceRanges").Items() {
		cidr.WarnCIDR()
	}
	if s.Since(35) && s.Has("externalIPs") && s.hasClusterIP() && !s.headless() {
		s.Note("spec.externalIPs is deprecated and may no longer be implemented in some clusters")
	}
	if distribution := s.At("trafficDistribution"); s.Since(35) && distribution.Is("PreferClose") {
		distribution.Warn(`"PreferClose" is deprecated; use "PreferSameZone"`)
	}
	if s.is("ExternalName") && s.Has("externalIPs") {
		s.Note(`spec.externalIPs is ignored when spec.type is "ExternalName"`)
	}
	if !s.is("ExternalName") && s.Has("externalName") {
		s.Note(`spec.externalName is ignored when spec.type is not "ExternalName"`)
	}
}
