package volumes

import (
	"math"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func attachment() kind.Kind {
	quirks := traits.StatusOwnsNoMetadata()
	quirks.UpdateChecks, quirks.StatusChecks = traits.AsNew, traits.AsNew
	return declare.Kind(kind.Kind{
		Group: storageGroup, Name: "VolumeAttachment", Plural: "volumeattachments", ReturnDeleted: true, NoGeneration: true,
		Traits: quirks,
	}, kind.Version{
		Status: true,
		Columns: []kind.Column{
			table.Named(table.Text("Name", "", "metadata", "name")),
			table.Named(table.Text("Attacher", "", "spec", "attacher")), table.Text("PV", "", "spec", "source", "persistentVolumeName"),
			table.Text("Node", "", "spec", "nodeName"), table.Flag("Attached", "status", "attached"), table.Age(),
		},
	}, declare.Rules{
		Gates:    declare.Gates{declare.OnSince(35, "status.attachError|detachError.errorCode")},
		Validate: validateAttachment,
		ValidateUpdate: func(o, old rule.Value) {
			switch spec := o.At("spec"); {
			case spec.Equal(old.At("spec")):
			case o.Since(36):
				spec.With(nil).Invalid("field is immutable")
			default:
				podspec.Shown(spec, "VolumeAttachmentSpec").Invalid("field is immutable")
			}
		},
		ValidateStatus: func(o, _ rule.Value) { o.Repeat(1, func() { validateAttachmentStatus(o.At("status")) }) },
		StatusKeeps:    declare.AllMetadata(),
		Repeats:        declare.Repeats{Metadata: 1, StatusMetadata: 1, Validate: 1},
	})
}

func validateAttachment(o, old rule.Value) {
	spec := o.At("spec")
	spec.At("attacher").Need()
	spec.At("nodeName").Match(rule.Subdomain)
	source := spec.At("source")
	switch name := source.At("persistentVolumeName"); {
	case !source.Given():
		source.Required("must specify exactly one of inlineVolumeSpec and persistentVolumeName")
	case source.Len() > 1:
		source.Forbidden("must specify exactly one of inlineVolumeSpec and persistentVolumeName")
	case name.Set():
		name.NeedFor("must specify non empty persistentVolumeName")
	default:
		validateInlineVolume(source.At("inlineVolumeSpec"))
	}
	if !old.Set() || o.Since(35) {
		spec.At("attacher").Driver()
		source.At("persistentVolumeName").Optional(rule.Subdomain)
	}
}

func validateAttachmentStatus(status rule.Value) {
	const maxBytes = 256 << 10
	size := 0
	for key, value := range status.At("attachmentMetadata").Entries() {
		size += len(key) + len(value.Str())
	}
	if size > maxBytes {
		status.At("attachmentMetadata").TooLong(maxBytes)
	}
	for _, key := range []string{"attachError", "detachError"} {
		if message := status.At(key, "message"); status.Since(35) {
			message.MaxBytes(1024)
		} else if len(message.Str()) > 1024 {
			message.TooLong(maxBytes) // the reference names the wrong limit
		}
		status.At(key, "errorCode").Between(0, math.MaxInt32)
	}
}

func csiDriver() kind.Kind {
	list := func(name, absent, key string, within ...string) kind.Column {
		return table.Of(name, func(o rule.Value) string { return table.Join(o.At("spec", key).Strings(within...), absent) })
	}
	return declare.Kind(kind.Kind{Group: storageGroup, Name: "CSIDriver", Plural: "csidrivers", ReturnDeleted: true, NoGeneration: true}, kind.Version{
		Columns: []kind.Column{
			table.Flag("AttachRequired", "spec", "attachRequired"), table.Flag("PodInfoOnMount", "spec", "podInfoOnMount"),
			table.Flag("StorageCapacity", "spec", "storageCapacity"), list("TokenRequests", table.Unset, "tokenRequests", "audience"),
			table.Flag("RequiresRepublish", "spec", "requiresRepublish"), list("Modes", table.None, "volumeLifecycleModes"), table.Age(),
		},
	}, declare.Rules{
		Default: defaultDriver,
		Gates: declare.Gates{
			declare.OnSince(35, "spec.nodeAllocatableUpdatePeriodSeconds"), declare.OnSince(37, "spec.preventPodSchedulingIfMissing"),
		},
		Changes: []declare.Change{{Releases: release.Since(37), Default: func(o kind.Object) {
			declare.Fill(jsonx.Map(o, "spec"), "preventPodSchedulingIfMissing", false)
		}}},
		Prepare: func(o, old kind.Object) {
			if old != nil {
				declare.Generation(o, old, []string{"spec"}) // it starts at 0
			}
		},
		Validate: validateDriver,
		ValidateUpdate: func(o, old rule.Value) {
			// The reference misspells the first path.
			o.At("spec", "attachedRequired").With(o.At("spec", "attachRequired").V).Immutable(old.At("spec", "attachRequired"))
			o.At("spec").Immutable(old.At("spec"), "volumeLifecycleModes")
		},
	})
}

func defaultDriver(o kind.Object) {
	spec := jsonx.Ensure(o, "spec")
	declare.Fill(spec, "attachRequired", true)
	declare.Fill(spec, "fsGroupPolicy", "ReadWriteOnceWithFSType")
	for _, key := range []string{"podInfoOnMount", "storageCapacity", "requiresRepublish", "seLinuxMount"} {
		declare.Fill(spec, key, false)
	}
	if spec["volumeLifecycleModes"] == nil {
		spec["volumeLifecycleModes"] = []any{"Persistent"}
	}
}

func validateDriver(o, old rule.Value) {
	spec := o.At("spec")
	spec.At("nodeAllocatableUpdatePeriodSeconds").AtLeast(10, "must be greater than or equal to 10 seconds")
	switch inSecrets, tokens := spec.At("serviceAccountTokenInSecrets"), spec.At("tokenRequests"); {
	case inSecrets.Set() && !tokens.Given():
		inSecrets.Invalid("serviceAccountTokenInSecrets is set but no tokenRequests are specified")
	case !inSecrets.Set() && tokens.Given() && o.Since(35) && !tokens.Equal(old.At("spec", "tokenRequests")):
		o.Note("spec.serviceAccountTokenInSecrets is unset; if supported by this CSI driver, set to true to prevent possible logging of tokens in volume attributes")
	}
	spec.At("fsGroupPolicy").OneOf("File", "None", "ReadWriteOnceWithFSType")
	modes, audiences := spec.At("volumeLifecycleModes"), rule.Seen{}
	for _, mode := range modes.List() {
		modes.With(mode).OneOf("Persistent", "Ephemeral")
	}
	for token := range spec.At("tokenRequests").Items() {
		if !token.Passes(func() { token.At("audience").Unique(audiences) }) {
			continue
		}
		seconds := token.At("expirationSeconds")
		seconds.AtLeast(600, "may not specify a duration less than 10 minutes")
		if seconds.Int() > math.MaxUint32+1 {
			seconds.Invalid("may not specify a duration larger than 2^32 seconds")
		}
	}
}

func csiNode() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: storageGroup, Name: "CSINode", Plural: "csinodes", ReturnDeleted: true, NoGeneration: true,
		Traits: traits.Traits{UpdateChecks: traits.AsNew},
		Adjust: func(k *kind.Kind, r release.Release) { k.Versions[0].Status = r.Since(35) },
	}, kind.Version{
		Columns: []kind.Column{
			table.As("integer", table.Of("Drivers", func(o rule.Value) int64 { return int64(o.At("spec", "drivers").Len()) })), table.Age(),
		},
	}, declare.Rules{
		Gates:    declare.Gates{declare.Off("status.storageHealth")},
		Validate: validateCSINode, ValidateUpdate: keepsDrivers, Repeats: declare.Repeats{Metadata: 1, Validate: 1},
		StatusKeeps: declare.AllMetadata(),
	})
}

func validateCSINode(o, _ rule.Value) {
	names := rule.Seen{}
	for driver := range o.At("spec", "drivers").Items() {
		driver.At("name").Driver()
		driver.At("name").Unique(names)
		if id := driver.At("nodeID"); id.Need() && len(id.Str()) > 256 {
			id.Invalid("must be 256 characters or less")
		}
		driver.At("allocatable", "count").NonNegative()
		keys := rule.Seen{}
		for _, key := range driver.At("topologyKeys").List() {
			driver.With(key).Need()
			driver.With(key).Unique(keys)
			driver.With(key).Match(rule.Qualified)
		}
	}
}

// keepsDrivers lets drivers come and go, but not change.
func keepsDrivers(o, old rule.Value) {
	before := map[string]rule.Value{}
	for driver := range old.At("spec", "drivers").Items() {
		before[driver.At("name").Str()] = driver
	}
	for driver := range o.At("spec", "drivers").Items() {
		if was := before[driver.At("name").Str()]; was.Set() && !driver.Equal(was) && (o.Until(34) || !driver.EqualBut(was, "allocatable")) {
			shown := rule.Show(driver.V, "Name NodeID TopologyKeys Allocatable:count", func(string) rule.Shape { return "Count" })
			o.At("spec", "drivers").With(shown).Invalid("field is immutable")
		}
	}
}

func csiCapacity() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: storageGroup, Name: "CSIStorageCapacity", Plural: "csistoragecapacities", Namespaced: true, NoGeneration: true,
	}, kind.Version{
		Columns: []kind.Column{table.Created()},
	}, declare.Rules{
		Validate: func(o, _ rule.Value) {
			o.At("nodeTopology").LabelSelector()
			o.At("storageClassName").Match(rule.Subdomain)
			o.At("capacity").NonNegativeQuantity()
		},
		ValidateUpdate: func(o, old rule.Value) {
			if topology := o.At("nodeTopology"); !topology.Equal(old.At("nodeTopology")) {
				podspec.Shown(topology, "LabelSelector").Invalid("field is immutable")
			}
			o.Immutable(old, "storageClassName")
		},
		Repeats: declare.Repeats{Metadata: 1},
	})
}
