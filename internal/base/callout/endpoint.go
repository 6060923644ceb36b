// Package callout is the one client through which a server calls others:
// conversion webhooks, admission webhooks and extension servers.
package callout

import (
	"encoding/base64"
	"net"
	"net/url"
	"path"
	"slices"
	"strconv"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const defaultPort = 443

// An Endpoint is where a call goes: to a URL, or else to a Service.
type Endpoint struct {
	URL     string
	Service Service
	// CABundle is the PEM of the certificates to trust. Empty trusts the system's.
	CABundle []byte
	// Insecure skips the check of the other side's certificate.
	Insecure bool
}

// A Service is a reference to a Service, which a [Client] resolves without its cluster IP.
type Service struct {
	Namespace, Name string
	Port            int32
	Path            string
}

// key is "namespace/name".
func (s Service) key() string { return s.Namespace + "/" + s.Name }

// dnsName is the name that the service's certificate must have.
func (s Service) dnsName() string { return s.Name + "." + s.Namespace + ".svc" }

// Default gives the service of a clientConfig, or of an APIService's spec, its port.
func Default(clientConfig map[string]any) {
	if service := jsonx.Map(clientConfig, "service"); service != nil && service["port"] == nil {
		service["port"] = int64(defaultPort)
	}
}

// EndpointOf reads a normalized clientConfig, or an APIService's spec.
func EndpointOf(clientConfig map[string]any) Endpoint {
	service := jsonx.Map(clientConfig, "service")
	port, ok := jsonx.Int(service, "port")
	if !ok {
		port = defaultPort
	}
	bundle, _ := base64.StdEncoding.DecodeString(jsonx.String(clientConfig, "caBundle")) // normalizing has checked it
	return Endpoint{
		URL: jsonx.String(clientConfig, "url"),
		Service: Service{
			Namespace: jsonx.String(service, "namespace"),
			Name:      jsonx.String(service, "name"),
			Port:      int32(port),
			Path:      jsonx.String(service, "path"),
		},
		CABundle: bundle,
		Insecure: jsonx.Bool(clientConfig, "insecureSkipTLSVerify"),
	}
}

// location is the URL to ask for. Its path is cleaned as the reference
// cleans it, because envtest writes URLs with a double slash.
func (e Endpoint) location() (*url.URL, error) {
	if e.URL == "" {
		host := net.JoinHostPort(e.Service.dnsName(), strconv.Itoa(int(e.Service.Port)))
		return &url.URL{Scheme: "https", Host: host, Path: path.Join("/", e.Service.Path)}, nil
	}
	u, err := url.Parse(e.URL)
	if err != nil {
		return nil, err
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path.Join("/", u.Path)}, nil
}

// hostPort is a URL's host with its port, given or implied.
func hostPort(u *url.URL) string {
	if u.Port() != "" {
		return u.Host
	}
	return net.JoinHostPort(u.Hostname(), strconv.Itoa(defaultPort))
}

// ReviewVersion returns the first of a webhook's versions in which reviews can be sent, or "".
func ReviewVersion(offered []string) string {
	if i := slices.IndexFunc(offered, func(v string) bool { return v == "v1" || v == "v1beta1" }); i >= 0 {
		return offered[i]
	}
	return ""
}
