package namespace

import (
	"context"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/kinds/core"
	"github.com/coracle-k8s/coracle/internal/testkit/enginetest"
	"github.com/coracle-k8s/coracle/storage"
)

// A permits is a client that allows the listed verbs on resources.
type permits struct {
	admission.Client
	allowed string
}

func (p permits) Authorize(_ context.Context, r *auth.Request) (auth.Decision, error) {
	if strings.Contains(p.allowed, r.Verb+" "+r.Resource+"/"+r.Subresource) {
		return auth.Decision{Verdict: auth.Allow}, nil
	}
	return auth.Decision{}, nil
}

func TestOwnerReferencesNeedPermissions(t *testing.T) {
	owned := func(kind string, blocks bool) map[string]any {
		return map[string]any{"metadata": map[string]any{"ownerReferences": []any{
			map[string]any{"apiVersion": "v1", "kind": kind, "name": "o", "uid": "u", "blockOwnerDeletion": blocks},
		}}}
	}
	e, _ := enginetest.New(t, storage.NewMemory(), func(*part.Env) part.Part { return part.Part{Kinds: core.Kinds()} })
	p := plugins{e.Store, e.Registry}
	for _, tc := range []struct {
		name          string
		old, object   map[string]any
		allowed, want string
	}{
		{"a new object may have an owner", nil, owned("Secret", false), "", ""},
		{"unchanged owners need nothing", owned("Secret", true), owned("Secret", true), "", ""},
		{"a change needs delete", map[string]any{}, owned("Secret", false), "", "a resource you can't delete"},
		{"with delete", map[string]any{}, owned("Secret", false), "delete configmaps/", ""},
		{"blocking needs finalizers", nil, owned("Secret", true), "", "a resource you can't set finalizers on"},
		{"with finalizers", nil, owned("Secret", true), "update secrets/finalizers", ""},
		{"an unknown kind", nil, owned("Phantom", true), "", "cannot find RESTMapping"},
		{"with all finalizers", nil, owned("Phantom", true), "update */finalizers", ""},
	} {
		r := &admission.Request{Phase: admission.Validating, Operation: admission.Update, Object: tc.object, OldObject: tc.old, Client: permits{allowed: tc.allowed}}
		r.Resource.Resource = "configmaps"
		if tc.old == nil {
			r.Operation = admission.Create
		}
		err := p.guardOwners(t.Context(), &admit.Request{Request: *r})
		if (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", tc.name, err, tc.want)
		}
	}
}
