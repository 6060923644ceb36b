package namespace

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A condition of a terminating namespace is false while all is well.
type condition struct {
	name, reason, message string
	problemReason         string
	problem               string // the message of a true condition, followed by the details
	details               []string
}

// setConditions says in a namespace's status what keeps it.
func setConditions(namespace map[string]any, remains []*store.Entry, failures []error, now time.Time) {
	resources, finalizers := map[string]int{}, map[string]int{}
	for _, e := range remains {
		name := schema.ParseGroupResource(e.Key.Resource)
		resources[name.Resource+"."+name.Group]++
		for _, finalizer := range e.Finalizers() {
			finalizers[finalizer]++
		}
	}
	var messages []string
	for _, err := range failures {
		messages = append(messages, err.Error())
	}
	for _, c := range []condition{
		{name: "NamespaceDeletionDiscoveryFailure", reason: "ResourcesDiscovered", message: "All resources successfully discovered"},
		{name: "NamespaceDeletionGroupVersionParsingFailure", reason: "ParsedGroupVersions", message: "All legacy kube types successfully parsed"},
		{
			"NamespaceDeletionContentFailure", "ContentDeleted", "All content successfully deleted, may be waiting on finalization",
			"ContentDeletionFailed", fmt.Sprintf("Failed to delete all resource types, %d remaining: ", len(messages)), messages,
		},
		{
			"NamespaceContentRemaining", "ContentRemoved", "All content successfully removed",
			"SomeResourcesRemain", "Some resources are remaining: ", tally(resources, "%s has %d resource instances"),
		},
		{
			"NamespaceFinalizersRemaining", "ContentHasNoFinalizers", "All content-preserving finalizers finished",
			"SomeFinalizersRemain", "Some content in the namespace has finalizers remaining: ", tally(finalizers, "%s in %d resource instances"),
		},
	} {
		c.set(jsonx.Ensure(namespace, "status"), now)
	}
	jsonx.Set(namespace, "Terminating", "status", "phase")
}

func tally(counts map[string]int, format string) (lines []string) {
	for name, n := range counts {
		lines = append(lines, fmt.Sprintf(format, name, n))
	}
	return lines
}

func (c condition) set(status map[string]any, now time.Time) {
	const maxDetails = 100 // so that the namespace cannot outgrow the limit on an object's size
	value := "False"
	if len(c.details) > 0 {
		slices.Sort(c.details)
		value, c.reason, c.message = "True", c.problemReason, c.problem+strings.Join(c.details[:min(len(c.details), maxDetails)], ", ")
	}
	present := jsonx.Maps(status, "conditions")
	entry := map[string]any{"type": c.name}
	if i := slices.IndexFunc(present, func(m map[string]any) bool { return m["type"] == c.name }); i >= 0 {
		entry = present[i]
	} else {
		status["conditions"] = append(jsonx.List(status, "conditions"), entry)
	}
	if entry["status"] != value {
		entry["lastTransitionTime"] = source.Timestamp(now)
	}
	entry["status"], entry["reason"], entry["message"] = value, c.reason, c.message
}
