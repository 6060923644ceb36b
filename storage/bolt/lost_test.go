//go:build unix

package bolt

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func TestNothingIsAcknowledgedWithoutTheFile(t *testing.T) {
	for name, lose := range map[string]func(path string, older []byte) error{
		"removed":            func(path string, _ []byte) error { return os.Remove(path) },
		"renamed":            func(path string, _ []byte) error { return os.Rename(path, path+".old") },
		"its folder removed": func(path string, _ []byte) error { return os.RemoveAll(filepath.Dir(path)) },
		"replaced": func(path string, older []byte) error {
			return errors.Join(os.Remove(path), os.WriteFile(path, older, 0o600))
		},
		"overwritten": func(path string, older []byte) error { return os.WriteFile(path, older, 0o600) },
		"truncated":   func(path string, _ []byte) error { return os.Truncate(path, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			db, err := Open(path)
			must(t, err)
			s, err := store.Open(t.Context(), db, store.Options{})
			must(t, err)
			must(t, put(t, s, "first", 10))
			older, err := os.ReadFile(path)
			must(t, err)
			must(t, put(t, s, "second", 10))

			must(t, lose(path, older))
			if s.Health(t.Context()) == nil {
				t.Fatal("Health passes")
			}
			if err := put(t, s, "third", 10); !errors.Is(err, storage.ErrUnavailable) {
				t.Errorf("Commit = %v", err)
			}
			if now, err := s.Sync(t.Context()); err != nil || now.Count("widgets") != 2 {
				t.Errorf("reads do not show exactly what was acknowledged (%v)", err)
			}
			if s.Close() == nil {
				t.Error("Close succeeds")
			}
		})
	}
}

func TestFileRenamedDuringACommitAndBack(t *testing.T) {
	path := newPath(t)
	s, w := open(t, path, store.Options{})
	w.commit = func(tx *bbolt.Tx) error { return errors.Join(os.Rename(path, path+".old"), tx.Commit()) }
	if err := put(t, s, "during", 10); !errors.Is(err, storage.ErrUnknownOutcome) {
		t.Errorf("Commit = %v", err)
	}
	w.commit = (*bbolt.Tx).Commit
	must(t, os.Rename(path+".old", path))
	must(t, put(t, s, "after", 10))
	if got := s.Snapshot().Count("widgets"); got != 2 {
		t.Errorf("%d objects show, want 2", got)
	}
}
