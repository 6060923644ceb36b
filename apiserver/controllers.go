package apiserver

import (
	"context"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/controllers/gc"
	"github.com/coracle-k8s/coracle/internal/controllers/lifecycle"
	"github.com/coracle-k8s/coracle/internal/engine/control"
)

func (s *Server) controlEnv() control.Env {
	return control.Env{Store: s.store, Registry: s.engine.Registry, Client: s.client(), Logger: s.config.Logger}
}

// lifecycleControllers are those that Config.Controllers can switch off, by kube-controller-manager's names for them.
func (s *Server) lifecycleControllers() map[string]controller {
	env := s.controlEnv()
	return map[string]controller{
		"garbagecollector": func(ctx context.Context) { gc.Run(ctx, env) },
		"namespace":        func(ctx context.Context) { lifecycle.DeleteNamespaces(ctx, env) },
		"serviceaccount":   func(ctx context.Context) { lifecycle.KeepDefaultAccounts(ctx, env) },
	}
}

// essentialControllers do what the reference's own process does, and always run.
func (s *Server) essentialControllers() []controller {
	all := []controller{func(ctx context.Context) { s.definitions.Run(ctx, s.engine.DirectClient()) }}
	env := s.controlEnv()
	for _, k := range env.Registry.Static() {
		if k.TTL > 0 && k.StoredAs == "" {
			stored := env.Registry.Find(s.store.Snapshot(), k.Group, k.Plural).Stored
			all = append(all, func(ctx context.Context) { lifecycle.Expire(ctx, env, stored, k.TTL) })
		}
	}
	return all
}

// lifecyclePlugins are the admission plugins about namespaces and owners.
func (s *Server) lifecyclePlugins() []admission.Named {
	return lifecycle.Plugins(s.store, s.engine.Registry)
}
