package workload_test

import (
	"context"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/storage"
)

// A hub is storage that several servers share, as they would share etcd. It keeps every change.
type hub struct {
	memory storage.Backend

	mu    sync.Mutex // guards the fields below, and orders the calls to the replicas' followers
	first int64
	log   []storage.Record
	links []*link
}

func newHub() *hub {
	h := &hub{memory: storage.NewMemory()}
	_ = h.memory.Follow(context.Background(), h) // Only a second call fails.
	return h
}

func (h *hub) Reset(s storage.State) { h.first = s.Revision }

func (h *hub) Apply(_ int64, changes []storage.Record) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.log = append(h.log, changes...)
	for _, l := range h.links {
		select {
		case l.wake <- struct{}{}:
		default:
		}
	}
}

// made counts the objects of a resource that have ever been created.
func (h *hub) made(resource string) (count int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	exists := map[storage.Key]bool{}
	for _, r := range h.log {
		if r.Key.Resource == resource {
			if !exists[r.Key] {
				count++
			}
			exists[r.Key] = r.Value != nil
		}
	}
	return count
}

// A link is one server's Backend. A commit takes it a while, and it hears of the others' as late.
type link struct {
	*hub
	lag          time.Duration
	follower     storage.Follower
	seen         int
	wake, closed chan struct{}
	close        func()
	running      sync.WaitGroup
}

func (h *hub) link(lag time.Duration) *link {
	l := &link{hub: h, lag: lag, wake: make(chan struct{}, 1), closed: make(chan struct{})}
	l.close = sync.OnceFunc(func() { close(l.closed) })
	return l
}

func (l *link) Follow(ctx context.Context, f storage.Follower) error {
	l.follower = f
	f.Reset(storage.State{Revision: l.first})
	l.mu.Lock()
	l.links = append(l.links, l)
	l.mu.Unlock()
	l.running.Go(func() {
		for {
			select {
			case <-l.wake:
				time.Sleep(l.lag)
				_ = l.Sync(ctx)
			case <-l.closed:
				return
			}
		}
	})
	return l.Sync(ctx)
}

func (l *link) Commit(ctx context.Context, w storage.Write) (int64, error) {
	time.Sleep(l.lag)
	revision, err := l.memory.Commit(ctx, w)
	_ = l.Sync(ctx)
	return revision, err
}

func (l *link) Sync(context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if news := l.log[l.seen:]; len(news) > 0 {
		l.follower.Apply(news[len(news)-1].Revision, news)
		l.seen = len(l.log)
	}
	return nil
}

func (l *link) Compact(int64)                {}
func (l *link) Health(context.Context) error { return nil }

func (l *link) Close() error {
	l.close()
	l.running.Wait()
	return nil
}
