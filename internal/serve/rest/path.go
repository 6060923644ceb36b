// Package rest serves the resources of an engine over HTTP.
package rest

import (
	"net/http"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/fields"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// A Request is what a request's method and URL say.
type Request struct {
	// Request is what authorizers are asked. Its Name may come from a field selector,
	// and in a request about a namespace its Namespace is that name too.
	auth.Request
	Query url.Values
	// Named says that the path itself names an object.
	Named bool
	// InNamespace says that the path has a namespace before its resource.
	InNamespace bool
	// HasSubpath says that the path goes on behind the subresource.
	HasSubpath bool
}

// Parse reads a request's method and URL. It never fails: a path that names no resource leaves Resource empty.
func Parse(method string, u *url.URL) Request {
	r := Request{Request: auth.Request{Path: u.Path}}
	if u.RawQuery != "" {
		r.Query = u.Query()
	}
	parts := strings.SplitN(strings.Trim(u.Path, "/"), "/", 10)
	switch {
	case parts[0] == "api" && len(parts) > 2:
		r.Version, parts = parts[1], parts[2:]
	case parts[0] == "apis" && len(parts) > 3:
		r.Group, r.Version, parts = parts[1], parts[2], parts[3:]
	default:
		r.Verb = strings.ToLower(method)
		return r
	}
	r.Verb = verbOf(method)
	if len(parts) > 1 && (parts[0] == "watch" || parts[0] == "proxy") {
		r.Verb, parts = parts[0], parts[1:]
	}
	if parts[0] == "namespaces" && len(parts) > 1 {
		r.Namespace = parts[1]
		if len(parts) > 2 && parts[2] != "status" && parts[2] != "finalize" {
			r.InNamespace, parts = true, parts[2:]
		}
	}
	r.HasSubpath = len(parts) > 3
	parts = append(parts, "", "")
	r.Resource, r.Name, r.Subresource = parts[0], parts[1], parts[2]
	r.Named = r.Name != ""
	if r.Resource == "" {
		return Request{Request: auth.Request{Path: u.Path, Verb: strings.ToLower(method)}, Query: r.Query}
	}
	if !r.Named {
		r.readCollection()
	}
	return r
}

func verbOf(method string) string {
	switch method {
	case http.MethodGet, http.MethodHead:
		return "get"
	case http.MethodPost:
		return "create"
	case http.MethodPut:
		return "update"
	case http.MethodPatch:
		return "patch"
	case http.MethodDelete:
		return "delete"
	}
	return ""
}

func (r *Request) readCollection() {
	switch r.Verb {
	case "delete":
		r.Verb = "deletecollection"
	case "get":
		r.Verb = "list"
		if isSet(r.Query, "watch") {
			r.Verb = "watch"
		}
	case "watch":
	default:
		return
	}
	r.LabelSelector, r.FieldSelector = r.Query.Get("labelSelector"), r.Query.Get("fieldSelector")
	if r.FieldSelector == "" || r.Verb == "deletecollection" {
		return
	}
	if selector, err := fields.ParseSelector(r.FieldSelector); err == nil {
		if name, ok := selector.RequiresExactMatch("metadata.name"); ok && len(objectmeta.PathSegment(name, false)) == 0 {
			r.Name = name
		}
	}
}

// isSet reads a boolean parameter as the reference does: anything but 0 and false is true.
func isSet(query url.Values, name string) bool {
	values := query[name]
	return len(values) > 0 && values[0] != "0" && !strings.EqualFold(values[0], "false")
}
