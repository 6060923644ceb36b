package explore

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/internal/testkit/history"
)

// rightOf is like "delete services" or "update deployments/status".
func rightOf(r history.Record) string {
	plural, _, _ := strings.Cut(r.Key.Resource, ".")
	return strings.TrimSuffix(r.Verb+" "+plural+"/"+r.Subresource, "/")
}

// findDenials returns the last of each sort of request that a program's roles forbid. One that was allowed later is left out,
// since a program may give itself rights. A refusal by admission, such as a quota's, has another message.
func (r *Run) findDenials() (denials []history.Record) {
	records, _ := r.subject.History.Records()
	for _, record := range records {
		if record.BuiltIn || record.Fault || r.subject.Processes.Named(record.Author) == nil {
			continue
		}
		denials = slices.DeleteFunc(denials, func(d history.Record) bool {
			return d.Author == record.Author && d.Key.Namespace == record.Key.Namespace && rightOf(d) == rightOf(record)
		})
		if record.Code == http.StatusForbidden && strings.Contains(strings.ToLower(record.Error), `is forbidden: user "`) {
			denials = append(denials, record)
		}
	}
	return denials
}

// reportDenials fails a subtest for each. No comparison would show them, since every run is denied the same.
func (x *exploration) reportDenials(t *testing.T, denials []history.Record) {
	t.Helper()
	for _, d := range denials {
		name := subtestName("denied " + rightOf(d))
		if x.Skip != nil && x.Skip.MatchString(name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			x.tally.denied = append(x.tally.denied, d.String())
			t.Errorf("a program lacks a right, without any fault: %s", d.String())
		})
	}
}
