package apply

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v4/typed"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Overlay returns a copy of an object with the configuration of an admission policy laid over it. Unlike an apply it
// removes nothing and has no manager. It refuses to set an atomic list or object, which would lose what that holds.
func (t *Tracker) Overlay(v *kind.Version, object, config kind.Object) (kind.Object, error) {
	a, w := &attempt{model: t.modelOf(v)}, &walker{}
	if w.check(a.root, config); w.unusual { // the library says what is wrong, if anything is
		if tooWide(a.root, nil, config) {
			return nil, errTooWide
		}
		if _, err := a.asTyped(config); err != nil {
			return nil, fmt.Errorf("failed to convert patch object to typed object: %s", a.reword(err))
		}
	}
	if paths := atomicPaths(a.root, "", config); len(paths) > 0 {
		return nil, fmt.Errorf("invalid ApplyConfiguration: may not mutate atomic arrays, maps or structs: %s", strings.Join(paths, ", "))
	}
	if w.check(a.root, object); w.unusual && !tooWide(a.root, nil, object) {
		if _, err := a.asTyped(object, typed.AllowDuplicates); err != nil {
			return nil, fmt.Errorf("failed to convert original object to typed object: %w", err)
		}
	}
	merged := w.mergeMembers(a.root, object, config)
	if entries := entriesOf(object); entries != nil {
		jsonx.Set(merged, entries, "metadata", "managedFields")
	}
	return merged, nil
}

// atomicPaths names some of the atomic lists and objects in a value.
func atomicPaths(h shape, path string, value any) (paths []string) {
	const enough = 100
	switch h.formOf(value) {
	case whole:
		return []string{cmp.Or(path, ".")}
	case byMember:
		members := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if below, _, _ := h.member(name); len(paths) < enough {
				paths = append(paths, atomicPaths(below, path+"."+name, members[name])...)
			}
		}
	case byItem:
		for i, item := range value.([]any) {
			if len(paths) < enough {
				paths = append(paths, atomicPaths(h.item(), fmt.Sprintf("%s[%d]", path, i), item)...)
			}
		}
	}
	return paths
}
