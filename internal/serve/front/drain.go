package front

import (
	"context"
	"net/http"
	"time"
)

type drainKey struct{}

// WithDrain returns a context for requests, of which the long-running ones end when draining does.
func WithDrain(base, draining context.Context) context.Context {
	return context.WithValue(base, drainKey{}, draining)
}

// drained reports whether the long-running requests with this context have been told to end.
func drained(ctx context.Context) bool {
	draining, ok := ctx.Value(drainKey{}).(context.Context)
	return ok && draining.Err() != nil
}

// untilDrain returns the context of a long-running request, and what releases it.
func untilDrain(ctx context.Context) (context.Context, func()) {
	draining, ok := ctx.Value(drainKey{}).(context.Context)
	if !ok {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(draining, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}

// liftDeadlines frees a long-running request from the timeouts of a program's own HTTP server.
func liftDeadlines(w http.ResponseWriter, r *http.Request) {
	if server, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok && (server.ReadTimeout > 0 || server.WriteTimeout > 0) {
		control := http.NewResponseController(w)
		_, _ = control.SetReadDeadline(time.Time{}), control.SetWriteDeadline(time.Time{}) // not every writer has deadlines
	}
}
