package outcome

import (
	"slices"
	"strings"
)

// inSkippedCondition reports whether a path is in a condition that is False in the calm runs and that a group lacks.
// Many programs add a condition such as Progressing only once it is True, and a fault may hide that phase from them.
// Another condition must be True, or a status that was never written would pass.
func (x *expectation) inSkippedCondition(path string, got fields) bool {
	const conditions = ".status.conditions["
	condition, _, _ := strings.Cut(path, "].")
	status := condition + "].status"
	if !strings.HasPrefix(path, conditions) || got[status] != nil || x.fields[status] == nil || !x.fields[status].allows([]string{`"False"`}) {
		return false
	}
	for other, values := range got {
		if strings.HasPrefix(other, conditions) && strings.HasSuffix(other, "].status") && slices.Contains(values, `"True"`) {
			return true
		}
	}
	return false
}
