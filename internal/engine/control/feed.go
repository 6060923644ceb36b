package control

import "github.com/coracle-k8s/coracle/internal/state/store"

// A feed is a cursor that can stop at a revision. A nil feed has no changes.
type feed struct {
	resource string
	cursor   *store.Cursor
	ahead    store.Change // read but not delivered, unless its revision is zero
	err      error
}

func newFeed(s *store.Store, resource string, after int64) *feed {
	cursor, err := s.Watch(resource, after)
	return &feed{resource: resource, cursor: cursor, err: err}
}

// deliver passes on the changes up to a revision.
func (f *feed) deliver(revision int64, observe func(store.Change)) error {
	if f == nil {
		return nil
	}
	for f.err == nil {
		if f.ahead.Revision == 0 {
			f.ahead, _, f.err = f.cursor.Poll()
		}
		if f.ahead.Revision == 0 || f.ahead.Revision > revision {
			break
		}
		observe(f.ahead)
		f.ahead = store.Change{}
	}
	return f.err
}

// ready returns a channel that is closed once there is something to deliver.
func (f *feed) ready() <-chan struct{} {
	switch {
	case f == nil:
		return nil
	case f.err == nil && f.ahead.Revision == 0:
		return f.cursor.Ready()
	}
	now := make(chan struct{})
	close(now)
	return now
}
