package crd

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Each definition gets the status that follows from its spec and from the names of the
// others in its group. That is done by the write that changed a
// definition, so that the kind is served when the write returns, and again by the
// controller, for a write whose server died in between.

// statusTimeout bounds how long a write waits for its status. After it, the controller goes on alone.
const statusTimeout = 10 * time.Second

func (d *definitions) afterWrite(ctx context.Context, r *kind.Request) {
	if r.Object == nil {
		d.forget(r.Name)
	}
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	if err := d.updateStatuses(ctx, groupOf(r.Name)); err != nil {
		d.Logger.Warn("the status of a definition is left to the controller", "name", r.Name, "error", err)
	}
}

func (d *definitions) updateStatuses(ctx context.Context, group string) error {
	select {
	case d.updating <- struct{}{}:
		defer func() { <-d.updating }()
	case <-ctx.Done():
		return ctx.Err()
	}
	snapshot := d.Store.Snapshot()
	for {
		s, next := d.firstDue(d.definitionsOf(snapshot, group))
		if s == nil {
			return nil
		}
		err := d.storeStatus(ctx, snapshot, s, next)
		snapshot = d.Store.Snapshot()
		if errors.Is(err, storage.ErrConflict) {
			snapshot, err = d.Store.Sync(ctx)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
}

// definitionsOf tells a group's definitions by their names, and so does not look into the others.
func (d *definitions) definitionsOf(snapshot *store.Snapshot, group string) (found []*summary) {
	for e := range snapshot.Range(registry.DefinitionResource, "", storage.Key{}) {
		if groupOf(e.Key.Name) != group {
			continue
		}
		if s, err := summarize(e); err != nil {
			d.Logger.Error("a definition cannot be read", "error", err)
		} else {
			found = append(found, s)
		}
	}
	return found
}

// firstDue returns the definition of a group that has waited longest for another status, and that status.
func (d *definitions) firstDue(group []*summary) (first *summary, next status) {
	claimed := sync.OnceValue(func() claims { return claimsOf(group) })
	for _, s := range group {
		if first != nil && first.entry.Revision < s.entry.Revision {
			continue
		}
		due := d.dueStatus(s, claimed)
		if !due.accepted.equal(s.status.accepted) || !slices.Equal(due.conditions, s.status.conditions) {
			first, next = s, due
		}
	}
	return first, next
}

func (d *definitions) dueStatus(s *summary, claimed func() claims) status {
	due, now := s.status, d.Source.Now()
	if protected(groupOf(s.name())) {
		due.set(approval(s.approval), now)
	}
	if violations := s.violations(); violations != "" {
		due.set(condition{kind: nonStructural, status: isTrue, reason: "Violations", message: violations}, now)
	} else {
		due.unset(nonStructural)
	}
	// As on the reference, the condition stays as it is when a spec goes back to the names that it has.
	if !s.wanted.equal(due.accepted) {
		var outcome condition
		due.accepted, outcome = claimed().grant(due.accepted, s.wanted)
		due.set(outcome, now)
	}
	if !due.is(established) && due.index(namesAccepted) >= 0 {
		due.set(d.establishment(s, due.is(namesAccepted)), now)
	}
	return due
}

func (d *definitions) establishment(s *summary, named bool) condition {
	if !named {
		return condition{kind: established, status: isFalse, reason: "NotAccepted", message: "not all names are accepted"}
	}
	if caBundleError(s.spec) != nil && d.options.Conversions[s.name()] == nil {
		return condition{kind: established, status: isFalse, reason: "InvalidCABundle", message: "The conversion webhook CABundle is invalid"}
	}
	return condition{kind: established, status: isTrue, reason: "InitialNamesAccepted", message: "the initial names have been accepted"}
}

func caBundleError(spec kind.Object) error {
	_, err := callout.ParseCABundle(callout.EndpointOf(jsonx.Map(spec, "conversion", "webhook", "clientConfig")).CABundle)
	return err
}

// storeStatus commits a definition with another status. New names are committed only if no
// definition was written since the snapshot, so two replicas cannot give one name twice.
func (d *definitions) storeStatus(ctx context.Context, snapshot *store.Snapshot, s *summary, next status) error {
	var guards []storage.Guard
	if !next.accepted.equal(s.status.accepted) {
		guards = append(guards, storage.Guard{Key: storage.Key{Resource: registry.DefinitionResource}, Revision: snapshot.Revision()})
	}
	return d.Client.SetStatus(ctx, s.entry, next.object(), guards...)
}
