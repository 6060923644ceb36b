package gc

import (
	"bytes"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A graph indexes the owner references of one snapshot. Objects that have none and are not being deleted are not in it.
type graph struct {
	references map[storage.Key][]store.Owner
	owners     map[string]*owner // by UID, for as long as something refers to it
	ending     map[string]ending // by UID
}

// An owner is a UID that is referred to. There need be no such object.
type owner struct {
	dependents map[storage.Key]bool // true if it blocks the owner's deletion
	blockers   int
	// latecomers are the dependents that came during a deletion in the foreground. As on the reference,
	// they stay until the owner is next looked at, which is at the latest when another dependent goes.
	latecomers map[storage.Key]bool
	deleted    *storage.Key // where it was, if its deletion was seen
}

// An ending object is being deleted, and has a finalizer that the collector is to remove.
type ending struct {
	key    storage.Key
	orphan bool // otherwise it is in the foreground
}

func newGraph() graph {
	return graph{references: map[storage.Key][]store.Owner{}, owners: map[string]*owner{}, ending: map[string]ending{}}
}

// mentions spares most objects the reading of their metadata.
func mentions(e *store.Entry, text string) bool {
	return e != nil && bytes.Contains(e.Data, []byte(text))
}

func endingOf(e *store.Entry) (ending, bool) {
	if !mentions(e, "deletionTimestamp") || !e.Terminating() {
		return ending{}, false
	}
	orphan := slices.Contains(e.Finalizers(), metav1.FinalizerOrphanDependents)
	return ending{e.Key, orphan}, orphan || slices.Contains(e.Finalizers(), metav1.FinalizerDeleteDependents)
}

// update follows one change, and queues the objects on which it may bear.
func (g *graph) update(before, after *store.Entry, q *control.Queue) {
	var references []store.Owner
	if mentions(after, "References") {
		references = after.Owners()
	}
	if after != nil {
		g.setReferences(after.Key, references, q)
	} else {
		g.setReferences(before.Key, nil, q)
	}

	switch end, isEnding := endingOf(after); {
	case isEnding:
		q.Add(end.key)
		if g.ending[after.UID()] != end {
			g.ending[after.UID()] = end
			g.queueDependents(after.UID(), q)
		}
	case before != nil && len(g.ending) > 0:
		delete(g.ending, before.UID())
	}
	if after == nil && len(g.owners) > 0 {
		if o := g.owners[before.UID()]; o != nil {
			o.deleted = new(before.Key)
			g.queueDependents(before.UID(), q)
		}
	}
}

func (g *graph) setReferences(key storage.Key, references []store.Owner, q *control.Queue) {
	old := g.references[key]
	if slices.Equal(old, references) {
		return
	}
	for _, r := range old {
		g.owners[r.UID].remove(key)
	}
	for _, r := range references {
		if g.owners[r.UID] == nil {
			g.owners[r.UID] = &owner{dependents: map[storage.Key]bool{}}
		}
		g.owners[r.UID].add(key, r.BlockDeletion)
	}
	for _, r := range old {
		if o := g.owners[r.UID]; o != nil && len(o.dependents) == 0 {
			delete(g.owners, r.UID)
		}
		if end, ok := g.ending[r.UID]; ok && (!g.awaitsDependents(r.UID, end) || len(g.owners[r.UID].latecomers) > 0) {
			q.Add(end.key)
		}
	}
	if len(references) == 0 {
		delete(g.references, key)
		return
	}
	g.references[key] = references
	if len(old) > 0 || slices.ContainsFunc(references, func(r store.Owner) bool { return !g.endsInForeground(key, r) }) {
		q.Add(key)
		return
	}
	for _, r := range references {
		o := g.owners[r.UID]
		if o.latecomers == nil {
			o.latecomers = map[storage.Key]bool{}
		}
		o.latecomers[key] = true
	}
}

// endsInForeground reports whether a dependent's reference names an owner that waits for its dependents to go.
func (g *graph) endsInForeground(dependent storage.Key, r store.Owner) bool {
	end, isEnding := g.ending[r.UID]
	return isEnding && !end.orphan && end.key.Name == r.Name && (end.key.Namespace == "" || end.key.Namespace == dependent.Namespace)
}

func (g *graph) queueLatecomers(uid string, q *control.Queue) {
	if o := g.owners[uid]; o != nil {
		for key := range o.latecomers {
			q.Add(key)
		}
		o.latecomers = nil
	}
}

func (o *owner) add(key storage.Key, blocks bool) {
	if blocks && !o.dependents[key] {
		o.blockers++
	}
	o.dependents[key] = blocks || o.dependents[key]
}

func (o *owner) remove(key storage.Key) {
	if o.dependents[key] {
		o.blockers--
	}
	delete(o.dependents, key)
	delete(o.latecomers, key)
}

func (g *graph) queueDependents(uid string, q *control.Queue) {
	if o := g.owners[uid]; o != nil {
		for key := range o.dependents {
			q.Add(key)
		}
	}
}

// awaitsDependents reports whether an ending object must keep its finalizer.
func (g *graph) awaitsDependents(uid string, end ending) bool {
	o := g.owners[uid]
	return o != nil && (end.orphan || o.blockers > 0)
}

// deadlock returns an owner that the entry blocks although the entry itself waits for it,
// through objects that are all being deleted in the foreground. None of them would ever go.
func (g *graph) deadlock(s *store.Snapshot, e *store.Entry) (uid string, found bool) {
	seen := map[string]bool{e.UID(): true}
	for stack := []string{e.UID()}; len(stack) > 0; {
		uid, stack = stack[len(stack)-1], stack[:len(stack)-1]
		o := g.owners[uid]
		if o == nil {
			continue
		}
		if o.dependents[e.Key] {
			return uid, true
		}
		for key, blocks := range o.dependents {
			next := s.Get(key).UID()
			if end, ok := g.ending[next]; ok && blocks && !end.orphan && !seen[next] {
				seen[next], stack = true, append(stack, next)
			}
		}
	}
	return "", false
}
