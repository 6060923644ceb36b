package workloads_test

import (
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const core = "/api/v1/namespaces/default/"

// A client sends requests, written in YAML, to a server of its own.
type client struct {
	t      *testing.T
	server *servertest.Server
}

func start(t *testing.T, config apiserver.Config, options workloads.Options) *client {
	t.Helper()
	config.Kinds, config.DisablePlugins = workloads.Kinds(options), []string{"ServiceAccount"}
	return &client{t, servertest.Start(t, config)}
}

// do returns the code and the body of the answer. Any goroutine may call it.
func (c *client) do(method, path, body string) (int, rule.Value) {
	c.t.Helper()
	answer := c.server.Do(method, path, body)
	object := answer.Object()
	if object == nil {
		c.t.Errorf("%s %s: %s", method, path, answer.Text)
	}
	return answer.Code, rule.Of(object)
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
