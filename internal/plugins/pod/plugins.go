// Package pod holds the admission plugins about workloads.
package pod

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/plugins/podsecurity"
)

type object = map[string]any

// Part brings the plugins that come with the kinds.
func Part(env *part.Env, patience Patience) part.Part {
	pods, claims := []string{"pods"}, []string{"persistentvolumeclaims"}
	return part.Part{Plugins: []admit.Plugin{
		{Name: "LimitRanger", Resources: slices.Concat(pods, claims), Mutate: limitDefaults, Validate: checkLimits},
		{Name: "ServiceAccount", Resources: pods, Mutate: onCreate(accounts{env.Source}.use), Validate: checkAccountUse},
		{Name: "TaintNodesByCondition", Resources: []string{"nodes"}, Mutate: onCreate(taintNotReady)},
		{Name: "AlwaysPullImages", Off: true, Resources: pods, Mutate: alwaysPull, Validate: checkAlwaysPull},
		{Name: "PodSecurity", Resources: podsecurity.Resources(), Validate: podsecurity.Step(env.Release)},
		{Name: "Priority", Resources: []string{"pods", "priorityclasses.scheduling.k8s.io"}, Mutate: setPriority, Validate: checkDefaultPriority},
		{Name: "DefaultTolerationSeconds", Resources: pods, Mutate: patience.tolerate},
		{Name: "DefaultStorageClass", Resources: claims, Mutate: onCreate(defaultStorageClass)},
		{
			Name: "StorageObjectInUseProtection", Mutate: onCreate(protectStorage),
			Resources: []string{"persistentvolumeclaims", "persistentvolumes", "volumeattributesclasses.storage.k8s.io"},
		},
		{Name: "PersistentVolumeClaimResize", Resources: claims, Validate: checkResize},
		{Name: "RuntimeClass", Resources: pods, Mutate: onCreate(useRuntimeClass), Validate: onCreate(checkOverhead)},
		{Name: "DefaultIngressClass", Resources: []string{"ingresses.networking.k8s.io"}, Mutate: onCreate(defaultIngressClass)},
		{Name: "PodTopologyLabels", Resources: pods, Mutate: copyTopology},
		{Name: "NodeDeclaredFeatureValidator", Resources: pods, Validate: onResize(checkDeclaredFeatures)},
		{Name: "PodResizeValidator", Resources: pods, Validate: onResize(checkNodeFits)},
	}}
}

// list is the Client's List, for a kind that the server may lack. It then has no objects.
func list(ctx context.Context, r *admit.Request, ref admission.Ref) ([]object, error) {
	objects, err := r.Client.List(ctx, ref)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return objects, err
}

// checkName refuses a name that no URL can hold, in the words of the reference's client.
func checkName(name string) error {
	if name == "" {
		return errors.New("resource name may not be empty")
	}
	if problems := rule.PathSegment(name); len(problems) > 0 {
		return fmt.Errorf("invalid resource name %q: %v", name, problems)
	}
	return nil
}

// onCreate limits a step to the creation of the object itself.
func onCreate(s admit.Step) admit.Step {
	return func(ctx context.Context, r *admit.Request) error {
		if r.Operation != admission.Create || r.Subresource != "" {
			return nil
		}
		return s(ctx, r)
	}
}

// onWrite limits a step to the creation and the update of the object itself.
func onWrite(s admit.Step) admit.Step {
	return func(ctx context.Context, r *admit.Request) error {
		if !writesItself(r) {
			return nil
		}
		return s(ctx, r)
	}
}

// writesItself reports whether a request creates or updates an object, and not a subresource.
func writesItself(r *admit.Request) bool {
	return r.Subresource == "" && (r.Operation == admission.Create || r.Operation == admission.Update)
}

func containersOf(pod object) []object {
	return slices.Concat(jsonx.Maps(pod, "spec", "initContainers"), jsonx.Maps(pod, "spec", "containers"))
}

func appendTo(parent object, name string, item any) {
	parent[name] = append(jsonx.List(parent, name), item)
}

func nameOf(o object) string { return jsonx.String(o, "metadata", "name") }
