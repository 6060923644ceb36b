package store

import (
	"errors"
	"fmt"
	"slices"
)

// ErrCompacted means that the history asked for is no longer kept.
var ErrCompacted = errors.New("store: the revision is compacted")

// At rebuilds one resource as it was at a past revision, or fails with ErrCompacted.
// It takes time in proportion to the resource's changes since. The snapshot holds nothing else,
// and its Changed is no cache key.
func (s *Store) At(resource string, revision int64) (*Snapshot, error) {
	s.mu.Lock()
	now, l := s.Snapshot(), s.history.of(resource)
	if revision < l.floor {
		s.mu.Unlock()
		return nil, ErrCompacted
	}
	undo := slices.Clone(l.since(revision))
	s.mu.Unlock()
	if revision > now.revision {
		return nil, fmt.Errorf("store: revision %d is ahead of the present one, %d", revision, now.revision)
	}

	present := &Snapshot{}
	if i, found := now.find(resource); found {
		present.tables = []*table{now.tables[i]}
	}
	d := newDraft(present)
	for _, c := range slices.Backward(undo) {
		d.edit(resource, revision).set(c.key(), c.Before)
	}
	return d.finish(revision), nil
}

// Floor is the oldest revision from which a resource can be watched.
func (s *Store) Floor(resource string) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.history.of(resource).floor
}

// Expire forgets the history of a resource, or of all if it is empty, so that older revisions get
// ErrCompacted. A cursor that has returned every change goes on.
func (s *Store) Expire(resource string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history.expire(resource, s.Snapshot().revision)
}
