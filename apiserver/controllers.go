package apiserver

import (
	"context"

	"github.com/coracle-k8s/coracle/admission"
)

// lifecycleControllers are those that Config.Controllers can switch off, by name.
func (s *Server) lifecycleControllers() map[string]controller { return nil }

// essentialControllers do what the reference's own process does, and always run.
func (s *Server) essentialControllers() []controller {
	return []controller{func(ctx context.Context) { s.definitions.Run(ctx, s.engine.DirectClient()) }}
}

// lifecyclePlugins are the admission plugins about namespaces and owners.
func (s *Server) lifecyclePlugins() []admission.Named { return nil }
