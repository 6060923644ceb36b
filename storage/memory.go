package storage

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/internal/state/ledger"
)

// NewMemory returns an empty Backend whose objects last until it is closed. It
// starts no goroutine.
func NewMemory() Backend {
	return &memory{revision: 1, revisions: ledger.New(0)}
}

// memory keeps only revisions: the Follower's copy of the objects is the only
// one that anybody reads.
type memory struct {
	closed atomic.Bool

	mu        sync.Mutex // guards the fields below, and orders the calls to follower
	follower  Follower
	revision  int64
	revisions *ledger.Ledger
}

func (m *memory) Follow(ctx context.Context, f Follower) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.Health(ctx); err != nil {
		return err
	}
	if m.follower != nil {
		return errors.New("storage: the backend already serves a server")
	}
	m.follower = f
	f.Reset(State{Revision: m.revision, Exclusive: true})
	return nil
}

func (m *memory) Commit(ctx context.Context, w Write) (int64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	mutual := w.MutualScopes()
	revisionOf := func(key Key) int64 {
		if slices.Contains(mutual, key) {
			return m.revisions.Marked(ledger.Key(key))
		}
		return m.revisions.Revision(ledger.Key(key))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.closed.Load():
		return 0, ErrClosed
	case m.follower == nil:
		return 0, errors.New("storage: Commit was called before Follow")
	case !w.Allowed(revisionOf):
		return 0, ErrConflict
	}
	m.revision++
	for _, scope := range mutual {
		m.revisions.Mark(ledger.Key(scope), m.revision)
	}
	if w.Value == nil {
		m.revisions.Set(ledger.Key(w.Key), 0)
	} else {
		m.revisions.Set(ledger.Key(w.Key), m.revision)
	}
	m.follower.Apply(m.revision, []Record{{Key: w.Key, Revision: m.revision, Value: w.Value}})
	return m.revision, nil
}

func (m *memory) Sync(ctx context.Context) error { return m.Health(ctx) }

func (m *memory) Compact(int64) {}

func (m *memory) Health(context.Context) error {
	if m.closed.Load() {
		return ErrClosed
	}
	return nil
}

func (m *memory) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed.Store(true)
	m.follower, m.revisions = nil, nil
	return nil
}
