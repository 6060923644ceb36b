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
	// HTTP is the request as it came, with its credentials.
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
