// Package crd serves CustomResourceDefinitions, and compiles each into a kind.
//
// A definition can be hundreds of kilobytes, nearly all of it schemas. So a stored one is never decoded
// whole here: it is skimmed for what is needed, and a schema is parsed when an object first needs it.
package crd

import (
	"context"
	"log/slog"
	"sync"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/table"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	group      = "apiextensions.k8s.io"
	plural     = "customresourcedefinitions"
	kindName   = "CustomResourceDefinition"
	apiVersion = group + "/v1"
)

// A ConvertFunc is a kind's Convert.
type ConvertFunc = func(ctx context.Context, c *kind.Conversion) error

// Options are what a server's definitions depend on.
type Options struct {
	Store *store.Store
	// Callouts calls conversion webhooks.
	Callouts *callout.Client
	// Conversions stand in for the strategies of the definitions that they are named after.
	Conversions map[string]ConvertFunc
	// Shadowed reports whether a stored resource belongs to a kind that is declared in Go.
	// A definition of that name serves nothing, and deleting it deletes no objects.
	Shadowed func(stored string) bool
	// Plain compiles the schemas that are not structural. If it is set, v1beta1 is served too.
	Plain func(schema map[string]any) (Validator, error)
	// Logger hears of the controller's failures. Nil discards them.
	Logger *slog.Logger
}

// Definitions are the CustomResourceDefinitions of one server.
type Definitions struct {
	options Options
	// settling is full while statuses are worked out, so that a write and the controller do not both do it.
	settling chan struct{}

	mu       sync.Mutex
	compiled map[string]compiled // by name; guarded by mu
}

// New starts nothing.
func New(o Options) *Definitions {
	if o.Logger == nil {
		o.Logger = slog.New(slog.DiscardHandler)
	}
	if o.Shadowed == nil {
		o.Shadowed = func(stored string) bool { return stored == registry.DefinitionResource }
	}
	return &Definitions{options: o, settling: make(chan struct{}, 1), compiled: map[string]compiled{}}
}

// Kind declares CustomResourceDefinition itself.
func (d *Definitions) Kind() kind.Kind {
	k := kind.Kind{
		Group: group, Name: kindName, Plural: plural,
		ShortNames:      []string{"crd", "crds"},
		Categories:      []string{"api-extensions"},
		Versions:        []kind.Version{ownVersion("v1")},
		PlainFinalizers: true,
		Default:         setDefaults,
		Prepare:         prepare,
		Validate:        d.validate,
		BeforeDelete:    beforeDelete,
		AfterWrite:      d.afterWrite,
	}
	if d.options.Plain != nil {
		beta := ownVersion(betaVersion)
		beta.Warning = group + "/v1beta1 " + kindName + " is deprecated in v1.16+, unavailable in v1.22+; use " + apiVersion + " " + kindName
		k.Versions, k.Convert = append(k.Versions, beta), convertDefinitions
	}
	return declare.Kind(k, kind.Version{}, declare.Rules{})
}

func ownVersion(name string) kind.Version {
	created := table.About("When the definition was created, in RFC 3339 form and in UTC.", table.Created())
	return kind.Version{Name: name, Status: true, Columns: []kind.Column{created}}
}

func keyOf(name string) storage.Key {
	return storage.Key{Resource: registry.DefinitionResource, Name: name}
}
