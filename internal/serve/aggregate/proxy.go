package aggregate

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/serve/rest"
)

// maxWaiting bounds the requests that one extension server has yet to answer, so
// that a slow one cannot take all the seats of the server's own limits.
const maxWaiting = 100

var errRedirect = errors.New("the backend attempted to redirect this request, which is not permitted")

// A relay is one request on its way to an extension server.
type relay struct {
	*Layer
	w        http.ResponseWriter
	exchange *front.Exchange
	base     *url.URL
	answered func() // gives up the request's place among those waiting
}

func (l *Layer) proxy(w http.ResponseWriter, r *http.Request, x *front.Exchange, s *service) {
	if s.verdict.status == "False" {
		http.Error(w, "service unavailable", http.StatusServiceUnavailable)
		return
	}
	b := l.backend(s.name)
	re := &relay{Layer: l, w: w, exchange: x, answered: sync.OnceFunc(func() { b.waiting.Add(-1) })}
	defer re.answered()
	switch {
	case b.waiting.Add(1) > maxWaiting:
		re.refuse(apierrors.NewTooManyRequests("Too many requests, please try again later.", 1))
	case hasDotSegment(x.Path):
		re.refuse(apierrors.NewBadRequest(`the path has a segment "." or ".."`))
	case !fitsHeaders(x.User):
		re.refuse(status.New(http.StatusForbidden, metav1.StatusReasonForbidden, "the user's name, UID or groups cannot be passed on to an extension server"))
	default:
		re.run(r, s)
	}
}

// hasDotSegment reports whether a path has "." or "..", by which another server could reach what was not authorized.
func hasDotSegment(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(segment string) bool { return segment == "." || segment == ".." })
}

func (re *relay) run(r *http.Request, s *service) {
	transport, base, err := re.Callouts.Transport(r.Context(), s.endpoint, re.Certificate)
	if err != nil {
		re.fail(nil, r, err)
		return
	}
	re.base = base
	if re.exchange.LongRunning {
		defer cutOffAfter(r.Context(), re.w)()
	}
	proxy := httputil.ReverseProxy{
		Transport: transport, Rewrite: re.rewrite, ModifyResponse: re.receive, ErrorHandler: re.fail,
		ErrorLog: slog.NewLogLogger(re.Logger.Handler(), slog.LevelDebug),
	}
	proxy.ServeHTTP(re.w, r)
}

// cutOffAfter keeps a client that has stopped reading from holding a request whose context has ended.
func cutOffAfter(ctx context.Context, w http.ResponseWriter) (release func()) {
	cutoff, started := rest.NewCutoff(http.NewResponseController(w)), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		cutoff.After(time.Second)
		close(started)
	})
	return func() {
		if !stop() {
			<-started
		}
		cutoff.Release()
	}
}

func (re *relay) rewrite(p *httputil.ProxyRequest) {
	out := p.Out
	out.Host, out.URL = "", &url.URL{Scheme: re.base.Scheme, Host: re.base.Host, Path: out.URL.Path, RawQuery: out.URL.RawQuery}
	if strings.HasPrefix(out.URL.Path, openAPIPrefix) {
		out.URL.RawQuery = "" // the hash is this server's own
	}
	setIdentity(out.Header, re.exchange.User)
	out.Header["X-Forwarded-For"] = p.In.Header["X-Forwarded-For"]
	p.SetXForwarded()
	if id := re.w.Header().Get("Audit-Id"); id != "" {
		out.Header.Set("Audit-Id", id)
	}
}

func (re *relay) receive(response *http.Response) error {
	if response.StatusCode/100 == 3 && response.Header.Get("Location") != "" {
		return errRedirect // the client would follow it, with its credentials
	}
	if re.exchange.LongRunning {
		re.answered()
	}
	if response.StatusCode == http.StatusSwitchingProtocols {
		re.exchange.Code = response.StatusCode // it is written to the bare connection
	}
	for name := range response.Header {
		delete(re.w.Header(), name)
	}
	return nil
}

func (re *relay) fail(_ http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, errRedirect):
		re.refuse(status.New(http.StatusBadGateway, metav1.StatusReasonUnknown, err.Error()))
	case errors.Is(r.Context().Err(), context.DeadlineExceeded):
		re.refuse(apierrors.NewTimeoutError("request did not complete within the allotted timeout", 0))
	default:
		re.refuse(apierrors.NewServiceUnavailable("error trying to reach service: " + err.Error()))
	}
}

func (re *relay) refuse(err error) {
	re.exchange.Outcome.Err = err
	status.Write(re.w, err)
}
