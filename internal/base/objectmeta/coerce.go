// Package objectmeta holds the rules of an object's metadata.
package objectmeta

import (
	"encoding/json"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Coerce makes object["metadata"] what a round trip through ObjectMeta would leave, in place, and returns
// the paths of the unknown fields that it dropped ("metadata.x"). The error is the reference's for a wrong type,
// and then nothing has changed. It leaves the inside of each managedFields entry's fieldsV1 alone.
func Coerce(object map[string]any) (unknown []string, err error) {
	value, found := object["metadata"]
	if !found {
		return nil, nil
	}
	if meta, _ := value.(map[string]any); meta != nil && dropNullsOnly(meta) {
		return nil, nil
	}
	meta, unknown, err := roundTrip(value)
	if err != nil {
		return nil, err
	}
	object["metadata"] = meta
	return unknown, nil
}

// Salvage is Coerce for stored objects, which must stay readable: it drops the fields that have a wrong type.
func Salvage(object map[string]any) {
	if _, err := Coerce(object); err == nil {
		return
	}
	kept := map[string]any{}
	for key, value := range jsonx.Map(object, "metadata") {
		if alone, _, err := roundTrip(map[string]any{key: value}); err == nil && alone[key] != nil {
			kept[key] = alone[key]
		}
	}
	object["metadata"] = kept
}

func roundTrip(value any) (meta map[string]any, unknown []string, err error) {
	var typed metav1.ObjectMeta
	dropped, err := kjson.UnmarshalStrict(jsonx.Append(nil, value), &typed, kjson.DisallowUnknownFields)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range dropped {
		var at kjson.FieldError
		if errors.As(e, &at) {
			unknown = append(unknown, "metadata."+at.FieldPath())
		}
	}
	data, err := json.Marshal(&typed)
	if err != nil {
		return nil, nil, err
	}
	meta, err = jsonx.DecodeObject(data)
	return meta, unknown, err
}

// dropNullsOnly is the fast path of Coerce. If a round trip would do no more than drop nulls, it
// drops them and reports true. Otherwise it changes nothing.
func dropNullsOnly(meta map[string]any) bool {
	for key, value := range meta {
		if !survives(key, value) {
			return false
		}
	}
	if meta["creationTimestamp"] == nil {
		delete(meta, "creationTimestamp")
	}
	return true
}

func survives(key string, value any) bool {
	switch key {
	case "name", "generateName", "namespace", "selfLink", "uid", "resourceVersion":
		return isText(value)
	case "generation":
		n, _ := value.(int64)
		return n != 0
	case "deletionGracePeriodSeconds":
		return is[int64](value)
	case "creationTimestamp":
		return value == nil || isTime(value) // typed clients before 0.34 send null
	case "deletionTimestamp":
		return isTime(value)
	case "labels", "annotations":
		m, _ := value.(map[string]any)
		for _, v := range m {
			if !is[string](v) {
				return false
			}
		}
		return len(m) > 0
	case "finalizers":
		return isListOf(value, is[string])
	case "ownerReferences":
		return isListOf(value, isOwner)
	case "managedFields":
		return isListOf(value, isManagedEntry)
	}
	return false
}

func isOwner(value any) bool {
	owner, _ := value.(map[string]any)
	mandatory := 0
	for key, v := range owner {
		switch key {
		case "apiVersion", "kind", "name", "uid":
			mandatory++
			if is[string](v) {
				continue
			}
		case "controller", "blockOwnerDeletion":
			if is[bool](v) {
				continue
			}
		}
		return false
	}
	return mandatory == 4
}

func isManagedEntry(value any) bool {
	entry, ok := value.(map[string]any)
	for key, v := range entry {
		switch key {
		case "manager", "operation", "apiVersion", "fieldsType", "subresource":
			ok = ok && isText(v)
		case "time":
			ok = ok && isTime(v)
		case "fieldsV1":
			ok = ok && v != nil
		default:
			return false
		}
	}
	return ok
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func isText(value any) bool {
	s, _ := value.(string)
	return s != ""
}

func isTime(value any) bool {
	s, _ := value.(string)
	if len(s) != len("2006-01-02T15:04:05Z") {
		return false
	}
	t, err := time.Parse(time.RFC3339, s)
	return err == nil && !t.IsZero()
}

func isListOf(value any, isItem func(any) bool) bool {
	list, _ := value.([]any)
	for _, item := range list {
		if !isItem(item) {
			return false
		}
	}
	return len(list) > 0
}
