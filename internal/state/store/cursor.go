package store

import (
	"context"
	"math"

	"github.com/coracle-k8s/coracle/storage"
)

// A Cursor is a place in the log. It holds no buffer and needs no closing. One
// goroutine uses it at a time.
type Cursor struct {
	store    *Store
	log      *log
	after    int64
	restarts int // of the history, when the cursor was made
}

// Watch returns a cursor for the changes after a revision, or ErrCompacted. An empty resource means all.
func (s *Store) Watch(resource string, after int64) (*Cursor, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.history.of(resource)
	if after < l.floor {
		return nil, ErrCompacted
	}
	return &Cursor{store: s, log: l, after: after, restarts: s.history.restarts}, nil
}

// Poll returns the next change, if there is one already.
//
// A cursor that the log has left behind gets ErrCompacted: skipping
// ahead would lose deletions. One of a closed Store gets storage.ErrClosed.
func (c *Cursor) Poll() (change Change, ok bool, err error) { return c.PollUpTo(math.MaxInt64) }

// PollUpTo is Poll that leaves the changes after a revision for a later call.
func (c *Cursor) PollUpTo(revision int64) (change Change, ok bool, err error) {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	pending, err := c.pending()
	if len(pending) == 0 || pending[0].Revision > revision {
		return Change{}, false, err
	}
	c.after = pending[0].Revision
	return pending[0].Change, true, nil
}

func (c *Cursor) pending() ([]logged, error) {
	switch {
	case c.store.closed:
		return nil, storage.ErrClosed
	case c.after < c.log.lost || c.restarts != c.store.history.restarts:
		return nil, ErrCompacted
	}
	return c.log.since(c.after), nil
}

// Ready returns a channel that is closed once Poll has something to return, an error included.
// For a cursor ahead of the Store, any change closes it.
func (c *Cursor) Ready() <-chan struct{} {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	if pending, err := c.pending(); len(pending) > 0 || err != nil {
		return c.store.alwaysReady
	}
	return c.log.wait()
}

// Next is Poll that waits.
func (c *Cursor) Next(ctx context.Context) (Change, error) {
	for {
		if change, ok, err := c.Poll(); ok || err != nil {
			return change, err
		}
		select {
		case <-c.Ready():
		case <-ctx.Done():
			return Change{}, ctx.Err()
		}
	}
}

// SkipTo passes over the changes up to a revision, whether or not the log still has them.
func (c *Cursor) SkipTo(revision int64) { c.after = max(c.after, revision) }

// Revision is the latest revision up to which the cursor has returned every change: that of a bookmark.
func (c *Cursor) Revision() int64 {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	if pending, err := c.pending(); len(pending) == 0 && err == nil {
		c.after = max(c.after, c.store.Snapshot().revision)
	}
	return c.after
}
