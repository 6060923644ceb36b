package store

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/google/btree"

	"github.com/coracle-k8s/coracle/storage"
)

// A Snapshot is the immutable state at one revision. It holds no goroutine, channel or timer.
type Snapshot struct {
	revision int64
	epoch    int32
	shift    int64    // added to revisions by Changed, so that it rises even if a reload goes back in time
	tables   []*table // sorted by resource
}

// A table holds the objects of one resource.
type table struct {
	resource string
	changed  int64
	entries  *btree.BTreeG[*Entry]     // nil in the zero table
	linked   *atomic.Pointer[[]*Entry] // found on first use
}

// Revision is the revision of the last change that the snapshot holds, or a later one.
func (s *Snapshot) Revision() int64 { return s.revision }

// Epoch counts the reloads before the snapshot. The log connects only snapshots of one epoch.
func (s *Snapshot) Epoch() int { return int(s.epoch) }

// newEntry makes an entry of the snapshot's epoch.
func (s *Snapshot) newEntry(key storage.Key, revision int64, data []byte) *Entry {
	e := NewEntry(key, revision, data)
	e.epoch = s.epoch
	return e
}

func (s *Snapshot) table(resource string) table {
	if i, found := s.find(resource); found {
		return *s.tables[i]
	}
	return table{}
}

func (s *Snapshot) find(resource string) (index int, found bool) {
	return slices.BinarySearchFunc(s.tables, resource, func(t *table, resource string) int { return strings.Compare(t.resource, resource) })
}

// Get returns nil if there is no such object.
func (s *Snapshot) Get(key storage.Key) *Entry {
	t := s.table(key.Resource)
	if t.entries == nil {
		return nil
	}
	e, _ := t.entries.Get(&Entry{Key: key})
	return e
}

// Range yields a resource's entries in the byte order of "namespace/name". An empty namespace
// means all. If after.Name is not empty, it yields only the keys that follow after.
func (s *Snapshot) Range(resource, namespace string, after storage.Key) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		t := s.table(resource)
		if t.entries == nil {
			return
		}
		from := &Entry{Key: storage.Key{Namespace: namespace}}
		if after.Name != "" {
			next := &Entry{Key: storage.Key{Namespace: after.Namespace, Name: after.Name + "\x00"}}
			if byKey(from, next) {
				from = next
			}
		}
		// A scan that compared names would follow a pointer in each entry. So it
		// finds its end beforehand, and looks for its start only if that is not the first.
		var end *Entry
		if namespace != "" {
			if from.Key.Namespace != namespace || from.Key.Name >= afterAllNames {
				return
			}
			t.entries.AscendGreaterOrEqual(&Entry{Key: storage.Key{Namespace: namespace, Name: afterAllNames}}, func(e *Entry) bool {
				end = e
				return false
			})
		}
		visit := func(e *Entry) bool { return e != end && yield(e) }
		if first, ok := t.entries.Min(); ok && byKey(first, from) {
			t.entries.AscendGreaterOrEqual(from, visit)
		} else {
			t.entries.Ascend(visit)
		}
	}
}

// afterAllNames sorts after every name, as no UTF-8 has this byte.
const afterAllNames = "\xff"

// Linked returns the entries of a resource that have owners or are terminating. The result
// must not be modified: forks share it, so that only the first reads every object.
func (s *Snapshot) Linked(resource string) []*Entry {
	t := s.table(resource)
	if t.entries == nil {
		return nil
	}
	if known := t.linked.Load(); known != nil {
		return *known
	}
	var linked []*Entry
	t.entries.Ascend(func(e *Entry) bool {
		// Searching the text spares most objects the reading of their metadata.
		if bytes.Contains(e.Data, []byte("References")) && len(e.Owners()) > 0 || bytes.Contains(e.Data, []byte("deletionTimestamp")) && e.Terminating() {
			linked = append(linked, e)
		}
		return true
	})
	t.linked.Store(&linked)
	return linked
}

// Count is the number of a resource's objects.
func (s *Snapshot) Count(resource string) int {
	if t := s.table(resource); t.entries != nil {
		return t.entries.Len()
	}
	return 0
}

// Changed is the key under which to cache an index of a resource: a number that rises with each change to
// its objects, and with each reload. It is zero for a resource that has never had an object, and is not a revision.
func (s *Snapshot) Changed(resource string) int64 {
	if changed := s.table(resource).changed; changed != 0 {
		return changed + s.shift
	}
	return 0
}

// Resources yields the resources that have objects, in order.
func (s *Snapshot) Resources() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, t := range s.tables {
			if t.entries.Len() > 0 && !yield(t.resource) {
				return
			}
		}
	}
}

// byKey orders entries as their "namespace/name" sort, which is the order of the reference's lists:
// namespace "a-b" comes before "a". No namespace comes before all others.
func byKey(x, y *Entry) bool {
	a, b := x.Key.Namespace, y.Key.Namespace
	switch n := min(len(a), len(b)); {
	case a == b:
		return x.Key.Name < y.Key.Name
	case n == 0 || a[:n] != b[:n]:
		return a < b
	case len(a) == n:
		return b[n] >= '/'
	default:
		return a[n] < '/'
	}
}
