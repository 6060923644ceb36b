package store

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/google/btree"

	"github.com/coracle-k8s/coracle/storage"
)

// entryDegree is the degree of a table's tree. A write copies one node of each level.
const entryDegree = 16

// A draft is the next Snapshot while it is being made. It shares with its base
// whatever it does not change, and copies a node once however many changes touch it.
type draft struct {
	base *Snapshot
	open map[string]*table
}

func newDraft(base *Snapshot) draft {
	return draft{base: base, open: map[string]*table{}}
}

// clone leaves a published tree as it is, so that forks may clone it at the same
// time: Clone itself writes to its receiver.
func clone(tree *btree.BTreeG[*Entry]) *btree.BTreeG[*Entry] {
	receiver := *tree
	return receiver.Clone()
}

// edit returns a table that the draft may modify, and marks it as changed at the revision.
func (d draft) edit(resource string, revision int64) *table {
	t := d.open[resource]
	if t == nil {
		t = &table{resource: resource, linked: new(atomic.Pointer[[]*Entry])}
		if base := d.base.table(resource); base.entries != nil {
			t.resource, t.entries = base.resource, clone(base.entries)
		} else {
			t.entries = btree.NewWithFreeListG(entryDegree, byKey, btree.NewFreeListG[*Entry](0))
		}
		d.open[resource] = t
	}
	t.changed = revision
	return t
}

// set puts an entry under a key, or removes the key if e is nil, and returns what was there.
func (t *table) set(key storage.Key, e *Entry) (before *Entry) {
	if e == nil {
		before, _ = t.entries.Delete(&Entry{Key: key})
	} else {
		before, _ = t.entries.ReplaceOrInsert(e)
	}
	return before
}

// finish ends the draft.
func (d draft) finish(revision int64) *Snapshot {
	tables := slices.Clone(d.base.tables)
	for _, t := range d.open {
		if i, found := d.base.find(t.resource); found {
			tables[i] = t
		} else {
			tables = append(tables, t)
		}
	}
	if len(tables) > len(d.base.tables) {
		slices.SortFunc(tables, func(a, b *table) int { return strings.Compare(a.resource, b.resource) })
	}
	return &Snapshot{revision: revision, epoch: d.base.epoch, shift: d.base.shift, tables: tables}
}
