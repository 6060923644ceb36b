package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
	"github.com/coracle-k8s/coracle/schema"
)

// maxCheckedResources is how many of the resources that a policy names it is checked against.
const maxCheckedResources = 10

// A servedKind is a kind at one of its versions.
type servedKind struct {
	gvk     runtimeschema.GroupVersionKind
	kind    *kind.Kind
	version *kind.Version
}

func compareKinds(a, b servedKind) int {
	return cmp.Or(cmp.Compare(a.gvk.Group, b.gvk.Group), cmp.Compare(a.gvk.Version, b.gvk.Version), cmp.Compare(a.gvk.Kind, b.gvk.Kind))
}

func servedKinds(catalog *registry.Catalog) (served []servedKind) {
	for _, k := range slices.Concat(catalog.Static, catalog.Custom) {
		for i := range k.Versions {
			if v := &k.Versions[i]; !v.Unserved {
				served = append(served, servedKind{runtimeschema.GroupVersionKind{Group: k.Group, Version: v.Name, Kind: k.Name}, k, v})
			}
		}
	}
	slices.SortFunc(served, compareKinds)
	return served
}

// checkedKinds returns the kinds of the first resources that some rules name without a wildcard.
func checkedKinds(served []servedKind, rules []match.Rule) (checked []servedKind) {
	wild := func(name string) bool { return strings.Contains(name, "*") }
	room := maxCheckedResources
	for _, r := range rules {
		if slices.ContainsFunc(r.Groups, wild) || slices.ContainsFunc(r.Versions, wild) {
			continue
		}
		named := kindsNamedBy(r, served)
		for _, name := range slices.Sorted(maps.Keys(named)) {
			if room > 0 {
				checked, room = append(checked, named[name]...), room-1
			}
		}
	}
	slices.SortFunc(checked, compareKinds)
	return slices.Compact(checked)
}

// kindsNamedBy returns a rule's kinds by the group, version and resource under which it names them.
// As on the reference, a singular names a kind too, and the core group stands for every group.
func kindsNamedBy(r match.Rule, served []servedKind) map[string][]servedKind {
	named := map[string][]servedKind{}
	for _, k := range served {
		for _, group := range slices.Compact([]string{"", k.gvk.Group}) {
			for _, resource := range []string{k.kind.Plural, cmp.Or(k.kind.Singular, strings.ToLower(k.kind.Name))} {
				if slices.Contains(r.Groups, group) && slices.Contains(r.Versions, k.gvk.Version) && slices.Contains(r.Resources, resource) {
					name := group + " " + k.gvk.Version + " " + resource
					named[name] = append(named[name], k)
				}
			}
		}
	}
	return named
}

// declare returns the kind's type, as its OpenAPI document shows it. The number tells it from other types of the same name.
func (k servedKind) declare(r release.Release, number string) *celenv.Resource {
	root := &schema.Schema{Type: "object"}
	if t := codec.TypeOf(k.version.Codec); t != nil {
		root = builtInSchema(t, nil)
	} else {
		if k.version.Schema != nil {
			root = k.version.Schema()
		}
		root = customSchema(root, true, builtInSchema(codec.Named("meta.v1.ObjectMeta"), nil))
	}
	return &celenv.Resource{Name: k.gvk.Kind + number, Type: celenv.NewTypes(r).Of(root, true)}
}

// builtInSchema returns the schema of a type inside some others. A quantity has no
// type there, so expressions cannot name it, and a struct inside itself has no fields.
func builtInSchema(t *codec.Type, inside []*codec.Type) *schema.Schema {
	s := &schema.Schema{IntOrString: t.Form == codec.IntOrString}
	s.Type, s.Format = t.Form.JSONType()
	switch {
	case t.Form == codec.List:
		s.Items = builtInSchema(t.Elem, inside)
	case t.Form == codec.Map:
		s.AdditionalProperties = builtInSchema(t.Elem, inside)
	case t.Form == codec.JSON && t.ShortName() != "JSON":
		s.Type = "object"
	case t.Form == codec.Struct && !slices.Contains(inside, t):
		s.Properties = map[string]*schema.Schema{}
		for _, f := range t.Fields() {
			s.Properties[f.Name] = builtInSchema(f.Type, append(inside, t))
		}
	}
	return s
}

// customSchema returns the structure of a CRD's schema, with the whole metadata in each resource.
func customSchema(from *schema.Schema, root bool, metadata *schema.Schema) *schema.Schema {
	if from == nil {
		return nil
	}
	s := &schema.Schema{
		Type: from.Type, Format: from.Format, IntOrString: from.IntOrString, Properties: map[string]*schema.Schema{},
		Items: customSchema(from.Items, false, metadata), AdditionalProperties: customSchema(from.AdditionalProperties, false, metadata),
	}
	for name, property := range from.Properties {
		s.Properties[name] = customSchema(property, false, metadata)
	}
	if root || from.EmbeddedResource {
		text := &schema.Schema{Type: "string"}
		s.Type, s.Properties["apiVersion"], s.Properties["kind"], s.Properties["metadata"] = "object", text, text, metadata
	}
	return s
}
