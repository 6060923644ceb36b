package history

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/testkit/process"
	"github.com/coracle-k8s/coracle/storage"
)

// maxError is how many characters of a refusal are kept.
const maxError = 2000

// A request is one for a resource, from its arrival to its end. It is the writer of its reply.
type request struct {
	http.ResponseWriter
	log  *Log
	user string
	// streams says that the request may take over its connection, as exec does, and so write no header.
	streams bool
	// failure is the body of a refusal.
	failure []byte

	// The fields below are guarded by log.mu. The Record joins the history only if there are no changes.
	Record
	from     caller
	changes  []*Record
	answered bool
}

type requestKey struct{}

// requestBehind returns the client's request that a commit carries out, or nil.
// The work of a subresource, such as the deletion that an eviction asks for, is the client's too.
func requestBehind(ctx context.Context, author string, key storage.Key) *request {
	if q, ok := ctx.Value(requestKey{}).(*request); ok && (author == q.user || q.Subresource != "" && q.Key.Resource == key.Resource) {
		return q
	}
	return nil
}

// NoteFault marks a request as one that a fault has acted on.
func NoteFault(r *http.Request) {
	if q, ok := r.Context().Value(requestKey{}).(*request); ok {
		q.log.mu.Lock()
		defer q.log.mu.Unlock()
		q.Fault = true
	}
}

// KeyOf returns the key of what a request is for. The path of a namespace names it twice, but it is in none.
func KeyOf(x *front.Exchange) storage.Key {
	key := storage.Key{Resource: qualified(x.Resource, x.Group), Namespace: x.Namespace, Name: x.Name}
	if key.Resource == "namespaces" {
		key.Namespace = ""
	}
	return key
}

// Wrap is the server's middleware.
func (l *Log) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x, from := front.ExchangeOf(r), takeCaller(r)
		if x.Resource == "" || x.User.Name == l.options.ExceptUser {
			next.ServeHTTP(w, r)
			return
		}
		q := &request{ResponseWriter: w, log: l, user: x.User.Name, from: from, streams: x.LongRunning && x.Verb != "watch", Record: Record{
			Time: time.Now(), Author: x.User.Name, Verb: x.Verb, Subresource: x.Subresource, dryRun: x.Query.Has("dryRun"),
			Key: KeyOf(x),
		}}
		if name := process.NameOf(x.RealUser); name != "" {
			q.Author, q.from = name, fromController
		}
		l.mu.Lock()
		l.open[q] = true
		l.mu.Unlock()
		defer q.end()
		if !l.stop(q, r) {
			next.ServeHTTP(q, r.WithContext(context.WithValue(r.Context(), requestKey{}, q)))
		}
	})
}

func (q *request) WriteHeader(code int) {
	if code < http.StatusBadRequest {
		q.answer(code, "", "")
	} else {
		q.failure = []byte{}
		q.log.mu.Lock()
		q.Code = code
		q.log.mu.Unlock()
	}
	q.ResponseWriter.WriteHeader(code)
}

func (q *request) Write(data []byte) (int, error) {
	switch {
	case q.failure != nil && len(q.failure) < body.MaxSize:
		q.failure = append(q.failure, data...)
	case q.failure == nil && !q.answered:
		q.WriteHeader(http.StatusOK)
	}
	return q.ResponseWriter.Write(data)
}

func (q *request) Unwrap() http.ResponseWriter { return q.ResponseWriter }

func (q *request) end() {
	var message, name string
	switch {
	case q.failure == nil && !q.streams:
		message = "the request ended without a reply"
	case q.failure != nil:
		message = string(q.failure)
		sent := body.Body{Media: body.Media(q.Header().Get("Content-Type")), Data: q.failure}
		if status, _, err := sent.Parse(codec.Of("meta.k8s.io/v1", "Status")); err == nil {
			message, name = jsonx.String(status, "message"), jsonx.String(status, "details", "name")
		}
		message = strings.Clone(shorten(cmp.Or(message, http.StatusText(q.Code), "refused"), maxError))
	}
	q.answer(q.Code, message, name)
	q.log.mu.Lock()
	defer q.log.mu.Unlock()
	delete(q.log.open, q)
}

// answer puts the reply in the history, unless it is there. The name is that of an object whose creation was refused.
func (q *request) answer(code int, message, name string) {
	if loop := q.record(code, message, name); loop != nil {
		q.log.options.Fail(q.log.found(loop, 0))
	}
}

// record returns any hot loop that the request reveals.
func (q *request) record(code int, message, name string) error {
	q.log.mu.Lock()
	defer q.log.mu.Unlock()
	if q.answered {
		return nil
	}
	q.answered = true
	for _, r := range q.changes {
		r.Code, r.Error, r.Fault = code, message, q.Fault
	}
	if len(q.changes) > 0 {
		return nil
	}
	r := q.Record
	r.Code, r.Error = code, message
	if r.Verb == "create" && code != http.StatusNotFound { // a 404 names the namespace
		r.Key.Name = cmp.Or(r.Key.Name, strings.Clone(name))
	}
	q.log.add(&r)
	return q.log.lookForSpin(&r, q.from)
}

// unanswered returns the requests that wait for their reply, oldest first. It needs mu.
func (l *Log) unanswered() (records []Record) {
	for q := range l.open {
		if !q.answered && !q.streams && !q.renewal() {
			records = append(records, q.Record)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return a.Time.Compare(b.Time) })
	return records
}

// watched returns the resources that clients are watching. It needs mu.
func (l *Log) watched() map[string]bool {
	resources := map[string]bool{}
	for q := range l.open {
		if q.Verb == "watch" {
			resources[q.Key.Resource] = true
		}
	}
	return resources
}
