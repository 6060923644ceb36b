package apiserver

import (
	"context"
	"crypto/tls"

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

// outboundConfig returns the Config's Outbound, with EndpointSlices as a further source of addresses if they are wanted.
func (s *Server) outboundConfig() Outbound {
	o := s.config.Outbound
	if !s.config.RouteToEndpoints {
		return o
	}
	own := o.ResolveService
	o.ResolveService = func(ctx context.Context, namespace, name string, port int32) (string, error) {
		if own != nil {
			if address, err := own(ctx, namespace, name, port); address != "" || err != nil {
				return address, err
			}
		}
		if address := o.ServiceAddresses[namespace+"/"+name]; address != "" {
			return address, nil
		}
		return aggregate.PickEndpoint(s.store.Snapshot(), callout.Service{Namespace: namespace, Name: name, Port: port})
	}
	return o
}

// emptyRemote deletes a namespace's objects in the extension servers. A rehearsal shares those with the real server, and must not.
func (s *Server) emptyRemote(ctx context.Context, namespace string) []error {
	if s.engine.Rehearsal {
		return nil
	}
	return s.aggregator.EmptyNamespace(ctx, namespace)
}
