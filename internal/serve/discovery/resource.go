package discovery

import (
	"cmp"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// A Resource is a kind at one version.
type Resource struct {
	Kind    *kind.Kind
	Version *kind.Version

	terminating bool
}

// Verbs returns what can be done with the resource, in the reference's order.
func (r Resource) Verbs() []string {
	switch {
	case r.Kind.Review != nil:
		return []string{"create"}
	case r.Kind.Traits.Computed != nil:
		return []string{"get", "list"}
	case r.terminating:
		return []string{"delete", "deletecollection", "get", "list", "watch"}
	case r.Kind.Traits.ExtensionRoutes:
		return []string{"delete", "deletecollection", "get", "list", "patch", "create", "update", "watch"}
	case r.Kind.NoDeleteCollection:
		return []string{"create", "delete", "get", "list", "patch", "update", "watch"}
	}
	return []string{"create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"}
}

func (r Resource) singular() string { return cmp.Or(r.Kind.Singular, strings.ToLower(r.Kind.Name)) }

// A Subresource is a path below an object, with the kind that is sent to it and from it.
type Subresource struct {
	Name                 string
	Group, Version, Kind string
	Verbs                []string
	Connect, Scale       bool
	// Input is the kind that is posted, for a subresource that takes one.
	Input *kind.Kind
}

// Subresources returns the resource's subresources, in the reference's order.
func (r Resource) Subresources() []Subresource {
	view := func(name string) Subresource {
		return Subresource{Name: name, Group: r.Kind.Group, Version: r.Version.Name, Kind: r.Kind.Name, Verbs: []string{"get", "patch", "update"}}
	}
	var list []Subresource
	if r.Version.Status {
		list = append(list, view("status"))
	}
	if r.Version.Scale != nil {
		s := view("scale")
		s.Group, s.Version, s.Kind, s.Scale = "autoscaling", "v1", "Scale", true
		list = append(list, s)
	}
	for _, declared := range r.Version.Subresources {
		s := view(declared.Name)
		switch {
		case declared.Connect != nil:
			s.Kind, s.Verbs, s.Connect = cmp.Or(declared.Options, s.Kind), slices.Sorted(slices.Values(declared.Verbs)), true
		case declared.Create != nil:
			s.Verbs = []string{"create"}
			if in := declared.Input; in != nil && len(in.Versions) > 0 {
				s.Group, s.Version, s.Kind, s.Input = in.Group, in.Versions[0].Name, in.Name, in
			}
		case declared.UpdateOnly:
			s.Verbs = []string{"update"}
		}
		list = append(list, s)
	}
	if !r.Kind.Traits.ExtensionRoutes {
		slices.SortFunc(list, func(a, b Subresource) int { return strings.Compare(a.Name, b.Name) })
	}
	return list
}

// foreign reports whether a subresource's kind is of another group or version than its parent.
func (r Resource) foreign(s Subresource) bool {
	return s.Group != r.Kind.Group || s.Version != r.Version.Name
}
