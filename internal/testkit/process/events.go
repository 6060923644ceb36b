package process

import (
	"io"
	"net/http"
	"path"
	"strings"
)

// An eventLoser answers the Events of a dead life in the one way that client-go's recorders accept in silence.
// To any other failure they print the whole Event to standard error, and try again.
type eventLoser struct {
	next http.RoundTripper
	life *life
}

func (t eventLoser) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(r)
	if err == nil || t.life.ctx.Err() == nil || !writesEvent(r) {
		return response, err
	}
	const status = `{"apiVersion":"v1","kind":"Status","status":"Failure","code":409,"reason":"AlreadyExists","message":"the program has been killed"}`
	return &http.Response{
		Request: r, StatusCode: http.StatusConflict,
		Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(status)),
	}, nil
}

func writesEvent(r *http.Request) bool {
	return r.Method == http.MethodPost && path.Base(r.URL.Path) == "events" ||
		r.Method == http.MethodPatch && path.Base(path.Dir(r.URL.Path)) == "events"
}
