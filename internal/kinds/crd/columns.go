package crd

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// ownColumns are those of a table of definitions.
func ownColumns() []kind.Column {
	since35 := func(description string, c kind.Column) kind.Column {
		c.Releases = release.Since(35)
		return table.About(description, c)
	}
	return []kind.Column{
		since35("Whether its objects are in namespaces.", table.Text("Scope", "", "spec", "scope")),
		since35("The versions that are served.", table.Of("Versions", servedVersions)),
		table.About("When the definition was created, in RFC 3339 form and in UTC.", table.Created()),
		since35("The API group.", table.Wide(table.Text("Group", "", "spec", "group"))),
		since35("The kind that it defines.", table.Wide(table.Text("Kind", "", "spec", "names", "kind"))),
		since35("Other names for the resource.", table.Wide(table.Of("ShortNames", func(o rule.Value) string {
			return strings.Join(o.At("spec", "names", "shortNames").Strings(), ",")
		}))),
		since35("Whether the kind is served.", table.Wide(table.As("boolean", table.Of("Established", func(o rule.Value) bool {
			return o.At("status", "conditions").Find("type", "Established").At("status").Is("True")
		})))),
	}
}

func servedVersions(definition rule.Value) string {
	var names []string
	for version := range definition.At("spec", "versions").Items() {
		name := version.At("name").Str()
		if version.At("storage").True() {
			name += "(storage)"
		}
		if version.At("served").True() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, ",")
}
