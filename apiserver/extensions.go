package apiserver

import (
	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// extensionKinds are those through which users extend the server.
func (s *Server) extensionKinds() []kind.Kind { return []kind.Kind{s.definitions.Kind()} }

// extensionPlugins put the admission webhooks and policies in force.
func (s *Server) extensionPlugins() []admission.Named { return nil }
