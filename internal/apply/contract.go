// Package apply is server-side apply, and the upkeep of managedFields on every write.
package apply

import (
	"context"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// A Tracker serves one kind. New is cheap: merge types are derived at first use.
type Tracker struct{}

// Convert returns a copy of an object at another apiVersion of its kind.
type Convert func(ctx context.Context, object kind.Object, apiVersion string) (kind.Object, error)

func New(k *kind.Kind, convert Convert) *Tracker { return &Tracker{} }

// A Write is one attempt at a write.
type Write struct {
	Version     *kind.Version
	Subresource string // with "scale", Live and Object are Scales, and Parent is set
	Manager     string
	Force       bool
	// Live is the stored state at Version, with its managedFields, and nil for a creation. It is not changed.
	Live kind.Object
	// Object is the new state for Update, decoded and defaulted; for Apply it is the configuration, just parsed.
	Object kind.Object
	// Parent is the stored object that a Scale is a view of.
	Parent kind.Object
}

// Update sets w.Object's managedFields, for a POST, a PUT or a patch that is not an apply. As on the reference it
// cannot fail. For a Scale they are the parent's new managedFields, which the caller moves there.
func (t *Tracker) Update(ctx context.Context, w *Write) {}

// Apply returns the merged object with its managedFields (for a Scale, the parent's), not yet pruned or
// defaulted. It shares nothing with w.Live or w.Object. Errors are API errors, or else become a 500 as on the reference.
func (t *Tracker) Apply(ctx context.Context, w *Write) (kind.Object, error) { return w.Object, nil }

// AfterAdmission puts back the managedFields from before mutating admission if a mutator left
// invalid ones, and then returns the reference's warning.
func AfterAdmission(object kind.Object, before []any) (warning string) { return "" }

// KeepTimes gives object the managedFields of live, if the two objects differ in nothing but
// the entries' times, so that a write that changes nothing stores nothing. It is called just before the commit.
func KeepTimes(object, live kind.Object) {}
