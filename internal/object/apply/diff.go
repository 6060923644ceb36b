package apply

import "github.com/coracle-k8s/coracle/internal/base/jsonx"

// diff returns the paths at which value adds to old or differs from it, and those that only old has.
// Where nothing differs it allocates nothing.
func (w *walker) diff(h shape, old, value any) (changed, removed fields) {
	was, is := h.formOf(old), h.formOf(value)
	switch {
	case was == misfit || is == misfit:
		w.unusual = true
		return nil, nil
	case !hasParts(was, old) && !hasParts(is, value):
		same := jsonx.Equal(old, value)
		if is == whole {
			w.check(h, value)
		}
		if same {
			return nil, nil
		}
		if was == whole {
			w.check(h, old)
		}
		return w.leaf, nil
	case was == byItem || is == byItem:
		before, _ := old.([]any)
		after, _ := value.([]any)
		return w.diffItems(h, before, after)
	}
	before, _ := old.(map[string]any)
	after, _ := value.(map[string]any)
	changed, removed = w.diffMembers(h, before, after)
	if was != is && was != null && is != null { // without a type, an object may take the place of another value
		w.check(h, old)
		w.check(h, value)
		changed = seal(changed, true)
	}
	return changed, removed
}

// hasParts reports whether a value has members or items that are owned by themselves.
func hasParts(f form, value any) bool {
	return f == byMember && len(value.(map[string]any)) > 0 || f == byItem && len(value.([]any)) > 0
}

func (w *walker) diffMembers(h shape, old, object map[string]any) (changed, removed fields) {
	kept := 0
	for name, value := range object {
		before, had := old[name]
		if had {
			kept++
		}
		if h.skips(name) || w.typed && h.role == root && had && name != "metadata" && jsonx.Equal(before, value) {
			continue
		}
		below, _, allowed := h.member(name)
		w.unusual = w.unusual || !allowed
		var more, less fields
		if had {
			more, less = w.diff(below, before, value)
		} else {
			more = w.collect(below, value, everything, false)
		}
		if more != nil || less != nil {
			key := "f:" + name
			changed, removed = put(changed, key, more), put(removed, key, less)
		}
	}
	if kept == len(old) {
		return changed, removed
	}
	for name, before := range old {
		if _, has := object[name]; !has && !h.skips(name) {
			below, _, allowed := h.member(name)
			w.unusual = w.unusual || !allowed
			removed = put(removed, "f:"+name, w.collect(below, before, everything, false))
		}
	}
	return changed, removed
}

func (w *walker) diffItems(h shape, old, list []any) (changed, removed fields) {
	below := h.item()
	if inStep(h, old, list) {
		var keys []string
		for i := range list {
			if more, less := w.diff(below, old[i], list[i]); more != nil || less != nil {
				if keys == nil {
					keys = w.keysOf(h, list)
				}
				changed, removed = put(changed, keys[i], more), put(removed, keys[i], less)
			}
		}
		return changed, removed
	}
	unmatched := indexOf(w.keysOf(h, old))
	for i, key := range w.keysOf(h, list) {
		at, had := unmatched[key]
		if !had {
			changed = put(changed, key, w.collect(below, list[i], everything, false))
			continue
		}
		delete(unmatched, key)
		more, less := w.diff(below, old[at], list[i])
		changed, removed = put(changed, key, more), put(removed, key, less)
	}
	for key, at := range unmatched {
		removed = put(removed, key, w.collect(below, old[at], everything, false))
	}
	return changed, removed
}
