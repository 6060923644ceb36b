package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

// ErrUnreachable is the storage.ErrUnavailable of a read. It stands in for the Backend's own
// error, which may name addresses and is therefore only logged.
var ErrUnreachable = fmt.Errorf("%w: it cannot be reached, and the server's log has the cause", storage.ErrUnavailable)

// outageWait is how long CatchUp waits for a Backend whose last read failed.
const outageWait = 100 * time.Millisecond

// Sync returns a state that holds every write acknowledged so far, on any replica.
// On a Backend that one process has to itself, it costs no more than Snapshot.
func (s *Store) Sync(ctx context.Context) (*Snapshot, error) {
	err := cmp.Or(s.backend.Sync(ctx), s.blocked())
	s.report(ctx, "reads", &s.readsFail, err)
	switch {
	case errors.Is(err, storage.ErrUnavailable):
		return nil, ErrUnreachable
	case err != nil:
		return nil, err
	}
	return s.Snapshot(), nil
}

// CatchUp is Sync for a caller that can answer from what this replica knows. If the
// storage cannot be reached it returns Snapshot, and once that is known it hardly waits.
func (s *Store) CatchUp(ctx context.Context) *Snapshot {
	if s.readsFail.Load() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, outageWait)
		defer cancel()
	}
	_, _ = s.Sync(ctx) // which logs the failure
	return s.Snapshot()
}

// Health says why the storage cannot serve now, or is nil. The error may name addresses and paths.
func (s *Store) Health(ctx context.Context) error {
	err := cmp.Or(s.backend.Health(ctx), s.blocked())
	s.report(ctx, "health checks", &s.healthFails, err)
	return err
}

// report logs the first failure of one kind of call to the Backend, and the first success after it.
// A call that its own caller gave up says nothing about the storage.
func (s *Store) report(ctx context.Context, calls string, failing *atomic.Bool, err error) {
	switch {
	case err == nil:
		if failing.Load() && failing.Swap(false) {
			s.logger.Info("the storage works again", "for", calls)
		}
	case ctx.Err() == nil && (errors.Is(err, storage.ErrUnavailable) || errors.Is(err, storage.ErrUnknownOutcome)):
		if !failing.Swap(true) {
			s.logger.Error("the storage fails", "for", calls, "error", err)
		}
	}
}
