package apiserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gorilla/mux"
	"k8s.io/apimachinery/pkg/version"

	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/serve/discovery"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/serve/migrate"
	"github.com/coracle-k8s/coracle/internal/serve/openapi"
	"github.com/coracle-k8s/coracle/internal/serve/rest"
	"github.com/coracle-k8s/coracle/internal/state/backup"
)

// front returns the handler of all requests. One whose path names a resource goes to its extension
// server or to the one handler of all resources. The router of other paths is built at its first use.
func (s *Server) front(trees map[string]http.Handler) (http.Handler, error) {
	c := &s.config
	observers, err := s.observers()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(addPaths(trees, c.Paths), s.checkReadyChecks()); err != nil {
		return nil, err
	}
	resources, paths := &rest.Handler{Engine: s.engine}, lazily(func() http.Handler { return newRouter(trees) })
	route := func(w http.ResponseWriter, r *http.Request) {
		switch x := front.ExchangeOf(r); {
		case s.aggregator.Serve(w, r, x):
		case x.Resource != "":
			resources.Serve(w, r, &x.Request, &x.Outcome)
		default:
			paths.ServeHTTP(w, r)
		}
	}
	router, err := s.behindFace(http.HandlerFunc(route), trees)
	if err != nil {
		return nil, err
	}
	return front.New(front.Options{
		Observers: observers, OnUnauthorized: c.OnUnauthorized,
		Authenticate: s.authn.authenticate, Streams: s.streams, Strip: s.authn.certificates.Strip, Authorize: s.authz.check, Middleware: c.Middleware,
		Router: router, Logger: c.Logger,
		Fairness: s.fairness, Limits: front.Limits{Watches: c.Limits.Watches, RequestTimeout: c.Limits.RequestTimeout},
	}), nil
}

// ownPaths returns the handlers of the paths that every server has, each of which serves all below its path too.
func (s *Server) ownPaths() map[string]http.Handler {
	paths := map[string]http.Handler{
		"/healthz":   s.probe("healthz"),
		"/livez":     s.probe("livez"),
		"/readyz":    s.probe("readyz"),
		"/version":   http.HandlerFunc(s.serveVersion),
		"/metrics":   lazily(s.metrics.Handler),
		backup.Path:  s.forAllResources("list", s.serveBackup),
		migrate.Path: s.forAllResources("update", s.serveMigration),
	}
	maps.Copy(paths, s.documents(s.aggregator.Catalog))
	return paths
}

// documents returns the paths that describe the kinds of the latest catalog.
func (s *Server) documents(catalog func() *registry.Catalog) map[string]http.Handler {
	groups := s.caughtUp(lazily(func() http.Handler {
		return discovery.New(discovery.Options{Catalog: catalog, NotFound: http.NotFoundHandler()})
	}))
	return map[string]http.Handler{"/api": groups, "/apis": groups, "/openapi": s.caughtUp(openapi.New(catalog))}
}

// lazily returns a handler that is built at its first request.
func lazily(build func() http.Handler) http.Handler {
	handler := sync.OnceValue(build)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler().ServeHTTP(w, r) })
}

func newRouter(trees map[string]http.Handler) http.Handler {
	router := mux.NewRouter().SkipClean(true)
	for root, handler := range trees {
		router.Handle(root, handler)
		router.PathPrefix(root + "/").Handler(handler)
	}
	router.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, map[string][]string{"paths": slices.Sorted(maps.Keys(trees))})
	})
	return router
}

// addPaths adds the embedder's paths to the server's. It refuses what would make the choice of a handler a matter of chance.
func addPaths(trees, paths map[string]http.Handler) error {
	for _, root := range slices.Sorted(maps.Keys(paths)) {
		if paths[root] == nil || root == "/" || !path.IsAbs(root) || path.Clean(root) != root || strings.ContainsAny(root, "{}") {
			return fmt.Errorf("in Paths, %q needs a handler, and a form like /debug/pprof", root)
		}
		for _, other := range slices.Sorted(maps.Keys(trees)) {
			if strings.HasPrefix(root+"/", other+"/") || strings.HasPrefix(other, root+"/") {
				return fmt.Errorf("in Paths, %q overlaps %s", root, other)
			}
		}
		trees[root] = paths[root]
	}
	return nil
}

// caughtUp lets a replica learn of the others' definitions first. If it cannot, what it knows is the best answer.
func (s *Server) caughtUp(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.store.CatchUp(r.Context())
		next.ServeHTTP(w, r)
	})
}

// serveVersion gives the reference's version, as clients choose their requests by it.
func (s *Server) serveVersion(w http.ResponseWriter, _ *http.Request) {
	r := s.engine.Release
	writeVersion(w, version.Info{
		Major: "1", Minor: r.ReferenceMinor(), EmulationMajor: "1", EmulationMinor: strconv.Itoa(r.Minor),
		MinCompatibilityMajor: "1", MinCompatibilityMinor: strconv.Itoa(r.Minor - 1),
		GitVersion: r.GitVersion(),
	})
}

func writeVersion(w http.ResponseWriter, info version.Info) {
	info.GoVersion, info.Compiler, info.Platform = runtime.Version(), runtime.Compiler, runtime.GOOS+"/"+runtime.GOARCH
	writeJSON(w, info)
}

func writeJSON[T version.Info | map[string][]string](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // the client has gone
}
