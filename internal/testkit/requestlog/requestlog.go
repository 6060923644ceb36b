// Package requestlog keeps a server's last requests, for a test that fails.
package requestlog

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

// loggedRequests is how many a failed test shows.
const loggedRequests = 40

// A Log keeps the last requests for resources.
type Log struct {
	mu    sync.Mutex // guards the other fields, and the code and failure of each request
	last  [loggedRequests]*loggedRequest
	count int
}

type loggedRequest struct {
	user, verb, path string
	code             int
	failure          body.Body
	faulted          atomic.Bool
}

type requestKey struct{}

// NoteFault marks a request in the log as one that a fault has acted on.
func NoteFault(r *http.Request) {
	if request, ok := r.Context().Value(requestKey{}).(*loggedRequest); ok {
		request.faulted.Store(true)
	}
}

type loggedReply struct {
	http.ResponseWriter
	log     *Log
	request *loggedRequest
}

// Wrap logs the requests that reach a handler, but for those of one user.
func (l *Log) Wrap(next http.Handler, exceptUser string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if what := apiserver.RequestOf(r); what.Resource != "" && what.User.Name != exceptUser {
			request := &loggedRequest{user: what.User.Name, verb: what.Verb, path: what.Path}
			l.mu.Lock()
			l.last[l.count%loggedRequests] = request
			l.count++
			l.mu.Unlock()
			w, r = &loggedReply{w, l, request}, r.WithContext(context.WithValue(r.Context(), requestKey{}, request))
		}
		next.ServeHTTP(w, r)
	})
}

func (r *loggedReply) WriteHeader(code int) {
	r.log.mu.Lock()
	r.request.code = code
	r.log.mu.Unlock()
	r.ResponseWriter.WriteHeader(code)
}

func (r *loggedReply) Write(data []byte) (int, error) {
	if r.request.code == 0 {
		r.WriteHeader(http.StatusOK)
	}
	if r.request.code >= http.StatusBadRequest {
		r.log.mu.Lock()
		r.request.failure = body.Body{Media: body.Media(r.Header().Get("Content-Type")), Data: append(r.request.failure.Data, data...)}
		r.log.mu.Unlock()
	}
	return r.ResponseWriter.Write(data)
}

func (r *loggedReply) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// String gives a line for each request, with its error.
func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var text strings.Builder
	first := max(0, l.count-loggedRequests)
	fmt.Fprintf(&text, "the last %d of the server's %d requests:", l.count-first, l.count)
	for i := first; i < l.count; i++ {
		r := l.last[i%loggedRequests]
		code := "..." // not answered yet
		if r.code != 0 {
			code = fmt.Sprint(r.code)
		}
		fmt.Fprintf(&text, "\n%s %-6s %q by %q", code, r.verb, r.path, r.user)
		if r.faulted.Load() {
			text.WriteString(" (fault)")
		}
		if r.failure.Data != nil {
			message := string(r.failure.Data)
			if status, _, err := r.failure.Parse(codec.Of("meta.k8s.io/v1", "Status")); err == nil {
				message = jsonx.String(status, "message")
			}
			fmt.Fprintf(&text, ": %.500s", strings.Join(strings.FieldsFunc(message, unicode.IsControl), " "))
		}
	}
	return text.String()
}
