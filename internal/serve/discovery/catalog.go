package discovery

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
)

// A Group is an API group, with its preferred version first.
type Group struct {
	Name     string
	Versions []*Version
	priority int
}

// A Version is one version of a group.
type Version struct {
	Group, Name string
	Resources   []Resource       // by name
	Remote      *registry.Remote // nil if the version is served here
	Priority    int
}

// APIVersion returns the version as objects name it, such as apps/v1.
func (v *Version) APIVersion() string { return strings.TrimPrefix(v.Group+"/"+v.Name, "/") }

// Path returns the path below which the version is served, such as /apis/apps/v1.
func (v *Version) Path() string {
	if v.Group == "" {
		return "/api/" + v.Name
	}
	return "/apis/" + v.Group + "/" + v.Name
}

// The priorities of the groups and versions that have none of their own.
const (
	customGroupPriority   = 1000
	customVersionPriority = 100
)

// GroupPriority returns the priority of a local group. Clients take
// the first group that has a name, so the order gives `events` its meaning.
func GroupPriority(group string) int {
	switch group {
	case "", "apiregistration.k8s.io":
		return 18000
	case "apps":
		return 17800
	case "events.k8s.io":
		return 17750
	case "authentication.k8s.io":
		return 17700
	case "authorization.k8s.io":
		return 17600
	case "autoscaling":
		return 17500
	case "batch":
		return 17400
	case "certificates.k8s.io":
		return 17300
	case "networking.k8s.io":
		return 17200
	case "policy":
		return 17100
	case "rbac.authorization.k8s.io":
		return 17000
	case "storage.k8s.io":
		return 16800
	case "admissionregistration.k8s.io", "apiextensions.k8s.io":
		return 16700
	case "scheduling.k8s.io":
		return 16600
	case "coordination.k8s.io":
		return 16500
	case "node.k8s.io":
		return 16300
	case "discovery.k8s.io", "resource.k8s.io":
		return 16200
	case "flowcontrol.apiserver.k8s.io":
		return 16100
	case "storagemigration.k8s.io":
		return 15800
	}
	return customGroupPriority
}

func versionPriority(group, version string) int {
	switch {
	case group == "":
		return 1
	case group == "autoscaling" && version == "v2":
		return 30
	case version == "v1" && GroupPriority(group) != customGroupPriority:
		return 15
	case GroupPriority(group) != customGroupPriority:
		return 9
	}
	return customVersionPriority
}

type groupSet map[string]*Group

func (s groupSet) version(group, name string, groupPriority int) *Version {
	g := s[group]
	if g == nil {
		g = &Group{Name: group}
		s[group] = g
	}
	g.priority = max(g.priority, groupPriority)
	if v := g.version(name); v != nil {
		return v
	}
	v := &Version{Group: group, Name: name, Priority: versionPriority(group, name)}
	g.Versions = append(g.Versions, v)
	return v
}

func (g *Group) version(name string) *Version {
	for _, v := range g.Versions {
		if v.Name == name {
			return v
		}
	}
	return nil
}

func (s groupSet) add(kinds []*kind.Kind, terminating map[*kind.Kind]bool) {
	for _, k := range kinds {
		for i := range k.Versions {
			if served := &k.Versions[i]; !served.Unserved {
				v := s.version(k.Group, served.Name, GroupPriority(k.Group))
				v.Resources = append(v.Resources, Resource{Kind: k, Version: served, terminating: terminating[k]})
			}
		}
	}
}

// Groups arranges the catalog's kinds, in the order in which clients are to prefer them.
func Groups(c *registry.Catalog) []*Group {
	set := groupSet{}
	set.add(slices.Concat(c.Static, c.Custom), c.Terminating)
	for i := range c.Remote {
		r := &c.Remote[i]
		v := set.version(r.Group, r.Version, r.GroupPriority)
		v.Resources, v.Remote, v.Priority = nil, r, r.VersionPriority
	}
	groups := make([]*Group, 0, len(set))
	for _, g := range set {
		groups = append(groups, g)
		slices.SortFunc(g.Versions, func(a, b *Version) int {
			return cmp.Or(cmp.Compare(b.Priority, a.Priority), version.CompareKubeAwareVersionStrings(b.Name, a.Name))
		})
		for _, v := range g.Versions {
			slices.SortStableFunc(v.Resources, func(a, b Resource) int { return strings.Compare(a.Kind.Plural, b.Kind.Plural) })
		}
	}
	slices.SortFunc(groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(b.rank(), a.rank()), strings.Compare(a.Name, b.Name))
	})
	return groups
}

// rank is a group's priority, except that no APIService can put its group before that of APIServices.
func (g *Group) rank() int {
	if g.Name == "" || g.Name == "apiregistration.k8s.io" {
		return math.MaxInt
	}
	return g.priority
}
