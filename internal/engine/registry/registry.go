// Package registry is the table of kinds: those declared in Go, and those of
// the CRDs in a snapshot. The table is a function of the snapshot; nothing
// writes to it, so a CRD is served as soon as its write shows.
package registry

import (
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// DefinitionResource is the stored resource of CustomResourceDefinitions. A definition's name is the stored resource of its objects.
const DefinitionResource = "customresourcedefinitions.apiextensions.k8s.io"

// Definitions reads stored CustomResourceDefinitions.
type Definitions interface {
	// Compile returns the kind that a definition declares, or nil if it is not established.
	// It returns the same pointer for as long as the kind does not change.
	Compile(definition *store.Entry) (*kind.Kind, error)
	// Terminating reports whether the definition's objects are being deleted.
	Terminating(definition *store.Entry) bool
}

// A Registry finds kinds.
type Registry struct {
	static      map[schema.GroupResource]*Resource
	staticKinds []*kind.Kind
	definitions Definitions
	release     release.Release
	logger      *slog.Logger

	mu     sync.RWMutex
	custom map[schema.GroupResource]*compiled // guarded by mu

	catalog atomic.Pointer[catalog]
}

// compiled is the resource of a definition at one revision.
type compiled struct {
	definition *store.Entry
	resource   *Resource // nil unless established
	// current is what Snapshot.Changed last gave for the definitions of a snapshot that held this one.
	current atomic.Int64
}

// New returns a registry without kinds. Its parts need it before they can say which kinds they bring.
func New(r release.Release, logger *slog.Logger) *Registry {
	return &Registry{custom: map[schema.GroupResource]*compiled{}, release: r, logger: logger}
}

// Serve has the registry serve the kinds of stored definitions. It comes before any lookup.
func (r *Registry) Serve(d Definitions) { r.definitions = d }

// Declare gives the registry the kinds that are written in Go, of which it keeps what its release has. It keeps the
// slice, and is called once, before any lookup. Objects stored up to revision may come from a program with other schemas.
func (r *Registry) Declare(kinds []kind.Kind, revision int64) error {
	kinds = release.Select(r.release, kinds, func(k *kind.Kind) release.Span { return k.Releases })
	r.static, r.staticKinds = make(map[schema.GroupResource]*Resource, len(kinds)), make([]*kind.Kind, len(kinds))
	for i := range kinds {
		k := &kinds[i]
		narrow(k, r.release)
		if err := complete(k); err != nil {
			return fmt.Errorf("kind %q of group %q: %w", k.Name, k.Group, err)
		}
		name := schema.GroupResource{Group: k.Group, Resource: k.Plural}
		if r.static[name] != nil {
			return fmt.Errorf("the resource %s is declared twice", name)
		}
		r.static[name], r.staticKinds[i] = newResource(k, revision), k
	}
	return r.linkShared()
}

// linkShared ties each kind that is stored as another to that one.
func (r *Registry) linkShared() error {
	for name, resource := range r.static {
		if resource.StoredAs == "" {
			continue
		}
		home := r.static[schema.ParseGroupResource(resource.StoredAs)]
		if home == nil || home.StoredAs != "" {
			return fmt.Errorf("%s is stored as %s, which is not a stored kind", name, resource.StoredAs)
		}
		resource.Stored, resource.home = home.Stored, home
		home.sharers = append(home.sharers, resource)
	}
	return nil
}

// Find returns nil if the snapshot has no such resource.
func (r *Registry) Find(s *store.Snapshot, group, plural string) *Resource {
	resource, _ := r.Lookup(s, group, plural)
	return resource
}

// Lookup is Find that also returns the resource's definition, which is nil for a kind declared in Go.
func (r *Registry) Lookup(s *store.Snapshot, group, plural string) (*Resource, *store.Entry) {
	name := schema.GroupResource{Group: group, Resource: plural}
	if resource := r.static[name]; resource != nil {
		return resource, nil
	}
	r.mu.RLock()
	known := r.custom[name]
	r.mu.RUnlock()
	if changed := s.Changed(DefinitionResource); known == nil || changed == 0 || known.current.Load() != changed {
		definition := s.Get(storage.Key{Resource: DefinitionResource, Name: name.String()})
		if definition == nil {
			return nil, nil
		}
		if known == nil || known.definition.Compare(definition) != 0 {
			known = r.compile(name, definition, s)
		}
		known.current.Store(changed)
	}
	resource, definition := known.resource, known.definition
	if resource == nil || resource.Group != group { // "a.b" of group "c" is not "a" of group "b.c"
		return nil, nil
	}
	return resource, definition
}

func (r *Registry) compile(name schema.GroupResource, definition *store.Entry, s *store.Snapshot) *compiled {
	fresh := &compiled{definition: definition}
	k, err := r.definitions.Compile(definition)
	if err != nil {
		r.logger.Error("a stored definition cannot be served", "name", definition.Key.Name, "error", err)
	}
	if k != nil && k.Group != name.Group {
		return fresh
	}
	if k != nil {
		k = r.withoutBuiltInVersions(k)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.custom[name]
	if known != nil && known.resource != nil && known.resource.Kind == k {
		fresh.resource = known.resource
	} else if k != nil {
		fresh.resource = newResource(k, definition.Revision)
	}
	if known == nil || known.definition.Compare(definition) < 0 {
		r.forgetDeleted(s)
		r.custom[name] = fresh
	}
	return fresh
}

// withoutBuiltInVersions returns a custom kind that is not served at a version which its group's built-in kinds have.
func (r *Registry) withoutBuiltInVersions(k *kind.Kind) *kind.Kind {
	for _, builtIn := range r.staticKinds {
		if builtIn.Group != k.Group || !builtIn.Traits.HidesDefinitions {
			continue
		}
		for i, version := range k.Versions {
			if !version.Unserved && served(builtIn, version.Name) != nil {
				k = new(*k)
				k.Versions = slices.Clone(k.Versions)
				k.Versions[i].Unserved = true
			}
		}
	}
	return k
}

// forgetDeleted keeps the table in proportion to the definitions that exist.
func (r *Registry) forgetDeleted(s *store.Snapshot) {
	if len(r.custom) < 2*s.Count(DefinitionResource)+8 {
		return
	}
	for name, c := range r.custom {
		if c.definition.Epoch() < s.Epoch() || c.definition.Revision <= s.Revision() && s.Get(c.definition.Key) == nil {
			delete(r.custom, name)
		}
	}
}

// FindStored is Find by a storage.Key's Resource.
func (r *Registry) FindStored(s *store.Snapshot, stored string) *Resource {
	name := schema.ParseGroupResource(stored)
	return r.Find(s, name.Group, name.Resource)
}

// FindKind is Find by the kind's name.
func (r *Registry) FindKind(s *store.Snapshot, group, name string) *Resource {
	for _, k := range r.staticKinds {
		if k.Name == name && k.Group == group {
			return r.Find(s, group, k.Plural)
		}
	}
	for definition := range s.Range(DefinitionResource, "", storage.Key{}) {
		if candidate := schema.ParseGroupResource(definition.Key.Name); candidate.Group == group {
			if resource := r.Find(s, group, candidate.Resource); resource != nil && resource.Name == name {
				return resource
			}
		}
	}
	return nil
}

// Static returns the kinds that are declared in Go. They must not be changed.
func (r *Registry) Static() []*kind.Kind { return r.staticKinds }

// StoredWith returns the stored resources of the kinds, among those declared in Go, that have a trait.
func (r *Registry) StoredWith(has func(traits.Traits) bool) map[string]bool {
	found := map[string]bool{}
	for _, resource := range r.static {
		if has(resource.Traits) {
			found[resource.Stored] = true
		}
	}
	return found
}

// Shadows reports whether a stored resource is that of a kind declared in Go. A definition
// of that name serves nothing, and deleting it deletes no objects.
func (r *Registry) Shadows(stored string) bool {
	return r.static[schema.ParseGroupResource(stored)] != nil
}

// Declares reports whether a kind declared in Go is served in a group.
func (r *Registry) Declares(group string) bool {
	for _, k := range r.staticKinds {
		if k.Group == group && slices.ContainsFunc(k.Versions, func(v kind.Version) bool { return !v.Unserved }) {
			return true
		}
	}
	return false
}
