package servertest

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A Client sends requests as one user. Any goroutine may call Open and Do.
type Client struct {
	t    testing.TB
	http *http.Client
	host string
}

// NewClient returns a client for a configuration.
func NewClient(t testing.TB, config *rest.Config) *Client {
	t.Helper()
	client, err := rest.HTTPClientFor(config)
	must(t, err)
	return &Client{t, client, config.Host}
}

// As returns a client that may do only what the authorizers allow the user.
func (s *Server) As(user string, groups ...string) *Client {
	return NewClient(s.t, s.RESTConfigFor(auth.User{Name: user, Groups: groups}))
}

// An Answer is a whole reply. If none came, Code is zero and Text says why.
type Answer struct {
	Code   int
	Header http.Header
	Text   string
}

// Object is the body, or nil if that is no JSON object.
func (a Answer) Object() map[string]any {
	object, _ := jsonx.DecodeObject([]byte(a.Text))
	return object
}

// Open leaves the reply unread. The header is pairs of a name and a value. Without a Content-Type
// among them, the body may be written in YAML, and is sent as JSON or as a merge patch.
func (c *Client) Open(method, path, body string, header ...string) (*http.Response, error) {
	h := http.Header{}
	for i := 0; i < len(header); i += 2 {
		h.Add(header[i], header[i+1])
	}
	if h.Get("Content-Type") == "" && body != "" {
		h.Set("Content-Type", "application/json")
		if method == http.MethodPatch {
			h.Set("Content-Type", "application/merge-patch+json")
		}
		if !strings.HasPrefix(body, `{"`) {
			text, err := yaml.YAMLToJSON([]byte(body))
			if err != nil {
				return nil, err
			}
			body = string(text)
		}
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.host+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = h
	return c.http.Do(request)
}

// Do is Open that reads the reply.
func (c *Client) Do(method, path, body string, header ...string) Answer {
	response, err := c.Open(method, path, body, header...)
	if err != nil {
		return Answer{Text: err.Error()}
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return Answer{Text: err.Error()}
	}
	return Answer{response.StatusCode, response.Header, string(text)}
}

// Want is Do that ends the test unless the reply has the code.
func (c *Client) Want(code int, method, path, body string, header ...string) Answer {
	c.t.Helper()
	a := c.Do(method, path, body, header...)
	if a.Code != code {
		c.t.Fatalf("%s %.200s %.200s: got %d %.600s, want %d", method, path, body, a.Code, a.Text, code)
	}
	return a
}
