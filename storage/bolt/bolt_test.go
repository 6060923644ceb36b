package bolt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/storagetest"
)

func TestContract(t *testing.T) {
	storagetest.Run(t, storagetest.Subject{Durable: true, New: func(t *testing.T) func() (storage.Backend, error) {
		path := newPath(t)
		return func() (storage.Backend, error) { return Open(path) }
	}})
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "state.db") }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns a Store on a file. The writer may be changed while no write is under way.
func open(t testing.TB, path string, options store.Options) (*store.Store, *writer) {
	t.Helper()
	db, err := Open(path)
	must(t, err)
	s, err := store.Open(t.Context(), db, options)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s, db.(*backend).writer
}

func key(name string) storage.Key {
	return storage.Key{Resource: "widgets", Namespace: "default", Name: name}
}

// put creates or updates an object of about the given size.
func put(t testing.TB, s *store.Store, name string, size int) error {
	w := storage.Write{Key: key(name), Value: fmt.Appendf(nil, `{"spec":%q}`, strings.Repeat("x", size))}
	if old := s.Snapshot().Get(w.Key); old != nil {
		w.Revision = old.Revision
	}
	_, err := s.Commit(t.Context(), w)
	return err
}

func TestWatchResumesAcrossRestart(t *testing.T) {
	path := newPath(t)
	s, _ := open(t, path, store.Options{})
	must(t, put(t, s, "a", 1))
	s.Expire("")
	from := s.Snapshot().Revision()
	must(t, put(t, s, "a", 2))
	_, err := s.Commit(t.Context(), storage.Write{Key: key("a"), Revision: from + 1})
	must(t, err)
	must(t, s.Close())

	s, _ = open(t, path, store.Options{})
	if _, err := s.Watch("widgets", from-1); !errors.Is(err, store.ErrCompacted) {
		t.Errorf("a watch from below the floor: %v", err)
	}
	cursor, err := s.Watch("widgets", from)
	must(t, err)
	for _, want := range []string{`{"spec":"x"}`, `{"spec":"xx"}`} {
		if change, ok, err := cursor.Poll(); !ok || string(change.Before.Data) != want {
			t.Fatalf("Poll = %+v, %v, %v; want a change from %s", change, ok, err, want)
		}
	}
}

func TestFileLevelsOff(t *testing.T) {
	path := newPath(t)
	s, w := open(t, path, store.Options{HistoryBytes: 200 << 10})
	w.file.NoSync, w.file.AllocSize = true, 64<<10
	churn := func() int64 {
		for i := range 1000 {
			name := strconv.Itoa(i % 37)
			must(t, put(t, s, name, 1000+i%5*700))
			if i%3 == 0 {
				_, err := s.Commit(t.Context(), storage.Write{Key: key(name), Revision: s.Snapshot().Revision()})
				must(t, err)
			}
		}
		info, err := os.Stat(path)
		must(t, err)
		return info.Size()
	}
	first, _, third := churn(), churn(), churn()
	if third > first+first/4 || third > 2<<20 {
		t.Errorf("the file grew from %d to %d bytes", first, third)
	}
	count, revision := s.Snapshot().Count("widgets"), s.Snapshot().Revision()
	must(t, s.Close())
	if s, _ = open(t, path, store.Options{}); s.Snapshot().Count("widgets") != count || s.Snapshot().Revision() != revision {
		t.Errorf("reopened with %d objects at %d, want %d at %d", s.Snapshot().Count("widgets"), s.Snapshot().Revision(), count, revision)
	}
}

func TestFileIsPrivateAndLocked(t *testing.T) {
	path := newPath(t)
	open(t, path, store.Options{})
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("Stat = %v, %v; want mode 0600", info, err)
	}
	if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second Open: %v", err)
	}
}

// The file was written by the first release, and is never to be changed.
func TestFormat1OpensWhole(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.db")
	must(t, err)
	path := newPath(t)
	must(t, os.WriteFile(path, data, 0o600))
	s, _ := open(t, path, store.Options{})

	var got strings.Builder
	snapshot := s.Snapshot()
	fmt.Fprintf(&got, "revision %d\n", snapshot.Revision())
	for resource := range snapshot.Resources() {
		for e := range snapshot.Range(resource, "", storage.Key{}) {
			fmt.Fprintf(&got, "%v %s\n", e.Key, e.AppendJSON(nil, e.Revision))
		}
	}
	cursor, err := s.Watch("", s.Floor(""))
	must(t, err)
	for change, ok, _ := cursor.Poll(); ok; change, ok, _ = cursor.Poll() {
		fmt.Fprintf(&got, "change %d: existed %v, exists %v\n", change.Revision, change.Before != nil, change.After != nil)
	}
	want, err := os.ReadFile("testdata/format1.txt")
	must(t, err)
	if got.String() != string(want) {
		t.Errorf("the file holds\n%s\nwant\n%s", &got, want)
	}
	must(t, put(t, s, "new", 1))
}

func BenchmarkCreate(b *testing.B) {
	for _, writers := range []int{1, 32} {
		b.Run(strconv.Itoa(writers), func(b *testing.B) {
			s, _ := open(b, newPath(b), store.Options{})
			b.ResetTimer()
			create(b, s, writers, b.N)
		})
	}
}

func create(b *testing.B, s *store.Store, writers, count int) {
	var serial atomic.Int64
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for n := serial.Add(1); n <= int64(count); n = serial.Add(1) {
				if err := put(b, s, strconv.FormatInt(n, 10), 2200); err != nil {
					b.Error(err)
				}
			}
		})
	}
	group.Wait()
}

func BenchmarkOpen10000(b *testing.B) {
	path := newPath(b)
	s, _ := open(b, path, store.Options{})
	create(b, s, 32, 10_000)
	must(b, s.Close())
	for b.Loop() {
		db, err := Open(path)
		must(b, err)
		s, err := store.Open(b.Context(), db, store.Options{})
		must(b, err)
		must(b, s.Close())
	}
}
