package match

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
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

// Invalid turns the complaints about a value into errors.
func Invalid(path *field.Path, value string, complaints []string) (errs field.ErrorList) {
	for _, complaint := range complaints {
		errs = append(errs, field.Invalid(path, value, complaint))
	}
	return errs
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

// ValidateSelector checks a LabelSelector.
func ValidateSelector(selector map[string]any, path *field.Path) (errs field.ErrorList) {
	set := jsonx.Map(selector, "matchLabels")
	for _, key := range slices.Sorted(maps.Keys(set)) {
		value := jsonx.String(set, key)
		errs = append(errs, Invalid(path.Child("matchLabels"), key, objectmeta.QualifiedName(key))...)
		errs = append(errs, Invalid(path.Child("matchLabels"), value, objectmeta.LabelValue(value))...)
	}
	for i, term := range jsonx.Maps(selector, "matchExpressions") {
		path, key, values := path.Child("matchExpressions").Index(i), jsonx.String(term, "key"), jsonx.Strings(term, "values")
		switch operator := jsonx.String(term, "operator"); operator {
		case "In", "NotIn":
			if len(values) == 0 {
				errs = append(errs, field.Required(path.Child("values"), "must be specified when `operator` is 'In' or 'NotIn'"))
			}
		case "Exists", "DoesNotExist":
			if len(values) > 0 {
				errs = append(errs, field.Forbidden(path.Child("values"), "may not be specified when `operator` is 'Exists' or 'DoesNotExist'"))
			}
		default:
			errs = append(errs, field.Invalid(path.Child("operator"), operator, "not a valid selector operator"))
		}
		errs = append(errs, Invalid(path.Child("key"), key, objectmeta.QualifiedName(key))...)
		for j, value := range values {
			errs = append(errs, Invalid(path.Child("values").Index(j), value, objectmeta.LabelValue(value))...)
		}
	}
	return errs
}
