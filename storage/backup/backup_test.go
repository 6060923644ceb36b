package backup_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	format "github.com/coracle-k8s/coracle/internal/state/backup"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/backup"
	"github.com/coracle-k8s/coracle/storage/bolt"
	"github.com/coracle-k8s/coracle/storage/encryption"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample returns a backup of objects with some names, from the oldest.
func sample(names ...string) *bytes.Buffer {
	state := storage.State{Revision: 100}
	for i, name := range names {
		state.Objects = append(state.Objects, storage.Record{Key: storage.Key{Resource: "things", Name: name}, Revision: int64(i + 1), Value: []byte(`"` + name + `"`)})
	}
	var out bytes.Buffer
	must(0, format.Write(&out, state, func(int, int) {}))
	return &out
}

// contents backs a Backend up, and returns the values in their order.
func contents(t *testing.T, db storage.Backend) (values string) {
	var out bytes.Buffer
	must(0, backup.Write(t.Context(), &out, db))
	for _, r := range must(format.Read(&out, func(int, int) {})).Objects {
		values += string(r.Value)
	}
	return values
}

// A wrapped Backend is one that Restore knows nothing about. It fails after some writes.
type wrapped struct {
	storage.Backend
	left int
}

func (w *wrapped) Commit(ctx context.Context, write storage.Write) (int64, error) {
	if w.left == 0 {
		return 0, storage.ErrUnavailable
	}
	w.left--
	return w.Backend.Commit(ctx, write)
}

func TestRestoreReplacesOnlyOnRequest(t *testing.T) {
	for name, wrap := range map[string]func(storage.Backend) storage.Backend{
		"a file":          func(db storage.Backend) storage.Backend { return db },
		"another Backend": func(db storage.Backend) storage.Backend { return &wrapped{db, 100} },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "state.db")
			open := func() storage.Backend { return wrap(must(bolt.Open(path))) }
			if got := contents(t, must(backup.Restore(t.Context(), open(), sample("b", "a"), backup.RestoreOptions{}))); got != `"b""a"` {
				t.Errorf("restored %s", got)
			}
			if _, err := backup.Restore(t.Context(), open(), sample("c"), backup.RestoreOptions{}); !errors.Is(err, fs.ErrExist) {
				t.Errorf("over other objects: %v", err)
			}
			cut := sample("c")
			cut.Truncate(cut.Len() - 1)
			if _, err := backup.Restore(t.Context(), open(), cut, backup.RestoreOptions{Replace: true}); !strings.Contains(fmt.Sprint(err), "truncated") {
				t.Errorf("from a truncated backup: %v", err)
			}
			if got := contents(t, open()); got != `"b""a"` {
				t.Errorf("the refused restores left %s", got)
			}
			s := must(store.Open(t.Context(), must(backup.Restore(t.Context(), open(), sample("a", "c"), backup.RestoreOptions{Replace: true})), store.Options{}))
			must(s.Commit(t.Context(), storage.Write{Key: storage.Key{Resource: "things", Name: "d"}, Value: []byte(`"d"`)}))
			count := s.Snapshot().Count("things")
			must(0, s.Close())
			if got := contents(t, open()); got != `"a""c""d"` || count != 3 {
				t.Errorf("after replacing and a write, the Store had %d objects, and the file has %s", count, got)
			}
		})
	}
}

func TestAnInterruptedRestoreIsNeverServed(t *testing.T) {
	for writes := 1; writes < 4; writes++ {
		path := filepath.Join(t.TempDir(), "state.db")
		if _, err := backup.Restore(t.Context(), &wrapped{must(bolt.Open(path)), writes}, sample("a", "b"), backup.RestoreOptions{}); err == nil {
			t.Fatalf("the restore needed only %d writes", writes)
		}
		_, served := store.Open(t.Context(), must(bolt.Open(path)), store.Options{})
		for _, err := range []error{served, backup.Write(t.Context(), new(bytes.Buffer), must(bolt.Open(path)))} {
			if !strings.Contains(fmt.Sprint(err), "restore the backup again") {
				t.Errorf("after %d writes: %v", writes, err)
			}
		}
		if got := contents(t, must(backup.Restore(t.Context(), &wrapped{must(bolt.Open(path)), 100}, sample("a", "b"), backup.RestoreOptions{}))); got != `"a""b"` {
			t.Errorf("the second restore left %s", got)
		}
	}
}

// format2.backup has four encrypted objects. It is never written again.
func TestAnEncryptedBackupNeedsItsKey(t *testing.T) {
	data := must(os.ReadFile("testdata/format2.backup"))
	one := encryption.Key{Name: "one", Secret: []byte(strings.Repeat("one", 32)[:32])}
	restore := func(keys ...encryption.Key) (storage.Backend, error) {
		return backup.Restore(t.Context(), storage.NewMemory(), bytes.NewReader(data), backup.RestoreOptions{Encryption: must(encryption.New(keys...))})
	}
	if _, err := restore(encryption.Plaintext()); !strings.Contains(fmt.Sprint(err), `the key "one"`) {
		t.Errorf("without the key: %v", err)
	}
	if got := contents(t, must(restore(encryption.Plaintext(), one))); !strings.Contains(got, "attack-at-dawn") || strings.Count(got, `{"apiVersion"`) < 4 {
		t.Errorf("the backup holds %s", got)
	}
}
