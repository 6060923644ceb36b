package volume

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The annotations by which the scheduler, the binder and provisioners tell each other what they have done.
const (
	SelectedNode      = "volume.kubernetes.io/selected-node"
	bindCompleted     = "pv.kubernetes.io/bind-completed"
	boundByController = "pv.kubernetes.io/bound-by-controller"
	provisionedBy     = "pv.kubernetes.io/provisioned-by"
	wantedProvisioner = "volume.kubernetes.io/storage-provisioner"
	betaProvisioner   = "volume.beta.kubernetes.io/storage-provisioner"
)

// NoProvisioner is the provisioner of a class whose volumes are all made by hand.
const NoProvisioner = "kubernetes.io/no-provisioner"

// Claim is [workload.Read] for a claim.
func Claim(e *store.Entry) *corev1.PersistentVolumeClaim {
	return workload.Read[corev1.PersistentVolumeClaim](e)
}

// Volume is [workload.Read] for a volume.
func Volume(e *store.Entry) *corev1.PersistentVolume {
	return workload.Read[corev1.PersistentVolume](e)
}

// Class returns a StorageClass, or nil.
func Class(s *store.Snapshot, name string) *storagev1.StorageClass {
	return workload.Read[storagev1.StorageClass](s.Get(storage.Key{Resource: workload.StorageClasses, Name: name}))
}

// Key returns the key of a volume.
func Key(name string) storage.Key { return storage.Key{Resource: workload.Volumes, Name: name} }

// ClaimKey returns the key of the claim that a volume names.
func ClaimKey(ref *corev1.ObjectReference) storage.Key {
	return storage.Key{Resource: workload.Claims, Namespace: ref.Namespace, Name: ref.Name}
}

// ClassOfClaim returns the name of a claim's class, which may be empty.
func ClassOfClaim(claim *corev1.PersistentVolumeClaim) string {
	return className(claim.Annotations, ptr.Deref(claim.Spec.StorageClassName, ""))
}

func className(annotations map[string]string, inSpec string) string {
	if name, ok := annotations[corev1.BetaStorageClassAnnotation]; ok {
		return name
	}
	return inSpec
}

// WaitsForConsumer reports whether the scheduler picks the volumes of a class, which may be nil.
func WaitsForConsumer(class *storagev1.StorageClass) bool {
	return class != nil && ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer
}

// AllowedNodes selects the nodes for which a class makes volumes. It is nil if all are allowed.
func AllowedNodes(class *storagev1.StorageClass) *corev1.NodeSelector {
	if len(class.AllowedTopologies) == 0 {
		return nil
	}
	selector := &corev1.NodeSelector{NodeSelectorTerms: make([]corev1.NodeSelectorTerm, len(class.AllowedTopologies))}
	for i, allowed := range class.AllowedTopologies {
		term := &selector.NodeSelectorTerms[i]
		for _, r := range allowed.MatchLabelExpressions {
			term.MatchExpressions = append(term.MatchExpressions, corev1.NodeSelectorRequirement{Key: r.Key, Operator: corev1.NodeSelectorOpIn, Values: r.Values})
		}
	}
	return selector
}

// IsBound reports whether a claim's binding has been completed.
func IsBound(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Spec.VolumeName != "" && metav1.HasAnnotation(claim.ObjectMeta, bindCompleted)
}

// IsFor reports whether a volume is bound to a claim, or kept for it.
func IsFor(v *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaim) bool {
	ref := v.Spec.ClaimRef
	return ref != nil && ref.Namespace == claim.Namespace && ref.Name == claim.Name && (ref.UID == "" || ref.UID == claim.UID)
}

// Requested returns the size that a claim asks for.
func Requested(claim *corev1.PersistentVolumeClaim) *resource.Quantity {
	return claim.Spec.Resources.Requests.Storage()
}

// Reserve makes a volume point to a claim.
func Reserve(volume kind.Object, claim *store.Entry) {
	if jsonx.Get(volume, "spec", "claimRef") == nil {
		jsonx.Set(volume, "yes", "metadata", "annotations", boundByController)
	}
	jsonx.Set(volume, referenceTo(claim), "spec", "claimRef")
}

func referenceTo(claim *store.Entry) kind.Object {
	return kind.Object{
		"apiVersion": "v1", "kind": "PersistentVolumeClaim", "namespace": claim.Key.Namespace, "name": claim.Key.Name,
		"uid": claim.UID(), "resourceVersion": strconv.FormatInt(claim.Revision, 10),
	}
}

// mismatch says why a volume cannot serve a claim, or returns "". It leaves out the claim's selector.
func mismatch(v *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaim) string {
	switch {
	case v.DeletionTimestamp != nil:
		return fmt.Sprintf("the volume is marked for deletion %q", v.Name)
	case tooSmall(v, claim):
		return "requested PV is too small"
	case className(v.Annotations, v.Spec.StorageClassName) != ClassOfClaim(claim):
		return "storageClassName does not match"
	case !sameAttributes(v, claim):
		return "volumeAttributesClassName does not match"
	case !sameVolumeMode(v, claim):
		return "incompatible volumeMode"
	case !hasAccessModes(v, claim):
		return "incompatible accessMode"
	}
	return ""
}

func tooSmall(v *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaim) bool {
	return v.Spec.Capacity.Storage().Cmp(*Requested(claim)) < 0
}

func sameAttributes(v *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaim) bool {
	return ptr.Deref(v.Spec.VolumeAttributesClassName, "") == ptr.Deref(claim.Spec.VolumeAttributesClassName, "")
}

func sameVolumeMode(v *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaim) bool {
	return ptr.Deref(v.Spec.VolumeMode, corev1.PersistentVolumeFilesystem) == ptr.Deref(claim.Spec.VolumeMode, corev1.PersistentVolumeFilesystem)
}

func hasAccessModes(v *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaim) bool {
	return !slices.ContainsFunc(claim.Spec.AccessModes, func(mode corev1.PersistentVolumeAccessMode) bool {
		return !slices.Contains(v.Spec.AccessModes, mode)
	})
}

// A Pool indexes the volumes for claims to choose from. The zero Pool is empty.
type Pool struct {
	// free are the available volumes, by name.
	free map[string]*store.Entry
	// kept are the volumes that name a claim, by that claim and their names.
	kept map[storage.Key]map[string]*store.Entry
}

// Observe takes in the change of a volume.
func (p *Pool) Observe(c store.Change) {
	if p.free == nil {
		p.free, p.kept = map[string]*store.Entry{}, map[storage.Key]map[string]*store.Entry{}
	}
	if v := Volume(c.Before); v != nil {
		delete(p.free, v.Name)
		if v.Spec.ClaimRef != nil {
			key := ClaimKey(v.Spec.ClaimRef)
			delete(p.kept[key], v.Name)
			if len(p.kept[key]) == 0 {
				delete(p.kept, key)
			}
		}
	}
	switch v := Volume(c.After); {
	case v == nil:
	case v.Spec.ClaimRef != nil:
		key := ClaimKey(v.Spec.ClaimRef)
		if p.kept[key] == nil {
			p.kept[key] = map[string]*store.Entry{}
		}
		p.kept[key][v.Name] = c.After
	case v.Status.Phase == corev1.VolumeAvailable:
		p.free[v.Name] = c.After
	}
}

// IsFree reports whether a volume is available to any claim.
func (p *Pool) IsFree(name string) bool { return p.free[name] != nil }

// keptFor returns the volume that names a claim and can serve it, whatever its class and its labels, or nil.
func (p *Pool) keptFor(e *store.Entry) (best *store.Entry) {
	claim := Claim(e)
	for _, kept := range p.kept[e.Key] {
		v := Volume(kept)
		serves := !kept.Terminating() && !tooSmall(v, claim) && sameAttributes(v, claim) && sameVolumeMode(v, claim) && hasAccessModes(v, claim)
		if serves && IsFor(v, claim) && (best == nil || compareVolumes(kept, best) < 0) {
			best = kept
		}
	}
	return best
}

// Candidates returns the volumes that a claim may be bound to, the best first. If one is kept for it, that is the only one.
func (p *Pool) Candidates(e *store.Entry) (all []*store.Entry) {
	if kept := p.keptFor(e); kept != nil {
		return []*store.Entry{kept}
	}
	claim := Claim(e)
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(claim.Spec.Selector, &metav1.LabelSelector{}))
	if err != nil {
		return nil
	}
	for _, free := range p.free {
		if mismatch(Volume(free), claim) == "" && selector.Matches(free.Labels()) {
			all = append(all, free)
		}
	}
	slices.SortFunc(all, compareVolumes)
	return all
}

// compareVolumes puts first the volume that wastes least: fewer access modes, and then less room.
func compareVolumes(a, b *store.Entry) int {
	x, y := &Volume(a).Spec, &Volume(b).Spec
	return cmp.Or(cmp.Compare(len(x.AccessModes), len(y.AccessModes)), x.Capacity.Storage().Cmp(*y.Capacity.Storage()), cmp.Compare(a.Key.Name, b.Key.Name))
}

// CheckOwner returns an error unless the claim of an ephemeral volume belongs to the Pod.
func CheckOwner(claim, pod *store.Entry) error {
	if workload.ControllerOf(claim).UID == pod.UID() {
		return nil
	}
	return fmt.Errorf("PVC %s/%s was not created for pod %[1]s/%[3]s (pod is not owner)", claim.Key.Namespace, claim.Key.Name, pod.Key.Name)
}
