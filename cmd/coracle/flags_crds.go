package main

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/cmd/coracle/internal/egress"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/schema/plain"
)

const v1beta1CRDs = "apiextensions.k8s.io/v1beta1"

// crdFlags are about definitions, and the services that their webhooks name.
type crdFlags struct {
	serviceAddresses []string
	runtimeConfig    []string
	egressFile       string
}

func (f *crdFlags) bind(fs *pflag.FlagSet) {
	fs.StringSliceVar(&f.serviceAddresses, "service-address", nil,
		"where to reach a service that a webhook or an APIService names, as `NAMESPACE/NAME=HOST:PORT` (repeatable)")
	fs.StringVar(&f.egressFile, "egress-selector-config-file", "", "EgressSelectorConfiguration with the proxies for webhooks and extension servers")
	fs.StringSliceVar(&f.runtimeConfig, "runtime-config", nil,
		"APIs to switch, as `KEY=BOOL`: "+v1beta1CRDs+"=true also accepts old CustomResourceDefinitions")
}

func (f *crdFlags) apply(s *setup) error {
	for _, pair := range f.serviceAddresses {
		if err := addServiceAddress(&s.config.Outbound, pair); err != nil {
			return fmt.Errorf("--service-address: %w", err)
		}
	}
	for _, pair := range f.runtimeConfig {
		if err := switchAPI(&s.config.Definitions, pair); err != nil {
			return fmt.Errorf("--runtime-config: %w", err)
		}
	}
	if f.egressFile != "" {
		routes, err := egress.Load(f.egressFile)
		if err != nil {
			return fmt.Errorf("--egress-selector-config-file: %w", err)
		}
		s.config.DialService, s.config.Dial = routes.Cluster, routes.ControlPlane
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

// switchAPI takes one item of --runtime-config. Besides the one switch, it lets pass what asks for things to be as they are.
func switchAPI(d *apiserver.Definitions, pair string) error {
	key, value, _ := strings.Cut(pair, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	on, err := strconv.ParseBool(value)
	if value == "" {
		on = true
	} else if err != nil {
		return fmt.Errorf("the value %q of %q is neither true nor false", value, key)
	}
	switch {
	case key == v1beta1CRDs || key == v1beta1CRDs+"/customresourcedefinitions":
		d.V1beta1CRDs = nil
		if on {
			d.V1beta1CRDs = func(s map[string]any) (apiserver.SchemaValidator, error) { return plain.Compile(s) }
		}
	case key == "", key == "api/ga" && on, (key == "api/alpha" || key == "api/beta") && !on:
	default:
		return fmt.Errorf("%q is not supported: the GA APIs are always served, and of the others only %s can be", pair, v1beta1CRDs)
	}
	return nil
}
