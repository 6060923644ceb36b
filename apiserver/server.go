package apiserver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/kinds/core"
	"github.com/coracle-k8s/coracle/internal/kinds/crd"
	"github.com/coracle-k8s/coracle/internal/plugins/quota"
	"github.com/coracle-k8s/coracle/internal/serve/aggregate"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/serve/metrics"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Server is a running API server. It is an [http.Handler].
type Server struct {
	config      Config
	store       *store.Store
	engine      *engine.Engine
	gate        *gate
	definitions *crd.Definitions
	outbound    *outbound
	aggregator  *aggregate.Layer
	quotas      *quota.Keeper
	metrics     *metrics.Metrics
	handler     http.Handler

	// ctx ends when Close is called. Work counts what Close waits for.
	ctx      context.Context
	cancel   context.CancelFunc
	work     activity
	stopping atomic.Int32 // how many calls of Serve and Close are making /readyz fail

	local    func() *localAccess
	shutdown func() error
}

// New starts a server. It opens no socket: see [Server.RESTConfig] and [Server.Serve].
func New(config Config) (*Server, error) {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	config.Logger = status.RedactingLogger(config.Logger)
	s := &Server{config: config, engine: &engine.Engine{}}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.local, s.shutdown = sync.OnceValue(s.listenLocally), sync.OnceValue(s.close)
	for _, step := range []func() error{s.openStore, s.assemble, s.seed, s.startControllers} {
		if err := step(); err != nil {
			_ = s.Close() // the first error is the cause
			return nil, fmt.Errorf("apiserver: %w", err)
		}
	}
	return s, nil
}

func (s *Server) openStore() (err error) {
	backend, options := s.config.Storage, store.Options{Logger: s.config.Logger}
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

// assemble joins the layers. The engine is filled in last, as nearly every part needs its client.
func (s *Server) assemble() (err error) {
	c, e := &s.config, s.engine
	if err := checkPaths(c.Paths); err != nil {
		return err
	}
	s.metrics = &metrics.Metrics{Store: s.store}
	if s.gate, err = newGate(c.Access, s.store, e.Client()); err != nil {
		return err
	}
	if s.outbound, err = newOutbound(s.outboundConfig(), s.store); err != nil {
		return err
	}
	s.definitions = newDefinitions(c.Definitions, s.store, s.outbound, s.declares, c.Logger)
	e.Store, e.Authorizer = s.store, auth.AuthorizerFunc(s.decide)
	e.Refusal = func(ctx context.Context, r *auth.Request) error {
		_, err := s.authorize(ctx, r)
		return err
	}

	kinds := slices.Concat(s.gate.kinds(core.Kinds()), s.extensionKinds(), []kind.Kind{aggregate.Kind()}, c.Kinds)
	if e.Registry, err = registry.New(kinds, s.definitions, s.store.Snapshot().Revision(), c.Logger); err != nil {
		return err
	}
	s.aggregator = s.newAggregator()
	plugins := slices.Concat(s.lifecyclePlugins(), s.extensionPlugins())
	s.quotas = &quota.Keeper{Store: s.store, Registry: e.Registry, Direct: e.DirectClient(), Logger: c.Logger}
	plugins = append(plugins, admission.Named{Name: "ResourceQuota", Plugin: s.quotas})
	for i := range kinds {
		plugins = append(plugins, kinds[i].Plugins...)
	}
	if e.Admission, err = admit.New(c.Admission, plugins, c.EnablePlugins, c.DisablePlugins); err != nil {
		return err
	}
	observers, err := s.observers()
	if err != nil {
		return err
	}
	s.handler = front.New(front.Options{
		Observers:    observers,
		Authenticate: s.gate.authenticate, Streams: s.streams, Strip: s.gate.certificates.Strip, Authorize: s.authorize, Middleware: c.Middleware,
		Router: s.router(), Logger: c.Logger,
		Limits: front.Limits{Reads: c.Limits.Reads, Writes: c.Limits.Writes, Watches: c.Limits.Watches, RequestTimeout: c.Limits.RequestTimeout},
	})
	return nil
}

// declares reports whether a stored resource is that of a kind declared in Go.
func (s *Server) declares(stored string) bool {
	resource := s.engine.Registry.FindStored(s.store.Snapshot(), stored)
	return resource != nil && !resource.Custom
}

func (s *Server) client() admission.Client { return s.engine.Client() }

// authorize returns the 403 for a request that is not allowed.
func (s *Server) authorize(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	return s.observe(ctx, r, s.gate.authorize)
}

// decide is the bare decision, for plugins and kinds.
func (s *Server) decide(ctx context.Context, r *auth.Request) (auth.Decision, error) {
	return s.observe(ctx, r, s.gate.Authorize)
}

func (s *Server) observe(ctx context.Context, r *auth.Request, ask auth.AuthorizerFunc) (auth.Decision, error) {
	d, err := ask(ctx, r)
	if s.config.OnDecision != nil {
		s.config.OnDecision(r, d)
	}
	return d, err
}

// seed writes the objects that a server starts with, all at once so that they share a commit.
func (s *Server) seed() error {
	writes := []func() error{func() error { return s.gate.start(s.ctx) }, func() error { return s.gate.publish(s.ctx) }}
	snapshot := s.store.Snapshot()
	for _, k := range s.engine.Registry.Static() {
		for _, object := range k.Objects {
			key := storage.Key{
				Resource:  s.engine.Registry.Find(snapshot, k.Group, k.Plural).Stored,
				Namespace: jsonx.String(object, "metadata", "namespace"), Name: jsonx.String(object, "metadata", "name"),
			}
			if snapshot.Get(key) == nil {
				writes = append(writes, func() error { return s.engine.Seed(s.ctx, k, object) })
			}
		}
	}
	errs := make([]error, len(writes))
	var wg sync.WaitGroup
	for i, write := range writes {
		wg.Go(func() { errs[i] = write() })
	}
	wg.Wait()
	for _, err := range errs {
		if err != nil {
			return fmt.Errorf("writing the first objects: %w", err)
		}
	}
	return nil
}

// Close ends watches, listeners and controllers, closes the storage, and
// returns when every goroutine of the server has. It may be called again.
func (s *Server) Close() error { return s.shutdown() }

func (s *Server) close() error {
	s.stopping.Add(1)
	s.cancel()
	s.work.finish()
	if s.outbound != nil {
		s.outbound.close()
	}
	if s.gate != nil {
		s.gate.close()
	}
	if s.store == nil {
		return nil
	}
	if err := s.store.Close(); err != nil {
		return fmt.Errorf("apiserver: %w", err)
	}
	return nil
}

// An activity counts work in flight, and takes none once it is finishing.
type activity struct {
	mu        sync.RWMutex
	finishing bool // guarded by mu
	wg        sync.WaitGroup
}

// begin reports whether work may start. If so, end must follow.
func (a *activity) begin() bool {
	a.mu.RLock()
	defer a.mu.RUnlock()
	if !a.finishing {
		a.wg.Add(1)
	}
	return !a.finishing
}

func (a *activity) end() { a.wg.Done() }

// run starts a goroutine, unless it is too late.
func (a *activity) run(f func()) bool {
	if !a.begin() {
		return false
	}
	go func() {
		defer a.end()
		f()
	}()
	return true
}

func (a *activity) finish() {
	a.mu.Lock()
	a.finishing = true
	a.mu.Unlock()
	a.wg.Wait()
}
