package control

import "github.com/coracle-k8s/coracle/internal/state/store"

// A feed is a cursor with its first error. A nil feed has no changes.
type feed struct {
	resource string
	cursor   *store.Cursor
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
		change, ok, err := f.cursor.PollUpTo(revision)
		if !ok {
			f.err = err
			break
		}
		observe(change)
	}
	return f.err
}

// ready returns a channel that is closed once there is something to deliver.
func (f *feed) ready() <-chan struct{} {
	switch {
	case f == nil:
		return nil
	case f.err == nil:
		return f.cursor.Ready()
	}
	now := make(chan struct{})
	close(now)
	return now
}
