package rbac

import (
	"context"
	"errors"
	"fmt"
	"maps"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// checkRole lets a user write only a role whose rules they hold, unless they may escalate.
func (a *Authorizer) checkRole(ctx context.Context, r *kind.Request, plural string) error {
	name := r.Name
	if r.OldObject == nil {
		name = "" // as for create, a rule with resource names does not apply to a new role
	}
	if onlyCollected(r) || permitted(ctx, r, "escalate", plural, name) {
		return nil
	}
	err := a.checkHeld(ctx, r, readRules(r.Object))
	if err == nil && (r.Object["aggregationRule"] != nil || r.OldObject["aggregationRule"] != nil) {
		// Its selectors could gather any rule.
		all := []string{"*"}
		if a.checkHeld(ctx, r, []rbacv1.PolicyRule{{Verbs: all, APIGroups: all, Resources: all}, {Verbs: all, NonResourceURLs: all}}) != nil {
			err = errors.New("must have cluster-admin privileges to use the aggregationRule")
		}
	}
	return forbidden(r, plural, err)
}

// checkBinding lets a user bind only a role whose rules they hold, unless they may bind that role.
func (a *Authorizer) checkBinding(ctx context.Context, r *kind.Request, plural string) error {
	ref := readRoleRef(r.Object)
	resource := map[string]string{"Role": "roles", "ClusterRole": "clusterroles"}[ref.Kind]
	if onlyCollected(r) || permitted(ctx, r, "bind", resource, ref.Name) {
		return nil
	}
	if resource == "" {
		return fmt.Errorf("unsupported role reference kind: %q", ref.Kind)
	}
	snapshot, err := a.store.Sync(ctx)
	if err != nil {
		return err
	}
	entry := snapshot.Get(roleKey(ref, r.Namespace))
	if entry == nil {
		return apierrors.NewNotFound(rbacv1.Resource(plural), ref.Name)
	}
	return forbidden(r, plural, a.checkHeld(ctx, r, roleOf(entry).rules))
}

func permitted(ctx context.Context, r *kind.Request, verb, resource, name string) bool {
	d, err := r.Client.Authorize(ctx, &auth.Request{
		User: r.User, Verb: verb, Group: group, Version: "v1", Resource: resource, Namespace: r.Namespace, Name: name,
	})
	return err == nil && d.Verdict == auth.Allow
}

func (a *Authorizer) checkHeld(ctx context.Context, r *kind.Request, wanted []rbacv1.PolicyRule) error {
	held, unresolved := a.RulesFor(ctx, &r.User, r.Namespace)
	missing, err := uncovered(held, wanted)
	if len(missing) == 0 {
		return err
	}
	message := fmt.Sprintf("user %q (groups=%q) is attempting to grant RBAC permissions not currently held:\n%s", r.User.Name, r.User.Groups, describe(missing))
	if unresolved != nil {
		message += fmt.Sprintf("; resolution errors: [%v]", unresolved)
	}
	return errors.New(message)
}

func forbidden(r *kind.Request, plural string, err error) error {
	if err == nil {
		return nil
	}
	name := jsonx.String(r.Object, "metadata", "name")
	if r.OldObject == nil && jsonx.String(r.Object, "metadata", "generateName") != "" {
		name = ""
	}
	return apierrors.NewForbidden(rbacv1.Resource(plural), name, err)
}

// onlyCollected reports whether an update changes only what a garbage collector does.
func onlyCollected(r *kind.Request) bool {
	strip := func(object kind.Object) kind.Object {
		metadata := maps.Clone(jsonx.Map(object, "metadata"))
		for _, name := range []string{"ownerReferences", "finalizers", "managedFields", "resourceVersion"} {
			delete(metadata, name)
		}
		object = maps.Clone(object)
		object["metadata"] = metadata
		return object
	}
	return r.OldObject != nil && jsonx.Equal(strip(r.Object), strip(r.OldObject))
}
