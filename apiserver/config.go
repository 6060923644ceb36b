// Package apiserver is a Kubernetes API server that a program imports. It answers
// as kube-apiserver 1.34 to 1.37 do, and keeps its objects in memory, in one file or in etcd.
//
// The zero [Config] is a complete server for custom kinds, with namespaces,
// ConfigMaps, Secrets, service accounts, events, leases, RBAC, admission and
// garbage collection. Without credentials, a request reaches only the health
// and version paths; [Server.RESTConfig] has an administrator's.
package apiserver

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/storage"
)

// Config describes a server. Every field may be left empty.
type Config struct {
	// Storage keeps the objects. The server closes it, even if New fails. Nil keeps them in memory.
	Storage storage.Backend
	// Encryption encrypts the objects in the Storage and in backups: see package storage/encryption.
	// New fails, and changes nothing, if it cannot decrypt them all. Nil stores them as they are.
	Encryption storage.Cipher
	// Snapshot starts a server in memory with another's objects. It excludes Storage.
	Snapshot *Snapshot

	// EmulatedVersion is the release of Kubernetes to answer as, from "1.34" to "1.37".
	// Empty means the newest or, with a Snapshot, that of the server which it was taken from.
	EmulatedVersion string

	// Kinds are served besides the ones that every server has, such as those of package workloads.
	Kinds []kind.Kind
	// Parts add what a server does not link unless it is asked for, such as the nodes of package cluster.
	Parts []kind.Part
	// DisableAPI is asked at the start about each version of each kind that is written in Go. One for which it returns
	// true is neither served nor discovered, and its stored objects stay as they are. Nil serves all.
	DisableAPI func(resource schema.GroupVersionResource) bool

	// Face chooses what the network sees of the server. The zero value shows all.
	Face Face

	// Admission plugins are asked in order, before the built-in ones.
	Admission []admission.Plugin
	// EnablePlugins and DisablePlugins name built-in admission plugins.
	EnablePlugins, DisablePlugins []string
	// Controllers lists the controllers to run: "*" stands for all, and "-NAME" leaves
	// one out. A list that only leaves out starts from all; []string{"-*"} runs none.
	Controllers []string

	Access
	Definitions
	Outbound
	Aggregation

	// TLS is used by Serve. Nil makes a self-signed certificate for localhost at first use.
	TLS *tls.Config
	// Limits bound the requests in flight.
	Limits Limits
	// Audit is the audit log.
	Audit Audit
	// Logger is told what goes wrong outside any reply. Nil logs nothing.
	Logger *slog.Logger

	// Paths are served, with all below them, to users who are authorized for them. A key is like "/debug/pprof",
	// and lies neither within another nor within one of the server's own, such as /apis or /metrics. A handler
	// may hijack the connection, and a request with an Upgrade header has no timeout.
	Paths map[string]http.Handler
	// Middleware wraps all that happens to a request after authentication. [RequestOf] tells it who asks
	// for what: it and the handlers in Paths see no credential, and no header that claims an identity.
	Middleware func(next http.Handler) http.Handler
	// OnDecision is told each decision on a request. It must not keep or change r.
	OnDecision func(r *auth.Request, d auth.Decision)
	// OnUnauthorized is told of each request that is answered with 401, and so never reaches
	// the Middleware. Like that, it sees no credential.
	OnUnauthorized func(r *http.Request, cause error)
	// ReadyChecks are asked at each request for /readyz, which fails while one returns an error. A key is like "dns-listener".
	ReadyChecks map[string]func(ctx context.Context) error
}

// Limits bound the work in flight. Zero means the default, and a negative count no limit.
type Limits struct {
	// Reads and Writes, by default 400 and 200, add up to the seats that the priority levels share. A request that
	// finds no seat waits in a queue, or is answered with 429 and Retry-After. If one of the two is negative,
	// those requests need no seat.
	Reads, Writes int
	// Watches is how many may be open, by default 10,000. One more is answered with 429.
	Watches int
	// RequestTimeout is the longest that any request but a watch may take. The default is a minute.
	RequestTimeout time.Duration
	// ShutdownDelay is how long Serve goes on serving, with /readyz failing, after its context has ended.
	ShutdownDelay time.Duration
}

// RequestOf returns the user, verb and resource of a request that a [Config.Middleware] has been given.
func RequestOf(r *http.Request) auth.Request {
	if x := front.ExchangeOf(r); x != nil {
		return x.Request.Request
	}
	return auth.Request{}
}
