package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
)

// The field sets in managedFields are often half of what a write decodes and encodes. Few of them differ, as
// a manager sets the same fields in each of its objects, and none is ever changed in place. So the writes of
// a server share the decoded sets, and store the text that they read for each set that is still there.

// fieldSetBytes bounds the text of the sets that a server remembers. Their decoded forms take memory in proportion.
const fieldSetBytes = 256 << 10

// A fieldSet is a fieldsV1 in both its forms. It must not be changed.
type fieldSet struct {
	text  jsonx.Raw
	value kind.Object
}

// readSharing returns the stored object as the view shows it.
func (a *attempt) readSharing(ctx context.Context) (kind.Object, error) {
	// A program's own functions may change any part of an object, and must not reach other objects by that.
	r := a.view.Resource
	if !r.Traits.FixedSchema && !r.Traits.Redefinable && (r.Default != nil || r.Prepare != nil || r.Kind.Convert != nil) {
		return a.view.Read(ctx, a.stored)
	}
	shown, err := a.view.Show(ctx, a.stored)
	if err != nil {
		return nil, err
	}
	return registry.DecodeSharing(shown, a.sharedSet)
}

func (a *attempt) sharedSet(text string) (kind.Object, error) {
	set, known := a.engine.fieldSets.Get(text)
	if !known {
		set.text = jsonx.Raw(text)
		var err error
		if set.value, err = jsonx.DecodeObject(set.text); err != nil {
			return nil, err
		}
		set = a.engine.fieldSets.Add(strings.Clone(text), set, len(text))
	}
	a.oldSets = append(a.oldSets, set)
	return set.value, nil
}

// appendObject is [jsonx.AppendObject] that does not encode the old object's field sets again.
func (a *attempt) appendObject(dst []byte, object kind.Object) []byte {
	meta := metaOf(object)
	if entries := jsonx.List(meta, "managedFields"); len(entries) > 0 && len(a.oldSets) > 0 {
		meta["managedFields"] = a.withOldTexts(entries)
		defer func() { meta["managedFields"] = entries }()
	}
	return jsonx.AppendObject(dst, object)
}

// withOldTexts returns a copy of managedFields in which each set of the old object is its text.
func (a *attempt) withOldTexts(entries []any) []any {
	// An entry seldom moves far, and a search of all sets for each would be quadratic.
	const reach = 8
	entries = slices.Clone(entries)
	for i, item := range entries {
		entry, _ := item.(kind.Object)
		value := jsonx.Map(entry, "fieldsV1")
		for _, set := range a.oldSets[min(max(i-reach, 0), len(a.oldSets)):min(i+reach, len(a.oldSets))] {
			if jsonx.Same(value, set.value) {
				entry = maps.Clone(entry)
				entry["fieldsV1"], entries[i] = set.text, entry
				break
			}
		}
	}
	return entries
}
