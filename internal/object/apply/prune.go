package apply

import (
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// prune removes from a merged object, in place, what its applier owned last time and nobody owns now.
func (w *walker) prune(h shape, merged map[string]any, last, applied fields, owners managers, self managerID) {
	if w.sawEmpty {
		w.unusual = true
	}
	if w.unusual || contains(applied, last) {
		return
	}
	sets := []fields{applied}
	for _, m := range owners {
		if m.managerID != self && m.fields != nil {
			sets = append(sets, m.fields)
		}
	}
	w.pruneValue(h, merged, last, unionOf(sets))
}

// pruneValue returns what is left of a value that stays. As on the reference, that is null if all its parts go.
func (w *walker) pruneValue(h shape, value any, last, owned fields) any {
	form := h.formOf(value)
	if len(last) == 0 || !hasParts(form, value) {
		return value
	}
	if form == byItem {
		return w.pruneItems(h, value.([]any), last, owned)
	}
	object := value.(map[string]any)
	for key := range last {
		name, isField := strings.CutPrefix(key, "f:")
		member, present := object[name]
		if !isField || !present {
			continue
		}
		below, named, _ := h.member(name)
		if w.stays(child(last, key), child(owned, key), named) {
			object[name] = w.pruneValue(below, member, child(last, key), child(owned, key))
		} else {
			delete(object, name)
		}
	}
	if len(object) == 0 {
		return nil
	}
	return object
}

// stays reports whether a path that the applier had is still owned. To own something
// inside a member that the schema names is to own the member.
func (w *walker) stays(last, owned fields, named bool) bool {
	if named {
		return owned != nil
	}
	w.unusual = w.unusual || !isMember(last)
	return isMember(owned)
}

func (w *walker) pruneItems(h shape, list []any, last, owned fields) any {
	var out []any
	for i, key := range w.keysOf(h, list) {
		before, now := child(last, key), child(owned, key)
		switch {
		case before == nil:
			out = append(out, list[i])
		case w.stays(before, now, false):
			w.unusual = w.unusual || !keepsKeys(h, list[i], now)
			out = append(out, w.pruneValue(h.item(), list[i], before, now))
		}
	}
	if out == nil {
		return nil
	}
	return out
}

// keepsKeys reports whether the owned members of an item are enough to know it by.
func keepsKeys(h shape, item any, owned fields) bool {
	object, isObject := item.(map[string]any)
	if !isObject || h.item().atomicObject() {
		return true
	}
	some := false
	for _, name := range h.keys() {
		value, present := object[name]
		if owned["f:"+name] != nil {
			some = some || present
		} else if present && !jsonx.Equal(value, h.item().keyDefault(name)) {
			return false
		}
	}
	return some
}
