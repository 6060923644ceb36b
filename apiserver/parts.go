package apiserver

import (
	"fmt"
	"maps"
	"slices"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/access/certificates"
	"github.com/coracle-k8s/coracle/internal/access/rbac"
	"github.com/coracle-k8s/coracle/internal/access/reviews"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/controllers/account"
	"github.com/coracle-k8s/coracle/internal/controllers/expiry"
	"github.com/coracle-k8s/coracle/internal/controllers/gc"
	"github.com/coracle-k8s/coracle/internal/controllers/namespace"
	"github.com/coracle-k8s/coracle/internal/controllers/seed"
	"github.com/coracle-k8s/coracle/internal/controllers/storagemigration"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/upgrade"
	"github.com/coracle-k8s/coracle/internal/kinds/core"
	"github.com/coracle-k8s/coracle/internal/kinds/crd"
	namespaceplugins "github.com/coracle-k8s/coracle/internal/plugins/namespace"
	"github.com/coracle-k8s/coracle/internal/plugins/policy"
	"github.com/coracle-k8s/coracle/internal/plugins/quota"
	"github.com/coracle-k8s/coracle/internal/plugins/webhook"
	"github.com/coracle-k8s/coracle/internal/serve/fairness"
	"github.com/coracle-k8s/coracle/internal/serve/health"
	"github.com/coracle-k8s/coracle/internal/serve/metrics"
)

// parts lists all that a server is made of. To add a package's kinds, plugins, controllers or routes, add a line.
func (s *Server) parts(env *part.Env) part.Part {
	c := &s.config
	whole := part.Join(
		core.Part(s.authn.tokens.Subresource()),
		s.authn.part(),
		s.authn.tokens.Part(),
		part.Part{Kinds: reviews.Kinds(&s.authn.chain, s.authz.chain)},
		certificates.Part(env),
		rbac.Part(env, s.authz.rbac),
		webhook.Part(webhook.Options{
			Env: env, OnRejection: s.metrics.Rejected,
			MutatingCredentials: c.credentialsFor(true), ValidatingCredentials: c.credentialsFor(false),
		}),
		policy.Part(env),
		s.fairness.Part(env),
		health.Part(s.store.Health),
		part.Part{Routes: s.ownPaths()},
		part.Part{Closers: slices.Concat(closersOf(s.authn.chain.Authenticators), closersOf(s.authz.chain), []func(){s.callouts.Close})},
		crd.Part(env, crd.Options{Conversions: maps.Clone(c.Conversions), Plain: c.V1beta1CRDs}),
		s.aggregator.Part(),
		namespaceplugins.Part(env),
		quota.Part(env),
		gc.Part(c.Delegation.Authentication != nil || c.Delegation.Authorization != nil),
		namespace.Part(s.emptyRemote),
		account.Part(),
		upgrade.Part(env),
		storagemigration.Part(env),
		part.Chosen(env, c.Kinds, c.Parts),
	)
	return part.Join(whole, expiry.Part(whole.Kinds)).In(env.Release)
}

// assemble joins the parts to the engine, and puts the front before it.
func (s *Server) assemble() (whole part.Part, err error) {
	c, e := &s.config, s.engine
	if s.authn, err = newAuthentication(&c.Access, e); err != nil {
		return whole, err
	}
	if s.authz, err = newAuthorization(c, s.store, e.Release); err != nil {
		return whole, err
	}
	if s.callouts, err = newCallouts(c.Outbound, s.store, s.endpointOf); err != nil {
		return whole, err
	}
	var signer *pki.Authority
	if c.ClientSigner != nil {
		if signer, err = pki.NewAuthority(c.ClientSigner, c.SigningDuration); err != nil {
			return whole, err
		}
	}
	e.Authorizer, e.Require = s.authz, s.authz.require
	s.fairness = fairness.New(s.store, c.Limits.Reads, c.Limits.Writes)
	s.metrics, s.aggregator = &metrics.Metrics{Store: s.store, Fairness: s.fairness}, s.newAggregator()

	whole = s.parts(&part.Env{Engine: e, Callouts: s.callouts, Selection: c.Controllers, RootCA: c.ServiceAccounts.RootCA, Signer: signer})
	registry.SwitchOff(whole.Kinds, c.DisableAPI)
	if err := e.Registry.Declare(whole.Kinds, s.store.Snapshot().Revision()); err != nil {
		return whole, err
	}
	e.Connectors = whole.Connectors
	for _, check := range whole.Checks {
		if err := check(); err != nil {
			return whole, err
		}
	}
	if e.Admission, err = s.admission(whole.Plugins); err != nil {
		return whole, err
	}
	s.handler, err = s.front(whole.Routes)
	return whole, err
}

// admission puts the embedder's plugins before those of the parts.
func (s *Server) admission(ofParts []admit.Plugin) (admit.Chain, error) {
	var plugins []admit.Plugin
	for i, p := range s.config.Admission {
		if p == nil {
			return nil, fmt.Errorf("admission plugin %d is nil", i)
		}
		plugins = append(plugins, admit.Adapt(admission.Named{Plugin: p}))
	}
	return admit.New(append(plugins, ofParts...), s.engine.Release.PluginOrder(), s.acting(s.config.EnablePlugins), s.acting(s.config.DisablePlugins))
}

// start writes the objects that the parts need, and runs their controllers.
func (s *Server) start(whole part.Part) error {
	seeds := seed.New(s.engine, whole.Seeds)
	controllers, err := part.Selection(s.config.Controllers).Choose(append(whole.Controllers, seeds.Controller()))
	if err != nil {
		return err
	}
	if err := seeds.Start(s.ctx); err != nil {
		return fmt.Errorf("writing the first objects: %w", err)
	}
	for _, c := range controllers {
		env := control.NewEnv(s.engine, c.Name, engine.Admitted)
		s.work.run(func() { control.Run(s.ctx, env, c.Resource, c.New(env)) })
	}
	return nil
}

// closersOf returns the methods by which authenticators or authorizers end their connections, as package auth describes.
func closersOf[T any](all []T) (closers []func()) {
	for _, one := range all {
		if c, ok := any(one).(authn.Connected); ok {
			closers = append(closers, c.CloseIdleConnections)
		}
	}
	return closers
}
