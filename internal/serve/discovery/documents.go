package discovery

import (
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
)

type object = map[string]any

func setStrings(o object, key string, values []string) {
	if len(values) > 0 {
		o[key] = jsonx.FromStrings(values)
	}
}

func coreVersions(core *Group, address string) object {
	versions := []any{}
	for _, v := range core.Versions {
		versions = append(versions, v.Name)
	}
	return object{
		"kind": "APIVersions", "versions": versions,
		"serverAddressByClientCIDRs": []any{object{"clientCIDR": "0.0.0.0/0", "serverAddress": address}},
	}
}

func groupList(groups []*Group) object {
	list := []any{}
	for _, g := range groups {
		list = append(list, groupSummary(g))
	}
	return object{"apiVersion": "v1", "kind": "APIGroupList", "groups": list}
}

func groupSummary(g *Group) object {
	var versions []any
	for _, v := range g.Versions {
		versions = append(versions, object{"groupVersion": v.APIVersion(), "version": v.Name})
	}
	return object{"name": g.Name, "versions": versions, "preferredVersion": versions[0]}
}

func groupDocument(g *Group) object {
	o := groupSummary(g)
	o["apiVersion"], o["kind"] = "v1", "APIGroup"
	return o
}

func resourceList(c *registry.Catalog, v *Version) object {
	list := []any{}
	for _, r := range v.Resources {
		k := r.Kind
		o := object{"name": k.Plural, "singularName": r.singular(), "namespaced": k.Namespaced, "kind": k.Name}
		r.addTraits(o)
		if k.Review == nil && k.Traits.Computed == nil {
			o["storageVersionHash"] = storageVersionHash(c, k)
		}
		list = append(list, o)
		for _, s := range r.Subresources() {
			o := object{"name": k.Plural + "/" + s.Name, "singularName": "", "namespaced": k.Namespaced, "kind": s.Kind}
			setStrings(o, "verbs", s.Verbs)
			if r.foreign(s) {
				o["group"], o["version"] = s.Group, s.Version
			}
			list = append(list, o)
		}
	}
	o := object{"kind": "APIResourceList", "groupVersion": v.APIVersion(), "resources": list}
	if v.Group != "" {
		o["apiVersion"] = "v1"
	}
	return o
}

// addTraits adds what both forms of discovery say in the same words.
func (r Resource) addTraits(o object) {
	setStrings(o, "verbs", r.Verbs())
	setStrings(o, "shortNames", r.Kind.ShortNames)
	setStrings(o, "categories", r.Kind.Categories)
}

func aggregatedList(groups ...*Group) object {
	items := []any{}
	for _, g := range groups {
		metadata, versions := object{}, []any{}
		if g.Name != "" {
			metadata["name"] = g.Name
		}
		for _, v := range g.Versions {
			versions = append(versions, aggregatedVersion(v))
		}
		items = append(items, object{"metadata": metadata, "versions": versions})
	}
	return object{"apiVersion": "apidiscovery.k8s.io/v2", "kind": "APIGroupDiscoveryList", "metadata": object{}, "items": items}
}

func aggregatedVersion(v *Version) object {
	o := object{"version": v.Name, "freshness": "Current"}
	var resources []any
	for _, r := range v.Resources {
		resources = append(resources, aggregatedResource(r))
	}
	if v.Remote != nil {
		resources = v.Remote.Resources
		if v.Remote.Stale {
			o["freshness"] = "Stale"
		}
	}
	if len(resources) > 0 {
		o["resources"] = resources
	}
	return o
}

func aggregatedResource(r Resource) object {
	// The reference names the group and version of a built-in kind only where they are not the parent's.
	responseKind := func(s Subresource) object {
		if !r.Kind.Traits.ExtensionRoutes && !r.foreign(s) {
			s.Group, s.Version = "", ""
		}
		return object{"group": s.Group, "version": s.Version, "kind": s.Kind}
	}
	o := object{
		"resource": r.Kind.Plural, "singularResource": r.singular(), "scope": scope(r.Kind.Namespaced),
		"responseKind": responseKind(Subresource{Group: r.Kind.Group, Version: r.Version.Name, Kind: r.Kind.Name}),
	}
	r.addTraits(o)
	var subresources []any
	for _, s := range r.Subresources() {
		subresources = append(subresources, object{"subresource": s.Name, "responseKind": responseKind(s), "verbs": jsonx.FromStrings(s.Verbs)})
	}
	if subresources != nil {
		o["subresources"] = subresources
	}
	return o
}
