package main

import (
	"github.com/coracle-k8s/coracle/apiserver/controllers"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// controllerParts returns the controllers that the command has besides those of every server.
func controllerParts() []kind.Part {
	return []kind.Part{
		controllers.Certificates(), controllers.BootstrapTokens(),
		// Only Pods read its ConfigMap, and a client that expects a bare API server takes a new namespace to be without one.
		part.OnRequest(controllers.RootCA()),
		// These write to each object just after its creation, which a client that expects a bare API server would meet as a conflict.
		part.OnRequest(controllers.PolicyStatus()), part.OnRequest(controllers.ServiceCIDRs()),
	}
}
