package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"strconv"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A kind's AfterWrite is called for one object at a time, in the order of the commits. A write
// makes the call itself, unless an earlier call for its object has yet to end. Then a goroutine
// makes it afterwards, and the write waits for that.
//
// A write that comes from within an AfterWrite does not wait, as it might be waiting for itself.
// It is recognized by its context. An AfterWrite may use another context, so no write waits for long.
const longestAfterWriteWait = 5 * time.Second

const longestCommit = time.Minute

// inAfterWrite marks the context of an AfterWrite.
type inAfterWrite struct{}

// afterWrites keeps the order of the calls for the objects that are being written.
type afterWrites struct {
	mu      sync.Mutex
	queues  map[storage.Key]*callQueue // guarded by mu
	delayed sync.WaitGroup
}

type callQueue struct {
	// writers counts the writes that use the queue. It is guarded by afterWrites.mu.
	writers int
	// committing is a lock. A write holds it while it commits and sets last, so that the calls have the order of the commits.
	committing chan struct{}
	// last is closed when the latest call has ended. It is nil before the first.
	last chan struct{}
}

// join returns an object's queue, and the function that leaves it.
func (w *afterWrites) join(key storage.Key) (q *callQueue, leave func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.queues == nil {
		w.queues = map[storage.Key]*callQueue{}
	}
	if w.queues[key] == nil {
		w.queues[key] = &callQueue{committing: make(chan struct{}, 1)}
	}
	q = w.queues[key]
	q.writers++
	return q, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		q.writers--
		if q.writers == 0 {
			delete(w.queues, key)
		}
	}
}

// commitAndNotify commits a write, and calls the kind's AfterWrite.
func (a *attempt) commitAndNotify(ctx context.Context, w storage.Write) (*store.Entry, error) {
	q, leave := a.engine.afterWrites.join(w.Key)
	q.committing <- struct{}{}
	// If the client leaves during the commit, the outcome must still be learned, or a stored write would get no call.
	commitCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestCommit)
	defer cancel()
	entry, err := a.commitChecked(commitCtx, cmp.Or(a.author, a.User.Name), w)
	if err != nil {
		<-q.committing
		leave()
		return nil, err
	}
	earlier, done := q.last, make(chan struct{})
	q.last = done
	<-q.committing

	r := a.request()
	r.Name, r.Object = w.Key.Name, nil
	if w.Value != nil {
		meta := maps.Clone(metaOf(a.object))
		r.Object = maps.Clone(a.object)
		r.Object["metadata"], meta["resourceVersion"] = meta, strconv.FormatInt(entry.Revision, 10)
	}
	engine, resource := a.engine, a.view.Resource
	var failure error // may be read once done is closed
	call := func() {
		defer leave()
		defer close(done)
		defer engine.catch(&failure, "AfterWrite of "+resource.Qualified)
		resource.AfterWrite(context.WithValue(context.WithoutCancel(ctx), inAfterWrite{}, true), r)
	}
	if earlier == nil {
		call()
		return entry, failure
	}
	engine.afterWrites.delayed.Go(func() {
		<-earlier
		call()
	})
	if ctx.Value(inAfterWrite{}) == nil {
		select {
		case <-done:
			return entry, failure
		case <-time.After(longestAfterWriteWait):
		case <-ctx.Done():
		}
	}
	return entry, nil
}

// catch, when deferred, logs a panic in an embedder's function and turns it into an error.
func (e *Engine) catch(err *error, where string) {
	if cause := recover(); cause != nil {
		e.Logger.Error("a panic was recovered", "in", where, "panic", cause, "stack", string(debug.Stack()))
		*err = apierrors.NewInternalError(fmt.Errorf("panic: %v", cause))
	}
}
