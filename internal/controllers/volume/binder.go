package volume

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The binder joins a claim and a volume in four writes, each planned after the one before: the volume's claimRef,
// the volume's phase, the claim's volumeName, and the claim's phase. So a restart at any point only goes on.
type binder struct {
	workload.Actor
	pool      Pool
	consumers consumers
	// named holds, by a volume's name, the claims that name it.
	named workload.Sets[string, storage.Key]
	// unmatched are the claims that name no volume.
	unmatched map[storage.Key]*store.Entry
	// picked is the free volume that a claim's latest plan takes, and taken has all of those.
	picked map[storage.Key]*store.Entry
	taken  map[string]bool
	// told is the latest Event about why a claim waits.
	told map[storage.Key]workload.Event
}

func (b *binder) Reset(s *store.Snapshot, q *control.Queue) {
	*b = binder{
		Actor: b.Actor, consumers: consumers{workload.Sets[storage.Key, string]{}}, named: workload.Sets[string, storage.Key]{}, unmatched: map[storage.Key]*store.Entry{},
		picked: map[storage.Key]*store.Entry{}, taken: map[string]bool{}, told: map[storage.Key]workload.Event{},
	}
	for _, resource := range []string{workload.Volumes, workload.Claims, workload.Pods} {
		for e := range s.Range(resource, "", storage.Key{}) {
			b.Observe(store.Change{After: e}, q)
		}
	}
}

func (b *binder) Observe(c store.Change, q *control.Queue) {
	switch key := control.KeyOf(c); key.Resource {
	case workload.Claims:
		b.indexClaim(key, c)
		q.Add(key)
		for name := range b.pool.kept[key] {
			q.Add(Key(name))
		}
	case workload.Volumes:
		b.pool.Observe(c)
		q.Add(key)
		for claim := range b.named[key.Name] {
			q.Add(claim)
		}
		if v := Volume(c.After); v != nil && v.Spec.ClaimRef != nil {
			q.Add(ClaimKey(v.Spec.ClaimRef))
		}
		b.offer(key.Name, q)
	case workload.Pods:
		b.consumers.observe(c, q.Snapshot())
	case workload.StorageClasses:
		b.queueUnmatched(q, func(claim *corev1.PersistentVolumeClaim) bool {
			return ClassOfClaim(claim) == key.Name || claim.Spec.StorageClassName == nil
		})
	}
}

func (b *binder) indexClaim(key storage.Key, c store.Change) {
	if claim := Claim(c.Before); claim != nil {
		delete(b.unmatched, key)
		b.named.Remove(claim.Spec.VolumeName, key)
	}
	switch claim := Claim(c.After); {
	case claim == nil:
		delete(b.told, key)
	case claim.Spec.VolumeName == "":
		b.unmatched[key] = c.After
	default:
		b.named.Add(claim.Spec.VolumeName, key)
	}
}

// offer queues the claims that a volume could serve, if it is free.
func (b *binder) offer(name string, q *control.Queue) {
	if v := Volume(b.pool.free[name]); v != nil {
		b.queueUnmatched(q, func(claim *corev1.PersistentVolumeClaim) bool { return mismatch(v, claim) == "" })
	}
}

// queueUnmatched queues some of the claims without a volume, those that have waited longest first.
func (b *binder) queueUnmatched(q *control.Queue, concerned func(*corev1.PersistentVolumeClaim) bool) {
	claims := slices.DeleteFunc(slices.Collect(maps.Values(b.unmatched)), func(e *store.Entry) bool { return !concerned(Claim(e)) })
	slices.SortFunc(claims, func(x, y *store.Entry) int { return cmp.Compare(x.Revision, y.Revision) })
	for _, e := range claims {
		q.Add(e.Key)
	}
}

func (b *binder) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	if v := b.picked[key]; v != nil {
		delete(b.picked, key)
		delete(b.taken, v.Key.Name)
		defer func() {
			if !b.taken[v.Key.Name] {
				b.offer(v.Key.Name, q)
			}
		}()
	}
	e := s.Get(key)
	switch {
	case e == nil:
		return nil
	case key.Resource == workload.Volumes:
		return b.planVolume(s, e)
	case metav1.HasAnnotation(Claim(e).ObjectMeta, bindCompleted):
		return b.planBound(s, e)
	case Claim(e).Spec.VolumeName != "":
		return b.planNamed(s, e)
	}
	return b.planUnmatched(s, e)
}

// planBound is for a claim whose binding has once been completed.
func (b *binder) planBound(s *store.Snapshot, e *store.Entry) control.Action {
	claim := Claim(e)
	volume := s.Get(Key(claim.Spec.VolumeName))
	switch v := Volume(volume); {
	case claim.Spec.VolumeName == "":
		return b.lose(e, "ClaimLost", "Bound claim has lost reference to PersistentVolume. Data on the volume is lost!")
	case v == nil:
		return b.lose(e, "ClaimLost", "Bound claim has lost its PersistentVolume. Data on the volume is lost!")
	case v.Spec.ClaimRef != nil && v.Spec.ClaimRef.UID != claim.UID:
		return b.lose(e, "ClaimMisbound", "Two claims are bound to the same volume, this one is bound incorrectly")
	}
	return b.bind(e, volume)
}

func (b *binder) lose(claim *store.Entry, reason, message string) control.Action {
	if Claim(claim).Status.Phase == corev1.ClaimLost {
		return nil
	}
	return withEvent(b.Actor, b.setUnbound(claim, corev1.ClaimLost), claim, workload.Event{Warning: true, Reason: reason, Message: message})
}

func (b *binder) setUnbound(claim *store.Entry, phase corev1.PersistentVolumeClaimPhase) control.Action {
	return b.EditSubresource(claim, "status", func(object kind.Object) {
		jsonx.Set(object, string(phase), "status", "phase")
		for _, field := range [...]string{"accessModes", "capacity", "currentVolumeAttributesClassName"} {
			jsonx.Delete(object, "status", field)
		}
	})
}

// planNamed is for a claim that asks for one volume.
func (b *binder) planNamed(s *store.Snapshot, e *store.Entry) control.Action {
	claim := Claim(e)
	volume := s.Get(Key(claim.Spec.VolumeName))
	switch v := Volume(volume); {
	case v == nil:
		return b.wait(e, workload.Event{})
	case v.Spec.ClaimRef == nil && mismatch(v, claim) != "":
		message := fmt.Sprintf("Cannot bind to requested volume %q: %s", v.Name, mismatch(v, claim))
		return b.wait(e, workload.Event{Warning: true, Reason: "VolumeMismatch", Message: message})
	case v.Spec.ClaimRef != nil && !IsFor(v, claim):
		message := fmt.Sprintf("volume %q already bound to a different claim.", v.Name)
		return b.wait(e, workload.Event{Warning: true, Reason: "FailedBinding", Message: message})
	}
	return b.bind(e, volume)
}

// planUnmatched is for a claim that will take any volume that suits it.
func (b *binder) planUnmatched(s *store.Snapshot, e *store.Entry) control.Action {
	claim := Claim(e)
	className := ClassOfClaim(claim)
	class := Class(s, className)
	if kept := b.pool.keptFor(e); kept != nil {
		return b.bind(e, kept)
	}
	if !WaitsForConsumer(class) {
		for _, free := range b.pool.Candidates(e) {
			if !b.taken[free.Key.Name] {
				b.picked[e.Key], b.taken[free.Key.Name] = free, true
				return b.bind(e, free)
			}
		}
	}
	if claim.Spec.StorageClassName == nil && !metav1.HasAnnotation(claim.ObjectMeta, corev1.BetaStorageClassAnnotation) {
		if standard := defaultClass(s); standard != nil {
			return b.Edit(e, func(object kind.Object) { jsonx.Set(object, standard.Name, "spec", "storageClassName") })
		}
	}
	switch {
	case className == "":
		return b.wait(e, workload.Event{Reason: "FailedBinding", Message: "no persistent volumes available for this claim and no storage class is set"})
	case class == nil:
		return b.wait(e, provisioningFailed("storageclass.storage.k8s.io %q not found", className))
	case WaitsForConsumer(class) && !metav1.HasAnnotation(claim.ObjectMeta, SelectedNode):
		return b.wait(e, b.consumers.event(e.Key))
	case strings.HasPrefix(class.Provisioner, "kubernetes.io/"):
		return b.wait(e, provisioningFailed("no volume plugin matched name: %s", class.Provisioner))
	case claim.Annotations[wantedProvisioner] != class.Provisioner:
		return b.Edit(e, func(object kind.Object) {
			annotations := jsonx.Ensure(object, "metadata", "annotations")
			annotations[wantedProvisioner], annotations[betaProvisioner] = class.Provisioner, class.Provisioner
		})
	}
	return b.wait(e, workload.Event{Reason: "ExternalProvisioning", Message: fmt.Sprintf(
		"Waiting for a volume to be created either by the external provisioner '%s' or manually by the system administrator. "+
			"If volume creation is delayed, please verify that the provisioner is running and correctly registered.", class.Provisioner)})
}

func provisioningFailed(format string, args ...any) workload.Event {
	return workload.Event{Warning: true, Reason: "ProvisioningFailed", Message: fmt.Sprintf(format, args...)}
}

// wait keeps a claim Pending, and says why once.
func (b *binder) wait(claim *store.Entry, why workload.Event) control.Action {
	if Claim(claim).Status.Phase != corev1.ClaimPending {
		return b.setUnbound(claim, corev1.ClaimPending)
	}
	if why.Reason == "" || b.told[claim.Key] == why {
		return nil
	}
	b.told[claim.Key] = why
	return b.Recording(claim, why)
}

// bind returns the next of a claim's steps to a volume, or nil after the last.
func (b *binder) bind(e, volume *store.Entry) control.Action {
	claim, v := Claim(e), Volume(volume)
	switch {
	case v.Spec.ClaimRef == nil || v.Spec.ClaimRef.UID != claim.UID:
		return b.Edit(volume, func(object kind.Object) { Reserve(object, e) })
	case v.Status.Phase != corev1.VolumeBound && claim.Status.Phase != corev1.ClaimBound:
		return b.setPhase(volume, corev1.VolumeBound, "")
	case !IsBound(claim):
		return b.Edit(e, func(object kind.Object) {
			annotations := jsonx.Ensure(object, "metadata", "annotations")
			annotations[bindCompleted] = "yes"
			if claim.Spec.VolumeName == "" {
				annotations[boundByController] = "yes"
				jsonx.Set(object, v.Name, "spec", "volumeName")
			}
		})
	case claim.Status.Phase == corev1.ClaimBound && slices.Equal(claim.Status.AccessModes, v.Spec.AccessModes):
		return nil
	}
	return b.EditSubresource(e, "status", func(object kind.Object) {
		status, spec := jsonx.Ensure(object, "status"), workload.Field(volume, "spec")
		status["phase"], status["accessModes"] = string(corev1.ClaimBound), spec["accessModes"]
		if claim.Status.Phase != corev1.ClaimBound { // later it is for a resizer to change these
			status["capacity"], status["currentVolumeAttributesClassName"] = spec["capacity"], spec["volumeAttributesClassName"]
		}
	})
}
