package apiservertest

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/serve/rest"
	"github.com/coracle-k8s/coracle/storage"
)

// HoldEvents keeps events from the chosen watches, open or to come, until the fault is
// stopped: their caches go stale. An informer that starts or relists still fills its cache.
//
// Events stay in order. With a Name or a Namespace, a watch is
// held from the first event of such an object, with all that follow.
func (e *Env) HoldEvents(m Match) *Fault {
	e.t.Helper()
	e.must(e.checkWatchMatch(m))
	return e.faults.add(e.faults.newFault(m))
}

// LagEvents makes each event reach the chosen watches some time after its change, until the fault is stopped.
// Otherwise it is like [Env.HoldEvents].
func (e *Env) LagEvents(m Match, d time.Duration) *Fault {
	e.t.Helper()
	e.must(e.checkWatchMatch(m))
	if d <= 0 {
		e.must(fmt.Errorf("a lag must be positive, and is %v", d))
	}
	f := e.faults.newFault(m)
	f.lag = d
	return e.faults.add(f)
}

// Release lets one more event through to each watch that a fault of [Env.HoldEvents] holds.
func (f *Fault) Release() {
	f.faults.mu.Lock()
	defer f.faults.mu.Unlock()
	f.releases++
	close(f.released)
	f.released = make(chan struct{})
}

// CutWatches ends the chosen watches that are open now. Their clients resume from the last event that they got.
func (e *Env) CutWatches(m Match) *Fault {
	e.t.Helper()
	e.must(e.checkWatchMatch(m))
	return e.faults.cut(m, nil)
}

// ExpireHistory forgets the past changes of the Resource, or of all if there is none, and ends the chosen
// watches with 410 Gone. Their clients must list again, and never get the events that were held back.
func (e *Env) ExpireHistory(m Match) *Fault {
	e.t.Helper()
	e.must(e.checkWatchMatch(m))
	e.must(e.expire(m.Resource))
	return e.faults.cut(m, apierrors.NewResourceExpired("too old resource version"))
}

// expire forgets the history of a resource. A name without a group stands for that resource in every group.
func (e *Env) expire(resource string) error {
	if resource == "" {
		return e.server.ExpireHistory()
	}
	resources, _, err := e.discover()
	if err != nil {
		return err
	}
	var names []string
	for _, r := range resources {
		if r.subresource == "" && r.isNamed(resource) {
			names = append(names, strings.TrimSuffix(r.resource+"."+r.group, "."))
		}
	}
	if len(names) == 0 {
		names = []string{resource} // for the error
	}
	return e.server.ExpireHistory(names...)
}

// A stream is an open watch. It stands between the log and the client, so what it holds back stays in the log.
type stream struct {
	engine.Sink
	faults *faults
	what   *auth.Request
	ctx    context.Context
	end    context.CancelCauseFunc

	initial bool // whether the initial events are still being sent
	// holds says, for each fault that has counted this watch, whether it chose it. It is guarded by faults.mu.
	holds map[*Fault]bool
	// passed counts the releases of each fault that this watch has used up, or was too late for. It is guarded by faults.mu.
	passed map[*Fault]int
	// sightings are the revisions that the server reached while an event was lagging, in order.
	sightings []sighting
}

type sighting struct {
	revision int64
	at       time.Time
}

func (fs *faults) cut(m Match, cause error) *Fault {
	f := fs.newFault(m)
	fs.mu.Lock()
	defer fs.mu.Unlock()
	fs.streams = slices.DeleteFunc(fs.streams, func(s *stream) bool {
		chosen := m.coversWatch(s.what) && f.choose()
		if chosen {
			s.end(cause)
		}
		return chosen
	})
	return f
}

func (fs *faults) serveWatch(w http.ResponseWriter, r *http.Request, what *auth.Request, next http.Handler) {
	s := &stream{faults: fs, what: what, initial: listsFirst(r), holds: map[*Fault]bool{}, passed: map[*Fault]int{}}
	ctx, end := context.WithCancelCause(r.Context())
	defer end(nil)
	s.end = end
	fs.mu.Lock()
	fs.streams = append(fs.streams, s)
	for _, f := range fs.active {
		s.passed[f] = f.releases
	}
	fs.mu.Unlock()
	defer func() {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		fs.streams = slices.DeleteFunc(fs.streams, func(other *stream) bool { return other == s })
	}()
	next.ServeHTTP(patientWriter{w}, r.WithContext(rest.WrapSink(ctx, func(ctx context.Context, sink engine.Sink) engine.Sink {
		s.ctx, s.Sink = ctx, sink
		return s
	})))
}

// A patientWriter has no Unwrap, so the server can set no deadline on it, and a test may read a watch as late as it likes.
type patientWriter struct{ http.ResponseWriter }

func (w patientWriter) FlushError() error {
	return http.NewResponseController(w.ResponseWriter).Flush()
}

// listsFirst reports whether a watch is an informer's substitute for a list.
func listsFirst(r *http.Request) bool {
	query := r.URL.Query()
	return query.Get("sendInitialEvents") == "true" && query.Get("allowWatchBookmarks") == "true"
}

func (s *stream) Bookmark(revision int64, endsInitial bool) error {
	s.initial = s.initial && !endsInitial
	return s.Sink.Bookmark(revision, endsInitial)
}

// Event waits for each fault that holds the event back.
func (s *stream) Event(eventType watch.EventType, it engine.Item) error {
	waited := map[*Fault]bool{}
	for !s.initial {
		f := s.holder(it.Entry.Key, waited)
		if f == nil {
			break
		}
		if err := s.Flush(); err != nil {
			return err
		}
		waited[f] = true
		ctx, cancel := context.WithCancel(s.ctx)
		stop := context.AfterFunc(f.ctx, cancel)
		if f.lag > 0 {
			s.lagBehind(ctx, it.Revision, f.lag)
		} else {
			s.awaitRelease(ctx, f)
		}
		stop()
		cancel()
	}
	if err := s.ctx.Err(); err != nil {
		return err
	}
	return s.Sink.Event(eventType, it)
}

// holder returns the oldest fault that an object's event has yet to wait for.
func (s *stream) holder(key storage.Key, waited map[*Fault]bool) *Fault {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	for _, f := range s.faults.active {
		if f.act != nil || waited[f] || !f.match.coversWatch(s.what) || !matches(f.match.Namespace, key.Namespace) || !matches(f.match.Name, key.Name) {
			continue
		}
		if _, counted := s.holds[f]; !counted {
			s.holds[f] = f.choose()
		}
		if s.holds[f] {
			return f
		}
	}
	return nil
}

func (s *stream) awaitRelease(ctx context.Context, f *Fault) {
	for {
		s.faults.mu.Lock()
		free, released := s.passed[f] < f.releases, f.released
		if free {
			s.passed[f]++
		}
		s.faults.mu.Unlock()
		if free {
			return
		}
		select {
		case <-released:
		case <-ctx.Done():
			return
		}
	}
}

// lagBehind waits until a revision is of some age. Meanwhile it notes when later ones come, so that their lags do not add up.
func (s *stream) lagBehind(ctx context.Context, revision int64, lag time.Duration) {
	s.sightings = slices.DeleteFunc(s.sightings, func(seen sighting) bool { return seen.revision < revision })
	born := time.Now()
	if len(s.sightings) > 0 {
		born = s.sightings[0].at
	}
	ctx, cancel := context.WithDeadline(ctx, born.Add(lag))
	defer cancel()
	store := s.faults.engine.Store
	for err := ctx.Err(); err == nil; {
		latest := store.Snapshot().Revision()
		s.sightings = append(s.sightings, sighting{latest, time.Now()})
		_, err = store.WaitFor(ctx, latest+1)
	}
}
