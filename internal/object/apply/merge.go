package apply

import (
	"maps"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// merge returns a new value: config laid over live, which may be nil. Null and emptiness remove nothing.
func (w *walker) merge(h shape, live, config any) any {
	was, is := h.formOf(live), h.formOf(config)
	if is == null && hasParts(was, live) {
		is = was
	}
	switch is {
	case byMember:
		before, _ := live.(map[string]any)
		wanted, _ := config.(map[string]any)
		return w.mergeMembers(h, before, wanted)
	case byItem:
		before, _ := live.([]any)
		wanted, _ := config.([]any)
		return w.mergeItems(h, before, wanted)
	}
	return jsonx.Clone(config)
}

func (w *walker) mergeMembers(h shape, live, config map[string]any) map[string]any {
	out := maps.Clone(live)
	if out == nil {
		out = make(map[string]any, len(config))
	}
	if h.role == rootMetadata {
		delete(out, "managedFields")
	}
	for name, value := range config {
		switch value.(type) {
		case nil, map[string]any, []any:
			below, _, _ := h.member(name)
			if !h.skips(name) {
				out[name] = w.merge(below, live[name], value)
			}
		default:
			out[name] = value
		}
	}
	for name, value := range live {
		switch value.(type) {
		case map[string]any, []any:
			if _, merged := config[name]; !merged && !h.skips(name) {
				below, _, _ := h.member(name)
				out[name] = w.merge(below, nil, value)
			}
		}
	}
	return out
}

// mergeItems puts the configured items in the configuration's order. An item that only live has
// stays behind the one that it followed, for as long as the two orders agree.
func (w *walker) mergeItems(h shape, live, config []any) []any {
	below, out := h.item(), make([]any, 0, max(len(live), len(config)))
	add := func(live, config any) {
		object, isObject := config.(map[string]any)
		w.sawEmpty = w.sawEmpty || isObject && len(object) == 0
		out = append(out, w.merge(below, live, config))
	}
	w.sawEmpty = w.sawEmpty || len(live)+len(config) == 0
	switch {
	case len(live) == 0 || len(config) == 0:
		for _, item := range append(live[:len(live):len(live)], config...) {
			add(nil, item)
		}
	case inStep(h, live, config):
		for i := range config {
			add(live[i], config[i])
		}
	default:
		interleave(w.keysOf(h, live), w.keysOf(h, config), func(inLive, inConfig int) {
			switch {
			case inConfig < 0:
				add(nil, live[inLive])
			case inLive < 0:
				add(nil, config[inConfig])
			default:
				add(live[inLive], config[inConfig])
			}
		})
	}
	return out
}

// interleave calls emit with each key's places in the two lists, or -1, in the merged order.
func interleave(live, config []string, emit func(inLive, inConfig int)) {
	inLive, inConfig := indexOf(live), indexOf(config)
	passed := 0
	passTo := func(end int) {
		if end < passed { // the orders disagree
			end = len(live)
		}
		for ; passed < end; passed++ {
			if _, shared := inConfig[live[passed]]; !shared {
				emit(passed, -1)
			}
		}
	}
	emitted := 0
	for i, key := range config {
		at, shared := inLive[key]
		if !shared {
			continue
		}
		for passTo(at); emitted < i; emitted++ {
			emit(-1, emitted)
		}
		emit(at, i)
		emitted++
	}
	for passTo(len(live)); emitted < len(config); emitted++ {
		emit(-1, emitted)
	}
}
