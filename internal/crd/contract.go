// Package crd serves CustomResourceDefinitions, and compiles each into a kind.
package crd

import (
	"context"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/store"
)

// Resource is the stored resource of the definitions. A definition's name is the stored resource of its objects.
const Resource = "customresourcedefinitions.apiextensions.k8s.io"

// Options are what a server's definitions depend on.
type Options struct {
	Store *store.Store
}

// Definitions are the CustomResourceDefinitions of one server.
type Definitions struct{}

func New(o Options) *Definitions { panic("pending") }

// Kind declares CustomResourceDefinition itself.
func (d *Definitions) Kind() kind.Kind { panic("pending") }

// Compile returns the kind that a stored definition serves, under its accepted names, or nil if it is not
// established. It parses no schema yet. The result is remembered, and stays the same pointer for as
// long as the definition's UID, spec and accepted names do.
func (d *Definitions) Compile(e *store.Entry) (*kind.Kind, error) { panic("pending") }

// Run is the controller: names, conditions, and the deletion of a deleted definition's objects. It returns when ctx ends.
func (d *Definitions) Run(ctx context.Context, c admission.Client) { panic("pending") }
