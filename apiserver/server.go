package apiserver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/aggregate"
	"github.com/coracle-k8s/coracle/internal/serve/fairness"
	"github.com/coracle-k8s/coracle/internal/serve/metrics"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Server is a running API server. It is an [http.Handler].
type Server struct {
	config     Config
	store      *store.Store
	engine     *engine.Engine
	authn      *authentication
	authz      *authorization
	callouts   *callout.Client
	aggregator *aggregate.Layer
	fairness   *fairness.Gate
	metrics    *metrics.Metrics
	handler    http.Handler
	closers    []func()
	madeUp     []netip.Prefix // addresses that are never dialled

	// ctx ends when Close is called.
	ctx    context.Context
	cancel context.CancelFunc
	// draining ends when Drain or Close is called.
	draining context.Context
	drain    context.CancelFunc
	// work counts what Close waits for.
	work activity
	// stopping counts the calls of Serve that are making /readyz fail.
	stopping atomic.Int32

	local    func() *localAccess
	shutdown func() error
}

// New starts a server. It opens no socket: see [Server.RESTConfig] and [Server.Serve].
func New(config Config) (*Server, error) { return newServer(config, false) }

// newServer is New, or for a rehearsal the start of a fork on which Apply tries its objects.
func newServer(config Config, rehearsal bool) (*Server, error) {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	config.Logger = status.RedactingLogger(config.Logger)
	s := &Server{config: config}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.draining, s.drain = context.WithCancel(s.ctx)
	s.local, s.shutdown = sync.OnceValue(s.listenLocally), sync.OnceValue(s.close)
	if err := s.open(rehearsal); err != nil {
		_ = s.Close() // the first error is the cause
		return nil, fmt.Errorf("apiserver: %w", err)
	}
	return s, nil
}

func (s *Server) open(rehearsal bool) error {
	if err := s.openStore(); err != nil {
		return err
	}
	emulated, err := s.config.release()
	s.engine = engine.New(s.store, emulated, newSource(s.config.Snapshot), s.config.Logger)
	if err != nil {
		return fmt.Errorf("EmulatedVersion: %w", err)
	}
	s.engine.Rehearsal = rehearsal
	whole, err := s.assemble()
	if err != nil {
		return err
	}
	s.closers, s.madeUp = whole.Closers, whole.MadeUp
	return s.start(whole)
}

func (s *Server) openStore() (err error) {
	backend, options := s.config.Storage, store.Options{Cipher: s.config.Encryption, Logger: s.config.Logger}
	switch {
	case s.config.Snapshot != nil && backend != nil:
		return errors.Join(errors.New("the Config has both Storage and Snapshot"), backend.Close())
	case s.config.Snapshot != nil && s.config.Snapshot.state == nil:
		return errors.New("the Config's Snapshot does not come from Server.Snapshot")
	case s.config.Snapshot != nil:
		s.store = store.Fork(s.config.Snapshot.state, options)
		return nil
	case backend == nil:
		backend = storage.NewMemory()
	}
	s.store, err = store.Open(s.ctx, backend, options)
	return err
}

// Close ends watches, listeners and controllers, closes the storage, and
// returns when every goroutine of the server has. It may be called again.
func (s *Server) Close() error { return s.shutdown() }

func (s *Server) close() error {
	s.cancel()
	s.work.finish()
	if s.store == nil {
		return nil
	}
	s.engine.Wait()
	for _, closePart := range s.closers {
		closePart()
	}
	if err := s.store.Close(); err != nil {
		return fmt.Errorf("apiserver: %w", err)
	}
	return nil
}
