package front

import (
	"net/http"
	"time"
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

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
