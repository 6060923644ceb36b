package apiserver

import (
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Outbound says how the server reaches webhooks and extension servers. It is embedded in [Config].
//
// For a reference to a service, the first three fields are asked in order, and then a Service of
// type ExternalName (or its EndpointSlices: see [Aggregation]). If none knows it, the call fails:
// the server never dials a cluster IP.
type Outbound struct {
	// ServiceHandlers answer for services, by "namespace/name", in this process.
	// They need no port and no certificate, and work inside a synctest bubble.
	// The one under "*" answers for any service that nothing else knows.
	ServiceHandlers map[string]http.Handler
	// ResolveService returns the "host:port" of a service's port, or "" if it does not know.
	ResolveService func(ctx context.Context, namespace, name string, port int32) (string, error)
	// ServiceAddresses are the "host:port" of services, by "namespace/name". Wherever
	// a service is, its certificate must be for "name.namespace.svc".
	ServiceAddresses map[string]string

	// Dial opens the connections. Nil uses the network, and for a URL the environment's proxy.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// DialService opens those to the addresses of services instead. Nil leaves them to Dial.
	DialService func(ctx context.Context, network, address string) (net.Conn, error)
	// WebhookCredentials is asked before each call of an admission webhook. Its error
	// is subject to the webhook's failure policy. Nil sends none.
	WebhookCredentials func(call WebhookCall) (Credentials, error)
}

// A WebhookCall is a call of an admission webhook that is about to be made.
type WebhookCall struct {
	// Target is a URL's "host:port", or a service's "name.namespace.svc:port".
	Target string
	// Mutating tells a mutating webhook from a validating one.
	Mutating bool
}

// Credentials prove to a webhook that the server is who calls. Either field may be empty.
type Credentials struct {
	// Certificate is presented as the client's. Keep to one pointer, or each call opens a connection.
	Certificate *tls.Certificate
	// Authorization is the value of that header, such as "Bearer abc".
	Authorization string
}

func newCallouts(o Outbound, s *store.Store, endpoint func(callout.Service) (string, error)) (*callout.Client, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	if o.DialService == nil {
		o.DialService = o.Dial
	}
	return callout.New(callout.Options{
		Handlers:     maps.Clone(o.ServiceHandlers),
		Resolve:      o.ResolveService,
		Addresses:    maps.Clone(o.ServiceAddresses),
		Endpoint:     endpoint,
		ExternalName: func(namespace, name string) string { return externalName(s, namespace, name) },
		DialService:  o.DialService,
		DialURL:      o.Dial,
	}), nil
}

// credentialsFor returns those of one sort of admission webhook, or nil.
func (o Outbound) credentialsFor(mutating bool) callout.CredentialsFunc {
	if o.WebhookCredentials == nil {
		return nil
	}
	return func(target string) (callout.Credentials, error) {
		c, err := o.WebhookCredentials(WebhookCall{Target: target, Mutating: mutating})
		return callout.Credentials(c), err
	}
}

func (o Outbound) check() error {
	for service := range o.ServiceHandlers {
		if err := callout.CheckService(service); err != nil && service != callout.AnyService {
			return fmt.Errorf("ServiceHandlers: %w", err)
		}
	}
	for service, address := range o.ServiceAddresses {
		if err := callout.CheckServiceAddress(service, address); err != nil {
			return fmt.Errorf("ServiceAddresses: %w", err)
		}
	}
	return nil
}

// externalName returns the host that a Service of type ExternalName stands for, or "".
func externalName(s *store.Store, namespace, name string) string {
	e := s.Snapshot().Get(storage.Key{Resource: "services", Namespace: namespace, Name: name})
	if e == nil {
		return ""
	}
	service, err := jsonx.DecodeObject(e.Data)
	if err != nil || jsonx.String(service, "spec", "type") != "ExternalName" {
		return ""
	}
	return strings.Clone(jsonx.String(service, "spec", "externalName"))
}
