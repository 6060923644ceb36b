package apiserver

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	semantic "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/version"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/aggregate"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/serve/migrate"
	"github.com/coracle-k8s/coracle/internal/state/backup"
)

// A Face is what the server shows through [Server.Serve] and as an [http.Handler], whoever asks. Clients in the
// process, such as those of [Server.RESTConfig], see all of it and the version of Kubernetes. So does everyone with the zero Face.
type Face struct {
	// Show reports whether a version of a resource is on show. One that is not gets 404, and is absent from discovery and
	// OpenAPI. The paths for backups and migration, which reach every object, get 404 too. Show is called
	// concurrently, and must give the same answer each time. For the documents of an extension server, Resource is empty.
	// Nil shows all.
	Show func(resource schema.GroupVersionResource) bool
	// Name is the title of the OpenAPI documents.
	Name string
	// Version, such as "v1.4.0", is what those and /version say. It must be a semantic version, or kubectl fails on it.
	Version string
}

// inProcessKey marks, with their Server, the requests on the listener that RESTConfig dials.
type inProcessKey struct{}

// behindFace returns the router of all requests: whole for a client in the process, and otherwise one for what the Face shows.
func (s *Server) behindFace(whole http.Handler, trees map[string]http.Handler) (http.Handler, error) {
	face := s.config.Face
	if face.Show == nil && face.Name == "" && face.Version == "" {
		return whole, nil
	}
	trees = maps.Clone(trees)
	maps.Copy(trees, s.documents(face.catalog(s.aggregator.Catalog)))
	if face.Version != "" {
		v, err := semantic.ParseSemantic(face.Version)
		if err != nil {
			return nil, fmt.Errorf("the Face's Version: %w", err)
		}
		info := version.Info{Major: strconv.Itoa(int(v.Major())), Minor: strconv.Itoa(int(v.Minor())), GitVersion: face.Version}
		trees["/version"] = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { writeVersion(w, info) })
	}
	if face.Show != nil {
		delete(trees, backup.Path)
		delete(trees, migrate.Path)
	}
	paths := lazily(func() http.Handler { return newRouter(trees) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x := front.ExchangeOf(r)
		group, version := aggregate.VersionOf(x)
		switch {
		case r.Context().Value(inProcessKey{}) == s:
			whole.ServeHTTP(w, r)
		case x.Resource == "":
			if group == "" || !face.shows(group, version, "") || !s.aggregator.Serve(w, r, x) {
				paths.ServeHTTP(w, r)
			}
		case face.shows(group, version, x.Resource):
			whole.ServeHTTP(w, r)
		default:
			x.Outcome.Err = engine.NoSuchResource()
			status.Write(w, x.Outcome.Err)
		}
	}), nil
}

func (f Face) shows(group, version, resource string) bool {
	return f.Show == nil || f.Show(schema.GroupVersionResource{Group: group, Version: version, Resource: resource})
}

// catalog returns what is on show of the latest catalog: the same pointer for as long as that has.
func (f Face) catalog(latest func() *registry.Catalog) func() *registry.Catalog {
	var (
		mu           sync.Mutex
		whole, shown *registry.Catalog
	)
	return func() *registry.Catalog {
		mu.Lock()
		defer mu.Unlock()
		if now := latest(); now != whole {
			whole, shown = now, f.filter(*now)
		}
		return shown
	}
}

func (f Face) filter(c registry.Catalog) *registry.Catalog {
	c.Title, c.Version, c.Terminating = f.Name, f.Version, maps.Clone(c.Terminating)
	hide := func(kinds []*kind.Kind) []*kind.Kind {
		copies := make([]kind.Kind, len(kinds))
		for i, k := range kinds {
			copies[i] = *k
		}
		registry.SwitchOff(copies, func(r schema.GroupVersionResource) bool { return !f.shows(r.Group, r.Version, r.Resource) })
		shown := make([]*kind.Kind, len(kinds))
		for i, k := range kinds {
			shown[i] = &copies[i]
			c.Terminating[shown[i]] = c.Terminating[k]
		}
		return shown
	}
	c.Static, c.Custom = hide(c.Static), hide(c.Custom)
	c.Remote = slices.DeleteFunc(slices.Clone(c.Remote), func(r registry.Remote) bool { return !f.shows(r.Group, r.Version, "") })
	return &c
}
