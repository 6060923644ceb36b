package match

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Default fills in the selectors, matchPolicy and scopes of what [CriteriaOf] reads. An object that is nil stays so.
func Default(object map[string]any) {
	if object == nil {
		return
	}
	jsonx.Ensure(object, "namespaceSelector")
	jsonx.Ensure(object, "objectSelector")
	declare.Fill(object, "matchPolicy", "Equivalent")
	for _, list := range []string{"rules", "resourceRules", "excludeResourceRules"} {
		for _, r := range jsonx.Maps(object, list) {
			declare.Fill(r, "scope", "*")
		}
	}
}

// Kind declares a kind of [Group].
func Kind(name, plural string, version kind.Version, rules declare.Rules) kind.Kind {
	return declare.Kind(kind.Kind{
		Group: Group, Name: name, Plural: plural, Categories: []string{"api-extensions"}, PlainFinalizers: true,
		Traits: traits.Traits{UpdateChecks: traits.AsNew, StatusChecks: traits.NotAgain},
	}, version, rules)
}

// ValidateRule checks a rule with operations, but for its resourceNames.
func ValidateRule(r rule.Value) {
	for _, list := range [][2]string{{"operations", "operations"}, {"apiGroups", "API groups"}, {"apiVersions", "API versions"}} {
		if values := r.At(list[0]); values.Need() && values.Len() > 1 && slices.Contains(values.Strings(), "*") {
			values.Invalid("if '*' is present, must not specify other " + list[1])
		}
	}
	for operation := range r.At("operations").Items() {
		operation.OneOf("*", "CONNECT", "CREATE", "DELETE", "UPDATE")
	}
	for version := range r.At("apiVersions").Items() {
		version.Need()
	}
	validateResources(r.At("resources"))
	r.At("scope").OneOf("*", "Cluster", "Namespaced")
}

// validateResources refuses a resource that an earlier wildcard covers.
func validateResources(resources rule.Value) {
	resources.Need()
	seen, plain := rule.Seen{}, false
	for resource := range resources.Items() {
		switch name, sub, hasSub := strings.Cut(resource.Str(), "/"); {
		case !resource.Need():
		case !hasSub:
			plain = name != "*"
		default:
			for _, wildcard := range []string{name + "/*", "*/" + sub} {
				if seen[wildcard] {
					resource.Invalidf("if '%s' is present, must not specify %s", wildcard, resource)
				}
			}
		}
		seen[resource.Str()] = true
	}
	if seen["*/*"] && resources.Len() > 1 {
		resources.Invalid("if '*/*' is present, must not specify other resources")
	}
	if seen["*"] && plain {
		resources.Invalid("if '*' is present, must not specify other resources without subresources")
	}
}
