// Package rbac is role-based access control: the authorizer, the four kinds with their
// checks against escalation, the aggregation of cluster roles, and the default roles.
package rbac

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	rbacv1 "k8s.io/api/rbac/v1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// An Authorizer decides by the roles and bindings in a store. A change to them is in force when its write returns.
type Authorizer struct {
	// Logger, if not nil, is told at the level Debug of each request that is not allowed.
	Logger *slog.Logger
	// Release decides the wording of a reason.
	Release release.Release

	store    *store.Store
	index    atomic.Pointer[index]
	indexing sync.Mutex // held while the next index is made
}

// NewAuthorizer reads nothing before the first decision.
func NewAuthorizer(s *store.Store) *Authorizer { return &Authorizer{store: s} }

// Authorize allows a request or has no opinion. A replica catches up once before it has none.
func (a *Authorizer) Authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	v := a.view()
	d := v.decide(r)
	if d.Verdict == auth.Allow {
		return d, nil
	}
	if a.store.CatchUp(ctx) != v.snapshot {
		d = a.view().decide(r)
	}
	if d.Verdict != auth.Allow && d.Reason != "" && a.Release.Since(35) {
		d.Reason = "rbac: " + d.Reason
	}
	if d.Verdict != auth.Allow && a.Logger != nil && a.Logger.Enabled(ctx, slog.LevelDebug) {
		a.Logger.DebugContext(ctx, "RBAC: no rule allows the request", "user", r.User.Name, "groups", r.User.Groups, "verb", r.Verb,
			"apiGroup", r.Group, "resource", r.Resource, "subresource", r.Subresource, "namespace", r.Namespace, "name", r.Name, "path", r.Path)
	}
	return d, nil
}

func (v view) decide(r *auth.Request) auth.Decision {
	var buffer [16]*grant
	var missing []error
	for _, g := range v.grantsTo(buffer[:0], &r.User, r.Namespace) {
		entry := v.snapshot.Get(g.role)
		if entry == nil {
			missing = append(missing, g.missingRole())
			continue
		}
		rules := roleOf(entry).rules
		for i := range rules {
			if Allows(&rules[i], r) {
				return auth.Decision{Verdict: auth.Allow, Reason: g.reason}
			}
		}
	}
	if len(missing) > 0 {
		return auth.Decision{Reason: "RBAC: " + utilerrors.NewAggregate(missing).Error()}
	}
	return auth.Decision{}
}

func (v view) grantsTo(dst []*grant, u *auth.User, namespace string) []*grant {
	dst = v.appendGrants(dst, u, "")
	if namespace != "" {
		dst = v.appendGrants(dst, u, namespace)
	}
	return dst
}

func (g *grant) missingRole() error {
	return fmt.Errorf("%s.%s %q not found", strings.ToLower(g.Role.Kind), group, g.Role.Name)
}

// A Held rule is one that a user has. Its lists are shared, and must not be changed.
type Held struct {
	Rule   rbacv1.PolicyRule
	Source Source
}

// Held returns a user's rules in a namespace, beginning with those in the whole cluster, which are all
// if the namespace is empty. The error names the roles that are bound to the user but do not exist.
func (a *Authorizer) Held(u *auth.User, namespace string) ([]Held, error) {
	v := a.view()
	return v.held(v.grantsTo(nil, u, namespace))
}

func (v view) held(grants []*grant) (held []Held, err error) {
	var missing []error
	for _, g := range grants {
		entry := v.snapshot.Get(g.role)
		if entry == nil {
			missing = append(missing, g.missingRole())
			continue
		}
		for _, rule := range roleOf(entry).rules {
			held = append(held, Held{Rule: rule, Source: g.Source})
		}
	}
	return held, utilerrors.NewAggregate(missing)
}

// RulesFor is Held without the sources, after catching up.
func (a *Authorizer) RulesFor(ctx context.Context, u *auth.User, namespace string) ([]rbacv1.PolicyRule, error) {
	if _, err := a.store.Sync(ctx); err != nil {
		return nil, err
	}
	held, err := a.Held(u, namespace)
	rules := make([]rbacv1.PolicyRule, len(held))
	for i := range held {
		rules[i] = held[i].Rule
	}
	return rules, err
}
