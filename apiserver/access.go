package apiserver

import (
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"time"

	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/auth"
)

// Access says who may use a server. It is embedded in Config. The zero value is closed: it knows the
// server's own clients and its service accounts, RBAC decides what they may do, and a request without
// credentials reaches only the health and version paths.
type Access struct {
	// Authenticators are asked first, then Proxy, client certificates, service account tokens and
	// bootstrap tokens, and then FallbackAuthenticators. One that sends tokens elsewhere, as a
	// webhook does, belongs among the last, where it does not see the tokens that the others accept.
	Authenticators, FallbackAuthenticators []auth.Authenticator
	// ClientCAs sign users' certificates, whose common name is the user and whose organizations are the groups.
	// [Server.SetClientCAs] replaces them.
	ClientCAs []*x509.Certificate
	// ClientSigner is a CA, with its key, that signs the approved CertificateSigningRequests to
	// kubernetes.io/kube-apiserver-client. Put it among the ClientCAs too. Nil leaves them unsigned.
	// With package controllers it signs for kubelets too.
	ClientSigner *tls.Certificate
	// SigningDuration is the longest life of the certificates that it signs. Zero means a year.
	SigningDuration time.Duration
	// Proxy is believed about who makes a request. Nil means that there is none.
	Proxy *auth.Proxy
	// ServiceAccounts says how their tokens are issued and checked.
	ServiceAccounts ServiceAccounts
	// BootstrapTokens accepts the tokens of kube-system's Secrets of the type bootstrap.kubernetes.io/token.
	BootstrapTokens bool
	// DisableAnonymous answers a request without credentials with 401, instead of authorizing it as system:anonymous.
	DisableAnonymous bool

	// Authorizers are asked first, then RBAC, and then FallbackAuthorizers, until one allows or
	// denies. None is asked about a member of system:masters, who may do anything.
	Authorizers, FallbackAuthorizers []auth.Authorizer
	// DisableRBAC leaves all to the other authorizers. Roles and bindings are still served.
	DisableRBAC bool

	// Delegation makes the server an extension of another.
	Delegation Delegation
}

// ServiceAccounts says how the tokens of service accounts are issued and checked. The zero value works.
type ServiceAccounts struct {
	// Issuers are those whose tokens are accepted. The first is the issuer of
	// new ones. Empty means https://kubernetes.default.svc.
	Issuers []string
	// Audiences are the names of this server, of which a token must have one. Empty means the Issuers.
	Audiences []string
	// SigningKey is an RSA or ECDSA key. Nil means one that is generated at
	// first use and kept in the Storage, where replicas share it.
	SigningKey crypto.Signer
	// Keys verify tokens, besides the SigningKey.
	Keys []crypto.PublicKey
	// MaxExpiration cuts short the life that a TokenRequest asks for. It is zero, for no limit, or an hour or more.
	MaxExpiration time.Duration
	// SkipLookup accepts a token that was issued for a Secret even if that Secret or its account is gone, so that
	// nothing but a new key revokes it. Tokens from a TokenRequest are always checked.
	SkipLookup bool
	// KeysURL is where the issuer's discovery document says that its keys
	// are. Empty means /openid/v1/jwks at the host that was asked.
	KeysURL string
	// RootCA is the PEM by which pods verify the server. Token Secrets get it as ca.crt, unless
	// it is empty, and so do the ConfigMaps kube-root-ca.crt of package controllers.
	RootCA []byte
	// DisableExtension lets a Pod's token of 3,607 seconds for this server last only that long.
	// Otherwise it lasts a year, whatever MaxExpiration says, or until the Pod is deleted.
	DisableExtension bool
}

// Delegation names the server in front of an extension server, which knows its users and their
// rights. The user in each Config needs the ClusterRole system:auth-delegator there.
type Delegation struct {
	// Authentication is asked about the tokens that no authenticator knows. The proxy and the client CAs in its
	// ConfigMap extension-apiserver-authentication are believed; New fails if that cannot be read.
	Authentication *rest.Config
	// SkipLookup does without the ConfigMap.
	SkipLookup bool
	// Authorization is asked in place of RBAC. /healthz, /livez and /readyz are open without it.
	Authorization *rest.Config
}
