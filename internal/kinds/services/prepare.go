package services

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// prepare gives a Service its addresses and ports. What is in use is what the stored Services
// claim, and the server commits a write only if what it takes is still free.
// So a write that fails leaks nothing, and a restart or a second replica has nothing to rebuild.
func (p Pools) prepare(ctx context.Context, r *kind.Request) error {
	if r.Subresource == "status" {
		return nil
	}
	if err := p.check(); err != nil {
		return err // first met by the server's own Service, at the start
	}
	if meta := rule.Of(r.Object).At("metadata"); r.OldObject == nil && r.Namespace == "default" && meta.At("name").Is("kubernetes") &&
		r.Claimed(ipClaim(p.Ranges[0].Addr().Next())) {
		// Replicas that start together all make this Service. The losers must hear that it exists, not that its address is taken.
		if _, err := r.Client.Get(ctx, admission.Ref{Resource: "services", Namespace: "default", Name: "kubernetes"}); err == nil {
			return apierrors.NewAlreadyExists(schema.GroupResource{Resource: "services"}, "kubernetes")
		}
	}
	report := rule.Report{Release: r.Release, Old: r.OldObject}
	s, old := spec{rule.Root(r.Object, &report).At("spec")}, specOf(r.OldObject)
	inherit(s, old)
	syncClusterIPs(s, old)
	a := allocation{Pools: p, request: r, spec: s, old: old, random: randomFor(r.Object)}
	for _, step := range []func(context.Context) error{a.families, a.clusterIPs, a.nodePorts} {
		if err := step(ctx); err != nil {
			return err
		}
		if len(report.Errors) > 0 {
			return apierrors.NewInvalid(schema.GroupKind{Kind: "Service"}, jsonx.String(r.Object, "metadata", "name"), report.Errors)
		}
	}
	shed(s, old)
	if !s.hasClusterIP() && s.At("internalTrafficPolicy").Is("Cluster", "Local") {
		delete(s.Map(), "internalTrafficPolicy")
	}
	if !s.is("LoadBalancer") {
		jsonx.Set(r.Object, kind.Object{}, "status", "loadBalancer")
	}
	return nil
}

// inherit keeps what a Service was given, where an update leaves it out.
func inherit(s, old spec) {
	keep := func(key string) {
		if !s.Has(key) {
			declare.Keep(s.Map(), old.Map(), key)
		}
	}
	if s.hasClusterIP() && old.hasClusterIP() {
		keep("clusterIP")
		keep("clusterIPs")
	}
	if s.hasHealthCheck() && old.hasHealthCheck() {
		keep("healthCheckNodePort")
	}
	if !s.wantsNodePorts() || !old.wantsNodePorts() {
		return
	}
	named, byName := nodePorts(s), map[string]int64{}
	for port := range old.At("ports").Items() {
		byName[port.At("name").Str()] = port.At("nodePort").Int()
	}
	for port := range s.At("ports").Items() {
		if n := byName[port.At("name").Str()]; n != 0 && !named[n] {
			declare.Fill(port.Map(), "nodePort", int(n))
		}
	}
}

func nodePorts(s spec) map[int64]bool {
	ports := map[int64]bool{}
	for port := range s.At("ports").Items() {
		if n := port.At("nodePort").Int(); n != 0 {
			ports[n] = true
		}
	}
	return ports
}

// syncClusterIPs carries a change of clusterIP over to clusterIPs, for clients that know only the first.
func syncClusterIPs(s, old spec) {
	switch ip, list := s.At("clusterIP"), s.At("clusterIPs"); {
	case !ip.Set():
		if old.Has("clusterIP") && list.Equal(old.At("clusterIPs")) {
			delete(s.Map(), "clusterIPs")
		}
	case !list.Set(), !ip.Equal(old.At("clusterIP")) && list.Equal(old.At("clusterIPs")):
		s.Map()["clusterIPs"] = []any{ip.V}
	}
}

// shed removes what a Service had for the sake of its old type, unless the update changes it as well.
func shed(s, old spec) {
	drop := func(had, has bool, keys ...string) {
		for _, key := range keys {
			if had && !has && s.At(key).Equal(old.At(key)) {
				delete(s.Map(), key)
			}
		}
	}
	drop(old.hasClusterIP(), s.hasClusterIP(), "clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy")
	drop(old.hasHealthCheck(), s.hasHealthCheck(), "healthCheckNodePort")
	drop(old.is("LoadBalancer"), s.is("LoadBalancer"), "allocateLoadBalancerNodePorts", "loadBalancerClass")
	drop(old.external(), s.external(), "externalTrafficPolicy")
	if !old.hasNodePorts() || s.hasNodePorts() {
		return
	}
	had := nodePorts(old)
	for n := range nodePorts(s) {
		if !had[n] {
			return
		}
	}
	for port := range s.At("ports").Items() {
		delete(port.Map(), "nodePort")
	}
}
