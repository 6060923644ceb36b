package explore

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/serve/rest"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/outcome"
)

// lag is how long a cache stays behind. It outlasts a dozen retries of a work queue, and a requeue after ten seconds.
const lag = 15 * time.Second

// A cache is a program's view of one resource, however many watches feed it.
type cache struct{ program, resource string }

// A sighting is a change that one of a program's watches has come to.
type sighting struct {
	program  string
	revision int64
}

// A hold keeps a cache at the state before a revision, until it is over. Then the events follow, or are lost.
type hold struct {
	from  int64
	loses bool
	over  context.Context
	end   context.CancelFunc
}

const (
	// maxStaleChanges is how often a program may repeat one write while a cache is stale. Any controller that has yet to learn
	// that an owner is gone makes its parts as fast as the garbage collector takes them, and that is no hot loop of its own.
	maxStaleChanges = 20
	// relistTime is ample for an informer to list again.
	relistTime = 5 * time.Second
)

// runsAway counts a write that has changed something. If a stale cache has led to too many, it ends the holds. It needs mu.
func (r *Run) runsAway(a action) bool {
	if len(r.holds) == 0 || time.Since(r.busyUntil) > relistTime {
		return false
	}
	a.name = r.exploration.names.Of(a.name)
	if r.staleChanges[a]++; r.staleChanges[a] < maxStaleChanges {
		return false
	}
	for _, h := range r.holds {
		h.end()
	}
	return true
}

// A past is a state that a program is to see again after a restart.
type past struct {
	point *point
	state *store.Snapshot
	// replica serves that state from the restart until some time.
	replica *rest.Handler
	until   time.Time
}

// serveCache serves a watch, or a read that need not be of the latest state.
func (r *Run) serveCache(w http.ResponseWriter, request *http.Request, program string, next http.Handler) {
	r.mu.Lock()
	var old past
	if r.past != nil && r.past.point.program == program {
		old = *r.past
	}
	r.mu.Unlock()
	x := front.ExchangeOf(request)
	if time.Now().Before(old.until) && (x.Verb == "watch" || x.Query.Get("resourceVersion") == "0") {
		ctx, cancel := context.WithDeadline(request.Context(), old.until)
		defer cancel()
		old.replica.Serve(w, request.WithContext(ctx), &x.Request, &x.Outcome)
		return
	}
	initial := x.Query.Get("sendInitialEvents") == "true" && x.Query.Get("allowWatchBookmarks") == "true"
	next.ServeHTTP(w, request.WithContext(rest.WrapSink(request.Context(), func(ctx context.Context, next engine.Sink) engine.Sink {
		return &sink{Sink: next, run: r, ctx: ctx, program: program, initial: initial}
	})))
}

// restartInThePast restarts a program whose caches then come from a replica that has fallen behind, if that is due at a checkpoint.
func (r *Run) restartInThePast(checkpoint string) (restarted bool, err error) {
	r.mu.Lock()
	old := r.past
	r.mu.Unlock()
	if old == nil || old.replica != nil || checkpoint != old.point.restartAt && checkpoint != theEnd {
		return false, nil
	}
	p := r.subject.Processes.Named(old.point.program)
	if !p.Running() {
		return false, nil
	}
	p.Kill()
	replica := engine.New(store.Fork(old.state, store.Options{Logger: r.engine.Logger}), r.engine.Release, r.engine.Source, r.engine.Logger)
	replica.Registry = r.engine.Registry
	r.mu.Lock()
	old.replica, old.until = &rest.Handler{Engine: replica}, time.Now().Add(lag)
	r.strike(old.point, lag)
	r.mu.Unlock()
	return true, p.Start()
}

// A sink stands between the log and one of a program's watches.
type sink struct {
	engine.Sink
	run     *Run
	ctx     context.Context
	program string
	initial bool // whether the events that stand for a list are still being sent
}

func (s *sink) Bookmark(revision int64, endsInitial bool) error {
	s.initial = s.initial && !endsInitial
	return s.Sink.Bookmark(revision, endsInitial)
}

func (s *sink) Event(eventType watch.EventType, it engine.Item) error {
	if s.initial {
		return s.Sink.Event(eventType, it)
	}
	a := action{program: s.program, verb: strings.ToLower(string(eventType)), name: outcome.NameOf(it.Entry)}
	s.run.pace(s.ctx, eventPace, a)
	h, crashes := s.run.sight(a, it)
	if crashes {
		s.run.subject.Processes.Named(s.program).Crash()
	}
	if h != nil && it.Revision >= h.from && h.over.Err() == nil {
		select {
		case <-s.ctx.Done():
		case <-h.over.Done():
			if h.loses && errors.Is(h.over.Err(), context.DeadlineExceeded) { // a new list would take too long for a hold that ends early
				return apierrors.NewResourceExpired("too old resource version")
			}
		}
	}
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if err := s.Sink.Event(eventType, it); err != nil {
		return err
	}
	return s.Flush()
}

// sight counts an event, and returns any hold on its cache and whether the program is to crash.
func (r *Run) sight(a action, it engine.Item) (_ *hold, crashes bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := cache{a.program, a.name.Resource}
	if r.events[sighting{a.program, it.Revision}] {
		return r.holds[c], false
	}
	r.events[sighting{a.program, it.Revision}] = true
	due := r.arrive(step{action: a, event: true})
	switch {
	case due == nil:
	case due.fault == crashBefore:
		r.strike(due, 0)
		crashes = true
	default:
		r.holdCache(due, it.Revision)
	}
	return r.holds[c], crashes
}

// holdCache strikes with a point that keeps its resource's cache at the state before a revision. It needs mu.
func (r *Run) holdCache(p *point, from int64) {
	r.strike(p, lag)
	h := &hold{from: from, loses: p.fault == missed}
	h.over, h.end = context.WithTimeout(r.t.Context(), lag)
	r.holds[cache{p.program, p.name.Resource}] = h
}
