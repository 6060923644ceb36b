// Package storage defines where a server keeps its objects: the [Backend]
// contract, and a Backend in memory. The packages below it hold Backends on a
// bbolt file and on etcd, and the tests that every Backend passes.
//
// A server reads from a cache of its own, never from the Backend. A Backend
// therefore does little: it commits one key at a time, numbers the changes, and
// hands them to a [Follower].
package storage

import (
	"context"
	"errors"
)

// A Key names one object. Resource and Namespace hold no slash.
type Key struct {
	Resource  string // such as "configmaps" or "widgets.example.com"
	Namespace string // empty for an object of the whole cluster
	Name      string
}

// A Record is what a key became at a revision. Its Value is shared, and must
// not be modified.
type Record struct {
	Key      Key
	Revision int64
	Value    []byte // nil if the key was deleted
}

// A State is every object at one revision, in any order.
type State struct {
	Revision int64 // above zero, even if there are no objects
	Objects  []Record
	// Exclusive is a Backend's promise to its Follower that nobody else writes
	// the objects. A server then leaves out some guards against other replicas.
	Exclusive bool
}

// Errors of a Backend, which may wrap them.
var (
	// ErrConflict means that the key or a guard was at another revision. Nothing was written.
	ErrConflict = errors.New("storage: the revision has changed")
	// ErrUnavailable means that the storage cannot be reached or written for now. Nothing was written.
	ErrUnavailable = errors.New("storage: unavailable")
	// ErrUnknownOutcome means that a write may or may not have been committed.
	ErrUnknownOutcome = errors.New("storage: the outcome of the write is unknown")
	// ErrClosed means that the Backend is closed.
	ErrClosed = errors.New("storage: closed")
)

// A Follower keeps a copy of a Backend's objects. The Backend makes one call at
// a time, and may hold its locks meanwhile: a Follower neither blocks nor calls
// back. It may keep the Records, but not the slices that hold them.
type Follower interface {
	// Reset replaces the copy. It is the first call, and comes again if the
	// Backend has missed changes.
	Reset(State)

	// Apply brings the copy to a revision, through changes that are durable.
	// They come in order, each at a revision of its own. There may be none.
	Apply(revision int64, changes []Record)
}

// A Backend keeps objects and numbers their changes. Revisions rise, and may
// have gaps. Its methods are safe for concurrent use.
type Backend interface {
	// Follow gives f the objects and, until Close, every later change. It
	// returns once f is up to date; ctx bounds only that wait. A Backend that
	// has history starts f from an older State and applies the rest.
	//
	// Follow comes before every method but Close, and fails if called again.
	Follow(ctx context.Context, f Follower) error

	// Commit makes a write and returns its revision, once the change is durable
	// and the Follower has it. The Backend keeps w.Value.
	//
	// After [ErrUnknownOutcome] the change reaches the Follower if it was
	// committed; the caller must not assume either. After any other error
	// nothing was written.
	Commit(ctx context.Context, w Write) (revision int64, err error)

	// Sync returns once the Follower has every change that was acknowledged, in
	// any process, before the call.
	Sync(ctx context.Context) error

	// Compact says that the history up to a revision is no longer wanted. It
	// does not block: the Backend frees the space when it suits it.
	Compact(revision int64)

	// Health says why the Backend cannot serve now, or is nil.
	Health(ctx context.Context) error

	// Close returns when the Backend's goroutines have, and its calls to the
	// Follower. Commit, Sync and Health then fail with [ErrClosed]. Close may be
	// called again.
	Close() error
}
