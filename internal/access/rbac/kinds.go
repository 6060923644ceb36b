package rbac

import (
	"context"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kinds returns the four kinds of RBAC.
func Kinds(a *Authorizer, aggregator *Aggregator) []kind.Kind {
	clusterRole := a.roleKind("ClusterRole", "clusterroles", false)
	clusterRole.AfterWrite = aggregator.afterWrite
	return []kind.Kind{
		a.bindingKind("ClusterRoleBinding", "clusterrolebindings", false),
		clusterRole,
		a.bindingKind("RoleBinding", "rolebindings", true),
		a.roleKind("Role", "roles", true),
	}
}

func newKind(k kind.Kind, rules declare.Rules, columns ...kind.Column) kind.Kind {
	k.Group, k.CreateOnUpdate, k.UnconditionalUpdate, k.NoGeneration = group, true, true, true
	k.ValidateName = func(name string, _ bool) []string { return rule.PathSegment(name) }
	rules.Repeats = declare.Repeats{Metadata: 2, Validate: 1}
	return declare.Kind(k, kind.Version{Columns: columns}, rules)
}

func (a *Authorizer) roleKind(name, plural string, namespaced bool) kind.Kind {
	return newKind(kind.Kind{
		Name: name, Plural: plural, Namespaced: namespaced,
		Prepare: func(ctx context.Context, r *kind.Request) error {
			if len(jsonx.List(r.Object, "rules")) == 0 {
				r.Object["rules"] = nil
			}
			return a.checkRole(ctx, r, plural)
		},
	}, declare.Rules{Validate: validateRole}, table.About("When the role was created.", table.Created()))
}

func (a *Authorizer) bindingKind(name, plural string, namespaced bool) kind.Kind {
	role := table.Of("Role", func(o rule.Value) string { return o.At("roleRef", "kind").Str() + "/" + o.At("roleRef", "name").Str() })
	return newKind(kind.Kind{
		Name: name, Plural: plural, Namespaced: namespaced,
		Prepare: func(ctx context.Context, r *kind.Request) error { return a.checkBinding(ctx, r, plural) },
	}, declare.Rules{Default: defaultBinding, Validate: validateBinding, ValidateUpdate: validateSameRole},
		table.About("The role that is granted.", role), table.Age(),
		subjectColumn("Users", rbacv1.UserKind), subjectColumn("Groups", rbacv1.GroupKind), subjectColumn("ServiceAccounts", rbacv1.ServiceAccountKind))
}

func subjectColumn(name, subjectKind string) kind.Column {
	return table.About("The subjects of the kind "+subjectKind+".", table.Wide(table.Of(name, func(o rule.Value) string {
		var names []string
		for _, s := range readSubjects(o.Map()) {
			if s.Kind == rbacv1.ServiceAccountKind {
				s.Name = s.Namespace + "/" + s.Name
			}
			if s.Kind == subjectKind {
				names = append(names, s.Name)
			}
		}
		return strings.Join(names, ", ")
	})))
}

func defaultBinding(o kind.Object) {
	declare.FillZero(jsonx.Ensure(o, "roleRef"), "apiGroup", group)
	for _, s := range jsonx.Maps(o, "subjects") {
		if s["kind"] == rbacv1.UserKind || s["kind"] == rbacv1.GroupKind {
			declare.FillZero(s, "apiGroup", group)
		}
	}
}
