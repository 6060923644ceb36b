package policy

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// withAccessChecks makes whoever points a valid policy or binding at some objects need
// the right to read them, since a policy can show its parameters in a message.
func (p *plugin) withAccessChecks(policy, binding kind.Kind) []kind.Kind {
	kinds := []kind.Kind{policy, binding}
	for i, k := range kinds {
		check := p.checkBinding
		if k.Name == p.kind {
			check = p.checkPolicy
		}
		kinds[i].Validate = func(ctx context.Context, r *kind.Request) field.ErrorList {
			if errs := k.Validate(ctx, r); len(errs) > 0 {
				return errs
			}
			return check(ctx, r)
		}
	}
	return kinds
}

// checkPolicy asks for the right to all objects of a paramKind that is new.
func (p *plugin) checkPolicy(ctx context.Context, r *kind.Request) field.ErrorList {
	paramKind := jsonx.Map(r.Object, "spec", "paramKind")
	if paramKind == nil || jsonx.Equal(paramKind, jsonx.Map(r.OldObject, "spec", "paramKind")) {
		return nil
	}
	if p.mayRead(ctx, r, paramKind, auth.Request{Verb: "get", Namespace: "*", Name: "*"}) {
		return nil
	}
	return forbidden("paramKind", `user %s must have "get" permission on all objects of the referenced paramKind (kind=%s, apiVersion=%s)`,
		showUser(r.User), paramKind["kind"], paramKind["apiVersion"])
}

// checkBinding asks for the right to the parameters that a binding names. As on the reference, every write needs it.
func (p *plugin) checkBinding(ctx context.Context, r *kind.Request) field.ErrorList {
	ref := jsonx.Map(r.Object, "spec", "paramRef")
	if ref == nil {
		return nil
	}
	ask := auth.Request{Verb: "get", Namespace: jsonx.String(ref, "namespace"), Name: jsonx.String(ref, "name")}
	if ask.Name == "" {
		ask.Verb = "list"
	}
	name := jsonx.String(r.Object, "spec", "policyName")
	policy, err := r.Client.Get(ctx, admission.Ref{Group: match.Group, Resource: p.plural, Name: name})
	switch {
	case p.mayRead(ctx, r, jsonx.Map(policy, "spec", "paramKind"), ask):
		return nil
	case err != nil:
		return forbidden("paramRef", "unable to get policy %s to determine minimum required permissions and "+
			"user %s does not have %q permission for all groups, versions and resources", name, showUser(r.User), ask.Verb)
	}
	user, verb := showUser(r.User), ask.Verb
	if p.family == mutating() { // the reference mixes them up
		user, verb = verb, user
	}
	return forbidden("paramRef", "user %s does not have %q permission on the object referenced by paramRef", user, verb)
}

// mayRead completes a question with the resource of a paramKind, and asks it for the request's user.
// What is not known yet could become anything, so it takes the right to everything.
func (p *plugin) mayRead(ctx context.Context, r *kind.Request, paramKind map[string]any, ask auth.Request) bool {
	ask.User, ask.Group, ask.Version, ask.Resource = r.User, "*", "*", "*"
	if paramKind != nil {
		named := schema.FromAPIVersionAndKind(jsonx.String(paramKind, "apiVersion"), jsonx.String(paramKind, "kind"))
		ask.Group, ask.Version = named.Group, named.Version
		if resource := p.registry.FindKind(p.store.Snapshot(), named.Group, named.Kind); resource != nil && resource.Version(named.Version) != nil {
			ask.Resource = resource.Plural
		}
	}
	decision, err := r.Client.Authorize(ctx, &ask)
	return err == nil && decision.Verdict == auth.Allow
}

func forbidden(name, format string, args ...any) field.ErrorList {
	return field.ErrorList{field.Forbidden(field.NewPath("spec", name), fmt.Sprintf(format, args...))}
}

// showUser prints a user as the reference's messages do.
func showUser(u auth.User) string {
	return fmt.Sprintf("&{%s %s %v %v}", u.Name, u.UID, u.Groups, u.Extra)
}
