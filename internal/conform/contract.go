// Package conform makes objects fit their version's schema, and checks them against it.
package conform

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// A Checker serves one version that has no Codec. New is cheap: the schema is read at first use.
type Checker struct{}

func New(v *kind.Version) *Checker { panic("pending") }

// Coerce coerces the metadata and prunes, in place, and returns the unknown fields in the reference's order.
func (c *Checker) Coerce(object kind.Object) (unknown []string, err error) { panic("pending") }

// Default applies the schema's defaults.
func (c *Checker) Default(object kind.Object) { panic("pending") }

// Validate checks r.Object as the reference checks a custom resource on create, update or a write to status:
// schema, scale paths, list types, CEL, ratcheting. It appends to r.Warnings, those about finalizer names too.
// before holds the errors of the object's metadata, which it returns first, and which can keep rules from running.
func (c *Checker) Validate(ctx context.Context, r *kind.Request, before field.ErrorList) field.ErrorList {
	panic("pending")
}
