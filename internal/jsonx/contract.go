// Package jsonx reads and writes JSON values: nil, bool, string, int64, float64, []any and map[string]any.
package jsonx

// Decode parses JSON as the reference does. The result does not alias data.
func Decode(data []byte) (any, error) { panic("pending") }

// DecodeObject is Decode for a text that must be an object.
func DecodeObject(data []byte) (map[string]any, error) { panic("pending") }

// DecodeStrict is Decode that also gives the paths of duplicate keys, such as `spec.ports[0].name`.
func DecodeStrict(data []byte) (value any, duplicates []string, err error) { panic("pending") }

// Append encodes v with sorted keys. It does not panic on other Go
// types, which a plugin may have put in: they go through encoding/json, or become null.
func Append(dst []byte, v any) []byte { panic("pending") }

// AppendObject writes an API object's canonical form: apiVersion, kind and metadata first, and all else sorted.
func AppendObject(dst []byte, object map[string]any) []byte { panic("pending") }

// AppendString appends s as a JSON string.
func AppendString(dst []byte, s string) []byte { panic("pending") }

// Clone copies deeply.
func Clone(v any) any { panic("pending") }

// CloneObject copies deeply, and keeps nil.
func CloneObject(object map[string]any) map[string]any { panic("pending") }

// Equal compares deeply. An int64 equals a float64 of the same value.
func Equal(a, b any) bool { panic("pending") }

// Normalize replaces, in place where it can, other Go types (int, []string, structs) with JSON values.
func Normalize(v any) (any, error) { panic("pending") }
