// Package controllers has those of kube-controller-manager's controllers that a server links only if
// it asks for them. Each function returns a part for Config.Parts, and Config.Controllers selects
// among their controllers by kube-controller-manager's names.
package controllers

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/controllers/rootca"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// RootCA brings root-ca-cert-publisher, which keeps the ConfigMap kube-root-ca.crt
// in every namespace. Its content is the Config's ServiceAccounts.RootCA.
func RootCA() kind.Part { return &part.Builder{Build: rootca.Part} }
