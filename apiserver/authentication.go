package apiserver

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/access/authz"
	"github.com/coracle-k8s/coracle/internal/access/serviceaccount"
	"github.com/coracle-k8s/coracle/internal/base/lru"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// delegatedTTL is how long an extension server remembers the answers of the server in front.
const delegatedTTL = 10 * time.Second

// modesBytes bounds the names of the users whose last mode of impersonation is remembered.
const modesBytes = 1 << 20

// authentication finds the user behind each of a server's requests.
type authentication struct {
	chain        authn.Chain
	certificates authn.Certificates
	tokens       *serviceaccount.Tokens
	// lookup is nil unless the trust comes from a server in front.
	lookup *authn.Lookup
	// wantsCertificates says that an authenticator may use a client's certificate.
	wantsCertificates bool
	// engine is asked who may impersonate whom.
	engine *engine.Engine
	// modes has, by user, the mode of the last impersonation that was allowed.
	modes *lru.Cache[string, string]
}

// newAuthentication generates no key and parses nothing.
func newAuthentication(a *Access, e *engine.Engine) (*authentication, error) {
	tokens, err := serviceaccount.New(serviceaccount.Config(a.ServiceAccounts), e)
	if err != nil {
		return nil, err
	}
	n, trust := &authentication{tokens: tokens, engine: e, modes: lru.New[string, string](modesBytes)}, authn.Trust{ClientCAs: a.ClientCAs}
	if a.Proxy != nil {
		if len(a.Proxy.CAs) == 0 {
			return nil, errors.New("the Proxy has no CAs, so it could not be told from other clients")
		}
		trust.Proxies = []auth.Proxy{*a.Proxy}
	}
	n.certificates.SetTrust(trust)

	list := append(slices.Clone(a.Authenticators), &n.certificates, tokens)
	if a.BootstrapTokens {
		list = append(list, authn.BootstrapTokens(e.Store, e.Source.Now))
	}
	n.chain.Authenticators = append(list, a.FallbackAuthenticators...)
	n.chain.Audiences, n.chain.Anonymous = tokens.Audiences, !a.DisableAnonymous
	if slices.Contains(n.chain.Authenticators, nil) {
		return nil, errors.New("an authenticator is nil")
	}
	if err := n.delegate(a.Delegation); err != nil {
		return nil, fmt.Errorf("Delegation.Authentication: %w", err)
	}
	n.wantsCertificates = len(a.ClientCAs)+len(a.Authenticators)+len(a.FallbackAuthenticators) > 0 || a.Proxy != nil || n.lookup != nil
	return n, nil
}

func (n *authentication) delegate(d Delegation) error {
	if d.Authentication == nil {
		return nil
	}
	front, err := authn.Webhook(d.Authentication, delegatedTTL, delegatedTTL)
	if err != nil {
		return err
	}
	front.URL = strings.TrimSuffix(front.URL, "/")
	if !d.SkipLookup {
		n.lookup = &authn.Lookup{URL: front.URL, Client: front.Client, Into: &n.certificates}
	}
	front.URL += "/apis/authentication.k8s.io/v1/tokenreviews"
	n.chain.Authenticators = append(n.chain.Authenticators, authn.Delegate(front.Authenticator(), n.tokens.Audiences))
	return nil
}

// part tells extension servers whom this one trusts, and learns the same from the server in front, if any.
func (n *authentication) part() part.Part {
	p := authn.Publish(n.engine, &n.certificates)
	if n.lookup != nil {
		return part.Join(p, n.lookup.Part())
	}
	return p
}

// SetClientCAs replaces the Config's ClientCAs, for open connections too. The server must have started with some, or it asks no
// client for a certificate. The new ones are added to those that extension servers believe; if that fails, the error says so.
func (s *Server) SetClientCAs(ctx context.Context, cas ...*x509.Certificate) error {
	switch {
	case len(s.config.ClientCAs) == 0:
		return errors.New("apiserver: the server started without ClientCAs")
	case slices.Contains(cas, nil):
		return errors.New("apiserver: a client CA is nil")
	case !s.work.begin():
		return errClosed
	}
	defer s.work.end()
	certificates := &s.authn.certificates
	certificates.SetTrust(authn.Trust{ClientCAs: slices.Clone(cas), Proxies: certificates.Trust().Proxies})
	if err := authn.Republish(ctx, s.engine, certificates); err != nil {
		return fmt.Errorf("apiserver: the client CAs are in force, but extension servers were not told: %w", err)
	}
	return nil
}

// unauthorized is the 401. Its text has the cause, for the log; its Status does not.
type unauthorized struct {
	*apierrors.StatusError
	cause error
}

func (u unauthorized) Error() string { return "Unauthorized: " + u.cause.Error() }

// authenticate returns the user behind a request, and the user as whom it acts, which differs
// under impersonation. Errors are API errors.
func (n *authentication) authenticate(r *http.Request, what *auth.Request) (real, acting auth.User, err error) {
	if real, err = n.chain.Authenticate(r); err != nil {
		return real, real, unauthorized{apierrors.NewUnauthorized("Unauthorized"), err}
	}
	ways, err := authn.Impersonation(n.engine.Release, r.Header, &real, what)
	if err != nil && !apierrors.IsBadRequest(err) {
		err = authz.Failure{Err: err}
	}
	if len(ways) == 0 {
		return real, real, err
	}
	acting, err = n.impersonate(r.Context(), real, ways)
	return real, acting, err
}

// impersonate takes the first way that is allowed. If none is, it returns the refusal of the mode
// that the user last succeeded with, as the reference does, or else that of the first way.
func (n *authentication) impersonate(ctx context.Context, real auth.User, ways []authn.Way) (_ auth.User, err error) {
	usual, known := n.modes.Get(real.Name)
	for _, way := range ways {
		refusal := n.require(ctx, way.Needs)
		if refusal == nil {
			n.modes.Set(real.Name, way.Mode, len(real.Name)+len(way.Mode)+64)
			return way.Acting, nil
		}
		if err == nil || known && way.Mode == usual {
			err = refusal
		}
	}
	return real, err
}

// require returns the refusal of the first need that is not allowed.
func (n *authentication) require(ctx context.Context, needs []authn.Need) error {
	for _, need := range needs {
		if need.Refusal != "" {
			return authz.Forbidden(&need.Request, need.Refusal)
		}
		if d, _ := n.engine.Authorizer.Authorize(ctx, &need.Request); d.Verdict != auth.Allow {
			return authz.Forbidden(&need.Request, d.Reason)
		}
	}
	return nil
}

// configureTLS asks for client certificates if an authenticator can use them. The handshake
// accepts any, so that a bad one is answered with a 401 that a client can show.
func (n *authentication) configureTLS(c *tls.Config) {
	if n.wantsCertificates && c.ClientAuth == tls.NoClientCert {
		c.ClientAuth = tls.RequestClientCert
	}
}
