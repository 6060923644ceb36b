package patch

import (
	"errors"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/coracle-k8s/coracle/internal/jsonx"
)

// Operations are the JSON patch of an admission webhook. Unlike a client's, its errors say what went wrong.
type Operations struct {
	list jsonpatch.Patch
	// hopeless is the first operation that cannot succeed on any object.
	hopeless error
}

// ParseOperations reads a webhook's patch.
func ParseOperations(text []byte) (*Operations, error) {
	value, err := jsonx.Decode(text)
	if err != nil {
		return nil, err
	}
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
		op, ok := operation(fields)
		if o.list = append(o.list, op); !ok && o.hopeless == nil {
			o.hopeless = fmt.Errorf("the operation %q on the path %q is malformed", jsonx.String(fields, "op"), jsonx.String(fields, "path"))
		}
	}
	return o, nil
}

// Len is the number of operations.
func (o *Operations) Len() int { return len(o.list) }

// Apply returns a patched copy of an object.
func (o *Operations) Apply(object map[string]any) (patched map[string]any, err error) {
	if o.hopeless != nil {
		return nil, o.hopeless
	}
	defer func() {
		if cause := recover(); cause != nil { // the library trips over some nulls
			patched, err = nil, fmt.Errorf("the patch does not apply: %v", cause)
		}
	}()
	text, err := o.list.ApplyWithOptions(jsonx.Append(nil, object),
		&jsonpatch.ApplyOptions{SupportNegativeIndices: true, AccumulatedCopySizeLimit: maxCopied})
	if err != nil {
		return nil, err
	}
	return jsonx.DecodeObject(text)
}
