package callout

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// Validate checks a defaulted clientConfig at path, but for its caBundle.
func Validate(path *field.Path, clientConfig map[string]any) field.ErrorList {
	address, hasURL := clientConfig["url"].(string)
	switch hasService := clientConfig["service"] != nil; {
	case hasURL == hasService:
		return field.ErrorList{field.Required(path, "exactly one of url or service is required")}
	case hasURL:
		return validateURL(path.Child("url"), address)
	}
	return validateService(path.Child("service"), EndpointOf(clientConfig).Service)
}

func validateURL(path *field.Path, address string) (errs field.ErrorList) {
	const form = "; desired format: https://host[/path]"
	u, err := url.Parse(address)
	if err != nil {
		return field.ErrorList{field.Required(path, "url must be a valid URL: "+err.Error()+form)}
	}
	if u.Scheme != "https" {
		errs = append(errs, field.Invalid(path, u.Scheme, "'https' is the only allowed URL scheme"+form))
	}
	if u.Host == "" {
		errs = append(errs, field.Invalid(path, u.Host, "host must be specified"+form))
	}
	if u.User != nil {
		errs = append(errs, field.Invalid(path, u.User.String(), "user information is not permitted in the URL"))
	}
	if u.Fragment != "" {
		errs = append(errs, field.Invalid(path, u.Fragment, "fragments are not permitted in the URL"))
	}
	if u.RawQuery != "" {
		errs = append(errs, field.Invalid(path, u.RawQuery, "query parameters are not permitted in the URL"))
	}
	return errs
}

func validateService(path *field.Path, s Service) (errs field.ErrorList) {
	if s.Name == "" {
		errs = append(errs, field.Required(path.Child("name"), ""))
	}
	if s.Namespace == "" {
		errs = append(errs, field.Required(path.Child("namespace"), ""))
	}
	if s.Port < 1 || s.Port > 65535 {
		errs = append(errs, field.Invalid(path.Child("port"), s.Port, "port is not valid: must be between 1 and 65535, inclusive"))
	}
	for _, problem := range pathProblems(s.Path) {
		errs = append(errs, field.Invalid(path.Child("path"), s.Path, problem))
	}
	return errs
}

// maxPathProblems bounds a reply, in which each problem repeats the whole path.
const maxPathProblems = 16

func pathProblems(path string) (problems []string) {
	if path == "" || path == "/" {
		return nil
	}
	if path[0] != '/' {
		problems = append(problems, "must start with a '/'")
	}
	for i, segment := range strings.Split(strings.TrimSuffix(path[1:], "/"), "/") {
		if len(problems) >= maxPathProblems {
			break
		}
		if segment == "" {
			problems = append(problems, fmt.Sprintf("segment[%d] may not be empty", i))
			continue
		}
		for _, problem := range objectmeta.Subdomain(segment, false) {
			problems = append(problems, fmt.Sprintf("segment[%d]: %s", i, problem))
		}
	}
	return problems
}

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
