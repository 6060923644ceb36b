package aggregate

import (
	"net/http"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/serve/front"
)

const openAPIPrefix = "/openapi/v3"

// Serve answers an authorized request if an extension server is to, and reports whether it has.
func (l *Layer) Serve(w http.ResponseWriter, r *http.Request, x *front.Exchange) bool {
	group, version := VersionOf(x)
	switch group {
	case "":
		return false
	case Group:
		if x.Resource == Plural {
			if err := l.register(r.Context()); err != nil {
				l.Logger.Warn("the APIServices of the local groups could not be written", "error", err)
			}
		}
		return false
	}
	snapshot := l.Store.Snapshot()
	s := remoteOf(snapshot, group, version)
	if s == nil && x.Resource != "" && l.Registry.Find(snapshot, group, x.Resource) != nil {
		return false
	}
	if s == nil { // another replica may know of it
		s = remoteOf(l.Store.CatchUp(r.Context()), group, version)
	}
	if s != nil {
		l.proxy(w, r, x, s)
	}
	return s != nil
}

// Streams reports whether a request to an extension server may last for as long as its client likes: it
// asks for an upgrade, or has one of the names that, on the reference, such a server can rely on for a stream.
func (l *Layer) Streams(x *front.Exchange) bool {
	named := x.Verb == "proxy" || slices.Contains([]string{"attach", "exec", "log", "portforward", "proxy"}, x.Subresource)
	return (named || x.HTTP.Header["Upgrade"] != nil) && remoteOf(l.Store.Snapshot(), x.Group, x.Version) != nil
}

// VersionOf returns the version of the resource, or of the discovery or OpenAPI document, that a request is for.
func VersionOf(x *front.Exchange) (group, version string) {
	if x.Resource != "" {
		return x.Group, x.Version
	}
	below, ok := strings.CutPrefix(strings.TrimPrefix(x.Path, openAPIPrefix), "/apis/")
	group, version, _ = strings.Cut(strings.TrimSuffix(below, "/"), "/")
	if !ok || version == "" || strings.Contains(version, "/") {
		return "", ""
	}
	return group, version
}
