package servertest

import (
	"context"
	"fmt"
	"hash/crc32"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// followingStore is what the Follower of a server can do besides following.
type followingStore interface {
	storage.Follower
	Snapshot() *store.Snapshot
	Watch(resource string, after int64) (*store.Cursor, error)
}

// A version is one state of an object. The zero value stands for none.
type version struct {
	Revision int64
	Checksum uint32
}

func versionOf(e *store.Entry) version {
	if e == nil {
		return version{}
	}
	return version{e.Revision, crc32.ChecksumIEEE(e.Data)}
}

// A replayer stands between a Backend and a Store. It holds each change in the Store's log
// against the Backend's, and replays it on a copy that must equal the last snapshot.
// The copy has checksums, so it also shows whether somebody wrote to an object's shared bytes.
type replayer struct {
	storage.Backend
	store   followingStore
	objects map[storage.Key]version
	err     error // the first fault
}

func (r *replayer) Follow(ctx context.Context, f storage.Follower) error {
	r.store = f.(followingStore)
	return r.Backend.Follow(ctx, r)
}

func (r *replayer) Reset(state storage.State) {
	r.objects = map[storage.Key]version{}
	for _, record := range state.Objects {
		r.objects[record.Key] = version{record.Revision, crc32.ChecksumIEEE(record.Value)}
	}
	r.store.Reset(state)
}

func (r *replayer) Apply(revision int64, records []storage.Record) {
	last := r.store.Snapshot().Revision()
	log, err := r.store.Watch("", last)
	r.store.Apply(revision, records)
	for _, record := range records {
		before, after := r.objects[record.Key], version{record.Revision, crc32.ChecksumIEEE(record.Value)}
		r.objects[record.Key] = after
		if record.Value == nil {
			after = version{}
			delete(r.objects, record.Key)
		}
		if record.Revision <= last || record.Revision > revision {
			r.fail("the change to %v has the revision %d, between %d and %d", record.Key, record.Revision, last, revision)
		}
		last = record.Revision
		if err != nil || before == after {
			continue
		}
		var logged store.Change
		logged, _, err = log.Poll() // it fails if the history has been dropped or the Store closed
		if err == nil && (logged.Revision != last || versionOf(logged.Before) != before || versionOf(logged.After) != after) {
			r.fail("%v went from %+v to %+v, but the log has %+v to %+v", record.Key, before, after, versionOf(logged.Before), versionOf(logged.After))
		}
	}
}

func (r *replayer) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

// check may be called once the Backend is closed.
func (r *replayer) check() error {
	if r.store == nil {
		return nil
	}
	snapshot, count := r.store.Snapshot(), 0
	for resource := range snapshot.Resources() {
		for e := range snapshot.Range(resource, "", storage.Key{}) {
			count++
			if versionOf(e) != r.objects[e.Key] {
				r.fail("%v is at %+v in the snapshot, but the log leads to %+v", e.Key, versionOf(e), r.objects[e.Key])
			}
		}
	}
	if count != len(r.objects) {
		r.fail("the snapshot has %d objects, but the log leads to %d", count, len(r.objects))
	}
	return r.err
}
