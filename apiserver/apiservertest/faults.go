package apiservertest

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/builtin"
	"github.com/coracle-k8s/coracle/internal/jsonx"
	"github.com/coracle-k8s/coracle/internal/status"
	"github.com/coracle-k8s/coracle/internal/wire"
)

// A Match chooses requests for resources. A field that is empty matches any.
type Match struct {
	// Verb is get, list, watch, create, update, patch, delete or deletecollection.
	Verb string
	// Resource is like "deployments", "deployments.apps" or "deployments/status".
	// Without a subresource it does not match one.
	Resource        string
	Namespace, Name string
	User            string

	// Nth is the first of the matching requests that is chosen, counting from 1. Times is how many
	// are chosen from there. With only Nth it is one; with neither, all are, until the fault is stopped.
	Nth, Times int
}

func (m *Match) matches(r *auth.Request) bool {
	is := func(want, got string) bool { return want == "" || want == got }
	resource, subresource, _ := strings.Cut(m.Resource, "/")
	return r.Resource != "" && r.User.Name != ownUser && is(m.Verb, r.Verb) && is(m.User, r.User.Name) &&
		(m.Resource == "" || subresource == r.Subresource && (resource == r.Resource || resource == r.Resource+"."+r.Group)) &&
		(is(m.Namespace, r.Namespace) || r.Verb == "watch" && r.Namespace == "")
}

// A Fault is a misbehaviour of the server, in force from when it is made until it is stopped.
type Fault struct {
	faults  *faults
	match   Match
	act     func(w http.ResponseWriter, r *http.Request, next http.Handler) // nil for one about watches
	stopped chan struct{}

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

// choose counts one more matching request, and reports whether it is the fault's turn. It needs faults.mu.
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
func (e *Env) Fail(m Match, err error) *Fault {
	return e.faults.add(&Fault{match: m, act: func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { status.Write(w, err) }})
}

// FailAfterCommit carries out the chosen requests, and then answers with an error, as if the reply were lost.
// It leaves watches alone.
func (e *Env) FailAfterCommit(m Match, err error) *Fault {
	return e.faults.add(&Fault{match: m, act: func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if apiserver.RequestOf(r).Verb == "watch" {
			next.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(lostReply{}, r)
		status.Write(w, err)
	}})
}

type lostReply http.Header

func (l lostReply) Header() http.Header          { return http.Header(l) }
func (lostReply) Write(data []byte) (int, error) { return len(data), nil }
func (lostReply) WriteHeader(int)                {}

// Delay makes the chosen requests wait before they are carried out. One that waits for longer than
// the server's request timeout, a minute by default, fails with 504.
func (e *Env) Delay(m Match, d time.Duration) *Fault {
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
		if f.act != nil && f.match.matches(what) && (f.match.Name == "" || f.match.Name == nameOf(r, what)) {
			fs.mu.Lock()
			chosen := f.choose()
			fs.mu.Unlock()
			if chosen {
				f.act(w, r, rest)
				return
			}
		}
		rest.ServeHTTP(w, r)
	})
}

// nameOf finds the name of an object that is being created in the request's body, which it leaves readable.
func nameOf(r *http.Request, what *auth.Request) string {
	if what.Name != "" || what.Verb != "create" {
		return what.Name
	}
	// A body that cannot be read or parsed has no name, and is the server's to refuse.
	data, _ := io.ReadAll(io.LimitReader(r.Body, wire.MaxBody+1))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(data), r.Body))
	media, _ := wire.MediaOf(r.Header.Get("Content-Type"))
	object, _, _ := wire.Body{Media: media, Data: data}.Parse(builtin.Codec("meta.k8s.io/v1", wire.AsMetadata))
	return jsonx.String(object, "metadata", "name")
}
