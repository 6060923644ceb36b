// Package front is what every request passes before it is routed:
//
//	parse path → authenticate → impersonate → strip credentials → middleware → classify → authorize → take a seat
package front

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/fairness"
	"github.com/coracle-k8s/coracle/internal/serve/health"
	"github.com/coracle-k8s/coracle/internal/serve/rest"
)

// An Exchange is what is known of one request. It travels in the request's context.
type Exchange struct {
	rest.Request
	// RealUser presented the credential. Request.User differs under impersonation.
	RealUser auth.User
	Decision auth.Decision
	Outcome  rest.Outcome
	// LongRunning says that the request has no timeout, and counts as a watch.
	LongRunning bool
	Progress

	recorder recorder
	seat     fairness.Seat
	limited  deadlineContext // the context of a request that has a timeout
}

type exchangeKey struct{}

// ExchangeOf returns nil for a request that has not passed a Front.
func ExchangeOf(r *http.Request) *Exchange {
	x, _ := r.Context().Value(exchangeKey{}).(*Exchange)
	return x
}

// Options are the parts of a Front. Errors are API errors.
type Options struct {
	Authenticate func(r *http.Request, what *auth.Request) (real, acting auth.User, err error)
	Authorize    func(ctx context.Context, r *auth.Request) (auth.Decision, error)
	// OnUnauthorized, if not nil, is told of each request that gets 401.
	OnUnauthorized func(r *http.Request, cause error)
	// Strip returns the headers that may be seen once the user is known.
	Strip func(http.Header) http.Header
	// Streams reports whether a request other than a watch may last for as long as its client likes.
	Streams func(x *Exchange) bool
	// Middleware, if not nil, wraps all that follows authentication.
	Middleware func(next http.Handler) http.Handler
	Router     http.Handler
	// Fairness gives out the seats.
	Fairness  *fairness.Gate
	Limits    Limits
	Observers []Observer
	Logger    *slog.Logger
}

// A Front is a server's outermost handler.
type Front struct {
	Options
	authenticated http.Handler
	streams       atomic.Int64 // counts the long-running requests
}

// New returns a Front.
func New(o Options) *Front {
	o.Limits.complete()
	f := &Front{Options: o}
	f.authenticated = http.HandlerFunc(f.admit)
	if o.Middleware != nil {
		f.authenticated = o.Middleware(f.authenticated)
	}
	return f
}

func (f *Front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &Exchange{Request: rest.Parse(r.Method, r.URL), Progress: Progress{HTTP: r, Began: time.Now(), Header: w.Header()}}
	x.recorder = recorder{ResponseWriter: w, exchange: x, front: f, checked: x.Began}
	w = &x.recorder
	defer f.finish(w, x)
	w.Header()["Cache-Control"] = []string{"no-cache, private"}
	ctx := context.WithValue(r.Context(), exchangeKey{}, x)
	x.LongRunning = x.Verb == "watch" || f.Streams(x)
	if x.LongRunning {
		var release func()
		ctx, release = untilDrain(ctx)
		defer release()
		if x.Verb == "watch" && wantsWebSocket(r) {
			socket := &socketWriter{ResponseWriter: x.recorder.ResponseWriter}
			ctx, socket.cancel = context.WithCancel(ctx)
			socket.request = r.WithContext(ctx)
			socket.request.Header, x.recorder.ResponseWriter = f.Strip(r.Header), socket
			defer socket.close()
		}
	} else {
		timeout, err := f.timeout(x)
		if err != nil {
			x.refuse(w, r, err)
			return
		}
		x.limited.Context, x.limited.deadline = ctx, x.Began.Add(timeout)
		ctx = &x.limited
		defer x.limited.cancel()
		x.recorder.cutoff = rest.NewCutoff(http.NewResponseController(w))
		x.recorder.cutoff.After(timeout + time.Second) // leaves time to say that the time is up
		defer x.recorder.cutoff.Release()
	}
	defer x.recorder.letGo()
	if err := f.serve(w, r.WithContext(ctx), x); err != nil {
		x.refuse(w, r, err)
	}
}

func (f *Front) serve(w http.ResponseWriter, r *http.Request, x *Exchange) (err error) {
	x.RealUser, x.User, err = f.Authenticate(r, &x.Request.Request)
	r.Header = f.Strip(r.Header) // r is a copy, so x.HTTP keeps the originals
	if err != nil {
		f.Logger.Debug("a request was not authenticated", "error", err.Error())
		if f.OnUnauthorized != nil && apierrors.IsUnauthorized(err) {
			f.OnUnauthorized(r, err)
		}
		return err
	}
	x.Authenticated = true
	for _, o := range f.Observers {
		o.Received(x)
	}
	f.authenticated.ServeHTTP(w, r)
	return nil
}

// admit routes a request if it is authorized and finds a seat. In that order, a client without rights cannot keep others out.
func (f *Front) admit(w http.ResponseWriter, r *http.Request) {
	x := ExchangeOf(r)
	if x == nil {
		status.Write(w, apierrors.NewInternalError(errors.New("a middleware dropped the request's context")))
		return
	}
	var flow fairness.Flow
	if !x.LongRunning || x.Verb == "watch" {
		flow = f.Fairness.Classify(&x.Request.Request)
		flow.SetHeaders(w.Header(), r.ProtoMajor)
	}
	decision, err := f.Authorize(r.Context(), &x.Request.Request)
	x.Decision, x.Decided = decision, true
	if err != nil {
		x.refuse(w, r, err)
		return
	}
	if x.LongRunning {
		defer f.streams.Add(-1)
		if open := f.streams.Add(1); f.Limits.Watches >= 0 && open > int64(f.Limits.Watches) || drained(r.Context()) {
			x.refuse(w, r, fairness.TooManyRequests())
			return
		}
		liftDeadlines(w, r)
	}
	if !health.Serves(x.Path) { // a busy server must not be taken for a dead one
		if x.seat, err = f.Fairness.Enter(r.Context(), flow, f.Limits.RequestTimeout); err != nil {
			x.refuse(w, r, err)
			return
		}
		defer x.seat.Leave()
	}
	f.Router.ServeHTTP(w, r)
}

// checkAgain returns an error if the request would be refused if it came now.
func (f *Front) checkAgain(x *Exchange) (err error) {
	ctx := context.WithValue(x.HTTP.Context(), exchangeKey{}, x)
	asked := x.Request.Request
	if _, asked.User, err = f.Authenticate(x.HTTP.WithContext(ctx), &asked); err == nil {
		_, err = f.Authorize(ctx, &asked)
	}
	return err
}

// refuse answers with an error's Status, unless the error has an answer of its own.
func (x *Exchange) refuse(w http.ResponseWriter, r *http.Request, err error) {
	x.Outcome.Err = err
	if own := http.Handler(nil); errors.As(err, &own) {
		own.ServeHTTP(w, r)
	} else {
		status.Write(w, err)
	}
}

func (f *Front) timeout(x *Exchange) (time.Duration, error) {
	text := x.Query.Get("timeout")
	if text == "" {
		return f.Limits.RequestTimeout, nil
	}
	asked, err := time.ParseDuration(text)
	if err != nil {
		return 0, apierrors.NewBadRequest(fmt.Sprintf("invalid timeout specified in the request URL - %v", err))
	}
	if asked <= 0 {
		return f.Limits.RequestTimeout, nil
	}
	return min(asked, f.Limits.RequestTimeout), nil
}

// finish turns a panic, which would be a plugin's or a fault of the server's own, into a 500, and tells the observers.
func (f *Front) finish(w http.ResponseWriter, x *Exchange) {
	cause := recover()
	if x.Panicked = cause != nil && cause != any(http.ErrAbortHandler); x.Panicked {
		f.Logger.Error("a request panicked", "verb", x.Verb, "path", x.Path, "panic", cause, "stack", string(debug.Stack()))
		if x.Code == 0 {
			x.refuse(w, x.HTTP, apierrors.NewInternalError(fmt.Errorf("panic: %v", cause)))
			cause = nil
		}
	}
	if r := x.HTTP; r.ProtoMajor == 1 && r.ContentLength != 0 && x.Outcome.Body == nil && x.recorder.release == nil {
		// net/http reads the rest of the body after the handler, and would wait for it for ever.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(10 * time.Second))
	}
	x.Code = cmp.Or(x.Code, http.StatusOK)
	for _, o := range f.Observers {
		o.Finished(x)
	}
	if cause != nil {
		panic(http.ErrAbortHandler) // the client must not take a part of a reply for the whole
	}
}
