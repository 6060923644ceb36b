// Package nodes declares Node, and the classes that say how pods are placed on nodes: PriorityClass and RuntimeClass.
package nodes

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kinds returns the package's kinds.
func Kinds() []kind.Kind { return []kind.Kind{node(), priorityClass(), runtimeClass()} }

func node() kind.Kind {
	info := func(name, key string) kind.Column {
		return table.Wide(table.Text(name, table.Unknown, "status", "nodeInfo", key))
	}
	oldKernel, kernel := info("Kernel-Version", "kernelVersion"), table.Wide(table.Of("Kernel-Version", kernelAndArchitecture))
	oldKernel.Releases, kernel.Releases = release.Until(34), release.Since(35)
	return declare.Kind(kind.Kind{
		Name: "Node", Plural: "nodes", ShortNames: []string{"no"}, UnconditionalUpdate: true, NoGeneration: true, StatusOnCreate: true,
		Traits: traits.Traits{KeyPrefix: "minions"},
	}, kind.Version{
		Status:       true,
		Subresources: []kind.Subresource{declare.Proxy("Node")},
		Fields:       []kind.Field{declare.Field("spec.unschedulable", "false", "spec", "unschedulable")},
		Columns: []kind.Column{
			table.Of("Status", summary), table.Of("Roles", roles), table.Age(), table.Text("Version", "", "status", "nodeInfo", "kubeletVersion"),
			address("Internal-IP", "InternalIP"), address("External-IP", "ExternalIP"),
			info("OS-Image", "osImage"), oldKernel, kernel, info("Container-Runtime", "containerRuntimeVersion"),
		},
	}, declare.Rules{
		Default: defaultNode,
		Gates: declare.Gates{
			declare.Off("spec.configSource", "status.config", "spec.podPreemptionPolicy"),
			{Since: 36, Fields: []string{"status.declaredFeatures"}, Subresources: []string{""}},
			{Since: 37, Fields: []string{"status.nodeInfo.runningInUserNamespace"}, Subresources: []string{"status"}},
		},
		Validate: func(o, _ rule.Value) {
			validateNode(o)
			validateRanges(o.At("spec", "podCIDRs"))
			swap := o.At("status", "nodeInfo", "swap", "capacity")
			o.At("metadata", "nodeSwapStatus", "capacity").With(swap.V).AtLeast(1, "must be greater than zero") // the reference's path
		},
		ValidateUpdate: validateUpdate,
		ValidateStatus: validateUpdate,
		Warn:           warnNode,
		Repeats:        declare.Repeats{Metadata: 1},
	})
}

func defaultNode(o kind.Object) {
	declare.Pair(jsonx.Map(o, "spec"), "podCIDR", "podCIDRs", "")
	status := jsonx.Map(o, "status")
	rule.RoundUp(jsonx.Map(status, "capacity"), jsonx.Map(status, "allocatable"))
	if status["allocatable"] == nil && status["capacity"] != nil {
		status["allocatable"] = jsonx.Clone(status["capacity"])
	}
}

func validateNode(o rule.Value) {
	validateAnnotations(o.At("metadata", "annotations"))
	// The reference reports taints under the metadata.
	validateTaints(o.At("metadata", "taints").With(o.At("spec", "taints").V))
	validateFeatures(o.At("status", "declaredFeatures"))
	for _, list := range []rule.Value{o.At("status", "capacity"), o.At("status", "allocatable")} {
		for _, name := range list.Keys() {
			list.At(name).ResourceAmount(name)
		}
	}
}

// validateFeatures wants a sorted list of names such as "MyFeature/subFeature".
func validateFeatures(features rule.Value) {
	for i, name := range features.Strings() {
		feature := features.Item(i).Text()
		if len(name) > 253 {
			feature.Invalidf("invalid feature name %q: must be no more than 253 characters", name)
		} else if !featureNames().MatchString(name) {
			feature.Invalidf("invalid feature name %q: must start with an UpperCamelCase segment, with subsequent segments separated by '/'  "+
				"(e.g., MyFeature or MyFeature/mySubFeature), and contain only alphanumeric characters and slashes", name)
		}
		if i == 0 {
			continue
		}
		if last := features.Item(i - 1).Str(); name == last {
			feature.Duplicate()
		} else if name < last {
			feature.Invalid("list must be sorted alphabetically")
		}
	}
}

var featureNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z][[:alnum:]]*(/[[:alpha:]][[:alnum:]]*)*$`) })

func validateRanges(cidrs rule.Value) {
	for cidr := range cidrs.Items() {
		cidr.OldCIDR()
	}
	if cidrs.Len() < 2 {
		return
	}
	texts := cidrs.Strings()
	bad := slices.IndexFunc(texts, func(text string) bool { return rule.CIDR(text) != nil })
	if bad >= 0 {
		cidrs.Internal(fmt.Errorf("invalid PodCIDRs. failed to check with dual stack with error:invalid CIDR[%d]: <nil> (invalid CIDR address: %s)", bad, texts[bad]))
	}
	if bad >= 0 || len(texts) > 2 || !rule.DualStack(texts) {
		cidrs.Invalid("may specify no more than one CIDR for each IP family")
	}
}

func warnNode(o, _ rule.Value) {
	for cidr := range o.At("spec", "podCIDRs").Items() {
		cidr.WarnCIDR()
	}
	if id := o.At("spec", "externalID"); id.Set() {
		id.Warn("this field is deprecated, and is unused by Kubernetes")
	}
}

func validateTaints(taints rule.Value) {
	seen := rule.Seen{}
	for taint := range taints.Items() {
		taint.At("key").Match(rule.Qualified)
		taint.At("value").Match(rule.LabelValue)
		taint.At("effect").NeedOneOf("NoSchedule", "PreferNoSchedule", "NoExecute")
		if seen.Again(fmt.Sprintf("%s:%s", taint.At("key"), taint.At("effect"))) {
			taint.As(`Key="" Value="" Effect="" TimeAdded`).DuplicateBecause("taints must be unique by key and effect pair")
		}
	}
}

func validateUpdate(o, old rule.Value) {
	validateNode(o) // once more, unless the write is to the status
	spec, before := o.At("spec"), old.At("spec")
	if before.Has("podCIDRs") {
		spec.At("podCIDRs").Frozen(before.At("podCIDRs"), `node updates may not change podCIDR except from "" to valid`)
	}
	switch id := spec.At("providerID"); {
	case !before.Has("providerID") || id.Equal(before.At("providerID")):
	case o.Until(34):
		id.Forbidden(`node updates may not change providerID except from "" to valid`)
	case id.Set():
		id.With(nil).Invalid("field cannot be modified once set")
	default:
		id.Invalid("field cannot be cleared once set")
	}
	spec.At("externalID").Frozen(before.At("externalID"), "may not be updated")
	seen := rule.Seen{}
	for a := range o.At("status", "addresses").Items() {
		if seen.Again(fmt.Sprintf("%q%q", a.At("type"), a.At("address"))) {
			a.As("Type Address").Duplicate()
		}
	}
}

func summary(o rule.Value) string {
	word := "Unknown"
	if ready := o.At("status", "conditions").Find("type", "Ready"); ready.At("status").Is("True") {
		word = "Ready"
	} else if ready.Set() {
		word = "NotReady"
	}
	if o.At("spec", "unschedulable").True() {
		word += ",SchedulingDisabled"
	}
	return word
}

func kernelAndArchitecture(o rule.Value) string {
	info := o.At("status", "nodeInfo")
	kernel := cmp.Or(info.At("kernelVersion").Str(), table.Unknown)
	if architecture := info.At("architecture"); architecture.Given() {
		return fmt.Sprintf("%s (%s)", kernel, architecture)
	}
	return kernel
}

func roles(o rule.Value) string {
	set := map[string]any{}
	for key, value := range o.At("metadata", "labels").Entries() {
		if role, ok := strings.CutPrefix(key, "node-role.kubernetes.io/"); ok {
			set[role] = true
		} else if key == "kubernetes.io/role" && value.Given() {
			set[value.Str()] = true
		}
	}
	return table.Join(rule.Of(set).Keys(), table.None)
}

func address(name, addressType string) kind.Column {
	return table.Wide(table.Of(name, func(o rule.Value) string {
		return cmp.Or(o.At("status", "addresses").Find("type", addressType).At("address").Str(), table.None)
	}))
}
