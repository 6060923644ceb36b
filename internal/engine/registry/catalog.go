package registry

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Catalog is the kinds that are served at one moment. A new state of affairs has a new pointer.
type Catalog struct {
	Release release.Release
	// Title and Version, unless they are empty, name a product in place of Kubernetes and its Release.
	Title, Version string
	// Static are the built-in kinds and the embedder's; Custom those of established CRDs, by name.
	// A kind that has not changed keeps its pointer from one Catalog to the next.
	Static, Custom []*kind.Kind
	// Terminating are those of Custom whose CRD is being deleted.
	Terminating map[*kind.Kind]bool
	// Remote are the versions that extension servers serve. Each hides the local one of its name.
	Remote []Remote
}

// A Remote is a version of a group that an extension server serves.
type Remote struct {
	Group, Version                 string
	GroupPriority, VersionPriority int
	// Resources are APIResourceDiscovery objects, as JSON values.
	Resources []any
	// Stale says that the server could not be asked.
	Stale bool
	// OpenAPIHash changes with its OpenAPI v3 document, and is empty if it has none.
	OpenAPIHash string
}

type catalog struct {
	changed int64
	*Catalog
}

// Catalog returns all kinds of a snapshot: the same pointer for as long as no definition changes.
func (r *Registry) Catalog(s *store.Snapshot) *Catalog {
	changed := s.Changed(DefinitionResource)
	if c := r.catalog.Load(); c != nil && c.changed == changed {
		return c.Catalog
	}
	c := &Catalog{Release: r.release, Static: r.staticKinds, Terminating: map[*kind.Kind]bool{}}
	for definition := range s.Range(DefinitionResource, "", storage.Key{}) {
		if resource := r.FindStored(s, definition.Key.Name); resource != nil && resource.Traits.Redefinable {
			c.Custom = append(c.Custom, resource.Kind)
			if r.definitions.Terminating(definition) {
				c.Terminating[resource.Kind] = true
			}
		}
	}
	r.catalog.Store(&catalog{changed, c})
	return c
}
