package manifest

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Type returns the document's apiVersion and kind.
func (d *Document) Type() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(jsonx.String(d.Object, "apiVersion"), jsonx.String(d.Object, "kind"))
}

// IsWebhooks reports whether the document configures admission webhooks.
func (d *Document) IsWebhooks() bool {
	t := d.Type()
	return t.Group == "admissionregistration.k8s.io" && (t.Kind == "MutatingWebhookConfiguration" || t.Kind == "ValidatingWebhookConfiguration")
}

// SortForApply puts first what others need, and last what would call a webhook that is not running yet.
func SortForApply(documents []Document) {
	rank := func(d *Document) int {
		switch d.Type().GroupKind().String() {
		case "CustomResourceDefinition.apiextensions.k8s.io", "Namespace":
			return 0
		case "ServiceAccount", "PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io":
			return 1
		}
		if d.IsWebhooks() {
			return 3
		}
		return 2
	}
	slices.SortStableFunc(documents, func(a, b Document) int { return rank(&a) - rank(&b) })
}
