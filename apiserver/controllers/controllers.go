// Package controllers has those of kube-controller-manager's controllers that a server links only if
// it asks for them. Each function returns a part for Config.Parts, and Config.Controllers selects
// among their controllers by kube-controller-manager's names.
package controllers

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/access/certificates"
	"github.com/coracle-k8s/coracle/internal/controllers/bootstrap"
	"github.com/coracle-k8s/coracle/internal/controllers/rootca"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/kinds/services"
	"github.com/coracle-k8s/coracle/internal/plugins/policy"
)

// RootCA brings root-ca-cert-publisher, which keeps the ConfigMap kube-root-ca.crt
// in every namespace. Its content is the Config's ServiceAccounts.RootCA.
func RootCA() kind.Part { return &part.Builder{Build: rootca.Part} }

// Certificates brings csrapproving, which approves the requests of kubelets that may have a client certificate,
// and csrcleaner, which deletes old requests. With it csrsigning signs for kubelets too, with the Config's ClientSigner.
func Certificates() kind.Part { return &part.Builder{Build: certificates.Controllers} }

// BootstrapTokens brings tokencleaner, which deletes expired bootstrap tokens, and bootstrapsigner, which
// signs the ConfigMap cluster-info with the others. They run only if Config.Controllers names them.
func BootstrapTokens() kind.Part { return &part.Builder{Build: bootstrap.Part} }

// PolicyStatus brings validatingadmissionpolicy-status-controller, which checks the expressions
// of each ValidatingAdmissionPolicy against the kinds that it matches, and reports in status.typeChecking.
func PolicyStatus() kind.Part { return &part.Builder{Build: policy.StatusController} }

// ServiceCIDRs brings service-cidr-controller, which keeps a deleted ServiceCIDR while Services use its addresses.
func ServiceCIDRs() kind.Part { return &part.Builder{Build: services.RangeController} }
