package apiservertest

import (
	"context"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// An owner is what an owner reference names, with the namespace of the object that has the reference.
type owner struct {
	kind            schema.GroupVersionKind
	namespace, name string
}

// finalizers returns the right that it takes to block the owner's deletion.
func (o owner) finalizers(resources []servedResource) right {
	guess, _ := meta.UnsafeGuessKindToResource(o.kind) // for a kind whose CRD has been deleted
	needed := right{verb: "update", group: o.kind.Group, resource: guess.Resource, subresource: "finalizers", namespace: o.namespace, name: o.name}
	if i := slices.IndexFunc(resources, func(r servedResource) bool { return r.group == o.kind.Group && r.kind == o.kind.Kind }); i >= 0 {
		needed.resource = resources[i].resource
		if !resources[i].namespaced {
			needed.namespace = ""
		}
	}
	return needed
}

// A passedOn is a right in a role that a user wrote or bound. The user must hold it, unless allowed to escalate or bind.
type passedOn struct{ right, unless right }

// part brings the plugin that notes the rights which no authorizer is asked about.
func (u *usage) part(*part.Env) part.Part {
	return part.Part{Plugins: []admit.Plugin{{Mutate: u.noteRole, Validate: u.noteOwners}}}
}

// noteRole notes the rights in a role that is written or bound, which no authorizer is asked
// about. It changes nothing, but runs in the mutating phase to see a write that is then refused.
func (u *usage) noteRole(ctx context.Context, r *admit.Request) error {
	if r.Object == nil || r.Resource.Group != rbacv1.GroupName {
		return nil
	}
	rights, unless := rightsPassedOn(ctx, &r.Request)
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, given := range rights {
		u.record(r.User.Name, r.User.Groups).passedOn[passedOn{given, unless}] = true
	}
	return nil
}

// noteOwners notes the rights that OwnerReferencesPermissionEnforcement asks for, whether or not it is on.
func (u *usage) noteOwners(_ context.Context, r *admit.Request) error {
	if r.Object == nil {
		return nil
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	d, path := u.record(r.User.Name, r.User.Groups), []string{"metadata", "ownerReferences"}
	if r.Operation == admission.Update && !jsonx.Equal(jsonx.List(r.Object, path...), jsonx.List(r.OldObject, path...)) {
		d.rights[right{"delete", r.Resource.Group, r.Resource.Resource, r.Subresource, r.Namespace, r.Name, ""}] = true
	}
	blocked := map[string]bool{}
	for _, ref := range jsonx.Maps(r.OldObject, path...) {
		blocked[jsonx.String(ref, "uid")] = jsonx.Bool(ref, "blockOwnerDeletion")
	}
	for _, ref := range jsonx.Maps(r.Object, path...) {
		if jsonx.Bool(ref, "blockOwnerDeletion") && !blocked[jsonx.String(ref, "uid")] {
			kind := schema.FromAPIVersionAndKind(jsonx.String(ref, "apiVersion"), jsonx.String(ref, "kind"))
			d.owners[owner{kind, r.Namespace, jsonx.String(ref, "name")}] = true
		}
	}
	return nil
}

// rightsPassedOn returns the rights of the role that a request writes or binds, and the one right that would do instead.
func rightsPassedOn(ctx context.Context, r *admission.Request) (rights []right, unless right) {
	object := r.Object
	unless = right{verb: "escalate", group: rbacv1.GroupName, resource: r.Resource.Resource, namespace: r.Namespace}
	if r.Operation == admission.Update {
		unless.name = r.Name
	}
	if ref := jsonx.Map(object, "roleRef"); ref != nil {
		unless.verb, unless.resource, unless.name = "bind", strings.ToLower(jsonx.String(ref, "kind"))+"s", jsonx.String(ref, "name")
		at := admission.Ref{Group: rbacv1.GroupName, Resource: unless.resource, Name: unless.name}
		if at.Resource == "roles" {
			at.Namespace = r.Namespace
		}
		object, _ = r.Client.Get(ctx, at) // a role that does not exist has no rights
	}
	var role rbacv1.Role
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(object, &role) // the server refuses a malformed one
	for _, rule := range role.Rules {
		rights = append(rights, rightsOf(rule, r.Namespace)...)
	}
	return rights, unless
}

func rightsOf(rule rbacv1.PolicyRule, namespace string) (rights []right) {
	if len(rule.ResourceNames) == 0 {
		rule.ResourceNames = []string{""}
	}
	for _, verb := range rule.Verbs {
		for _, path := range rule.NonResourceURLs {
			rights = append(rights, right{verb: verb, path: path})
		}
		for _, group := range rule.APIGroups {
			for _, target := range rule.Resources {
				resource, subresource, _ := strings.Cut(target, "/")
				for _, name := range rule.ResourceNames {
					rights = append(rights, right{verb, group, resource, subresource, namespace, name, ""})
				}
			}
		}
	}
	return rights
}
