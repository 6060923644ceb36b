package engine

import (
	"context"
	"errors"
	"sync"

	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A router spares the watchers of a view the changes that cannot concern them. Each watcher subscribes to topics,
// one of which every object that it selects has. The router's goroutine reads the log once for all of them, and
// wakes those with a topic of the object before or after a change.
//
// It hands over no events. A watcher that wakes skips the part of the log that the router found nothing in, and reads
// the rest with its own cursor and selector. So waking too many is harmless, and is the answer to every failure.
type router struct {
	routerKey
	stop  context.CancelFunc
	ended chan struct{}

	mu     sync.Mutex // guards the fields below, and those of the subscriptions
	routed int64      // the revision up to which the subscribers have been told
	all    subscribers
	topics map[topic]subscribers
	uses   map[topicKind]int // how many subscriptions to topics there are of each kind
}

// A routerKey has the Store's epoch, as the revisions of one epoch say nothing about those of another.
type routerKey struct {
	view  *registry.View
	epoch int
}

type subscribers map[*subscription]struct{}

// A topic is a property of objects: that a field or a label has a value, in one namespace or in any.
type topic struct {
	kind                    topicKind
	namespace, label, value string
}

// A topicKind is an index of the version's Fields, or one of the constants below.
type topicKind int

const (
	byName topicKind = -1 - iota
	byLabel
	byLabelName // whatever the label's value
	byNamespace
)

// A subscription is one watcher's place in a router.
type subscription struct {
	router *router
	topics []topic
	woken  chan struct{}
	// first and last bound the revisions that the watcher may still have to read. If first is zero, there are none.
	first, last int64
}

// routers has a router for each view, for as long as that has subscribers.
type routers struct {
	mu    sync.Mutex
	byKey map[routerKey]*router // guarded by mu
}

// subscribe returns nil if the selector has no topics. The watcher must read the log to its end before it first waits.
func (e *Engine) subscribe(s *selector) *subscription {
	choices := s.topics()
	if len(choices) == 0 {
		return nil
	}
	e.routers.mu.Lock()
	defer e.routers.mu.Unlock()
	key := routerKey{s.view, e.Store.Snapshot().Epoch()}
	r := e.routers.byKey[key]
	if r == nil {
		r = e.startRouter(key)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	sub := &subscription{router: r, topics: r.leastCrowded(choices), woken: make(chan struct{}, 1), first: 1, last: e.Store.Snapshot().Revision()}
	r.all[sub] = struct{}{}
	for _, t := range sub.topics {
		if r.topics[t] == nil {
			r.topics[t] = subscribers{}
		}
		r.topics[t][sub] = struct{}{}
		r.uses[t.kind]++
	}
	return sub
}

// leastCrowded picks the first of the choices that have the fewest subscribers. If thousands
// of watchers have one term in common and one of their own, that puts each under its own.
func (r *router) leastCrowded(choices [][]topic) (best []topic) {
	fewest := 0
	for _, topics := range choices {
		n := 0
		for _, t := range topics {
			n += len(r.topics[t])
		}
		if best == nil || n < fewest {
			best, fewest = topics, n
		}
	}
	return best
}

func (e *Engine) startRouter(key routerKey) *router {
	ctx, stop := context.WithCancel(context.Background())
	r := &router{routerKey: key, stop: stop, ended: make(chan struct{}), all: subscribers{}, topics: map[topic]subscribers{}, uses: map[topicKind]int{}}
	if e.routers.byKey == nil {
		e.routers.byKey = map[routerKey]*router{}
	}
	e.routers.byKey[key] = r
	go func() {
		defer close(r.ended)
		r.run(ctx, e)
	}()
	return r
}

// unsubscribe ends the router with its last subscriber, and waits for that.
func (e *Engine) unsubscribe(sub *subscription) {
	r := sub.router
	e.routers.mu.Lock()
	last := r.remove(sub)
	if last {
		delete(e.routers.byKey, r.routerKey)
	}
	e.routers.mu.Unlock()
	if last {
		r.stop()
		<-r.ended
	}
}

func (r *router) remove(sub *subscription) (last bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range sub.topics {
		delete(r.topics[t], sub)
		if len(r.topics[t]) == 0 {
			delete(r.topics, t)
		}
		r.uses[t.kind]--
		if r.uses[t.kind] == 0 {
			delete(r.uses, t.kind)
		}
	}
	delete(r.all, sub)
	return len(r.all) == 0
}

// run follows the log. If that leaves it behind, it starts again from the present.
func (r *router) run(ctx context.Context, e *Engine) {
	var err error
	for ctx.Err() == nil && !errors.Is(err, storage.ErrClosed) {
		revision := e.Store.Snapshot().Revision()
		var cursor *store.Cursor
		cursor, err = e.Store.Watch(r.view.Resource.Stored, revision)
		r.wakeAll(revision)
		for err == nil && ctx.Err() == nil {
			var change store.Change
			change, err = cursor.Next(ctx)
			if err == nil && r.route(ctx, e, change) != nil {
				r.wakeAll(change.Revision)
			}
		}
	}
	r.wakeAll(e.Store.Snapshot().Revision())
}

// wakeAll has every subscriber read what has not been routed, up to a revision.
func (r *router) wakeAll(revision int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.all.wake(r.routed+1, revision)
	r.routed = revision
}

func (all subscribers) wake(first, last int64) {
	for sub := range all {
		if sub.first == 0 {
			sub.first = first
		}
		sub.last = max(sub.last, last)
		select {
		case sub.woken <- struct{}{}:
		default:
		}
	}
}

func (r *router) route(ctx context.Context, e *Engine, change store.Change) (err error) {
	defer e.catch(&err, "the fields of a watched object")
	entries := [...]*store.Entry{change.Before, change.After}
	var fields [len(entries)][]string
	if r.usesFields() { // one that subscribes to a field after this reads the change by itself
		for i, entry := range entries {
			if entry == nil {
				continue
			}
			if entry, err = r.view.Show(ctx, entry); err != nil {
				return err
			}
			if fields[i], err = r.view.FieldValues(entry); err != nil {
				return err
			}
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, entry := range entries {
		if entry != nil {
			r.wakeFor(entry, fields[i], change.Revision)
		}
	}
	r.routed = change.Revision
	return nil
}

func (r *router) usesFields() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for kind := range r.uses {
		if kind >= 0 {
			return true
		}
	}
	return false
}

// wakeFor wakes the subscribers to the topics of one entry.
func (r *router) wakeFor(entry *store.Entry, fields []string, revision int64) {
	wake := func(t topic) {
		r.topics[t].wake(revision, revision)
		if t.namespace = entry.Key.Namespace; t.namespace != "" {
			r.topics[t].wake(revision, revision)
		}
	}
	for kind := range r.uses {
		switch kind {
		case byNamespace:
			wake(topic{kind: kind})
		case byName:
			wake(topic{kind: kind, value: entry.Key.Name})
		case byLabel:
			for label, value := range entry.AllLabels() {
				wake(topic{kind: kind, label: label, value: value})
			}
		case byLabelName:
			for label := range entry.AllLabels() {
				wake(topic{kind: kind, label: label})
			}
		default:
			if fields != nil {
				wake(topic{kind: kind, value: fields[kind]})
			}
		}
	}
}

// skip moves a watcher's cursor past the changes that have none of its topics.
func (sub *subscription) skip(cursor *store.Cursor) {
	read := cursor.Revision()
	sub.router.mu.Lock()
	quiet := sub.router.routed
	if sub.last <= read {
		sub.first = 0
	} else {
		quiet = sub.first - 1
	}
	sub.router.mu.Unlock()
	cursor.SkipTo(quiet)
}
