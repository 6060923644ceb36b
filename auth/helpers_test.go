package auth_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const (
	core        = "/api/v1/namespaces/default"
	rbacAPI     = "/apis/rbac.authorization.k8s.io/v1"
	selfReviews = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// A server serves TLS on loopback until its test ends, or until stop is called.
type server struct {
	*servertest.Server
	t       *testing.T
	url     string
	serving tls.Certificate
	admin   *client
	stop    func()
}

func serve(t *testing.T, config apiserver.Config) *server {
	t.Helper()
	s := &server{t: t, serving: must(pki.SelfSigned())}
	config.TLS = &tls.Config{Certificates: []tls.Certificate{s.serving}}
	s.Server = servertest.Start(t, config)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	s.url = "https://" + listener.Addr().String()
	served := make(chan struct{})
	go func() {
		defer close(served)
		_ = s.Serve(context.Background(), listener) // it ends with Close
	}()
	s.stop = func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
		<-served
	}
	t.Cleanup(s.stop)
	s.admin = s.bearer(s.RESTConfig().BearerToken)
	return s
}

// restConfig reaches the server over the network.
func (s *server) restConfig(token string) *rest.Config {
	return &rest.Config{Host: s.url, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: pki.CertificatePEM(s.serving)}}
}

// A client sends requests with one credential.
type client struct {
	*server
	http    *http.Client
	headers []string
}

func (s *server) client(certificates ...tls.Certificate) *client {
	roots := x509.NewCertPool()
	roots.AddCert(s.serving.Leaf)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, Certificates: certificates}}
	s.t.Cleanup(transport.CloseIdleConnections)
	return &client{server: s, http: &http.Client{Transport: transport, Timeout: 10 * time.Second}}
}

func (s *server) bearer(token string) *client {
	return s.client().with("Authorization", "Bearer "+token)
}

func (s *server) user(name string, groups ...string) *client {
	return s.bearer(s.RESTConfigFor(auth.User{Name: name, Groups: groups}).BearerToken)
}

// with adds pairs of a header's name and value.
func (c *client) with(headers ...string) *client {
	return &client{c.server, c.http, append(headers, c.headers...)}
}

func (c *client) do(method, path, body string) (int, map[string]any) {
	c.t.Helper()
	request := must(http.NewRequest(method, c.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	for i := 0; i < len(c.headers); i += 2 {
		request.Header.Add(c.headers[i], c.headers[i+1])
	}
	response, err := c.http.Do(request)
	if err != nil {
		c.t.Fatalf("%s %s: %v", method, path, err)
	}
	defer func() { _ = response.Body.Close() }()
	text := must(io.ReadAll(response.Body))
	var object map[string]any
	if json.Unmarshal(text, &object) != nil {
		object = map[string]any{"message": string(text)}
	}
	return response.StatusCode, object
}

// expect returns the reply to a request, which must have the code.
func (c *client) expect(want int, method, path, body string) map[string]any {
	c.t.Helper()
	code, reply := c.do(method, path, body)
	if code != want {
		c.t.Fatalf("%s %s = %d %v, want %d", method, path, code, reply, want)
	}
	return reply
}

// is checks whom the server takes the client for: "NAME [GROUPS]", or the code of a refusal.
func (c *client) is(want string) map[string]any {
	c.t.Helper()
	code, reply := c.do("POST", selfReviews, "{}")
	user, got := jsonx.Map(reply, "status", "userInfo"), fmt.Sprint(code)
	if code == http.StatusCreated {
		got = fmt.Sprint(user["username"], " ", user["groups"])
	} else if strings.Contains(jsonx.String(reply, "message"), `"system:anonymous"`) {
		got = "anonymous"
	}
	if got != want {
		c.t.Errorf("the client is %s, want %s", got, want)
	}
	return user
}

// grant binds a ClusterRole to a user, in the whole cluster.
func (s *server) grant(role, user string) {
	s.t.Helper()
	s.admin.expect(201, "POST", rbacAPI+"/clusterrolebindings", fmt.Sprintf(
		`{"metadata":{"generateName":"b-"},"roleRef":{"kind":"ClusterRole","name":%q},"subjects":[{"kind":"User","name":%q}]}`, role, user))
}

// await reads a path until its reply is as wanted.
func (c *client) await(path string, done func(code int, reply map[string]any) bool) map[string]any {
	c.t.Helper()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(2 * time.Millisecond) {
		code, reply := c.do("GET", path, "")
		if done(code, reply) {
			return reply
		}
		if time.Now().After(deadline) {
			c.t.Fatalf("GET %s is still %d %v", path, code, reply)
		}
	}
}
