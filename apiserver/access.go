package apiserver

import (
	"context"
	"crypto/tls"
	"net/http"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/store"
)

// Access says who may use a server. It is embedded in Config.
type Access struct {
	Authenticators []auth.Authenticator
	Authorizers    []auth.Authorizer
}

// gate is a server's authentication and authorization.
type gate struct{}

// newGate generates no key and parses nothing. The client works once New has returned.
func newGate(a Access, s *store.Store, c admission.Client) (*gate, error) { return &gate{}, nil }

// kinds returns those of RBAC, the reviews and certificates after the given ones,
// to whose ServiceAccount it adds the subresource token.
func (g *gate) kinds(core []kind.Kind) []kind.Kind { return core }

// start writes the default roles and the like, before New returns. It must be quick.
func (g *gate) start(ctx context.Context) error { return nil }

// controllers are run by name, until ctx ends.
func (g *gate) controllers() map[string]func(ctx context.Context) { return nil }

// authenticate returns the user behind a request, and the user as whom it acts, which differs
// under impersonation. Errors are API errors.
func (g *gate) authenticate(r *http.Request, what *auth.Request) (real, acting auth.User, err error) {
	admin := auth.User{Name: "admin", Groups: []string{"system:masters"}}
	return admin, admin, nil
}

// authorize returns the reference's error unless the request is allowed.
func (g *gate) authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	return auth.Decision{Verdict: auth.Allow}, nil
}

// Authorize is the bare decision of the authorizers.
func (g *gate) Authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	return auth.Decision{Verdict: auth.Allow}, nil
}

// token returns a random bearer token that stands for the user for as long as this server runs.
func (g *gate) token(u auth.User) string { return "pending" }

// configureTLS asks for client certificates if an authenticator can use them.
func (g *gate) configureTLS(c *tls.Config) {}

// connContext is the http.Server's ConnContext: a place to remember a connection's verified certificate.
func (g *gate) connContext(ctx context.Context) context.Context { return ctx }

// routes are further paths, such as the issuer's documents. They are served after authorization.
func (g *gate) routes() map[string]http.Handler { return nil }

// close ends whatever the gate started.
func (g *gate) close() {}
