package main

import (
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/cmd/coracle/internal/egress"
	"github.com/coracle-k8s/coracle/internal/base/callout"
)

// crdFlags are about definitions, and the services that their webhooks name.
type crdFlags struct {
	serviceAddresses []string
	egressFile       string
}

func (f *crdFlags) bind(fs *pflag.FlagSet) {
	fs.StringSliceVar(&f.serviceAddresses, "service-address", nil,
		"where to reach a service that a webhook or an APIService names, as `NAMESPACE/NAME=HOST:PORT` (repeatable)")
	fs.StringVar(&f.egressFile, "egress-selector-config-file", "", "EgressSelectorConfiguration with the proxies for webhooks, extension servers and etcd")
}

func (f *crdFlags) apply(s *setup) error {
	for _, pair := range f.serviceAddresses {
		if err := addServiceAddress(&s.config.Outbound, pair); err != nil {
			return fmt.Errorf("--service-address: %w", err)
		}
	}
	if f.egressFile != "" {
		routes, err := egress.Load(f.egressFile)
		if err != nil {
			return fmt.Errorf("--egress-selector-config-file: %w", err)
		}
		s.config.DialService, s.config.Dial, s.dialEtcd = routes.Cluster, routes.ControlPlane, routes.Etcd
		if routes.Cluster == nil {
			s.config.DialService = (&net.Dialer{Timeout: 30 * time.Second}).DialContext // not the control plane's proxy
		}
	}
	return nil
}

func addServiceAddress(o *apiserver.Outbound, pair string) error {
	service, address, ok := strings.Cut(strings.TrimSpace(pair), "=")
	if !ok {
		return fmt.Errorf("%q is not NAMESPACE/NAME=HOST:PORT", pair)
	}
	if err := callout.CheckServiceAddress(service, address); err != nil {
		return err
	}
	if earlier := o.ServiceAddresses[service]; earlier != "" && earlier != address {
		return fmt.Errorf("%s is given both %s and %s", service, earlier, address)
	}
	if o.ServiceAddresses == nil {
		o.ServiceAddresses = map[string]string{}
	}
	o.ServiceAddresses[service] = address
	return nil
}
