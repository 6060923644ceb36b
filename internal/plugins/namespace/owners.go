package namespace

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
)

// guardOwners keeps owner references from doing what their author may not: to set one
// can get the object deleted, and to set blockOwnerDeletion can keep the owner.
func (p plugins) guardOwners(ctx context.Context, r *admit.Request) error {
	owners, before := jsonx.List(r.Object, "metadata", "ownerReferences"), jsonx.List(r.OldObject, "metadata", "ownerReferences")
	isPodStatus := r.Resource.Group == "" && r.Resource.Resource == "pods" && r.Subresource == "status"
	if r.Object == nil || isPodStatus || jsonx.Equal(owners, before) {
		return nil
	}
	if r.Operation != admission.Create {
		err := require(ctx, r, "cannot set an ownerRef on a resource you can't delete", auth.Request{
			Verb: "delete", Group: r.Resource.Group, Version: r.Resource.Version, Resource: r.Resource.Resource,
			Subresource: r.Subresource, Namespace: r.Namespace, Name: r.Name,
		})
		if err != nil {
			return err
		}
	}
	blocked := map[string]bool{}
	for _, owner := range jsonx.Maps(r.OldObject, "metadata", "ownerReferences") {
		blocked[jsonx.String(owner, "uid")] = jsonx.Bool(owner, "blockOwnerDeletion")
	}
	for _, owner := range jsonx.Maps(r.Object, "metadata", "ownerReferences") {
		if jsonx.Bool(owner, "blockOwnerDeletion") && !blocked[jsonx.String(owner, "uid")] {
			if err := p.mayBlock(ctx, r, owner); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p plugins) mayBlock(ctx context.Context, r *admit.Request, owner map[string]any) error {
	const refusal = "cannot set blockOwnerDeletion if an ownerReference refers to a resource you can't set finalizers on"
	ask := auth.Request{Verb: "update", Group: "*", Version: "*", Resource: "*", Subresource: "finalizers"}
	if require(ctx, r, refusal, ask) == nil {
		return nil
	}
	apiVersion := jsonx.String(owner, "apiVersion")
	named := schema.FromAPIVersionAndKind(apiVersion, jsonx.String(owner, "kind"))
	resource := p.kinds.FindKind(p.store.Snapshot(), named.Group, named.Kind)
	if resource == nil || resource.Version(named.Version) == nil {
		return fmt.Errorf("cannot set blockOwnerDeletion in this case because cannot find RESTMapping for APIVersion %s Kind %s: "+
			"no matches for kind %q in version %q", apiVersion, named.Kind, named.Kind, apiVersion)
	}
	ask.Group, ask.Version, ask.Resource, ask.Name = named.Group, named.Version, resource.Plural, jsonx.String(owner, "name")
	if resource.Namespaced {
		ask.Namespace = r.Namespace
	}
	return require(ctx, r, refusal, ask)
}

// require fails unless the request's user may do what is asked.
func require(ctx context.Context, r *admit.Request, refusal string, ask auth.Request) error {
	ask.User = r.User
	decision, err := r.Client.Authorize(ctx, &ask)
	if err == nil && decision.Verdict == auth.Allow {
		return nil
	}
	return fmt.Errorf("%s: %s, %v", refusal, decision.Reason, err)
}
