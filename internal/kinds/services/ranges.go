package services

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func serviceCIDR() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "networking.k8s.io", Name: "ServiceCIDR", Plural: "servicecidrs",
		UnconditionalUpdate: true, NoGeneration: true, Traits: traits.StatusOwnsNoMetadata(),
		Adjust: func(k *kind.Kind, r release.Release) {
			if r.Until(35) { // any write may change the status
				k.StatusOnCreate, k.Traits.StatusOnUpdate, k.Traits.Unowned = true, true, map[string][]string{"": nil, "status": nil}
			}
		},
	}, kind.Version{
		Status: true,
		Columns: []kind.Column{
			table.Of("CIDRs", func(o rule.Value) string { return table.Join(o.At("spec", "cidrs").Strings(), "") }), table.Age(),
		},
	}, declare.Rules{Validate: validateRanges, StatusKeeps: declare.AllMetadata()})
}

func validateRanges(o, old rule.Value) {
	cidrs, before := o.At("spec", "cidrs"), old.At("spec", "cidrs")
	switch {
	case old.Set() && cidrs.Len() == before.Len():
		for i := range cidrs.Len() {
			cidrs.Item(i).Immutable(before.Item(i))
		}
		return
	case old.Set() && (cidrs.Len() != 2 || before.Len() != 1): // a second family may be added
		cidrs.Immutable(before)
		return
	case old.Set():
		cidrs.Item(0).Immutable(before.Item(0))
	case !cidrs.NeedFor("at least one CIDR required"):
		return
	case cidrs.Len() > 2:
		cidrs.Invalid("may only hold up to 2 values")
		return
	}
	if cidrs.Passes(func() { cidrs.Each(rule.StrictCIDR) }) && cidrs.Len() == 2 && !rule.DualStack(cidrs.Strings()) {
		cidrs.Invalid("may specify no more than one IP for each IP family, i.e 192.168.0.0/24 and 2001:db8::/64")
	}
}

func ipAddress() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "networking.k8s.io", Name: "IPAddress", Plural: "ipaddresses", ShortNames: []string{"ip"},
		UnconditionalUpdate: true, NoGeneration: true,
		ValidateName: func(name string, _ bool) []string { return rule.StrictIP(name) },
	}, kind.Version{
		Columns: []kind.Column{table.Of("ParentRef", parentOf)},
	}, declare.Rules{
		Validate: func(o, old rule.Value) {
			parent := o.At("spec", "parentRef")
			if old.Set() {
				parent.Unchanged(old.At("spec", "parentRef"), `Group="" Resource="" Namespace="" Name=""`)
			}
			if parent.Exists("") {
				parent.At("group").Optional(rule.Subdomain)
				parent.At("resource").Must(rule.PathSegment)
				parent.At("name").Must(rule.PathSegment)
				parent.At("namespace").Optional(rule.PathSegment)
			}
		},
		Repeats: declare.Repeats{Metadata: 1},
	})
}

func parentOf(o rule.Value) string {
	parent := o.At("spec", "parentRef")
	text := strings.ToLower(strings.TrimSuffix(parent.At("resource").Str()+"."+parent.At("group").Str(), "."))
	for _, key := range parent.Present("namespace", "name") {
		text += "/" + parent.At(key).Str()
	}
	return cmp.Or(text, table.None)
}

// ownRangeKey names the ServiceCIDR of the server's own ranges.
func ownRangeKey() storage.Key { return storage.Key{Resource: rangeResource, Name: "kubernetes"} }

// seedRange brings that ServiceCIDR up to date at a start.
func (p Pools) seedRange(ctx context.Context, env control.Env) (err error) {
	s := env.Store.Snapshot()
	if env.Registry.FindStored(s, rangeResource) == nil {
		return nil
	}
	if stored := s.Get(ownRangeKey()); stored == nil {
		err = p.createRange(ctx, env)
	} else {
		err = p.addFamily(ctx, env, stored)
	}
	if control.LostRace(err) {
		return nil // another replica was first
	}
	return err
}

func (p Pools) cidrs() (cidrs []any) {
	for _, r := range p.Ranges {
		cidrs = append(cidrs, r.String())
	}
	return cidrs
}

// addFamily gives the stored ServiceCIDR a second family that has been configured since it was made.
func (p Pools) addFamily(ctx context.Context, env control.Env, stored *store.Entry) error {
	if len(p.Ranges) == 1 || stored.Terminating() || !slices.Equal(prefixesIn(specField(stored, "cidrs")), p.Ranges[:1]) {
		return nil
	}
	return env.Edit(stored, func(object kind.Object) { jsonx.Set(object, p.cidrs(), "spec", "cidrs") })(ctx)
}

func (p Pools) createRange(ctx context.Context, env control.Env) error {
	status := kind.Object{"conditions": []any{kind.Object{
		"type": "Ready", "status": "True", "reason": "", "message": "Kubernetes default Service CIDR is ready",
		"lastTransitionTime": source.Timestamp(env.Source.Now()),
	}}}
	made, err := env.Client.Post(ctx, control.RefTo(storage.Key{Resource: rangeResource}), kind.Object{
		"metadata": kind.Object{"name": ownRangeKey().Name}, "spec": kind.Object{"cidrs": p.cidrs()}, "status": jsonx.Clone(status),
	})
	if err == nil && !made.View.Resource.StatusOnCreate {
		err = env.Client.SetStatus(ctx, made.Entry, status)
	}
	return err
}
