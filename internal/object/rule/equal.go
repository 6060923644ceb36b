package rule

import (
	"slices"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Equal compares by meaning: an absent list equals an empty one, and 1Ki of a resource equals 1024.
func (v Value) Equal(other Value) bool { return equal(v.V, other.V, false) }

// EqualBut compares two objects without the values at some keys.
func (v Value) EqualBut(other Value, keys ...string) bool {
	return equal(v.Without(keys...), other.Without(keys...), false)
}

func equal(a, b any, quantities bool) bool {
	switch x := a.(type) {
	case nil:
		y, isList := b.([]any)
		return b == nil || isList && len(y) == 0
	case []any:
		y, isList := b.([]any)
		return (isList || b == nil) && slices.EqualFunc(x, y, func(a, b any) bool { return equal(a, b, false) })
	case map[string]any:
		y, isMap := b.(map[string]any)
		if !isMap || len(x) != len(y) {
			return false
		}
		for key, item := range x {
			if other, ok := y[key]; !ok || !equal(item, other, quantities || holdsQuantities(key, item)) {
				return false
			}
		}
		return true
	case string:
		y, isString := b.(string)
		return isString && (x == y || quantities && Value{V: x}.Cmp(Value{V: y}) == 0)
	}
	return jsonx.Equal(a, b)
}

// holdsQuantities reports whether a field is a list of resources. A label of the same name has a string instead.
func holdsQuantities(key string, value any) bool {
	_, isMap := value.(map[string]any)
	return isMap && (key == "limits" || key == "requests" || key == "overhead" || key == "capacity")
}
