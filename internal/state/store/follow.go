package store

import (
	"cmp"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

// follower is the only way into a Store. Its Backend makes one call at a time, so
// the next snapshot is built without the lock, which is taken only to publish it.
type follower struct{ *Store }

func (f follower) Reset(state storage.State) {
	f.shared.Store(!state.Exclusive)
	previous, empty := f.Snapshot(), &Snapshot{}
	reload := previous.revision != 0
	if reload {
		empty.epoch, empty.shift = previous.epoch+1, previous.shift+max(0, previous.revision+1-state.Revision)
		f.logger.Warn("storage missed changes and was loaded again; watches start over", "revision", state.Revision)
	}
	d := newDraft(empty)
	clear(f.gaps.unreadable)
	for _, t := range previous.tables {
		d.edit(t.resource, state.Revision)
	}
	for _, r := range state.Objects {
		e := f.entryOf(empty, r)
		e.reloaded = reload
		d.edit(r.Key.Resource, state.Revision).set(r.Key, e)
	}
	f.startOver(d.finish(state.Revision))
}

func (f follower) Apply(revision int64, records []storage.Record) {
	previous := cmp.Or(f.gaps.withheld, f.Snapshot())
	d := newDraft(previous)
	now := time.Since(f.opened)
	changes := make([]logged, 0, len(records))
	for _, r := range records {
		c := Change{Revision: r.Revision, After: f.entryOf(previous, r)}
		c.Before = d.edit(r.Key.Resource, r.Revision).set(r.Key, c.After)
		if c.Before != nil {
			f.retire(c.Before)
		} else if c.After == nil {
			continue
		}
		changes = append(changes, logged{c, now})
	}
	next := d.finish(revision)
	if f.gaps.open {
		f.startOver(next)
		return
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	f.snapshot.Store(next)
	for _, c := range changes {
		f.history.add(c)
	}
	f.history.all.wake() // for WaitFor, even if nothing changed
	f.history.trim(now, previous.revision)
	f.compactable.Store(f.history.all.floor)
}

// retire takes from a replaced entry what was derived from it: the history keeps the entry, and its limit
// counts only Data. One that a fork has inherited keeps its slots, as it is still current in other forks.
func (s *Store) retire(e *Entry) {
	e.memos.Store(nil)
	if e.Revision > s.inherited {
		e.retire(s.replaced)
	}
}

// restart publishes a snapshot that has no history.
func (s *Store) restart(snapshot *Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.snapshot.Store(snapshot)
	s.history.restart(snapshot.revision)
}
