package control

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// An echo queues each key that changes, and gives all the same action.
type echo struct {
	t      *testing.T
	action Action
	seen   map[storage.Key]int64
}

func (c *echo) Reset(s *store.Snapshot, q *Queue) {
	c.seen = map[storage.Key]int64{}
	for e := range s.Range("things", "", storage.Key{}) {
		c.Observe(store.Change{Revision: e.Revision, After: e}, q)
	}
}

func (c *echo) Observe(change store.Change, q *Queue) {
	c.seen[KeyOf(change)] = change.Revision
	q.Add(KeyOf(change))
}

func (c *echo) Plan(s *store.Snapshot, key storage.Key, _ *Queue) Action {
	if got, want := s.Get(key).Revision, c.seen[key]; got != want {
		c.t.Errorf("planned at revision %d after observing %d", got, want)
	}
	return c.action
}

// run runs a controller on an empty Store until the test ends.
func run(t *testing.T, c Controller) *store.Store {
	s, err := store.Open(t.Context(), storage.NewMemory(), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		Run(t.Context(), Env{Store: s, Logger: slog.New(slog.DiscardHandler)}, "things", c)
	}()
	t.Cleanup(func() {
		<-ended
		_ = s.Close()
	})
	return s
}

// start runs an echo, and returns a function that writes one object again.
func start(t *testing.T, action Action) (write func()) {
	s := run(t, &echo{t: t, action: action})
	var revision int64
	return func() {
		e, err := s.Commit(t.Context(), storage.Write{Key: storage.Key{Resource: "things", Name: "a"}, Revision: revision, Value: []byte(`{}`)})
		if err != nil {
			t.Fatal(err)
		}
		revision = e.Revision
	}
}

func TestFailuresAreRetriedAfterGrowingPauses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, tries := time.Now(), make(chan time.Duration, 10)
		start(t, func(context.Context) error {
			if tries <- time.Since(began); len(tries) < 4 {
				return errors.New("not yet")
			}
			return nil
		})()
		time.Sleep(time.Hour)
		var got []time.Duration
		for len(tries) > 0 {
			got = append(got, <-tries)
		}
		if want := []time.Duration{0, firstPause, 3 * firstPause, 7 * firstPause}; !slices.Equal(got, want) {
			t.Errorf("tried at %v, want %v", got, want)
		}
	})
}

func TestChangesDuringAnActionLeadToOneMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs := make(chan struct{}, 200)
		write := start(t, func(context.Context) error {
			runs <- struct{}{}
			time.Sleep(time.Second)
			return nil
		})
		write()
		synctest.Wait()
		for range 100 {
			write()
		}
		time.Sleep(time.Hour)
		if len(runs) != 2 {
			t.Errorf("the action ran %d times, want 2", len(runs))
		}
	})
}

// A crowd starts with many keys whose actions never end in one namespace, and one that is quick in another.
type crowd struct {
	stuck atomic.Int32
	quick chan int32 // gets the number of stuck actions when the quick one runs
}

func (c *crowd) Reset(_ *store.Snapshot, q *Queue) {
	for i := range 1000 {
		q.Add(storage.Key{Resource: "things", Namespace: "stuck", Name: strconv.Itoa(i)})
	}
	q.AddAt(storage.Key{Resource: "things", Namespace: "quick", Name: "a"}, time.Now().Add(time.Millisecond))
}

func (*crowd) Observe(store.Change, *Queue) {}

func (c *crowd) Plan(_ *store.Snapshot, key storage.Key, _ *Queue) Action {
	if key.Namespace == "quick" {
		c.quick <- c.stuck.Load()
		return nil
	}
	c.stuck.Add(1)
	return func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}
}

func TestStuckActionsDoNotHoldUpOtherKeys(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &crowd{quick: make(chan int32, 1)}
		run(t, c)
		if before := <-c.quick; before != Workers+1 {
			t.Errorf("%d stuck actions came first, want %d", before, Workers+1)
		}
	})
}
