// Package devices declares the kinds of dynamic resource allocation, in the group resource.k8s.io.
package devices

import (
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kinds returns the package's kinds.
func Kinds() []kind.Kind { return []kind.Kind{class(), slice(), claim(), claimTemplate()} }

func named(name, plural string) kind.Kind {
	return kind.Kind{Group: "resource.k8s.io", Name: name, Plural: plural, UnconditionalUpdate: true, ReturnDeleted: true}
}

func class() kind.Kind {
	return declare.Kind(named("DeviceClass", "deviceclasses"), kind.Version{Columns: []kind.Column{table.Age()}}, declare.Rules{
		Prepare: func(o, _ kind.Object) { jsonx.Delete(o, "spec", "extendedResourceName") }, // switched off
		Validate: func(o, _ rule.Value) {
			selectors(o.At("spec", "selectors"))
			configs(o.At("spec", "config"))
		},
		Repeats: declare.Repeats{Metadata: 1},
	})
}

func selectors(list rule.Value) {
	list.MaxItems(32)
	for selector := range list.Items() {
		if cel := selector.At("cel"); cel.Exists("") {
			cel.At("expression").Need()
			cel.At("expression").MaxBytes(10 << 10)
		}
	}
}

func configs(list rule.Value) {
	list.MaxItems(32)
	for config := range list.Items() {
		if opaque := config.At("opaque"); opaque.Exists("") {
			opaque.At("driver").Driver()
			if parameters := opaque.At("parameters"); parameters.Exists("") && parameters.Map() == nil {
				parameters.With("<value omitted>").Invalid("parameters must be a valid JSON object")
			}
		}
	}
}

func slice() kind.Kind {
	return declare.Kind(named("ResourceSlice", "resourceslices"), kind.Version{
		Fields: []kind.Field{{Name: "spec.nodeName"}, {Name: "spec.driver"}},
		Columns: []kind.Column{
			table.Text("Node", "", "spec", "nodeName"), table.Text("Driver", "", "spec", "driver"), table.Text("Pool", "", "spec", "pool", "name"), table.Age(),
		},
	}, declare.Rules{
		Prepare: func(o, _ kind.Object) {
			drop(jsonx.Map(o, "spec"), "perDeviceNodeSelection", "sharedCounters")
			for _, device := range jsonx.Maps(o, "spec", "devices") {
				drop(device, "taints", "consumesCounters", "nodeName", "nodeSelector", "allNodes",
					"bindsToNode", "bindingConditions", "bindingFailureConditions", "allowMultipleAllocations")
				for _, capacity := range rule.Of(device).At("capacity").Entries() {
					drop(capacity.Map(), "requestPolicy")
				}
			}
		},
		Validate: func(o, _ rule.Value) { validateSlice(o.At("spec")) },
		ValidateUpdate: func(o, old rule.Value) {
			o.At("spec").Immutable(old.At("spec"), "driver", "nodeName")
			o.At("spec", "pool").Immutable(old.At("spec", "pool"), "name")
		},
	})
}

// drop removes the fields of features that the reference has switched off.
func drop(object kind.Object, keys ...string) {
	for _, key := range keys {
		delete(object, key)
	}
}

func poolName(name rule.Value) {
	if name.Need() {
		name.MaxBytes(253)
		for part := range strings.SplitSeq(name.Str(), "/") {
			name.With(part).Match(rule.Subdomain)
		}
	}
}

func validateSlice(spec rule.Value) {
	spec.At("driver").Driver()
	poolName(spec.At("pool", "name"))
	spec.At("pool", "resourceSliceCount").AtLeast(1, "must be greater than zero")
	spec.At("pool", "generation").AtLeast(0, "must be greater than or equal to zero")
	spec.At("nodeName").Optional(rule.Subdomain)
	spec.At("nodeSelector").NodeSelector()
	const choice = "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required"
	given := spec.Present("nodeName", "nodeSelector", "allNodes")
	if all := spec.At("allNodes"); all.False() {
		all.Invalid("must be either unset or set to true")
		given = given[:len(given)-1]
	}
	switch {
	case len(given) == 0:
		spec.Required(choice)
	case len(given) > 1:
		spec.With("{`" + strings.Join(given, "`, `") + "`}").Invalid(choice + ", but multiple fields are set")
	}
	names := rule.Seen{}
	spec.At("devices").MaxItems(128)
	for device := range spec.At("devices").Items() {
		device.At("name").Match(rule.Label)
		device.At("name").Unique(names)
		for _, attribute := range device.At("attributes").Entries() {
			if attribute.NeedFor("exactly one value must be specified") && attribute.Len() > 1 {
				attribute.As("").Invalid("exactly one value must be specified")
			}
		}
	}
}
