package apply

import (
	"slices"
	"strconv"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v4/value"
)

// maxExact is the greatest integer that survives in a key, which the library reads back as a float.
const maxExact = 1 << 53

// keysOf returns the keys in fieldsV1 of a keyed list's items. They must be unique.
func (w *walker) keysOf(h shape, list []any) []string {
	names := h.keys()
	if len(names) > 1 {
		names = slices.Sorted(slices.Values(names))
	}
	keys, seen := make([]string, len(list)), map[string]bool{}
	var buffer [96]byte
	for i, item := range list {
		keys[i] = string(w.appendKey(buffer[:0], h.item(), names, item))
		seen[keys[i]] = true
	}
	w.unusual = w.unusual || len(seen) < len(keys)
	return keys
}

func (w *walker) appendKey(dst []byte, h shape, names []string, item any) []byte {
	if len(names) == 0 {
		return w.appendScalar(append(dst, "v:"...), item)
	}
	object, isObject := item.(map[string]any)
	dst = append(dst, "k:"...)
	separator := byte('{')
	for _, name := range names {
		v, present := object[name]
		if !present {
			if v = h.keyDefault(name); v == nil {
				continue // an item is known by the keys that it has
			}
		}
		w.unusual = w.unusual || !needsNoEscape(name)
		dst = append(append(append(dst, separator, '"'), name...), '"', ':')
		dst = w.appendScalar(dst, v)
		separator = ','
	}
	w.unusual = w.unusual || !isObject || separator == '{'
	return append(dst, '}')
}

func (w *walker) appendScalar(dst []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		if needsNoEscape(v) {
			return append(append(append(dst, '"'), v...), '"')
		}
	case bool:
		return strconv.AppendBool(dst, v)
	case int64:
		w.unusual = w.unusual || v > maxExact || v < -maxExact
		return strconv.AppendInt(dst, v, 10)
	case float64:
		w.unusual = w.unusual || v == 0 // it may be negative
	default:
		w.unusual = true
		return dst
	}
	wrapped := value.NewValueInterface(v)
	key, err := fieldpath.SerializePathElement(fieldpath.PathElement{Value: &wrapped})
	if err != nil {
		w.unusual = true
		return dst
	}
	return append(dst, key[len("v:"):]...)
}

func needsNoEscape(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			return false
		}
	}
	return true
}

// inStep reports whether two keyed lists have the same keys in the same order, as they
// have on most writes. It avoids building the keys, and may report false for lists that do agree.
func inStep(h shape, a, b []any) bool {
	if len(a) != len(b) {
		return false
	}
	names := h.keys()
	for i := range a {
		if len(names) == 0 && !sameScalar(a[i], b[i]) {
			return false
		}
		x, _ := a[i].(map[string]any)
		y, _ := b[i].(map[string]any)
		for _, name := range names {
			if !sameScalar(x[name], y[name]) {
				return false
			}
		}
	}
	return true
}

func sameScalar(a, b any) bool {
	switch a.(type) {
	case string, int64, bool:
		return a == b
	}
	return false
}

func indexOf(keys []string) map[string]int {
	index := make(map[string]int, len(keys))
	for i, key := range keys {
		index[key] = i
	}
	return index
}
