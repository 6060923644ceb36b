// Package store is the watch cache: immutable snapshots and one log of changes over a storage.Backend.
//
// The Backend's stream of changes is the only way in, so a change shows once it
// is durable. A snapshot and the log that leads up to it are published under one
// lock: a watch from a snapshot's revision neither misses nor repeats a change.
// Reading a snapshot takes no lock, and a Store starts no goroutine or timer.
//
// A Backend that has missed changes, or whose data was replaced, loads everything again. That
// starts a new epoch, in which a revision may stand for other contents than before. So whatever
// is derived from the Store is cached under [Snapshot.Changed], [Entry.Compare], [Memo] or [Entry.Slot],
// which tell epochs apart, and never under a bare revision.
package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/lru"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// Options tune a Store. The zero value has the defaults.
type Options struct {
	HistoryAge   time.Duration  // how long a change is kept; 5 minutes
	HistoryBytes int64          // the memory that replaced and deleted objects may take; 64 MiB
	Cipher       storage.Cipher // nil stores objects as they are
	Logger       *slog.Logger
}

// backend is a storage.Backend that is being followed.
type backend interface {
	Commit(context.Context, storage.Write) (int64, error)
	Sync(context.Context) error
	Compact(revision int64)
	Health(context.Context) error
	Close() error
}

// A Store serves reads and watches from memory, and passes writes to its Backend.
type Store struct {
	backend     backend
	cipher      storage.Cipher
	logger      *slog.Logger
	opened      time.Time
	alwaysReady chan struct{}            // a closed channel, for the cursors that need not wait
	snapshot    atomic.Pointer[Snapshot] // stored under mu
	compactable atomic.Int64             // the revision up to which the Backend may compact
	inherited   int64                    // the revision of the snapshot that a fork starts from
	replaced    *Slot                    // the marker of replaced entries, with the cache of their slots

	shared atomic.Bool // whether other processes may write to the Backend

	gaps       gaps                  // belongs to the follower
	unreadable atomic.Pointer[error] // why the latest state is withheld, if it is

	readsFail, writesFail, healthFails atomic.Bool // whether the latest such call to the Backend failed

	mu      sync.Mutex // guards the fields below
	history history
	closed  bool
}

// Exclusive reports whether every write goes through this Store, so that there are no other replicas.
func (s *Store) Exclusive() bool { return !s.shared.Load() }

// Open loads the Backend. Close closes it, and so does Open if it fails.
func Open(ctx context.Context, backend storage.Backend, options Options) (*Store, error) {
	s := newStore(options)
	s.backend = backend
	err := backend.Follow(ctx, follower{s})
	if cause := s.unreadable.Load(); err == nil && cause != nil {
		err = *cause
	}
	if err != nil {
		return nil, errors.Join(err, backend.Close())
	}
	return s, nil
}

func newStore(options Options) *Store {
	s := &Store{
		logger:      cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
		cipher:      options.Cipher,
		gaps:        gaps{unreadable: map[storage.Key]error{}},
		opened:      time.Now(),
		alwaysReady: make(chan struct{}),
		replaced:    &Slot{cache: lru.New[replacedKey, *Slot](maxReplacedBytes)},
		history: history{
			maxAge:     cmp.Or(options.HistoryAge, 5*time.Minute),
			maxBytes:   cmp.Or(options.HistoryBytes, 64<<20),
			byResource: map[string]*log{},
		},
	}
	close(s.alwaysReady)
	s.snapshot.Store(&Snapshot{})
	return s
}

// Snapshot returns the latest state that this process has seen.
func (s *Store) Snapshot() *Snapshot { return s.snapshot.Load() }

// WaitFor returns a state at the revision or later, or ctx's error. It also fails as Sync does.
func (s *Store) WaitFor(ctx context.Context, revision int64) (*Snapshot, error) {
	if now := s.Snapshot(); now.revision >= revision {
		return now, nil
	}
	// Another replica may have named a revision at which no object changed, and which no change brings here.
	if _, err := s.Sync(ctx); err != nil {
		return nil, err
	}
	for {
		s.mu.Lock()
		now, closed, grown := s.Snapshot(), s.closed, s.history.all.wait()
		s.mu.Unlock()
		switch {
		case now.revision >= revision:
			return now, nil
		case closed:
			return nil, storage.ErrClosed
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// maxName keeps a key within what every Backend holds. A request to etcd carries it twice.
const maxName = 512 << 10

// Commit returns once the change shows in Snapshot. After storage.ErrConflict, Sync shows the cause.
// The entry is the one in the Store; for a deletion, it is the last state with the deletion's revision.
// The Store keeps w.Value.
func (s *Store) Commit(ctx context.Context, w storage.Write) (*Entry, error) {
	if w.Revision == 0 && len(w.Key.Name) > maxName {
		return nil, fmt.Errorf("store: the name is longer than %d bytes", maxName)
	}
	var before *Entry
	if w.Revision != 0 {
		now := s.Snapshot()
		if now.revision < w.Revision {
			var err error
			if now, err = s.Sync(ctx); err != nil {
				return nil, err
			}
		}
		if before = now.Get(w.Key); before == nil || before.Revision != w.Revision {
			return nil, storage.ErrConflict
		}
	}
	w.Key, w.Value = keepKey(w.Key, before), keepValue(w.Value)
	revision, err := s.commit(ctx, w)
	s.report(ctx, "writes", &s.writesFail, err)
	if err != nil {
		return nil, err
	}
	s.backend.Compact(s.compactable.Load())
	now := s.Snapshot()
	if w.Value == nil {
		return now.newEntry(w.Key, revision, before.Data), nil
	}
	if e := now.Get(w.Key); e != nil && e.Revision == revision {
		return e, nil
	}
	return now.newEntry(w.Key, revision, w.Value), nil
}

// commit passes a write to the Backend, encrypted.
func (s *Store) commit(ctx context.Context, w storage.Write) (_ int64, err error) {
	if err := s.blocked(); err != nil {
		return 0, err
	}
	if w.Value, err = record.Encrypt(s.cipher, w.Key, w.Value); err != nil {
		return 0, err
	}
	return s.backend.Commit(ctx, w)
}

// keepKey returns a key that is cheap to keep: the caller's may be cut from a whole request.
func keepKey(key storage.Key, before *Entry) storage.Key {
	if before != nil {
		return before.Key
	}
	key.Namespace, key.Name = strings.Clone(key.Namespace), strings.Clone(key.Name)
	return key
}

// keepValue returns the bytes in an array that is not much larger.
func keepValue(value []byte) []byte {
	if cap(value)-len(value) > len(value)/6+16 {
		return bytes.Clone(value)
	}
	return value
}

// Close ends the cursors, closes the Backend, and returns when every goroutine has.
func (s *Store) Close() error {
	s.mu.Lock()
	s.closed = true
	s.history.each((*log).wake)
	s.mu.Unlock()
	return s.backend.Close()
}

// Lookup returns an entry, or nil. A replica catches up once before it says that there is none.
func (s *Store) Lookup(ctx context.Context, key storage.Key) (*Entry, error) {
	if entry := s.Snapshot().Get(key); entry != nil {
		return entry, nil
	}
	snapshot, err := s.Sync(ctx)
	if err != nil {
		return nil, err
	}
	return snapshot.Get(key), nil
}
