package schema

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Validate checks a value: its keywords, embedded resources, and list types. The path may be nil.
// CEL rules are left to package cel. Of very many errors, only some are listed.
func (s *Schema) Validate(path *field.Path, value any) field.ErrorList {
	return byDefault().Validate(s, path, value)
}

// Validate is [Schema.Validate] for this release.
func (r Release) Validate(s *Schema, path *field.Path, value any) field.ErrorList {
	errs := s.validateKeywords(r, path, value, prior{})
	errs = append(errs, s.validateEmbedded(path, value)...)
	return append(errs, s.validateLists(path, value)...)
}

// ValidateUpdate is Validate with ratcheting. A part of value that is unchanged from old may break
// keywords, and lists may have duplicates if any list of old has. Embedded resources must be valid,
// and so must apiVersion and kind at a nil path.
func (s *Schema) ValidateUpdate(path *field.Path, value, old any) field.ErrorList {
	return byDefault().ValidateUpdate(s, path, value, old)
}

// ValidateUpdate is [Schema.ValidateUpdate] for this release.
func (r Release) ValidateUpdate(s *Schema, path *field.Path, value, old any) field.ErrorList {
	errs := s.validateKeywords(r, path, value, prior{old, true})
	errs = append(errs, s.validateEmbedded(path, value)...)
	return append(errs, s.newDuplicates(path, value, old)...)
}

// ValidateStatusUpdate is ValidateUpdate for a write to a resource's status subresource.
// Only the keywords of the status apply, and embedded resources are not checked.
func (s *Schema) ValidateStatusUpdate(object, old map[string]any) field.ErrorList {
	return byDefault().ValidateStatusUpdate(s, object, old)
}

// ValidateStatusUpdate is [Schema.ValidateStatusUpdate] for this release.
func (r Release) ValidateStatusUpdate(s *Schema, object, old map[string]any) field.ErrorList {
	var errs field.ErrorList
	if status, found := object["status"]; found {
		errs = s.Properties["status"].validateKeywords(r, field.NewPath("status"), status, prior{old["status"], true})
	}
	return append(errs, s.newDuplicates(nil, object, old)...)
}

func (s *Schema) newDuplicates(path *field.Path, value, old any) field.ErrorList {
	if errs := s.validateLists(path, value); len(errs) > 0 && len(s.validateLists(path, old)) == 0 {
		return errs
	}
	return nil
}

func (s *Schema) validateKeywords(r Release, path *field.Path, value any, old prior) field.ErrorList {
	if s == nil {
		return nil
	}
	v := validator{release: r, strict: r.strict(), root: path, at: newTrail()}
	v.check(s, value, old)
	if len(v.errs) < 2 {
		return v.errs
	}
	// Junctors can find one fault several times.
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(v.errs, func(err *field.Error) bool {
		key := [2]string{err.Field, err.Detail}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// A prior is what a part of a value was before an update, if that is known.
type prior struct {
	value any
	known bool
}

// A validator checks one value against keywords, in one pass from the leaves up. Going up, it learns
// which parts are unchanged, and skips their keywords: ratcheting would drop those errors anyway.
type validator struct {
	report
	release Release
	strict  bool // release.strict(), which is asked at every value
	root    *field.Path
	at      trail
	// trying is set while a junctor's branch is tried. Failures are then counted and not described.
	trying   bool
	failures int
	// score measures how much of the schema applied. Of a junctor's failed branches, the highest is reported.
	score int
}

// check validates a value, unless it is unchanged, which it reports.
func (v *validator) check(s *Schema, value any, old prior) (unchanged bool) {
	start := len(v.errs)
	switch value := value.(type) {
	case map[string]any:
		unchanged = v.fields(s, value, old)
	case []any:
		unchanged = v.items(s, value, old)
	default:
		unchanged = old.known && identical(value, old.value)
	}
	if unchanged {
		return true
	}
	// The errors of a value's parts come after those of its type and its junctors.
	inside := slices.Clone(v.errs[start:])
	v.errs = v.errs[:start]
	v.typeKeyword(s, value)
	if value != nil {
		v.junctors(s, value)
	}
	v.keywords(s, value, inside)
	return false
}

// isType reports whether a field of the present object is the root's apiVersion or kind. These never change, so they are not ratcheted.
func (v *validator) isType(key string) bool {
	return v.root == nil && len(v.at) == 0 && (key == "apiVersion" || key == "kind")
}

// fields checks the fields of an object. One that has no schema cannot be compared, and counts as changed.
func (v *validator) fields(s *Schema, object map[string]any, old prior) (unchanged bool) {
	before, paired := old.value.(map[string]any)
	unchanged = paired && len(before) == len(object)
	type failed struct {
		key  string
		errs field.ErrorList
	}
	var failures []failed
	start := len(v.errs)
	for key, value := range object {
		from := len(v.errs)
		if child, declared := s.child(key); child != nil {
			var was prior
			if !v.isType(key) {
				was.value, was.known = before[key]
			}
			v.at.push(stepTo(key, declared))
			unchanged = v.check(child, value, was) && unchanged
			v.at.pop()
		} else {
			unchanged = false
			if s.closed() {
				v.forbidden(key)
			}
		}
		if len(v.errs) > from {
			failures = append(failures, failed{key, slices.Clone(v.errs[from:])})
		}
	}
	if len(failures) > 1 {
		slices.SortFunc(failures, func(a, b failed) int { return strings.Compare(a.key, b.key) })
		v.errs = v.errs[:start]
		for _, f := range failures {
			v.errs = append(v.errs, f.errs...)
		}
	}
	return unchanged
}

// items checks the items of a list. Only a list of type map pairs them with the old ones, and its order does not count.
func (v *validator) items(s *Schema, list []any, old prior) (unchanged bool) {
	before, paired := old.value.([]any)
	var byKey map[any]any
	if paired && s.ListType == "map" {
		byKey = s.byKey(before)
	} else if paired && slices.EqualFunc(list, before, identical) {
		return true
	}
	if s.Items == nil {
		return false
	}
	unchanged = byKey != nil && len(before) == len(list)
	for i, item := range list {
		var was prior
		if len(byKey) > 0 && s.hasKey(item) {
			was.value, was.known = byKey[s.itemKey(item)]
		}
		v.at.push(step{index: i, kind: indexStep})
		unchanged = v.check(s.Items, item, was) && unchanged
		v.at.pop()
	}
	return unchanged
}

// identical compares as the reference does for ratcheting and enums, where 3.0 is not 3.
func identical(a, b any) bool {
	switch x := a.(type) {
	case nil, bool, string, int64, float64:
		return a == b
	case map[string]any:
		y, ok := b.(map[string]any)
		return ok && maps.EqualFunc(x, y, identical)
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, identical)
	}
	return reflect.DeepEqual(a, b)
}

// fail records a failure at the validator's place. It calls describe, with the
// field's path and its name within the value, only if the error will be listed.
func (v *validator) fail(describe func(path *field.Path, name string) *field.Error) {
	v.failures++
	if v.trying {
		return
	}
	v.add(func() *field.Error {
		path, name := v.root, v.at.dotted()
		if name != "" {
			path = path.Child(name)
		}
		if len(v.at) > 0 && v.at[0].kind == keyStep {
			name = "." + name
		}
		return describe(path, name)
	})
}
