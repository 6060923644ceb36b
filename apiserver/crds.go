package apiserver

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// Definitions are the settings of CustomResourceDefinitions. They are embedded in [Config].
type Definitions struct {
	// Conversions translate objects between the versions of the definitions that they are named after,
	// such as "widgets.example.com", in place of their spec.conversion. Like a webhook, one may change
	// no metadata but labels and annotations, and its error fails the request with a 500.
	Conversions map[string]func(ctx context.Context, c *kind.Conversion) error

	// V1beta1CRDs, if set, has the server accept apiextensions.k8s.io/v1beta1 too, and compiles the
	// schemas of those definitions that are not structural. It is a function so that only a program
	// that asks for it links package schema/plain, whose library is slow to start:
	//
	//	func(s map[string]any) (apiserver.SchemaValidator, error) { return plain.Compile(s) }
	V1beta1CRDs func(schema map[string]any) (SchemaValidator, error)
}

// A SchemaValidator checks JSON values against one schema, concurrently. The path may be nil.
type SchemaValidator = interface {
	Validate(path *field.Path, value any) field.ErrorList
}
