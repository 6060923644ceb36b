package apiserver_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/serve/migrate"
	"github.com/coracle-k8s/coracle/internal/state/backup"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestFace(t *testing.T) {
	buoys := kind.Kind{Group: "example.com", Name: "Buoy", Plural: "buoys", Versions: []kind.Version{{Name: "v1"}, {Name: "v2"}}}
	s := servertest.Start(t, apiserver.Config{
		Kinds: []kind.Kind{buoys},
		Face: apiserver.Face{Name: "Harbour", Version: "v2.7.1", Show: func(r schema.GroupVersionResource) bool {
			return r.Group == "example.com" && r.Version == "v1" || r.Resource == "namespaces"
		}},
		Outbound: apiserver.Outbound{ServiceHandlers: map[string]http.Handler{"default/tides": http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})}},
	}, `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.tides.example}, spec: {group: tides.example, version: v1,
		groupPriorityMinimum: 1, versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: default, name: tides}}}`)
	web := httptest.NewServer(s)
	defer web.Close()
	outside := servertest.NewClient(t, &rest.Config{Host: web.URL, BearerToken: s.RESTConfig().BearerToken, Transport: web.Client().Transport})

	for _, path := range []string{
		configMaps, configMaps + "?watch=1&timeoutSeconds=1", "/api/v1/watch/secrets", "/apis/example.com/v2/buoys", "/apis/example.com/v2", backup.Path,
		"/apis/rbac.authorization.k8s.io", "/apis/rbac.authorization.k8s.io/v1/clusterroles/admin", "/openapi/v3/apis/rbac.authorization.k8s.io/v1",
		"/apis/tides.example/v1", "/apis/tides.example/v1/tides", "/openapi/v3/apis/tides.example/v1",
	} {
		outside.Want(404, "GET", path, "")
	}
	outside.Want(404, "POST", migrate.Path, "")
	outside.Want(404, "POST", configMaps, "{metadata: {name: a}}")
	s.Want(201, "POST", configMaps, "{metadata: {name: a}}")
	s.Want(200, "GET", "/apis/example.com/v2/buoys", "")
	outside.Want(200, "GET", "/readyz", "")

	if err := s.ApplyText(gadgetCRD); err != nil {
		t.Fatal(err)
	}
	outside.Want(200, "GET", gadgets, "")
	const aggregated = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
	for _, tc := range []struct{ path, accept, shown, hidden string }{
		{"/api/v1", "", "namespaces/status", "secrets"},
		{"/api", aggregated, "namespaces", "secrets"},
		{"/apis", "", "example.com/v1", "example.com/v2"},
		{"/apis", aggregated, "gadgets", "tides.example"},
		{"/openapi/v3", "", "apis/example.com/v1", "rbac"},
		{"/openapi/v3/api/v1", "", `"title":"Harbour","version":"v2.7.1"`, "ConfigMap"},
		{"/openapi/v2", "", "com.example.v1.Buoy", "ClusterRole"},
		{"/version", "", `"gitVersion": "v2.7.1"`, "v1.37"},
	} {
		if text := outside.Want(200, "GET", tc.path, "", "Accept", tc.accept).Text; !strings.Contains(text, tc.shown) || strings.Contains(text, tc.hidden) {
			t.Errorf("%s: want %s and no %s in %.500s", tc.path, tc.shown, tc.hidden, text)
		}
		if text := s.Want(200, "GET", tc.path, "", "Accept", tc.accept).Text; !strings.Contains(text, tc.hidden) {
			t.Errorf("%s: a client in the process does not see %s", tc.path, tc.hidden)
		}
	}
}

func TestAFaceNeedsASemanticVersion(t *testing.T) {
	if _, err := apiserver.New(apiserver.Config{Face: apiserver.Face{Version: "latest"}}); err == nil || !strings.Contains(err.Error(), "Face's Version") {
		t.Errorf("got %v", err)
	}
}
