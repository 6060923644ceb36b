// Package cel compiles, prices and evaluates the CEL rules of a structural schema.
package cel

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/schema"
)

// Check reports all that the reference refuses about the rules of a CRD's openAPIV3Schema at path: the fields
// of each rule, compile errors, costs, and defaults that break a rule. Expressions that the CRD's previous
// schemas hold already may use the libraries of stored expressions.
func Check(ctx context.Context, root *schema.Schema, path *field.Path, previous ...*schema.Schema) field.ErrorList {
	return nil
}

// Rules are the compiled rules of a schema: plain values, safe to share among servers.
type Rules struct{}

// Compile returns the rules of a resource's schema, or nil if it has none. Each is compiled at first use.
func Compile(root *schema.Schema) *Rules { return nil }

// Validate evaluates the rules. On a create old is nil; otherwise transition rules and ratcheting apply.
// Warnings are for the errors that ratcheting let pass.
func (r *Rules) Validate(ctx context.Context, object, old map[string]any) (errs field.ErrorList, warnings []string) {
	return nil, nil
}
