package devices

import (
	"regexp"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func slice() kind.Kind {
	k := named("ResourceSlice", "resourceslices")
	k.NoGeneration = true
	return declare.Kind(k, kind.Version{
		Fields: []kind.Field{{Name: "spec.nodeName"}, {Name: "spec.driver"}},
		Columns: []kind.Column{
			table.Text("Node", "", "spec", "nodeName"), table.Text("Driver", "", "spec", "driver"), table.Text("Pool", "", "spec", "pool", "name"), table.Age(),
		},
	}, declare.Rules{
		Prepare: func(o, old kind.Object) {
			declare.Generation(o, old, declare.Spec()...) // a field that is dropped counts too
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

func validateSlice(spec rule.Value) {
	spec.At("driver").Driver()
	validatePoolName(spec.At("pool", "name"))
	spec.At("pool", "resourceSliceCount").AtLeast(1, "must be greater than zero")
	spec.At("pool", "generation").AtLeast(0, "must be greater than or equal to zero")
	validateNodes(spec)
	names := rule.Seen{}
	spec.At("devices").MaxItems(128)
	for device := range spec.At("devices").Items() {
		validateDevice(device)
		device.At("name").Unique(names)
	}
}

// validateNodes wants one way of saying which nodes can use the devices.
func validateNodes(spec rule.Value) {
	var given []string
	if name := spec.At("nodeName"); name.Given() {
		given = append(given, "nodeName")
		name.Match(rule.Subdomain)
	} else if name.Set() {
		name.Invalid("must be either unset or set to a non-empty string")
	}
	if selector := spec.At("nodeSelector"); selector.Set() {
		given = append(given, "nodeSelector")
		selector.NodeSelector()
		if terms := selector.At("nodeSelectorTerms"); terms.Len() != 1 {
			shown(terms, "term").Invalid("must have exactly one node selector term")
		}
	}
	if all := spec.At("allNodes"); all.True() {
		given = append(given, "allNodes")
	} else if all.Set() {
		all.Invalid("must be either unset or set to true")
	}
	const choice = "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required"
	switch {
	case len(given) == 0:
		spec.Required(choice)
	case len(given) > 1:
		spec.With("{`" + strings.Join(given, "`, `") + "`}").Invalid(choice + ", but multiple fields are set")
	}
}

func validateDevice(device rule.Value) {
	const maxEntries = 32
	device.At("name").Match(rule.Label)
	attributes, capacity := device.At("attributes"), device.At("capacity")
	if n := attributes.Len() + capacity.Len(); n > maxEntries {
		device.With(n).Invalidf("the total number of attributes and capacities must not exceed %d", maxEntries)
	}
	for name, attribute := range attributes.Entries() {
		at := attributes.Entry(abridged(name))
		validateAttributeName(at.With(name))
		validateAttribute(at.With(attribute.V))
	}
	for _, name := range capacity.Keys() {
		validateAttributeName(capacity.Entry(abridged(name)).With(name))
	}
}

// abridged cuts the middle out of a name that is longer than any valid one, for the path of an error.
func abridged(name string) string {
	const head, tail = 47, 46
	if len(name) <= head+len("...")+tail {
		return name
	}
	return name[:head] + "..." + name[len(name)-tail:]
}

func validateAttribute(attribute rule.Value) {
	const maxBytes, choice = 64, "exactly one value must be specified"
	attribute.At("string").MaxBytes(maxBytes)
	if version := attribute.At("version"); version.Set() && !semanticVersion().MatchString(version.Str()) {
		version.Invalid("must be a string compatible with semver.org spec 2.0.0")
	}
	attribute.At("version").MaxBytes(maxBytes)
	if attribute.NeedFor(choice) && attribute.Len() > 1 {
		values := kind.Object{}
		for key, value := range attribute.Map() {
			values[key+"Value"] = value
		}
		attribute.With(values).As("IntValue BoolValue StringValue VersionValue").Invalid(choice)
	}
}

// semanticVersion takes numbers of any size, which the parser behind CEL's semver does not.
var semanticVersion = sync.OnceValue(func() *regexp.Regexp {
	const (
		number     = `(0|[1-9]\d*)`
		prerelease = `(` + number + `|\d*[A-Za-z-][0-9A-Za-z-]*)`
		build      = `[0-9A-Za-z-]+`
	)
	return regexp.MustCompile(`^` + number + `(\.` + number + `){2}(-` + prerelease + `(\.` + prerelease + `)*)?(\+` + build + `(\.` + build + `)*)?$`)
})
