package apiservertest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

// leastRules returns a rule for each resource or path, by namespace. It names no objects: a test's names are seldom those of production.
func leastRules(used []right) map[string][]rbacv1.PolicyRule {
	type target struct{ namespace, group, resource, path string }
	verbs := map[target][]string{}
	for _, d := range used {
		t := target{d.namespace, d.group, strings.TrimSuffix(d.resource+"/"+d.subresource, "/"), d.path}
		if d.group == "" && d.resource == "namespaces" {
			t.namespace = ""
		}
		verbs[t] = append(verbs[t], d.verb)
	}
	rules := map[string][]rbacv1.PolicyRule{}
	for _, t := range slices.SortedFunc(maps.Keys(verbs), func(a, b target) int {
		return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.group, b.group), cmp.Compare(a.resource, b.resource))
	}) {
		rule := rbacv1.PolicyRule{APIGroups: []string{t.group}, Resources: []string{t.resource}}
		if t.path != "" {
			rule = rbacv1.PolicyRule{NonResourceURLs: []string{t.path}}
		}
		rule.Verbs = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(verbs[t]))), func(verb string) bool {
			return t.namespace != "" && slices.Contains(verbs[target{"", t.group, t.resource, ""}], verb)
		})
		if len(rule.Verbs) > 0 {
			rules[t.namespace] = append(rules[t.namespace], rule)
		}
	}
	return rules
}

// leastRoles returns the YAML of a ClusterRole, and of a Role in each namespace.
func leastRoles(user string, used []right) (string, error) {
	rules := leastRules(used)
	var documents []string
	for _, namespace := range slices.Sorted(maps.Keys(rules)) {
		kind, meta := "ClusterRole", map[string]string{"name": strings.NewReplacer("/", "-", "%", "-").Replace(user)}
		if namespace != "" {
			kind, meta["namespace"] = "Role", namespace
		}
		text, err := yaml.Marshal(map[string]any{"apiVersion": rbacv1.SchemeGroupVersion.String(), "kind": kind, "metadata": meta, "rules": rules[namespace]})
		if err != nil {
			return "", err
		}
		documents = append(documents, string(text))
	}
	return strings.Join(documents, "---\n"), nil
}

// compactRules returns rules for all namespaces, with one for all the resources of a group that have the same verbs.
func compactRules(used []right) (rules []rbacv1.PolicyRule) {
	everywhere := each(used, func(d right) right {
		d.namespace = ""
		return d
	})
	for _, rule := range leastRules(everywhere)[""] {
		i := slices.IndexFunc(rules, func(other rbacv1.PolicyRule) bool {
			return slices.Equal(other.APIGroups, rule.APIGroups) && slices.Equal(other.Verbs, rule.Verbs)
		})
		if i < 0 {
			rules = append(rules, rule)
			continue
		}
		rules[i].Resources = append(rules[i].Resources, rule.Resources...)
		rules[i].NonResourceURLs = append(rules[i].NonResourceURLs, rule.NonResourceURLs...)
	}
	return rules
}

// ruleLine gives a rule as an item of a list in YAML.
func ruleLine(rule rbacv1.PolicyRule) string {
	list := func(items []string) string { return "[" + strings.Join(each(items, strconv.Quote), ", ") + "]" }
	if len(rule.NonResourceURLs) > 0 {
		return fmt.Sprintf("- {nonResourceURLs: %s, verbs: %s}", list(rule.NonResourceURLs), list(rule.Verbs))
	}
	return fmt.Sprintf("- {apiGroups: %s, resources: %s, verbs: %s}", list(rule.APIGroups), list(rule.Resources), list(rule.Verbs))
}

// markerLine gives a rule as the comment from which controller-gen makes it.
func markerLine(rule rbacv1.PolicyRule) string {
	list := func(items []string) string {
		return strings.Join(each(items, func(item string) string {
			if item == "" || strings.Trim(item, "abcdefghijklmnopqrstuvwxyz0123456789./-*") != "" {
				return strconv.Quote(item)
			}
			return item
		}), ";")
	}
	if len(rule.NonResourceURLs) > 0 {
		return fmt.Sprintf("// +kubebuilder:rbac:urls=%s,verbs=%s", list(rule.NonResourceURLs), list(rule.Verbs))
	}
	return fmt.Sprintf("// +kubebuilder:rbac:groups=%s,resources=%s,verbs=%s", list(rule.APIGroups), list(rule.Resources), list(rule.Verbs))
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
