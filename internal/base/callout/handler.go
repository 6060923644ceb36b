package callout

import (
	"context"
	"fmt"
	"io"
	"net/http"
)

// A handlerTransport has an http.Handler answer, with no connection. The handler runs in a goroutine
// of its own, so that its reply can stream and a caller can give up on it.
type handlerTransport struct {
	client  *Client
	handler http.Handler
}

// RoundTrip returns once the handler has begun its reply.
func (t handlerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	// The handler's context ends with the caller's, but has none of its values: those are the server's own.
	ctx, cancel := context.WithCancel(t.client.closing)
	stop := context.AfterFunc(r.Context(), cancel)
	body, pipe := io.Pipe()
	w := &pipedReply{header: http.Header{}, pipe: pipe, begun: make(chan struct{})}
	w.response = http.Response{Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, ContentLength: -1, Request: r, Body: replyBody{body, cancel}}
	w.ended = func() error {
		if err := r.Context().Err(); err != nil {
			return err
		}
		return ErrClosed
	}
	context.AfterFunc(ctx, func() {
		stop()
		pipe.CloseWithError(w.ended())
	})

	inner := inbound(ctx, r)
	if !t.client.start(func() { w.serve(t.handler, inner) }) {
		cancel()
		return nil, ErrClosed
	}
	select {
	case <-w.begun:
		if w.err != nil {
			cancel()
			return nil, w.err
		}
		return &w.response, nil
	case <-ctx.Done():
		return nil, w.ended()
	}
}

// start runs f in a goroutine for which Close waits, unless the Client is closed.
func (c *Client) start(f func()) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing.Err() != nil {
		return false
	}
	c.running.Go(f)
	return true
}

// inbound returns a client's request as a server would see it.
func inbound(ctx context.Context, r *http.Request) *http.Request {
	in := r.Clone(ctx)
	in.RequestURI = r.URL.RequestURI()
	if in.Host == "" {
		in.Host = r.URL.Host
	}
	in.URL.Scheme, in.URL.Host = "", ""
	if in.Body == nil {
		in.Body = http.NoBody
	}
	return in
}

// A replyBody ends the handler's context when it is closed.
type replyBody struct {
	*io.PipeReader
	cancel context.CancelFunc
}

func (b replyBody) Close() error {
	b.cancel()
	return b.PipeReader.Close()
}

// A pipedReply is the handler's http.ResponseWriter. The caller reads response and err once begun is closed.
type pipedReply struct {
	header   http.Header
	pipe     *io.PipeWriter
	ended    func() error // why the handler's context has ended
	begun    chan struct{}
	sent     bool
	response http.Response
	err      error
}

func (w *pipedReply) serve(h http.Handler, r *http.Request) {
	defer func() {
		var err error
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the service's handler panicked: %v", cause)
		} else if r.Context().Err() != nil {
			err = w.ended() // what it wrote may be only half a reply
		}
		if !w.sent {
			w.err = err
			w.WriteHeader(http.StatusOK)
		}
		w.pipe.CloseWithError(err)
		_ = r.Body.Close()
	}()
	h.ServeHTTP(w, r)
}

func (w *pipedReply) Header() http.Header { return w.header }

func (w *pipedReply) WriteHeader(code int) {
	if w.sent || code < http.StatusOK {
		return
	}
	w.sent = true
	w.response.StatusCode, w.response.Status = code, fmt.Sprintf("%d %s", code, http.StatusText(code))
	w.response.Header = w.header.Clone()
	close(w.begun)
}

func (w *pipedReply) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.pipe.Write(p)
}

// Flush has only the header to send, since nothing is buffered.
func (w *pipedReply) Flush() { w.WriteHeader(http.StatusOK) }
