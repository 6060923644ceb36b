package store

import (
	"errors"
	"testing"

	"github.com/coracle-k8s/coracle/storage"
)

// Another replica writes with a key that this one lacks, and later takes that back.
func TestAnUnreadableObjectIsNeverShownOrMissed(t *testing.T) {
	s, a, b := open(t, Options{}), key("things", "a"), key("things", "b")
	before := write(t, s, a, `{"n":1}`)
	cursor := watch(t, s, "things", before)
	fromElsewhere := func(revision int64, key storage.Key, value string) {
		follower{s}.Apply(revision, []storage.Record{{Key: key, Revision: revision, Value: []byte(value)}})
	}
	fromElsewhere(10, a, "coracle:enc:1:other:...")
	fromElsewhere(11, b, `{"n":2}`)

	_, read := s.Sync(t.Context())
	_, written := s.Commit(t.Context(), storage.Write{Key: key("things", "c"), Value: []byte(`{}`)})
	for _, err := range []error{read, written, s.Health(t.Context())} {
		if !errors.Is(err, storage.ErrUnavailable) {
			t.Errorf("got %v, want the storage to be unavailable", err)
		}
	}
	if got := s.Snapshot().Revision(); got != before {
		t.Errorf("the snapshot has moved from %d to %d", before, got)
	}

	fromElsewhere(12, a, `{"n":3}`)
	now, err := s.Sync(t.Context())
	must(t, err)
	if got := list(now, "things", "", storage.Key{}); len(got) != 2 || got[0] != `/a {"n":3}` || got[1] != `/b {"n":2}` {
		t.Errorf("once the object is readable, there are %q", got)
	}
	if change, _, err := cursor.Poll(); err == nil {
		t.Errorf("a watch went on over the gap, to %+v", change)
	}
}
