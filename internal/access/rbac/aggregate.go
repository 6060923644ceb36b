package rbac

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/follow"
	"github.com/coracle-k8s/coracle/internal/state/store"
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

	settled atomic.Pointer[settlement]
}

// A settlement is the latest state in which there was nothing to do.
type settlement struct {
	changed   int64
	selectors []labels.Selector // of all aggregated roles
}

// aggregating marks the context of the aggregator's own writes.
type aggregating struct{}

// Run keeps the roles aggregated until ctx ends.
func (a *Aggregator) Run(ctx context.Context) {
	a.Enabled.Store(true)
	follow.Each(ctx, a.Store, clusterRoles, func(ctx context.Context, change store.Change) error {
		for _, e := range []*store.Entry{change.Before, change.After} {
			if e != nil && (aggregates(e) || a.selected(e.Labels())) {
				return a.settle(ctx)
			}
		}
		return nil
	})
}

func (a *Aggregator) afterWrite(ctx context.Context, r *kind.Request) {
	if !a.Enabled.Load() || r.DryRun || ctx.Value(aggregating{}) != nil {
		return
	}
	for _, object := range []kind.Object{r.OldObject, r.Object} {
		set := labels.Set{}
		for key, value := range jsonx.Map(object, "metadata", "labels") {
			set[key], _ = value.(string)
		}
		if object["aggregationRule"] != nil || a.selected(set) {
			_ = a.settle(ctx) // Run tries again
			return
		}
	}
}

// selected reports whether a role with these labels may be part of another. It spares the writes of other roles a scan.
func (a *Aggregator) selected(l labels.Labels) bool {
	last := a.settled.Load()
	return last == nil || slices.ContainsFunc(last.selectors, func(s labels.Selector) bool { return s.Matches(l) })
}

func (a *Aggregator) settle(ctx context.Context) error {
	ctx = context.WithValue(ctx, aggregating{}, true)
	for range maxRounds {
		last, snapshot := a.settled.Load(), a.Store.Snapshot()
		if last != nil && last.changed == snapshot.Changed(clusterRoles) {
			return nil
		}
		all := slices.Collect(snapshot.Range(clusterRoles, "", storage.Key{}))
		next := &settlement{changed: snapshot.Changed(clusterRoles)}
		var errs []error
		for _, e := range all {
			if aggregates(e) {
				next.selectors = append(next.selectors, roleOf(e).selectors...)
				if !slices.Equal(gather(all, e).keys, roleOf(e).keys) {
					errs = append(errs, a.update(ctx, e.Key))
				}
			}
		}
		if len(errs) == 0 {
			a.record(next)
			return nil
		}
		if err := errors.Join(errs...); err != nil {
			return err
		}
	}
	return errors.New("rbac: the aggregated roles have not settled")
}

func (a *Aggregator) record(next *settlement) {
	for {
		last := a.settled.Load()
		if last != nil && last.changed >= next.changed || a.settled.CompareAndSwap(last, next) {
			return
		}
	}
}

func (a *Aggregator) update(ctx context.Context, key storage.Key) error {
	ref := admission.Ref{Group: group, Version: "v1", Resource: "clusterroles", Name: key.Name}
	_, err := a.Client.Update(ctx, ref, func(object map[string]any) error {
		// Gathered afresh, so that a slow write cannot bring back a rule that has gone since.
		snapshot := a.Store.Snapshot()
		if e := snapshot.Get(key); e != nil && aggregates(e) {
			object["rules"] = rulesValue(gather(slices.Collect(snapshot.Range(clusterRoles, "", storage.Key{})), e).rules)
		}
		return nil
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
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

func gather(all []*store.Entry, into *store.Entry) *gathering {
	g := &gathering{all: all, visited: map[*store.Entry]bool{into: true}, seen: map[string]bool{}}
	g.visit(into)
	return g
}

func (g *gathering) visit(into *store.Entry) {
	for _, selector := range roleOf(into).selectors {
		for _, e := range g.all {
			if !selector.Matches(e.Labels()) || g.visited[e] {
				continue
			}
			if g.visited[e] = true; aggregates(e) {
				g.visit(e)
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
