package volume

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The provisioner does what a CSI driver's sidecars do: it makes, grows and deletes volumes. They can be used on every node.
type provisioner struct{ workload.Actor }

func (p provisioner) Reset(s *store.Snapshot, q *control.Queue) {
	q.Follow(workload.Volumes)
	q.AddAll(s, workload.Claims)
	q.AddAll(s, workload.Volumes)
}

func (p provisioner) Observe(c store.Change, q *control.Queue) {
	key := control.KeyOf(c)
	q.Add(key)
	if key.Resource == workload.Volumes && c.After != nil {
		if v := Volume(c.After); isOwn(v) && v.Spec.ClaimRef != nil {
			q.Add(ClaimKey(v.Spec.ClaimRef))
		}
	}
}

func isOwn(v *corev1.PersistentVolume) bool { return v.Annotations[provisionedBy] == ownProvisioner }

func (p provisioner) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	e := s.Get(key)
	if e == nil || e.Terminating() {
		return nil
	}
	if key.Resource == workload.Claims {
		if Claim(e).Spec.VolumeName != "" {
			return p.grow(e, s.Get(Key(Claim(e).Spec.VolumeName)))
		}
		return p.provision(s, e)
	}
	if v := Volume(e); isOwn(v) && v.Status.Phase == corev1.VolumeReleased && v.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete {
		return p.Delete(e, metav1.DeletePropagationBackground)
	}
	return nil
}

// provision makes a claim's volume. Its name is derived from the claim, so two replicas cannot make two.
func (p provisioner) provision(s *store.Snapshot, e *store.Entry) control.Action {
	claim, name := Claim(e), "pvc-"+e.UID()
	class := Class(s, ClassOfClaim(claim))
	if provisionerOf(claim) != ownProvisioner || class == nil || s.Get(Key(name)) != nil ||
		WaitsForConsumer(class) && claim.Annotations[SelectedNode] == "" {
		return nil
	}
	return func(ctx context.Context) error {
		failed := func(cause any) {
			p.Record(ctx, e, provisioningFailed("failed to provision volume with StorageClass %q: %v", class.Name, cause))
		}
		if claim.Spec.Selector != nil {
			failed("claim Selector is not supported")
			return nil
		}
		if _, err := p.Create(ctx, workload.Volumes, "", newVolume(name, e, class)); err != nil {
			if !control.LostRace(err) {
				failed(err)
			}
			return err
		}
		message := fmt.Sprintf(`External provisioner is provisioning volume for claim "%s/%s"`, claim.Namespace, claim.Name)
		p.Record(ctx, e, workload.Event{Reason: "Provisioning", Message: message})
		p.Record(ctx, e, workload.Event{Reason: "ProvisioningSucceeded", Message: "Successfully provisioned volume " + name})
		return nil
	}
}

func newVolume(name string, e *store.Entry, class *storagev1.StorageClass) kind.Object {
	claim := Claim(e)
	v := &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{provisionedBy: ownProvisioner}},
		Spec: corev1.PersistentVolumeSpec{
			PersistentVolumeSource: corev1.PersistentVolumeSource{CSI: &corev1.CSIPersistentVolumeSource{Driver: ownProvisioner, VolumeHandle: name}},

			Capacity: corev1.ResourceList{corev1.ResourceStorage: *Requested(claim)}, AccessModes: claim.Spec.AccessModes, VolumeMode: claim.Spec.VolumeMode,
			StorageClassName: class.Name, MountOptions: class.MountOptions, PersistentVolumeReclaimPolicy: ptr.Deref(class.ReclaimPolicy, ""),
		},
	}
	if ptr.Deref(claim.Spec.VolumeAttributesClassName, "") != "" {
		v.Spec.VolumeAttributesClassName = claim.Spec.VolumeAttributesClassName
	}
	if allowed := AllowedNodes(class); allowed != nil {
		v.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: allowed}
	}
	object := workload.JSON(v).(kind.Object)
	jsonx.Set(object, referenceTo(e), "spec", "claimRef")
	return object
}

// grow enlarges a claim's volume, which may be nil, and then says so in the claim's status.
func (p provisioner) grow(e, volume *store.Entry) control.Action {
	claim, v := Claim(e), Volume(volume)
	if v == nil || !isOwn(v) || !IsFor(v, claim) || claim.Status.Phase != corev1.ClaimBound || claim.Status.Capacity.Storage().Cmp(*Requested(claim)) >= 0 {
		return nil
	}
	if tooSmall(v, claim) {
		return withEvent(p.Actor, p.Edit(volume, func(object kind.Object) {
			jsonx.Set(object, Requested(claim).String(), "spec", "capacity", "storage")
		}), e, workload.Event{Reason: "Resizing", Message: "External resizer is resizing volume " + v.Name})
	}
	return withEvent(p.Actor, p.EditSubresource(e, "status", func(object kind.Object) {
		jsonx.Set(object, v.Spec.Capacity.Storage().String(), "status", "capacity", "storage")
	}), e, workload.Event{Reason: "VolumeResizeSuccessful", Message: "Resize volume succeeded"})
}
