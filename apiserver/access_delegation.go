package apiserver

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/access/authz"
)

// delegatedTTL is how long an extension server remembers the answers of the server in front.
const delegatedTTL = 10 * time.Second

func (g *gate) delegateAuthentication(d Delegation) error {
	if d.Authentication == nil {
		return nil
	}
	front, err := authn.Webhook(d.Authentication, delegatedTTL, delegatedTTL)
	if err != nil {
		return fmt.Errorf("Delegation.Authentication: %w", err)
	}
	front.URL = strings.TrimSuffix(front.URL, "/")
	if !d.SkipLookup {
		g.lookup = &authn.Lookup{URL: front.URL, Client: front.Client, Own: g.trust, Into: &g.certificates}
	}
	front.URL += "/apis/authentication.k8s.io/v1/tokenreviews"
	g.authenticators.Authenticators = append(g.authenticators.Authenticators, authn.Delegate(front.Authenticator(), g.tokens.Audiences))
	return nil
}

func (g *gate) delegateAuthorization(config *rest.Config) error {
	front, err := authn.Webhook(config, delegatedTTL, delegatedTTL)
	if err != nil {
		return fmt.Errorf("Delegation.Authorization: %w", err)
	}
	front.URL = strings.TrimSuffix(front.URL, "/") + "/apis/authorization.k8s.io/v1/subjectaccessreviews"
	g.authorizers = append(g.authorizers, authz.Paths{"/healthz", "/livez", "/readyz"}, front.Authorizer())
	return nil
}

// startLookup reads whom the server in front trusts, and keeps that fresh until the gate closes.
func (g *gate) startLookup(ctx context.Context) error {
	if g.lookup == nil {
		return nil
	}
	if err := g.lookup.Refresh(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { g.lookup.Run(ctx) })
	g.stopLookup = func() {
		cancel()
		running.Wait()
	}
	return nil
}
