package main

import (
	"github.com/coracle-k8s/coracle/apiserver/controllers"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// controllerParts returns the controllers that the command has besides those of every server.
func (f *serveFlags) controllerParts() []kind.Part {
	rootCA := controllers.RootCA()
	if f.certFile != "" && f.auth.serviceAccounts.rootCAFile == "" { // the server does not know who signed its certificate
		rootCA = part.OnRequest(rootCA)
	}
	return []kind.Part{
		rootCA, controllers.Certificates(), controllers.BootstrapTokens(),
		// These write to each object just after its creation, which a client that expects a bare API server would meet as a conflict.
		part.OnRequest(controllers.PolicyStatus()), part.OnRequest(controllers.ServiceCIDRs()),
	}
}
