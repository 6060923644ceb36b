// Package ledger keeps the revisions by which a Backend checks the conditions of a write.
package ledger

import "hash/crc32"

// A Key converts to and from storage.Key, whose package imports this one.
type Key struct{ Resource, Namespace, Name string }

// Scopes returns the keys without a name that cover k: its resource and, if it has one, its namespace there.
func (k Key) Scopes() []Key {
	scopes := []Key{{Resource: k.Resource}, {Resource: k.Resource, Namespace: k.Namespace}}
	if k.Namespace == "" {
		return scopes[:1]
	}
	return scopes
}

// Slot returns which of a fixed number of places keeps the latest write with a mutual guard on a scope.
// Replicas must agree on it, so it never changes.
func (k Key) Slot() uint32 { return crc32.ChecksumIEEE([]byte(k.Resource+"/"+k.Namespace)) % 1024 }

// A Ledger takes space only for the objects that exist. It is not safe for concurrent use.
type Ledger struct {
	objects map[Key]int64
	scopes  map[Key]scope
	marks   map[uint32]int64 // by Slot
}

type scope struct {
	written int64
	objects int
}

// New returns a ledger with room for a number of objects.
func New(size int) *Ledger {
	return &Ledger{objects: make(map[Key]int64, size), scopes: map[Key]scope{}, marks: map[uint32]int64{}}
}

// Revision is that of an object, or zero if it is absent. For a key without a name it is that of the
// latest write to the scope, or zero if that is empty.
func (l *Ledger) Revision(key Key) int64 {
	if key.Name == "" {
		return l.scopes[key].written
	}
	return l.objects[key]
}

// Set notes an object's new revision, or zero for its deletion, and returns the previous one.
func (l *Ledger) Set(key Key, revision int64) (previous int64) {
	previous, added := l.objects[key], 0
	if previous != 0 {
		added--
	}
	if revision != 0 {
		added++
		l.objects[key] = revision
	} else {
		delete(l.objects, key)
	}
	for _, key := range key.Scopes() {
		if s := l.scopes[key]; s.objects+added > 0 {
			l.scopes[key] = scope{max(s.written, revision), s.objects + added}
		} else {
			delete(l.scopes, key)
		}
	}
	return previous
}

// Mark notes a write with a mutual guard on a scope.
func (l *Ledger) Mark(scope Key, revision int64) { l.marks[scope.Slot()] = revision }

// Marked returns the latest revision with which a scope, or another of its slot, was marked.
func (l *Ledger) Marked(scope Key) int64 { return l.marks[scope.Slot()] }
