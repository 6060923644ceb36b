package store

import (
	"sort"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

// A Change is a record of the log. Before is nil for a creation, After for a deletion.
type Change struct {
	Revision      int64
	Before, After *Entry
}

func (c Change) key() storage.Key {
	if c.After != nil {
		return c.After.Key
	}
	return c.Before.Key
}

// size is the memory that only the history holds on to. After is not part of it:
// it is either present in the snapshot, or the Before of a later change.
func (c Change) size() int64 {
	const record, entry = 64, 256
	if c.Before == nil {
		return record
	}
	return record + entry + int64(len(c.Before.Data))
}

type logged struct {
	Change
	at time.Duration // since the Store was opened
}

// A log is the recent changes of one resource, or of all, oldest first.
type log struct {
	changes []logged
	bytes   int64
	floor   int64         // the oldest revision from which a watch or a list may start
	lost    int64         // the revision of the newest dropped change, which an older cursor has missed; at most floor
	grown   chan struct{} // nil while nobody waits
}

// since returns the changes after a revision. The slice is valid while the Store's lock is held.
func (l *log) since(revision int64) []logged {
	n := len(l.changes)
	if n == 0 || l.changes[n-1].Revision <= revision {
		return nil
	}
	return l.changes[sort.Search(n, func(i int) bool { return l.changes[i].Revision > revision }):]
}

func (l *log) add(c logged) {
	l.changes = append(l.changes, c)
	l.bytes += c.size()
	l.wake()
}

// dropWhile forgets the oldest change for as long as drop says so.
func (l *log) dropWhile(drop func(oldest logged) bool) {
	for len(l.changes) > 0 && drop(l.changes[0]) {
		l.bytes -= l.changes[0].size()
		l.lost = l.changes[0].Revision
		l.changes[0] = logged{}
		l.changes = l.changes[1:]
	}
	if len(l.changes) == 0 {
		l.changes = nil
	}
	l.floor = max(l.floor, l.lost)
}

// wait returns a channel that the next wake closes. All who wait share it, so a
// change costs one close however many watchers it has.
func (l *log) wait() <-chan struct{} {
	if l.grown == nil {
		l.grown = make(chan struct{})
	}
	return l.grown
}

func (l *log) wake() {
	if l.grown != nil {
		close(l.grown)
		l.grown = nil
	}
}
