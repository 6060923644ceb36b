// Package registry is the table of kinds: those declared in Go, and those of the CRDs in a snapshot.
package registry

import (
	"context"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/store"
)

// A Registry finds kinds.
type Registry struct{}

// A Resource is a kind, ready to be served.
type Resource struct {
	*kind.Kind
	// Stored is its storage.Key's Resource.
	Stored string
}

// Find returns nil if the snapshot has no such resource.
func (r *Registry) Find(s *store.Snapshot, group, plural string) *Resource { panic("pending") }

// FindKind is Find by the kind's name.
func (r *Registry) FindKind(s *store.Snapshot, group, name string) *Resource { panic("pending") }

// FindStored is Find by a storage.Key's Resource.
func (r *Registry) FindStored(s *store.Snapshot, stored string) *Resource { panic("pending") }

// Version returns a served version, or nil.
func (r *Resource) Version(name string) *kind.Version { panic("pending") }

// Convert returns a copy of an object at another apiVersion, pruned by its schema.
func (r *Resource) Convert(ctx context.Context, object kind.Object, apiVersion string) (kind.Object, error) {
	panic("pending")
}

// Conform prunes (or normalizes) and defaults an object of the given version, in place.
func (r *Resource) Conform(ctx context.Context, version string, object kind.Object) (unknown []string, err error) {
	panic("pending")
}
