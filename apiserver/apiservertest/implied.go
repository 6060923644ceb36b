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
)

// An owner is what an owner reference names, with the namespace of the object that has the reference.
type owner struct {
	kind            schema.GroupVersionKind
	namespace, name string
}

// finalizers returns the right that it takes to block the owner's deletion.
func (o owner) finalizers(resources []servedResource) deed {
	guess, _ := meta.UnsafeGuessKindToResource(o.kind) // for a kind whose CRD has been deleted
	right := deed{verb: "update", group: o.kind.Group, resource: guess.Resource, subresource: "finalizers", namespace: o.namespace, name: o.name}
	if i := slices.IndexFunc(resources, func(r servedResource) bool { return r.group == o.kind.Group && r.kind == o.kind.Kind }); i >= 0 {
		right.resource = resources[i].resource
		if !resources[i].namespaced {
			right.namespace = ""
		}
	}
	return right
}

// A passedOn is a right in a role that a user wrote or bound. The user must hold it, unless allowed to escalate or bind.
type passedOn struct{ right, unless deed }

// noteRole notes the rights in a role that is written or bound, which no authorizer is asked
// about. It changes nothing, but runs in the mutating phase to see a write that is then refused.
func (ds *deeds) noteRole(ctx context.Context, r *admission.Request) error {
	if r.Object == nil || r.Resource.Group != rbacv1.GroupName {
		return nil
	}
	rights, unless := rightsPassedOn(ctx, r)
	ds.mu.Lock()
	defer ds.mu.Unlock()
	for _, right := range rights {
		ds.doer(r.User.Name, r.User.Groups).passedOn[passedOn{right, unless}] = true
	}
	return nil
}

// noteOwners notes the rights that OwnerReferencesPermissionEnforcement asks for, whether or not it is on.
func (ds *deeds) noteOwners(_ context.Context, r *admission.Request) error {
	if r.Object == nil {
		return nil
	}
	ds.mu.Lock()
	defer ds.mu.Unlock()
	d, path := ds.doer(r.User.Name, r.User.Groups), []string{"metadata", "ownerReferences"}
	if r.Operation == admission.Update && !jsonx.Equal(jsonx.List(r.Object, path...), jsonx.List(r.OldObject, path...)) {
		d.deeds[deed{"delete", r.Resource.Group, r.Resource.Resource, r.Subresource, r.Namespace, r.Name, ""}] = true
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
func rightsPassedOn(ctx context.Context, r *admission.Request) (rights []deed, unless deed) {
	object := r.Object
	unless = deed{verb: "escalate", group: rbacv1.GroupName, resource: r.Resource.Resource, namespace: r.Namespace}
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

func rightsOf(rule rbacv1.PolicyRule, namespace string) (rights []deed) {
	if len(rule.ResourceNames) == 0 {
		rule.ResourceNames = []string{""}
	}
	for _, verb := range rule.Verbs {
		for _, path := range rule.NonResourceURLs {
			rights = append(rights, deed{verb: verb, path: path})
		}
		for _, group := range rule.APIGroups {
			for _, target := range rule.Resources {
				resource, subresource, _ := strings.Cut(target, "/")
				for _, name := range rule.ResourceNames {
					rights = append(rights, deed{verb, group, resource, subresource, namespace, name, ""})
				}
			}
		}
	}
	return rights
}
