package rbac

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/follow"
	"github.com/coracle-k8s/coracle/internal/store"
	"github.com/coracle-k8s/coracle/storage"
)

// maxRounds bounds the work for one write, while others write roles too or a webhook undoes the changes.
const maxRounds = 4

// An Aggregator gives each ClusterRole with an aggregation rule the rules of the roles that it selects.
// It does so before the write of a role is answered; Run makes up for writes that failed, and for restarts.
type Aggregator struct {
	Store  *store.Store
	Client admission.Client
	// Enabled is false while the controller is switched off.
	Enabled atomic.Bool

	settled atomic.Int64 // the roles' Changed when there was last nothing to do
}

// aggregating marks the context of the aggregator's own writes.
type aggregating struct{}

// Run keeps the roles aggregated until ctx ends.
func (a *Aggregator) Run(ctx context.Context) {
	a.Enabled.Store(true)
	follow.Each(ctx, a.Store, clusterRoles, func(ctx context.Context, _ store.Change) error { return a.settle(ctx) })
}

func (a *Aggregator) afterWrite(ctx context.Context, r *kind.Request) {
	if a.Enabled.Load() && !r.DryRun && ctx.Value(aggregating{}) == nil {
		_ = a.settle(ctx) // Run tries again
	}
}

func (a *Aggregator) settle(ctx context.Context) error {
	ctx = context.WithValue(ctx, aggregating{}, true)
	for range maxRounds {
		snapshot := a.Store.Snapshot()
		if a.settled.Load() == snapshot.Changed(clusterRoles) {
			return nil
		}
		var errs []error
		for name := range stale(snapshot) {
			errs = append(errs, a.update(ctx, name))
		}
		if len(errs) == 0 {
			a.settled.Store(snapshot.Changed(clusterRoles))
			return nil
		}
		if err := errors.Join(errs...); err != nil {
			return err
		}
	}
	return errors.New("rbac: the aggregated roles have not settled")
}

func (a *Aggregator) update(ctx context.Context, name string) error {
	ref := admission.Ref{Group: group, Version: "v1", Resource: "clusterroles", Name: name}
	_, err := a.Client.Update(ctx, ref, func(object map[string]any) error {
		// Gathered afresh, so that a slow write cannot bring back a rule that has gone since.
		if rules, ok := stale(a.Store.Snapshot())[name]; ok && object["aggregationRule"] != nil {
			object["rules"] = rulesValue(rules)
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// stale returns the rules that roles should have, for those that have others.
func stale(s *store.Snapshot) map[string][]rbacv1.PolicyRule {
	all := slices.Collect(s.Range(clusterRoles, "", storage.Key{}))
	wanted := map[string][]rbacv1.PolicyRule{}
	for _, e := range all {
		if !aggregates(e) {
			continue
		}
		g := gathering{all: all, visited: map[*store.Entry]bool{e: true}, seen: map[string]bool{}}
		if g.gather(e); !slices.Equal(g.keys, roleOf(e).keys) {
			wanted[e.Key.Name] = g.rules
		}
	}
	return wanted
}

func aggregates(e *store.Entry) bool {
	return bytes.Contains(e.Data, []byte(`"aggregationRule"`)) && len(roleOf(e).selectors) > 0
}

// A gathering collects the rules for one role. It looks through other aggregated roles to their sources
// instead of taking their rules, so that one round is enough, and roles that select each other settle.
type gathering struct {
	all     []*store.Entry
	visited map[*store.Entry]bool
	seen    map[string]bool
	keys    []string
	rules   []rbacv1.PolicyRule
}

func (g *gathering) gather(into *store.Entry) {
	for _, selector := range roleOf(into).selectors {
		for _, e := range g.all {
			if !selector.Matches(e.Labels()) || g.visited[e] {
				continue
			}
			if g.visited[e] = true; aggregates(e) {
				g.gather(e)
			} else {
				g.add(roleOf(e))
			}
		}
	}
}

func (g *gathering) add(r *role) {
	for i, key := range r.keys {
		if !g.seen[key] {
			g.seen[key] = true
			g.keys, g.rules = append(g.keys, key), append(g.rules, r.rules[i])
		}
	}
}
