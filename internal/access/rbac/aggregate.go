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
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// maxRounds bounds the work for one write, while others write roles too or a webhook undoes the changes.
const maxRounds = 4

// An Aggregator gives each ClusterRole with an aggregation rule the rules of the roles that it selects.
// It does so before the write of a role is answered. As a controller it makes up for writes that failed, and for restarts.
type Aggregator struct {
	control.Env
	// enabled is false if the controller is switched off.
	enabled bool

	complete atomic.Pointer[completeState]
}

// A completeState is the latest state in which there was nothing to do.
type completeState struct {
	changed   int64
	selectors []labels.Selector // of all aggregated roles
}

// aggregating marks the context of the aggregator's own writes.
type aggregating struct{}

// Reset implements [control.Controller]. Its one key stands for all roles.
func (a *Aggregator) Reset(_ *store.Snapshot, q *control.Queue) {
	a.complete.Store(nil)
	q.Add(storage.Key{Resource: clusterRoles})
}

// Observe implements [control.Controller].
func (a *Aggregator) Observe(change store.Change, q *control.Queue) {
	for _, e := range []*store.Entry{change.Before, change.After} {
		if e != nil && (aggregates(e) || a.selected(e.Labels())) {
			q.Add(storage.Key{Resource: clusterRoles})
		}
	}
}

// Plan implements [control.Controller].
func (a *Aggregator) Plan(*store.Snapshot, storage.Key, *control.Queue) control.Action {
	return a.aggregate
}

func (a *Aggregator) afterWrite(ctx context.Context, r *kind.Request) {
	if !a.enabled || r.DryRun || ctx.Value(aggregating{}) != nil {
		return
	}
	for _, object := range []kind.Object{r.OldObject, r.Object} {
		set := labels.Set{}
		for key, value := range jsonx.Map(object, "metadata", "labels") {
			set[key], _ = value.(string)
		}
		if object["aggregationRule"] != nil || a.selected(set) {
			_ = a.aggregate(ctx) // the controller tries again
			return
		}
	}
}

// selected reports whether a role with these labels may be part of another. It spares the writes of other roles a scan.
func (a *Aggregator) selected(l labels.Labels) bool {
	last := a.complete.Load()
	return last == nil || slices.ContainsFunc(last.selectors, func(s labels.Selector) bool { return s.Matches(l) })
}

func (a *Aggregator) aggregate(ctx context.Context) error {
	ctx = context.WithValue(ctx, aggregating{}, true)
	for range maxRounds {
		last, snapshot := a.complete.Load(), a.Store.Snapshot()
		if last != nil && last.changed == snapshot.Changed(clusterRoles) {
			return nil
		}
		all := slices.Collect(snapshot.Range(clusterRoles, "", storage.Key{}))
		next := &completeState{changed: snapshot.Changed(clusterRoles)}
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
	return errors.New("rbac: the aggregated roles keep changing")
}

func (a *Aggregator) record(next *completeState) {
	for {
		last := a.complete.Load()
		if last != nil && last.changed >= next.changed || a.complete.CompareAndSwap(last, next) {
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
// instead of taking their rules, so that one round is enough, and roles that select each other come to rest.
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
			g.visited[e] = true
			if aggregates(e) {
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
