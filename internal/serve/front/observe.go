package front

import (
	"net/http"
	"time"
)

// An Observer follows requests. Its methods are called by the request's goroutine.
type Observer interface {
	// Received follows authentication, unless that failed.
	Received(x *Exchange)
	// Started is called when the headers of a long-running request's reply are sent.
	Started(x *Exchange)
	// Finished is called for every request.
	Finished(x *Exchange)
}

// Progress is how far a request has come.
type Progress struct {
	HTTP  *http.Request
	Began time.Time
	// Header is the reply's.
	Header http.Header
	// Code is that of the reply, and zero until its headers are sent.
	Code int
	// Authenticated and Decided say that the User and the Decision are set.
	Authenticated, Decided bool
	// Streaming says that the observers have been told that it Started.
	Streaming bool
	Panicked  bool
}

// A recorder notes a reply's status code.
type recorder struct {
	http.ResponseWriter
	exchange  *Exchange
	observers []Observer
}

func (r *recorder) WriteHeader(code int) {
	if x := r.exchange; x.Code == 0 {
		if x.Code = code; x.LongRunning() && code < http.StatusBadRequest {
			x.Streaming = true
			for _, o := range r.observers {
				o.Started(x)
			}
		}
	}
	r.ResponseWriter.WriteHeader(code)
}

func (r *recorder) Write(data []byte) (int, error) {
	if r.exchange.Code == 0 {
		r.WriteHeader(http.StatusOK)
	}
	return r.ResponseWriter.Write(data)
}

// Flush is for middleware that asks for an http.Flusher.
func (r *recorder) Flush() { _ = r.FlushError() } // the next write fails too

func (r *recorder) FlushError() error { return http.NewResponseController(r.ResponseWriter).Flush() }

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
