package objectmeta

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// FinalizerDomains is the rule of most built-in kinds that a finalizer is a standard one or has a domain.
func FinalizerDomains(meta map[string]any, path *field.Path) (errs field.ErrorList) {
	for i, name := range jsonx.Strings(meta, "finalizers") {
		if !strings.Contains(name, "/") && name != "kubernetes" && name != "orphan" && name != "foregroundDeletion" {
			errs = append(errs, field.Invalid(path.Child("finalizers").Index(i), name, "name is neither a standard finalizer name nor is it fully qualified"))
		}
	}
	return errs
}
