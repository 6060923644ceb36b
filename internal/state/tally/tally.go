// Package tally keeps sums and counts over stored objects from the Store's log, so that
// asking for one costs as much as has changed, however many objects there are.
package tally

import (
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Tally follows the objects of one resource, in one namespace or, if that is empty, in all.
// It does nothing between calls, and is not safe for concurrent use.
type Tally[V any] struct {
	Resource, Namespace string
	// Read returns what an object contributes. It is called once for each state that is counted.
	Read func(e *store.Entry) (V, error)
	// Count adds a contribution to the caller's totals if sign is 1, and takes it out if sign is -1.
	Count func(value V, sign int)

	// The totals are those of this revision and epoch. The revision is zero if they are of none.
	revision int64
	epoch    int
	counted  map[storage.Key]contribution[V]
}

type contribution[V any] struct {
	value    V
	revision int64
	epoch    int
}

// Of returns what an object contributes to the totals, or the zero value.
func (t *Tally[V]) Of(key storage.Key) V { return t.counted[key].value }

// Update brings the totals to the Store's latest state. After an error they are incomplete, until a later call succeeds.
func (t *Tally[V]) Update(s *store.Store) error {
	now := s.Snapshot()
	if t.revision == now.Revision() && t.epoch == now.Epoch() {
		return nil
	}
	keys, known := t.changed(s, now)
	if !known {
		keys = t.all(now)
	}
	t.revision = 0
	for _, key := range keys {
		if err := t.recount(key, now.Get(key)); err != nil {
			return err
		}
	}
	t.revision, t.epoch = now.Revision(), now.Epoch()
	return nil
}

// changed returns the keys that were written since the last update. It gives up if the log has lost
// some of them, or if it is so full of other namespaces' changes that a look at each object is quicker.
func (t *Tally[V]) changed(s *store.Store, now *store.Snapshot) (keys []storage.Key, known bool) {
	if t.revision == 0 || t.epoch != now.Epoch() {
		return nil, false
	}
	cursor, err := s.Watch(t.Resource, t.revision)
	if err != nil {
		return nil, false
	}
	const slack = 16
	for range slack + 4*len(t.counted) {
		change, ok, err := cursor.PollUpTo(now.Revision())
		if !ok {
			return keys, err == nil && s.Snapshot().Epoch() == t.epoch
		}
		e := change.After
		if e == nil {
			e = change.Before
		}
		if t.Namespace == "" || e.Key.Namespace == t.Namespace {
			keys = append(keys, e.Key)
		}
	}
	return nil, false
}

// all returns the keys that have been counted, and those that are stored.
func (t *Tally[V]) all(now *store.Snapshot) (keys []storage.Key) {
	for key := range t.counted {
		keys = append(keys, key)
	}
	for e := range now.Range(t.Resource, t.Namespace, storage.Key{}) {
		if _, listed := t.counted[e.Key]; !listed {
			keys = append(keys, e.Key)
		}
	}
	return keys
}

// recount replaces what a key contributes with what its entry does, which is nil if the object is gone.
func (t *Tally[V]) recount(key storage.Key, e *store.Entry) error {
	if old, found := t.counted[key]; found {
		if e != nil && e.Revision == old.revision && e.Epoch() == old.epoch {
			return nil
		}
		delete(t.counted, key)
		t.Count(old.value, -1)
	}
	if e == nil {
		return nil
	}
	value, err := t.Read(e)
	if err != nil {
		return err
	}
	if t.counted == nil {
		t.counted = map[storage.Key]contribution[V]{}
	}
	t.counted[e.Key] = contribution[V]{value, e.Revision, e.Epoch()}
	t.Count(value, 1)
	return nil
}
