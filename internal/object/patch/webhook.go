package patch

import (
	"errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// ErrTestFailed is in the error of a patch whose operation "test" does not hold.
var ErrTestFailed = errors.New("test failed")

// Operations are the JSON patch of an admission webhook or policy. Unlike a client's, its errors say what went wrong.
type Operations struct{ list []operation }

// ParseOperations reads a webhook's patch.
func ParseOperations(text []byte) (*Operations, error) {
	value, err := jsonx.Decode(text)
	if err != nil {
		return nil, err
	}
	return OperationsOf(value)
}

// OperationsOf reads a patch that is a JSON value.
func OperationsOf(value any) (*Operations, error) {
	items, isList := value.([]any)
	if !isList && value != nil {
		return nil, errors.New(wrongType(value, "value of type jsonpatch.Patch"))
	}
	o := &Operations{}
	for _, item := range items {
		fields, isObject := item.(map[string]any)
		if !isObject && item != nil {
			return nil, errors.New(wrongType(item, "value of type jsonpatch.Operation"))
		}
		o.list = append(o.list, operationOf(fields))
	}
	return o, nil
}

// Len is the number of operations.
func (o *Operations) Len() int { return len(o.list) }

// Apply returns a patched copy of an object.
func (o *Operations) Apply(object map[string]any) (map[string]any, error) {
	value, err := applyOperations(jsonx.CloneObject(object), o.list)
	if err != nil {
		return nil, err
	}
	patched, isObject := value.(map[string]any)
	if !isObject {
		return nil, errors.New(wrongType(value, "value of type map[string]interface {}"))
	}
	return patched, nil
}
