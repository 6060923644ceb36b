package volumes

import (
	"path"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/kinds/claimspec"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// optionsAnnotation came before the field mountOptions.
const optionsAnnotation = "volume.beta.kubernetes.io/mount-options"

func volume() kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "PersistentVolume", Plural: "persistentvolumes", ShortNames: []string{"pv"},
		UnconditionalUpdate: true, ReturnDeleted: true, NoGeneration: true, Traits: traits.Traits{UpdateChecks: traits.AsNew},
	}, kind.Version{
		Status: true,
		Columns: []kind.Column{
			table.Of("Capacity", func(o rule.Value) string { return capacity(o.At("spec")) }),
			table.Of("Access Modes", func(o rule.Value) string { return accessModes(o.At("spec")) }),
			table.Text("Reclaim Policy", "", "spec", "persistentVolumeReclaimPolicy"), table.Of("Status", phase), table.Of("Claim", claimOf),
			table.Of("StorageClass", className), table.Text("VolumeAttributesClass", table.Unset, "spec", "volumeAttributesClassName"),
			table.Text("Reason", "", "status", "reason"), table.Age(), table.Wide(table.Text("VolumeMode", table.Unset, "spec", "volumeMode")),
		},
	}, declare.Rules{
		Default: defaultVolume,
		Stamp:   stampPhase,
		Validate: func(o, old rule.Value) {
			validateVolume(o)
			if !old.Set() { // an update lists this error once, unlike the others
				validateMountOptions(o)
			}
		},
		ValidateUpdate: validateVolumeUpdate,
		Warn:           warnVolume,
		Repeats:        declare.Repeats{Metadata: 1, Validate: 1},
	})
}

func claimOf(o rule.Value) string {
	if ref := o.At("spec", "claimRef"); ref.Set() {
		return ref.At("namespace").Str() + "/" + ref.At("name").Str()
	}
	return ""
}

func defaultVolume(o kind.Object) {
	spec := jsonx.Ensure(o, "spec")
	declare.Fill(spec, "persistentVolumeReclaimPolicy", "Retain")
	declare.Fill(spec, "volumeMode", "Filesystem")
	declare.Fill(jsonx.Map(spec, "hostPath"), "type", "")
	declare.Fill(jsonx.Ensure(o, "status"), "phase", "Pending")
	rule.RoundUp(jsonx.Map(spec, "capacity"))
}

// stampPhase records when the phase changed, unless the client does.
func stampPhase(o, old kind.Object, now string) {
	const key = "lastPhaseTransitionTime"
	status, before := jsonx.Ensure(o, "status"), jsonx.Map(old, "status")
	declare.Fill(status, "phase", "Pending")
	switch changed := status["phase"] != before["phase"]; {
	case changed && (status[key] == nil || status[key] == before[key]):
		status[key] = now
	case status[key] == nil:
		declare.Keep(status, before, key)
	}
}

func sourceTypes() []string {
	return []string{"hostPath", "gcePersistentDisk", "awsElasticBlockStore", "glusterfs", "flocker", "nfs", "rbd", "quobyte", "cephfs", "iscsi", "cinder",
		"fc", "flexVolume", "azureFile", "vsphereVolume", "photonPersistentDisk", "portworxVolume", "azureDisk", "scaleIO", "local", "storageos", "csi"}
}

func validateVolume(o rule.Value) {
	spec := o.At("spec")
	spec.At("accessModes").Need()
	claimspec.AccessModes(spec.At("accessModes"))
	size := spec.At("capacity")
	size.Need()
	if !size.Has("storage") || size.Len() > 1 {
		size.Unsupported("storage")
	}
	for _, amount := range size.Entries() {
		validSize(amount)
		amount.PositiveQuantity()
	}
	spec.At("persistentVolumeReclaimPolicy").OneOf("Delete", "Recycle", "Retain")
	spec.At("storageClassName").Optional(rule.Subdomain)
	spec.At("volumeMode").OneOf("Block", "Filesystem")
	if affinity := spec.At("nodeAffinity"); affinity.Set() && affinity.At("required").Exists("must specify required node constraints") {
		affinity.At("required").NodeSelector()
	}
	if class := spec.At("volumeAttributesClassName"); class.Set() {
		if class.NeedFor("an empty string is disallowed") {
			class.Match(rule.Subdomain)
		}
		spec.At("csi").Exists("has to be specified when using volumeAttributesClassName")
	}
	validateSource(spec, o.At("metadata", "name").Str(), spec.At("nodeAffinity"))
}

// validateInlineVolume checks the spec of a volume that a VolumeAttachment holds in place of a PersistentVolume's name.
func validateInlineVolume(spec rule.Value) {
	const inline = " in the context of inline volumes"
	spec.At("accessModes").Need()
	claimspec.AccessModes(spec.At("accessModes"))
	for _, key := range []string{"capacity", "claimRef", "nodeAffinity", "storageClassName"} {
		spec.At(key).Absent("may not be specified" + inline)
	}
	spec.At("csi").Exists("has to be specified" + inline)
	if policy := spec.At("persistentVolumeReclaimPolicy"); !policy.Is("", "Retain") {
		policy.Forbidden("may only be Retain" + inline)
	}
	if mode := spec.At("volumeMode"); mode.Set() && !mode.Is("Filesystem") {
		mode.Forbidden("may not specify volumeMode other than Filesystem" + inline)
	}
	validateSource(spec, "", spec.At("nodeAffinity").With(nil))
}

func validateSource(spec rule.Value, name string, affinity rule.Value) {
	storage, types := podspec.Storage{Name: name, Persistent: true}, sourceTypes()
	if policy := spec.At("persistentVolumeReclaimPolicy"); policy.Is("Recycle") && path.Clean(spec.At("hostPath", "path").Str()) == "/" {
		policy.Forbidden("may not be 'recycle' for a hostPath mount of '/'")
	}
	// The reference lets a Flex source stand beside one that it looks at earlier.
	if spec.Has("flexVolume") && spec.Present(types...)[0] != "flexVolume" {
		storage.Check(spec, "flexVolume")
		types = slices.DeleteFunc(types, func(key string) bool { return key == "flexVolume" })
	}
	switch key := podspec.OneSource(spec, types...); key {
	case "":
		spec.Required("must specify a volume type")
	case "local":
		spec.At(key, "path").Need()
		spec.At(key, "path").NoBacksteps()
		affinity.Exists("Local volume requires node affinity")
	case "csi":
		csi := spec.At(key)
		csi.At("driver").Driver()
		csi.At("volumeHandle").Need()
		for _, ref := range csi.Present("controllerPublishSecretRef", "controllerExpandSecretRef", "nodePublishSecretRef", "nodeExpandSecretRef") {
			csi.At(ref, "name").Must(rule.Subdomain)
			csi.At(ref, "namespace").Must(rule.Label)
		}
	default:
		storage.Check(spec, key)
	}
}

func validateMountOptions(o rule.Value) {
	mountable := o.At("spec").Present("awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "gcePersistentDisk",
		"glusterfs", "iscsi", "nfs", "photonPersistentDisk", "quobyte", "rbd", "vsphereVolume")
	if len(mountable) == 0 {
		o.At("metadata", "annotations", optionsAnnotation).Absent("may not specify mount options for this volume type")
	}
}

func validateVolumeUpdate(o, old rule.Value) {
	validateMountOptions(o)
	spec, before := o.At("spec"), old.At("spec")
	source, oldSource := kind.Object{}, kind.Object{}
	declare.Keep(source, spec.Map(), sourceTypes()...)
	declare.Keep(oldSource, before.Map(), sourceTypes()...)
	if !before.At("csi").Has("controllerExpandSecretRef") {
		jsonx.Delete(source, "csi", "controllerExpandSecretRef") // it may be set once
	}
	if !jsonx.Equal(source, oldSource) {
		spec.At("persistentvolumesource").Forbidden("spec.persistentvolumesource is immutable after creation\n" +
			rule.Diff(podspec.ShowAs(spec.Release(), oldSource, "PersistentVolumeSource"), podspec.ShowAs(spec.Release(), source, "PersistentVolumeSource")))
	}
	// The reference reports these two without "spec".
	o.With(spec.V).Immutable(before, "volumeMode")
	if affinity := o.With(spec.V).At("nodeAffinity"); before.Has("nodeAffinity") && !sameAffinity(affinity, before.At("nodeAffinity")) {
		podspec.Shown(affinity, "VolumeNodeAffinity").Invalid("field is immutable, except for updating from beta label to GA")
	}
	if before.Has("volumeAttributesClassName") && !spec.Has("volumeAttributesClassName") {
		spec.At("volumeAttributesClassName").Forbidden("update from non-nil value to nil is forbidden")
	}
}

// sameAffinity reports whether a volume's affinity is as it was, but for beta labels that have given way to their successors.
func sameAffinity(affinity, old rule.Value) bool {
	renamed, terms := rule.Of(jsonx.CloneObject(old.Map())), affinity.At("required", "nodeSelectorTerms")
	for i, term := range jsonx.Maps(renamed.Map(), "required", "nodeSelectorTerms") {
		for j, e := range jsonx.Maps(term, "matchExpressions") {
			if successor := podspec.SuccessorLabel(jsonx.String(e, "key")); terms.Item(i).At("matchExpressions").Item(j).At("key").Is(successor) {
				e["key"] = successor
			}
		}
	}
	return affinity.Equal(renamed)
}

func warnVolume(o, _ rule.Value) {
	warnClass(o)
	if options := o.At("metadata", "annotations").Entry(optionsAnnotation); options.Set() {
		options.Warn(`deprecated since v1.31; use "mountOptions" attribute instead`)
	}
	spec := o.At("spec")
	if policy := spec.At("persistentVolumeReclaimPolicy"); policy.Is("Recycle") {
		policy.Warn("The Recycle reclaim policy is deprecated. Instead, the recommended approach is to use dynamic provisioning.")
	}
	for term := range spec.At("nodeAffinity", "required", "nodeSelectorTerms").Items() {
		podspec.WarnNodeTerm(term)
	}
	for _, key := range spec.Present("cephfs", "glusterfs", "photonPersistentDisk", "rbd", "scaleIO", "storageos") {
		podspec.WarnStorage(spec, key)
	}
}
