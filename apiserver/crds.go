package apiserver

import (
	"github.com/coracle-k8s/coracle/internal/crd"
	"github.com/coracle-k8s/coracle/internal/store"
)

// Definitions are the settings of CustomResourceDefinitions. They are embedded in [Config].
type Definitions struct{}

// Outbound says how the server reaches webhooks and other servers. It is embedded in [Config].
type Outbound struct{}

type outbound struct{}

func newOutbound(Outbound, *store.Store) (*outbound, error) { return &outbound{}, nil }

func (*outbound) close() {}

func newDefinitions(_ Definitions, s *store.Store, _ *outbound, _ func(stored string) bool) *crd.Definitions {
	return crd.New(crd.Options{Store: s})
}
