package jsonx

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
)

// Clone copies deeply. Values of other Go types are shared.
func Clone(v any) any {
	switch c := v.(type) {
	case map[string]any:
		return CloneObject(c)
	case []any:
		list := make([]any, len(c))
		for i, item := range c {
			list[i] = Clone(item)
		}
		return list
	}
	return v
}

// CloneObject copies deeply, and keeps nil.
func CloneObject(object map[string]any) map[string]any {
	clone := maps.Clone(object)
	for key, value := range object {
		switch value.(type) {
		case map[string]any, []any:
			clone[key] = Clone(value)
		}
	}
	return clone
}

// Equal compares deeply. An int64 equals a float64 of the same value.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case string:
		b, ok := b.(string)
		return ok && a == b
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && equalObjects(a, b)
	case []any:
		b, ok := b.([]any)
		return ok && equalLists(a, b)
	case int64:
		if f, ok := b.(float64); ok {
			n, whole := Whole(f)
			return whole && n == a
		}
		return b == any(a)
	case float64:
		if n, ok := b.(int64); ok {
			return Equal(n, a)
		}
		return b == any(a)
	case bool:
		return b == any(a)
	case nil:
		return b == nil
	}
	return reflect.DeepEqual(a, b)
}

func equalObjects(a, b map[string]any) bool {
	if len(a) != len(b) {
		return false
	}
	if len(a) == 0 || Same(a, b) {
		return true
	}
	for key, value := range a {
		if other, ok := b[key]; !ok || !Equal(value, other) {
			return false
		}
	}
	return true
}

// Same reports whether two objects are one map, and not only equal.
func Same(a, b map[string]any) bool {
	return reflect.ValueOf(a).UnsafePointer() == reflect.ValueOf(b).UnsafePointer()
}

func equalLists(a, b []any) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !Equal(a[i], b[i]) {
			return false
		}
	}
	return true
}

// Whole returns f as an integer, if it is one that fits.
func Whole(f float64) (int64, bool) {
	if f != math.Trunc(f) || f < -(1<<63) || f >= 1<<63 {
		return 0, false
	}
	return int64(f), true
}

// Normalize replaces, in place where it can, other Go types (int, []string, structs) with JSON values.
// It fails for what JSON cannot hold, such as a channel, NaN or a map that contains itself.
func Normalize(v any) (any, error) {
	v, _, err := normalize(v, 0)
	return v, err
}

func normalize(v any, depth int) (out any, replaced bool, err error) {
	if depth > MaxDepth {
		return nil, false, errors.New("json: exceeded max depth")
	}
	switch c := v.(type) {
	case nil, bool, string, int64:
	case int:
		return int64(c), true, nil
	case float64:
		if math.IsNaN(c) || math.IsInf(c, 0) {
			return nil, false, fmt.Errorf("json: unsupported value: %v", c)
		}
	case map[string]any:
		if c == nil {
			return map[string]any{}, true, nil
		}
		for key, value := range c {
			if value, replaced, err = normalize(value, depth+1); err != nil {
				return nil, false, err
			} else if replaced {
				c[key] = value
			}
		}
	case []any:
		for i, item := range c {
			if item, replaced, err = normalize(item, depth+1); err != nil {
				return nil, false, err
			} else if replaced {
				c[i] = item
			}
		}
	default:
		out, err = convert(v)
		return out, true, err
	}
	return v, false, nil
}

// convert turns any Go value into a JSON value, by way of its text.
func convert(v any) (any, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}
