package store

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/internal/base/lru"
)

// Readers share what they make of an entry, such as another version or another encoding, through slots.
//
// An entry that is current carries its own slots, so a list of any length finds them without a lock and never
// evicts what the next list needs. Once the entry is replaced, only the watchers that are behind and the lists in
// progress read it. Its slots then move to a cache of the Store that is bounded in bytes, and the history holds none.
const (
	// maxSlots bounds what a current entry carries.
	maxSlots = 6
	// maxReplacedBytes bounds the slots of replaced entries, together with those entries.
	maxReplacedBytes = 32 << 20
)

// A SlotKey says what is made of an entry.
type SlotKey struct {
	View any    // a pointer that belongs to one server, as forks share entries and must not wait for one another
	Form string // tells apart what one view makes
	// Revision is the resourceVersion in an encoding, which for a deletion is not the entry's.
	Revision int64
}

// Derived is what a slot holds, in one of its fields. It must not be modified.
type Derived struct {
	Entry    *Entry
	Encoding []byte
	Fields   []string
}

// A Slot is empty, being filled by one caller, or full for good.
type Slot struct {
	key   SlotKey
	next  atomic.Pointer[Slot] // the entry's next older slot
	full  atomic.Bool
	value Derived // may be read once full is set
	entry *Entry

	// cache is set only in the marker that a replaced entry has in place of its slots.
	cache *lru.Cache[replacedKey, *Slot]

	mu      sync.Mutex // guards the fields below
	claimed bool
	awaited *outcome // nil while nobody waits
}

// An outcome is the end of one attempt to fill a slot.
type outcome struct {
	done chan struct{}
	err  error
}

type replacedKey struct {
	entry *Entry
	SlotKey
}

// Slot returns the entry's slot for a key, which is empty if it is new or has been forgotten.
func (e *Entry) Slot(key SlotKey) *Slot {
	for {
		first := e.slots.Load()
		if first != nil && first.cache != nil {
			if s, ok := first.cache.Get(replacedKey{e, key}); ok {
				return s
			}
			s := &Slot{key: key, entry: e}
			return first.cache.Add(replacedKey{e, key}, s, s.weight())
		}
		var lastKept *Slot
		for s, n := first, 1; s != nil; s, n = s.next.Load(), n+1 {
			if s.key == key {
				return s
			}
			if n == maxSlots-1 {
				lastKept = s
			}
		}
		s := &Slot{key: key, entry: e}
		s.next.Store(first)
		if e.slots.CompareAndSwap(first, s) {
			if lastKept != nil {
				lastKept.next.Store(nil)
			}
			return s
		}
	}
}

// retire moves the slots of a replaced entry to the marker's cache.
func (e *Entry) retire(marker *Slot) {
	for s := e.slots.Swap(marker); s != nil && s.cache == nil; s = s.next.Swap(nil) {
		s.moveTo(marker)
	}
}

func (s *Slot) moveTo(marker *Slot) {
	if s.full.Load() && s.value.Entry != nil && s.value.Entry != s.entry {
		s.value.Entry.retire(marker)
	}
	marker.cache.Set(replacedKey{s.entry, s.key}, s, s.weight())
}

// weight is the memory that the slot keeps alive.
func (s *Slot) weight() int {
	const overhead = 512
	n := overhead + len(s.entry.Data)
	if !s.full.Load() {
		return n
	}
	if derived := s.value.Entry; derived != nil && derived != s.entry {
		n += overhead + cap(derived.Data)
	}
	for _, field := range s.value.Fields {
		n += 16 + len(field)
	}
	return n + cap(s.value.Encoding)
}

// Get returns the slot's value. If it has none, one caller runs build and the others wait for that, or for
// their ctx. They share an error too, unless the builder's own ctx has ended, but a later caller tries again.
func (s *Slot) Get(ctx context.Context, build func() (Derived, error)) (Derived, error) {
	for !s.full.Load() {
		var err error
		if s.Claim() {
			err = s.build(ctx, build)
		} else {
			err = s.wait(ctx)
		}
		if err != nil {
			return Derived{}, err
		}
	}
	return s.value, nil
}

func (s *Slot) build(ctx context.Context, build func() (Derived, error)) error {
	var shared error
	defer func() { s.Release(shared) }() // even after a panic
	value, err := build()
	switch {
	case err == nil:
		s.Fill(value)
	case ctx.Err() == nil:
		shared = err
	}
	return err
}

// Claim reports whether the slot is empty and the caller is the one to fill it. If so, it must call Release.
func (s *Slot) Claim() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.claimed || s.full.Load() {
		return false
	}
	s.claimed = true
	return true
}

// Fill gives a slot that the caller has claimed its value.
func (s *Slot) Fill(value Derived) {
	s.value = value
	s.full.Store(true)
	if first := s.entry.slots.Load(); first.cache != nil {
		s.moveTo(first)
	}
}

// Release ends a claim. Those who wait get err. If that is nil and the slot is empty, one of them claims it.
func (s *Slot) Release(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.awaited != nil {
		s.awaited.err = err
		close(s.awaited.done)
	}
	s.claimed, s.awaited = false, nil
}

func (s *Slot) wait(ctx context.Context) error {
	s.mu.Lock()
	if s.claimed && s.awaited == nil {
		s.awaited = &outcome{done: make(chan struct{})}
	}
	awaited := s.awaited
	s.mu.Unlock()
	if awaited == nil {
		return nil
	}
	select {
	case <-awaited.done:
		return awaited.err
	case <-ctx.Done():
		return ctx.Err()
	}
}
