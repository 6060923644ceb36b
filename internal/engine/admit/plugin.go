// Package admit runs a server's admission plugins in the reference's order.
package admit

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/apply"
	"github.com/coracle-k8s/coracle/storage"
)

// A Plugin is an admission plugin as the chain asks it.
type Plugin struct {
	Name string
	// Off leaves the plugin out unless it is enabled by name.
	Off bool
	// Resources are those that it is asked about, such as "ingresses.networking.k8s.io". Empty means all.
	Resources []string
	// Mutate and Validate are its steps in the two phases. Either may be nil.
	Mutate, Validate Step
}

// A Step refuses a write by returning an error, as [admission.Plugin] describes.
type Step func(ctx context.Context, r *Request) error

// A Request is an [admission.Request] with what only built-in plugins may use.
type Request struct {
	admission.Request
	// Stores says that the write will be stored if it is admitted. It differs from
	// !DryRun in a rehearsal, which stores in a fork what webhooks must treat as a dry run.
	Stores bool
	// Manager owns the fields that the write changes.
	Manager string
	// Conditions are checked right before the commit.
	Conditions []Condition
	// View is that of Object and OldObject.
	View *registry.View
	// Redefault makes a mutated object's metadata well-formed again, and defaults the object.
	Redefault func(ctx context.Context, object map[string]any) error

	rounds rounds
}

// A Condition is a verdict that depends on all objects of a collection, such as that a quota has room.
type Condition struct {
	// Scope is the collection: the write's resource, in its namespace or in all.
	Scope storage.Key
	// Check judges the Store's latest state. No write with a condition on the same scope is committed
	// between the last call and this write's commit, on any replica. It must not wait for anything.
	Check func() error
}

// Require is for a validating step whose verdict is a [Condition]. It returns the present verdict, and has the commit check it again.
func (r *Request) Require(scope storage.Key, check func() error) error {
	r.Conditions = append(r.Conditions, Condition{scope, func() error {
		if err := check(); err != nil {
			return refusal(r, err)
		}
		return nil
	}})
	return check()
}

// Adapt returns an embedder's plugin. Its changes may be anything, so the object is made well-formed and defaulted after it.
func Adapt(named admission.Named) Plugin {
	ask := func(ctx context.Context, r *Request) error { return named.Plugin.Admit(ctx, &r.Request) }
	p := Plugin{Name: named.Name, Off: named.Off, Resources: named.Resources, Validate: ask}
	p.Mutate = func(ctx context.Context, r *Request) error {
		if r.Object == nil {
			return ask(ctx, r)
		}
		managed := apply.BeforeAdmission(r.Object)
		if err := ask(ctx, r); err != nil {
			return err
		}
		if r.Object == nil {
			return apierrors.NewInternalError(errors.New("an admission plugin removed the object"))
		}
		_, err := jsonx.Normalize(r.Object)
		if err == nil {
			err = r.Redefault(ctx, r.Object)
		}
		if err != nil {
			return apierrors.NewInternalError(fmt.Errorf("an admission plugin left a malformed object: %w", err))
		}
		r.Warnings = append(r.Warnings, apply.AfterAdmission(r.Object, managed))
		return nil
	}
	if _, validatesOnly := named.Plugin.(admission.ValidateFunc); validatesOnly {
		p.Mutate = nil // it would do nothing, so the defaulting is saved
	}
	return p
}
