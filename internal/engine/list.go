package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Page is a list, or a part of one.
type Page struct {
	View *registry.View
	Meta metav1.ListMeta
	// Entries yields the objects as the View shows them, straight from a snapshot, as often as it is asked.
	Entries iter.Seq2[*store.Entry, error]
}

// List returns a page of a collection. All pages of one list are of one revision.
func (e *Engine) List(ctx context.Context, q *Query) (*Page, error) {
	view, err := e.mustView(ctx, &q.Ref)
	if err != nil {
		return nil, err
	}
	s, err := newSelector(view, q)
	if err != nil {
		return nil, err
	}
	snapshot, from, err := e.listState(ctx, view, q)
	if err != nil {
		return nil, err
	}
	if latest, _, _ := e.resolve(e.Store.Snapshot(), &q.Ref); latest != nil && latest != view {
		return e.List(ctx, q) // this replica has just learned of a new schema
	}
	if from.Revision <= 0 {
		from.Revision = snapshot.Revision()
	}
	page := &Page{View: view, Meta: metav1.ListMeta{ResourceVersion: strconv.FormatInt(from.Revision, 10)}}
	limit := q.Limit
	if q.ResourceVersion == "0" || s.single() {
		limit = 0 // the reference's cache answers these whole
	}
	var last *store.Entry
	if page.Entries, last, err = s.selected(ctx, s.candidates(snapshot, from.after(view)), limit); err != nil {
		return nil, err
	}
	if last != nil {
		from.Namespace, from.Name = last.Key.Namespace, last.Key.Name
		page.Meta.Continue = from.token()
		if s.everything() {
			page.Meta.RemainingItemCount = new(count(s.candidates(snapshot, last.Key)))
		}
	}
	return page, nil
}

// listState follows the reference's table of resourceVersion, resourceVersionMatch and continue.
func (e *Engine) listState(ctx context.Context, view *registry.View, q *Query) (*store.Snapshot, position, error) {
	var from position
	revision, err := parseRevision(q.ResourceVersion)
	switch {
	case q.Continue != "" && q.ResourceVersion != "" && q.ResourceVersion != "0":
		return nil, from, apierrors.NewBadRequest("specifying resource version is not allowed when using continue")
	case q.Continue != "":
		if from, err = parsePosition(q.Continue); err != nil {
			return nil, from, apierrors.NewBadRequest(fmt.Sprintf("invalid continue token: continue key is not valid: %v", err))
		}
	case err != nil:
		return nil, from, apierrors.NewBadRequest(fmt.Sprintf("invalid resource version: %v", err))
	case q.Match == metav1.ResourceVersionMatchExact, q.Match == "" && q.Limit > 0:
		from.Revision = revision
	}
	if from.Revision <= 0 {
		snapshot, err := e.notOlderThan(ctx, q.ResourceVersion)
		return snapshot, from, err
	}
	if _, err := e.reach(ctx, from.Revision); err != nil {
		return nil, from, err
	}
	snapshot, err := e.Store.At(view.Resource.Stored, from.Revision)
	if errors.Is(err, store.ErrCompacted) && q.Continue != "" {
		err = from.expired()
	}
	return snapshot, from, err
}

// single reports whether the selector names one object.
func (s *selector) single() bool {
	return s.name != "" && (s.namespace != "" || !s.view.Resource.Namespaced)
}

// candidates yields the stored entries behind a key that may be selected.
func (s *selector) candidates(snapshot *store.Snapshot, after storage.Key) iter.Seq[*store.Entry] {
	if !s.single() {
		return s.sketch.Sift(snapshot.Range(s.view.Resource.Stored, s.namespace, after))
	}
	return func(yield func(*store.Entry) bool) {
		if entry := snapshot.Get(keyOf(s.view, s.namespace, s.name)); entry != nil && entry.Key.Name > after.Name {
			yield(entry)
		}
	}
}

// selected returns up to limit selected entries as the view shows them, and the last of them if candidates remain.
func (s *selector) selected(ctx context.Context, candidates iter.Seq[*store.Entry], limit int64) (iter.Seq2[*store.Entry, error], *store.Entry, error) {
	if limit <= 0 && !s.view.Calls() {
		return s.stream(ctx, candidates), nil, nil
	}
	entries, last, err := s.gather(ctx, candidates, limit)
	return func(yield func(*store.Entry, error) bool) {
		for _, entry := range entries {
			if !yield(entry, nil) {
				return
			}
		}
	}, last, err
}

func (s *selector) stream(ctx context.Context, candidates iter.Seq[*store.Entry]) iter.Seq2[*store.Entry, error] {
	return func(yield func(*store.Entry, error) bool) {
		for stored := range candidates {
			if err := s.overdue(ctx); err != nil {
				yield(nil, err)
				return
			}
			if entry, err := s.pick(ctx, stored); (entry != nil || err != nil) && !yield(entry, err) {
				return
			}
		}
	}
}

// overdue ends a search when the request's time is up: a selector may have 100,000 terms.
// A request that has merely ended does not count, as the audit log reads its page afterwards.
func (s *selector) overdue(ctx context.Context) error {
	if !s.long || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil
	}
	return ctx.Err()
}

// gather returns up to limit selected entries, converted together, and the last of them if candidates remain.
func (s *selector) gather(ctx context.Context, candidates iter.Seq[*store.Entry], limit int64) (entries []*store.Entry, last *store.Entry, err error) {
	var batch []*store.Entry
	convertBatch := func() error {
		err := s.view.ShowAll(ctx, batch)
		if err != nil && slices.ContainsFunc(batch, s.isUnlikely) {
			batch = slices.DeleteFunc(batch, s.isUnlikely)
			err = s.view.ShowAll(ctx, batch)
		}
		if err != nil {
			return err
		}
		for _, shown := range batch {
			ok, err := s.matchesShown(shown)
			if err != nil {
				return err
			}
			if ok {
				entries = append(entries, shown)
			}
		}
		batch = batch[:0]
		return nil
	}
	for stored := range candidates {
		if err := s.overdue(ctx); err != nil {
			return nil, nil, err
		}
		if limit > 0 && int64(len(entries)+len(batch)) == limit {
			if err := convertBatch(); err != nil {
				return nil, nil, err
			}
			if int64(len(entries)) == limit {
				return entries, entries[limit-1], nil
			}
		}
		if s.mayMatch(stored) {
			batch = append(batch, stored)
		}
	}
	err = convertBatch()
	return entries, nil, err
}

func count(entries iter.Seq[*store.Entry]) (n int64) {
	for range entries {
		n++
	}
	return n
}
