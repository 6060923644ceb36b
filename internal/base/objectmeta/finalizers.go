package objectmeta

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// FinalizerDomain is the rule of most built-in kinds that a finalizer is a standard one or has a domain.
func FinalizerDomain(name string) []string {
	if strings.Contains(name, "/") || name == "kubernetes" || name == "orphan" || name == "foregroundDeletion" {
		return nil
	}
	return []string{"name is neither a standard finalizer name nor is it fully qualified"}
}

// FinalizerDomains applies [FinalizerDomain] to the finalizers in an object's metadata.
func FinalizerDomains(meta map[string]any, path *field.Path) (errs field.ErrorList) {
	for i, name := range jsonx.Strings(meta, "finalizers") {
		for _, fault := range FinalizerDomain(name) {
			errs = append(errs, field.Invalid(path.Child("finalizers").Index(i), name, fault))
		}
	}
	return errs
}
