package discovery

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
)

func sampleCatalog() *registry.Catalog {
	v1 := []kind.Version{{Name: "v1"}}
	old := &kind.Kind{Traits: traits.Custom(), Group: "example.com", Name: "Old", Plural: "olds", Versions: []kind.Version{{Name: "v1beta1"}, {Name: "v3", Unserved: true}}}
	return &registry.Catalog{
		Static: []*kind.Kind{
			{Name: "Event", Plural: "events", Versions: v1},
			{Group: "events.k8s.io", Name: "Event", Plural: "events", StoredAs: "events", Versions: v1},
		},
		Custom: []*kind.Kind{
			old, {Group: "example.com", Name: "Widget", Plural: "widgets", Traits: traits.Custom(), Versions: []kind.Version{{Name: "v1", Scale: &kind.Scale{}}}},
		},
		Terminating: map[*kind.Kind]bool{old: true},
		Remote:      []registry.Remote{{Group: "metrics.example", Version: "v1", GroupPriority: 2000, Stale: true}},
	}
}

func get(h http.Handler, path string, header ...string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	h.ServeHTTP(w, r)
	return w
}

func handlerOf(c **registry.Catalog) *Handler {
	return New(Options{Catalog: func() *registry.Catalog { return *c }, NotFound: http.NotFoundHandler()})
}

func TestDocuments(t *testing.T) {
	catalog := sampleCatalog()
	h := handlerOf(&catalog)
	const aggregated = mediaJSON + aggregatedParameters
	for _, tc := range []struct {
		name, path, accept string
		code               int
		want               string
	}{
		{"the core group is apart", "/api/", "", 200, `"versions":["v1"]`},
		{"a stable version is preferred", "/apis/example.com", "", 200, `"preferredVersion":{"groupVersion":"example.com/v1",`},
		{"an unserved version is absent", "/apis/example.com/v3", "", 404, "404 page not found"},
		{"a shared store has its home's hash", "/apis/events.k8s.io/v1", "", 200, `"storageVersionHash":"r2yiGXH7wu8="`},
		{"scale names its own group", "/apis/example.com/v1", "", 200, `{"group":"autoscaling","kind":"Scale","name":"widgets/scale"`},
		{"a terminating kind takes no writes", "/apis/example.com/v1beta1", "", 200, `["delete","deletecollection","get","list","watch"]`},
		{"a remote group goes by its priority", "/apis", aggregated, 200, `{"freshness":"Stale","version":"v1"}]},{"metadata":{"name":"example.com"}`},
		{"a remote version is not answered here", "/apis/metrics.example/v1", "", 404, "404 page not found"},
		{"only the roots aggregate", "/apis/example.com", aggregated, 406, "NotAcceptable"},
		{"the core group is not below /apis", "/apis//v1", "", 404, "404 page not found"},
		{"YAML", "/apis", mediaYAML, 200, "kind: APIGroupList"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if w := get(h, tc.path, "Accept", tc.accept); w.Code != tc.code || !strings.Contains(w.Body.String(), tc.want) {
				t.Errorf("GET %s = %d %s, want %d with %s", tc.path, w.Code, w.Body, tc.code, tc.want)
			}
		})
	}
}

func TestTheGroupOfAPIServicesComesBeforeEveryRemoteOne(t *testing.T) {
	groups := Groups(&registry.Catalog{
		Static: []*kind.Kind{
			{Group: "apps", Name: "Deployment", Plural: "deployments", Versions: []kind.Version{{Name: "v1"}}},
			{Group: "apiregistration.k8s.io", Name: "APIService", Plural: "apiservices", Versions: []kind.Version{{Name: "v1"}}},
		},
		Remote: []registry.Remote{{Group: "a.example", Version: "v1", GroupPriority: 20000}},
	})
	if got, want := groups[0].Name+" "+groups[1].Name+" "+groups[2].Name, "apiregistration.k8s.io a.example apps"; got != want {
		t.Errorf("the order is %s, want %s", got, want)
	}
}

func TestETagFollowsTheContent(t *testing.T) {
	catalog := sampleCatalog()
	h := handlerOf(&catalog)
	etag := get(h, "/apis").Header().Get("Etag")
	catalog = sampleCatalog()
	if code := get(h, "/apis", "If-None-Match", etag).Code; code != http.StatusNotModified {
		t.Errorf("with the same kinds: %d, want 304", code)
	}
	catalog = &registry.Catalog{Static: catalog.Static}
	if code := get(h, "/apis", "If-None-Match", etag).Code; code != http.StatusOK {
		t.Errorf("with other kinds: %d, want 200", code)
	}
}

func TestProtobuf(t *testing.T) {
	catalog := sampleCatalog()
	var envelope runtime.Unknown
	var list metav1.APIResourceList
	if err := envelope.Unmarshal(get(handlerOf(&catalog), "/api/v1", "Accept", mediaProtobuf).Body.Bytes()[4:]); err != nil {
		t.Fatal(err)
	}
	if err := list.Unmarshal(envelope.Raw); err != nil || len(list.APIResources) != 1 || len(list.APIResources[0].Verbs) != 8 {
		t.Errorf("got %v, %v; want events with eight verbs", list, err)
	}
}
