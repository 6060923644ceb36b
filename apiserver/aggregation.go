package apiserver

import (
	"context"
	"crypto/tls"
	"net/netip"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/serve/aggregate"
)

// Aggregation says how the server passes requests on to the extension servers that
// APIService objects name. It is embedded in [Config]. [Outbound] says where they are.
type Aggregation struct {
	// ProxyCertificate is presented to extension servers, so that they believe the headers that name the
	// user. They learn whom to believe from Access.Proxy, so put its CA there. Nil presents none.
	ProxyCertificate *tls.Certificate
	// RouteToEndpoints reaches a Service that Outbound does not know at a ready address
	// in its EndpointSlices. It holds for the services of webhooks too.
	RouteToEndpoints bool
}

func (s *Server) newAggregator() *aggregate.Layer {
	env := control.NewEnv(s.engine, aggregate.Plural, engine.Trusted)
	return aggregate.New(aggregate.Options{
		Env: env, Callouts: s.callouts, Certificate: s.config.ProxyCertificate,
	})
}

// endpointOf returns a ready address of a Service if the Config asks for that, unless a part has made the address up.
func (s *Server) endpointOf(service callout.Service) (string, error) {
	if !s.config.RouteToEndpoints {
		return "", nil
	}
	address, err := aggregate.PickEndpoint(s.store.Snapshot(), service)
	picked, _ := netip.ParseAddrPort(address) // a host name is in no range
	if slices.ContainsFunc(s.madeUp, func(r netip.Prefix) bool { return r.Contains(picked.Addr()) }) {
		return "", nil
	}
	return address, err
}

// emptyRemote deletes a namespace's objects in the extension servers. A rehearsal shares those with the real server, and must not.
func (s *Server) emptyRemote(ctx context.Context, namespace string) []error {
	if s.engine.Rehearsal {
		return nil
	}
	return s.aggregator.EmptyNamespace(ctx, namespace)
}
