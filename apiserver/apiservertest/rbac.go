package apiservertest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

// An RBACReport compares what a user did with what it may do.
type RBACReport struct {
	// Roles is the YAML of the least roles that allow all that the user asked for, whether or not it was
	// allowed: a ClusterRole, and a Role in each namespace. What every user may do is left out.
	// An informer's watch counts as a list too, which is what it falls back on.
	// So do the rights that a write needs besides its own verb: those of a role that the user writes or
	// binds, and those that a cluster with OwnerReferencesPermissionEnforcement asks for.
	Roles string
	// Unused are the parts of the user's roles that allowed none of its requests.
	Unused []UnusedRule
}

// An UnusedRule is a part of a role that a user never needed.
type UnusedRule struct {
	// Role is like "ClusterRole/manager". Namespace is where it is bound, and empty for the whole cluster.
	Role, Namespace string
	Rule            rbacv1.PolicyRule
}

// String is like "ClusterRole/manager: delete, patch deployments.apps".
func (u UnusedRule) String() string {
	role, targets := u.Role, slices.Clone(u.Rule.NonResourceURLs)
	if u.Namespace != "" {
		role += " in " + u.Namespace
	}
	for _, group := range u.Rule.APIGroups {
		for _, resource := range u.Rule.Resources {
			name, subresource, _ := strings.Cut(resource, "/")
			targets = append(targets, strings.TrimSuffix(strings.TrimSuffix(name+"."+group, ".")+"/"+subresource, "/"))
		}
	}
	text := role + ": " + strings.Join(u.Rule.Verbs, ", ") + " " + strings.Join(targets, ", ")
	if len(u.Rule.ResourceNames) > 0 {
		text += " named " + strings.Join(u.Rule.ResourceNames, ", ")
	}
	return text
}

// RBACReport reports on the requests that a user, such as a [ServiceAccount], has made so far.
// A user who has made none and has no role fails the test.
func (e *Env) RBACReport(user string) RBACReport {
	e.t.Helper()
	resources, _, err := e.discover()
	e.must(err)
	groups, used := e.usage.of(user, resources)
	grants, err := e.grants(user, groups)
	e.must(err)
	if len(used) == 0 && !slices.ContainsFunc(grants, func(g grant) bool { return !g.common }) {
		e.must(fmt.Errorf("the user %q has made no request and has no role; is the name right?", user))
	}
	var report RBACReport
	for _, g := range grants {
		if !g.common {
			report.Unused = append(report.Unused, g.unused(used)...)
		}
	}
	needed := slices.DeleteFunc(used, func(d right) bool {
		return slices.ContainsFunc(grants, func(g grant) bool { return g.common && g.allows(&g.Rule, d) })
	})
	report.Roles, err = leastRoles(user, needed)
	e.must(err)
	return report
}

// leastRoles names no objects: a test's names are seldom those of production.
func leastRoles(user string, used []right) (string, error) {
	type target struct{ namespace, group, resource, path string }
	verbs := map[target][]string{}
	for _, d := range used {
		t := target{d.namespace, d.group, strings.TrimSuffix(d.resource+"/"+d.subresource, "/"), d.path}
		if d.group == "" && d.resource == "namespaces" {
			t.namespace = ""
		}
		verbs[t] = append(verbs[t], d.verb)
	}
	rules := map[string][]rbacv1.PolicyRule{} // by namespace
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
