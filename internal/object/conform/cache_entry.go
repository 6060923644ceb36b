package conform

import (
	"context"
	"crypto/sha256"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/cel"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/schema"
)

// An Entry is one schema and what is known about it.
type Entry struct {
	// Root must not be changed.
	Root *schema.Schema

	hash     [sha256.Size]byte
	rules    *Rulebook
	warnings sync.Map // of []string, by release
	sound    sync.Map // the releases in which a new CRD may have it
}

// Check reports all that the reference refuses in a CRD's openAPIV3Schema at path.
// previous returns the schemas that the CRD had before, whose rules may stay.
//
// Only acceptance is remembered. Errors hold their path, and nobody waits for a refusal to be quick.
func (e *Entry) Check(ctx context.Context, r release.Release, path *field.Path, previous func() []*schema.Schema) field.ErrorList {
	if _, sound := e.sound.Load(r.Minor); sound {
		return nil
	}
	if errs := schema.Release(r).Check(e.Root, path); len(errs) > 0 {
		return append(errs, cel.CheckFields(e.Root, path)...)
	}
	errs := cel.Release(r).Check(ctx, e.Root, path)
	if len(errs) == 0 {
		e.sound.Store(r.Minor, true)
	} else if before := previous(); len(before) > 0 {
		return cel.Release(r).Check(ctx, e.Root, path, before...)
	}
	return errs
}
