package apply

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v4/merge"
)

// String is how a conflict names the manager. It is also its name in the library, and unique.
func (id managerID) String() string {
	s := strconv.Quote(id.name)
	if id.subresource != "" {
		s += " with subresource " + strconv.Quote(id.subresource)
	}
	if id.updatedAt != "" {
		s += " using " + id.updatedAt
	}
	return s
}

func conflictError(conflicts merge.Conflicts) error {
	slices.SortStableFunc(conflicts, func(a, b merge.Conflict) int { return strings.Compare(a.Manager, b.Manager) })
	causes := make([]metav1.StatusCause, len(conflicts))
	var lines []string
	for i, c := range conflicts {
		causes[i] = metav1.StatusCause{Type: metav1.CauseTypeFieldManagerConflict, Message: "conflict with " + c.Manager, Field: c.Path.String()}
		if i == 0 || c.Manager != conflicts[i-1].Manager {
			lines = append(lines, "conflicts with "+c.Manager+":")
		}
		lines = append(lines, "- "+causes[i].Field)
	}
	if len(causes) == 1 {
		return apierrors.NewApplyConflict(causes, fmt.Sprintf("Apply failed with 1 conflict: %s: %s", causes[0].Message, causes[0].Field))
	}
	return apierrors.NewApplyConflict(causes, fmt.Sprintf("Apply failed with %d conflicts: %s", len(causes), strings.Join(lines, "\n")))
}
