// Package crd serves CustomResourceDefinitions, and compiles each into a kind.
//
// A definition can be hundreds of kilobytes, nearly all of it schemas. So a stored one is never decoded
// whole here: it is skimmed for what is needed, and a schema is parsed when an object first needs it.
package crd

import (
	"context"
	"sync"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/declare"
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

// Options are the settings of a server's definitions.
type Options struct {
	// Conversions stand in for the strategies of the definitions that they are named after.
	Conversions map[string]ConvertFunc
	// Plain compiles the schemas that are not structural. If it is set, v1beta1 is served too.
	Plain func(schema map[string]any) (Validator, error)
}

// definitions are the CustomResourceDefinitions of one server.
type definitions struct {
	// Env writes without admission: the webhook of an operator that is being removed must not hold up its removal.
	control.Env
	options  Options
	release  release.Release
	callouts *callout.Client
	// updating is full while statuses are worked out, so that a write and the controller do not both do it.
	updating chan struct{}

	mu       sync.Mutex
	compiled map[string]compiled // by name; guarded by mu
}

func newDefinitions(env *part.Env, o Options) *definitions {
	return &definitions{
		Env: control.NewEnv(env.Engine, plural, engine.Trusted), options: o, release: env.Release, callouts: env.Callouts,
		updating: make(chan struct{}, 1), compiled: map[string]compiled{},
	}
}

// Part brings CustomResourceDefinition and its controller, and has the registry serve the kinds that are defined.
func Part(env *part.Env, o Options) part.Part {
	d := newDefinitions(env, o)
	env.Registry.Serve(d)
	return part.Part{Kinds: []kind.Kind{d.kind()}, Controllers: []part.Controller{{
		Name: plural, Essential: true, Resource: registry.DefinitionResource,
		New: func(control.Env) control.Controller { return &controller{definitions: d} },
	}}}
}

func (d *definitions) kind() kind.Kind {
	k := kind.Kind{
		Group: group, Name: kindName, Plural: plural,
		Traits:          traits.StatusOwnsNoMetadata(),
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
	k.Traits.KeyPrefix = group + "/" + plural
	if d.options.Plain != nil {
		beta := ownVersion(betaVersion)
		beta.Warning = group + "/v1beta1 " + kindName + " is deprecated in v1.16+, unavailable in v1.22+; use " + apiVersion + " " + kindName
		k.Versions, k.Convert = append(k.Versions, beta), convertDefinitions
	}
	return declare.Kind(k, kind.Version{}, declare.Rules{})
}

func ownVersion(name string) kind.Version {
	return kind.Version{Name: name, Status: true, Columns: ownColumns()}
}

func keyOf(name string) storage.Key {
	return storage.Key{Resource: registry.DefinitionResource, Name: name}
}
