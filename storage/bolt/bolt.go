// Package bolt is a storage.Backend in one bbolt file, which one process has to itself.
//
// A write is synced to the disk before anybody sees it. The file keeps recent
// history too, so watches resume across a restart.
package bolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/state/boltfile"
	"github.com/coracle-k8s/coracle/storage"
)

// Open opens the database at path, or creates it in a directory that exists, and gives it mode 0600.
//
// It checks the whole file. One that is in use, damaged or of a newer format is
// refused within a second, and left untouched.
//
// If the file is removed, renamed, replaced or overwritten while it is open,
// Commit, Health and Close fail.
func Open(path string) (storage.Backend, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("bolt: open %s: %w", path, err)
	}
	w := &writer{path: absolute, commit: (*bbolt.Tx).Commit}
	b := &backend{writer: w, closeWriter: sync.OnceValue(w.close)}
	if err := b.load(); err != nil {
		return nil, fmt.Errorf("bolt: open %s: %w", path, err)
	}
	return b, nil
}

// Compact rewrites a database that is not open, without its history and its free space, so that no trace
// of a replaced object is left in it. Objects keep their revisions. The old file stays until the new one is whole.
//
// A cipher must read every object, and encrypts anew those that are stale. Nil copies them as they are.
func Compact(ctx context.Context, path string, cipher storage.Cipher) error {
	if err := boltfile.Compact(ctx, path, cipher, func(int, int) {}); err != nil {
		return fmt.Errorf("bolt: compact %s: %w", path, err)
	}
	return nil
}

// backend queues writes for one goroutine, which commits all that are waiting in
// one transaction. A lone write starts at once, and under load the writes that
// arrive during one sync share the next. A timer, as in bbolt's Batch, would delay
// the first and not help the second.
type backend struct {
	writer      *writer      // belongs to the goroutine, and to Close after it
	unwanted    atomic.Int64 // the revision up to which history may be removed
	closeWriter func() error
	closed      atomic.Bool // set under mu
	running     sync.WaitGroup

	mu      sync.Mutex // guards the fields below
	loaded  boltfile.Contents
	waiting *batch
	wake    chan struct{} // nil until Follow
}

// A batch is the writes of one transaction and, once done is closed, their results.
type batch struct {
	writes  []storage.Write
	results []result
	health  error // the writer's, after the transaction
	done    chan struct{}
}

// load opens the file.
func (b *backend) load() error {
	file, contents, err := boltfile.Open(b.writer.path)
	if err == nil {
		b.writer.file, b.loaded = file, contents
	}
	return err
}

// checkUnused refuses a backend that is closed or followed. The caller holds b.mu.
func (b *backend) checkUnused() error {
	switch {
	case b.closed.Load():
		return storage.ErrClosed
	case b.wake != nil:
		return errors.New("bolt: the database already serves a server")
	}
	return nil
}

// Restore implements backup.Restorer. It puts a new file in the place of the old one.
func (b *backend) Restore(ctx context.Context, state storage.State, replace bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.checkUnused(); err != nil {
		return err
	}
	if !replace && len(b.loaded.Latest().Objects) > 0 {
		return fs.ErrExist
	}
	err := b.writer.file.Close()
	if err == nil {
		err = errors.Join(boltfile.Restore(ctx, b.writer.path, true, state, func(int, int) {}), b.load())
	}
	if err != nil {
		return fmt.Errorf("bolt: restore %s: %w", b.writer.path, err)
	}
	return nil
}

func (b *backend) Follow(_ context.Context, f storage.Follower) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.checkUnused(); err != nil {
		return err
	}
	loaded := b.loaded
	loaded.Base.Exclusive = true // the file is locked
	b.loaded, b.writer.follower, b.wake = boltfile.Contents{}, f, make(chan struct{}, 1)
	// The writer gets ready while the follower reads. No write can come before b.mu is free.
	b.running.Go(func() {
		b.writer.index = boltfile.NewIndex(loaded)
		b.running.Go(b.run) // This goroutine must end, because it keeps every loaded record in memory.
	})
	f.Reset(loaded.Base)
	if len(loaded.History) > 0 {
		f.Apply(loaded.Revision(), loaded.History)
	}
	return nil
}

func (b *backend) run() {
	b.writer.reserve = newReserve(b.writer.path)
	b.writer.fillReserve()
	// The writes of a start gather during this sync, and share a transaction. If it fails, the first write tries again.
	_ = b.writer.prepare()
	for range b.wake {
		b.mu.Lock()
		next := b.waiting
		b.waiting = nil
		b.mu.Unlock()
		next.results = b.writer.write(next.writes, b.unwanted.Load())
		next.health = b.writer.failure
		close(next.done)
		// In a busy program, goroutines that are about to write are waiting for a processor. Giving
		// way to them lets them join the next transaction, which would otherwise have only a few.
		if len(b.wake) > 0 {
			runtime.Gosched()
		}
	}
}

// enqueue adds writes to the next batch, and returns the index of the first.
func (b *backend) enqueue(writes ...storage.Write) (*batch, int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.closed.Load():
		return nil, 0, storage.ErrClosed
	case b.wake == nil:
		return nil, 0, errors.New("bolt: the database was used before Follow")
	case b.waiting == nil:
		b.waiting = &batch{done: make(chan struct{})}
		b.wake <- struct{}{} // has room: each batch sends once, and is taken after the receive
	case len(b.waiting.writes) >= maxWaiting:
		return nil, 0, fmt.Errorf("%w: %d writes are waiting for the disk", storage.ErrUnavailable, maxWaiting)
	}
	index := len(b.waiting.writes)
	b.waiting.writes = append(b.waiting.writes, writes...)
	return b.waiting, index, nil
}

// maxWaiting bounds the writes that pile up behind a disk that hangs, as their callers give up and try again.
const maxWaiting = 10_000

func (b *backend) Commit(ctx context.Context, w storage.Write) (int64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	batch, index, err := b.enqueue(w)
	if err != nil {
		return 0, err
	}
	select {
	case <-batch.done:
		return batch.results[index].revision, batch.results[index].err
	case <-ctx.Done():
		return 0, fmt.Errorf("%w: %w", storage.ErrUnknownOutcome, ctx.Err())
	}
}

func (b *backend) Sync(context.Context) error {
	if b.closed.Load() {
		return storage.ErrClosed
	}
	return nil
}

func (b *backend) Compact(revision int64) { b.unwanted.Store(revision) }

// Health has the writer verify the file. After a failure the writer also tries the disk again,
// because a server that is not ready may be sent no writes.
func (b *backend) Health(ctx context.Context) error {
	probe, _, err := b.enqueue()
	if err != nil {
		return err
	}
	select {
	case <-probe.done:
		return probe.health
	case <-ctx.Done():
		return unavailable(ctx.Err())
	}
}

func (b *backend) Close() error {
	b.mu.Lock()
	if !b.closed.Swap(true) && b.wake != nil {
		close(b.wake)
	}
	b.mu.Unlock()
	b.running.Wait()
	return b.closeWriter()
}
