package apiserver_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const (
	inDefault  = "/api/v1/namespaces/default/"
	configMaps = inDefault + "configmaps"
	gadgets    = "/apis/example.com/v1/namespaces/default/gadgets"
	applyPatch = "application/apply-patch+yaml"

	gadgetCRD = `
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {plural: gadgets, kind: Gadget}, versions: [{
    name: v1, served: true, storage: true, subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}},
    schema: {openAPIV3Schema: {type: object, properties: {
      status: {type: object, properties: {size: {type: integer}}},
      spec: {type: object, properties: {
        size: {type: integer, default: 1, x-kubernetes-validations: [{rule: self >= 0}]},
        free: {x-kubernetes-preserve-unknown-fields: true},
        set: {type: array, x-kubernetes-list-type: set, items: {type: string}},
        map: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],
          items: {type: object, required: [name], properties: {name: {type: string}, value: {type: integer}}}}}}}}}}]}}`
)

// A caller sends requests to a server as one user. Any goroutine may use do and open.
type caller struct {
	*servertest.Server
	t      testing.TB
	client *servertest.Client
}

// boot starts a server with manifests, and returns its administrator.
func boot(t testing.TB, config apiserver.Config, manifests ...string) *caller {
	t.Helper()
	server := servertest.Start(t, config, manifests...)
	return &caller{server, t, server.Client}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *caller) through(config *rest.Config) *caller {
	return &caller{c.Server, c.t, servertest.NewClient(c.t, config)}
}

func (c *caller) as(user string) *caller { return c.through(c.RESTConfigFor(auth.User{Name: user})) }

func (c *caller) anonymous() *caller { return c.through(rest.AnonymousClientConfig(c.RESTConfig())) }

func (c *caller) apply(manifests ...string) error { return c.ApplyText(manifests...) }

// listen serves TLS on loopback until stop, which returns when Serve has. The server's Config.TLS must be localTLS.
func (c *caller) listen(address string) (config *rest.Config, stop func() error) {
	listener, err := net.Listen("tcp", address)
	check(c.t, err)
	ctx, cancel := context.WithCancel(c.t.Context())
	done := make(chan error, 1)
	go func() { done <- c.Serve(ctx, listener) }()
	leaf, err := x509.ParseCertificate(localTLS().Certificates[0].Certificate[0])
	check(c.t, err)
	roots := x509.NewCertPool()
	roots.AddCert(leaf)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	return &rest.Config{Host: "https://" + listener.Addr().String(), BearerToken: c.RESTConfig().BearerToken, QPS: -1, Transport: transport},
		func() error {
			cancel()
			transport.CloseIdleConnections()
			return <-done
		}
}

var localTLS = sync.OnceValue(func() *tls.Config {
	certificate, err := pki.SelfSigned()
	if err != nil {
		panic(err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}
})

// An answer is a whole reply. Its code is zero if none came.
type answer struct {
	code   int
	header http.Header
	text   string
}

func (a answer) object() map[string]any {
	object, _ := jsonx.DecodeObject([]byte(a.text))
	return object
}

func (a answer) revision() string { return jsonx.String(a.object(), "metadata", "resourceVersion") }

func (c *caller) open(method, path, body string, header ...string) (*http.Response, error) {
	return c.client.Open(method, path, body, header...)
}

func (c *caller) do(method, path, body string, header ...string) answer {
	a := c.client.Do(method, path, body, header...)
	return answer{a.Code, a.Header, a.Text}
}

func (c *caller) want(code int, method, path, body string, header ...string) answer {
	c.t.Helper()
	a := c.client.Want(code, method, path, body, header...)
	return answer{a.Code, a.Header, a.Text}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.3000s", part, text)
		}
	}
}

// watch returns a function that gives each event's type and object, and an empty type at the end.
func (c *caller) watch(path string) (next func() (string, answer)) {
	c.t.Helper()
	response, err := c.open("GET", path, "")
	check(c.t, err)
	c.t.Cleanup(func() { _ = response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		c.t.Fatalf("GET %s: got %s", path, response.Status)
	}
	decoder := json.NewDecoder(response.Body)
	return func() (string, answer) {
		var event struct {
			Type   string
			Object json.RawMessage
		}
		_ = decoder.Decode(&event)
		return event.Type, answer{text: string(event.Object)}
	}
}

func named(name string) string { return `{"metadata":{"name":"` + name + `"}}` }

func gadget(name, spec string) string {
	return `{"apiVersion":"example.com/v1","kind":"Gadget","metadata":{"name":"` + name + `"},"spec":{` + spec + `}}`
}

func allowAll(context.Context, *auth.Request) (auth.Decision, error) {
	return auth.Decision{Verdict: auth.Allow}, nil
}
