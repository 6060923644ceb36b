// Package discovery serves /api, /apis and the documents below them, in the aggregated and the legacy form.
package discovery

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
)

// Options are what a Handler depends on.
type Options struct {
	Catalog func() *registry.Catalog
	// NotFound answers for a group or version that the Catalog lacks, or that is remote.
	NotFound http.Handler
}

// A Handler serves /api, /api/V, /apis, /apis/G and /apis/G/V, with or without a last slash.
type Handler struct {
	options Options
	latest  atomic.Pointer[edition]
}

// New returns a handler, which encodes each document when it is first asked for.
func New(o Options) *Handler { return &Handler{options: o} }

// An edition is the documents of one catalog.
type edition struct {
	catalog *registry.Catalog
	named   []*Group // all but the core group
	byName  map[string]*Group
	replies sync.Map // of replyKey to *Reply
}

type replyKey struct {
	path   string
	format format
}

func (h *Handler) edition() *edition {
	catalog := h.options.Catalog()
	if e := h.latest.Load(); e != nil && e.catalog == catalog {
		return e
	}
	e := &edition{catalog: catalog, byName: map[string]*Group{"": {}}}
	for _, g := range Groups(catalog) {
		e.byName[g.Name] = g
		if g.Name != "" {
			e.named = append(e.named, g)
		}
	}
	h.latest.Store(e)
	return e
}

// A page is what a path leads to.
type page struct {
	legacy, aggregated func() object
	getOnly            bool
	personal           bool // the legacy form depends on the request
	builtIn            bool // the group is built in, whether or not the page exists
}

func (e *edition) page(path, host string) page {
	var group, version string
	switch root, rest, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/"); {
	case path == "/api":
		return page{
			legacy:     func() object { return coreVersions(e.byName[""], host) },
			aggregated: func() object { return aggregatedList(e.byName[""]) },
			getOnly:    true, personal: true,
		}
	case path == "/apis":
		return page{
			legacy:     func() object { return groupList(e.named) },
			aggregated: func() object { return aggregatedList(e.named...) },
		}
	case root == "api":
		version = rest
	default:
		if group, version, _ = strings.Cut(rest, "/"); group == "" {
			return page{}
		}
	}
	g := e.byName[group]
	if g == nil {
		return page{}
	}
	if version == "" && group != "" {
		return page{legacy: func() object { return groupDocument(g) }}
	}
	v := g.version(version)
	switch {
	case v == nil:
		return page{builtIn: slices.ContainsFunc(g.Versions, (*Version).Static)}
	case v.Remote != nil:
		return page{}
	}
	return page{legacy: func() object { return resourceList(e.catalog, v) }, getOnly: v.Static()}
}

// Static reports whether the version has a kind that no CRD defines.
func (v *Version) Static() bool {
	return slices.ContainsFunc(v.Resources, func(r Resource) bool { return !r.Kind.Traits.ExtensionRoutes })
}

// ServeHTTP answers with a document of the latest catalog.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e, path := h.edition(), strings.TrimSuffix(r.URL.Path, "/")
	p := e.page(path, r.Host)
	if p.legacy == nil && !p.builtIn {
		h.options.NotFound.ServeHTTP(w, r)
		return
	}
	reply, err := e.reply(path, p, r)
	if err != nil {
		status.Write(w, err)
		return
	}
	reply.ServeHTTP(w, r)
}

func (e *edition) reply(path string, p page, r *http.Request) (*Reply, error) {
	f, acceptable := negotiate(r.Header.Get("Accept"), p.aggregated != nil)
	switch {
	case p.legacy == nil:
		return nil, refusal(http.StatusNotFound, metav1.StatusReasonNotFound, "the server could not find the requested resource")
	case p.getOnly && r.Method != http.MethodGet:
		return nil, refusal(http.StatusMethodNotAllowed, metav1.StatusReasonMethodNotAllowed, "the server does not allow this method on the requested resource")
	case !acceptable:
		return nil, status.New(http.StatusNotAcceptable, metav1.StatusReasonNotAcceptable,
			"only the following media types are accepted: "+mediaJSON+", "+mediaYAML+", "+mediaProtobuf)
	case p.personal && !f.aggregated:
		return f.encode(p.legacy())
	}
	key := replyKey{path, f}
	if reply, ok := e.replies.Load(key); ok {
		return reply.(*Reply), nil
	}
	build := p.legacy
	if f.aggregated {
		build = p.aggregated
	}
	reply, err := f.encode(build())
	if err == nil {
		e.replies.Store(key, reply)
	}
	return reply, err
}

func refusal(code int, reason metav1.StatusReason, message string) error {
	err := status.New(code, reason, message)
	err.ErrStatus.Details = &metav1.StatusDetails{}
	return err
}
