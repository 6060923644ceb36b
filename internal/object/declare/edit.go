package declare

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Fill gives a key a value if it has none. An object that is nil stays so.
func Fill[T string | int | bool](object kind.Object, key string, value T) {
	if object == nil || object[key] != nil {
		return
	}
	object[key] = value
	if n, ok := object[key].(int); ok {
		object[key] = int64(n)
	}
}

// FillZero is Fill for a field that cannot tell "" or 0 from no value.
func FillZero[T string | int](object kind.Object, key string, value T) {
	if v := object[key]; v == "" || v == int64(0) {
		delete(object, key)
	}
	Fill(object, key, value)
}

// Keep makes the values at some keys copies of what they were.
func Keep(object, old kind.Object, keys ...string) {
	for _, key := range keys {
		if value := old[key]; value != nil {
			object[key] = jsonx.Clone(value)
		} else {
			delete(object, key)
		}
	}
}

// Generation sets the generation of a kind with NoGeneration: 1 at first,
// and one more whenever the value at one of the paths changes.
func Generation(object, old kind.Object, paths ...[]string) {
	n, _ := jsonx.Int(old, "metadata", "generation")
	changed := old == nil
	for _, path := range paths {
		changed = changed || !rule.Of(object).At(path...).Equal(rule.Of(old).At(path...))
	}
	if changed {
		jsonx.Set(object, n+1, "metadata", "generation")
	}
}

// Pair makes a field that holds one value, such as podCIDR, agree with the list that succeeded it.
// Where they differ the single value wins, since a client that knows only that one wrote it.
// The list's items are the values, or with a key objects that hold them.
func Pair(object kind.Object, single, list, key string) {
	var first any
	if items := jsonx.List(object, list); len(items) > 0 {
		first = items[0]
		if item, ok := first.(map[string]any); ok {
			first = item[key]
		}
	}
	switch value := object[single]; {
	case value == nil && first != nil:
		object[single] = first
	case value == nil || value == first:
	case key == "":
		object[list] = []any{value}
	default:
		object[list] = []any{kind.Object{key: value}}
	}
}
