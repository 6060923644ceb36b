package apiserver

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	clientrest "k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/base/stack"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/cork"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/serve/memnet"
	"github.com/coracle-k8s/coracle/internal/serve/migrate"
	"github.com/coracle-k8s/coracle/internal/serve/reconnect"
	"github.com/coracle-k8s/coracle/internal/serve/rest"
	"github.com/coracle-k8s/coracle/internal/state/backup"
)

const (
	// maxStreams is how many requests one HTTP/2 connection carries at once, and streamWindow how much of each body is read ahead.
	maxStreams, streamWindow = 250, 256 << 10
	headerTimeout            = 32 * time.Second
	idleTimeout              = 90 * time.Second
	// drainTimeout is how long requests in flight may take once Serve is told to stop.
	drainTimeout = 10 * time.Second
)

var errClosed = errors.New("apiserver: the server is closed")

// ServeHTTP serves one request, for a program that has an HTTP server of its own. Watches and
// other streams are exempt from that server's timeouts. To let its Shutdown return, see [Server.Drain].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.work.begin() {
		status.Write(w, apierrors.NewServiceUnavailable("the server is closed"))
		return
	}
	defer s.work.end()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	s.handler.ServeHTTP(w, r.WithContext(front.WithDrain(ctx, s.draining)))
}

// Drain makes /readyz fail, ends the watches and other streams of the network's clients, and answers new ones with 429.
// Other requests, and the clients of [Server.RESTConfig], are served until Close. It does not wait. Give it to
// RegisterOnShutdown of an [http.Server] that has this server as a handler.
func (s *Server) Drain() { s.drain() }

// Serve serves TLS on a listener, which it closes. When ctx ends it lets requests
// finish, ends watches and returns nil. When the server is closed, it returns nil at once.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	config, err := s.tlsConfig()
	if err == nil && !s.work.begin() {
		err = errClosed
	}
	if err != nil {
		_ = listener.Close() // the first error is the cause
		return err
	}
	defer s.work.end()
	return s.serve(ctx, listener, config)
}

func (s *Server) tlsConfig() (*tls.Config, error) {
	config := s.config.TLS.Clone()
	if config == nil {
		config = &tls.Config{}
	}
	if len(config.Certificates) == 0 && config.GetCertificate == nil && config.GetConfigForClient == nil {
		certificate, err := pki.SelfSigned()
		if err != nil {
			return nil, fmt.Errorf("apiserver: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	s.completeTLS(config)
	if choose := config.GetConfigForClient; choose != nil {
		config.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			chosen, err := choose(hello)
			if chosen == nil || err != nil {
				return nil, err
			}
			chosen = chosen.Clone()
			s.completeTLS(chosen)
			// By the time of a handshake, net/http has added the protocols that it speaks to config.
			chosen.NextProtos = slices.Concat(chosen.NextProtos, config.NextProtos)
			return chosen, nil
		}
	}
	return config, nil
}

// completeTLS sets what the server needs of every configuration that a handshake may use.
func (s *Server) completeTLS(config *tls.Config) {
	config.DynamicRecordSizingDisabled = true // small records suit a browser, and cost a system call each
	s.authn.configureTLS(config)
}

// serve is the same for the network and for memory, where config is nil.
func (s *Server) serve(ctx context.Context, listener net.Listener, config *tls.Config) error {
	base, until := s.ctx, s.draining
	if config == nil {
		base, until = context.WithValue(s.ctx, inProcessKey{}, s), s.ctx
	}
	draining, drain := context.WithCancel(until)
	defer drain()
	var connections sync.WaitGroup
	server := &http.Server{
		TLSConfig: config,
		Handler: &withRoom{reconnect.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !s.work.begin() {
				panic(http.ErrAbortHandler)
			}
			defer s.work.end()
			s.handler.ServeHTTP(cork.Writer(w, r), r)
		}))},
		BaseContext: func(net.Listener) context.Context { return front.WithDrain(base, draining) },
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			return authn.WithConnection(reconnect.ConnContext(cork.ConnContext(ctx, c)))
		},
		ConnState: func(c net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				connections.Add(1)
			case http.StateActive:
				cork.LimitStalls(c)
			case http.StateClosed, http.StateHijacked:
				connections.Done()
			}
		},
		ErrorLog: slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelDebug),
	}
	done := make(chan error, 1)
	go func() {
		if config == nil {
			done <- server.Serve(listener)
			return
		}
		server.ReadHeaderTimeout, server.IdleTimeout = headerTimeout, idleTimeout
		server.HTTP2 = &http.HTTP2Config{
			MaxConcurrentStreams: maxStreams,
			// The unread bodies of requests that wait for a seat must leave room for those of the others.
			MaxReceiveBufferPerStream: streamWindow, MaxReceiveBufferPerConnection: maxStreams * streamWindow,
		}
		done <- server.ServeTLS(cork.Listener(listener), "", "")
	}()

	var err error
	select {
	case err = <-done:
		err, done = fmt.Errorf("apiserver: %w", err), nil
	case <-s.ctx.Done():
	case <-ctx.Done():
		if delay := s.config.Limits.ShutdownDelay; delay > 0 {
			s.stopping.Add(1)
			defer s.stopping.Add(-1)
			s.sleep(delay) // for a load balancer to see /readyz fail
		}
		drain()
		limited, cancel := context.WithTimeout(s.ctx, drainTimeout)
		_ = server.Shutdown(limited) // what has not finished by then is cut
		cancel()
	}
	_, _ = server.Close(), listener.Close() // either may be closed already
	if done != nil {
		<-done
	}
	connections.Wait()
	return err
}

// withRoom grows the stack for a handler. It is the outermost one, because growing costs as much as the stack has frames.
type withRoom struct{ next http.Handler }

func (h *withRoom) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		stack.GrowForRead()
	} else {
		stack.GrowForWrite()
	}
	h.next.ServeHTTP(w, r)
}

// streams reports whether a request other than a watch is exempt from the request timeout.
func (s *Server) streams(x *front.Exchange) bool {
	return x.Path == backup.Path || x.Path == migrate.Path || strings.HasPrefix(x.Path, "/debug/pprof/") || rest.Connects(s.engine, &x.Request) ||
		s.aggregator.Streams(x) || s.upgradesOwnPath(x)
}

// upgradesOwnPath reports whether a request asks a handler in the Config's Paths for another protocol.
func (s *Server) upgradesOwnPath(x *front.Exchange) bool {
	if x.HTTP.Header["Upgrade"] == nil {
		return false
	}
	for root := range s.config.Paths {
		if strings.HasPrefix(x.Path+"/", root+"/") {
			return true
		}
	}
	return false
}

// sleep returns early if the server is closed.
func (s *Server) sleep(d time.Duration) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-s.ctx.Done():
	}
}

// localAccess is the way in for clients in the same process.
type localAccess struct {
	listener *memnet.Listener
	admin    string // a bearer token
}

func (s *Server) listenLocally() *localAccess {
	local := &localAccess{memnet.Listen(), s.authn.chain.Issued.Issue(auth.User{Name: "admin", Groups: []string{"system:masters"}})}
	if !s.work.run(func() { _ = s.serve(context.Background(), local.listener, nil) }) { // only Close ends it
		_ = local.listener.Close()
	}
	return local
}

// RESTConfig returns the configuration of a client in this process, for client-go or
// controller-runtime, as an administrator in system:masters. It uses no socket and has
// no rate limit. Its BearerToken is also good over TLS, for as long as the server runs.
func (s *Server) RESTConfig() *clientrest.Config { return s.restConfig(s.local().admin) }

// RESTConfigFor is [Server.RESTConfig] for any user, who may do only what the authorizers allow.
func (s *Server) RESTConfigFor(user auth.User) *clientrest.Config {
	return s.restConfig(s.authn.chain.Issued.Issue(user))
}

func (s *Server) restConfig(token string) *clientrest.Config {
	return &clientrest.Config{
		Host: "http://coracle.invalid", BearerToken: token, QPS: -1, DisableCompression: true,
		Dial: s.local().listener.Dial,
		// Without a Proxy of its own, client-go would keep the transport, and with it the server, for ever.
		Proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
	}
}
