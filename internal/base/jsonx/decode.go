// Package jsonx reads and writes JSON values: nil, bool, string, int64, float64, []any and map[string]any.
package jsonx

import (
	"errors"
	"fmt"

	kjson "sigs.k8s.io/json"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 10000

// Decode parses JSON as the reference does: a number written as an integer is an int64 if it fits,
// any other is a float64, and the last of two equal keys wins.
//
// The result does not alias data, but its strings share one copy of it. Whoever keeps a
// small part of a large value for long should take it with [strings.Clone].
func Decode(data []byte) (any, error) {
	value, _, err := decode(data)
	return value, err
}

// DecodeObject is Decode for a text that must be an object.
func DecodeObject(data []byte) (map[string]any, error) {
	value, err := Decode(data)
	if err != nil {
		return nil, err
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("json: cannot unmarshal %s into Go value of type map[string]interface {}", TypeName(value))
	}
	return object, nil
}

// DecodeSharing is DecodeObject for an API object, that has share decode each fieldsV1 in its managedFields.
// Share may return a value that it has returned before, and must not keep the text. It may be nil.
func DecodeSharing(data []byte, share func(text string) (map[string]any, error)) (map[string]any, error) {
	p := parser{text: string(data), data: data, share: share}
	value, ok := p.whole()
	if object, isObject := value.(map[string]any); ok && isObject {
		return object, nil
	}
	return DecodeObject(data) // for the error
}

// DecodeStrict is Decode that also gives the paths of duplicate keys, such as `spec.ports[0].name`:
// each path once, and at most 100.
func DecodeStrict(data []byte) (value any, duplicates []string, err error) {
	value, duplicated, err := decode(data)
	if err != nil || !duplicated {
		return value, nil, err
	}
	found, err := kjson.UnmarshalStrict(data, new(any), kjson.DisallowDuplicateFields)
	for _, e := range found {
		var at kjson.FieldError
		if errors.As(e, &at) {
			duplicates = append(duplicates, at.FieldPath())
		}
	}
	return value, duplicates, err
}

// decode uses the fast parser, which gives no reason for a failure. For the error, it asks the library.
func decode(data []byte) (value any, duplicated bool, err error) {
	if value, duplicated, ok := parse(string(data)); ok {
		return value, duplicated, nil
	}
	var slow any
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, &slow); err != nil {
		return nil, false, err
	}
	return slow, true, nil
}

// TypeName names a value's type as encoding/json does in its errors.
func TypeName(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "bool"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "number"
}
