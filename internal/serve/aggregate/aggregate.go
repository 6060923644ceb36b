// Package aggregate is the aggregation layer: it serves APIService objects, and passes the
// requests for a version that one of them names on to its extension server.
//
// The routes are a function of the stored APIServices. What the servers offer is not stored: each
// replica asks them in the background, so no request waits for another group's server.
package aggregate

import (
	"crypto/tls"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The names of APIService's resource.
const (
	Group    = "apiregistration.k8s.io"
	Plural   = "apiservices"
	resource = Plural + "." + Group
)

// Options are what a Layer depends on.
type Options struct {
	// Env has a Client that skips admission: no webhook may keep the layer from its work.
	control.Env
	Callouts *callout.Client
	// Certificate makes the extension servers believe the identity headers. It may be nil.
	Certificate *tls.Certificate
}

// A Layer is the aggregation layer of one server.
type Layer struct {
	Options
	registered atomic.Pointer[registration]

	mu       sync.Mutex          // guards the fields below
	backends map[string]*backend // by the APIService's name
	reports  int                 // counts the changes to the backends' offers
	merged   merged
}

// New returns a Layer, and starts nothing.
func New(o Options) *Layer { return &Layer{Options: o, backends: map[string]*backend{}} }

// A backend is what this replica knows of an extension server.
type backend struct {
	waiting atomic.Int64 // requests that it has yet to answer
	offer   offer        // guarded by Layer.mu
}

func (l *Layer) backend(name string) *backend {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := l.backends[name]
	if b == nil {
		b = &backend{}
		l.backends[name] = b
	}
	return b
}

// A service is a stored APIService.
type service struct {
	name           string
	group, version string
	spec           map[string]any
	endpoint       callout.Endpoint
	verdict        verdict
	// remote says that requests are passed on. Those for the core group and for
	// APIServices never are, or one wrong object would lock everyone out.
	remote bool
}

type serviceKey struct{}

// serviceOf returns nil for no entry, or for one that cannot be read.
func serviceOf(e *store.Entry) *service {
	if e == nil {
		return nil
	}
	s, _ := store.Memo(e, serviceKey{}, func() (*service, error) {
		object, err := jsonx.DecodeObject(e.Data)
		if err != nil {
			return nil, err
		}
		spec := jsonx.Map(object, "spec")
		s := &service{name: e.Key.Name, spec: spec, endpoint: callout.EndpointOf(spec), verdict: verdictOf(object)}
		s.version, s.group, _ = strings.Cut(s.name, ".")
		s.remote = spec["service"] != nil && s.group != "" && s.group != Group
		return s, nil
	})
	return s
}

func keyOf(name string) storage.Key { return storage.Key{Resource: resource, Name: name} }

// remoteOf returns the service that answers for a version of a group, or nil.
func remoteOf(s *store.Snapshot, group, version string) *service {
	if s.Count(resource) == 0 {
		return nil
	}
	if found := serviceOf(s.Get(keyOf(version + "." + group))); found != nil && found.remote && found.group == group {
		return found
	}
	return nil
}

// merged is a catalog with the remote versions, and what it was made from.
type merged struct {
	local, catalog *registry.Catalog
	changed        int64
	reports        int
}

// Catalog returns all that is served, here or elsewhere.
func (l *Layer) Catalog() *registry.Catalog {
	s := l.Store.Snapshot()
	local := l.Registry.Catalog(s)
	if s.Count(resource) == 0 {
		return local
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	m := merged{local: local, catalog: l.merged.catalog, changed: s.Changed(resource), reports: l.reports}
	if m != l.merged {
		catalog := *local
		for e := range s.Range(resource, "", storage.Key{}) {
			if found := serviceOf(e); found != nil && found.remote {
				catalog.Remote = append(catalog.Remote, l.describe(found))
			}
		}
		m.catalog = &catalog
		l.merged = m
	}
	return m.catalog
}

// describe is called with mu held.
func (l *Layer) describe(s *service) registry.Remote {
	var o offer
	if b := l.backends[s.name]; b != nil {
		o = b.offer
	}
	groupPriority, _ := jsonx.Int(s.spec, "groupPriorityMinimum")
	versionPriority, _ := jsonx.Int(s.spec, "versionPriority")
	return registry.Remote{
		Group: s.group, Version: s.version, GroupPriority: int(groupPriority), VersionPriority: int(versionPriority),
		Resources: o.resources, Stale: !o.current, OpenAPIHash: o.openAPIHash,
	}
}
