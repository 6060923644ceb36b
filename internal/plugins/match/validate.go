package match

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Default fills in the selectors, matchPolicy and scopes of what [CriteriaOf] reads.
func Default(object map[string]any) {
	jsonx.Ensure(object, "namespaceSelector")
	jsonx.Ensure(object, "objectSelector")
	if object["matchPolicy"] == nil {
		object["matchPolicy"] = "Equivalent"
	}
	for _, list := range []string{"rules", "resourceRules", "excludeResourceRules"} {
		for _, rule := range jsonx.Maps(object, list) {
			if rule["scope"] == nil {
				rule["scope"] = "*"
			}
		}
	}
}

// OneOf checks that a field, if present, has one of some values.
func OneOf(object map[string]any, path *field.Path, name string, values ...string) field.ErrorList {
	if value, ok := object[name].(string); ok && !slices.Contains(values, value) {
		return field.ErrorList{field.NotSupported(path.Child(name), value, values)}
	}
	return nil
}

// ValidateRule checks a rule with operations, but for its resourceNames.
func ValidateRule(rule map[string]any, path *field.Path) (errs field.ErrorList) {
	for _, list := range [][2]string{{"operations", "operations"}, {"apiGroups", "API groups"}, {"apiVersions", "API versions"}} {
		values := jsonx.Strings(rule, list[0])
		if len(values) == 0 {
			errs = append(errs, field.Required(path.Child(list[0]), ""))
		} else if len(values) > 1 && slices.Contains(values, "*") {
			errs = append(errs, field.Invalid(path.Child(list[0]), values, "if '*' is present, must not specify other "+list[1]))
		}
	}
	operations := []string{"*", "CONNECT", "CREATE", "DELETE", "UPDATE"}
	for i, operation := range jsonx.Strings(rule, "operations") {
		if !slices.Contains(operations, operation) {
			errs = append(errs, field.NotSupported(path.Child("operations").Index(i), operation, operations))
		}
	}
	for i, version := range jsonx.Strings(rule, "apiVersions") {
		if version == "" {
			errs = append(errs, field.Required(path.Child("apiVersions").Index(i), ""))
		}
	}
	errs = append(errs, validateResources(jsonx.Strings(rule, "resources"), path.Child("resources"))...)
	return append(errs, OneOf(rule, path, "scope", "*", "Cluster", "Namespaced")...)
}

// validateResources refuses a resource that an earlier wildcard covers.
func validateResources(resources []string, path *field.Path) (errs field.ErrorList) {
	if len(resources) == 0 {
		return field.ErrorList{field.Required(path, "")}
	}
	seen, plain := map[string]bool{}, false
	for i, resource := range resources {
		name, sub, hasSub := strings.Cut(resource, "/")
		switch {
		case resource == "":
			errs = append(errs, field.Required(path.Index(i), ""))
		case !hasSub:
			plain = resource != "*"
		default:
			for _, wildcard := range []string{name + "/*", "*/" + sub} {
				if seen[wildcard] {
					errs = append(errs, field.Invalid(path.Index(i), resource, fmt.Sprintf("if '%s' is present, must not specify %s", wildcard, resource)))
				}
			}
		}
		seen[resource] = true
	}
	if seen["*/*"] && len(resources) > 1 {
		errs = append(errs, field.Invalid(path, resources, "if '*/*' is present, must not specify other resources"))
	}
	if seen["*"] && plain {
		errs = append(errs, field.Invalid(path, resources, "if '*' is present, must not specify other resources without subresources"))
	}
	return errs
}
