package volumes

import (
	"maps"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const storageGroup = "storage.k8s.io"

func storageClass() kind.Kind {
	name := table.Of("Name", func(o rule.Value) string {
		annotations := o.At("metadata", "annotations")
		if annotations.At("storageclass.kubernetes.io/is-default-class").Is("true") || annotations.At("storageclass.beta.kubernetes.io/is-default-class").Is("true") {
			return o.At("metadata", "name").Str() + " (default)"
		}
		return o.At("metadata", "name").Str()
	})
	return declare.Kind(kind.Kind{
		Group: storageGroup, Name: "StorageClass", Plural: "storageclasses", ShortNames: []string{"sc"},
		UnconditionalUpdate: true, ReturnDeleted: true, NoGeneration: true,
		Adjust: func(k *kind.Kind, r release.Release) {
			if r.Until(34) {
				k.Traits.ValidatesEmpty = "parameters"
			}
		},
	}, kind.Version{
		Columns: []kind.Column{
			table.Named(name), table.Text("Provisioner", "", "provisioner"), table.Text("ReclaimPolicy", "", "reclaimPolicy"),
			table.Text("VolumeBindingMode", "", "volumeBindingMode"), table.As("string", table.Flag("AllowVolumeExpansion", "allowVolumeExpansion")), table.Age(),
		},
	}, declare.Rules{
		Default: func(o kind.Object) {
			declare.Fill(o, "reclaimPolicy", "Delete")
			declare.Fill(o, "volumeBindingMode", "Immediate")
		},
		Validate: func(o, _ rule.Value) {
			provisioner(o.At("provisioner"))
			parameters(o.At("parameters"))
			if policy := o.At("reclaimPolicy"); policy.Given() {
				policy.OneOf("Delete", "Retain")
			}
			o.At("volumeBindingMode").OneOf("Immediate", "WaitForFirstConsumer")
			topologies(o.At("allowedTopologies"))
		},
		ValidateUpdate: func(o, old rule.Value) {
			if o.Since(35) {
				o.Immutable(old, "parameters", "provisioner", "reclaimPolicy")
			} else {
				frozen(o, old, "parameters", "provisioner", "reclaimPolicy")
			}
			o.Immutable(old, "volumeBindingMode")
		},
		Repeats: declare.Repeats{Metadata: 1},
	})
}

func frozen(o, old rule.Value, keys ...string) {
	for _, key := range keys {
		o.At(key).Frozen(old.At(key), "updates to "+key+" are forbidden.")
	}
}

func provisioner(name rule.Value) {
	if name.Need() {
		name.With(strings.ToLower(name.Str())).Match(rule.Qualified)
	}
}

func parameters(all rule.Value) {
	const maxCount, maxBytes = 512, 256 << 10
	if all.Len() > maxCount {
		all.TooLong(maxCount)
		return
	}
	size := 0
	for key, value := range all.Entries() {
		size += len(key) + len(value.Str())
		if key == "" {
			all.With(key).Invalid("field can not be empty.")
		}
	}
	if size > maxBytes {
		all.TooLong(maxBytes)
	}
}

// topologies checks a class's terms. The reference refuses a term once for each
// earlier one that means the same, and an empty term also once for each in the list.
func topologies(terms rule.Value) {
	const maxRepeats = 10_000 // in all, so that the errors do not grow with the square of the terms
	earlier, repeats := map[string]int{"{}": terms.Len()}, 0
	for term := range terms.Items() {
		meaning := topology(term)
		for range min(earlier[meaning], maxRepeats-repeats) {
			term.At("matchLabelExpressions").With("").Duplicate()
			repeats++
		}
		earlier[meaning]++
	}
}

// topology checks a term, and returns a text that is the same for all orders of its keys and values.
func topology(term rule.Value) string {
	keys, meaning := rule.Seen{}, kind.Object{}
	for e := range term.At("matchLabelExpressions").Items() {
		values := rule.Seen{}
		e.At("values").Need()
		for value := range e.At("values").Items() {
			value.Unique(values)
		}
		e.At("key").Match(rule.Qualified)
		e.At("key").Unique(keys)
		podspec.WarnLabel(e.At("key"))
		meaning[e.At("key").Str()] = jsonx.FromStrings(slices.Sorted(maps.Keys(values)))
	}
	return string(jsonx.Append(nil, meaning))
}

func attributesClass() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: storageGroup, Name: "VolumeAttributesClass", Plural: "volumeattributesclasses", ShortNames: []string{"vac"},
		UnconditionalUpdate: true, ReturnDeleted: true, NoGeneration: true,
	}, kind.Version{
		Columns: []kind.Column{table.Text("DriverName", "", "driverName"), table.Age()},
	}, declare.Rules{
		Validate: func(o, _ rule.Value) {
			provisioner(o.At("driverName"))
			o.At("parameters").NeedFor("must contain at least one key/value pair")
			parameters(o.At("parameters"))
		},
		ValidateUpdate: func(o, old rule.Value) { frozen(o, old, "driverName", "parameters") },
		Repeats:        declare.Repeats{Metadata: 2, Validate: 1},
	})
}
