package store

import (
	"cmp"
	"fmt"
	"unique"

	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// Objects are encrypted in Commit and decrypted by the follower, so a Backend sees only what the Cipher makes.
//
// A value that cannot be decrypted must not pass for a missing object, or its dependents would be collected.
// While there is one, the follower withholds its snapshots, and the Store acts as if its Backend were out of
// reach. Once all such values have been replaced, it publishes the latest state without the history that led
// there. So a key that only a file's history needs can be given up, and a replica that lacks a key does no harm.

// gaps is what the follower knows of the values that it could not decrypt.
type gaps struct {
	unreadable map[storage.Key]error
	// withheld is the latest state, if that has not been published. Its unreadable entries are empty objects.
	withheld *Snapshot
	// open says that a value could not be decrypted since the last snapshot was published.
	open bool
}

// entryOf returns the entry of a record, or nil for a deletion.
func (f follower) entryOf(in *Snapshot, r storage.Record) *Entry {
	delete(f.gaps.unreadable, r.Key)
	if r.Value == nil {
		return nil
	}
	object, stale, err := record.Decrypt(f.cipher, r)
	if err != nil {
		f.gaps.unreadable[r.Key], f.gaps.open, object = err, true, []byte("{}")
	}
	// With one text for a namespace's entries, comparing their keys reads far less memory.
	r.Key.Namespace = unique.Make(r.Key.Namespace).Value()
	e := in.newEntry(r.Key, r.Revision, object)
	e.stale = stale
	return e
}

// startOver publishes a snapshot without history, or withholds it if it has an unreadable object.
func (f follower) startOver(next *Snapshot) {
	for _, err := range f.gaps.unreadable {
		f.gaps.withheld = next
		err = cmp.Or(f.gaps.unreadable[record.RestoreMark()], err) // the mark explains all others
		f.unreadable.Store(&err)
		return
	}
	f.gaps.withheld, f.gaps.open = nil, false
	f.restart(next)
	f.unreadable.Store(nil)
}

// blocked returns the error of a Store that withholds its latest state.
func (s *Store) blocked() error {
	if cause := s.unreadable.Load(); cause != nil {
		return fmt.Errorf("%w: %w", storage.ErrUnavailable, *cause)
	}
	return nil
}

// Cipher returns what encrypts the Store's objects, or nil.
func (s *Store) Cipher() storage.Cipher { return s.cipher }
