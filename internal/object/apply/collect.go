package apply

// A claim says which paths of a value make its set.
type claim bool

const (
	// everything is what an update adds or removes.
	everything claim = false
	// configured is what an applier owns: not the objects and lists that the schema names, only what is in them.
	configured claim = true
)

// collect returns the set of a value's paths. named says that the schema lists the value as a member.
func (w *walker) collect(h shape, value any, c claim, named bool) fields {
	var node fields
	switch h.formOf(value) {
	case misfit:
		w.unusual = true
	case whole:
		w.check(h, value)
	case byMember:
		node = w.members(h, value.(map[string]any), c)
	case byItem:
		if node = w.items(h, value.([]any), c); node == nil && c == configured && named {
			return nil
		}
	}
	if node == nil {
		return w.leaf
	}
	if c == everything || !named {
		node[selfKey] = w.leaf
	}
	return node
}

func (w *walker) members(h shape, object map[string]any, c claim) fields {
	if len(object) == 0 {
		return nil
	}
	node := make(fields, len(object)+1)
	for name, value := range object {
		if h.skips(name) {
			continue
		}
		below, named, allowed := h.member(name)
		w.unusual = w.unusual || !allowed
		put(node, "f:"+name, w.collect(below, value, c, named))
	}
	if len(node) == 0 {
		// Only empty keyed lists were in it. The library gives such an object no path, unlike an empty one.
		w.unusual = w.unusual || c == configured
		return nil
	}
	return node
}

func (w *walker) items(h shape, list []any, c claim) fields {
	if len(list) == 0 {
		return nil
	}
	node := make(fields, len(list)+1)
	for i, key := range w.keysOf(h, list) {
		node[key] = w.collect(h.item(), list[i], c, false)
	}
	return node
}

// check looks for misfits inside a value.
func (w *walker) check(h shape, value any) {
	if h.s == nil {
		return
	}
	form := h.formOf(value)
	if form == misfit {
		w.unusual = true
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			below, _, allowed := h.member(name)
			w.unusual = w.unusual || !allowed
			w.check(below, member)
		}
	case []any:
		if form == byItem {
			w.keysOf(h, value)
		}
		below := h.item()
		for _, item := range value {
			w.check(below, item)
		}
	}
}

// configuredAgain does the work of members for an applied configuration. Most appliers send the same fields each
// time, so below the root and its metadata it takes over the nodes of their last set that still hold.
func (w *walker) configuredAgain(h shape, config map[string]any, last fields) (node fields) {
	for name, value := range config {
		below, named, allowed := h.member(name)
		w.unusual = w.unusual || !allowed
		key := "f:" + name
		switch meta, _ := value.(map[string]any); {
		case h.skips(name):
		case below.role == rootMetadata && len(meta) > 0:
			node = put(node, key, w.configuredAgain(below, meta, child(last, key)))
		case w.isConfigured(below, value, child(last, key), named):
			node = put(node, key, child(last, key))
		default:
			node = put(node, key, w.collect(below, value, configured, named))
		}
	}
	return node
}

// isConfigured reports whether collect would return the given node for a configured value.
func (w *walker) isConfigured(h shape, value any, node fields, named bool) bool {
	form := h.formOf(value)
	if node == nil || form == misfit {
		return false
	}
	if !hasParts(form, value) {
		if form == whole {
			w.check(h, value)
		}
		return len(node) == 0 && form != byItem
	}
	parts := len(node)
	if isMember(node) == named {
		return false
	} else if !named {
		parts--
	}
	if list, isList := value.([]any); isList {
		return parts == len(list) && w.areConfigured(h, list, node)
	}
	object := value.(map[string]any)
	for name, member := range object {
		below, named, allowed := h.member(name)
		if inside, _ := node["f:"+name].(fields); !allowed || !w.isConfigured(below, member, inside, named) {
			return false
		}
	}
	return parts == len(object)
}

func (w *walker) areConfigured(h shape, list []any, node fields) bool {
	for i, key := range w.keysOf(h, list) {
		if !w.isConfigured(h.item(), list[i], child(node, key), false) {
			return false
		}
	}
	return true
}
