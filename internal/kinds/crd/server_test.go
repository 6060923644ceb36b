package crd_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const (
	crds      = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
	widgetCRD = crds + "/widgets.example.com"
	widgets   = "/apis/example.com/v1/namespaces/default/widgets"
	widgetsV2 = "/apis/example.com/v2/namespaces/default/widgets"
	anyFields = `{openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}`
)

// definition returns a CRD with the versions v1 and v2. more is further fields of its spec.
func definition(plural, kind, more string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]s.example.com},
		spec: {group: example.com, scope: Namespaced, names: {plural: %[1]s, kind: %[2]s}, versions: [
			{name: v1, served: true, storage: true, schema: %[3]s}, {name: v2, served: true, storage: false, schema: %[3]s}], %[4]s}}`,
		plural, kind, anyFields, more)
}

// widget returns a Widget. name may be followed by more metadata.
func widget(name, more string) string {
	return `{apiVersion: example.com/v1, kind: Widget, metadata: {name: ` + name + `}, ` + more + `}`
}

type server struct {
	*servertest.Server
	t testing.TB
}

func start(t testing.TB, config apiserver.Config) *server {
	t.Helper()
	return &server{servertest.Start(t, config), t}
}

// send takes a body in YAML. It may be called from any goroutine.
func (s *server) send(method, path, body string) (int, map[string]any) {
	s.t.Helper()
	answer := s.Do(method, path, strings.ReplaceAll(body, "\t", " "))
	if answer.Code == 0 {
		s.t.Errorf("%s %s: %s", method, path, answer.Text)
	}
	return answer.Code, answer.Object()
}

func (s *server) want(code int, method, path, body string) map[string]any {
	s.t.Helper()
	got, object := s.send(method, path, body)
	if got != code {
		s.t.Fatalf("%s %s = %d %s, want %d", method, path, got, jsonx.Append(nil, object), code)
	}
	return object
}

func (s *server) wantMessage(code int, method, path, body, part string) {
	s.t.Helper()
	if message := jsonx.String(s.want(code, method, path, body), "message"); !strings.Contains(message, part) {
		s.t.Errorf("%s %s says %q, want %q in it", method, path, message, part)
	}
}

func wantField(t *testing.T, object map[string]any, path, want string) {
	t.Helper()
	if got := string(jsonx.Append(nil, jsonx.Get(object, strings.Split(path, ".")...))); got != want {
		t.Errorf("%s = %s, want %s", path, got, want)
	}
}

// reasonOf returns the reason of a condition, or "".
func reasonOf(crd map[string]any, condition string) string {
	for _, c := range jsonx.Maps(crd, "status", "conditions") {
		if c["type"] == condition {
			return jsonx.String(c, "reason")
		}
	}
	return ""
}
