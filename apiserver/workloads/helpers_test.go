package workloads_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

const core = "/api/v1/namespaces/default/"

// A client sends requests, written in YAML, to a server of its own.
type client struct {
	t      *testing.T
	server *apiserver.Server
	http   *http.Client
	host   string
}

func start(t *testing.T, config apiserver.Config, options workloads.Options) *client {
	t.Helper()
	config.Kinds, config.DisablePlugins = workloads.Kinds(options), []string{"ServiceAccount"}
	server, err := apiserver.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	transport, err := rest.HTTPClientFor(server.RESTConfig())
	if err != nil {
		t.Fatal(err)
	}
	return &client{t, server, transport, server.RESTConfig().Host}
}

// do returns the code and the body of the answer. Any goroutine may call it.
func (c *client) do(method, path, body string) (int, rule.Value) {
	c.t.Helper()
	code, answer, err := c.send(method, path, body)
	if err != nil {
		c.t.Errorf("%s %s: %v", method, path, err)
	}
	return code, rule.Of(answer)
}

func (c *client) send(method, path, body string) (int, map[string]any, error) {
	if body != "" && !strings.HasPrefix(body, `{"`) {
		text, err := yaml.YAMLToJSON([]byte(body))
		if err != nil {
			return 0, nil, err
		}
		body = string(text)
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.host+path, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, nil, err
	}
	answer, err := jsonx.DecodeObject(text)
	return response.StatusCode, answer, err
}

// want is do for a request whose code is known.
func (c *client) want(code int, method, path, body string) rule.Value {
	c.t.Helper()
	got, answer := c.do(method, path, body)
	if got != code {
		c.t.Fatalf("%s %s %.200s: got %d %.500s, want %d", method, path, body, got, jsonx.Append(nil, answer.V), code)
	}
	return answer
}
