package apiserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gorilla/mux"
	"k8s.io/apimachinery/pkg/version"

	"github.com/coracle-k8s/coracle/internal/serve/discovery"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/serve/health"
	"github.com/coracle-k8s/coracle/internal/serve/openapi"
	"github.com/coracle-k8s/coracle/internal/serve/rest"
	"github.com/coracle-k8s/coracle/internal/state/backup"
)

// router sends a request, whose path has been parsed already, to its extension server
// or to the one handler of all resources. The routes of other paths are built at their first use.
func (s *Server) router() http.Handler {
	resources, paths := &rest.Handler{Engine: s.engine}, sync.OnceValue(s.pathRouter)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch x := front.ExchangeOf(r); {
		case s.aggregator.Serve(w, r, x):
		case x.Resource != "":
			resources.Serve(w, r, &x.Request, &x.Outcome)
		default:
			paths().ServeHTTP(w, r)
		}
	})
}

func (s *Server) pathRouter() http.Handler {
	catalog := s.aggregator.Catalog
	groups := s.caughtUp(discovery.New(discovery.Options{Catalog: catalog, NotFound: http.NotFoundHandler()}))
	ping := health.Check{Name: "ping", Run: func(context.Context) error { return nil }}
	stored := health.Check{Name: "etcd", Run: s.store.Health}
	trees := map[string]http.Handler{
		"/api":     groups,
		"/apis":    groups,
		"/openapi": s.caughtUp(openapi.New(catalog)),
		"/healthz": health.Handler("healthz", ping, stored),
		"/livez":   health.Handler("livez", ping),
		"/readyz":  health.Handler("readyz", ping, stored, health.Check{Name: "shutdown", Run: s.checkRunning}),
		"/version": http.HandlerFunc(serveVersion),
	}
	maps.Copy(trees, s.gate.routes())
	maps.Copy(trees, s.operationRoutes())

	router := mux.NewRouter().SkipClean(true)
	for root, handler := range trees {
		router.MatcherFunc(func(r *http.Request, _ *mux.RouteMatch) bool {
			return within(r.URL.Path, root)
		}).Handler(handler)
	}
	router.MatcherFunc(func(r *http.Request, _ *mux.RouteMatch) bool { return r.URL.Path == "/" }).HandlerFunc(
		func(w http.ResponseWriter, _ *http.Request) {
			writeJSON(w, map[string][]string{"paths": slices.Sorted(maps.Keys(trees))})
		})
	return router
}

func within(path, root string) bool {
	below, ok := strings.CutPrefix(path, root)
	return ok && (below == "" || below[0] == '/')
}

// checkPaths refuses what would make the choice of a handler a matter of chance.
func checkPaths(paths map[string]http.Handler) error {
	taken := []string{"/api", "/apis", "/openapi", "/healthz", "/livez", "/readyz", "/version", "/metrics", backup.Path, "/.well-known/openid-configuration", "/openid"}
	for _, root := range slices.Sorted(maps.Keys(paths)) {
		if paths[root] == nil || root == "/" || !path.IsAbs(root) || path.Clean(root) != root {
			return fmt.Errorf("in Paths, %q needs a handler, and a form like /debug/pprof", root)
		}
		for _, other := range taken {
			if within(root, other) || within(other, root) {
				return fmt.Errorf("in Paths, %q overlaps %s", root, other)
			}
		}
		taken = append(taken, root)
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

func (s *Server) checkRunning(context.Context) error {
	if s.stopping.Load() > 0 {
		return errors.New("process is shutting down")
	}
	return nil
}

// serveVersion gives the reference's version, as clients choose their requests by it.
func serveVersion(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, version.Info{
		Major: "1", Minor: "34", EmulationMajor: "1", EmulationMinor: "34", MinCompatibilityMajor: "1", MinCompatibilityMinor: "33",
		GitVersion: "v1.34.3+coracle", GoVersion: runtime.Version(), Compiler: runtime.Compiler, Platform: runtime.GOOS + "/" + runtime.GOARCH,
	})
}

func writeJSON[T version.Info | map[string][]string](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // the client has gone
}
