package engine_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/enginetest"
	"github.com/coracle-k8s/coracle/storage"
)

// A marina is an engine with one kind, whose objects are written straight to the Store.
type marina struct {
	*engine.Engine
	t *testing.T
}

func newMarina(t *testing.T) marina {
	e, _ := enginetest.New(t, storage.NewMemory(), func(*part.Env) part.Part {
		return part.Part{Kinds: []kind.Kind{{
			Group: "example.com", Name: "Boat", Plural: "boats", Namespaced: true,
			Versions: []kind.Version{{Name: "v1", Fields: []kind.Field{{Name: "spec.pier"}}}},
		}}}
	})
	m := marina{e, t}
	m.put("first", "first", "", "")
	return m
}

// put writes a boat with labels in JSON, or deletes it if the pier is "none".
func (m marina) put(namespace, name, labels, pier string) {
	w := storage.Write{Key: storage.Key{Resource: "boats.example.com", Namespace: namespace, Name: name}}
	if old := m.Store.Snapshot().Get(w.Key); old != nil {
		w.Revision = old.Revision
	} else if pier == "none" {
		return
	}
	if pier != "none" {
		w.Value = fmt.Appendf(nil, `{"apiVersion":"example.com/v1","kind":"Boat","metadata":{"labels":{%s},"name":%q,"namespace":%q},"spec":{"pier":%q}}`,
			labels, name, namespace, pier)
	}
	if _, err := m.Store.Commit(m.t.Context(), w); err != nil {
		m.t.Fatal(err)
	}
}

// A lookout is a Sink that takes notes.
type lookout struct {
	wakes    int
	events   []string
	bookmark int64
	delay    time.Duration
}

func (l *lookout) Gather(context.Context) { l.wakes++; time.Sleep(l.delay) }
func (l *lookout) Flush() error           { return nil }

func (l *lookout) Event(eventType watch.EventType, it engine.Item) error {
	l.events = append(l.events, fmt.Sprint(eventType, it.Revision))
	return nil
}

func (l *lookout) Bookmark(revision int64, _ bool) error {
	l.bookmark = revision
	return nil
}

type selection struct{ namespace, labels, fields string }

// watch follows a revision until the test ends.
func (m marina) watch(s selection, after int64, delay time.Duration) *lookout {
	labelSelector, err := labels.Parse(s.labels)
	if err != nil {
		m.t.Fatal(err)
	}
	w, err := m.Watch(m.t.Context(), &engine.Query{
		Ref:    admission.Ref{Group: "example.com", Version: "v1", Resource: "boats", Namespace: s.namespace},
		Labels: labelSelector, Fields: fields.ParseSelectorOrDie(s.fields), ResourceVersion: fmt.Sprint(after), Bookmarks: true,
	})
	if err != nil {
		m.t.Fatal(err)
	}
	l, ended := &lookout{delay: delay}, make(chan error)
	go func() { ended <- w.Run(m.t.Context(), l) }()
	m.t.Cleanup(func() {
		if err := <-ended; err != nil {
			m.t.Errorf("%+v: %v", s, err)
		}
	})
	return l
}

func TestAWriteWakesOnlyTheWatchersThatItMayConcern(t *testing.T) {
	for name, of := range map[string]func(id string) selection{
		"namespace":          func(id string) selection { return selection{namespace: id} },
		"namespace field":    func(id string) selection { return selection{fields: "metadata.namespace=" + id} },
		"name":               func(id string) selection { return selection{fields: "metadata.name=" + id} },
		"name and namespace": func(id string) selection { return selection{namespace: id, fields: "metadata.name=" + id} },
		"field":              func(id string) selection { return selection{fields: "spec.pier!=x,spec.pier=" + id} },
		"label":              func(id string) selection { return selection{labels: "app=shop,id=" + id} },
		"label in a set":     func(id string) selection { return selection{labels: "id in (x," + id + ")"} },
		"label exists":       func(id string) selection { return selection{labels: id} },
	} {
		synctest.Test(t, func(t *testing.T) {
			m := newMarina(t)
			var lookouts []*lookout
			for i := range 50 {
				lookouts = append(lookouts, m.watch(of(fmt.Sprint("n", i)), m.Store.Snapshot().Revision(), 0))
			}
			wakes := func() (n int) {
				synctest.Wait()
				for _, l := range lookouts {
					n += l.wakes
				}
				return n
			}
			before := wakes()
			m.put("n7", "n7", `"app":"shop","id":"n7","n7":""`, "n7")
			if woken := wakes() - before; woken > 4 || len(lookouts[7].events) != 1 {
				t.Errorf("%s: %d wake-ups, and the events %v", name, woken, lookouts[7].events)
			}

			// One that has slept through forgotten changes has missed nothing.
			m.Store.Expire("")
			time.Sleep(time.Minute)
			synctest.Wait()
			if got, want := lookouts[8].bookmark, m.Store.Snapshot().Revision(); got != want {
				t.Errorf("%s: an idle watcher's bookmark is %d, want %d", name, got, want)
			}
			m.put("n8", "n8", `"app":"shop","id":"n8","n8":""`, "n8")
			wakes()
			if len(lookouts[8].events) != 1 {
				t.Errorf("%s: after a long sleep the events are %v", name, lookouts[8].events)
			}
		})
	}
}

func TestChangesDuringAPauseStartNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMarina(t)
		l := m.watch(selection{namespace: "a"}, m.Store.Snapshot().Revision(), time.Second)
		time.Sleep(time.Minute / 2)
		synctest.Wait()
		before := l.wakes
		for _, name := range []string{"first", "second"} {
			m.put("a", name, "", "")
			synctest.Wait()
		}
		time.Sleep(10 * time.Second)
		synctest.Wait()
		if l.wakes-before != 1 || len(l.events) != 2 {
			t.Errorf("%d pauses for the events %v, want one for two", l.wakes-before, l.events)
		}
	})
}

// A watcher that starts when all is over reads the whole log by itself, so its events are the right ones.
func TestSkippingLosesNoEvent(t *testing.T) {
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			m, random := newMarina(t), rand.New(rand.NewPCG(seed, 0))
			pick := func(values ...string) string { return values[random.IntN(len(values))] }
			type watcher struct {
				selection
				after int64
				*lookout
			}
			var watchers []watcher
			for range 300 {
				switch random.IntN(10) {
				case 0:
					s := selection{
						pick("", "a", "b"), pick("", "", "x=1", "x in (1,2)", "x", "!x", "x=1,y=1", "x>1"),
						pick("", "", "spec.pier=1", "spec.pier=", "spec.pier!=1", "metadata.name=a", "metadata.namespace=a"),
					}
					after := 1 + random.Int64N(m.Store.Snapshot().Revision()+2)
					watchers = append(watchers, watcher{s, after, m.watch(s, after, time.Duration(random.IntN(3))*time.Millisecond)})
				case 1, 2:
					time.Sleep(time.Millisecond)
				default:
					m.put(pick("a", "b"), pick("a", "b", "c"), pick("", `"x":"1"`, `"x":"2"`, `"x":"1","y":"1"`), pick("", "1", "2", "none"))
				}
			}
			for _, w := range watchers {
				late := m.watch(w.selection, w.after, 0)
				time.Sleep(time.Second)
				synctest.Wait()
				if !slices.Equal(w.events, late.events) {
					t.Fatalf("seed %d: %+v got %v, want %v", seed, w.selection, w.events, late.events)
				}
			}
		})
	}
}
