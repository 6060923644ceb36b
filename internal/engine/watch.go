package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const bookmarkInterval = time.Minute

// A Sink takes a watch's events. It may hold them until Flush. An error ends the watch.
type Sink interface {
	// Gather is called when there are new events, before they are read. It may wait for more.
	Gather(ctx context.Context)
	Event(eventType watch.EventType, it Item) error
	Bookmark(revision int64, endsInitial bool) error
	Flush() error
}

// A Watch is a query that has been accepted.
type Watch struct {
	engine   *Engine
	query    *Query
	selector *selector
	initial  *store.Snapshot // whose objects are sent first, if any
	after    int64
	resumes  bool // from a revision that the client has seen
}

// View is what the watch's items are objects of.
func (w *Watch) View() *registry.View { return w.selector.view }

// Watch checks a query, and fixes the revision that its events follow.
func (e *Engine) Watch(ctx context.Context, q *Query) (*Watch, error) {
	revision, err := parseRevision(q.ResourceVersion)
	if err != nil {
		return nil, err
	}
	sendsInitial := q.InitialEvents == nil && revision == 0 || q.InitialEvents != nil && *q.InitialEvents
	snapshot := e.Store.Snapshot()
	resumes := !sendsInitial && revision != 0
	if !resumes {
		if snapshot, err = e.notOlderThan(ctx, q.ResourceVersion); err != nil {
			return nil, err
		}
		revision = snapshot.Revision()
	}
	view, _, err := e.resolve(snapshot, &q.Ref)
	if err != nil {
		return nil, err
	}
	w := &Watch{engine: e, query: q, after: revision, resumes: resumes}
	if sendsInitial {
		w.initial = snapshot
	}
	w.selector, err = newSelector(view, q)
	return w, err
}

// Run sends events until ctx ends or the kind's definition changes, and then returns nil: the client watches again.
// It returns storage.ErrClosed when the server closes. An API error is for the client to see.
func (w *Watch) Run(ctx context.Context, sink Sink) error {
	// What a client saw under an earlier definition may look different now, so it must list again.
	if resource := w.View().Resource; resource.Traits.Redefinable && w.resumes && w.after < resource.Since() {
		return w.tooOld(resource.Since())
	}
	err := w.run(ctx, sink)
	switch {
	case errors.Is(err, store.ErrCompacted):
		return w.tooOld(w.engine.Store.Floor(w.View().Resource.Stored))
	case ctx.Err() != nil:
		return nil
	}
	return err
}

func (w *Watch) tooOld(floor int64) error {
	return apierrors.NewResourceExpired(fmt.Sprintf("too old resource version: %d (%d)", w.after, floor))
}

func (w *Watch) run(ctx context.Context, sink Sink) error {
	cursor, err := w.engine.Store.Watch(w.View().Resource.Stored, w.after)
	if err != nil {
		return err
	}
	skip, ready := func() {}, cursor.Ready
	if sub := w.engine.subscribe(w.selector); sub != nil {
		defer w.engine.unsubscribe(sub)
		skip, ready = func() { sub.skip(cursor) }, func() <-chan struct{} { return sub.woken }
	}
	if err := w.sendInitial(ctx, sink); err != nil {
		return err
	}
	var bookmarks <-chan time.Time
	if w.query.Bookmarks {
		ticker := time.NewTicker(bookmarkInterval)
		defer ticker.Stop()
		bookmarks = ticker.C
	}
	redefined, current := w.awaitRedefinition()
	for {
		skip()
		if err := w.drain(ctx, cursor, sink); err != nil {
			return err
		}
		skip() // tells the router what has been read
		if err := sink.Flush(); err != nil || !current {
			return err
		}
		select {
		case <-ready():
			sink.Gather(ctx)
			// The changes that came during the pause are read next. Their signal must not start a pause of its own.
			select {
			case <-ready():
			default:
			}
		case <-redefined:
			redefined, current = w.awaitRedefinition()
		case <-bookmarks:
			skip()
			if err := sink.Bookmark(cursor.Revision(), false); err != nil {
				return err
			}
		case <-ctx.Done():
			if w.query.Bookmarks && errors.Is(ctx.Err(), context.DeadlineExceeded) {
				skip()
				return sink.Bookmark(cursor.Revision(), false)
			}
			return nil
		}
	}
}

// awaitRedefinition reports whether the watch's view is still the one that is
// served, and returns a channel that is closed when that may have changed.
func (w *Watch) awaitRedefinition() (changed <-chan struct{}, current bool) {
	if !w.View().Resource.Traits.Redefinable {
		return nil, true
	}
	snapshot := w.engine.Store.Snapshot()
	if view, _, _ := w.engine.resolve(snapshot, &w.query.Ref); view != w.View() {
		return nil, false
	}
	definitions, err := w.engine.Store.Watch(registry.DefinitionResource, snapshot.Revision())
	if err != nil {
		return nil, false
	}
	return definitions.Ready(), true
}

func (w *Watch) sendInitial(ctx context.Context, sink Sink) error {
	snapshot := w.initial
	if snapshot == nil {
		return nil
	}
	w.initial = nil // or it would keep old objects for as long as the watch runs
	entries, _, err := w.selector.selected(ctx, w.selector.candidates(snapshot, storage.Key{}), 0)
	if err != nil {
		return err
	}
	for entry, err := range entries {
		if err == nil {
			err = sink.Event(watch.Added, Item{Entry: entry, Revision: entry.Revision})
		}
		if err != nil {
			return err
		}
	}
	if w.query.Bookmarks {
		return sink.Bookmark(w.after, true)
	}
	return nil
}

// drain sends the changes that the log has already.
func (w *Watch) drain(ctx context.Context, cursor *store.Cursor, sink Sink) error {
	for ctx.Err() == nil {
		change, ok, err := cursor.Poll()
		if !ok {
			return err
		}
		if err := w.send(ctx, change, sink); err != nil {
			return err
		}
		w.after = change.Revision
	}
	return nil
}

// send turns a change into an event. An object that enters or leaves the selection is added or deleted.
func (w *Watch) send(ctx context.Context, change store.Change, sink Sink) error {
	after, err := w.selector.pick(ctx, change.After)
	if err != nil {
		return err
	}
	before := change.Before
	if before != nil && !w.selector.mayMatch(before) {
		before = nil
	}
	if after == nil || w.selector.readsShown() {
		if before, err = w.selector.pick(ctx, before); err != nil {
			return err
		}
	}
	switch {
	case after != nil && before != nil:
		return sink.Event(watch.Modified, Item{Entry: after, Revision: change.Revision})
	case after != nil:
		return sink.Event(watch.Added, Item{Entry: after, Revision: change.Revision})
	case before != nil:
		return sink.Event(watch.Deleted, Item{Entry: before, Revision: change.Revision})
	}
	return nil
}
