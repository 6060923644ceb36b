package aggregate_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const (
	apiServices = "/apis/apiregistration.k8s.io/v1/apiservices"
	widgets     = "/apis/example.com/v1/widgets"
	resources   = `{"groupVersion":"example.com/v1","resources":[{"name":"widgets/status","kind":"Widget","verbs":["get"]},
		{"name":"widgets","kind":"Widget","shortNames":["w"],"verbs":["list"]}]}`
	// register is formatted with the rest of the spec.
	register = `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.example.com}, spec:
  {group: example.com, version: v1, groupPriorityMinimum: 19000, versionPriority: 1, service: {namespace: default, name: backend}, %s}}`
)

// A rig is a server in front, and a client of it.
type rig struct {
	*testing.T
	server *servertest.Server
	host   string
	client *http.Client
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func start(t *testing.T, config apiserver.Config) *rig {
	r := &rig{T: t, server: servertest.Start(t, config)}
	return r.as(auth.User{Name: "ann", UID: "7", Groups: []string{"system:masters"}, Extra: map[string][]string{"a.b/c d": {"e"}}})
}

// startWith registers a handler as the extension server of example.com/v1.
func startWith(t *testing.T, backend http.HandlerFunc) *rig {
	var config apiserver.Config
	config.ServiceHandlers = map[string]http.Handler{"default/backend": withDiscovery(backend)}
	r := start(t, config)
	r.apply(register, "")
	return r
}

func withDiscovery(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/apis/example.com/v1":
			_, _ = io.WriteString(w, resources)
		case "/openapi/v3":
			_, _ = io.WriteString(w, `{"paths":{"apis/example.com/v1":{"serverRelativeURL":"/elsewhere?hash=1"}}}`)
		default:
			next(w, r)
		}
	}
}

func (r *rig) as(user auth.User) *rig {
	config := r.server.RESTConfigFor(user)
	client, err := rest.HTTPClientFor(config)
	r.check(err)
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &rig{r.T, r.server, config.Host, client}
}

func (r *rig) apply(format string, args ...any) {
	r.Helper()
	r.check(r.server.ApplyText(fmt.Sprintf(format, args...)))
}

func (r *rig) open(ctx context.Context, method, path string, header ...string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, r.host+path, nil)
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(header); i += 2 {
		request.Header.Add(header[i], header[i+1])
	}
	return r.client.Do(request)
}

// do returns the status code and the body, on one line.
func (r *rig) do(method, path string, header ...string) string {
	r.Helper()
	response, err := r.open(r.Context(), method, path, header...)
	r.check(err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	r.check(err)
	return fmt.Sprint(response.StatusCode, " ", strings.TrimSpace(string(body)))
}

func (r *rig) expect(path, want string, header ...string) {
	r.Helper()
	if got := r.do(http.MethodGet, path, header...); !strings.Contains(got, want) {
		r.Errorf("GET %s = %.900s\nwant it to hold %s", path, got, want)
	}
}
