package rest

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

// FuzzParse checks that authorizers are asked about nothing but what the path names.
func FuzzParse(f *testing.F) {
	for _, path := range []string{
		"/", "/api/v1", "/api/v1/namespaces/a", "/api/v1/namespaces/a/finalize", "/api/v1/watch/namespaces/a/pods/b",
		"/apis/g/v1/namespaces/a/things/b/status/more", "/apis/g/v1/namespaces//things", "//api/v1/namespaces/a//b", "/api/v1/../secrets",
	} {
		f.Add("GET", path, "watch=1&fieldSelector=metadata.name%3Dc")
		f.Add("DELETE", path, "fieldSelector=metadata.name%3Dc")
	}
	f.Fuzz(func(t *testing.T, method, path, query string) {
		r := Parse(method, &url.URL{Path: path, RawQuery: query})
		segments := append(strings.Split(path, "/"), "")
		for _, part := range []string{r.Group, r.Version, r.Namespace, r.Resource, r.Subresource} {
			if !slices.Contains(segments, part) || r.Resource == "" && part != "" {
				t.Fatalf("%q does not belong in %+v", part, r)
			}
		}
		selected := !r.Named && r.Name != ""
		switch {
		case r.Path != path, strings.Contains(r.Name, "/"), r.Named && !slices.Contains(segments, r.Name):
			t.Fatalf("the path or the name of %+v is not the request's", r)
		case selected && r.Verb != "list" && r.Verb != "watch":
			t.Fatalf("%+v would be authorized for one object, and is about a collection", r)
		case r.Resource != "" && r.Verb == "delete" && !r.Named:
			t.Fatalf("%+v deletes a collection with the verb for one object", r)
		}
	})
}
