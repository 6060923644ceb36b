package auth_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// routes returns the paths that are not those of resources, and then those that are.
func routes(s *server) (fixed, resources []string) {
	fixed = append(jsonx.Strings(s.admin.expect(200, "GET", "/", ""), "paths"),
		"/", "/version/", "/healthz/ping", "/livez/ping", "/readyz/etcd", "/metrics", "/debug/pprof/", "/debug/pprof/heap", "/backup", "/logs",
		"/openapi/v2", "/openapi/v3", "/openapi/v3/api/v1", "/.well-known/openid-configuration", "/openid/v1/jwks",
		"/healthz/../api/v1/secrets", "/version/../metrics", "//api/v1/secrets", "/healthz%2f..%2fmetrics")
	versions := []string{"/api/v1"}
	for _, group := range jsonx.Maps(s.admin.expect(200, "GET", "/apis", ""), "groups") {
		fixed = append(fixed, "/apis/"+jsonx.String(group, "name"))
		for _, version := range jsonx.Maps(group, "versions") {
			versions = append(versions, "/apis/"+jsonx.String(version, "groupVersion"))
		}
	}
	for _, version := range versions {
		for _, resource := range jsonx.Maps(s.admin.expect(200, "GET", version, ""), "resources") {
			plural, subresource, below := strings.Cut(jsonx.String(resource, "name"), "/")
			collection := "/" + plural
			if resource["namespaced"] == true {
				collection = "/namespaces/default" + collection
			}
			if below {
				resources = append(resources, version+collection+"/default/"+subresource)
			} else {
				resources = append(resources, version+collection, version+collection+"/default", version+"/"+plural+"?watch=true", version+"/watch"+collection)
			}
		}
	}
	return append(fixed, versions...), resources
}

// What is open here is what the reference's default roles give: system:public-info-viewer
// to anyone, and system:discovery and system:basic-user to any user.
func TestEveryRouteIsClosed(t *testing.T) {
	t.Parallel()
	s := serve(t, apiserver.Config{Kinds: workloads.Kinds(workloads.Options{})})
	s.admin.expect(201, "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", `{"metadata":{"name":"widgets.example.com"},"spec":{
		"group":"example.com","scope":"Namespaced","names":{"kind":"Widget","plural":"widgets"},
		"versions":[{"name":"v1","served":true,"storage":true,"subresources":{"status":{}},"schema":{"openAPIV3Schema":{"type":"object"}}}]}}`)
	fixed, resources := routes(s)
	for _, want := range []string{core + "/serviceaccounts/default/token", core + "/pods/default/exec", "/apis/example.com/v1/namespaces/default/widgets"} {
		if !slices.Contains(resources, want) {
			t.Fatalf("discovery does not lead to %s", want)
		}
	}
	anonymous, nobody, wrong := s.client(), s.user("nobody"), s.bearer("wrong")
	check := func(c *client, open bool, method, path string) {
		t.Helper()
		if code, reply := c.do(method, path, ""); (code != 403) != open {
			t.Errorf("%s %s = %d %v, but open is %t", method, path, code, reply["message"], open)
		}
	}
	for _, path := range slices.Concat(fixed, resources) {
		public := slices.Contains([]string{"/healthz", "/livez", "/readyz", "/version", "/version/"}, path)
		root := strings.Split(path, "/")[1]
		discovery := slices.Contains(fixed, path) && (root == "api" || root == "apis" || root == "openapi")
		last := strings.TrimSuffix(strings.TrimSuffix(path, "/default"), "?watch=true")
		ownReview := strings.HasPrefix(last[strings.LastIndex(last, "/"):], "/selfsubject") && !strings.Contains(path, "/watch/")
		for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"} {
			check(anonymous, method == "GET" && public, method, path)
			check(nobody, method == "GET" && (public || discovery) || method == "POST" && ownReview, method, path)
		}
		wrong.expect(401, "GET", path, "")
	}
}
