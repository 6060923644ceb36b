// Package table turns objects into the rows that kubectl shows.
package table

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// A Printer serves one version, and is safe for concurrent use.
type Printer struct{}

func New(v *kind.Version) *Printer { panic("pending") }

// Columns must not be changed.
func (p *Printer) Columns() []metav1.TableColumnDefinition { panic("pending") }

// Cells returns an object's row.
func (p *Printer) Cells(object kind.Object) []any { panic("pending") }
