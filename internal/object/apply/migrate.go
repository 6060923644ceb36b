package apply

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A manager's paths are those of the version at which it wrote, and mean nothing once that version is gone.
// This file moves managers to another version.

// Migrate moves every manager of an object to the object's version, with the fields that stand for its own
// there. Original is the same object at the version in which it was stored. It is not changed.
func (t *Tracker) Migrate(ctx context.Context, object, original kind.Object) error {
	owners, err := readManagers(entriesOf(object))
	if err != nil {
		return nil //nolint:nilerr // the next write drops corrupt entries
	}
	apiVersion := jsonx.String(object, "apiVersion")
	to := t.modelOf(t.versionAt(apiVersion))
	for i := range owners {
		m := &owners[i]
		from := t.versionAt(m.apiVersion)
		if m.apiVersion == apiVersion || from == nil || t.kind.Convert == nil {
			continue
		}
		before, err := t.convert(ctx, original, m.apiVersion)
		if err == nil {
			err = t.translate(ctx, m, t.modelOf(from), to, before, object)
		}
		if err != nil {
			return fmt.Errorf("the fields of its manager %q: %w", m.name, err)
		}
	}
	owners.relabel(apiVersion, func(string) bool { return true }).compact().writeTo(object)
	return nil
}

// translate gives a manager the paths that its fields have in after, which is before at another version. A path that
// both have stands for the same field. For the others it converts the object without them, and sees what differs.
// If the kind's function needs them, it converts the object with other values in them.
func (t *Tracker) translate(ctx context.Context, m *manager, from, to *model, before, after kind.Object) error {
	w := &walker{leaf: fields{}}
	present := w.members(to.root, after, everything)
	moved := movedFields(m.fields, w.members(from.root, before, everything), present)
	if moved == nil {
		return nil
	}
	m.lose(moved)
	partial, refused := t.convertPart(ctx, w.disturb(from.root, before, moved, func(any) any { return nil }), to.apiVersion)
	if refused != nil {
		partial, refused = t.convertPart(ctx, w.disturb(from.root, before, moved, otherValue), to.apiVersion)
	}
	complete, err := t.convert(ctx, before, to.apiVersion) // which tells a function that refuses from one that is out of order
	if err != nil || refused != nil {
		return err // if it only refuses, the fields that have moved get no manager
	}
	differing, _ := w.diffMembers(to.root, partial, complete)
	dropServerFields(differing)
	if len(differing) > 0 {
		m.set(union(m.fields, common(differing, present)))
	}
	return nil
}

// convertPart converts an object that may be invalid, which the kind's function need not expect.
func (t *Tracker) convertPart(ctx context.Context, object any, apiVersion string) (_ kind.Object, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return t.convert(ctx, object.(kind.Object), apiVersion)
}

// movedFields returns the members of owned that are in before, and that after lacks or has in another form.
func movedFields(owned, before, after fields) (moved fields) {
	if owned == nil || before == nil {
		return nil
	}
	for key := range owned {
		if key != selfKey {
			moved = put(moved, key, movedFields(child(owned, key), child(before, key), child(after, key)))
		}
	}
	return seal(moved, isMember(owned) && (after == nil || (len(before) == 0) != (len(after) == 0)))
}

// disturb returns a value in which the parts that are in a set have been replaced. Nil stands for no
// value, and so for an object or a list of which nothing is left. An item that stays keeps its keys.
func (w *walker) disturb(h shape, value any, set fields, replace func(any) any) any {
	if !hasParts(h.formOf(value), value) {
		if isMember(set) {
			return replace(value)
		}
		return value
	}
	if object, ok := value.(map[string]any); ok {
		object = maps.Clone(object)
		for name, member := range object {
			if inner := child(set, "f:"+name); inner != nil {
				below, _, _ := h.member(name)
				object[name] = w.disturb(below, member, inner, replace)
			}
		}
		maps.DeleteFunc(object, func(_ string, member any) bool { return member == nil })
		if len(object) == 0 {
			return nil
		}
		return object
	}
	list := slices.Clone(value.([]any))
	for i, key := range w.keysOf(h, list) {
		if child(set, key) == nil {
			continue
		}
		original, _ := list[i].(map[string]any)
		list[i] = w.disturb(h.item(), list[i], child(set, key), replace)
		for _, name := range h.keys() {
			if item, ok := list[i].(map[string]any); ok && original[name] != nil {
				item[name] = original[name]
			}
		}
	}
	list = slices.DeleteFunc(list, func(item any) bool { return item == nil })
	if len(list) == 0 {
		return nil
	}
	return list
}

// otherValue returns a value of the same type that differs.
func otherValue(value any) any {
	switch v := value.(type) {
	case string:
		return v + "0"
	case int64:
		return v + 1
	case float64:
		return v + 1
	case bool:
		return !v
	case []any:
		return []any{}
	}
	return map[string]any{}
}

// relabel puts the managers of some versions at another, with their paths as they are. It joins those that then are the same.
func (owners managers) relabel(apiVersion string, moves func(apiVersion string) bool) managers {
	if !slices.ContainsFunc(owners, func(m manager) bool { return m.apiVersion != apiVersion && moves(m.apiVersion) }) {
		return owners
	}
	var joined managers
	index := map[managerID]int{}
	for _, m := range owners {
		if moves(m.apiVersion) {
			m.apiVersion, m.entry = apiVersion, nil
			if m.updatedAt != "" {
				m.updatedAt = apiVersion
			}
		}
		if at, seen := index[m.managerID]; seen {
			joined[at].set(union(joined[at].fields, m.fields))
			joined[at].time = max(joined[at].time, m.time)
		} else {
			index[m.managerID], joined = len(joined), append(joined, m)
		}
	}
	return joined
}

// adopt moves to the write's version the managers of versions that a program has taken out of its kind.
// Those of a CRD's lost versions stay, and make an apply fail as on the reference.
func (a *attempt) adopt(owners managers) managers {
	t := a.tracker
	if len(owners) == 0 || t.kind.Traits.Redefinable || t.kind.Traits.FixedSchema {
		return owners
	}
	return owners.relabel(t.apiVersionOf(a.Version), func(apiVersion string) bool { return t.versionAt(apiVersion) == nil })
}
