package core

import (
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// maxDataSize bounds the values of a ConfigMap or a Secret, in bytes.
const maxDataSize = 1 << 20

func configMaps() kind.Kind {
	return kind.Kind{
		Name: "ConfigMap", Plural: "configmaps", ShortNames: []string{"cm"}, Namespaced: true,
		Versions:            v1("v1", "ConfigMap", kind.Version{Columns: []kind.Column{dataColumn(), table.Age()}}),
		UnconditionalUpdate: true, NoGeneration: true,
		Validate: validateConfigMap,
	}
}

func dataColumn() kind.Column {
	return kind.Column{Name: "Data", Description: "The number of keys.", Value: func(o kind.Object) any {
		return int64(len(jsonx.Map(o, "data")) + len(jsonx.Map(o, "binaryData")))
	}}
}

func validateConfigMap(ctx context.Context, r *kind.Request) field.ErrorList {
	errs := append(validateFrozen(r, "data", "binaryData"), repeatMetadataErrors(ctx, r)...)
	data, binary := jsonx.Map(r.Object, "data"), jsonx.Map(r.Object, "binaryData")
	errs = append(errs, validateKeys("data", data)...)
	size := decodedSize(binary)
	for _, key := range slices.Sorted(maps.Keys(data)) {
		size += len(jsonx.String(data, key))
		if _, ok := binary[key]; ok {
			errs = append(errs, field.Invalid(field.NewPath("data").Key(key), key, "duplicate of key present in binaryData"))
		}
	}
	errs = append(errs, validateKeys("binaryData", binary)...)
	if size > maxDataSize {
		errs = append(errs, field.TooLong(field.NewPath(""), "", maxDataSize))
	}
	return errs
}

// validateFrozen refuses changes to the fields of an object that was marked immutable.
func validateFrozen(r *kind.Request, fields ...string) field.ErrorList {
	if !jsonx.Bool(r.OldObject, "immutable") {
		return nil
	}
	var errs field.ErrorList
	for _, name := range append([]string{"immutable"}, fields...) {
		if !jsonx.Equal(r.Object[name], r.OldObject[name]) {
			errs = append(errs, field.Forbidden(field.NewPath(name), "field is immutable when `immutable` is set"))
		}
	}
	return errs
}

func validateKeys(name string, data map[string]any) field.ErrorList {
	var errs field.ErrorList
	for key := range data {
		if messages := configKey(key); messages != nil {
			errs = append(errs, invalid(field.NewPath(name).Key(key), key, messages)...)
		}
	}
	slices.SortStableFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Field, b.Field) })
	return errs
}

// decodedSize adds up the lengths of values in base64.
func decodedSize(data map[string]any) int {
	size := 0
	for _, v := range data {
		s, _ := v.(string)
		size += len(strings.TrimRight(s, "=")) * 3 / 4
	}
	return size
}

// configKey lists what is wrong with a key, which a kubelet would use as the name of a file.
func configKey(key string) []string {
	var messages []string
	if len(key) > 253 {
		messages = append(messages, "must be no more than 253 characters")
	}
	if key == "" || strings.Trim(key, "-._abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != "" {
		messages = append(messages, "a valid config key must consist of alphanumeric characters, '-', '_' or '.' "+
			"(e.g. 'key.name',  or 'KEY_NAME',  or 'key-name', regex used for validation is '[-._a-zA-Z0-9]+')")
	}
	switch {
	case key == "." || key == "..":
		messages = append(messages, "must not be '"+key+"'")
	case strings.HasPrefix(key, ".."):
		messages = append(messages, "must not start with '..'")
	}
	return messages
}
