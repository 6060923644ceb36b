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
	// A write holds its object's lock while it commits, so that the calls have the order of the commits.
	// The lock's value is closed when the latest call has ended, and is nil before the first.
	objects keyLocks[chan struct{}]
	delayed sync.WaitGroup
}

// commitAndNotify commits a write, and calls the kind's AfterWrite.
func (a *attempt) commitAndNotify(ctx context.Context, w storage.Write) (*store.Entry, error) {
	object, leave := a.engine.afterWrites.objects.use(w.Key)
	if err := object.lock(ctx); err != nil {
		leave()
		return nil, err
	}
	// If the client leaves during the commit, the outcome must still be learned, or a stored write would get no call.
	commitCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestCommit)
	defer cancel()
	entry, err := a.commitChecked(commitCtx, cmp.Or(a.author, a.User.Name), w)
	if err != nil {
		object.unlock()
		leave()
		return nil, err
	}
	earlier, done := object.value, make(chan struct{})
	object.value = done
	object.unlock()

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
