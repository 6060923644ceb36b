package explore

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/testkit/history"
	"github.com/coracle-k8s/coracle/internal/testkit/outcome"
	"github.com/coracle-k8s/coracle/internal/testkit/peek"
	"github.com/coracle-k8s/coracle/internal/testkit/process"
	"github.com/coracle-k8s/coracle/storage"
)

// requestPace is far longer than eventPace, so that a program's caches have seen a write when it gets the reply.
// A calm run thus never has a stale cache by chance, which would pass a bug off as noise.
const requestPace, eventPace = time.Millisecond, 2 * time.Microsecond

// Wrap is the server's middleware.
func (r *Run) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		x := front.ExchangeOf(request)
		program, key := process.NameOf(x.RealUser), history.KeyOf(x)
		// An informer names a resourceVersion in its lists, or asks for the next page.
		forCache := x.Verb == "watch" || x.Query.Get("resourceVersion") != "" || x.Query.Has("continue")
		switch {
		case program == "" && request.Method != http.MethodGet && !x.LongRunning:
			r.countTestRequests(1)
			defer r.countTestRequests(-1)
			next.ServeHTTP(w, request)
		case program == "" || x.Resource == "" || outcome.Incidental(key.Resource):
			next.ServeHTTP(w, request)
		case forCache:
			r.serveCache(w, request, program, next)
		case x.LongRunning:
			next.ServeHTTP(w, request)
		default:
			r.serve(w, request, r.stepOf(request, program, key), key, next)
		}
	})
}

func (r *Run) countTestRequests(change int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.testRequests += change
}

func (r *Run) stepOf(request *http.Request, program string, key storage.Key) step {
	x := front.ExchangeOf(request)
	s := step{action: action{program: program, verb: x.Verb, subresource: x.Subresource, name: outcome.NameAt(key, "")}}
	stored := r.engine.Store.Snapshot().Get(key)
	if stored != nil {
		s.name = outcome.NameOf(stored)
	}
	switch {
	case x.Verb == "create" && key.Name == "":
		metadata := peek.Metadata(request)
		key.Name = jsonx.String(metadata, "name")
		s.name = outcome.NameAt(key, jsonx.String(metadata, "generateName"))
	case x.Verb == "update", x.Verb == "patch":
		s.guarded = stored != nil && jsonx.String(peek.Metadata(request), "resourceVersion") != ""
	}
	return s
}

func (r *Run) serve(w http.ResponseWriter, request *http.Request, s step, key storage.Key, next http.Handler) {
	r.pace(request.Context(), requestPace, s.action)
	before := r.engine.Store.Snapshot()

	r.mu.Lock()
	index := len(r.steps)
	due := cmp.Or(r.arrive(s), &point{})
	recorded := len(r.steps) > index
	switch {
	case due.fault == "":
	case due.fault == oldCache:
		r.past = &past{point: due, state: before}
	case due.fault == lostReply && due.verb == "create" && strings.Contains(due.name.Object, "*"):
		// Only its cache could tell the program of this object, and a retry need not wait for that.
		r.holdCache(due, before.Revision()+1)
		history.NoteFault(request)
	default:
		r.strike(due, 0)
		history.NoteFault(request)
	}
	r.mu.Unlock()

	reply := httptest.NewRecorder()
	switch due.fault {
	case serverError:
		status.Write(w, apierrors.NewInternalError(errors.New("a fault of Explore: the request was not carried out")))
		return
	case crashAhead:
		r.subject.Processes.Named(s.program).Crash()
		status.Write(w, apierrors.NewServiceUnavailable("the program has crashed before it sent this"))
		return
	case conflict:
		r.touch(key)
	}
	next.ServeHTTP(reply, request)
	changed := request.Method != http.MethodGet && reply.Code < http.StatusBadRequest && r.engine.Store.Snapshot().Revision() != before.Revision()
	r.mu.Lock()
	if recorded && index < len(r.steps) && r.steps[index].action == s.action { // Narrow may have dropped it
		r.steps[index].changed = changed
	}
	pause := requestPace
	if changed && r.runsAway(s.action) {
		pause = time.Second // for its informers to catch up
	}
	r.mu.Unlock()

	switch due.fault {
	case crashAfter:
		r.subject.Processes.Named(s.program).Crash()
	case lostReply: // it comes before the caches have the change, which is the harder case
		status.Write(w, apierrors.NewTimeoutError("a fault of Explore: the reply was lost", 0))
		return
	}
	if changed {
		r.pace(request.Context(), pause, s.action)
	}
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // it fails only if the client has gone
}
