package rbac

import (
	"cmp"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	group      = rbacv1.GroupName
	apiVersion = group + "/v1"

	// The resources, as the store names them.
	roles               = "roles." + group
	roleBindings        = "rolebindings." + group
	clusterRoles        = "clusterroles." + group
	clusterRoleBindings = "clusterrolebindings." + group
)

// A role is a decoded Role or ClusterRole. It is shared, and must not be changed.
type role struct {
	rules []rbacv1.PolicyRule
	keys  []string // the rules in canonical JSON
}

type roleMemo struct{}

// roleOf decodes an entry once.
func roleOf(e *store.Entry) *role {
	r, _ := store.Memo(e, roleMemo{}, func() (*role, error) {
		object, _ := jsonx.DecodeObject(e.Data) // what cannot be read grants nothing
		r := &role{rules: readRules(object)}
		for i := range r.rules {
			r.keys = append(r.keys, string(jsonx.Append(nil, RuleValue(&r.rules[i]))))
		}
		return r, nil
	})
	return r
}

// A Source says how a user comes by a rule.
type Source struct {
	// Namespace is that of a RoleBinding, and empty for a ClusterRoleBinding.
	Namespace string
	Binding   string
	Role      rbacv1.RoleRef
	Subject   rbacv1.Subject
}

// String describes the source as the reference does.
func (s *Source) String() string {
	kind, binding, subject := "ClusterRoleBinding", s.Binding, s.Subject.Name
	if s.Namespace != "" {
		kind, binding = "RoleBinding", binding+"/"+s.Namespace
	}
	if s.Subject.Kind == rbacv1.ServiceAccountKind {
		subject += "/" + cmp.Or(s.Subject.Namespace, s.Namespace)
	}
	return fmt.Sprintf("%s %q of %s %q to %s %q", kind, binding, s.Role.Kind, s.Role.Name, s.Subject.Kind, subject)
}

// A grant gives one role to one subject of a binding.
type grant struct {
	Source
	holder   holder
	position int // among the binding's subjects
	role     storage.Key
	reason   string
}

// A holder is a user or a group in a namespace, or in the whole cluster.
type holder struct {
	namespace string
	name      string
	isGroup   bool
}

func grantsOf(e *store.Entry) (grants []*grant) {
	object, _ := jsonx.DecodeObject(e.Data) // what cannot be read grants nothing
	ref, namespace := readRoleRef(object), e.Key.Namespace
	for i, subject := range readSubjects(object) {
		g := &grant{
			Source:   Source{Namespace: namespace, Binding: e.Key.Name, Role: ref, Subject: subject},
			holder:   holder{namespace: namespace, name: subject.Name, isGroup: subject.Kind == rbacv1.GroupKind},
			position: i, role: roleKey(ref, namespace),
		}
		if subject.Kind == rbacv1.ServiceAccountKind {
			g.holder.name = accountuser.Name(cmp.Or(subject.Namespace, namespace), subject.Name)
		}
		g.reason = "RBAC: allowed by " + g.String()
		grants = append(grants, g)
	}
	return grants
}

func roleKey(ref rbacv1.RoleRef, namespace string) storage.Key {
	if ref.Kind == "ClusterRole" {
		return storage.Key{Resource: clusterRoles, Name: ref.Name}
	}
	return storage.Key{Resource: roles, Namespace: namespace, Name: ref.Name}
}

func readRoleRef(binding map[string]any) rbacv1.RoleRef {
	ref := jsonx.Map(binding, "roleRef")
	return rbacv1.RoleRef{APIGroup: jsonx.String(ref, "apiGroup"), Kind: jsonx.String(ref, "kind"), Name: jsonx.String(ref, "name")}
}

func readSubjects(binding map[string]any) (subjects []rbacv1.Subject) {
	for _, s := range jsonx.Maps(binding, "subjects") {
		subjects = append(subjects, rbacv1.Subject{
			Kind: jsonx.String(s, "kind"), APIGroup: jsonx.String(s, "apiGroup"),
			Name: jsonx.String(s, "name"), Namespace: jsonx.String(s, "namespace"),
		})
	}
	return subjects
}
