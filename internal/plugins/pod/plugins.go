// Package pod holds the admission plugins about workloads.
package pod

import (
	"context"
	"slices"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/plugins/podsecurity"
)

type object = map[string]any

// All returns the plugins, for the Plugins of any one of the kinds.
func All() []admission.Named {
	pods, claims := []string{"pods"}, []string{"persistentvolumeclaims"}
	return []admission.Named{
		{Name: "LimitRanger", Resources: slices.Concat(pods, claims), Plugin: phases{limitDefaults, checkLimits}},
		{Name: "ServiceAccount", Resources: pods, Plugin: phases{onCreate(useServiceAccount), onCreate(checkServiceAccount)}},
		{Name: "TaintNodesByCondition", Resources: []string{"nodes"}, Plugin: onCreate(taintNotReady)},
		{Name: "AlwaysPullImages", Off: true, Resources: pods, Plugin: phases{alwaysPull, checkAlwaysPull}},
		{Name: "PodSecurity", Resources: podsecurity.Resources(), Plugin: admission.ValidateFunc(podsecurity.Admit)},
		{Name: "Priority", Resources: []string{"pods", "priorityclasses.scheduling.k8s.io"}, Plugin: phases{setPriority, checkDefaultPriority}},
		{Name: "DefaultTolerationSeconds", Resources: pods, Plugin: admission.MutateFunc(tolerateBriefly)},
		{Name: "DefaultStorageClass", Resources: claims, Plugin: onCreate(defaultStorageClass)},
		{
			Name: "StorageObjectInUseProtection", Plugin: onCreate(protectStorage),
			Resources: []string{"persistentvolumeclaims", "persistentvolumes", "volumeattributesclasses.storage.k8s.io"},
		},
		{Name: "PersistentVolumeClaimResize", Resources: claims, Plugin: admission.ValidateFunc(checkResize)},
		{Name: "RuntimeClass", Resources: pods, Plugin: phases{onCreate(useRuntimeClass), onCreate(checkOverhead)}},
		{Name: "DefaultIngressClass", Resources: []string{"ingresses.networking.k8s.io"}, Plugin: onCreate(defaultIngressClass)},
	}
}

type step = func(ctx context.Context, r *admission.Request) error

// phases is a plugin with a step in each phase.
type phases struct{ mutate, validate step }

func (p phases) Admit(ctx context.Context, r *admission.Request) error {
	if r.Phase == admission.Mutating {
		return p.mutate(ctx, r)
	}
	return p.validate(ctx, r)
}

// onCreate limits a step to the creation of the object itself.
func onCreate(s step) admission.MutateFunc {
	return func(ctx context.Context, r *admission.Request) error {
		if r.Operation != admission.Create || r.Subresource != "" {
			return nil
		}
		return s(ctx, r)
	}
}

// writesItself reports whether a request creates or updates an object, and not a subresource.
func writesItself(r *admission.Request) bool {
	return r.Subresource == "" && (r.Operation == admission.Create || r.Operation == admission.Update)
}

func containersOf(pod object) []object {
	return slices.Concat(jsonx.Maps(pod, "spec", "initContainers"), jsonx.Maps(pod, "spec", "containers"))
}

func appendTo(parent object, name string, item any) {
	parent[name] = append(jsonx.List(parent, name), item)
}

func nameOf(o object) string { return jsonx.String(o, "metadata", "name") }
