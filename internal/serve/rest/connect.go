package rest

import (
	"cmp"
	"io"
	"net/http"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine"
)

// connect answers a subresource that has Connect.
func (c *call) connect() error {
	options := kind.Object{}
	if c.sub.ReadOptions != nil {
		c.sub.ReadOptions(c.Query, options)
	}
	out := &responder{call: c, write: &engine.Write{Ref: c.ref, User: c.User}}
	err := c.engine.Connect(c.r.Context(), out.write, options, out)
	switch answered := !out.begin(); {
	case answered && err != nil:
		panic(http.ErrAbortHandler) // too late for a Status; the client must not take a part for the whole
	case !answered && err == nil:
		c.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// A responder is the [engine.Responder] of one request.
type responder struct {
	call    *call
	write   *engine.Write
	begun   bool
	content *content
}

// begin reports whether the answer is still to be given, and if so sets the headers that every answer has.
func (r *responder) begin() bool {
	if r.begun {
		return false
	}
	r.begun = true
	r.call.passOnRemarks(r.write)
	return true
}

func (r *responder) Respond(contentType string) io.Writer {
	if r.content == nil {
		r.begin()
		r.content = startContent(r.call.w, contentType)
	}
	return r.content
}

func (r *responder) Handle(handler http.Handler) {
	r.begin()
	handler.ServeHTTP(r.call.w, r.call.r)
}

// content is the body of an answer to a Connect. Each write is sent at once.
type content struct {
	w       http.ResponseWriter
	control *http.ResponseController
}

func startContent(w http.ResponseWriter, contentType string) *content {
	w.Header().Set("Content-Type", cmp.Or(contentType, "application/octet-stream"))
	w.Header().Set("X-Content-Type-Options", "nosniff") // what users wrote must not become a page in a browser
	w.WriteHeader(http.StatusOK)
	c := &content{w, http.NewResponseController(w)}
	_, _ = c.Write(nil) // it sends the header; if the client has gone, the next write says so
	return c
}

func (c *content) Write(data []byte) (int, error) {
	cutoff := NewCutoff(c.control)
	defer cutoff.Release()
	cutoff.After(watchWriteTimeout)
	n, err := c.w.Write(data)
	if err != nil {
		return n, err
	}
	return n, c.control.Flush()
}
