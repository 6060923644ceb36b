package apiservertest

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/testkit/history"
	"github.com/coracle-k8s/coracle/internal/testkit/process"
)

// A Fault is a misbehaviour of the server, in force from when it is made until it is stopped.
type Fault struct {
	faults *faults
	match  Match
	act    func(w http.ResponseWriter, r *http.Request, next http.Handler) // nil for a fault that acts on open watches
	ctx    context.Context                                                 // ends when the fault is stopped
	stop   context.CancelFunc

	sparesWatches bool
	lag           time.Duration // of events; zero holds them until they are released

	seen, fired, releases int           // guarded by faults.mu
	released              chan struct{} // guarded by faults.mu, and closed and replaced at each release
}

// Fired says how many requests or watches the fault has acted on.
func (f *Fault) Fired() int {
	f.faults.mu.Lock()
	defer f.faults.mu.Unlock()
	return f.fired
}

// Stop ends the fault, and releases the requests and the events that it holds back.
func (f *Fault) Stop() {
	f.faults.mu.Lock()
	defer f.faults.mu.Unlock()
	if i := slices.Index(f.faults.active, f); i >= 0 {
		f.faults.active = slices.Delete(f.faults.active, i, i+1)
		f.stop()
	}
}

// choose counts one more matching request, and reports whether the fault acts on it. It needs faults.mu.
func (f *Fault) choose() bool {
	times := f.match.Times
	if times == 0 && f.match.Nth > 0 {
		times = 1
	}
	f.seen++
	chosen := f.seen >= f.match.Nth && (times == 0 || f.fired < times)
	if chosen {
		f.fired++
		f.faults.fired.Store(true)
	}
	return chosen
}

// Fail answers the chosen requests with an error, and does not carry them out. An error of
// apimachinery's errors package, such as NewConflict or NewTooManyRequests, keeps its Status; any other is a 500.
// client-go itself repeats a request, up to ten times, when its error has a time to retry after.
func (e *Env) Fail(m Match, err error) *Fault {
	e.t.Helper()
	e.must(e.checkMatch(m), checkFailure(err))
	f := e.faults.newFault(m)
	f.act = func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { status.Write(w, err) }
	return e.faults.add(f)
}

// FailAfterCommit carries out the chosen requests, and then answers with an error, as if the reply were lost.
// It leaves watches alone.
func (e *Env) FailAfterCommit(m Match, err error) *Fault {
	e.t.Helper()
	e.must(e.checkMatch(m), checkFailure(err))
	if m.Verb == "watch" {
		e.must(errors.New("FailAfterCommit leaves watches alone; use CutWatches"))
	}
	f := e.faults.newFault(m)
	f.sparesWatches = true
	f.act = func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r)
		status.Write(w, err)
	}
	return e.faults.add(f)
}

func checkFailure(err error) error {
	if err == nil {
		return errors.New("a fault needs an error to answer with, and got nil")
	}
	return nil
}

// Delay makes the chosen requests wait before they are carried out. One that waits for longer than
// the server's request timeout, a minute by default, fails with 504. [Fault.Stop] lets them go on at once.
func (e *Env) Delay(m Match, d time.Duration) *Fault {
	e.t.Helper()
	e.must(e.checkMatch(m))
	f := e.faults.newFault(m)
	f.act = func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-r.Context().Done():
			status.Write(w, r.Context().Err())
			return
		case <-timer.C:
		case <-f.ctx.Done():
		}
		next.ServeHTTP(w, r)
	}
	return e.faults.add(f)
}

// faults are those of one Env, and the watches and the processes that they may act on.
type faults struct {
	engine    *engine.Engine
	processes process.Table
	fired     atomic.Bool // whether any has

	mu      sync.Mutex
	active  []*Fault  // guarded by mu
	streams []*stream // guarded by mu
}

// part has the processes answer for webhooks.
func (fs *faults) part(env *part.Env) part.Part {
	if !env.Rehearsal {
		fs.engine = env.Engine
	}
	env.Callouts.Guest = func(ctx context.Context, s callout.Service) (http.Handler, error) {
		handler, err := fs.processes.Webhook(ctx, s)
		return fs.wrapWebhooks(handler), err
	}
	return part.Part{}
}

func (fs *faults) newFault(m Match) *Fault {
	f := &Fault{faults: fs, match: m, released: make(chan struct{})}
	f.ctx, f.stop = context.WithCancel(context.Background())
	return f
}

func (fs *faults) add(f *Fault) *Fault {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.active = append(fs.active, f)
	return f
}

func (fs *faults) inForce() []*Fault {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return slices.Clone(fs.active)
}

func (fs *faults) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sender := front.ExchangeOf(r).RealUser
		ctx, leave, alive := fs.processes.Enter(r.Context(), sender)
		if !alive {
			status.Write(w, apierrors.NewServiceUnavailable("the program has been killed"))
			return
		}
		defer leave()
		what, handler := apiserver.RequestOf(r), next
		if what.Verb == "watch" {
			handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fs.serveWatch(w, r, &what, next) })
		}
		fs.through(fs.inForce(), handler, func(f *Fault, r *http.Request) bool {
			return (what.Verb != "watch" || !f.sparesWatches) && f.match.coversRequest(r, &what)
		}).ServeHTTP(w, r.WithContext(ctx))
	})
}

// wrapWebhooks returns nil for nil.
func (fs *faults) wrapWebhooks(next http.Handler) http.Handler {
	if next == nil {
		return nil
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fs.through(fs.inForce(), next, func(f *Fault, r *http.Request) bool { return f.match.coversCall(r) }).ServeHTTP(w, r)
	})
}

// through passes a request through each fault that covers and chooses it, the oldest first.
func (fs *faults) through(active []*Fault, last http.Handler, covers func(*Fault, *http.Request) bool) http.Handler {
	if len(active) == 0 {
		return last
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f, rest := active[0], fs.through(active[1:], last, covers)
		if f.act != nil && covers(f, r) {
			fs.mu.Lock()
			chosen := f.choose()
			fs.mu.Unlock()
			if chosen {
				history.NoteFault(r)
				f.act(w, r, rest)
				return
			}
		}
		rest.ServeHTTP(w, r)
	})
}
