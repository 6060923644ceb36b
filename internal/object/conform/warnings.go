package conform

import (
	"fmt"
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/formats"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/schema"
)

// Warnings returns, sorted, what a release says about the parts of a schema that do not do what they seem to.
// The result must not be changed.
func (e *Entry) Warnings(r release.Release) []string {
	warnings, ok := e.warnings.Load(r.Minor)
	if !ok {
		found := appendWarnings(nil, r, e.Root)
		slices.Sort(found)
		warnings, _ = e.warnings.LoadOrStore(r.Minor, slices.Compact(found))
	}
	return warnings.([]string)
}

func appendWarnings(warnings []string, r release.Release, s *schema.Schema) []string {
	if s == nil {
		return warnings
	}
	if s.Format != "" && (s.Type == "string" || r.Since(35)) {
		if _, known := formats.In(r, s.Type, s.Format); !known {
			warnings = append(warnings, fmt.Sprintf("unrecognized format %q", s.Format))
		}
	}
	if r.Since(35) && s.ListType == "set" && s.Items != nil && (s.Items.Type == "object" || s.Items.Type == "array") {
		warnings = append(warnings, fmt.Sprintf(
			"x-kubernetes-list-type: set for items of type %q is not supported by server-side apply or CEL validation rules", s.Items.Type))
	}
	for _, property := range s.Properties {
		warnings = appendWarnings(warnings, r, property)
	}
	for _, child := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*schema.Schema{s.Not, s.Items, s.AdditionalProperties}) {
		warnings = appendWarnings(warnings, r, child)
	}
	return warnings
}
