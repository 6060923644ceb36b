package volumes

import (
	"path"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/kinds/claimspec"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func volume() kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "PersistentVolume", Plural: "persistentvolumes", ShortNames: []string{"pv"},
		UnconditionalUpdate: true, ReturnDeleted: true, NoGeneration: true,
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
		Default:        defaultVolume,
		Stamp:          stampPhase,
		Validate:       func(o, _ rule.Value) { validateVolume(o.At("spec")) },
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

func validateVolume(spec rule.Value) {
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
	policy := spec.At("persistentVolumeReclaimPolicy")
	policy.OneOf("Delete", "Recycle", "Retain")
	if policy.Is("Recycle") && path.Clean(spec.At("hostPath", "path").Str()) == "/" {
		policy.Forbidden("may not be 'recycle' for a hostPath mount of '/'")
	}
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
	validateSource(spec)
}

func validateSource(spec rule.Value) {
	switch key := spec.OnlyOne("volume type", sourceTypes()...); key {
	case "":
		spec.Required("must specify a volume type")
	case "local":
		spec.At(key, "path").Need()
		spec.At(key, "path").NoBacksteps()
		spec.At("nodeAffinity").Exists("Local volume requires node affinity")
	case "csi":
		csi := spec.At(key)
		csi.At("driver").Driver()
		csi.At("volumeHandle").Need()
		for _, ref := range csi.Present("controllerPublishSecretRef", "controllerExpandSecretRef", "nodePublishSecretRef", "nodeExpandSecretRef") {
			csi.At(ref, "name").Must(rule.Subdomain)
			csi.At(ref, "namespace").Must(rule.Label)
		}
	default:
		podspec.Storage(spec, key)
	}
}

func validateVolumeUpdate(o, old rule.Value) {
	spec, before := o.At("spec"), old.At("spec")
	source, oldSource := kind.Object{}, kind.Object{}
	declare.Keep(source, spec.Map(), sourceTypes()...)
	declare.Keep(oldSource, before.Map(), sourceTypes()...)
	if !before.At("csi").Has("controllerExpandSecretRef") {
		jsonx.Delete(source, "csi", "controllerExpandSecretRef") // it may be set once
	}
	if !jsonx.Equal(source, oldSource) {
		spec.At("persistentvolumesource").Forbidden("spec.persistentvolumesource is immutable after creation\n" +
			rule.Diff(rule.Show(oldSource, "", nil), rule.Show(source, "", nil)))
	}
	// The reference reports these two without "spec".
	o.With(spec.V).Immutable(before, "volumeMode")
	if affinity := o.With(spec.V).At("nodeAffinity"); before.Has("nodeAffinity") && !affinity.Equal(before.At("nodeAffinity")) {
		affinity.Invalid("field is immutable, except for updating from beta label to GA")
	}
	if before.Has("volumeAttributesClassName") && !spec.Has("volumeAttributesClassName") {
		spec.At("volumeAttributesClassName").Forbidden("update from non-nil value to nil is forbidden")
	}
}

func warnVolume(o, _ rule.Value) {
	warnClass(o)
	spec := o.At("spec")
	if policy := spec.At("persistentVolumeReclaimPolicy"); policy.Is("Recycle") {
		policy.Warn("The Recycle reclaim policy is deprecated. Instead, the recommended approach is to use dynamic provisioning.")
	}
	for term := range spec.At("nodeAffinity", "required", "nodeSelectorTerms").Items() {
		podspec.WarnNodeTerm(term)
	}
	for _, key := range spec.Present(sourceTypes()...) {
		if since := podspec.DeprecatedStorage(key); since != "" {
			spec.At(key).Warn("%s", since)
		}
	}
}
