package rbac

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	// maxRounds bounds the work for one write, while others write roles too.
	maxRounds = 5
	// writersLead is the time that the controller leaves a role's own write for the work, so that it is not done twice.
	writersLead = time.Second
)

// An Aggregator gives each ClusterRole with an aggregation rule the rules of the roles that it selects.
// It does so before the write of a role is answered. As a controller it makes up for writes that failed, and for restarts.
//
// An aggregated role is as large as all that it selects, so it is put together from the text of their rules, and never decoded.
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

// Reset implements [control.Controller]. Its one key stands for all roles.
func (a *Aggregator) Reset(_ *store.Snapshot, q *control.Queue) {
	a.complete.Store(nil)
	q.Add(storage.Key{Resource: clusterRoles})
}

// Observe implements [control.Controller].
func (a *Aggregator) Observe(change store.Change, q *control.Queue) {
	for _, e := range []*store.Entry{change.Before, change.After} {
		if e != nil && (aggregates(e) || a.selected(e.Labels())) {
			q.AddAt(storage.Key{Resource: clusterRoles}, time.Now().Add(writersLead))
		}
	}
}

// Plan implements [control.Controller].
func (a *Aggregator) Plan(*store.Snapshot, storage.Key, *control.Queue) control.Action {
	return a.aggregate
}

func (a *Aggregator) afterWrite(ctx context.Context, r *kind.Request) {
	if !a.enabled || r.DryRun {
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
	for rounds := 0; rounds < maxRounds; {
		last, snapshot := a.complete.Load(), a.Store.Snapshot()
		if last != nil && last.changed == snapshot.Changed(clusterRoles) {
			return nil
		}
		expected, err := a.update(ctx, allRoles(snapshot))
		if errors.Is(err, storage.ErrConflict) {
			if _, err = a.Store.Sync(ctx); err == nil {
				continue
			}
		}
		if err != nil {
			return err
		}
		// If a role was written meanwhile, this round may have stored a rule that has gone since.
		snapshot = a.Store.Snapshot()
		if slices.Equal(expected, allRoles(snapshot)) {
			next := &completeState{changed: snapshot.Changed(clusterRoles)}
			for _, e := range expected {
				next.selectors = append(next.selectors, selectorsOf(e)...)
			}
			a.record(next) // the next round ends the work, unless a role was written that the old selectors let pass
		}
		rounds++
	}
	return errors.New("rbac: the aggregated roles keep changing")
}

func allRoles(s *store.Snapshot) []*store.Entry {
	return slices.AppendSeq(make([]*store.Entry, 0, s.Count(clusterRoles)), s.Range(clusterRoles, "", storage.Key{}))
}

func (a *Aggregator) record(next *completeState) {
	for {
		last := a.complete.Load()
		if last != nil && last.changed >= next.changed || a.complete.CompareAndSwap(last, next) {
			return
		}
	}
}

// update writes the aggregated roles that do not have the rules they select, and returns all roles as they then are.
func (a *Aggregator) update(ctx context.Context, all []*store.Entry) ([]*store.Entry, error) {
	after := slices.Clone(all)
	var writes []control.Action
	for i, e := range all {
		if !aggregates(e) {
			continue
		}
		if rules := gather(all, e).text(); !bytes.Equal(rules, member(e, "rules")) {
			writes = append(writes, func(ctx context.Context) (err error) {
				after[i], err = a.Client.SetList(ctx, e, "rules", rules)
				return err
			})
		}
	}
	errs := control.All(ctx, writes)
	return after, errors.Join(errs...)
}

// member returns the text of a role's top-level field, which is null if it is absent.
func member(e *store.Entry, field string) []byte {
	if in := (jsonx.Scanner{Text: e.Data}); in.Seek(field) {
		return in.Raw()
	}
	return []byte("null")
}

type selectorsMemo struct{}

// selectorsOf returns the selectors of a role's aggregation rule, if it has one.
func selectorsOf(e *store.Entry) []labels.Selector {
	selectors, _ := store.Memo(e, selectorsMemo{}, func() (selectors []labels.Selector, _ error) {
		if !bytes.Contains(e.Data, []byte(`"aggregationRule"`)) {
			return nil, nil
		}
		aggregation, _ := jsonx.DecodeObject(member(e, "aggregationRule")) // what cannot be read selects nothing
		for _, s := range jsonx.Maps(aggregation, "clusterRoleSelectors") {
			selector, err := rule.Of(s).Selector()
			if err != nil {
				selector = labels.Nothing()
			}
			selectors = append(selectors, selector)
		}
		return selectors, nil
	})
	return selectors
}

func aggregates(e *store.Entry) bool { return len(selectorsOf(e)) > 0 }

// A gathering collects the rules for one role. It looks through other aggregated roles to their sources
// instead of taking their rules, so that one round is enough, and roles that select each other come to rest.
type gathering struct {
	all     []*store.Entry
	visited map[*store.Entry]bool
	seen    map[string]bool
	keys    []string
}

func gather(all []*store.Entry, into *store.Entry) *gathering {
	g := &gathering{all: all, visited: make(map[*store.Entry]bool, len(all)), seen: make(map[string]bool, len(all))}
	g.visited[into] = true
	g.visit(into)
	return g
}

func (g *gathering) visit(into *store.Entry) {
	for _, selector := range selectorsOf(into) {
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
	for _, key := range r.keys {
		if !g.seen[key] {
			g.seen[key] = true
			g.keys = append(g.keys, key)
		}
	}
}

// text returns the gathered rules in canonical JSON: null if there are none.
func (g *gathering) text() []byte {
	if len(g.keys) == 0 {
		return []byte("null")
	}
	return fmt.Appendf(nil, "[%s]", strings.Join(g.keys, ","))
}
