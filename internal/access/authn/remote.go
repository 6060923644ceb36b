package authn

import (
	"net/http"
	"slices"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/audience"
)

// Webhook returns the webhook at a client configuration's host, with connections of its own.
func Webhook(config *rest.Config, allowedTTL, refusedTTL time.Duration) (auth.Webhook, error) {
	config = rest.CopyConfig(config)
	if config.Proxy == nil && config.Transport == nil {
		config.Proxy = http.ProxyFromEnvironment // keeps the transport out of client-go's global cache
	}
	url, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return auth.Webhook{}, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return auth.Webhook{}, err
	}
	return auth.Webhook{URL: url.String(), Client: &http.Client{Transport: wrapped{transport}}, AllowedTTL: allowedTTL, RefusedTTL: refusedTTL}, nil
}

// Connected is an authenticator or an authorizer that calls another server.
type Connected interface{ CloseIdleConnections() }

// wrapped lets an http.Client close the connections below client-go's wrappers.
type wrapped struct{ http.RoundTripper }

func (w wrapped) CloseIdleConnections() { utilnet.CloseIdleConnectionsFor(w.RoundTripper) }

// Delegate wraps the authenticator of the server in front. That server does not know this one's
// audiences, so a token that should be meant for them is accepted if it is meant for the server in front.
func Delegate(front auth.Authenticator, own []string) auth.Authenticator { return delegate{front, own} }

type delegate struct {
	front auth.Authenticator
	own   []string
}

func (d delegate) Authenticate(r *http.Request) (*auth.User, error) {
	if query := audience.From(r.Context()); query != nil && slices.Equal(query.Wanted, d.own) {
		r = r.WithContext(audience.With(r.Context(), nil))
	}
	return d.front.Authenticate(r)
}

func (d delegate) CloseIdleConnections() {
	if c, ok := d.front.(Connected); ok {
		c.CloseIdleConnections()
	}
}
