// Package authn finds the user behind a request: it asks the authenticators in
// turn, and holds those that need a server's connections or objects.
package authn

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/audience"
)

var errInvalidToken = errors.New("invalid bearer token")

// A Chain is the authenticators of a server.
type Chain struct {
	// Issued and then Authenticators are asked, until one knows the user.
	Issued         Issued
	Authenticators []auth.Authenticator
	// Audiences are the server's own. If there are none, audiences are not checked.
	Audiences []string
	// Anonymous lets in a request without credentials, as system:anonymous.
	Anonymous bool
}

// Authenticate returns the user behind a request. A credential that no
// authenticator accepts is an error, which is for the log and not for the client.
func (c *Chain) Authenticate(r *http.Request) (auth.User, error) {
	token := auth.BearerToken(r)
	if u := c.Issued.find(token); u != nil {
		return *u, nil
	}
	var query *audience.Query
	if token != "" {
		query = &audience.Query{Wanted: c.Audiences}
		r = r.WithContext(audience.With(r.Context(), query))
	}
	u, errs := c.ask(r, query)
	switch {
	case u != nil:
		return authenticated(*u), nil
	case token != "":
		return auth.User{}, invalidToken(errs)
	case len(errs) > 0:
		return auth.User{}, utilerrors.NewAggregate(errs)
	case !c.Anonymous:
		return auth.User{}, errors.New("the request has no credential")
	}
	return auth.User{Name: Anonymous, Groups: []string{Unauthenticated}}, nil
}

// Review returns the user of a token that is meant for one of the wanted
// audiences, or else for the server, and the audiences that it is meant for.
func (c *Chain) Review(ctx context.Context, token string, wanted []string) (auth.User, []string, error) {
	query := &audience.Query{Wanted: wanted}
	if len(wanted) == 0 {
		query.Wanted = c.Audiences
	}
	if u := c.Issued.find(token); u != nil && c.grant(query) {
		return *u, query.Granted, nil
	}
	r := &http.Request{Method: http.MethodGet, URL: &url.URL{}, Header: http.Header{"Authorization": {"Bearer " + token}}}
	u, errs := c.ask(r.WithContext(audience.With(ctx, query)), query)
	if u == nil {
		return auth.User{}, nil, invalidToken(errs)
	}
	return authenticated(*u), query.Granted, nil
}

func (c *Chain) ask(r *http.Request, query *audience.Query) (_ *auth.User, errs []error) {
	for _, a := range c.Authenticators {
		switch u, err := a.Authenticate(r); {
		case err != nil:
			errs = append(errs, err)
		case u == nil:
		case u.Name == "":
			errs = append(errs, errors.New("an authenticator returned a user without a name"))
		case query == nil || c.grant(query):
			return u, nil
		}
		if query != nil {
			query.Granted = nil
		}
	}
	return nil, errs
}

// grant reports whether a token is meant for a wanted audience. If its authenticator named none, it is meant for the server's own.
func (c *Chain) grant(query *audience.Query) bool {
	if query.Granted == nil {
		query.Granted = audience.Common(query.Wanted, c.Audiences)
	}
	return len(query.Granted) > 0 || len(query.Wanted) == 0
}

func invalidToken(errs []error) error {
	return utilerrors.NewAggregate(append([]error{errInvalidToken}, errs...))
}
