package apiserver

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/access/authz"
	"github.com/coracle-k8s/coracle/internal/access/certificates"
	"github.com/coracle-k8s/coracle/internal/access/rbac"
	"github.com/coracle-k8s/coracle/internal/access/reviews"
	"github.com/coracle-k8s/coracle/internal/access/serviceaccount"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The gate's controllers have the names of kube-controller-manager's.
const (
	aggregationController = "clusterrole-aggregation"
	tokenController       = "serviceaccount-token"
	signingController     = "csrsigning"
)

// gate is a server's authentication and authorization.
type gate struct {
	store  *store.Store
	client admission.Client

	authenticators authn.Chain
	trust          authn.Trust
	certificates   authn.Certificates
	tokens         *serviceaccount.Tokens
	lookup         *authn.Lookup // nil unless the trust comes from a server in front
	stopLookup     func()
	wantsPeers     bool // whether to ask for client certificates

	authorizers authz.Chain
	rbac        *rbac.Authorizer
	aggregator  rbac.Aggregator
	signer      certificates.Signer
}

// newGate generates no key and parses nothing. The client works once New has returned.
func newGate(a Access, s *store.Store, c admission.Client) (g *gate, err error) {
	g = &gate{
		store: s, client: c, rbac: rbac.NewAuthorizer(s),
		aggregator: rbac.Aggregator{Store: s, Client: c}, signer: certificates.Signer{Store: s, Client: c},
	}
	if g.tokens, err = serviceaccount.New(serviceaccount.Config(a.ServiceAccounts), s); err != nil {
		return nil, err
	}
	if a.ClientSigner != nil {
		if g.signer.CA, err = certificates.NewAuthority(a.ClientSigner); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(g.setAuthenticators(&a), g.setAuthorizers(&a)); err != nil {
		return nil, err
	}
	return g, nil
}

func (g *gate) setAuthenticators(a *Access) error {
	g.trust.ClientCAs = a.ClientCAs
	if a.Proxy != nil {
		if len(a.Proxy.CAs) == 0 {
			return errors.New("the Proxy has no CAs, so it could not be told from other clients")
		}
		g.trust.Proxies = []auth.Proxy{*a.Proxy}
	}
	g.certificates.SetTrust(g.trust)

	list := append(slices.Clone(a.Authenticators), &g.certificates, g.tokens)
	if a.BootstrapTokens {
		list = append(list, authn.BootstrapTokens(g.store))
	}
	g.authenticators.Authenticators = append(list, a.FallbackAuthenticators...)
	g.authenticators.Audiences, g.authenticators.Anonymous = g.tokens.Audiences, !a.DisableAnonymous
	if slices.Contains(g.authenticators.Authenticators, nil) {
		return errors.New("an authenticator is nil")
	}
	err := g.delegateAuthentication(a.Delegation)
	g.wantsPeers = len(a.ClientCAs)+len(a.Authenticators)+len(a.FallbackAuthenticators) > 0 || a.Proxy != nil || g.lookup != nil
	return err
}

func (g *gate) setAuthorizers(a *Access) error {
	g.authorizers = slices.Clone(a.Authorizers)
	if front := a.Delegation.Authorization; front != nil {
		if err := g.delegateAuthorization(front); err != nil {
			return err
		}
	} else if !a.DisableRBAC {
		g.authorizers = append(g.authorizers, g.rbac)
	}
	if g.authorizers = append(g.authorizers, a.FallbackAuthorizers...); slices.Contains(g.authorizers, nil) {
		return errors.New("an authorizer is nil")
	}
	return nil
}

// kinds returns those of RBAC, the reviews and certificates after the given ones,
// to whose ServiceAccount it adds the subresource token.
func (g *gate) kinds(core []kind.Kind) []kind.Kind {
	all := slices.Concat(core, reviews.Kinds(&g.authenticators, g.authorizers),
		[]kind.Kind{certificates.Kind(&g.signer)}, rbac.Kinds(g.rbac, &g.aggregator))
	for i := range core {
		if k := &all[i]; k.Group == "" && k.Name == "ServiceAccount" {
			k.Versions = slices.Clone(k.Versions)
			k.Versions[0].Subresources = append(slices.Clip(k.Versions[0].Subresources), g.tokens.Subresource())
		}
	}
	return all
}

// start writes what is the same on every server: the default roles. It is nearly free when they are there.
func (g *gate) start(ctx context.Context) error { return rbac.Reconcile(ctx, g.store) }

// publish tells extension servers whom this one trusts, and learns the same from the server in front, if any.
func (g *gate) publish(ctx context.Context) error {
	if err := g.startLookup(ctx); err != nil {
		return err
	}
	return authn.Publish(ctx, g.store, g.trust)
}

// controllers are run by name, until ctx ends.
func (g *gate) controllers() map[string]func(ctx context.Context) {
	return map[string]func(context.Context){
		aggregationController: g.aggregator.Run,
		tokenController:       func(ctx context.Context) { g.tokens.RunSecrets(ctx, g.client) },
		signingController: func(ctx context.Context) {
			if g.signer.CA != nil {
				g.signer.Run(ctx)
			}
		},
	}
}

// enable announces that a controller will run, so that the part of its work
// that is done within a write does not wait for its goroutine to begin.
func (g *gate) enable(controller string) {
	switch controller {
	case aggregationController:
		g.aggregator.Enabled.Store(true)
	case signingController:
		g.signer.Enabled.Store(g.signer.CA != nil)
	}
}

// unauthorized is the 401. Its text has the cause, for the log; its Status does not.
type unauthorized struct {
	*apierrors.StatusError
	cause error
}

func (u unauthorized) Error() string { return "Unauthorized: " + u.cause.Error() }

// authenticate returns the user behind a request, and the user as whom it acts, which differs
// under impersonation. Errors are API errors.
func (g *gate) authenticate(r *http.Request, _ *auth.Request) (real, acting auth.User, err error) {
	if real, err = g.authenticators.Authenticate(r); err != nil {
		return real, real, unauthorized{apierrors.NewUnauthorized("Unauthorized"), err}
	}
	acting, needs, err := authn.Impersonation(r.Header, &real)
	if err != nil {
		return real, real, authz.Failure{Err: err}
	}
	if len(needs) == 0 {
		return real, real, nil
	}
	for i := range needs {
		if d, _ := g.client.Authorize(r.Context(), &needs[i]); d.Verdict != auth.Allow {
			return real, real, authz.Forbidden(&needs[i], d.Reason)
		}
	}
	return real, acting, nil
}

// authorize returns the reference's error unless the request is allowed.
func (g *gate) authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	switch d, err := g.Authorize(ctx, r); {
	case d.Verdict == auth.Allow:
		return d, nil
	case err == nil:
		return d, authz.Forbidden(r, d.Reason)
	case errors.Is(err, storage.ErrUnavailable), errors.Is(err, storage.ErrClosed), errors.Is(err, context.DeadlineExceeded):
		return d, err
	default:
		return d, authz.Failure{Err: err}
	}
}

// Authorize is the bare decision of the authorizers.
func (g *gate) Authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	return g.authorizers.Authorize(ctx, r)
}

// token returns a random bearer token that stands for the user for as long as this server runs.
func (g *gate) token(u auth.User) string { return g.authenticators.Issued.Issue(u) }

// configureTLS asks for client certificates if an authenticator can use them. The handshake
// accepts any, so that a bad one is answered with a 401 that a client can show.
func (g *gate) configureTLS(c *tls.Config) {
	if g.wantsPeers && c.ClientAuth == tls.NoClientCert {
		c.ClientAuth = tls.RequestClientCert
	}
}

// connContext is the http.Server's ConnContext: a place to remember a connection's verified certificate.
func (g *gate) connContext(ctx context.Context) context.Context { return authn.WithConnection(ctx) }

// routes are further paths, such as the issuer's documents. They are served after authorization.
func (g *gate) routes() map[string]http.Handler { return g.tokens.Routes() }

// close ends whatever the gate started.
func (g *gate) close() {
	if g.stopLookup != nil {
		g.stopLookup()
	}
	closeIdle(g.authenticators.Authenticators)
	closeIdle(g.authorizers)
}

// closeIdle closes the connections of those parts that call other servers.
func closeIdle[T any](parts []T) {
	for _, part := range parts {
		if c, ok := any(part).(interface{ CloseIdleConnections() }); ok {
			c.CloseIdleConnections()
		}
	}
}
