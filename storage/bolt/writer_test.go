package bolt

import (
	"context"
	"errors"
	"strconv"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// slowDisk holds each commit, with its pages written, until it is let go.
func slowDisk(w *writer) (letGo chan<- struct{}) {
	gate := make(chan struct{})
	w.commit = func(tx *bbolt.Tx) error {
		defer func() { <-gate }()
		return tx.Commit()
	}
	return gate
}

func TestNothingShowsBeforeTheSyncReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, w := open(t, newPath(t), store.Options{})
		if w.file.NoSync || w.file.NoGrowSync {
			t.Fatal("bbolt is told not to sync")
		}
		letGo, results := slowDisk(w), make(chan error, 21)
		cursor, err := s.Watch("widgets", s.Snapshot().Revision())
		must(t, err)
		expect := func(want int) {
			t.Helper()
			synctest.Wait()
			if shown := s.Snapshot().Count("widgets"); len(results) != want || shown != want {
				t.Fatalf("%d writes are acknowledged and %d show, want %d", len(results), shown, want)
			}
		}

		for i := range cap(results) {
			go func() { results <- put(t, s, strconv.Itoa(i), 10) }()
			expect(0)
		}
		if change, ok, _ := cursor.Poll(); ok {
			t.Fatalf("a watcher saw %+v", change)
		}
		letGo <- struct{}{}
		expect(1)
		letGo <- struct{}{} // all that waited share one transaction
		expect(cap(results))
		for range cap(results) {
			must(t, <-results)
		}
	})
}

func TestGivingUpLeavesTheOutcomeUnknown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, w := open(t, newPath(t), store.Options{})
		letGo := slowDisk(w)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := s.Commit(ctx, storage.Write{Key: key("a"), Value: []byte(`{}`)}); !errors.Is(err, storage.ErrUnknownOutcome) {
			t.Errorf("Commit = %v", err)
		}
		close(letGo)
		synctest.Wait()
		if s.Snapshot().Get(key("a")) == nil {
			t.Error("the write was committed, and does not show")
		}
	})
}

func TestFailingDisk(t *testing.T) {
	for _, tc := range []struct {
		name      string
		commit    func(*bbolt.Tx) error
		want      error
		committed bool
	}{
		{"before the meta page", (*bbolt.Tx).Rollback, storage.ErrUnavailable, false},
		{"in the sync of the meta page", (*bbolt.Tx).Commit, storage.ErrUnknownOutcome, true},
	} {
		t.Run(tc.name, func(t *testing.T) {
			path := newPath(t)
			s, w := open(t, path, store.Options{})
			must(t, put(t, s, "before", 10))
			w.commit = func(tx *bbolt.Tx) error { return errors.Join(tc.commit(tx), syscall.EIO) }
			if err := put(t, s, "during", 10); !errors.Is(err, tc.want) || !errors.Is(err, syscall.EIO) {
				t.Errorf("Commit = %v, want %v and its cause", err, tc.want)
			}
			if now, err := s.Sync(t.Context()); err != nil || now.Get(key("before")) == nil || now.Get(key("during")) != nil {
				t.Errorf("reads do not show exactly what was acknowledged (%v)", err)
			}
			if s.Health(t.Context()) == nil {
				t.Error("Health passes")
			}

			w.commit = (*bbolt.Tx).Commit
			must(t, s.Health(t.Context()))
			must(t, put(t, s, "after", 10))
			for _, when := range []string{"recovered", "reopened"} {
				now := s.Snapshot()
				if now.Get(key("before")) == nil || now.Get(key("after")) == nil || (now.Get(key("during")) != nil) != tc.committed {
					t.Errorf("%s with the wrong %d objects", when, now.Count("widgets"))
				}
				must(t, s.Close())
				s, _ = open(t, path, store.Options{})
			}
		})
	}
}
