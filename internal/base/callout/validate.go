package callout

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// CheckService refuses a key of [Options] that could name no service.
func CheckService(service string) error {
	namespace, name, _ := strings.Cut(service, "/")
	if len(objectmeta.DNSLabel(namespace, false)) > 0 || len(objectmeta.DNSLabel(name, false)) > 0 {
		return fmt.Errorf("the service %q is not NAMESPACE/NAME", service)
	}
	return nil
}

// CheckServiceAddress refuses an entry of [Options.Addresses] that could not be dialled.
func CheckServiceAddress(service, address string) error {
	if err := CheckService(service); err != nil {
		return err
	}
	host, port, _ := net.SplitHostPort(address)
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || host == "" || strings.Contains(host, "/") {
		return fmt.Errorf("the address %q of %s is not HOST:PORT", address, service)
	}
	return nil
}

// ErrCABundle is wrapped by the error for a caBundle that holds no certificate.
var ErrCABundle = errors.New("unable to load root certificates")

// ParseCABundle returns the certificates of a bundle, or nil for an empty one.
func ParseCABundle(bundle []byte) (*x509.CertPool, error) {
	if len(bundle) == 0 {
		return nil, nil
	}
	if pool := x509.NewCertPool(); pool.AppendCertsFromPEM(bundle) {
		return pool, nil
	}
	for len(bundle) > 0 {
		var block *pem.Block
		if block, bundle = pem.Decode(bundle); block == nil {
			return nil, fmt.Errorf("%w: unable to parse bytes as PEM block", ErrCABundle)
		}
		if block.Type != "CERTIFICATE" || len(block.Headers) > 0 {
			continue
		}
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return nil, fmt.Errorf("%w: failed to parse certificate: %w", ErrCABundle, err)
		}
	}
	return nil, fmt.Errorf("%w: no valid certificate authority data seen", ErrCABundle)
}
