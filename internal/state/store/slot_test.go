package store

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/coracle-k8s/coracle/storage"
)

// encode asks for an encoding of a size, and reports whether that had to be made.
func encode(t *testing.T, e *Entry, key SlotKey, size int) (encoding []byte, built bool) {
	derived, err := e.Slot(key).Get(t.Context(), func() (Derived, error) {
		built = true
		return Derived{Encoding: make([]byte, size)}, nil
	})
	must(t, err)
	return derived.Encoding, built
}

func TestReadersShareOneAttempt(t *testing.T) {
	broken := errors.New("broken")
	for name, tc := range map[string]struct {
		first            func(giveUp func()) error
		builds, failures int32
	}{
		"it succeeds":         {func(func()) error { return nil }, 1, 0},
		"it fails":            {func(func()) error { return broken }, 1, 10},
		"its caller gives up": {func(giveUp func()) error { giveUp(); return broken }, 2, 1},
		"it panics":           {func(func()) error { panic(broken) }, 2, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			e := NewEntry(storage.Key{}, 1, nil)
			var builds, failures atomic.Int32
			var readers sync.WaitGroup
			for range 10 {
				readers.Go(func() {
					defer func() { _ = recover() }()
					ctx, giveUp := context.WithCancel(t.Context())
					defer giveUp()
					_, err := e.Slot(SlotKey{}).Get(ctx, func() (Derived, error) {
						time.Sleep(time.Second)
						if builds.Add(1) == 1 {
							return Derived{}, tc.first(giveUp)
						}
						return Derived{}, nil
					})
					if err != nil {
						failures.Add(1)
					}
				})
			}
			readers.Wait()
			if builds.Load() != tc.builds || failures.Load() != tc.failures {
				t.Errorf("%s: %d builds and %d failures, want %d and %d", name, builds.Load(), failures.Load(), tc.builds, tc.failures)
			}
			if _, built := encode(t, e, SlotKey{}, 0); built != (tc.failures == 10) {
				t.Errorf("%s: a later reader builds: %t", name, built)
			}
		})
	}
}

func TestAnEntryCarriesItsNewestSlots(t *testing.T) {
	e := NewEntry(storage.Key{}, 1, nil)
	for i := range maxSlots + 1 {
		encode(t, e, SlotKey{Revision: int64(i)}, 1)
	}
	for i := maxSlots; i >= 0; i-- {
		if _, built := encode(t, e, SlotKey{Revision: int64(i)}, 1); built != (i == 0) {
			t.Errorf("slot %d is built again: %t", i, built)
		}
	}
}

func TestTheHistoryKeepsNoEncodingsBeyondTheBound(t *testing.T) {
	const size, bound = 1 << 20, maxReplacedBytes >> 20
	s, k := open(t, Options{}), key("widgets", "a")
	var encodings []weak.Pointer[byte]
	remember := func(e *Entry, form string) {
		encoding, _ := encode(t, e, SlotKey{Form: form}, size)
		encodings = append(encodings, weak.Make(&encoding[0]))
	}
	write(t, s, k, `{}`)
	for range bound {
		e := s.Snapshot().Get(k)
		shown, err := e.Slot(SlotKey{}).Get(t.Context(), func() (Derived, error) { return Derived{Entry: e.With([]byte(`{"v":2}`))}, nil })
		must(t, err)
		remember(e, "early")
		remember(shown.Entry, "early")
		write(t, s, k, `{}`)
		remember(e, "late")
		remember(shown.Entry, "late")
		if _, built := encode(t, e, SlotKey{Form: "early"}, size); built {
			t.Fatal("a watcher that is one write behind encodes again")
		}
	}
	runtime.GC()
	alive := 0
	for _, p := range encodings {
		if p.Value() != nil {
			alive++
		}
	}
	if alive == 0 || alive > bound {
		t.Errorf("%d encodings of 1 MiB are alive, want up to %d", alive, bound)
	}
}
