package offline

import (
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

func isBinding(doc *manifest.Document) bool {
	return strings.HasSuffix(doc.Type().Kind, "AdmissionPolicyBinding")
}

// isRule reports whether an object decides what a cluster admits. A namespace does so by its labels.
func isRule(doc *manifest.Document) bool {
	switch t := doc.Type(); t.Group {
	case "":
		return t.Kind == "Namespace" || t.Kind == "LimitRange"
	case "admissionregistration.k8s.io":
		return strings.HasSuffix(t.Kind, "AdmissionPolicy") || isBinding(doc)
	}
	return false
}

// enforce checks the rules among the objects, and stores the valid ones so that they judge the other objects.
func (v *validator) enforce(objects []manifest.Document) {
	var valid []*manifest.Document
	for i := range objects {
		if doc := &objects[i]; isRule(doc) {
			result := v.check(doc)
			if jsonx.Map(doc.Object, "spec", "paramRef") != nil {
				result.warnings = append(result.warnings, about(doc, "spec.paramRef", "a binding with parameters is not enforced"))
			} else if !result.failed() {
				valid = append(valid, doc)
			}
			v.report.add(result)
		}
	}
	// Bindings come last, so that no policy keeps another rule from being stored.
	for _, bindings := range []bool{false, true} {
		for _, doc := range valid {
			if isBinding(doc) == bindings {
				v.report.add(verdict{errors: v.write(v.resource(doc), doc, sendable(doc), nil, lenient).errors})
			}
		}
	}
}
