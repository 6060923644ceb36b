package front

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"time"

	"github.com/coracle-k8s/coracle/internal/serve/rest"
)

const (
	// refusalTimeout is how long a client may take to read an error.
	refusalTimeout = 10 * time.Second
	// recheckAfter is how long a watch sends events before its user's credential and rights are checked again.
	recheckAfter = 10 * time.Second
)

// A recorder is the ResponseWriter of every request. It notes the status code, gives
// an error a deadline, and fails the writes of a watch whose user has lost access.
type recorder struct {
	http.ResponseWriter
	exchange *Exchange
	front    *Front
	checked  time.Time // when the user last had access
	revoked  error
	cutoff   *rest.Cutoff // nil for a long-running request
	release  func()       // nil unless the connection is hijacked
}

func (r *recorder) WriteHeader(code int) {
	if r.exchange.Code == 0 {
		r.begin(code)
	}
	r.ResponseWriter.WriteHeader(code)
}

func (r *recorder) begin(code int) {
	x := r.exchange
	x.Code = code
	switch {
	case code >= http.StatusBadRequest:
		_ = http.NewResponseController(r.ResponseWriter).SetWriteDeadline(time.Now().Add(refusalTimeout)) // not every writer has deadlines
	case x.LongRunning:
		x.seat.Leave() // a watch holds its seat only while it starts
		x.Streaming = true
		for _, o := range r.front.Observers {
			o.Started(x)
		}
	}
}

func (r *recorder) Write(data []byte) (int, error) {
	x := r.exchange
	if x.Code == 0 {
		r.WriteHeader(http.StatusOK)
	}
	if x.Streaming && x.Verb == "watch" && r.revoked == nil && time.Since(r.checked) > recheckAfter {
		r.revoked, r.checked = r.front.checkAgain(x), time.Now()
	}
	if r.revoked != nil {
		return 0, r.revoked
	}
	return r.ResponseWriter.Write(data)
}

// Flush is for middleware that asks for an http.Flusher.
func (r *recorder) Flush() { _ = r.FlushError() } // the next write fails too

func (r *recorder) FlushError() error { return http.NewResponseController(r.ResponseWriter).Flush() }

// Hijack hands the connection to a handler, and frees it from the request's seat and deadline. Until the
// handler returns, a drain or the server's end closes it: the HTTP server no longer would.
func (r *recorder) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(r.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	if r.cutoff != nil {
		r.cutoff.Release()
	}
	if r.exchange.Code == 0 {
		r.begin(http.StatusSwitchingProtocols)
	}
	r.exchange.seat.Leave()
	ctx, cancel := untilDrain(r.exchange.HTTP.Context())
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	r.release = func() {
		stop()
		if ctx.Err() != nil { // the handler may have seen this first
			_ = conn.Close()
		}
		cancel()
	}
	return conn, buffered, nil
}

// letGo leaves a hijacked connection to whoever the handler has passed it on to.
func (r *recorder) letGo() {
	if r.release != nil {
		r.release()
	}
}

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
