package apply

// A topology is the part of a shape that leads to atomic values, or nil if none does. It finds, with a
// few look-ups, the sets that reach into such a value because they are older than the schema.
type topology struct {
	atomic bool
	named  []branch
	others *topology // of a map's values or a list's items
}

type branch struct {
	key string
	*topology
}

func newTopology(h shape, known map[shape]*topology) *topology {
	if t, ok := known[h]; ok {
		return t
	}
	t := &topology{}
	switch name := h.typeName(); {
	case h.s == nil && h.role != root, name != "" && name != "object" && name != "array":
		return nil
	case h.atomicObject(), name == "array" && !h.keyed():
		t.atomic = true
		return t
	}
	known[h] = t // a schema may have cycles
	if h.keyed() {
		t.others = newTopology(h.item(), known)
	} else if below, ok := h.others(); ok {
		t.others = newTopology(below, known)
	}
	for _, name := range h.names() {
		below, _ := h.named(name)
		if inside := newTopology(below, known); inside != nil {
			t.named = append(t.named, branch{"f:" + name, inside})
		}
	}
	if t.named == nil && t.others == nil {
		known[h] = nil
	}
	return known[h]
}

// admits reports whether a set has no path that leads into an atomic value.
func (t *topology) admits(set fields) bool {
	if t == nil || len(set) == 0 {
		return true
	}
	for _, b := range t.named {
		if !b.admits(child(set, b.key)) {
			return false
		}
	}
	if t.others != nil {
		for key := range set {
			if !t.others.admits(child(set, key)) {
				return false
			}
		}
	}
	return !t.atomic
}
