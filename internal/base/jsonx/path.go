package jsonx

// Get returns the value at a path of keys, or nil.
func Get(object map[string]any, path ...string) any {
	var v any = object
	for _, key := range path {
		m, _ := v.(map[string]any)
		v = m[key]
	}
	return v
}

// String returns the string at a path, or "".
func String(object map[string]any, path ...string) string {
	s, _ := Get(object, path...).(string)
	return s
}

// Bool returns the boolean at a path, or false.
func Bool(object map[string]any, path ...string) bool {
	b, _ := Get(object, path...).(bool)
	return b
}

// Int returns the integer at a path, and whether there is one.
func Int(object map[string]any, path ...string) (int64, bool) {
	n, ok := Get(object, path...).(int64)
	return n, ok
}

// Map returns the object at a path, or nil.
func Map(object map[string]any, path ...string) map[string]any {
	m, _ := Get(object, path...).(map[string]any)
	return m
}

// List returns the array at a path, or nil.
func List(object map[string]any, path ...string) []any {
	l, _ := Get(object, path...).([]any)
	return l
}

// Maps returns the objects in the array at a path.
func Maps(object map[string]any, path ...string) []map[string]any {
	return items[map[string]any](List(object, path...))
}

// Strings returns the strings in the array at a path.
func Strings(object map[string]any, path ...string) []string {
	return items[string](List(object, path...))
}

func items[T any](list []any) []T {
	if len(list) == 0 {
		return nil
	}
	out := make([]T, 0, len(list))
	for _, item := range list {
		if v, ok := item.(T); ok {
			out = append(out, v)
		}
	}
	return out
}

// FromStrings returns strings as a JSON array.
func FromStrings(strings []string) []any {
	list := make([]any, len(strings))
	for i, s := range strings {
		list[i] = s
	}
	return list
}

// Ensure returns the object at a path, making it and its parents where they are not objects.
func Ensure(object map[string]any, path ...string) map[string]any {
	for _, key := range path {
		child, _ := object[key].(map[string]any)
		if child == nil {
			child = map[string]any{}
			object[key] = child
		}
		object = child
	}
	return object
}

// Set puts a value at a path, which must not be empty.
func Set(object map[string]any, value any, path ...string) {
	Ensure(object, path[:len(path)-1]...)[path[len(path)-1]] = value
}

// Delete removes the value at a path, which must not be empty.
func Delete(object map[string]any, path ...string) {
	delete(Map(object, path[:len(path)-1]...), path[len(path)-1])
}
