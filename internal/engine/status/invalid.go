package status

import (
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxCauses is the text after which a refusal's further causes are only counted.
const maxCauses = 4 << 20

// Invalid returns the 422 for an object's errors. Unlike apimachinery's, it
// takes time in proportion to their number, and its size is bounded.
func Invalid(kind schema.GroupKind, name string, errs field.ErrorList) *apierrors.StatusError {
	details := &metav1.StatusDetails{Group: kind.Group, Kind: kind.Kind, Name: name}
	var texts []string
	seen, size := map[string]bool{}, 0
	for i, err := range errs {
		if size > maxCauses {
			texts = append(texts, fmt.Sprintf("and %d more", len(errs)-i))
			break
		}
		body := err.ErrorBody()
		details.Causes = append(details.Causes, metav1.StatusCause{Type: metav1.CauseType(err.Type), Message: body, Field: err.Field})
		text := err.Field + ": " + body
		size += len(text)
		if !seen[text] {
			seen[text], texts = true, append(texts, text)
		}
	}
	summary := strings.Join(texts, ", ")
	if len(texts) > 1 {
		summary = "[" + summary + "]"
	}
	err := New(http.StatusUnprocessableEntity, metav1.StatusReasonInvalid, fmt.Sprintf("%s %q is invalid: %s", kind, name, summary))
	err.ErrStatus.Details = details
	return err
}

// NamespaceTerminating is the cause of a refusal to create an object in a namespace that is being deleted.
const NamespaceTerminating metav1.CauseType = "NamespaceTerminating"
