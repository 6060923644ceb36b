package oidc

import (
	"errors"
	"net/http"
	"time"

	"golang.org/x/time/rate"
)

// keyClient returns the client that fetches the provider's keys. go-oidc fetches them for each token
// that it cannot verify, which anyone can send. This client allows two fetches, and then one in ten seconds.
func keyClient(client http.Client) *http.Client {
	if client.Transport == nil {
		client.Transport = http.DefaultTransport
	}
	client.Transport = limitedTransport{client.Transport, rate.NewLimiter(rate.Every(10*time.Second), 2)}
	return &client
}

type limitedTransport struct {
	next    http.RoundTripper
	limiter *rate.Limiter
}

func (t limitedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	isRedirect := r.Response != nil
	if !isRedirect && !t.limiter.Allow() {
		return nil, errors.New("no known key has signed the token, and the keys were fetched a moment ago")
	}
	return t.next.RoundTrip(r)
}
