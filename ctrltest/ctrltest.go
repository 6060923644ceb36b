// Package ctrltest runs a controller-runtime manager as a process of an [apiservertest.Env].
//
//	env := apiservertest.Start(t, apiservertest.Manifests("config"))
//	ctrltest.Run(env, controller.Setup, ctrltest.Account("shop-system", "shop-controller-manager"))
//
// It is a module of its own, so that Coracle itself does not depend on controller-runtime.
package ctrltest

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

// Run starts a manager with the controllers and webhooks that setup adds, and returns when the controllers
// have filled their caches and are at work. Each restart makes a new manager and calls setup again, so
// setup should make anew whatever the real program keeps in memory.
//
// The manager opens no port. Its webhooks answer the server's calls while it lives, and its log is the process's.
// An error from setup or from the manager fails the test, and so does a panic in a reconciler.
func Run(env *apiservertest.Env, setup func(manager.Manager) error, options ...Option) *apiservertest.Process {
	s := settings{name: "operator", namespace: "default"}
	for _, o := range options {
		if o.apply != nil {
			o.apply(&s)
		}
	}
	return env.Run(apiservertest.Program{Name: s.name, User: s.user, Main: func(ctx context.Context, host apiservertest.Host) error {
		return s.main(ctx, host, setup)
	}})
}

// main is one life of the process.
func (s *settings) main(ctx context.Context, host apiservertest.Host, setup func(manager.Manager) error) error {
	progress := newProgress(host.Ready)
	logger := logr.FromSlogHandler(logWatcher{host.Logger.Handler(), progress})
	ctx = logr.NewContext(ctx, logger)

	mgr, err := s.newManager(ctx, host, progress)
	if err != nil {
		return fmt.Errorf("making the manager: %w", err)
	}
	if err := errors.Join(setup(countingManager{mgr}), mgr.Add(progress)); err != nil {
		return fmt.Errorf("setting up the manager: %w", err)
	}
	return mgr.Start(ctx)
}

func (s *settings) newManager(ctx context.Context, host apiservertest.Host, progress *progress) (manager.Manager, error) {
	logger := logr.FromContextOrDiscard(ctx)
	o := manager.Options{
		Logger:        logger,
		BaseContext:   func() context.Context { return context.WithoutCancel(ctx) },
		Metrics:       metrics.Options{BindAddress: "0"},
		WebhookServer: webhookServer{webhook.NewServer(webhook.Options{Port: -1, WebhookMux: host.Webhooks}), logger},
		// Each test and each restart has a controller of the same name.
		Controller:              config.Controller{SkipNameValidation: new(true)},
		NewCache:                cache.New,
		LeaderElectionNamespace: s.namespace,
	}
	for _, change := range s.configure {
		change(&o)
	}
	if newCache := o.NewCache; newCache != nil {
		o.NewCache = func(config *rest.Config, options cache.Options) (cache.Cache, error) {
			c, err := newCache(config, options)
			return processCache{c, ctx}, err
		}
	}
	if o.LeaderElection && o.LeaderElectionResourceLockInterface == nil {
		return newCandidate(host.Config, o, s.name, progress.ready)
	}
	return manager.New(host.Config, o)
}

// A processCache is the cache of one life of a process.
type processCache struct {
	cache.Cache
	life context.Context
}

// GetInformer logs why there is none, which controller-runtime tells only its global logger.
func (c processCache) GetInformer(ctx context.Context, obj client.Object, options ...cache.InformerGetOption) (cache.Informer, error) {
	informer, err := c.Cache.GetInformer(ctx, obj, options...)
	if err != nil {
		logr.FromContextOrDiscard(c.life).Error(err, "Cannot watch", "type", fmt.Sprintf("%T", obj))
	}
	return informer, err
}

// WaitForCacheSync returns true once the process is killed. Otherwise a manager that is starting would wait in a busy loop for ever.
func (c processCache) WaitForCacheSync(ctx context.Context) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	return c.Cache.WaitForCacheSync(ctx) || c.life.Err() != nil
}

// A webhookServer gives admission webhooks the process's logger in place of the global one.
type webhookServer struct {
	webhook.Server
	logger logr.Logger
}

func (s webhookServer) Register(path string, hook http.Handler) {
	if w, ok := hook.(*admission.Webhook); ok {
		construct := w.LogConstructor
		if construct == nil {
			construct = admission.DefaultLogConstructor
		}
		w.LogConstructor = func(_ logr.Logger, request *admission.Request) logr.Logger {
			return construct(s.logger, request)
		}
	}
	s.Server.Register(path, hook)
}
