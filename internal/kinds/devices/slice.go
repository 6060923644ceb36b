package devices

import (
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func slice() kind.Kind {
	k := named("ResourceSlice", "resourceslices")
	k.NoGeneration = true
	gates := declare.Gates{
		declare.OnSince(36, "spec.perDeviceNodeSelection|sharedCounters", "spec.devices.consumesCounters|nodeName|nodeSelector|allNodes"),
		declare.OnSince(36, "spec.devices.taints"),
		declare.OnSince(36, "spec.devices.bindsToNode|bindingConditions|bindingFailureConditions"),
		declare.OnSince(36, "spec.devices.allowMultipleAllocations", "spec.devices.capacity.*.requestPolicy"),
		declare.Off("spec.partitionTypeAttribute|skipNodeOperations", "spec.devices.nodeAllocatableResources",
			"spec.devices.consumesCounters.compatibilityGroups", "spec.devices.attributes.*.ints|bools|strings|versions"),
	}
	k.Prepare = func(_ context.Context, r *kind.Request) error {
		for _, device := range jsonx.Maps(r.Object, "spec", "devices") {
			for _, taint := range jsonx.Maps(device, "taints") {
				declare.Fill(taint, "timeAdded", source.Timestamp(r.Now))
			}
		}
		declare.Generation(r.Object, r.OldObject, declare.Spec()...) // a field that is dropped counts too
		gates.Drop(r)
		return nil
	}
	return declare.Kind(k, kind.Version{
		Fields: []kind.Field{{Name: "spec.nodeName"}, {Name: "spec.driver"}, {Name: "spec.pool.name", Releases: release.Since(35)}},
		Columns: []kind.Column{
			table.Text("Node", "", "spec", "nodeName"), table.Text("Driver", "", "spec", "driver"), table.Text("Pool", "", "spec", "pool", "name"), table.Age(),
		},
	}, declare.Rules{

		Validate: func(o, _ rule.Value) { validateSlice(o.At("spec")) },
		ValidateUpdate: func(o, old rule.Value) {
			o.At("spec").Immutable(old.At("spec"), "driver", "nodeName")
			o.At("spec", "pool").Immutable(old.At("spec", "pool"), "name")
		},
	})
}

func validateSlice(spec rule.Value) {
	driver := spec.At("driver")
	driver.Driver()
	if driver.Since(35) && driver.Str() != strings.ToLower(driver.Str()) {
		driver.Warn("driver names should be lowercase; %q contains uppercase characters", driver)
	}
	validatePoolName(spec.At("pool", "name"))
	spec.At("pool", "resourceSliceCount").AtLeast(1, "must be greater than zero")
	spec.At("pool", "generation").AtLeast(0, "must be greater than or equal to zero")
	validateNodes(spec)
	devices, most, names := spec.At("devices"), 128, rule.Seen{}
	if slices.ContainsFunc(jsonx.Maps(spec.Map(), "devices"), func(d kind.Object) bool { return d["taints"] != nil || d["consumesCounters"] != nil }) {
		most = 64
	}
	for device := range atMost(most, devices) {
		validateDevice(device)
		validateDeviceNodes(device, spec.At("perDeviceNodeSelection").True())
		device.UniqueBy("name", names)
	}
	if devices.Given() && spec.Has("sharedCounters") {
		spec.Text().Invalid("only one of `sharedCounters` or `devices` is allowed")
	}
	validateCounterSets(spec.At("sharedCounters"), 8, "name")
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
	given = append(given, switchedOn(spec, "allNodes", "perDeviceNodeSelection")...)
	const choice = "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required"
	switch {
	case len(given) == 0:
		spec.Required(choice)
	case len(given) > 1:
		spec.With("{`" + strings.Join(given, "`, `") + "`}").Invalid(choice + ", but multiple fields are set")
	}
}

// switchedOn returns the keys whose values are true, and refuses those that are false.
func switchedOn(holder rule.Value, keys ...string) (on []string) {
	for _, key := range holder.Present(keys...) {
		if flag := holder.At(key); flag.True() {
			on = append(on, key)
		} else {
			flag.Invalid("must be either unset or set to true")
		}
	}
	return on
}

// validateDeviceNodes wants one way of saying which nodes can use a device if its slice leaves that to it, and otherwise none.
func validateDeviceNodes(device rule.Value, own bool) {
	if !own {
		if device.Present("nodeName", "nodeSelector", "allNodes") != nil {
			device.With(nil).Invalid("`nodeName`, `nodeSelector` and `allNodes` can only be set if `perDeviceNodeSelection` is set to true in the ResourceSlice spec")
		}
		return
	}
	var given []string
	if name := device.At("nodeName"); name.Given() {
		given = append(given, "nodeName")
		name.Match(rule.Subdomain)
	} else if name.Set() {
		name.Invalid("must not be empty")
	}
	device.At("nodeSelector").NodeSelector()
	const choice = "exactly one of `nodeName`, `nodeSelector`, or `allNodes` is required when `perDeviceNodeSelection` is set to true in the ResourceSlice spec"
	switch given = slices.Concat(given, device.Present("nodeSelector"), switchedOn(device, "allNodes")); {
	case len(given) == 0:
		device.Required(choice)
	case len(given) > 1:
		device.With("{`" + strings.Join(given, "`, `") + "`}").Invalid(choice)
	}
}

// validateBinding checks the conditions that a pod waits for before it is bound, in a device or in its allocation.
func validateBinding(device rule.Value) {
	const good, bad = "bindingConditions", "bindingFailureConditions"
	for _, keys := range [][2]string{{good, bad}, {bad, good}} {
		list, seen := device.At(keys[0]), rule.Seen{}
		sound := list.MaxItems(4)
		for condition := range list.Items() {
			if sound {
				condition.Match(rule.Qualified)
			}
			condition.Unique(seen)
		}
		if other := device.At(keys[1]); list.Given() && !other.Given() {
			other.Invalid(keys[1] + " are required to use " + keys[0])
		}
	}
	awaited := rule.SeenOf(device.At(good).Strings())
	for condition := range device.At(bad).Items() {
		if awaited[condition.Str()] {
			condition.Invalid(bad + " must not overlap with " + good)
		}
	}
}

func validateDevice(device rule.Value) {
	const maxEntries, maxValues = 32, 48
	device.At("name").Match(rule.Label)
	attributes, capacity := device.At("attributes"), device.At("capacity")
	if n := attributes.Len() + capacity.Len(); n > maxEntries {
		device.With(n).Invalidf("the total number of attributes and capacities must not exceed %d", maxEntries)
	}
	if n := attributes.Len(); n > maxValues && device.Since(35) {
		device.With(n).Invalidf("the total number of attribute values must not exceed %d", maxValues)
	}
	for attribute := range namedEntries(attributes) {
		validateAttribute(attribute)
	}
	for amount := range namedEntries(capacity) {
		if policy := amount.At("requestPolicy"); device.At("allowMultipleAllocations").True() {
			validatePolicy(policy, amount.At("value"))
		} else {
			policy.Absent("allowMultipleAllocations must be true")
		}
	}
	for taint := range atMost(16, device.At("taints")) {
		validateTaint(taint)
	}
	validateCounterSets(device.At("consumesCounters"), 2, "counterSet")
	validateBinding(device)
}

// namedEntries checks the names of a device's attributes or capacities, and yields their values.
func namedEntries(all rule.Value) iter.Seq[rule.Value] {
	return func(yield func(rule.Value) bool) {
		for name, value := range all.Entries() {
			at := all.Entry(abridged(name))
			if all.Since(35) {
				validateAttributeName(all.With(name))
			} else {
				validateAttributeName(at.With(name))
			}
			if !yield(at.With(value.V)) {
				return
			}
		}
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
	const members = "`int`, `bool`, `string`, `version`, `ints`, `bools`, `strings`, `versions`"
	switch n := attribute.Len(); {
	case n == 1:
	case n == 0 && attribute.Since(35):
		attribute.Text().Invalid("must specify one of: " + members)
	case n == 0:
		attribute.Required(choice)
	case attribute.Since(35):
		attribute.With("{" + strings.Join(attribute.Present("int", "bool", "string", "version"), ", ") + "}").Invalid("must specify exactly one of: " + members)
	default:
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
