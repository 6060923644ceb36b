// Package conform makes objects fit their version's schema, and checks them against it.
package conform

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/schema"
)

// A Form is the shape of one version's objects, given by its schema or by its Codec. It is safe for concurrent use.
type Form interface {
	// ToJSON readies for Prune an object in which Go code may have put values of other types, such as an int or a struct.
	ToJSON(object kind.Object) error
	// Prune drops what the version has no field for, in place, and returns its paths in the reference's order.
	Prune(object kind.Object) (unknown []string, err error)
	// Default fills in the schema's defaults. It fails if they would make the object vast.
	Default(object kind.Object) error
	// Salvage is Prune and Default for a stored object, which may be from the time of another schema.
	// It drops what Prune would refuse, so that the object can still be read and deleted.
	Salvage(object kind.Object)
	// Validate appends to before what the schema and its rules find wrong with r.Object.
	Validate(ctx context.Context, r *kind.Request, before field.ErrorList) field.ErrorList
	// FitTypes turns each whole number into an int64, in place, as it will read back once it is stored.
	// It reports whether every value has the type that the schema gives it.
	FitTypes(object kind.Object) bool
}

// byCodec is the Form of a version with a Go type, whose round trip does all the work. The kind validates it.
type byCodec struct{ kind.Codec }

// ToJSON has nothing to do, as the Codec converts such values when it meets them.
func (byCodec) ToJSON(kind.Object) error { return nil }

func (c byCodec) Prune(object kind.Object) ([]string, error) { return c.Normalize(object) }
func (byCodec) Default(kind.Object) error                    { return nil }
func (byCodec) Salvage(kind.Object)                          {}
func (byCodec) FitTypes(kind.Object) bool                    { return true }

func (byCodec) Validate(_ context.Context, _ *kind.Request, before field.ErrorList) field.ErrorList {
	return before
}

// bySchema is the Form of a version without a Codec.
type bySchema struct {
	schema func() *schema.Schema // nil result: any field is kept
	rules  func() *Rulebook
	scale  *kind.Scale
	status bool
}

// New returns the Form of a version. It is cheap: a schema is read at first use, and its rules at the first write.
func New(v *kind.Version) Form {
	if v.Codec != nil {
		return byCodec{v.Codec}
	}
	c := &bySchema{scale: v.Scale, status: v.Status}
	c.schema = sync.OnceValue(func() *schema.Schema {
		if v.Schema == nil {
			return nil
		}
		return v.Schema()
	})
	c.rules = sync.OnceValue(func() *Rulebook { return Rules(c.schema()) })
	return c
}

func (*bySchema) ToJSON(object kind.Object) error {
	_, err := jsonx.Normalize(object)
	return err
}

func (c *bySchema) Prune(object kind.Object) (unknown []string, err error) {
	unknown, err = objectmeta.Coerce(object)
	root := c.schema()
	if err != nil || root == nil {
		return unknown, err
	}
	pruned, err := root.Prune(object)
	if len(unknown) == 0 {
		return pruned, err
	}
	return append(unknown, pruned...), err
}

func (c *bySchema) Salvage(object kind.Object) {
	objectmeta.Salvage(object)
	if root := c.schema(); root != nil {
		_, _ = root.Prune(object)      // the field at fault is gone
		_ = root.ApplyDefaults(object) // too many defaults must not hide the object
	}
}

func (c *bySchema) Default(object kind.Object) error {
	if root := c.schema(); root != nil {
		return root.ApplyDefaults(object)
	}
	return nil
}
