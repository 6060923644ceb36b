package declare

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// OrphanByDefault makes a deletion leave the object's dependents, unless the request or
// a finalizer says what becomes of them. It reports whether the request was silent.
func OrphanByDefault(d *kind.Deletion) bool {
	if d.Options.PropagationPolicy != nil || d.Options.OrphanDependents != nil { //nolint:staticcheck // old clients still send it
		return false
	}
	if !slices.Contains(jsonx.Strings(d.Object, "metadata", "finalizers"), metav1.FinalizerDeleteDependents) {
		d.Options.PropagationPolicy = new(metav1.DeletePropagationOrphan)
	}
	return true
}
