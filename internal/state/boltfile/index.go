package boltfile

import (
	"slices"

	"github.com/coracle-k8s/coracle/internal/state/ledger"
	"github.com/coracle-k8s/coracle/storage"
)

// An Index is what a writer must know of a file, so that it need not read it.
type Index struct {
	revision  int64
	opened    int64 // the revision when the file was read, which does not say which writes had mutual guards
	floor     int64
	largest   int
	revisions *ledger.Ledger
	obsolete  []obsolete // in the order of since
}

// NewIndex returns the index of a file's contents.
func NewIndex(contents Contents) *Index {
	x := &Index{revisions: ledger.New(len(contents.Base.Objects) + len(contents.History))}
	x.Apply(Edit{Append: contents.Base.Objects})
	x.Apply(Edit{Append: contents.History})
	x.floor, x.revision = contents.Base.Revision, contents.Revision()
	x.opened = x.revision
	return x
}

// Revision is that of the latest change.
func (x *Index) Revision() int64 { return x.revision }

// Largest is the size of the largest object that the index has seen.
func (x *Index) Largest() int { return x.largest }

// Apply takes note of an edit that is in the file.
func (x *Index) Apply(edit Edit) {
	x.floor, x.obsolete = max(x.floor, edit.Floor), x.obsolete[len(edit.Remove):]
	for _, r := range edit.Append {
		x.add(r)
	}
}

// An obsolete record was replaced or deleted at the revision since. It can leave the file once the floor reaches that.
type obsolete struct{ revision, since int64 }

func (x *Index) add(r storage.Record) {
	x.revision, x.largest = r.Revision, max(x.largest, len(r.Value))
	if previous := x.revisions.Set(ledger.Key(r.Key), revisionAfter(r)); previous != 0 {
		x.obsolete = append(x.obsolete, obsolete{previous, r.Revision})
	}
	if r.Value == nil {
		x.obsolete = append(x.obsolete, obsolete{r.Revision, r.Revision})
	}
}

// revisionAfter is the revision that a key has after a record, or zero if the record deletes it.
func revisionAfter(r storage.Record) int64 {
	if r.Value == nil {
		return 0
	}
	return r.Revision
}

// Number gives a revision to each write that is allowed after those before it, and zero to the others.
func (x *Index) Number(writes []storage.Write) (revisions []int64, records []storage.Record) {
	revisions, records = make([]int64, len(writes)), make([]storage.Record, 0, len(writes))
	staged := map[ledger.Key]int64{}
	var mutual []storage.Key
	revisionOf := func(key storage.Key) int64 {
		if slices.Contains(mutual, key) {
			// A mark may be that of a transaction that failed, and so lie ahead of the revisions given so far.
			return max(x.opened, min(x.revisions.Marked(ledger.Key(key)), x.revision+int64(len(records))))
		}
		if revision, found := staged[ledger.Key(key)]; found {
			return revision
		}
		return x.revisions.Revision(ledger.Key(key))
	}
	for i, w := range writes {
		mutual = w.MutualScopes()
		if !w.Allowed(revisionOf) {
			continue
		}
		r := storage.Record{Key: w.Key, Revision: x.revision + int64(len(records)) + 1, Value: w.Value}
		revisions[i], records = r.Revision, append(records, r)
		staged[ledger.Key(r.Key)] = revisionAfter(r)
		for _, scope := range ledger.Key(r.Key).Scopes() {
			staged[scope] = r.Revision
		}
		for _, scope := range mutual {
			x.revisions.Mark(ledger.Key(scope), r.Revision)
		}
	}
	return revisions, records
}

// Compaction returns a step toward the wanted floor that removes about limit records at most. Its
// floor is zero if there is nothing to do.
func (x *Index) Compaction(wanted int64, limit int) Edit {
	edit := Edit{Floor: min(wanted, x.revision)}
	if edit.Floor <= x.floor {
		return Edit{}
	}
	for _, o := range x.obsolete {
		if o.since > edit.Floor {
			break
		}
		edit.Remove = append(edit.Remove, o.revision)
		if len(edit.Remove) == limit {
			edit.Floor = o.since // the rest of this revision's records must still go
		}
	}
	return edit
}
