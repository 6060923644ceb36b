// Package part says what a package can add to a server. Package apiserver joins the parts, and knows nothing else of them.
package part

import (
	"context"
	"maps"
	"net/http"
	"net/netip"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/control"
)

// A Part is what one package adds to one server. Every field may be empty.
type Part struct {
	Kinds       []kind.Kind
	Plugins     []admit.Plugin
	Controllers []Controller
	// Routes are served, with all below them, after authorization.
	Routes map[string]http.Handler
	// Connectors stand behind subresources of built-in kinds, such as "pods/log".
	Connectors map[string]engine.Connector
	// Checks run once the kinds of all parts are declared, and before anything is written. An error stops the start.
	Checks []func() error
	// Seeds write the objects that a server must have. They run beside each other before the server
	// takes requests, and again whenever its Store has loaded another state.
	Seeds []func(ctx context.Context) error
	// MadeUp are the ranges of the addresses that the part invents. On a real network they may be anybody's, so none is dialled.
	MadeUp []netip.Prefix
	// Closers are called when the server has closed, to end the idle connections that the part has opened.
	Closers []func()
}

// A Controller is one that runs on the loop of package control.
type Controller struct {
	// Name selects it. A controller that kube-controller-manager has too bears the same name.
	Name string
	// Essential controllers do what the reference's own process does, and cannot be switched off.
	Essential bool
	// OnRequest controllers run only if they are named, or selected through With: "*" does not select them.
	OnRequest bool
	// With names a controller that cannot finish its work without this one, so that selecting it selects both.
	With string
	// Resource is the one whose changes it observes. Empty means all.
	Resource string
	// Releases are those in which it runs. Empty means all.
	Releases release.Span
	// New is called only if the controller is to run. The Env's writes pass admission.
	New func(env control.Env) control.Controller
}

// An Env is what a part is built from. The Engine serves nothing until the parts are joined.
type Env struct {
	*engine.Engine
	// Callouts calls webhooks and extension servers.
	Callouts *callout.Client
	// Selection says which controllers will run.
	Selection Selection
	// RootCA is the PEM by which pods verify the server. It may be empty.
	RootCA []byte
	// Signer signs approved certificate requests. It may be nil.
	Signer *pki.Authority
}

// Join returns the sum of some parts.
func Join(parts ...Part) Part {
	whole := Part{Routes: map[string]http.Handler{}, Connectors: map[string]engine.Connector{}}
	for _, p := range parts {
		whole.Kinds, whole.Plugins = append(whole.Kinds, p.Kinds...), append(whole.Plugins, p.Plugins...)
		whole.Controllers, whole.Seeds = append(whole.Controllers, p.Controllers...), append(whole.Seeds, p.Seeds...)
		whole.Checks, whole.Closers = append(whole.Checks, p.Checks...), append(whole.Closers, p.Closers...)
		whole.MadeUp = append(whole.MadeUp, p.MadeUp...)
		maps.Copy(whole.Routes, p.Routes)
		maps.Copy(whole.Connectors, p.Connectors)
	}
	return whole
}

// In returns the part without the plugins and controllers that a release lacks. The registry chooses among the kinds.
func (p Part) In(r release.Release) Part {
	p.Plugins = release.Select(r, p.Plugins, func(p *admit.Plugin) release.Span { return release.OfPlugin(p.Name) })
	p.Controllers = release.Select(r, p.Controllers, func(c *Controller) release.Span { return c.Releases })
	return p
}

// A Builder is a [kind.Part]: a part that a program names before there is a server to build it for.
type Builder struct {
	// The embedded interface is nil. It provides only the unexported method by which kind.Part is sealed.
	kind.Part

	Build func(env *Env) Part
}

// OnRequest returns a part like p, whose controllers run only if they are named.
func OnRequest(p kind.Part) kind.Part {
	return &Builder{Build: func(env *Env) Part {
		built := Chosen(env, nil, []kind.Part{p})
		for i := range built.Controllers {
			built.Controllers[i].OnRequest = true
		}
		return built
	}}
}

// Chosen returns the kinds and the parts that a program has asked for, with all that the kinds bring.
func Chosen(env *Env, kinds []kind.Kind, more []kind.Part) Part {
	parts, built := []Part{{Kinds: kinds}}, map[kind.Part]bool{}
	build := func(p kind.Part) {
		if b, ok := p.(*Builder); ok && !built[b] {
			parts, built[b] = append(parts, b.Build(env)), true
		}
	}
	for i := range kinds {
		k := &kinds[i]
		for _, named := range k.Plugins {
			parts[0].Plugins = append(parts[0].Plugins, admit.Adapt(named))
		}
		build(k.Part)
	}
	for _, p := range more {
		build(p)
	}
	return Join(parts...)
}
