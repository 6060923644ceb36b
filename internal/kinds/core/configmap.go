package core

import (
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// maxDataSize bounds the values of a ConfigMap or a Secret, in bytes.
const maxDataSize = 1 << 20

func configMaps() kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "ConfigMap", Plural: "configmaps", ShortNames: []string{"cm"}, Namespaced: true, UnconditionalUpdate: true, NoGeneration: true,
		Traits: traits.Traits{NullBytesIn: "binaryData", ValidatesEmpty: "binaryData"},
	}, kind.Version{
		Columns: []kind.Column{dataColumn(), table.Age()},
	}, declare.Rules{Validate: validateConfigMap, Repeats: declare.Repeats{Metadata: 1}})
}

func dataColumn() kind.Column {
	return table.About("The number of keys.", table.Of("Data", func(o rule.Value) int64 { return int64(o.At("data").Len() + o.At("binaryData").Len()) }))
}

func validateConfigMap(o, old rule.Value) {
	validateFrozen(o, old, "immutable", "data", "binaryData")
	data, binary := o.At("data"), o.At("binaryData")
	data.EachKey(configKey)
	size := decodedSize(binary.Map())
	for _, value := range data.Map() {
		size += len(data.With(value).Str())
	}
	for _, key := range binary.Keys() {
		if data.Has(key) {
			data.Entry(key).With(key).Invalid("duplicate of key present in binaryData")
		}
	}
	binary.EachKey(configKey)
	if size > maxDataSize {
		o.Entry("").TooLong(maxDataSize)
	}
}

// validateFrozen refuses changes to some fields of an object that was marked immutable.
func validateFrozen(o, old rule.Value, keys ...string) {
	if old.At("immutable").True() {
		for _, key := range keys {
			o.At(key).Frozen(old.At(key), "field is immutable when `immutable` is set")
		}
	}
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
