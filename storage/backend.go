// Package storage defines where a server keeps its objects: the [Backend]
// contract, and a Backend in memory.
package storage

import (
	"context"
	"errors"
)

// A Key names one object.
type Key struct {
	Resource  string // such as "configmaps" or "widgets.example.com"
	Namespace string // empty for an object of the whole cluster
	Name      string
}

// A Guard makes a write depend on another key being at Revision, where zero
// means absent. A Guard whose Key has no Name covers the whole resource: it
// holds if none of the resource's present objects was written after Revision.
type Guard struct {
	Key      Key
	Revision int64
}

// A Write changes one key.
type Write struct {
	Key      Key
	Revision int64  // that the key must be at; zero means absent
	Value    []byte // JSON without resourceVersion; nil deletes the key
	Guards   []Guard
}

// Errors of a Backend.
var (
	// ErrConflict means that the key or a guard was at another revision. Nothing was written.
	ErrConflict = errors.New("storage: the revision has changed")
	// ErrCompacted means that the history asked for is no longer kept.
	ErrCompacted = errors.New("storage: the revision is compacted")
	// ErrUnavailable means that the storage cannot be reached or written for now. Nothing was written.
	ErrUnavailable = errors.New("storage: unavailable")
	// ErrUnknownOutcome means that a write may or may not have been committed.
	ErrUnknownOutcome = errors.New("storage: the outcome of the write is unknown")
	// ErrClosed means that the Backend is closed.
	ErrClosed = errors.New("storage: closed")
)

// A Backend keeps objects and numbers their changes.
type Backend interface {
	Commit(ctx context.Context, w Write) (revision int64, err error)
	Close() error
}
