package patch

import "github.com/coracle-k8s/coracle/internal/base/jsonx"

// merge applies an RFC 7386 patch to target, in place where it can.
//
// It departs from the RFC as the reference does: objects inside a list lose their
// null members too, unless the list takes the place of an object.
func merge(target, patch any) any {
	object, isObject := target.(map[string]any)
	if !isObject || object == nil {
		return withoutNulls(patch)
	}
	fields, isObject := patch.(map[string]any)
	if !isObject {
		return jsonx.Clone(patch)
	}
	for key, value := range fields {
		if value == nil {
			delete(object, key)
		} else {
			object[key] = merge(object[key], value)
		}
	}
	return object
}

// withoutNulls copies a value, less the null members of its objects.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		out := make(map[string]any, len(value))
		for key, member := range value {
			if member != nil {
				out[key] = withoutNulls(member)
			}
		}
		return out
	case []any:
		out := make([]any, len(value))
		for i, item := range value {
			out[i] = withoutNulls(item)
		}
		return out
	}
	return value
}
