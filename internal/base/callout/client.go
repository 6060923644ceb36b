package callout

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/lru"
)

// ErrClosed is the error of a call through a closed Client.
var ErrClosed = errors.New("the server is shutting down")

// AnyService is the key of the handler for services that nothing else knows.
const AnyService = "*"

// Options say how a Client reaches services. Those that name a service are asked in the order of their fields.
type Options struct {
	// Handlers answer for services, by "namespace/name", inside this process.
	// The one under [AnyService] is asked last.
	Handlers map[string]http.Handler
	// Resolve returns a service's "host:port", or "" to leave the service to the next source.
	Resolve func(ctx context.Context, namespace, name string, port int32) (string, error)
	// Addresses are the "host:port" of services, by "namespace/name".
	Addresses map[string]string
	// Endpoint returns the "host:port" of one of a service's endpoints, or "".
	Endpoint func(Service) (string, error)
	// ExternalName returns the name that a Service of type ExternalName stands for, or "".
	ExternalName func(namespace, name string) string

	// DialService and DialURL open the connections to the two sorts of endpoint.
	// Nil uses the network, and for a URL the environment's proxy.
	DialService, DialURL func(ctx context.Context, network, address string) (net.Conn, error)
}

// Credentials prove to the other side who calls. The zero value proves nothing.
type Credentials struct {
	// Certificate is compared by pointer: another pointer opens new connections.
	Certificate *tls.Certificate
	// Authorization is the whole value of that header, such as "Bearer abc".
	Authorization string
}

// A CredentialsFunc returns the credentials for a "host:port", which for a service is
// "name.namespace.svc:port". It is asked at each call, and may be nil.
type CredentialsFunc func(target string) (Credentials, error)

// maxTransports bounds the destinations to which connections are kept.
const maxTransports = 256

// A Client calls endpoints, and keeps connections to those that it called last.
type Client struct {
	// Guest, if it is set before the first call, is asked for the handler of a service that has
	// no address, before the one under [AnyService]. It returns nothing for one that it does not know.
	Guest func(context.Context, Service) (http.Handler, error)

	options Options
	closing context.Context
	close   context.CancelFunc
	running sync.WaitGroup // the Handlers' goroutines

	mu         sync.Mutex // guards the fields below, and running.Add against Close
	transports *lru.Cache[destination, *http.Transport]
}

// A destination is all that makes two endpoints need different connections.
type destination struct {
	target      string // the URL's "host:port"
	address     string // what is dialled instead, for a service
	roots       [sha256.Size]byte
	insecure    bool
	certificate *tls.Certificate
}

// New returns a Client, and starts nothing.
func New(o Options) *Client {
	c := &Client{options: o}
	// Closing connections writes to peers, so it is not done under the mutex.
	c.transports = lru.NewReleasing[destination](maxTransports, func(t *http.Transport) { c.running.Go(t.CloseIdleConnections) })
	c.closing, c.close = context.WithCancel(context.Background())
	return c
}

// Close ends the calls of Post and of the Handlers, waits for the Handlers, and closes idle connections.
func (c *Client) Close() {
	c.mu.Lock()
	c.close()
	c.transports.Clear()
	c.mu.Unlock()
	c.running.Wait()
}

// Transport resolves an endpoint, for a caller that makes its own requests. They must have the scheme and host
// of the URL, which is the caller's. The transport speaks HTTP/1.1, so a connection can be upgraded unless a Handler
// answers. Ask again for each request: it is cheap, and a service may have moved.
func (c *Client) Transport(ctx context.Context, e Endpoint, certificate *tls.Certificate) (http.RoundTripper, *url.URL, error) {
	u, err := e.location()
	if err != nil {
		return nil, nil, err
	}
	to := destination{target: hostPort(u), roots: sha256.Sum256(e.CABundle), insecure: e.Insecure, certificate: certificate}
	if e.URL == "" {
		if h := c.options.Handlers[e.Service.key()]; h != nil {
			return handlerTransport{c, h}, u, nil
		}
		if to.address, err = c.resolve(ctx, e.Service); err != nil {
			return nil, nil, err
		}
		if to.address == "" {
			h, err := c.lastResort(ctx, e.Service)
			if err != nil {
				return nil, nil, err
			}
			return handlerTransport{c, h}, u, nil
		}
	}
	t, err := c.transport(to, e.CABundle)
	if err != nil {
		return nil, nil, err
	}
	return t, u, nil
}

// lastResort returns the handler of a service that has no address.
func (c *Client) lastResort(ctx context.Context, s Service) (http.Handler, error) {
	if c.Guest != nil {
		if h, err := c.Guest(ctx, s); h != nil || err != nil {
			return h, err
		}
	}
	if h := c.options.Handlers[AnyService]; h != nil {
		return h, nil
	}
	return nil, fmt.Errorf("service %[1]q has no address: start the server with --service-address=%[1]s=HOST:PORT, "+
		"set Config.ServiceHandlers or Config.ResolveService, or make it a Service of type ExternalName", s.key())
}

// resolve returns a service's address, or "".
// It never answers with a Service's cluster IP. Nothing routes those here,
// so on a developer's network one could be a stranger's machine.
func (c *Client) resolve(ctx context.Context, s Service) (string, error) {
	if c.options.Resolve != nil {
		if address, err := c.options.Resolve(ctx, s.Namespace, s.Name, s.Port); err != nil || address != "" {
			return address, err
		}
	}
	if address := c.options.Addresses[s.key()]; address != "" {
		return address, nil
	}
	if c.options.Endpoint != nil {
		if address, err := c.options.Endpoint(s); err != nil || address != "" {
			return address, err
		}
	}
	if c.options.ExternalName != nil {
		if host := c.options.ExternalName(s.Namespace, s.Name); host != "" {
			return net.JoinHostPort(host, strconv.Itoa(int(s.Port))), nil
		}
	}
	return "", nil
}

func (c *Client) transport(to destination, bundle []byte) (*http.Transport, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing.Err() != nil {
		return nil, ErrClosed
	}
	if t, ok := c.transports.Get(to); ok {
		return t, nil
	}
	t, err := c.newTransport(to, bundle)
	if err == nil {
		c.transports.Add(to, t, 1)
	}
	return t, err
}

func (c *Client) newTransport(to destination, bundle []byte) (*http.Transport, error) {
	roots, err := ParseCABundle(bundle)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12, RootCAs: roots, InsecureSkipVerify: to.insecure}
	if to.certificate != nil {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return to.certificate, nil }
	}
	t := &http.Transport{
		TLSClientConfig:     config,
		TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     90 * time.Second,
	}
	dial := c.options.DialURL
	if to.address != "" {
		dial = c.options.DialService
	}
	if dial == nil {
		dial = (&net.Dialer{Timeout: 30 * time.Second}).DialContext
		if to.address == "" {
			t.Proxy = http.ProxyFromEnvironment
		}
	}
	t.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if to.address != "" && address == to.target {
			address = to.address
		}
		return dial(ctx, network, address)
	}
	return t, nil
}
