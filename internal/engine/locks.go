package engine

import (
	"context"
	"sync"

	"github.com/coracle-k8s/coracle/storage"
)

// keyLocks has a lock for each key, which guards a value. It takes space only for the keys that are in use.
type keyLocks[V any] struct {
	mu    sync.Mutex
	byKey map[storage.Key]*keyLock[V] // guarded by mu
}

// A keyLock is given in the order of asking. It is a channel, so that a wait for it counts as idle in a synctest bubble.
type keyLock[V any] struct {
	held  chan struct{} // full while somebody has the lock
	users int           // guarded by keyLocks.mu
	value V
}

// use returns a key's lock, which keeps its value until every user has called leave.
func (l *keyLocks[V]) use(key storage.Key) (lock *keyLock[V], leave func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byKey == nil {
		l.byKey = map[storage.Key]*keyLock[V]{}
	}
	if l.byKey[key] == nil {
		l.byKey[key] = &keyLock[V]{held: make(chan struct{}, 1)}
	}
	lock = l.byKey[key]
	lock.users++
	return lock, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		lock.users--
		if lock.users == 0 {
			delete(l.byKey, key)
		}
	}
}

// lock fails only if ctx ends first.
func (l *keyLock[V]) lock(ctx context.Context) error {
	select {
	case l.held <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *keyLock[V]) unlock() { <-l.held }
