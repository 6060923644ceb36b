// Package openapi serves /openapi/v2 and /openapi/v3.
package openapi

import (
	"net/http"

	"github.com/coracle-k8s/coracle/internal/discovery"
)

// A Handler builds each document at first use.
type Handler struct{}

func New(catalog func() *discovery.Catalog) *Handler { panic("pending") }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) { panic("pending") }
