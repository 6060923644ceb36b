// Package openapi serves /openapi/v2 and /openapi/v3.
package openapi

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/munnerz/goautoneg"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/discovery"
)

const (
	v2Path    = "/openapi/v2"
	v3Path    = "/openapi/v3"
	mediaJSON = "application/json"
)

// A Handler builds each document at first use, and again when its kinds change.
type Handler struct {
	catalog func() *registry.Catalog

	mu     sync.Mutex // guards latest
	latest *edition
}

// New returns a handler for the kinds of the latest catalog.
func New(catalog func() *registry.Catalog) *Handler { return &Handler{catalog: catalog} }

// An edition is the documents of one catalog.
type edition struct {
	catalog   *registry.Catalog
	documents map[string]*document // by path
	index     func() *discovery.Reply
}

// A document keeps only the forms that were asked for: the index needs every hash, but few bodies are ever read.
type document struct {
	resources      []discovery.Resource
	hash           func() string
	json, protobuf func() (*discovery.Reply, error)
}

func newDocument(p product, v2 bool, versions ...*discovery.Version) *document {
	encode := func() (*discovery.Reply, error) {
		return discovery.NewReply(mediaJSON, slices.Clip(jsonx.Append(nil, build(p, v2, versions...)))), nil
	}
	return &document{
		json: sync.OnceValues(encode),
		hash: sync.OnceValue(func() string {
			reply, _ := encode()
			return reply.Hash
		}),
		protobuf: sync.OnceValues(func() (*discovery.Reply, error) {
			body, err := encodeProtobuf(build(p, v2, versions...))
			return discovery.NewReply(protobufMedia(v2), body), err
		}),
	}
}

func protobufMedia(v2 bool) string {
	if v2 {
		return "application/com.github.proto-openapi.spec.v2.v1.0+protobuf"
	}
	return "application/com.github.proto-openapi.spec.v3.v1.0+protobuf"
}

func (h *Handler) edition() *edition {
	catalog := h.catalog()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.latest == nil {
		h.latest = &edition{}
	}
	if h.latest.catalog != catalog {
		h.latest = newEdition(catalog, h.latest.documents)
	}
	return h.latest
}

func newEdition(catalog *registry.Catalog, previous map[string]*document) *edition {
	e := &edition{catalog: catalog, documents: map[string]*document{}}
	p := product{catalog.Release, catalog.Title, catalog.Version}
	var all []*discovery.Version
	for _, g := range discovery.Groups(catalog) {
		for _, v := range g.Versions {
			if v.Remote != nil {
				continue
			}
			all = append(all, v)
			d := previous[v3Path+v.Path()]
			if d == nil || !slices.Equal(d.resources, v.Resources) {
				d = newDocument(p, false, v)
				d.resources = v.Resources
			}
			e.documents[v3Path+v.Path()] = d
		}
	}
	e.documents[v2Path] = newDocument(p, true, all...)
	e.index = sync.OnceValue(e.buildIndex)
	return e
}

func (e *edition) buildIndex() *discovery.Reply {
	paths := object{}
	for path, d := range e.documents {
		if name, ok := strings.CutPrefix(path, v3Path+"/"); ok {
			paths[name] = object{"serverRelativeURL": path + "?hash=" + d.hash()}
		}
	}
	for _, remote := range e.catalog.Remote {
		if name := "apis/" + remote.Group + "/" + remote.Version; remote.OpenAPIHash != "" {
			paths[name] = object{"serverRelativeURL": v3Path + "/" + name + "?hash=" + remote.OpenAPIHash}
		}
	}
	return discovery.NewReply(mediaJSON, jsonx.Append(nil, object{"paths": paths}))
}

// ServeHTTP answers with a document of the latest catalog.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e, path := h.edition(), strings.TrimSuffix(r.URL.Path, "/")
	d := e.documents[path]
	switch {
	case d != nil:
		d.serve(w, r, path)
	case path == v3Path:
		e.index().ServeHTTP(w, r)
	case strings.HasPrefix(path, v3Path+"/"):
		w.WriteHeader(http.StatusNotFound)
	default:
		http.NotFound(w, r)
	}
}

func (d *document) serve(w http.ResponseWriter, r *http.Request, path string) {
	encode := d.negotiate(r.Header.Get("Accept"), path == v2Path)
	if encode == nil {
		w.WriteHeader(http.StatusNotAcceptable)
		return
	}
	hash := r.URL.Query().Get("hash")
	if hash != "" && hash != d.hash() {
		http.Redirect(w, r, path+"?hash="+d.hash(), http.StatusMovedPermanently)
		return
	}
	reply, err := encode()
	if err != nil {
		status.Write(w, err)
		return
	}
	if hash != "" {
		w.Header().Set("Cache-Control", "public, immutable, max-age=31536000")
	}
	reply.ServeHTTP(w, r)
}

func (d *document) negotiate(accept string, v2 bool) func() (*discovery.Reply, error) {
	if accept == "" {
		return d.json
	}
	for _, clause := range goautoneg.ParseAccept(accept) {
		switch strings.Replace(clause.Type+"/"+clause.SubType, "@", ".", 1) { // clients still ask with an @
		case mediaJSON, "application/*", "*/*":
			return d.json
		case protobufMedia(v2):
			return d.protobuf
		}
	}
	return nil
}
