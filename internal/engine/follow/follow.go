// Package follow holds the few ways in which access control uses the store directly:
// to follow a resource, to look an object up, and to write one of the server's own.
package follow

import (
	"context"
	"errors"
	"time"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const firstPause, longestPause = 100 * time.Millisecond, time.Minute

// Each calls handle with every object of a resource, as a creation, and then with every change,
// until ctx ends or the store closes. Some time after an error it goes over all objects again.
func Each(ctx context.Context, s *store.Store, resource string, handle func(context.Context, store.Change) error) {
	for pause := firstPause; ctx.Err() == nil; {
		f := follower{handle: handle, pause: pause}
		if err := f.run(ctx, s, resource); errors.Is(err, storage.ErrClosed) {
			return
		}
		if pause = min(2*pause, longestPause); f.retry == nil {
			pause = firstPause
		}
	}
}

type follower struct {
	handle func(context.Context, store.Change) error
	pause  time.Duration
	retry  <-chan time.Time // nil until handle has failed
}

// run returns when it is time to scan again.
func (f *follower) run(ctx context.Context, s *store.Store, resource string) error {
	snapshot := s.Snapshot()
	for entry := range snapshot.Range(resource, "", storage.Key{}) {
		f.call(ctx, store.Change{Revision: entry.Revision, After: entry})
	}
	cursor, err := s.Watch(resource, snapshot.Revision())
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-f.retry:
			return nil
		case <-cursor.Ready():
		}
		change, ok, pollErr := cursor.Poll()
		if err = pollErr; ok {
			f.call(ctx, change)
		}
	}
	return err
}

func (f *follower) call(ctx context.Context, change store.Change) {
	if err := f.handle(ctx, change); err != nil && f.retry == nil {
		f.retry = time.After(f.pause)
	}
}
