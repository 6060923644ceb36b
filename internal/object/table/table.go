// Package table builds the columns of the tables that kubectl shows, and turns objects into their rows.
package table

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// A Printer serves one version, and is safe for concurrent use.
type Printer struct {
	columns []metav1.TableColumnDefinition
	cells   []func(kind.Object) any
}

// New returns the printer of a version. As on the reference, a column whose
// path does not parse is left out, and so are all that follow it.
func New(v *kind.Version) *Printer {
	p := &Printer{}
	for _, c := range columnsOf(v) {
		if c.Type == "" {
			c.Type = "string"
		}
		cell := c.Value
		if cell == nil {
			find, err := compilePath(c.Path)
			if err != nil {
				break
			}
			cell = func(object kind.Object) any { return cellOf(c.Type, find(object)) }
		}
		p.cells = append(p.cells, cell)
		p.columns = append(p.columns, metav1.TableColumnDefinition{
			Name: c.Name, Type: c.Type, Format: c.Format, Description: c.Description, Priority: c.Priority,
		})
	}
	return p
}

func columnsOf(v *kind.Version) []kind.Column {
	docs := metav1.ObjectMeta{}.SwaggerDoc()
	columns := v.Columns
	if columns == nil {
		columns = []kind.Column{{Name: "Age", Type: "date", Description: docs["creationTimestamp"], Path: ".metadata.creationTimestamp"}}
	}
	if slices.ContainsFunc(columns, func(c kind.Column) bool { return c.Format == "name" || v.Codec != nil && c.Name == "Name" }) {
		return columns
	}
	return append([]kind.Column{{Name: "Name", Format: "name", Description: docs["name"], Path: ".metadata.name"}}, columns...)
}

// Columns returns the table's headings, which must not be changed.
func (p *Printer) Columns() []metav1.TableColumnDefinition { return p.columns }

// Cells returns an object's row.
func (p *Printer) Cells(object kind.Object) []any {
	row := make([]any, len(p.cells))
	for i, cell := range p.cells {
		row[i] = cell(object)
	}
	return row
}
