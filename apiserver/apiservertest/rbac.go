package apiservertest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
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
	// Needed is what Roles allows, as a few rules for one ClusterRole. Denied is the part of it that the user's roles do not allow.
	Needed, Denied []rbacv1.PolicyRule
}

// String lists what was denied, what was never used and what is needed. Rules are YAML, one on a line,
// and those that were denied are given as kubebuilder's markers too.
func (r RBACReport) String() string {
	var text strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&text, "%s\n%s\n", title, strings.Join(lines, "\n"))
		}
	}
	section("# Denied. Add these rules:", each(r.Denied, ruleLine))
	section("# or these markers:", each(r.Denied, markerLine))
	section("# Never used:", each(r.Unused, func(u UnusedRule) string { return "#   " + u.String() }))
	section("# All that was needed:", each(r.Needed, ruleLine))
	return text.String()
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
	all, err := e.survey()
	e.must(err)
	report, err := all.of(user).report(user)
	e.must(err)
	return report
}

// access is what one user needed, and what the user is granted.
type access struct {
	used   []right
	grants []grant
}

// A survey is what it takes to tell any user's access on one server.
type survey struct {
	usage     *usage
	resources []servedResource
	roles     []rbacv1.Role
	bindings  []rbacv1.RoleBinding
}

func (e *Env) survey() (*survey, error) {
	resources, _, err := e.discover()
	clusterRoles, err1 := listAll[rbacv1.Role](e, "clusterroles")
	roles, err2 := listAll[rbacv1.Role](e, "roles")
	clusterBindings, err3 := listAll[rbacv1.RoleBinding](e, "clusterrolebindings")
	bindings, err4 := listAll[rbacv1.RoleBinding](e, "rolebindings")
	return &survey{&e.usage, resources, append(clusterRoles, roles...), append(clusterBindings, bindings...)}, errors.Join(err, err1, err2, err3, err4)
}

func (s *survey) of(user string) access {
	groups, used := s.usage.of(user, s.resources)
	return access{used, s.grants(user, groups)}
}

func (a access) report(user string) (report RBACReport, err error) {
	if len(a.used) == 0 && !slices.ContainsFunc(a.grants, func(g grant) bool { return !g.common }) {
		return report, fmt.Errorf("the user %q has made no request and has no role; is the name right?", user)
	}
	for _, g := range a.grants {
		if !g.common {
			report.Unused = append(report.Unused, g.unused(a.used)...)
		}
	}
	needed := a.beyond(func(g grant) bool { return g.common })
	report.Needed, report.Denied = compactRules(needed), compactRules(a.beyond(func(grant) bool { return true }))
	report.Roles, err = leastRoles(user, needed)
	return report, err
}

// beyond returns the rights that were used, and that none of some grants allows.
func (a access) beyond(chosen func(grant) bool) []right {
	return slices.DeleteFunc(slices.Clone(a.used), func(d right) bool {
		return slices.ContainsFunc(a.grants, func(g grant) bool { return chosen(g) && g.allows(&g.Rule, d) })
	})
}
