package history

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

// waker is the author of the writes that wake controllers. They change no content, and are not recorded.
const waker = "apiservertest:wake"

// CheckIdle settles, moves the clock, wakes the controllers, and returns an error if a client then writes.
//
// A controller may ignore an event that leaves the generation as it is, but not its own start. So restart, which may do nothing,
// comes last. A program may set things up as it starts, so from then on only writes to the resources that are watched count.
func (l *Log) CheckIdle(restart func()) error {
	if err := l.Settle(0); err != nil {
		return err
	}
	l.mu.Lock()
	watched := l.watched()
	l.mu.Unlock()
	if len(watched) == 0 {
		return errors.New("no client has a watch open, so there is no controller to wake")
	}
	for _, step := range []struct {
		when        string
		do          func() error
		onlyWatched bool
	}{
		{when: "as time passed", do: func() error { time.Sleep(l.byClock(time.Minute, time.Second)); return nil }},
		{when: "after an event that changed nothing", do: func() error { return l.wake(watched) }},
		{when: "after a restart", do: func() error { restart(); return nil }, onlyWatched: true},
	} {
		l.mu.Lock()
		before := l.count
		l.mu.Unlock()
		if err := step.do(); err != nil {
			return err
		}
		if err := l.Settle(0); err != nil {
			return err
		}
		l.mu.Lock()
		writes := slices.DeleteFunc(l.since(before), func(r Record) bool {
			return r.BuiltIn || !r.isWrite() || r.Key.Resource == leases || step.onlyWatched && !watched[r.Key.Resource]
		})
		l.mu.Unlock()
		if len(writes) > 0 {
			return l.found(fmt.Errorf("there were writes %s:\n%s", step.when, strings.Join(l.lines(fold(writes), 10, 0), "\n")), writes[0].Number)
		}
	}
	return nil
}

// wake stores each object of some resources again as it is, so that their watchers get an event.
func (l *Log) wake(resources map[string]bool) error {
	s := l.engine.Store.Snapshot()
	for resource := range s.Resources() {
		if !resources[resource] || resource == leases || resource == events {
			continue
		}
		for e := range s.Range(resource, "", storage.Key{}) {
			_, err := l.Commit(context.Background(), waker, storage.Write{Key: e.Key, Revision: e.Revision, Value: e.Data})
			if err != nil && !errors.Is(err, storage.ErrConflict) { // an object that has changed has had its event
				return err
			}
		}
	}
	return nil
}
