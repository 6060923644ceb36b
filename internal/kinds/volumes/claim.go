// Package volumes declares PersistentVolume, PersistentVolumeClaim and the kinds of the group storage.k8s.io.
package volumes

import (
	"cmp"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/kinds/claimspec"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// classAnnotation came before the field storageClassName, and still overrides it.
const classAnnotation = "volume.beta.kubernetes.io/storage-class"

// Kinds returns the package's kinds.
func Kinds() []kind.Kind {
	return []kind.Kind{claim(), volume(), storageClass(), attributesClass(), attachment(), csiDriver(), csiNode(), csiCapacity()}
}

func claim() kind.Kind {
	bound := func(name string, cell func(status rule.Value) string) kind.Column {
		return table.Of(name, func(o rule.Value) string {
			if !o.At("spec").Has("volumeName") {
				return ""
			}
			return cell(o.At("status"))
		})
	}
	return declare.Kind(kind.Kind{
		Name: "PersistentVolumeClaim", Plural: "persistentvolumeclaims", ShortNames: []string{"pvc"}, Namespaced: true,
		UnconditionalUpdate: true, ReturnDeleted: true, NoGeneration: true,
	}, kind.Version{
		Status: true,
		Columns: []kind.Column{
			table.Of("Status", phase), table.Text("Volume", "", "spec", "volumeName"), bound("Capacity", capacity), bound("Access Modes", accessModes),
			table.Of("StorageClass", className), table.Text("VolumeAttributesClass", table.Unset, "spec", "volumeAttributesClassName"),
			table.Age(), table.Wide(table.Text("VolumeMode", table.Unset, "spec", "volumeMode")),
		},
	}, declare.Rules{
		Default:        claimspec.DefaultClaim,
		Gates:          declare.Gates{declare.Off("status.healthStatus")},
		Prepare:        prepareClaim,
		Validate:       func(o, old rule.Value) { claimspec.Validate(o.At("spec"), old.At("spec")) },
		ValidateUpdate: validateClaimUpdate,
		ValidateStatus: validateClaimStatus,
		Warn: func(o, _ rule.Value) {
			warnClass(o)
			claimspec.Warn(o.At("spec"))
		},
		Repeats: declare.Repeats{Metadata: 2, Validate: 1},
	})
}

func warnClass(o rule.Value) {
	if class := o.At("metadata", "annotations").Entry(classAnnotation); class.Set() {
		class.Warn(`deprecated since v1.8; use "storageClassName" attribute instead`)
	}
}

// prepareClaim makes dataSource and dataSourceRef agree.
func prepareClaim(o, old kind.Object) {
	declare.Fill(jsonx.Ensure(o, "status"), "phase", "Pending")
	spec := rule.Of(o).At("spec")
	if spec.At("dataSourceRef", "namespace").Given() && jsonx.Get(old, "spec", "dataSourceRef") == nil {
		delete(spec.Map(), "dataSourceRef") // sources in other namespaces are switched off
	}
	source := spec.At("dataSource")
	known := source.At("kind").Is("PersistentVolumeClaim") && source.At("apiGroup").Is("") ||
		source.At("kind").Is("VolumeSnapshot") && source.At("apiGroup").Is("snapshot.storage.k8s.io")
	switch {
	case spec.Has("dataSourceRef"):
		if !source.Set() && !spec.At("dataSourceRef", "namespace").Given() {
			spec.Map()["dataSource"] = spec.At("dataSourceRef").Without("namespace")
		}
	case known || source.Set() && jsonx.Get(old, "spec", "dataSource") != nil:
		spec.Map()["dataSourceRef"] = source.Without()
	default:
		delete(spec.Map(), "dataSource")
	}
}

func validateClaimUpdate(o, old rule.Value) {
	spec, before := o.At("spec"), old.At("spec")
	unchanged := jsonx.CloneObject(spec.Map())
	annotation, oldAnnotation := o.At("metadata", "annotations", classAnnotation), old.At("metadata", "annotations", classAnnotation)
	class := spec.At("storageClassName")
	// A claim without a class may be given one, which must be that of its annotation if it has that.
	adopts := !before.Has("storageClassName") && class.Set() && (!oldAnnotation.Set() || oldAnnotation.Equal(class))
	if adopts {
		delete(unchanged, "storageClassName")
	}
	if !adopts || !oldAnnotation.Set() || annotation.Set() {
		annotation.Text().Immutable(oldAnnotation.Text())
	}
	if !before.Has("volumeName") {
		delete(unchanged, "volumeName")
	}
	size, oldSize := spec.At("resources", "requests", "storage"), before.At("resources", "requests", "storage")
	if bound := o.At("status", "phase").Is("Bound"); bound {
		declare.Keep(unchanged, before.Map(), "volumeAttributesClassName")
	}
	if spec.At("resources").Has("requests") && (o.At("status", "phase").Is("Bound") || size.Cmp(oldSize) == 0) {
		jsonx.Set(unchanged, oldSize.V, "resources", "requests", "storage")
	}
	if !before.Equal(rule.Of(unchanged)) {
		spec.Forbidden("spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims\n" +
			rule.Diff(podspec.ShowAs(spec.Release(), before.V, "PersistentVolumeClaimSpec"), podspec.ShowAs(spec.Release(), unchanged, "PersistentVolumeClaimSpec")))
	}
	if size.Cmp(oldSize) < 0 && size.Cmp(old.At("status", "capacity", "storage")) <= 0 {
		size.Forbidden("field can not be less than status.capacity")
	}
	o.At("volumeMode").With(spec.At("volumeMode").V).Immutable(before.At("volumeMode"))
	if attributes := spec.At("volumeAttributesClassName"); old.At("status").Has("currentVolumeAttributesClassName") && !attributes.Given() {
		if attributes.Set() {
			attributes.Frozen(before.At("volumeAttributesClassName"), "update to empty string is forbidden when status.currentVolumeAttributesClassName is not nil")
		} else {
			attributes.Frozen(before.At("volumeAttributesClassName"), "update to nil is forbidden when status.currentVolumeAttributesClassName is not nil")
		}
	}
}

func validateClaimStatus(o, _ rule.Value) {
	status := o.At("status")
	for _, amount := range status.At("capacity").Entries() {
		validSize(amount)
	}
	sizes, states := status.At("allocatedResources"), status.At("allocatedResourceStatuses")
	for name, amount := range sizes.Entries() {
		if claimResource(sizes.With(name)) {
			validSize(amount)
		}
	}
	known := []string{"ControllerResizeInProgress", "ControllerResizeInfeasible", "NodeResizeInProgress", "NodeResizeInfeasible", "NodeResizePending"}
	for name, state := range states.Entries() {
		claimResource(states.With(name))
		if !state.Is(known...) {
			states.With(name).Unsupported(known...)
		}
	}
}

// claimResource wants the name of storage, or of a third party's resource, and reports whether it is one.
func claimResource(name rule.Value) bool {
	return name.Passes(func() {
		if name.Match(rule.Qualified) && rule.Native(name.Str()) {
			name.OneOf("storage")
		}
	})
}

func validSize(amount rule.Value) {
	if size := amount.Quantity(); size.Sign() < 0 {
		amount.With(size.Value()).Invalid("must be a valid resource quantity")
	}
}

func phase(o rule.Value) string {
	if o.At("metadata").Has("deletionTimestamp") {
		return "Terminating"
	}
	return o.At("status", "phase").Str()
}

func capacity(holder rule.Value) string { return cmp.Or(holder.At("capacity", "storage").Str(), "0") }

func accessModes(holder rule.Value) string {
	var short []string
	for _, mode := range [][2]string{{"ReadWriteOnce", "RWO"}, {"ReadOnlyMany", "ROX"}, {"ReadWriteMany", "RWX"}, {"ReadWriteOncePod", "RWOP"}} {
		if slices.Contains(holder.At("accessModes").Strings(), mode[0]) {
			short = append(short, mode[1])
		}
	}
	return table.Join(short, "")
}

func className(o rule.Value) string {
	if class := o.At("metadata", "annotations", classAnnotation); class.Set() {
		return class.Str()
	}
	return o.At("spec", "storageClassName").Str()
}
