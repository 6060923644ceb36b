// Package store is the watch cache: immutable snapshots and one log of changes over a storage.Backend.
package store

import (
	"context"
	"iter"
	"log/slog"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

// An Entry is one object at one revision. It is immutable.
type Entry struct {
	Key      storage.Key
	Revision int64
	// Data is canonical JSON without resourceVersion, as jsonx.AppendObject
	// writes it: apiVersion, kind and metadata come first, in that order.
	Data []byte
}

// An Owner is an owner reference.
type Owner struct {
	APIVersion, Kind, Name, UID string
	Controller, BlockDeletion   bool
}

// Labels implements apimachinery's labels.Labels without a map. Entry.Labels does not allocate.
type Labels interface {
	Has(label string) bool
	Get(label string) string
	Lookup(label string) (string, bool)
}

func (e *Entry) UID() string          { panic("pending") }
func (e *Entry) Labels() Labels       { panic("pending") }
func (e *Entry) Owners() []Owner      { panic("pending") }
func (e *Entry) Finalizers() []string { panic("pending") }

// Terminating reports whether the object has a deletionTimestamp.
func (e *Entry) Terminating() bool { panic("pending") }

// AppendJSON appends Data with the given revision spliced in as metadata.resourceVersion.
func (e *Entry) AppendJSON(dst []byte, revision int64) []byte { panic("pending") }

// With returns an entry of e's key and revision that holds other canonical bytes. It is in no Store.
func (e *Entry) With(data []byte) *Entry { panic("pending") }

// NewEntry makes an entry that is in no Store.
func NewEntry(key storage.Key, revision int64, data []byte) *Entry { panic("pending") }

// Memo returns what build derived from e under key, a comparable value, calling build if need be.
// An entry remembers its few latest keys only. No lock is held during build, which may run twice.
func Memo[T any](e *Entry, key any, build func() (T, error)) (T, error) { panic("pending") }

// A Snapshot is the immutable state at one revision. It holds no goroutine, channel or timer.
type Snapshot struct{}

func (s *Snapshot) Revision() int64 { panic("pending") }

// Get returns nil if there is no such object.
func (s *Snapshot) Get(key storage.Key) *Entry { panic("pending") }

// Range yields a resource's entries in the byte order of "namespace/name". An empty namespace
// means all. It starts behind the key after, unless after.Name is empty.
func (s *Snapshot) Range(resource, namespace string, after storage.Key) iter.Seq[*Entry] {
	panic("pending")
}

// Count is the number of a resource's objects.
func (s *Snapshot) Count(resource string) int { panic("pending") }

// Changed is a number that differs between two snapshots if the resource's objects do: the key
// under which to cache an index. It is zero for a resource that has never had an object.
func (s *Snapshot) Changed(resource string) int64 { panic("pending") }

// Resources yields the resources that have objects.
func (s *Snapshot) Resources() iter.Seq[string] { panic("pending") }

// Options tune a Store. The zero value has the defaults.
type Options struct {
	HistoryAge   time.Duration
	HistoryBytes int64
	Logger       *slog.Logger
}

// A Store serves reads and watches from memory, and passes writes to its Backend.
type Store struct{}

// Open loads the Backend. Close closes it.
func Open(ctx context.Context, backend storage.Backend, options Options) (*Store, error) {
	panic("pending")
}

// Fork returns a Store in memory that starts from a snapshot, in a time that does not grow with its size.
func Fork(from *Snapshot, options Options) *Store { panic("pending") }

// Snapshot returns the latest state that this process has seen.
func (s *Store) Snapshot() *Snapshot { panic("pending") }

// Sync returns a state that holds every write acknowledged so far, on any replica.
// On a Backend that one process has to itself, it costs no more than Snapshot.
func (s *Store) Sync(ctx context.Context) (*Snapshot, error) { panic("pending") }

// WaitFor returns a state at the revision or later, or ctx's error.
func (s *Store) WaitFor(ctx context.Context, revision int64) (*Snapshot, error) { panic("pending") }

// At rebuilds one resource as it was at a past revision, or fails with storage.ErrCompacted.
func (s *Store) At(resource string, revision int64) (*Snapshot, error) { panic("pending") }

// Commit returns once the change shows in Snapshot. After storage.ErrConflict, Sync shows the cause.
// The entry is the one in the Store; for a deletion, it is the last state with the deletion's revision.
// The Store keeps w.Value.
func (s *Store) Commit(ctx context.Context, w storage.Write) (*Entry, error) { panic("pending") }

// A Change is a record of the log. Before is nil for a creation, After for a deletion.
type Change struct {
	Revision      int64
	Before, After *Entry
}

// A Cursor is a place in the log. It holds no buffer and needs no closing.
type Cursor struct{}

// Watch returns a cursor behind the given revision, or storage.ErrCompacted. An empty resource means all.
func (s *Store) Watch(resource string, after int64) (*Cursor, error) { panic("pending") }

// Poll returns the next change, if there is one already. It fails with storage.ErrCompacted or storage.ErrClosed.
func (c *Cursor) Poll() (change Change, ok bool, err error) { panic("pending") }

// Ready returns a channel that is closed once Poll has something to return, an error included.
func (c *Cursor) Ready() <-chan struct{} { panic("pending") }

// Next is Poll that waits.
func (c *Cursor) Next(ctx context.Context) (Change, error) { panic("pending") }

// Revision is the latest revision up to which the cursor has returned every change: that of a bookmark.
func (c *Cursor) Revision() int64 { panic("pending") }

// Floor is the oldest revision behind which a resource can be watched.
func (s *Store) Floor(resource string) int64 { panic("pending") }

// Expire forgets the history of a resource, or of all if it is empty, so that older revisions get storage.ErrCompacted.
func (s *Store) Expire(resource string) { panic("pending") }

// Health says why the storage cannot serve now, or is nil.
func (s *Store) Health(ctx context.Context) error { panic("pending") }

// Close ends the cursors, closes the Backend, and returns when every goroutine has.
func (s *Store) Close() error { panic("pending") }
