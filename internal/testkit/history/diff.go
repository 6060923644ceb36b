package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A Difference is a field that two objects do not share.
type Difference struct {
	// Path is like ".status.conditions[Ready].reason". An item of a list is named by its name or its type, or else by its index.
	Path string
	// Before and After are JSON. They are empty for a field that is absent.
	Before, After string
}

// String is like ".spec.replicas: 1 → 3".
func (d Difference) String() string {
	return printable(d.Path + ": " + cmp.Or(d.Before, "(none)") + " → " + cmp.Or(d.After, "(none)"))
}

// Diff lists the fields that an update has changed. It leaves out the generation and the
// managedFields, which follow from the others, and hides the values of a Secret.
func (r *Record) Diff() []Difference {
	if r.Before == nil || r.After == nil {
		return nil
	}
	before, after := objectOf(r.Before), objectOf(r.After)
	jsonx.Delete(before, "metadata", "generation")
	jsonx.Delete(after, "metadata", "generation")
	if r.Key.Resource == secrets {
		hide(before, after)
	}
	return compare("", before, after)
}

// objectOf returns an entry's object without its managedFields.
func objectOf(e *store.Entry) map[string]any {
	object, _ := jsonx.DecodeObject(e.Data) // the server has encoded it
	jsonx.Delete(object, "metadata", "managedFields")
	return object
}

// hide replaces the values in two states of a Secret by words that tell only which have changed. Either state may be nil.
func hide(before, after map[string]any) {
	for _, path := range [][]string{{"data"}, {"metadata", "annotations"}} { // kubectl keeps a copy of the data in an annotation
		old, now := jsonx.Map(before, path...), jsonx.Map(after, path...)
		for name, value := range now {
			now[name] = "(hidden)"
			if old[name] != nil && old[name] != value {
				now[name] = "(hidden, changed)"
			}
		}
		for name := range old {
			old[name] = "(hidden)"
		}
	}
}

// compare lists the differences between two JSON values at a path. Nil stands for an absent value.
func compare(path string, before, after any) (differences []Difference) {
	if jsonx.Equal(before, after) {
		return nil
	}
	if old, now := membersOf(before), membersOf(after); old != nil && now != nil {
		steps := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(now))
		slices.Sort(steps)
		for _, step := range slices.Compact(steps) {
			differences = append(differences, compare(path+step, old[step], now[step])...)
		}
	}
	if len(differences) == 0 { // a single value, or a list in another order
		return []Difference{{path, encode(before), encode(after)}}
	}
	return differences
}

// membersOf returns the parts of a value by the step that a path takes to each. It is nil for a value that is compared whole.
func membersOf(value any) map[string]any {
	members := map[string]any{}
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for name, member := range value {
			if name == "" || strings.ContainsAny(name, "./[] ") {
				members[fmt.Sprintf("[%q]", name)] = member
			} else {
				members["."+name] = member
			}
		}
	case []any:
		for i, item := range value {
			object, ok := item.(map[string]any)
			if !ok {
				return nil
			}
			step := "[" + cmp.Or(jsonx.String(object, "name"), jsonx.String(object, "type"), fmt.Sprint(i)) + "]"
			if members[step] != nil {
				step += fmt.Sprintf("[%d]", i)
			}
			members[step] = item
		}
	default:
		return nil
	}
	return members
}

func encode(value any) string {
	if value == nil {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSuffix(text.String(), "\n")
}

// briefDiff is the start of an update's Diff, for one line. Fields that had a value come before new ones, and those that keep the books come last.
func (r *Record) briefDiff() string {
	differences := r.Diff()
	if len(differences) == 0 {
		return "only managedFields or the generation changed"
	}
	slices.SortStableFunc(differences, func(a, b Difference) int { return cmp.Compare(a.rank(), b.rank()) })
	texts := make([]string, len(differences))
	for i, d := range differences {
		texts[i] = d.shortened(100, 50).String()
	}
	return firstOf(texts, 2)
}

func (d Difference) shortened(path, value int) Difference {
	return Difference{printable(shorten(d.Path, path)), printable(shorten(d.Before, value)), printable(shorten(d.After, value))}
}

func (d Difference) rank() int {
	switch {
	case strings.HasSuffix(d.Path, "Time"), strings.HasSuffix(d.Path, ".observedGeneration"), strings.HasPrefix(d.Path, ".metadata.annotations"):
		return 2
	case d.Before == "":
		return 1
	}
	return 0
}

// firstOf is like "a, b and 3 more".
func firstOf(texts []string, n int) string {
	if len(texts) <= n {
		return strings.Join(texts, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(texts[:n], ", "), len(texts)-n)
}
