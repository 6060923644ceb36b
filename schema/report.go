package schema

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// An error repeats its path and parts of the schema, so the errors of a value can be far larger than the value.
// A report stops listing them at these limits.
const (
	maxReportErrors = 1000
	maxReportBytes  = 1 << 20
)

// A report is a bounded list of errors.
type report struct {
	errs field.ErrorList
	size int
}

func (r *report) full() bool { return len(r.errs) >= maxReportErrors || r.size >= maxReportBytes }

// add builds an error only if there is room for it.
func (r *report) add(build func() *field.Error) {
	if r.full() {
		return
	}
	err := build()
	r.errs, r.size = append(r.errs, err), r.size+len(err.Field)+len(err.Detail)
}

// sorted returns the errors in an order that does not depend on how maps were walked.
func (r *report) sorted() field.ErrorList {
	slices.SortStableFunc(r.errs, func(a, b *field.Error) int { return strings.Compare(a.Field, b.Field) })
	return r.errs
}
