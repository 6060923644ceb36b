package rbac

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Allows reports whether a rule allows a request, whoever makes it and in whatever namespace.
func Allows(rule *rbacv1.PolicyRule, r *auth.Request) bool {
	if !has(rule.Verbs, r.Verb) {
		return false
	}
	if r.Resource == "" && r.Path != "" {
		return hasPath(rule.NonResourceURLs, r.Path)
	}
	return has(rule.APIGroups, r.Group) && hasResource(rule.Resources, r.Resource, r.Subresource) &&
		(len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, r.Name))
}

func has(patterns []string, s string) bool {
	for _, p := range patterns {
		if p == s || p == "*" {
			return true
		}
	}
	return false
}

func hasPath(patterns []string, path string) bool {
	for _, p := range patterns {
		if p == path || strings.HasSuffix(p, "*") && strings.HasPrefix(path, strings.TrimRight(p, "*")) {
			return true
		}
	}
	return false
}

func hasResource(patterns []string, resource, subresource string) bool {
	if subresource == "" {
		return has(patterns, resource)
	}
	for _, p := range patterns {
		parent, child, _ := strings.Cut(p, "/")
		if p == "*" || child == subresource && (parent == resource || parent == "*") {
			return true
		}
	}
	return false
}

func readRules(role map[string]any) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, r := range jsonx.Maps(role, "rules") {
		rules = append(rules, rbacv1.PolicyRule{
			Verbs: jsonx.Strings(r, "verbs"), APIGroups: jsonx.Strings(r, "apiGroups"), Resources: jsonx.Strings(r, "resources"),
			ResourceNames: jsonx.Strings(r, "resourceNames"), NonResourceURLs: jsonx.Strings(r, "nonResourceURLs"),
		})
	}
	return rules
}

// RuleValue returns a rule as a JSON value.
func RuleValue(rule *rbacv1.PolicyRule) map[string]any {
	value := make(map[string]any, 3)
	add := func(name string, list []string) {
		if len(list) > 0 {
			value[name] = jsonx.FromStrings(list)
		}
	}
	add("verbs", rule.Verbs)
	add("apiGroups", rule.APIGroups)
	add("resources", rule.Resources)
	add("resourceNames", rule.ResourceNames)
	add("nonResourceURLs", rule.NonResourceURLs)
	return value
}

// rulesValue returns rules as a JSON value: null if there are none.
func rulesValue(rules []rbacv1.PolicyRule) any {
	if len(rules) == 0 {
		return nil
	}
	list := make([]any, len(rules))
	for i := range rules {
		list[i] = RuleValue(&rules[i])
	}
	return list
}
