package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// An object is a decoded JSON object. Those that a mirror holds are shared, and never changed.
type object = map[string]any

// at returns the value at a path, or nil.
func at(value any, path ...string) any {
	for _, key := range path {
		o, _ := value.(object)
		value = o[key]
	}
	return value
}

func text(value any, path ...string) string {
	s, _ := at(value, path...).(string)
	return s
}

func number(value any, path ...string) int {
	n, _ := at(value, path...).(float64)
	return int(n)
}

func child(value any, path ...string) object {
	o, _ := at(value, path...).(object)
	return o
}

func items(value any, path ...string) []any {
	list, _ := at(value, path...).([]any)
	return list
}

// ensure returns the object at a path, and makes what is missing on the way.
func ensure(o object, path ...string) object {
	for _, key := range path {
		if child(o, key) == nil {
			o[key] = object{}
		}
		o = child(o, key)
	}
	return o
}

// fill sets a key that has no value.
func fill(o object, key string, value any) {
	if o[key] == nil {
		o[key] = value
	}
}

// only returns the part of o that has these keys.
func only(o object, keys ...string) object {
	part := object{}
	for _, key := range keys {
		if o[key] != nil {
			part[key] = o[key]
		}
	}
	return part
}

func drop(o object, keys ...string) {
	for _, key := range keys {
		delete(o, key)
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// encode returns compact JSON with sorted keys, in which <stand-ins> stay readable.
func encode(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only JSON values come here
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// decode is for text that encode has made.
func decode(text string) (o object) {
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		panic(err)
	}
	return o
}

func clone(o object) object { return decode(encode(o)) }

// contains reports whether have holds all of want. An item of a list may be anywhere in the other list,
// and a missing number is zero.
func contains(have, want any) bool {
	switch want := want.(type) {
	case object:
		for key, value := range want {
			if !contains(at(have, key), value) {
				return false
			}
		}
		return true
	case []any:
		for _, value := range want {
			if !slices.ContainsFunc(items(have), func(item any) bool { return contains(item, value) }) {
				return false
			}
		}
		return true
	}
	return have == want || have == nil && want == 0.0
}

// mergePatch returns the JSON merge patch that turns before into after. Neither may hold a null.
func mergePatch(before, after object) object {
	patch := object{}
	for key := range before {
		if after[key] == nil {
			patch[key] = nil
		}
	}
	for key, value := range after {
		switch {
		case reflect.DeepEqual(before[key], value):
		case child(before, key) != nil && child(value) != nil:
			patch[key] = mergePatch(child(before, key), child(value))
		default:
			patch[key] = value
		}
	}
	return patch
}

// merged returns a patched copy of o.
func merged(o, patch object) object {
	result := object{}
	maps.Copy(result, o)
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(result, key)
		case object:
			result[key] = merged(child(o, key), value)
		default:
			result[key] = value
		}
	}
	return result
}

// flatten adds to leaves each scalar in value, by a path such as spec.containers[0].name.
func flatten(leaves object, path string, value any) {
	switch value := value.(type) {
	case object:
		for key, item := range value {
			flatten(leaves, strings.TrimPrefix(path+"."+key, "."), item)
		}
	case []any:
		for i, item := range value {
			flatten(leaves, fmt.Sprintf("%s[%d]", path, i), item)
		}
	default:
		leaves[path] = value
	}
}

func nameOf(o object) string      { return text(o, "metadata", "name") }
func namespaceOf(o object) string { return text(o, "metadata", "namespace") }
func uidOf(o object) string       { return text(o, "metadata", "uid") }
func kindOf(o object) string      { return text(o, "kind") }
func terminating(o object) bool   { return at(o, "metadata", "deletionTimestamp") != nil }
func isReady(o object) bool       { return text(condition(o, "Ready"), "status") == "True" }

func annotation(o object, key string) string { return text(o, "metadata", "annotations", key) }
func label(o object, key string) string      { return text(o, "metadata", "labels", key) }

func revisionOf(o object) int {
	revision, _ := strconv.Atoi(text(o, "metadata", "resourceVersion")) // both servers count
	return revision
}

func finished(pod object) bool {
	phase := text(pod, "status", "phase")
	return phase == "Succeeded" || phase == "Failed"
}

func condition(o object, name string) object {
	for _, c := range items(o, "status", "conditions") {
		if text(c, "type") == name {
			return child(c)
		}
	}
	return nil
}

// controllerOf returns the owner reference of o's controller, or nil.
func controllerOf(o object) object {
	for _, owner := range items(o, "metadata", "ownerReferences") {
		if at(owner, "controller") == true {
			return child(owner)
		}
	}
	return nil
}
