package apply

import (
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// KeepReset is called on a client's object of a built-in kind before its Codec drops empty lists.
// Empty managedFields ask for a reset, so it rewrites them as a list of one empty entry, which asks the same of any kind.
func KeepReset(object kind.Object) {
	if entries := entriesOf(object); entries != nil && len(entries) == 0 {
		jsonx.Set(object, []any{map[string]any{}}, "metadata", "managedFields")
	}
}

// BeforeAdmission gives an object managedFields of its own, which a mutator may change
// in place, and returns those that it had, for [AfterAdmission].
func BeforeAdmission(object kind.Object) (before []any) {
	if before = entriesOf(object); before != nil {
		jsonx.Set(object, jsonx.Clone(before), "metadata", "managedFields")
	}
	return before
}

// AfterAdmission puts back the managedFields from before mutating admission if a mutator left
// invalid ones, and then returns the reference's warning.
func AfterAdmission(object kind.Object, before []any) (warning string) {
	after := entriesOf(object)
	if sameEntries(after, before) {
		return ""
	}
	owners, err := readUntrusted(after)
	if err == nil {
		owners.compact().writeTo(object)
		return ""
	}
	jsonx.Delete(object, "metadata", "managedFields")
	if len(before) > 0 {
		jsonx.Set(object, before, "metadata", "managedFields")
	}
	return ".metadata.managedFields was in an invalid state after admission; this could be caused by " +
		"an outdated mutating admission controller; please fix your requests: " + err.Error()
}

// KeepTimes gives object the managedFields of live, if the two objects differ in nothing but
// the entries' times, so that a write that changes nothing stores nothing. It is called just before the commit.
func KeepTimes(object, live kind.Object) {
	entries, stored := entriesOf(object), entriesOf(live)
	if len(stored) == 0 || len(entries) != len(stored) {
		return
	}
	retimed := false
	for i := range entries {
		a, _ := entries[i].(map[string]any)
		b, _ := stored[i].(map[string]any)
		retimed = retimed || !jsonx.Equal(a["time"], b["time"])
	}
	if retimed && sameBesidesManagers(object, live) && slices.EqualFunc(entries, stored, func(a, b any) bool { return sameBesides(a, b, "time") }) {
		jsonx.Set(object, stored, "metadata", "managedFields")
	}
}

func sameEntries(a, b []any) bool {
	return slices.EqualFunc(a, b, jsonx.Equal)
}

func sameBesidesManagers(a, b kind.Object) bool {
	return sameBesides(a, b, "metadata") && sameBesides(a["metadata"], b["metadata"], "managedFields")
}

// sameBesides compares two objects but for one member.
func sameBesides(a, b any, except string) bool {
	x, _ := a.(map[string]any)
	y, _ := b.(map[string]any)
	unmatched := len(y)
	if _, ok := y[except]; ok {
		unmatched--
	}
	for name, value := range x {
		if name == except {
			continue
		}
		if other, ok := y[name]; !ok || !jsonx.Equal(value, other) {
			return false
		}
		unmatched--
	}
	return unmatched == 0
}
