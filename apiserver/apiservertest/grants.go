package apiservertest

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/coracle-k8s/coracle/internal/access/rbac"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
)

// A grant is a rule that is bound to a user.
type grant struct {
	UnusedRule
	common bool // whether it is one of the defaults that all users have
}

func (g *grant) allows(rule *rbacv1.PolicyRule, d right) bool {
	return (g.Namespace == "" || g.Namespace == d.namespace) && rbac.Allows(rule, d.request())
}

// unused returns the verbs that no request needed, for each of the rule's resources or paths.
func (g *grant) unused(used []right) (unused []UnusedRule) {
	var parts []rbacv1.PolicyRule
	for _, group := range g.Rule.APIGroups {
		for _, resource := range g.Rule.Resources {
			parts = append(parts, rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, ResourceNames: g.Rule.ResourceNames})
		}
	}
	for _, path := range g.Rule.NonResourceURLs {
		parts = append(parts, rbacv1.PolicyRule{NonResourceURLs: []string{path}})
	}
	for _, part := range parts {
		verbs := slices.DeleteFunc(slices.Clone(g.Rule.Verbs), func(verb string) bool {
			part.Verbs = []string{verb}
			return slices.ContainsFunc(used, func(d right) bool { return g.allows(&part, d) })
		})
		if len(verbs) > 0 {
			part.Verbs = verbs
			unused = append(unused, UnusedRule{g.Role, g.Namespace, part})
		}
	}
	return unused
}

func (s *survey) grants(user string, groups []string) (grants []grant) {
	for _, b := range s.bindings {
		if !slices.ContainsFunc(b.Subjects, func(to rbacv1.Subject) bool {
			return to.Kind == rbacv1.UserKind && to.Name == user || to.Kind == rbacv1.GroupKind && slices.Contains(groups, to.Name) ||
				to.Kind == rbacv1.ServiceAccountKind && ServiceAccount(cmp.Or(to.Namespace, b.Namespace), to.Name) == user
		}) {
			continue
		}
		common := b.Labels["kubernetes.io/bootstrapping"] != "" && slices.ContainsFunc(b.Subjects, func(to rbacv1.Subject) bool {
			return to.Name == "system:authenticated" || to.Name == accountuser.Group
		})
		for _, role := range s.roles {
			if (role.Namespace == "") == (b.RoleRef.Kind == "ClusterRole") && role.Name == b.RoleRef.Name && (role.Namespace == "" || role.Namespace == b.Namespace) {
				for _, rule := range role.Rules {
					grants = append(grants, grant{UnusedRule{b.RoleRef.Kind + "/" + role.Name, b.Namespace, rule}, common})
				}
			}
		}
	}
	return grants
}

func listAll[T rbacv1.Role | rbacv1.RoleBinding](e *Env, resource string) ([]T, error) {
	var list struct{ Items []T }
	err := e.get("/apis/rbac.authorization.k8s.io/v1/"+resource, &list)
	return list.Items, err
}
