package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, options Options) *Store {
	s, err := Open(t.Context(), storage.NewMemory(), options)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// write sets an object whatever its revision, or deletes it if the value is empty.
func write(t testing.TB, s *Store, key storage.Key, value string) int64 {
	t.Helper()
	w := storage.Write{Key: key, Revision: s.Snapshot().revisionOf(key)}
	if value != "" {
		w.Value = []byte(value)
	}
	e, err := s.Commit(t.Context(), w)
	if err != nil {
		t.Errorf("Commit(%v): %v", key, err)
		return 0
	}
	return e.Revision
}

func key(resource, name string) storage.Key { return storage.Key{Resource: resource, Name: name} }

func watch(t testing.TB, s *Store, resource string, after int64) *Cursor {
	t.Helper()
	c, err := s.Watch(resource, after)
	must(t, err)
	return c
}

func list(s *Snapshot, resource, namespace string, after storage.Key) (lines []string) {
	for e := range s.Range(resource, namespace, after) {
		lines = append(lines, e.Key.Namespace+"/"+e.Key.Name+" "+string(e.Data))
	}
	return lines
}

// Old snapshots, rebuilt ones, pages and replayed watches all agree with a plain map.
func TestAgainstAModel(t *testing.T) {
	s, random := open(t, Options{}), rand.New(rand.NewPCG(1, 2))
	namespaces := []string{"a", "a-b", "a0", "ab", "b"}
	model, states, snapshots := map[storage.Key]string{}, map[int64][]string{}, map[int64]*Snapshot{}
	lines := func(m map[storage.Key]string) (lines []string) {
		for k, value := range m {
			lines = append(lines, k.Namespace+"/"+k.Name+" "+value)
		}
		return slices.Sorted(slices.Values(lines))
	}
	for i := range 600 {
		k := storage.Key{Resource: "widgets", Namespace: namespaces[random.IntN(5)], Name: strconv.Itoa(random.IntN(25))}
		value := strconv.Itoa(i)
		if _, exists := model[k]; exists && random.IntN(3) == 0 {
			value = ""
		}
		write(t, s, key("others", "a"), "1")
		revision := write(t, s, k, value)
		model[k] = value
		if value == "" {
			delete(model, k)
		}
		states[revision], snapshots[revision] = lines(model), s.Snapshot()
	}

	cursor, replayed := watch(t, s, "widgets", 1), map[storage.Key]string{}
	for _, revision := range slices.Sorted(maps.Keys(states)) {
		change, err := cursor.Next(t.Context())
		must(t, err)
		delete(replayed, change.key())
		if change.After != nil {
			replayed[change.key()] = string(change.After.Data)
		}
		past, err := s.At("widgets", revision)
		must(t, err)
		for name, got := range map[string][]string{
			"watch": lines(replayed), "At": list(past, "widgets", "", storage.Key{}), "snapshot": list(snapshots[revision], "widgets", "", storage.Key{}),
		} {
			if !slices.Equal(got, states[revision]) {
				t.Fatalf("%s at %d = %v, want %v", name, revision, got, states[revision])
			}
		}
	}
	for after := range model {
		namespace := append(namespaces, "")[random.IntN(6)]
		want := slices.DeleteFunc(lines(model), func(line string) bool {
			return line <= after.Namespace+"/"+after.Name+" ~" || namespace != "" && !strings.HasPrefix(line, namespace+"/")
		})
		if got := list(s.Snapshot(), "widgets", namespace, after); !slices.Equal(got, want) {
			t.Fatalf("Range(%q, after %v) = %v, want %v", namespace, after, got, want)
		}
	}
}

func TestBusyResourcePaysForItsOwnHistory(t *testing.T) {
	s := open(t, Options{HistoryBytes: 100_000})
	write(t, s, key("quiet", "a"), "1")
	write(t, s, key("quiet", "a"), "2")
	stalled, keepingUp := watch(t, s, "busy", 1), watch(t, s, "", s.Snapshot().Revision())
	for range 1000 {
		revision := write(t, s, key("busy", "a"), strings.Repeat("1", 1000))
		if change, _, err := keepingUp.Poll(); change.Revision != revision || s.history.bytes > 100_000 {
			t.Fatalf("at %d: Poll = %d, %v, with %d bytes of history", revision, change.Revision, err, s.history.bytes)
		}
	}
	<-stalled.Ready()
	_, _, pollErr := stalled.Poll()
	_, atErr := s.At("busy", s.Floor("busy")-1)
	_, watchErr := s.Watch("", 1)
	for _, err := range []error{pollErr, atErr, watchErr} {
		if !errors.Is(err, ErrCompacted) {
			t.Errorf("below the floor: %v", err)
		}
	}
	if stalled.Revision() != 1 || s.Floor("quiet") != 1 || len(s.history.all.changes) > 100 {
		t.Errorf("the stalled cursor is at %d, the quiet floor at %d, and the log has %d changes", stalled.Revision(), s.Floor("quiet"), len(s.history.all.changes))
	}
}

func TestHistoryAges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, Options{HistoryAge: time.Minute})
		old := write(t, s, key("widgets", "a"), "1")
		time.Sleep(50 * time.Second)
		write(t, s, key("widgets", "b"), "1")
		time.Sleep(20 * time.Second)
		write(t, s, key("others", "a"), "1")
		if got := s.Floor("widgets"); got != old {
			t.Errorf("Floor = %d, want %d", got, old)
		}
	})
}

func TestWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, Options{})
		cursor := watch(t, s, "widgets", 1)
		ready := cursor.Ready()
		go func() {
			time.Sleep(time.Second)
			write(t, s, key("others", "a"), "1")
		}()
		if now, err := s.WaitFor(t.Context(), 2); err != nil || now.Revision() != 2 || cursor.Revision() != 2 {
			t.Errorf("WaitFor = %v, %v, with a bookmark at %d", now, err, cursor.Revision())
		}
		select {
		case <-ready:
			t.Error("another resource woke the cursor")
		default:
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := s.WaitFor(ctx, 3); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("WaitFor the future: %v", err)
		}
		time.AfterFunc(time.Second, func() { must(t, s.Close()) })
		if _, err := cursor.Next(t.Context()); !errors.Is(err, storage.ErrClosed) {
			t.Errorf("Next during Close: %v", err)
		}
	})
}

func TestExpireSparesCursorsThatMissedNothing(t *testing.T) {
	s := open(t, Options{})
	first := write(t, s, key("widgets", "a"), "1")
	behind, current := watch(t, s, "widgets", 1), watch(t, s, "widgets", first)
	write(t, s, key("others", "a"), "1")
	s.Expire("widgets")
	_, _, behindErr := behind.Poll()
	_, _, currentErr := current.Poll()
	if _, err := s.Watch("widgets", first); !errors.Is(err, ErrCompacted) || behindErr == nil || currentErr != nil || s.Floor("others") != 1 {
		t.Errorf("new watch: %v; behind: %v; current: %v; another floor: %d", err, behindErr, currentErr, s.Floor("others"))
	}
}

func TestResetEndsCursorsAndChangesEveryResource(t *testing.T) {
	for _, revision := range []int64{1, 2, 99} {
		s := open(t, Options{})
		before := write(t, s, key("widgets", "a"), "1")
		cursor := watch(t, s, "widgets", before)
		ready := cursor.Ready()
		changed := s.Snapshot().Changed("widgets")
		follower{s}.Reset(storage.State{Revision: revision})
		<-ready
		if _, _, err := cursor.Poll(); !errors.Is(err, ErrCompacted) || s.Snapshot().Changed("widgets") <= changed {
			t.Errorf("after a reset to %d: Poll = %v, Changed = %d", revision, err, s.Snapshot().Changed("widgets"))
		}
		if _, _, err := watch(t, s, "widgets", revision).Poll(); err != nil || len(slices.Collect(s.Snapshot().Resources())) != 0 {
			t.Errorf("after a reset to %d: a new watch gets %v, or objects are left", revision, err)
		}
	}
}

func TestForksAreIndependent(t *testing.T) {
	s := open(t, Options{})
	for i := range 200 {
		write(t, s, key("widgets", strconv.Itoa(i)), "0")
	}
	base := s.Snapshot()
	var group sync.WaitGroup
	for n, fork := range []*Store{s, Fork(base, Options{}), Fork(base, Options{})} {
		group.Go(func() {
			value := strconv.Itoa(n + 1)
			for i := range 200 {
				write(t, fork, key("widgets", strconv.Itoa(i)), value)
			}
			for e := range fork.Snapshot().Range("widgets", "", storage.Key{}) {
				if string(e.Data) != value || string(base.Get(e.Key).Data) != "0" {
					t.Errorf("fork %d holds %s, and its base %s", n, e.Data, base.Get(e.Key).Data)
				}
			}
			guard := storage.Guard{Key: key("widgets", ""), Revision: base.Revision()}
			if _, err := fork.Commit(t.Context(), storage.Write{Key: key("others", "a"), Value: []byte("1"), Guards: []storage.Guard{guard}}); !errors.Is(err, storage.ErrConflict) {
				t.Errorf("fork %d passed a stale guard: %v", n, err)
			}
		})
	}
	group.Wait()
}

func TestForkGuardsOneNamespace(t *testing.T) {
	s := Fork(open(t, Options{}).Snapshot(), Options{})
	guard := storage.Guard{Key: storage.Key{Resource: "pods", Namespace: "a"}, Revision: s.Snapshot().Revision()}
	for i, step := range []struct {
		namespace string
		want      error
	}{{"b", nil}, {"a", nil}, {"a", storage.ErrConflict}} {
		k := storage.Key{Resource: "pods", Namespace: step.namespace, Name: strconv.Itoa(i)}
		if _, err := s.Commit(t.Context(), storage.Write{Key: k, Value: []byte("1"), Guards: []storage.Guard{guard}}); !errors.Is(err, step.want) {
			t.Errorf("Commit(%v) = %v, want %v", k, err, step.want)
		}
	}
}

func BenchmarkCommit(b *testing.B) {
	s, value := open(b, Options{}), fmt.Sprintf(`{"spec":%q}`, strings.Repeat("x", 2000))
	keys := make([]storage.Key, 10_000)
	for i := range keys {
		keys[i] = key("widgets", strconv.Itoa(i))
		write(b, s, keys[i], value)
	}
	for i := 0; b.Loop(); i++ {
		write(b, s, keys[i%len(keys)], value)
	}
}
