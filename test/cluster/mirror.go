package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

// A change is one event of a watch. Before is nil for a new object, and after for a deleted one.
type change struct {
	before, after object
	revision      int
}

// last returns the last state that the object is known to have had.
func (c change) last() object {
	if c.after != nil {
		return c.after
	}
	return c.before
}

// A mirror holds a server's objects of some kinds, and tells listeners of each change.
type mirror struct {
	mu        sync.Mutex // guards the maps, and is held while a listener runs
	objects   map[string]object
	listeners map[*func(change)]bool
}

// follow fills the mirror, and keeps it up to date until ctx ends. A watch that breaks is passed to fail,
// since what it has missed would make any comparison wrong.
func (m *mirror) follow(ctx context.Context, c *client, k kind, running *sync.WaitGroup, fail func(error)) error {
	list, err := c.get(ctx, k.path("", ""))
	if err != nil {
		return err
	}
	for _, item := range items(list, "items") {
		m.note(merged(child(item), object{"kind": k.name}), false)
	}
	running.Go(func() {
		for revision := revisionOf(list); err == nil; {
			revision, err = m.watch(ctx, c, k, revision)
		}
		fail(fmt.Errorf("the watch of %s ended: %w", k.plural, err))
	})
	return nil
}

// watch notes the changes after a revision until the server ends the watch, as a busy one does. It returns the revision to go on from.
func (m *mirror) watch(ctx context.Context, c *client, k kind, revision int) (int, error) {
	stream, err := c.open(ctx, "GET", fmt.Sprintf("%s?watch=1&timeoutSeconds=86400&resourceVersion=%d", k.path("", ""), revision), "", nil)
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	for events := json.NewDecoder(stream); ; {
		var event struct {
			Type   string
			Object object
		}
		switch err := events.Decode(&event); {
		case errors.Is(err, io.EOF):
			return revision, nil
		case err != nil:
			return 0, err
		case event.Type == "ERROR":
			return 0, fmt.Errorf("%v", event.Object)
		}
		revision = revisionOf(event.Object)
		m.note(event.Object, event.Type == "DELETED")
	}
}

func (m *mirror) note(o object, deleted bool) {
	delete(child(o, "metadata"), "managedFields")
	m.mu.Lock()
	defer m.mu.Unlock()
	path := pathOf(o)
	c := change{before: m.objects[path], revision: revisionOf(o)}
	if deleted {
		delete(m.objects, path)
	} else {
		c.after, m.objects[path] = o, o
	}
	for listener := range m.listeners {
		(*listener)(c)
	}
}

// listen tells f of the objects that there are, and then of each change. f must not wait, or call the mirror.
func (m *mirror) listen(f func(change)) (stop func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, o := range m.objects {
		f(change{after: o, revision: revisionOf(o)})
	}
	m.listeners[&f] = true
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.listeners, &f)
	}
}

func (m *mirror) get(path string) object {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.objects[path]
}

// find returns the objects that match, oldest change first.
func (m *mirror) find(match func(object) bool) (found []object) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, o := range m.objects {
		if match(o) {
			found = append(found, o)
		}
	}
	slices.SortFunc(found, func(a, b object) int { return revisionOf(a) - revisionOf(b) })
	return found
}

// patience is how long anything may take to come about.
const patience = 3 * time.Minute

// await asks done, at growing intervals, until it says yes.
func await(ctx context.Context, what string, done func() bool) error {
	for began := time.Now(); !done(); {
		if time.Since(began) > patience {
			return fmt.Errorf("waited %v for %s", patience, what)
		}
		if err := sleep(ctx, min(5*time.Millisecond+time.Since(began)/10, 200*time.Millisecond)); err != nil {
			return err
		}
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
