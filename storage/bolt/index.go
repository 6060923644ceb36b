package bolt

import (
	"github.com/coracle-k8s/coracle/internal/state/ledger"
	"github.com/coracle-k8s/coracle/storage"
)

// index is what the writer knows of the file, so that it never reads it.
type index struct {
	revision  int64
	floor     int64
	revisions *ledger.Ledger
	obsolete  []obsolete // in the order of since
}

// An obsolete record can leave the file once the floor reaches since.
type obsolete struct{ revision, since int64 }

// add takes note of a record that is in the file.
func (x *index) add(r storage.Record) {
	x.revision = r.Revision
	if previous := x.revisions.Set(ledger.Key(r.Key), leaves(r)); previous != 0 {
		x.obsolete = append(x.obsolete, obsolete{previous, r.Revision})
	}
	if r.Value == nil {
		x.obsolete = append(x.obsolete, obsolete{r.Revision, r.Revision})
	}
}

// leaves is the revision at which a record leaves its key: zero if it deletes it.
func leaves(r storage.Record) int64 {
	if r.Value == nil {
		return 0
	}
	return r.Revision
}

// number gives a revision to each write that is allowed after those before it, and zero to the others.
func (x *index) number(writes []storage.Write) (revisions []int64, records []storage.Record) {
	revisions, records = make([]int64, len(writes)), make([]storage.Record, 0, len(writes))
	staged := map[ledger.Key]int64{}
	revisionOf := func(key storage.Key) int64 {
		if revision, found := staged[ledger.Key(key)]; found {
			return revision
		}
		return x.revisions.Revision(ledger.Key(key))
	}
	for i, w := range writes {
		if !w.Allowed(revisionOf) {
			continue
		}
		r := storage.Record{Key: w.Key, Revision: x.revision + int64(len(records)) + 1, Value: w.Value}
		revisions[i], records = r.Revision, append(records, r)
		staged[ledger.Key(r.Key)] = leaves(r)
		for _, scope := range ledger.Key(r.Key).Scopes() {
			staged[scope] = r.Revision
		}
	}
	return revisions, records
}

// compaction returns a step toward the wanted floor that removes about limit records at most. The
// floor is zero if there is nothing to do.
func (x *index) compaction(wanted int64, limit int) (floor int64, remove []int64) {
	floor = min(wanted, x.revision)
	if floor <= x.floor {
		return 0, nil
	}
	for _, o := range x.obsolete {
		if o.since > floor {
			break
		}
		if remove = append(remove, o.revision); len(remove) == limit {
			floor = o.since // the rest of this revision's records must still go
		}
	}
	return floor, remove
}

// compacted takes note of a step that is in the file.
func (x *index) compacted(floor int64, removed int) {
	x.floor, x.obsolete = max(x.floor, floor), x.obsolete[removed:]
}
