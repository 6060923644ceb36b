package storagetest

import (
	"errors"
	"maps"
	"reflect"
	"sync"
	"testing"

	"github.com/coracle-k8s/coracle/storage"
)

// A rig is the storage of one test.
type rig struct {
	t       *testing.T
	durable bool
	opener  func() (storage.Backend, error)
}

// A client is a Backend and its Follower, which checks the order of all that it is given.
type client struct {
	storage.Backend
	t *testing.T

	mu       sync.Mutex // guards the fields below
	revision int64
	objects  map[storage.Key]storage.Record
	applied  map[int64]storage.Record
}

func (r *rig) open() *client {
	r.t.Helper()
	backend, err := r.opener()
	if err != nil {
		r.t.Fatalf("opening: %v", err)
	}
	c := &client{Backend: backend, t: r.t, applied: map[int64]storage.Record{}}
	r.t.Cleanup(c.close)
	if err := backend.Follow(r.t.Context(), c); err != nil {
		r.t.Fatalf("Follow: %v", err)
	}
	return c
}

func (c *client) close() {
	if err := c.Close(); err != nil {
		c.t.Errorf("Close: %v", err)
	}
}

func (c *client) Reset(state storage.State) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.revision, c.objects = state.Revision, map[storage.Key]storage.Record{}
	for _, r := range state.Objects {
		if _, twice := c.objects[r.Key]; twice || r.Value == nil || r.Revision > state.Revision {
			c.t.Errorf("the state at %d holds %v at %d: twice, deleted or too new", state.Revision, r.Key, r.Revision)
		}
		c.objects[r.Key] = r
	}
}

func (c *client) Apply(revision int64, changes []storage.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range changes {
		if r.Revision <= c.revision {
			c.t.Errorf("the change at %d came after revision %d", r.Revision, c.revision)
		}
		c.revision, c.applied[r.Revision], c.objects[r.Key] = r.Revision, r, r
		if r.Value == nil {
			delete(c.objects, r.Key)
		}
	}
	if revision < c.revision {
		c.t.Errorf("Apply went back from revision %d to %d", c.revision, revision)
	}
	c.revision = revision
}

func (c *client) state() (int64, map[storage.Key]storage.Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.revision, maps.Clone(c.objects)
}

func (c *client) get(key storage.Key) storage.Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.objects[key]
}

// try commits a write, and checks that the Follower has it by then.
func (c *client) try(w storage.Write) (int64, error) {
	revision, err := c.Commit(c.t.Context(), w)
	if err != nil {
		return 0, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if got := c.applied[revision]; !reflect.DeepEqual(got, storage.Record{Key: w.Key, Revision: revision, Value: w.Value}) {
		c.t.Errorf("Commit(%v) returned %d, at which the follower has %v with %d bytes", w.Key, revision, got.Key, len(got.Value))
	}
	return revision, nil
}

func (c *client) commit(w storage.Write) int64 {
	c.t.Helper()
	revision, err := c.try(w)
	if err != nil {
		c.t.Fatalf("Commit(%v at %d, guards %v): %v", w.Key, w.Revision, w.Guards, err)
	}
	return revision
}

// conflicts checks that a write is refused and changes nothing.
func (c *client) conflicts(w storage.Write) {
	c.t.Helper()
	before := c.synced()
	if _, err := c.try(w); !errors.Is(err, storage.ErrConflict) {
		c.t.Errorf("Commit(%v at %d, guards %v) = %v, want a conflict", w.Key, w.Revision, w.Guards, err)
	}
	c.holds(before)
}

func (c *client) synced() map[storage.Key]storage.Record {
	c.t.Helper()
	if err := c.Sync(c.t.Context()); err != nil {
		c.t.Fatalf("Sync: %v", err)
	}
	_, objects := c.state()
	return objects
}

func (c *client) holds(want map[storage.Key]storage.Record) {
	c.t.Helper()
	got := c.synced()
	for key, r := range want {
		if !reflect.DeepEqual(got[key], r) {
			c.t.Errorf("%v is %.40q at %d, want %.40q at %d", key, got[key].Value, got[key].Revision, r.Value, r.Revision)
		}
	}
	if len(got) != len(want) {
		c.t.Errorf("there are %d objects, want %d", len(got), len(want))
	}
}

func widget(name string) storage.Key {
	return storage.Key{Resource: "widgets", Namespace: "default", Name: name}
}

func put(key storage.Key, revision int64, guards ...storage.Guard) storage.Write {
	return storage.Write{Key: key, Revision: revision, Value: []byte(`{}`), Guards: guards}
}

func remove(key storage.Key, revision int64) storage.Write {
	return storage.Write{Key: key, Revision: revision}
}
