package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// A relay is a Backend that has been followed, and can be followed once more.
// It keeps a copy of the objects until then, and afterwards passes the changes on.
type relay struct {
	storage.Backend

	mu      sync.Mutex    // guards the fields below, and orders the calls to next
	latest  storage.State // without its Objects
	objects map[storage.Key]storage.Record
	next    storage.Follower
}

func follow(ctx context.Context, backend storage.Backend) (*relay, error) {
	r := &relay{Backend: backend}
	return r, backend.Follow(ctx, r)
}

func (r *relay) Reset(state storage.State) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.next != nil {
		r.next.Reset(state)
		return
	}
	r.latest, r.objects = storage.State{Exclusive: state.Exclusive}, make(map[storage.Key]storage.Record, len(state.Objects))
	r.keep(state.Revision, state.Objects)
}

func (r *relay) Apply(revision int64, changes []storage.Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.next != nil {
		r.next.Apply(revision, changes)
		return
	}
	r.keep(revision, changes)
}

func (r *relay) keep(revision int64, records []storage.Record) {
	r.latest.Revision = revision
	for _, changed := range records {
		if changed.Value == nil {
			delete(r.objects, changed.Key)
		} else {
			r.objects[changed.Key] = changed
		}
	}
}

func (r *relay) state() storage.State {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stateLocked()
}

func (r *relay) stateLocked() storage.State {
	state := r.latest
	state.Objects = slices.Collect(maps.Values(r.objects))
	record.SortByAge(state.Objects)
	return state
}

func (r *relay) Follow(_ context.Context, f storage.Follower) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.next != nil {
		return errors.New("backup: the backend already serves a server")
	}
	f.Reset(r.stateLocked())
	r.next, r.objects = f, nil
	return nil
}

// restore makes some objects the only ones. It writes them one at a time, as their revisions must be in their order.
func (r *relay) restore(ctx context.Context, objects []storage.Record, replace bool) (err error) {
	old, mark := r.state().Objects, storage.Write{Key: record.RestoreMark()}
	switch i := slices.IndexFunc(old, func(o storage.Record) bool { return o.Key == mark.Key }); {
	case i >= 0: // the objects are those of a restore that was interrupted
		mark.Revision = old[i].Revision
		old = slices.Delete(old, i, i+1)
	case len(old) > 0 && !replace:
		return fs.ErrExist
	default:
		if mark.Revision, err = r.Commit(ctx, storage.Write{Key: mark.Key, Value: []byte("{}")}); err != nil {
			return err
		}
	}
	var writes []storage.Write
	for _, o := range old {
		writes = append(writes, storage.Write{Key: o.Key, Revision: o.Revision})
	}
	for _, o := range objects {
		writes = append(writes, storage.Write{Key: o.Key, Value: o.Value})
	}
	for _, w := range append(writes, mark) {
		if _, err := r.Commit(ctx, w); err != nil {
			return fmt.Errorf("at %s: %w", record.Name(w.Key), err)
		}
	}
	return nil
}
