package egress

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/callout"
)

const header = "apiVersion: apiserver.k8s.io/v1beta1\nkind: EgressSelectorConfiguration\negressSelections:\n"

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, dir, name, transport string) Routes {
	t.Helper()
	routes, err := Load(write(t, dir, "egress.yaml", header+"- {name: "+name+", connection: {proxyProtocol: HTTPConnect, transport: "+transport+"}}"))
	if err != nil {
		t.Fatal(err)
	}
	return routes
}

func unstarted(t *testing.T, h http.HandlerFunc) *httptest.Server {
	s := httptest.NewUnstartedServer(h)
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(s.Close)
	return s
}

// tunnelTo is a proxy that knows one target, example.com:8443, and finds it at a server of the test.
func tunnelTo(backend *httptest.Server) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.RequestURI != "example.com:8443" {
			http.Error(w, "no", http.StatusForbidden)
			return
		}
		far, err := net.Dial("tcp", backend.Listener.Addr().String())
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		near, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
		_, _ = io.Copy(near, far)
		_ = near.Close()
	}
}

func TestTunnels(t *testing.T) {
	backend := unstarted(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "hello "+r.Host) })
	backend.StartTLS()
	dir := t.TempDir()
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: backend.Certificate().Raw})
	key, _ := x509.MarshalPKCS8PrivateKey(backend.TLS.Certificates[0].PrivateKey)
	write(t, dir, "cert.pem", string(ca))
	write(t, dir, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	open, secure, local := unstarted(t, tunnelTo(backend)), unstarted(t, tunnelTo(backend)), unstarted(t, tunnelTo(backend))
	secure.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	socket, err := net.Listen("unix", filepath.Join(dir, "s"))
	if err != nil {
		t.Fatal(err)
	}
	_ = local.Listener.Close()
	local.Listener = socket
	open.Start()
	secure.StartTLS()
	local.Start()

	byURL := callout.Endpoint{URL: "https://example.com:8443", CABundle: ca}
	byService := callout.Endpoint{Service: callout.Service{Namespace: "ops", Name: "hook", Port: 443}, Insecure: true}
	tcp := func(s *httptest.Server, more string) string { return fmt.Sprintf("{tcp: {url: %q, %s}}", s.URL, more) }
	for _, tc := range []struct {
		name, transport string
		endpoint        callout.Endpoint
		want            string
	}{
		{"controlplane", tcp(open, ""), byURL, "hello example.com:8443"},
		{"controlplane", tcp(secure, "tlsConfig: {caBundle: cert.pem, clientCert: cert.pem, clientKey: key.pem}"), byURL, "hello example.com:8443"},
		{"controlplane", tcp(secure, "tlsConfig: {caBundle: cert.pem}"), byURL, "through the proxy"},
		{"controlplane", tcp(secure, ""), byURL, "failed to verify certificate"},
		{"controlplane", tcp(open, ""), callout.Endpoint{URL: "https://other.test"}, "it answered 403 Forbidden"},
		{"cluster", "{uds: {udsName: s}}", byService, "hello hook.ops.svc:443"},
		{"cluster", "{uds: {udsName: absent}}", byService, "through the proxy"},
	} {
		routes := load(t, dir, tc.name, tc.transport)
		if (routes.Cluster != nil) != (tc.name == "cluster") || (routes.ControlPlane != nil) != (tc.name == "controlplane") {
			t.Fatalf("the selection %s gives the wrong route", tc.name)
		}
		client := callout.New(callout.Options{
			Addresses: map[string]string{"ops/hook": "example.com:8443"}, DialService: routes.Cluster, DialURL: routes.ControlPlane,
		})
		reply, err := client.Post(t.Context(), callout.Call{Endpoint: tc.endpoint, Timeout: 10 * time.Second})
		if got := fmt.Sprint(string(reply), err); !strings.Contains(got, tc.want) {
			t.Errorf("through %s, Post = %q, want %q in it", tc.transport, got, tc.want)
		}
		client.Close()
	}
}

func TestASilentProxyIsGivenUpOn(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	silent := unstarted(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	silent.Start()
	dial := load(t, t.TempDir(), "cluster", fmt.Sprintf("{tcp: {url: %q}}", silent.URL)).Cluster
	if _, err := dial(ctx, "tcp", "hook.test:1"); !errors.Is(err, context.Canceled) {
		t.Errorf("dial = %v, want the context's error", err)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	const connect = "- name: cluster\n  connection:\n    proxyProtocol: HTTPConnect\n    transport:\n"
	const direct = "  connection: {proxyProtocol: Direct}\n"
	for text, want := range map[string]string{
		"- name: etcd\n" + direct + "- name: Master\n" + direct:          "<nil>",
		"- name: cluster\n  connection:\n    proxyProtocol: SOCKS":       `egress.yaml:6: egressSelections[0].connection.proxyProtocol: "SOCKS" is not supported`,
		"- name: cluster\n" + direct + "- name: cluster\n" + direct:      ":6: egressSelections[1].name: \"cluster\" is selected twice",
		"- name: nodes\n" + direct:                                       `:4: egressSelections[0].name: "nodes" is not supported`,
		"- name: cluster\n  link: {}":                                    ":5: egressSelections[0].link: is not supported",
		"- name: cluster\n  name: etcd":                                  `:5: the key "name" is repeated`,
		"  name: cluster":                                                "must be a list, not object",
		connect:                                                          "must have either tcp or uds",
		connect + "      tcp: {url: 'proxy.test:80'}":                    ":8: egressSelections[0].connection.transport.tcp.url: must be https://",
		connect + "      tcp: {url: 'http://proxy.test', tlsConfig: {}}": "not https",
		connect + "      tcp:\n        url: https://proxy.test\n        tlsConfig: {caBundle: absent.pem}": ":10: ",
		strings.Replace(connect, "HTTPConnect", "GRPC", 1) + "      tcp: {url: 'http://proxy.test'}":       ":8: egressSelections[0].connection.transport.tcp: must not be set",
	} {
		if _, err := Load(write(t, t.TempDir(), "egress.yaml", header+text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("Load of\n%s\n= %v, want %q in it", text, err, want)
		}
	}
}
