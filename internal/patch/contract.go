// Package patch applies JSON, merge and strategic merge patches.
package patch

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/schema"
)

// A Patch is parsed once, and may be applied at each attempt of a write.
type Patch struct {
	// Duplicates are the strict-decoding complaints about the patch's own text, such as `duplicate field "spec.a"`.
	Duplicates []string
}

// Parse reads a JSON, merge or strategic merge patch. Errors are the reference's API errors.
func Parse(t types.PatchType, body []byte) (*Patch, error) { panic("pending") }

// Apply returns the patched value, which may not be an object. It may change and reuse object, but shares
// nothing with p. The schema gives a strategic merge patch its keys. Errors are API errors, or else become a 500.
func (p *Patch) Apply(object map[string]any, s *schema.Schema) (any, error) { panic("pending") }
