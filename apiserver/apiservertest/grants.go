package apiservertest

import (
	"cmp"
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/coracle-k8s/coracle/internal/rbac"
)

// A grant is a rule that is bound to a user.
type grant struct {
	UnusedRule
	common bool // whether it is one of the defaults that all users have
}

func (g *grant) allows(rule *rbacv1.PolicyRule, d deed) bool {
	return (g.Namespace == "" || g.Namespace == d.namespace) && rbac.Allows(rule, d.request())
}

// unused returns the rule's idle verbs, for each of its resources or paths.
func (g *grant) unused(done []deed) (idle []UnusedRule) {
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
			return slices.ContainsFunc(done, func(d deed) bool { return g.allows(&part, d) })
		})
		if part.Verbs = verbs; len(verbs) > 0 {
			idle = append(idle, UnusedRule{g.Role, g.Namespace, part})
		}
	}
	return idle
}

func (e *Env) grants(user string, groups []string) (grants []grant, err error) {
	client, err := dynamic.NewForConfig(e.RESTConfigFor(ownUser, "system:masters"))
	if err != nil {
		return nil, err
	}
	roles, err := listAll[rbacv1.Role](client, "clusterroles", "roles")
	if err != nil {
		return nil, err
	}
	bindings, err := listAll[rbacv1.RoleBinding](client, "clusterrolebindings", "rolebindings")
	for _, b := range bindings {
		if !slices.ContainsFunc(b.Subjects, func(s rbacv1.Subject) bool {
			return s.Kind == rbacv1.UserKind && s.Name == user || s.Kind == rbacv1.GroupKind && slices.Contains(groups, s.Name) ||
				s.Kind == rbacv1.ServiceAccountKind && ServiceAccount(cmp.Or(s.Namespace, b.Namespace), s.Name) == user
		}) {
			continue
		}
		common := b.Labels["kubernetes.io/bootstrapping"] != "" && slices.ContainsFunc(b.Subjects, func(s rbacv1.Subject) bool {
			return s.Name == "system:authenticated" || s.Name == "system:serviceaccounts"
		})
		for _, role := range roles {
			if role.Kind == b.RoleRef.Kind && role.Name == b.RoleRef.Name && (role.Namespace == "" || role.Namespace == b.Namespace) {
				for _, rule := range role.Rules {
					grants = append(grants, grant{UnusedRule{role.Kind + "/" + role.Name, b.Namespace, rule}, common})
				}
			}
		}
	}
	return grants, err
}

func listAll[T rbacv1.Role | rbacv1.RoleBinding](client dynamic.Interface, resources ...string) (all []T, err error) {
	for _, resource := range resources {
		list, err := client.Resource(rbacv1.SchemeGroupVersion.WithResource(resource)).List(context.Background(), metav1.ListOptions{})
		if err != nil {
			return nil, err
		}
		for _, item := range list.Items {
			var typed T
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, &typed); err != nil {
				return nil, err
			}
			all = append(all, typed)
		}
	}
	return all, nil
}

