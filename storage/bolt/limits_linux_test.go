package bolt

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/base/disktest"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func remove(t *testing.T, s *store.Store, name string) error {
	_, err := s.Commit(t.Context(), storage.Write{Key: key(name), Revision: s.Snapshot().Get(key(name)).Revision})
	return err
}

func TestHistoryGivesWayOnAFullDisk(t *testing.T) {
	disktest.Run(t, 4, func(dir string) {
		s, _ := open(t, filepath.Join(dir, "state.db"), store.Options{})
		for i := range 60 {
			must(t, put(t, s, "big", 100<<10))
			must(t, put(t, s, strconv.Itoa(i), 100))
		}
		must(t, s.Health(t.Context()))
	})
}

// Whatever has filled the disk, a deletion succeeds, and the file holds what was acknowledged.
func TestDeletionWorksOnAFullDisk(t *testing.T) {
	disktest.Run(t, 2, func(dir string) {
		path, random := filepath.Join(dir, "state.db"), rand.New(rand.NewPCG(1, 2))
		s, _ := open(t, path, store.Options{})
		refused := 0
		for i := range 500 {
			name := strconv.Itoa(random.IntN(150))
			if i == 400 {
				disktest.Fill(t, dir)
			}
			if s.Snapshot().Get(key(name)) != nil && random.IntN(4) == 0 {
				must(t, remove(t, s, name))
			} else if err := put(t, s, name, 1<<random.IntN(17)); errors.Is(err, storage.ErrUnavailable) {
				refused++
			} else {
				must(t, err)
			}
		}
		if refused == 0 {
			t.Error("the disk was never full")
		}
		before := s.Snapshot()
		must(t, s.Close())
		s, _ = open(t, path, store.Options{})
		if got := s.Snapshot(); got.Revision() != before.Revision() || got.Count("widgets") != before.Count("widgets") {
			t.Fatalf("reopened with %d objects, want %d", got.Count("widgets"), before.Count("widgets"))
		}
		for e := range before.Range("widgets", "", storage.Key{}) {
			must(t, remove(t, s, e.Key.Name))
		}
		must(t, put(t, s, "again", 30<<10))
	})
}

func TestCompactOnAFullDisk(t *testing.T) {
	disktest.Run(t, 16, func(dir string) {
		path := filepath.Join(dir, "state.db")
		s, _ := open(t, path, store.Options{})
		for range 20 {
			must(t, put(t, s, "big", 300<<10))
		}
		must(t, s.Close())
		disktest.Fill(t, dir)
		must(t, Compact(t.Context(), path, nil))
		if s, _ = open(t, path, store.Options{}); s.Snapshot().Count("widgets") != 1 {
			t.Error("the object is gone")
		}
	})
}

// The limit holds for a whole process, so the test runs in one of its own.
func TestLittleAddressSpace(t *testing.T) {
	if os.Getenv("CORACLE_TEST_ADDRESS_SPACE") == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestLittleAddressSpace$")
		child.Env = append(os.Environ(), "CORACLE_TEST_ADDRESS_SPACE=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	path := newPath(t)
	s, _ := open(t, path, store.Options{})
	must(t, put(t, s, "a", 10))
	must(t, s.Close())
	sizes, err := os.ReadFile("/proc/self/statm")
	must(t, err)
	var pages uint64
	_, err = fmt.Sscan(string(sizes), &pages)
	must(t, err)
	limit := pages*uint64(os.Getpagesize()) + 700<<20
	must(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}))

	s, _ = open(t, path, store.Options{})
	must(t, put(t, s, "b", 10))
	must(t, s.Close())
	must(t, os.Truncate(path, 1<<30))
	if _, err := Open(path); !errors.Is(err, syscall.ENOMEM) || strings.Contains(err.Error(), "damaged") {
		t.Errorf("Open of a sound file that cannot be mapped = %v", err)
	}
}

func TestFillingAheadKeepsAllAndTakesLittleSpace(t *testing.T) {
	path := newPath(t)
	s, w := open(t, path, store.Options{})
	const count = 300
	for i := range count {
		must(t, put(t, s, strconv.Itoa(i), 2000))
	}
	var used int64
	must(t, w.file.View(func(tx *bbolt.Tx) error { used = tx.Size(); return nil }))
	must(t, s.Close())
	var info syscall.Stat_t
	must(t, syscall.Stat(path, &info))
	if spare := info.Blocks*512 - used; spare > 1<<20 {
		t.Errorf("the file takes %d bytes more than its pages", spare)
	}
	if s, _ = open(t, path, store.Options{}); s.Snapshot().Count("widgets") != count {
		t.Errorf("got %d objects, want %d", s.Snapshot().Count("widgets"), count)
	}
}
