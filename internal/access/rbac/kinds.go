package rbac

import (
	"context"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/codec"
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

func newKind(name, plural string, namespaced bool, columns ...kind.Column) kind.Kind {
	return kind.Kind{
		Group: group, Name: name, Plural: plural, Namespaced: namespaced,
		CreateOnUpdate: true, UnconditionalUpdate: true, NoGeneration: true,
		ValidateName: func(name string, _ bool) []string { return objectmeta.PathSegment(name, false) },
		Versions: []kind.Version{{
			Name: "v1", Codec: codec.Of(apiVersion, name), Schema: codec.Schema(apiVersion, name), Columns: columns,
		}},
	}
}

func (a *Authorizer) roleKind(name, plural string, namespaced bool) kind.Kind {
	k := newKind(name, plural, namespaced, kind.Column{
		Name: "Created At", Type: "date", Description: "When the role was created.",
		Value: func(o kind.Object) any { return jsonx.String(o, "metadata", "creationTimestamp") },
	})
	k.Prepare = func(ctx context.Context, r *kind.Request) error {
		if len(jsonx.List(r.Object, "rules")) == 0 {
			r.Object["rules"] = nil
		}
		return a.checkRole(ctx, r, plural)
	}
	k.Validate = twiceOnUpdate(validateRole)
	return k
}

func (a *Authorizer) bindingKind(name, plural string, namespaced bool) kind.Kind {
	k := newKind(name, plural, namespaced,
		kind.Column{Name: "Role", Description: "The role that is granted.", Value: func(o kind.Object) any {
			ref := readRoleRef(o)
			return ref.Kind + "/" + ref.Name
		}},
		table.Age(),
		subjectColumn("Users", rbacv1.UserKind),
		subjectColumn("Groups", rbacv1.GroupKind),
		subjectColumn("ServiceAccounts", rbacv1.ServiceAccountKind),
	)
	k.Default = defaultBinding
	k.Prepare = func(ctx context.Context, r *kind.Request) error { return a.checkBinding(ctx, r, plural) }
	k.Validate = func(ctx context.Context, r *kind.Request) field.ErrorList {
		return append(twiceOnUpdate(validateBinding)(ctx, r), validateSameRole(r)...)
	}
	return k
}

func subjectColumn(name, subjectKind string) kind.Column {
	return kind.Column{Name: name, Priority: 1, Description: "The subjects of the kind " + subjectKind + ".", Value: func(o kind.Object) any {
		var names []string
		for _, s := range readSubjects(o) {
			if s.Kind == rbacv1.ServiceAccountKind {
				s.Name = s.Namespace + "/" + s.Name
			}
			if s.Kind == subjectKind {
				names = append(names, s.Name)
			}
		}
		return strings.Join(names, ", ")
	}}
}

func defaultBinding(_ context.Context, r *kind.Request) {
	if jsonx.String(r.Object, "roleRef", "apiGroup") == "" {
		jsonx.Set(r.Object, group, "roleRef", "apiGroup")
	}
	for _, s := range jsonx.Maps(r.Object, "subjects") {
		if jsonx.String(s, "apiGroup") == "" && (s["kind"] == rbacv1.UserKind || s["kind"] == rbacv1.GroupKind) {
			s["apiGroup"] = group
		}
	}
}
