package apiservertest

import (
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/testkit/history"
)

// A Fault is a misbehaviour of the server, in force from when it is made until it is stopped.
type Fault struct {
	faults  *faults
	match   Match
	act     func(w http.ResponseWriter, r *http.Request, next http.Handler) // nil for a fault that acts on open watches
	stopped chan struct{}

	sparesWatches bool

	seen, fired int // guarded by faults.mu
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
		close(f.stopped)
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
	}
	return chosen
}

// Fail answers the chosen requests with an error, and does not carry them out. An error of
// apimachinery's errors package, such as NewConflict or NewTooManyRequests, keeps its Status; any other is a 500.
// client-go itself repeats a request, up to ten times, when its error has a time to retry after.
func (e *Env) Fail(m Match, err error) *Fault {
	e.t.Helper()
	e.must(e.checkMatch(m), checkFailure(err))
	return e.faults.add(&Fault{match: m, act: func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { status.Write(w, err) }})
}

// FailAfterCommit carries out the chosen requests, and then answers with an error, as if the reply were lost.
// It leaves watches alone.
func (e *Env) FailAfterCommit(m Match, err error) *Fault {
	e.t.Helper()
	e.must(e.checkMatch(m), checkFailure(err))
	if m.Verb == "watch" {
		e.must(errors.New("FailAfterCommit leaves watches alone; use CutWatches"))
	}
	return e.faults.add(&Fault{match: m, sparesWatches: true, act: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(lostReply{}, r)
		status.Write(w, err)
	}})
}

func checkFailure(err error) error {
	if err == nil {
		return errors.New("a fault needs an error to answer with, and got nil")
	}
	return nil
}

type lostReply http.Header

func (l lostReply) Header() http.Header          { return http.Header(l) }
func (lostReply) Write(data []byte) (int, error) { return len(data), nil }
func (lostReply) WriteHeader(int)                {}

// Delay makes the chosen requests wait before they are carried out. One that waits for longer than
// the server's request timeout, a minute by default, fails with 504. [Fault.Stop] lets them go on at once.
func (e *Env) Delay(m Match, d time.Duration) *Fault {
	e.t.Helper()
	e.must(e.checkMatch(m))
	f := &Fault{match: m}
	f.act = func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-r.Context().Done():
			status.Write(w, r.Context().Err())
			return
		case <-timer.C:
		case <-f.stopped:
		}
		next.ServeHTTP(w, r)
	}
	return e.faults.add(f)
}

// faults are those of one Env, and the watches that they may act on.
type faults struct {
	mu      sync.Mutex
	active  []*Fault  // guarded by mu
	streams []*stream // guarded by mu
}

func (fs *faults) add(f *Fault) *Fault {
	f.faults, f.stopped = fs, make(chan struct{})
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.active = append(fs.active, f)
	return f
}

func (fs *faults) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		what, handler := apiserver.RequestOf(r), next
		if what.Verb == "watch" {
			handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fs.serveWatch(w, r, &what, next) })
		}
		fs.mu.Lock()
		active := slices.Clone(fs.active)
		fs.mu.Unlock()
		fs.through(active, &what, handler).ServeHTTP(w, r)
	})
}

// through passes a request through each fault that chooses it, the oldest first.
func (fs *faults) through(active []*Fault, what *auth.Request, last http.Handler) http.Handler {
	if len(active) == 0 {
		return last
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f, rest := active[0], fs.through(active[1:], what, last)
		if f.act != nil && (what.Verb != "watch" || !f.sparesWatches) && f.match.coversRequest(r, what) {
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
