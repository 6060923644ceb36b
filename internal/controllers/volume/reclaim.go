package volume

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// planVolume keeps a volume's phase true, and reclaims it once its claim is gone.
func (b *binder) planVolume(s *store.Snapshot, e *store.Entry) control.Action {
	v := Volume(e)
	if v.Spec.ClaimRef == nil || v.Spec.ClaimRef.UID == "" {
		return b.setPhase(e, corev1.VolumeAvailable, "")
	}
	switch claim := Claim(s.Get(ClaimKey(v.Spec.ClaimRef))); {
	case claim == nil || claim.UID != v.Spec.ClaimRef.UID:
		return b.reclaim(e)
	case claim.Spec.VolumeName == "":
		return nil // the claim's plan goes on
	case claim.Spec.VolumeName == v.Name:
		return b.setPhase(e, corev1.VolumeBound, "")
	case v.Annotations[provisionedBy] != "" && v.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete:
		return b.reclaim(e) // it was made for a claim that has found another
	}
	return b.unbind(e)
}

func (b *binder) setPhase(volume *store.Entry, phase corev1.PersistentVolumePhase, message string) control.Action {
	if Volume(volume).Status.Phase == phase {
		return nil
	}
	return b.EditSubresource(volume, "status", func(object kind.Object) {
		status := jsonx.Ensure(object, "status")
		status["phase"], status["message"] = string(phase), message
	})
}

// unbind frees a volume. One that a user has kept for a claim stays kept for the next of that name.
func (b *binder) unbind(volume *store.Entry) control.Action {
	return b.Edit(volume, func(object kind.Object) {
		if metav1.HasAnnotation(Volume(volume).ObjectMeta, boundByController) {
			jsonx.Delete(object, "spec", "claimRef")
			jsonx.Delete(object, "metadata", "annotations", boundByController)
		} else {
			jsonx.Delete(object, "spec", "claimRef", "uid")
		}
	})
}

// reclaim releases a volume, and then follows its policy as far as kube-controller-manager's own plugins would.
func (b *binder) reclaim(e *store.Entry) control.Action {
	v := Volume(e)
	if v.Status.Phase != corev1.VolumeReleased && v.Status.Phase != corev1.VolumeFailed {
		return b.setPhase(e, corev1.VolumeReleased, "")
	}
	switch policy, by := v.Spec.PersistentVolumeReclaimPolicy, v.Annotations[provisionedBy]; {
	case policy == corev1.PersistentVolumeReclaimRetain, e.Terminating():
		return nil
	case policy == corev1.PersistentVolumeReclaimRecycle && (v.Spec.HostPath != nil || v.Spec.NFS != nil):
		return withEvent(b.Actor, b.unbind(e), e, workload.Event{Reason: "VolumeRecycled", Message: "Volume recycled"})
	case policy == corev1.PersistentVolumeReclaimRecycle:
		return b.fail(e, "VolumeFailedRecycle", "No recycler plugin found for the volume!")
	case by != "" && !strings.HasPrefix(by, "kubernetes.io/"), v.Spec.CSI != nil:
		return nil // its provisioner deletes it
	case v.Spec.HostPath == nil:
		return b.fail(e, "VolumeFailedDelete", fmt.Sprintf("error getting deleter volume plugin for volume %q: no deletable volume plugin matched", v.Name))
	case !strings.Contains(strings.TrimSuffix(v.Spec.HostPath.Path, "/"), "/tmp/"):
		return b.fail(e, "VolumeFailedDelete", "host_path deleter only supports /tmp/.+ but received provided "+v.Spec.HostPath.Path)
	}
	return b.Delete(e, metav1.DeletePropagationBackground)
}

func (b *binder) fail(volume *store.Entry, reason, message string) control.Action {
	if Volume(volume).Status.Phase == corev1.VolumeFailed {
		return nil
	}
	return withEvent(b.Actor, b.setPhase(volume, corev1.VolumeFailed, message), volume, workload.Event{Warning: true, Reason: reason, Message: message})
}
