// Package conform makes objects fit their version's schema, and checks them against it.
package conform

import (
	"sync"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/cel"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/schema"
)

// A Checker serves one version that has no Codec. It is safe for concurrent use.
type Checker struct {
	schema func() *schema.Schema // nil result: any field is kept
	rules  func() *cel.Rules     // nil result: there are none
	scale  *kind.Scale
	status bool
}

// New is cheap: the schema is read at first use, and its rules at the first write.
func New(v *kind.Version) *Checker {
	c := &Checker{scale: v.Scale, status: v.Status}
	c.schema = sync.OnceValue(func() *schema.Schema {
		if v.Schema == nil {
			return nil
		}
		return v.Schema()
	})
	c.rules = sync.OnceValue(func() *cel.Rules { return Rules(c.schema()) })
	return c
}

// Coerce coerces the metadata and prunes, in place, and returns the unknown fields in the reference's order.
func (c *Checker) Coerce(object kind.Object) (unknown []string, err error) {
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

// Salvage is Coerce and Default for a stored object, which may be from the time of another
// schema. It drops what Coerce would refuse, so that the object can still be read and deleted.
func (c *Checker) Salvage(object kind.Object) {
	objectmeta.Salvage(object)
	if root := c.schema(); root != nil {
		_, _ = root.Prune(object)      // the field at fault is gone
		_ = root.ApplyDefaults(object) // too many defaults must not hide the object
	}
}

// Default applies the schema's defaults. It fails if they would make the object vast.
func (c *Checker) Default(object kind.Object) error {
	if root := c.schema(); root != nil {
		return root.ApplyDefaults(object)
	}
	return nil
}
