// Package discovery serves /api, /apis and the documents below them, in the aggregated and the legacy form.
package discovery

import (
	"net/http"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// A Catalog is the kinds that are served at one moment. A new state of affairs has a new pointer.
type Catalog struct {
	// Static are the built-in kinds and the embedder's; Custom those of established CRDs, by name.
	// A kind that has not changed keeps its pointer from one Catalog to the next.
	Static, Custom []*kind.Kind
}

// A Handler serves /api, /api/V, /apis, /apis/G and /apis/G/V, with or without a last slash. New is cheap.
type Handler struct{}

// Options are what a Handler depends on.
type Options struct {
	Catalog func() *Catalog
	// NotFound answers for a group or version that the Catalog lacks.
	NotFound http.Handler
}

func New(o Options) *Handler { panic("pending") }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) { panic("pending") }
