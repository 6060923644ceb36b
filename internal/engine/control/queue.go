package control

import (
	"container/heap"
	"context"
	"time"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Queue holds the keys that a controller is to plan, each once. Only the controller's methods may use it.
type Queue struct {
	ctx      context.Context
	store    *store.Store
	snapshot *store.Snapshot
	followed *feed

	// The waiting keys are in lanes, one for each resource in each namespace, and the lanes take
	// turns. So the many keys of one cannot keep another waiting. No lane is empty.
	lanes map[storage.Key][]storage.Key
	turns []storage.Key

	waiting  map[storage.Key]bool
	running  map[storage.Key]bool          // true if it was added again meanwhile
	failures map[storage.Key]time.Duration // the latest pause

	later schedule
	timer *time.Timer

	// signalled is added when signal, which may be nil, is closed.
	signal    <-chan struct{}
	signalled storage.Key
}

func newQueue(ctx context.Context, s *store.Store) *Queue {
	return &Queue{
		ctx: ctx, store: s, lanes: map[storage.Key][]storage.Key{},
		waiting: map[storage.Key]bool{}, running: map[storage.Key]bool{}, failures: map[storage.Key]time.Duration{},
		later: schedule{index: map[storage.Key]int{}},
	}
}

// Snapshot returns the state that the controller is at or, during Observe, is being brought to.
func (q *Queue) Snapshot() *store.Snapshot { return q.snapshot }

// Follow has the controller observe a second resource too, or all if it is empty, from the next snapshot that it plans on.
// It ends the following of any other.
func (q *Queue) Follow(resource string) {
	if q.followed == nil || q.followed.resource != resource {
		q.followed = newFeed(q.store, resource, q.snapshot.Revision())
	}
}

// Unfollow undoes Follow.
func (q *Queue) Unfollow() { q.followed = nil }

// Stopping reports whether the controller is about to end, so that a long Reset can give up.
func (q *Queue) Stopping() bool { return q.ctx.Err() != nil }

// AddAll has every object of a resource planned soon.
func (q *Queue) AddAll(s *store.Snapshot, resource string) {
	for e := range s.Range(resource, "", storage.Key{}) {
		q.Add(e.Key)
	}
}

// Add has a key planned soon.
func (q *Queue) Add(key storage.Key) {
	if _, running := q.running[key]; running {
		q.running[key] = true
	} else if !q.waiting[key] {
		lane := storage.Key{Resource: key.Resource, Namespace: key.Namespace}
		if q.lanes[lane] == nil {
			q.turns = append(q.turns, lane)
		}
		q.waiting[key], q.lanes[lane] = true, append(q.lanes[lane], key)
	}
}

// AddAt has a key planned at a time, instead of any time given before.
func (q *Queue) AddAt(key storage.Key, at time.Time) {
	q.Cancel(key)
	heap.Push(&q.later, appointment{key, at})
}

// AddOn has a key planned once a channel is closed, instead of any key and channel
// given before. It is for a controller that depends on something besides objects.
func (q *Queue) AddOn(key storage.Key, signal <-chan struct{}) { q.signalled, q.signal = key, signal }

// Cancel undoes AddAt.
func (q *Queue) Cancel(key storage.Key) {
	if i, ok := q.later.index[key]; ok {
		heap.Remove(&q.later, i)
	}
}

func (q *Queue) next() (key storage.Key, ok bool) {
	if len(q.turns) == 0 {
		q.turns = nil
		return key, false
	}
	lane := q.turns[0]
	key, q.turns = q.lanes[lane][0], q.turns[1:]
	if rest := q.lanes[lane][1:]; len(rest) > 0 {
		q.lanes[lane], q.turns = rest, append(q.turns, lane)
	} else {
		delete(q.lanes, lane)
	}
	delete(q.waiting, key)
	return key, true
}

// alarm returns a channel that delivers at a time, unless that is zero, or when the first
// appointment is due, whichever comes first. It returns nil if there is neither.
func (q *Queue) alarm(at time.Time) <-chan time.Time {
	if q.later.Len() > 0 && (at.IsZero() || q.later.items[0].at.Before(at)) {
		at = q.later.items[0].at
	}
	if at.IsZero() {
		q.stopTimer()
		return nil
	}
	if wait := time.Until(at); q.timer == nil {
		q.timer = time.NewTimer(wait)
	} else {
		q.timer.Reset(wait)
	}
	return q.timer.C
}

func (q *Queue) stopTimer() {
	if q.timer != nil {
		q.timer.Stop()
		q.timer = nil
	}
}

func (q *Queue) wake() {
	for now := time.Now(); q.later.Len() > 0 && !q.later.items[0].at.After(now); {
		q.Add(heap.Pop(&q.later).(appointment).key)
	}
}

type appointment struct {
	key storage.Key
	at  time.Time
}

// A schedule is a heap that knows where each key is.
type schedule struct {
	items []appointment
	index map[storage.Key]int
}

func (s *schedule) Len() int           { return len(s.items) }
func (s *schedule) Less(i, j int) bool { return s.items[i].at.Before(s.items[j].at) }

func (s *schedule) Swap(i, j int) {
	s.items[i], s.items[j] = s.items[j], s.items[i]
	s.index[s.items[i].key], s.index[s.items[j].key] = i, j
}

func (s *schedule) Push(item any) {
	s.index[item.(appointment).key] = len(s.items)
	s.items = append(s.items, item.(appointment))
}

func (s *schedule) Pop() any {
	last := s.items[len(s.items)-1]
	s.items = s.items[:len(s.items)-1]
	delete(s.index, last.key)
	return last
}
