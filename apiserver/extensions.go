package apiserver

import (
	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/plugins/policy"
	"github.com/coracle-k8s/coracle/internal/plugins/webhook"
)

// extensionKinds are those through which users extend the server.
func (s *Server) extensionKinds() []kind.Kind {
	return append(append(webhook.Kinds(), policy.Kinds()...), s.definitions.Kind())
}

// extensionPlugins put the admission webhooks and policies in force.
func (s *Server) extensionPlugins() []admission.Named {
	webhooks := webhook.Plugins(webhook.Options{
		OnRejection: s.metrics.Rejected,
		Store:       s.store, Registry: s.engine.Registry, Callouts: s.outbound.Client, Logger: s.config.Logger,
		MutatingCredentials: s.outbound.credentialsFor(true), ValidatingCredentials: s.outbound.credentialsFor(false),
	})
	return append(webhooks, policy.Plugin(s.store, s.engine.Registry))
}
