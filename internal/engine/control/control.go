// Package control runs the built-in controllers.
//
// One goroutine reads the log, keeps the controller's index and decides what to do, so
// a controller needs no lock. Only the writes run beside it, several at once so that
// they share commits. Nothing polls: a controller without work has no timer running.
package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// KeyOf returns the key of the object that a change is about.
func KeyOf(c store.Change) storage.Key {
	return cmp.Or(c.After, c.Before).Key
}

// A Controller is level-driven. Its methods are called by one goroutine, and must not block.
type Controller interface {
	// Reset starts over from a snapshot: first of all, and whenever changes were missed.
	Reset(s *store.Snapshot, q *Queue)
	// Observe is told of each later change.
	Observe(c store.Change, q *Queue)
	// Plan says what to do about a key from the queue, if anything. Observe has seen
	// every change up to the snapshot, and none after it.
	Plan(s *store.Snapshot, key storage.Key, q *Queue) Action
}

// An Action runs in a goroutine of its own, never beside another for its key. If it
// fails, the key is planned again after a pause that grows with each failure.
// It is no failure that an object cannot be made in a namespace that is being deleted.
type Action func(ctx context.Context) error

// RepeatAfter is the result of an Action that has succeeded, and wants its key planned again after this time.
type RepeatAfter time.Duration

func (r RepeatAfter) Error() string { return "repeat after " + time.Duration(r).String() }

// panicked is the error of an Action that has panicked. Its text may end up in an object, so the stack is for the log alone.
type panicked struct{ cause, stack string }

func (p panicked) Error() string { return "panic: " + p.cause }

// Try runs the action. A panic, such as an embedder's plugin may raise, becomes its error and does not end the program.
func (a Action) Try(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicked{fmt.Sprint(cause), string(debug.Stack())}
		}
	}()
	return a(ctx)
}

// NoResource is the resource of a controller that observes no objects. It is still reset after a reload.
const NoResource = "none.coracle.internal"

// Workers is how many of a controller's actions are under way at once, not counting those that are stuck.
// Each waits for its commit, so with fewer the processors would idle while the disk syncs.
const Workers = 64

// patience is how long an action may run before it counts as stuck, as it is behind a webhook that does not answer.
// It then goes on, and the next key is planned beside it. So one key that is stuck holds up the
// others for a moment only, and no more than Workers actions are added in that time.
const patience = 250 * time.Millisecond

const (
	firstPause = 5 * time.Millisecond
	lastPause  = 30 * time.Second
)

type outcome struct {
	key storage.Key
	err error
}

type loop struct {
	Env
	controller Controller
	resource   string
	feed       *feed // nil until the controller is reset
	queue      *Queue
	done       chan outcome
	stopped    chan struct{} // closed when nothing reads done any longer
	actions    sync.WaitGroup
	// busy are the running actions that are not stuck, oldest first, each with the time when it will be.
	busy []appointment
}

// Run runs a controller over the changes of a resource, or of all if it is empty,
// and returns once ctx has ended or the Store is closed, and the actions have returned.
func Run(ctx context.Context, env Env, resource string, c Controller) {
	l := &loop{Env: env, controller: c, resource: resource, queue: newQueue(ctx, env.Store), done: make(chan outcome, Workers), stopped: make(chan struct{})}
	defer l.actions.Wait()
	defer close(l.stopped)
	defer l.queue.stopTimer()
	for ctx.Err() == nil {
		snapshot, err := l.catchUp()
		if errors.Is(err, storage.ErrClosed) {
			return
		}
		if err != nil {
			l.feed = nil
			continue
		}
		l.dispatch(ctx, snapshot)
		l.wait(ctx)
	}
}

// catchUp brings the controller to the latest snapshot, and returns it.
func (l *loop) catchUp() (*store.Snapshot, error) {
	snapshot, q := l.Store.Snapshot(), l.queue
	q.snapshot = snapshot
	if l.feed == nil {
		l.feed, q.followed = newFeed(l.Store, l.resource, snapshot.Revision()), nil
		l.controller.Reset(snapshot, q)
	}
	observe := func(c store.Change) { l.controller.Observe(c, q) }
	if err := l.feed.deliver(snapshot.Revision(), observe); err != nil {
		return nil, err
	}
	return snapshot, q.followed.deliver(snapshot.Revision(), func(c store.Change) {
		if KeyOf(c).Resource != l.resource { // a feed of all resources repeats the controller's own
			observe(c)
		}
	})
}

func (l *loop) dispatch(ctx context.Context, snapshot *store.Snapshot) {
	q := l.queue
	now := time.Now()
	l.busy = slices.DeleteFunc(l.busy, func(a appointment) bool { return !a.at.After(now) })
	for len(l.busy) < Workers && ctx.Err() == nil {
		key, ok := q.next()
		if !ok {
			return
		}
		action := l.controller.Plan(snapshot, key, q)
		if action == nil {
			delete(q.failures, key)
			continue
		}
		q.running[key] = false
		l.busy = append(l.busy, appointment{key, time.Now().Add(patience)})
		l.actions.Go(func() {
			select {
			case l.done <- outcome{key, action.Try(ctx)}:
			case <-l.stopped:
			}
		})
	}
}

func (l *loop) wait(ctx context.Context) {
	q := l.queue
	var workerFree time.Time
	if len(l.busy) > 0 && len(q.waiting) > 0 {
		workerFree = l.busy[0].at
	}
	select {
	case <-ctx.Done():
	case <-l.feed.ready():
	case <-q.followed.ready():
	case <-q.signal:
		q.signal = nil
		q.Add(q.signalled)
	case <-q.alarm(workerFree):
		q.wake()
	case o := <-l.done:
		if ctx.Err() == nil {
			l.finish(o)
		}
	}
}

func (l *loop) finish(o outcome) {
	q := l.queue
	again := q.running[o.key]
	delete(q.running, o.key)
	l.busy = slices.DeleteFunc(l.busy, func(a appointment) bool { return a.key == o.key })
	if after, repeats := errors.AsType[RepeatAfter](o.err); repeats {
		delete(q.failures, o.key)
		q.AddAt(o.key, time.Now().Add(time.Duration(after)))
	} else if o.err == nil || namespaceEnds(o.err) {
		delete(q.failures, o.key)
	} else {
		pause := min(max(firstPause, 2*q.failures[o.key]), lastPause)
		q.failures[o.key] = pause
		q.AddAt(o.key, time.Now().Add(pause))
		if !LostRace(o.err) {
			logger := l.Logger
			if p, ok := errors.AsType[panicked](o.err); ok {
				logger = logger.With("stack", p.stack)
			}
			logger.Warn("a controller will try again", "controller", l.Name, "resource", o.key.Resource, "namespace", o.key.Namespace, "name", o.key.Name, "error", o.err)
			again = false // what a failing action writes must not drive it round at full speed
		}
	}
	if again {
		q.Add(o.key)
	}
}

// LostRace reports whether a write failed only because another came first.
func LostRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) || errors.Is(err, storage.ErrConflict)
}

// Refused reports whether a write failed in a way that is worth telling: neither by a lost race, nor as its namespace is being deleted.
func Refused(err error) bool { return err != nil && !LostRace(err) && !namespaceEnds(err) }

func namespaceEnds(err error) bool { return apierrors.HasStatusCause(err, status.NamespaceTerminating) }
