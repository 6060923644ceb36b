package apiserver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/access/authz"
	"github.com/coracle-k8s/coracle/internal/access/rbac"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// authorization decides what a server's users may do.
type authorization struct {
	chain authz.Chain
	rbac  *rbac.Authorizer
	// observe is Config.OnDecision, and may be nil.
	observe func(r *auth.Request, d auth.Decision)
}

func newAuthorization(c *Config, s *store.Store, r release.Release) (*authorization, error) {
	z := &authorization{chain: slices.Clone(c.Authorizers), rbac: rbac.NewAuthorizer(s), observe: c.OnDecision}
	z.rbac.Logger, z.rbac.Release = c.Logger, r
	if config := c.Delegation.Authorization; config != nil {
		front, err := authn.Webhook(config, delegatedTTL, delegatedTTL)
		if err != nil {
			return nil, fmt.Errorf("Delegation.Authorization: %w", err)
		}
		front.URL = strings.TrimSuffix(front.URL, "/") + "/apis/authorization.k8s.io/v1/subjectaccessreviews"
		z.chain = append(z.chain, authz.Paths{"/healthz", "/livez", "/readyz"}, front.Authorizer())
	} else if !c.DisableRBAC {
		z.chain = append(z.chain, z.rbac)
	}
	z.chain = append(z.chain, c.FallbackAuthorizers...)
	if slices.Contains(z.chain, nil) {
		return nil, errors.New("an authorizer is nil")
	}
	for i, a := range z.chain {
		if build, ok := a.(authz.Builder); ok {
			z.chain[i] = build(s, r)
		}
	}
	return z, nil
}

// Authorize returns the bare decision of the authorizers.
func (z *authorization) Authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	d, err := z.chain.Authorize(ctx, r)
	if z.observe != nil {
		z.observe(r, d)
	}
	return d, err
}

// check is Authorize that returns the reference's error unless the request is allowed.
func (z *authorization) check(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	switch d, err := z.Authorize(ctx, r); {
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

// require is check for a caller that needs no decision.
func (z *authorization) require(ctx context.Context, r *auth.Request) error {
	_, err := z.check(ctx, r)
	return err
}
