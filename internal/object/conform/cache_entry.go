package conform

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/cel"
	"github.com/coracle-k8s/coracle/internal/base/formats"
	"github.com/coracle-k8s/coracle/schema"
)

// An Entry is one schema and what is known about it.
type Entry struct {
	// Root must not be changed.
	Root *schema.Schema

	hash    [sha256.Size]byte
	rules   func() *cel.Rules
	formats func() []string
	sound   atomic.Bool // a new CRD may have it
}

// Check reports all that the reference refuses in a CRD's openAPIV3Schema at path.
// previous returns the schemas that the CRD had before, whose rules may stay.
//
// Only acceptance is remembered. Errors hold their path, and nobody waits for a refusal to be quick.
func (e *Entry) Check(ctx context.Context, path *field.Path, previous func() []*schema.Schema) field.ErrorList {
	if e.sound.Load() {
		return nil
	}
	if errs := e.Root.Check(path); len(errs) > 0 {
		return append(errs, cel.CheckFields(e.Root, path)...)
	}
	errs := cel.Check(ctx, e.Root, path)
	if len(errs) == 0 {
		e.sound.Store(true)
	} else if before := previous(); len(before) > 0 {
		return cel.Check(ctx, e.Root, path, before...)
	}
	return errs
}

// UnknownFormats returns the sorted formats of strings that nothing will check. The result must not be changed.
func (e *Entry) UnknownFormats() []string { return e.formats() }

func unknownFormats(root *schema.Schema) (unknown []string) {
	var visit func(*schema.Schema)
	visit = func(s *schema.Schema) {
		if s == nil {
			return
		}
		if s.Type == "string" && s.Format != "" && formats.Lookup(s.Format) == nil {
			unknown = append(unknown, s.Format)
		}
		for _, property := range s.Properties {
			visit(property)
		}
		for _, child := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*schema.Schema{s.Not, s.Items, s.AdditionalProperties}) {
			visit(child)
		}
	}
	visit(root)
	slices.Sort(unknown)
	return slices.Compact(unknown)
}
