package aggregate_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
)

const aggregated = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"

func TestDiscoveryAndOpenAPIAreMerged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := startWith(t, func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(r.URL.String())) })
		synctest.Wait()
		r.expect(apiServices+"/v1.example.com", `"reason":"Passed","status":"True"`)
		r.expect("/apis", `"groups":[{"name":"apiregistration.k8s.io"`)
		r.expect("/apis", `"apiregistration.k8s.io/v1","version":"v1"}]},{"name":"example.com"`)
		r.expect("/apis", `{"freshness":"Current","resources":[{"resource":"widgets","responseKind":{"group":"example.com","kind":"Widget","version":"v1"},`+
			`"scope":"Cluster","shortNames":["w"],"singularResource":"","subresources":[{`, "Accept", aggregated)
		r.expect("/apis/example.com/v1", `"widgets/status"`)
		r.expect("/openapi/v3", `"/openapi/v3/apis/example.com/v1?hash=`)
		if got := r.do("GET", "/openapi/v3/apis/example.com/v1?hash=ours"); got != "200 /openapi/v3/apis/example.com/v1" {
			t.Errorf("the OpenAPI document = %s", got)
		}

		r.do("DELETE", apiServices+"/v1.example.com")
		r.expect(widgets, "404")
		r.expect("/apis/example.com", "404")
	})
}

func TestAvailabilityFollowsTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hung atomic.Bool
		var config apiserver.Config
		config.ServiceHandlers = map[string]http.Handler{"default/backend": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if hung.Load() {
				<-r.Context().Done()
			}
			withDiscovery(func(http.ResponseWriter, *http.Request) {})(w, r)
		})}
		r := start(t, config)
		r.apply(register, "")
		r.expect(widgets, "200")
		time.Sleep(time.Minute)

		hung.Store(true)
		time.Sleep(40 * time.Second)
		began := time.Now()
		r.expect(apiServices+"/v1.example.com", `"reason":"FailedDiscoveryCheck","status":"False"`)
		r.expect(widgets, "503 service unavailable")
		r.expect("/apis", `"freshness":"Stale"`, "Accept", aggregated)
		r.expect("/openapi/v3", "200")
		if waited := time.Since(began); waited > 0 {
			t.Errorf("requests waited %v for a dead server", waited)
		}

		hung.Store(false)
		time.Sleep(11 * time.Second)
		r.expect(widgets, "200")
	})
}

func TestLocalServicesFollowDefinitions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
  spec: {group: example.com, scope: Cluster, names: {kind: Widget, plural: widgets},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
		r := start(t, apiserver.Config{})
		r.expect(apiServices+"/v1.", `"reason":"Local"`)
		watch, err := r.open(t.Context(), "GET", apiServices+"?watch=1&fieldSelector=metadata.name=v1.example.com")
		r.check(err)
		defer func() { _ = watch.Body.Close() }()
		next := func(want string) {
			t.Helper()
			synctest.Wait()
			buffer := make([]byte, 4096)
			if n, _ := watch.Body.Read(buffer); !strings.Contains(string(buffer[:n]), want) {
				t.Errorf("event = %s, want %s", buffer[:n], want)
			}
		}
		r.apply(definition)
		next("ADDED")
		r.do("DELETE", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com")
		next("DELETED")
	})
}

func TestOwnGroupsCannotBeTakenOver(t *testing.T) {
	r := start(t, apiserver.Config{})
	for _, group := range []string{"", "apiregistration.k8s.io"} {
		r.apply(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: "v1.%s"},
  spec: {group: "%[1]s", version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: a, name: b}}}`, group)
	}
	r.expect("/api/v1/namespaces/default", "200")
	r.expect(apiServices, "200")
}
