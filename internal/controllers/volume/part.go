// Package volume binds claims to volumes, makes the claims of ephemeral volumes, and is
// the provisioner of the class "standard". The scheduler shares its rules for matching.
package volume

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	standardClass = "standard"
	// ownProvisioner is also the CSI driver of the volumes that it makes.
	ownProvisioner = "standard.coracle.test"

	isDefaultClass     = "storageclass.kubernetes.io/is-default-class"
	betaIsDefaultClass = "storageclass.beta.kubernetes.io/is-default-class"
)

// Part brings the class "standard", and the controllers "persistentvolume-binder", "pvc-usage", "ephemeral-volume" and "provisioner".
func Part(env *part.Env) part.Part {
	actor := func(env control.Env, account, component string) workload.Actor {
		id := workload.Account(account)
		id.Component = component
		return workload.NewActor(env, id)
	}
	return part.Part{
		Seeds: []func(context.Context) error{func(ctx context.Context) error { return makeStandardClass(ctx, env.Engine) }},
		Controllers: []part.Controller{
			{Name: "persistentvolume-binder", New: func(env control.Env) control.Controller {
				return &binder{Actor: actor(env, "persistent-volume-binder", "persistentvolume-controller")}
			}},
			{Name: "pvc-usage", With: "persistentvolume-binder", Resource: workload.Claims, Releases: release.Since(37), New: func(env control.Env) control.Controller {
				return &usage{Actor: workload.NewActor(env, workload.Account("pvc-protection-controller"))}
			}},
			{Name: "ephemeral-volume", Resource: workload.Pods, New: func(env control.Env) control.Controller {
				return &ephemeral{Actor: actor(env, "ephemeral-volume-controller", "ephemeral_volume")}
			}},
			{Name: "provisioner", Resource: workload.Claims, New: func(env control.Env) control.Controller {
				id := workload.Account("provisioner")
				id.Manager, id.Component = "csi-provisioner", ownProvisioner
				return provisioner{workload.NewActor(env, id)}
			}},
		},
	}
}

// makeStandardClass makes the class if it is missing. It becomes the default unless another is.
func makeStandardClass(ctx context.Context, e *engine.Engine) error {
	s := e.Store.Snapshot()
	if Class(s, standardClass) != nil {
		return nil
	}
	class := kind.Object{
		"metadata": kind.Object{"name": standardClass}, "provisioner": ownProvisioner,
		"volumeBindingMode": string(storagev1.VolumeBindingWaitForFirstConsumer), "allowVolumeExpansion": true,
	}
	if defaultClass(s) == nil {
		jsonx.Set(class, "true", "metadata", "annotations", isDefaultClass)
	}
	_, err := e.As("provisioner", engine.Validated).Create(ctx, control.RefTo(storage.Key{Resource: workload.StorageClasses}), class)
	if apierrors.IsAlreadyExists(err) {
		return nil // another replica was first
	}
	return err
}

// defaultClass returns the newest class that is marked as the default, or nil.
func defaultClass(s *store.Snapshot) (newest *storagev1.StorageClass) {
	for e := range s.Range(workload.StorageClasses, "", storage.Key{}) {
		class := workload.Read[storagev1.StorageClass](e)
		marked := class.Annotations[isDefaultClass] == "true" || class.Annotations[betaIsDefaultClass] == "true"
		if marked && (newest == nil || class.CreationTimestamp.After(newest.CreationTimestamp.Time)) {
			newest = class
		}
	}
	return newest
}

// provisionerOf returns the provisioner that the binder has asked for a claim's volume.
func provisionerOf(claim *corev1.PersistentVolumeClaim) string {
	return cmp.Or(claim.Annotations[wantedProvisioner], claim.Annotations[betaProvisioner])
}

// withEvent returns an action that records an Event once another has succeeded.
func withEvent(a workload.Actor, action control.Action, about *store.Entry, e workload.Event) control.Action {
	return workload.InOrder(action, a.Recording(about, e))
}
