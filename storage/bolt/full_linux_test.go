package bolt

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A limit on the size of files makes real writes fail as on a full disk. It holds for a whole
// process, so the test runs in one of its own.
func TestFullDisk(t *testing.T) {
	if os.Getenv("CORACLE_TEST_FULL_DISK") == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestFullDisk$")
		child.Env = append(os.Environ(), "CORACLE_TEST_FULL_DISK=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	path := newPath(t)
	s, _ := open(t, path, store.Options{})
	must(t, put(t, s, "first", 10))
	var roomy syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 300 << 10, Max: roomy.Max}))
	acknowledged, refused := 1, 0
	for i := range 20 {
		switch err := put(t, s, strconv.Itoa(i), 20<<10); {
		case err == nil:
			acknowledged++
		case errors.Is(err, storage.ErrUnavailable):
			refused++
		default:
			t.Fatal(err)
		}
	}
	if got := s.Snapshot().Count("widgets"); refused == 0 || got != acknowledged {
		t.Fatalf("%d writes were acknowledged and %d refused, and %d show", acknowledged, refused, got)
	}

	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy))
	must(t, put(t, s, "last", 1<<20))
	must(t, s.Health(t.Context()))
	must(t, s.Close())
	if s, _ = open(t, path, store.Options{}); s.Snapshot().Count("widgets") != acknowledged+1 {
		t.Errorf("the file holds %d objects, want %d", s.Snapshot().Count("widgets"), acknowledged+1)
	}
}
