package storagetest

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/storage"
)

func testEmpty(r *rig) {
	c := r.open()
	if revision, objects := c.state(); revision <= 0 || len(objects) != 0 {
		r.t.Errorf("got %d objects at revision %d, want none at a revision above zero", len(objects), revision)
	}
	if err := c.Health(r.t.Context()); err != nil {
		r.t.Errorf("Health: %v", err)
	}
}

func testConditions(r *rig) {
	c, key := r.open(), widget("a")
	c.conflicts(remove(key, 0))
	c.conflicts(put(key, 1))
	created := c.commit(put(key, 0))
	c.conflicts(put(key, 0))
	c.conflicts(put(key, created+1))
	updated := c.commit(put(key, created))
	c.conflicts(put(key, created))
	c.conflicts(remove(key, created))
	deleted := c.commit(remove(key, updated))
	c.conflicts(put(key, updated))
	c.conflicts(put(key, deleted))
	c.commit(put(key, 0))
}

func testGuards(r *rig) {
	c := r.open()
	namespace := storage.Guard{Key: storage.Key{Resource: "namespaces", Name: "default"}}
	absent := namespace
	c.commit(put(widget("a"), 0, absent))
	namespace.Revision = c.commit(put(namespace.Key, 0))
	c.conflicts(put(widget("b"), 0, absent))
	c.conflicts(put(widget("b"), 0, namespace, storage.Guard{Key: widget("a")}))
	c.commit(put(widget("b"), 0, namespace, storage.Guard{Key: widget("z")}))
	c.commit(remove(namespace.Key, namespace.Revision))
	c.conflicts(put(widget("c"), 0, namespace))
}

func testResourceGuard(r *rig) {
	c, all := r.open(), storage.Guard{Key: storage.Key{Resource: "widgets"}}
	all.Revision = c.commit(put(widget("a"), 0, all))
	c.commit(put(storage.Key{Resource: "widgets.example.com", Name: "a"}, 0))
	latest := c.commit(put(storage.Key{Resource: "widgets", Namespace: "other", Name: "b"}, 0, all))
	c.conflicts(put(widget("c"), 0, all))
	all.Revision = latest
	c.commit(put(widget("c"), 0, all))
}

func testNamespaceGuard(r *rig) { onePasses(r, storage.Guard{Key: widget("")}) }
func testMutualGuard(r *rig)    { onePasses(r, storage.Guard{Key: widget(""), Mutual: true}) }

func onePasses(r *rig, here storage.Guard) {
	c := r.open()
	here.Revision = c.commit(put(storage.Key{Resource: "gizmos", Name: "a"}, 0))
	here.Revision = c.commit(put(widget("a"), 0, here))
	c.commit(put(storage.Key{Resource: "widgets", Namespace: "default-2", Name: "a"}, 0))
	c.commit(put(storage.Key{Resource: "gadgets", Namespace: "default", Name: "a"}, 0))

	// All pass the guard before any has committed, and only one may.
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			if _, err := c.try(put(widget(strconv.Itoa(i)), 0, here)); err != nil && !errors.Is(err, storage.ErrConflict) {
				r.t.Errorf("Commit: %v", err)
			}
		})
	}
	group.Wait()
	if got := len(c.synced()) - 4; got != 1 {
		r.t.Errorf("%d writes passed the guard, want one", got)
	}
	c.commit(remove(widget("a"), here.Revision))
	c.conflicts(put(widget("b"), 0, here))
}

func testOddKeys(r *rig) {
	c := r.open()
	keys := []storage.Key{
		{Resource: "a", Name: "b"}, {Resource: "a", Namespace: "b", Name: "b"}, {Resource: "a", Name: "b/b"},
		{Resource: "a", Name: "system:%2F é\x00\xff"}, {Resource: "a", Name: strings.Repeat("n", 40_000)},
	}
	for i, key := range keys {
		c.commit(storage.Write{Key: key, Value: fmt.Appendf(nil, `{"a":%q}`, strings.Repeat("x", i<<18))})
	}
	if got := len(c.synced()); got != len(keys) {
		r.t.Errorf("%d keys made %d objects", len(keys), got)
	}
}

// testLargeValues writes what a server may: 3 MiB that no compression shrinks much, under a name of 512 KiB.
func testLargeValues(r *rig) {
	c, random := r.open(), rand.NewChaCha8([32]byte{})
	for _, key := range []storage.Key{widget("large"), widget(strings.Repeat("n", 512<<10))} {
		var revision int64
		for _, size := range []int{3 << 20, 1536 << 10, 8, 3 << 20} {
			noise := make([]byte, (size-2)/4*3)
			_, _ = random.Read(noise) // never fails
			w := storage.Write{Key: key, Revision: revision, Value: []byte(`"` + base64.StdEncoding.EncodeToString(noise) + `"`)}
			revision = c.commit(w)
			c.conflicts(w)
		}
	}
	if r.durable {
		want := c.synced()
		c.close()
		r.open().holds(want)
	}
}

func testRace(r *rig) { race(r, r.open()) }

// race has writers count up one object. An update that is lost shows in the sum.
func race(r *rig, clients ...*client) {
	const writers, each = 8, 10
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			for range each {
				if err := increment(clients[i%len(clients)], widget("counter")); err != nil {
					r.t.Errorf("incrementing: %v", err)
					return
				}
			}
		})
	}
	group.Wait()
	for _, c := range clients {
		if got := string(c.synced()[widget("counter")].Value); got != strconv.Itoa(writers*each) {
			r.t.Errorf("%d increments came to %s", writers*each, got)
		}
	}
}

func increment(c *client, key storage.Key) error {
	for {
		old := c.get(key)
		count, _ := strconv.Atoi(string(old.Value)) // zero at first
		_, err := c.try(storage.Write{Key: key, Revision: old.Revision, Value: []byte(strconv.Itoa(count + 1))})
		if !errors.Is(err, storage.ErrConflict) {
			return err
		}
		if err := c.Sync(c.t.Context()); err != nil {
			return err
		}
		if c.get(key).Revision == old.Revision {
			return errors.New("after a conflict, Sync does not show the cause")
		}
	}
}

func testWriteSkew(r *rig) {
	const pairs = 20
	c := r.open()
	var group sync.WaitGroup
	for i := range 2 * pairs {
		group.Go(func() {
			_, err := c.try(put(widget(strconv.Itoa(i)), 0, storage.Guard{Key: widget(strconv.Itoa(i ^ 1))}))
			if err != nil && !errors.Is(err, storage.ErrConflict) {
				r.t.Errorf("Commit: %v", err)
			}
		})
	}
	group.Wait()
	if got := len(c.synced()); got != pairs {
		r.t.Errorf("%d pairs that exclude each other made %d objects", pairs, got)
	}
}

func testCanceled(r *rig) {
	c := r.open()
	ctx, cancel := context.WithCancel(r.t.Context())
	cancel()
	if _, err := c.Commit(ctx, put(widget("a"), 0)); !errors.Is(err, context.Canceled) {
		r.t.Errorf("Commit = %v, want the context's error", err)
	}
	c.commit(put(widget("a"), 0))
}

func testFollowTwice(r *rig) {
	c := r.open()
	if c.Follow(r.t.Context(), &client{t: r.t}) == nil {
		r.t.Error("a second Follow succeeded")
	}
	c.commit(put(widget("a"), 0))
}

func testClose(r *rig) {
	c := r.open()
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			_, err := c.try(put(widget(strconv.Itoa(i)), 0))
			if err != nil && !errors.Is(err, storage.ErrClosed) && !errors.Is(err, storage.ErrUnknownOutcome) {
				r.t.Errorf("Commit during Close: %v", err)
			}
		})
	}
	c.commit(put(widget("a"), 0))
	c.close()
	group.Wait()
	_, err := c.try(put(widget("b"), 0))
	for method, err := range map[string]error{"Commit": err, "Sync": c.Sync(r.t.Context()), "Health": c.Health(r.t.Context())} {
		if !errors.Is(err, storage.ErrClosed) {
			r.t.Errorf("%s after Close = %v, want ErrClosed", method, err)
		}
	}
}

func testReopen(r *rig) {
	c := r.open()
	for round := range 4 {
		for i := range 12 {
			key := widget(strconv.Itoa(i * i % 5))
			w := put(key, c.get(key).Revision)
			if w.Revision != 0 && (i+round)%3 == 2 {
				w.Value = nil
			}
			revision := c.commit(w)
			if round%2 == 1 {
				c.Compact(revision - int64(i%3))
			}
		}
		last := c.commit(remove(widget("last"), c.commit(put(widget("last"), 0))))
		want := c.synced()
		c.close()
		c = r.open()
		c.holds(want)
		if revision, _ := c.state(); revision < last {
			r.t.Errorf("the revision went back from %d to %d", last, revision)
		}
	}
}

func testShared(r *rig) {
	a, b := r.open(), r.open()
	created := a.commit(put(widget("a"), 0))
	b.holds(a.synced())
	b.commit(put(widget("a"), created))
	a.conflicts(put(widget("a"), created))
	race(r, a, b)
}
