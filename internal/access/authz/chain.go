// Package authz asks a server's authorizers in turn, and words their refusals.
package authz

import (
	"context"
	"errors"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A Chain is the authorizers of a server. The group system:masters passes them all.
type Chain []auth.Authorizer

// Authorize returns the first verdict. An authorizer that fails cannot allow, though a later one can.
func (c Chain) Authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	if slices.Contains(r.User.Groups, authn.Masters) {
		return auth.Decision{Verdict: auth.Allow}, nil
	}
	var reasons []string
	var errs []error
	for _, a := range c {
		d, err := a.Authorize(ctx, r)
		if d.Verdict == auth.Deny || d.Verdict == auth.Allow && err == nil {
			return d, err
		}
		if err != nil {
			errs = append(errs, err)
		} else if d.Reason != "" {
			reasons = append(reasons, d.Reason)
		}
	}
	d := auth.Decision{Reason: strings.Join(reasons, "\n")}
	if len(errs) == 1 {
		return d, errs[0]
	}
	return d, utilerrors.NewAggregate(errs)
}

// A RuleLister is an authorizer that can say all that it allows a user in a namespace.
// Beside an error it returns the rules that it did find.
type RuleLister interface {
	RulesFor(ctx context.Context, u *auth.User, namespace string) ([]rbacv1.PolicyRule, error)
}

// Unlisted is the error of an authorizer, named by the value, that cannot say what it allows a user.
type Unlisted string

func (u Unlisted) Error() string {
	return string(u) + " authorizer does not support user rule resolution"
}

// Rules returns what the authorizers allow a user in a namespace, and whether each of them could say.
func (c Chain) Rules(ctx context.Context, u *auth.User, namespace string) (rules []rbacv1.PolicyRule, complete bool, err error) {
	complete = true
	var errs []error
	for _, a := range c {
		var more []rbacv1.PolicyRule
		var err error = Unlisted("webhook")
		if lister, ok := a.(RuleLister); ok {
			more, err = lister.RulesFor(ctx, u, namespace)
		}
		rules, errs = append(rules, more...), append(errs, err)
		complete = complete && !errors.As(err, new(Unlisted))
	}
	return rules, complete, utilerrors.NewAggregate(errs)
}

// A Builder stands in a server's configuration for an authorizer that needs the server's Store and release.
type Builder func(s *store.Store, r release.Release) auth.Authorizer

// Authorize fails: a server asks what the Builder returns.
func (Builder) Authorize(context.Context, *auth.Request) (auth.Decision, error) {
	return auth.Decision{}, errors.New("this authorizer works only as an item of a server's Authorizers or FallbackAuthorizers")
}

// Paths allows anyone to request these paths.
type Paths []string

// Authorize implements [auth.Authorizer].
func (p Paths) Authorize(_ context.Context, r *auth.Request) (auth.Decision, error) {
	if r.Resource == "" && slices.Contains(p, r.Path) {
		return auth.Decision{Verdict: auth.Allow}, nil
	}
	return auth.Decision{}, nil
}
