package store

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/storage"
)

// Fork returns a Store in memory that starts from a snapshot, in a time that does not grow with its size.
func Fork(from *Snapshot, options Options) *Store {
	s := newStore(options)
	s.backend, s.inherited = &forked{store: s}, from.revision
	s.restart(from)
	return s
}

// forked is the backend of a fork. Where storage.NewMemory keeps an index of
// revisions, which would have to be filled, it looks them up in the Store.
type forked struct {
	store  *Store
	mu     sync.Mutex // orders the commits
	closed atomic.Bool
}

func (f *forked) Commit(ctx context.Context, w storage.Write) (int64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.Health(ctx); err != nil {
		return 0, err
	}
	now := f.store.Snapshot()
	if !w.Allowed(now.revisionOf) {
		return 0, storage.ErrConflict
	}
	revision := now.revision + 1
	follower{f.store}.Apply(revision, []storage.Record{{Key: w.Key, Revision: revision, Value: w.Value}})
	return revision, nil
}

// revisionOf answers storage.Write.Allowed.
func (s *Snapshot) revisionOf(key storage.Key) (revision int64) {
	switch {
	case key.Name != "":
		if e := s.Get(key); e != nil {
			revision = e.Revision
		}
	case key.Namespace != "":
		for e := range s.Range(key.Resource, key.Namespace, storage.Key{}) {
			revision = max(revision, e.Revision)
		}
	default:
		revision = s.table(key.Resource).changed
	}
	return revision
}

func (f *forked) Sync(ctx context.Context) error { return f.Health(ctx) }

func (f *forked) Compact(int64) {}

func (f *forked) Health(context.Context) error {
	if f.closed.Load() {
		return storage.ErrClosed
	}
	return nil
}

func (f *forked) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed.Store(true)
	return nil
}
