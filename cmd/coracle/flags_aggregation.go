package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/coracle-k8s/coracle/internal/base/configfile"
)

// aggregationFlags are about the extension servers behind this one.
type aggregationFlags struct {
	certFile, keyFile string
	routing           bool
}

func (f *aggregationFlags) bind(fs *pflag.FlagSet) {
	fs.StringVar(&f.certFile, "proxy-client-cert-file", "", "certificate that makes extension servers believe this one about who the user is")
	fs.StringVar(&f.keyFile, "proxy-client-key-file", "", "private key of --proxy-client-cert-file")
	fs.BoolVar(&f.routing, "enable-aggregator-routing", false, "reach a Service at an address in its EndpointSlices")
}

func (f *aggregationFlags) apply(s *setup) error {
	s.config.RouteToEndpoints = f.routing
	if (f.certFile == "") != (f.keyFile == "") {
		return errors.New("--proxy-client-cert-file and --proxy-client-key-file go together")
	}
	if f.certFile == "" {
		return nil
	}
	certificate, err := configfile.ReadKeyPair(f.certFile, f.keyFile)
	if err != nil {
		return fmt.Errorf("--proxy-client-cert-file: %w", err)
	}
	s.config.ProxyCertificate = &certificate
	return nil
}
