package pod

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
)

const (
	notReady    = "node.kubernetes.io/not-ready"
	unreachable = "node.kubernetes.io/unreachable"
)

func taintNotReady(_ context.Context, r *admit.Request) error {
	spec := jsonx.Ensure(r.Object, "spec")
	if !slices.ContainsFunc(jsonx.Maps(spec, "taints"), func(t object) bool { return t["key"] == notReady && t["effect"] == "NoSchedule" }) {
		appendTo(spec, "taints", object{"key": notReady, "effect": "NoSchedule"})
	}
	return nil
}

// tolerateBriefly lets a pod stay five minutes on a node that has gone quiet, unless it says otherwise.
func tolerateBriefly(_ context.Context, r *admit.Request) error {
	if !writesItself(r) {
		return nil
	}
	spec := jsonx.Ensure(r.Object, "spec")
	for _, key := range []string{notReady, unreachable} {
		if !slices.ContainsFunc(jsonx.Maps(spec, "tolerations"), func(t object) bool {
			return (t["key"] == key || t["key"] == nil) && (t["effect"] == "NoExecute" || t["effect"] == nil)
		}) {
			appendTo(spec, "tolerations", object{"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": int64(300)})
		}
	}
	return nil
}

func priorityClass(name string) admission.Ref {
	return admission.Ref{Group: "scheduling.k8s.io", Resource: "priorityclasses", Name: name}
}

// defaultPriorityClass returns nil if there is none, and the lowest if a race has left several.
func defaultPriorityClass(ctx context.Context, r *admit.Request) (lowest object, err error) {
	classes, err := list(ctx, r, priorityClass(""))
	for _, class := range classes {
		if jsonx.Bool(class, "globalDefault") && (lowest == nil || valueOf(class) < valueOf(lowest)) {
			lowest = class
		}
	}
	return lowest, err
}

func valueOf(class object) int64 {
	value, _ := jsonx.Int(class, "value")
	return value
}

func setPriority(ctx context.Context, r *admit.Request) (err error) {
	if r.Resource.Resource != "pods" || !writesItself(r) {
		return nil
	}
	spec := jsonx.Ensure(r.Object, "spec")
	if r.Operation == admission.Update {
		for _, name := range []string{"priority", "preemptionPolicy"} {
			if old := jsonx.Get(r.OldObject, "spec", name); spec[name] == nil && old != nil {
				spec[name] = old
			}
		}
		return nil
	}
	var class object
	if name := jsonx.String(spec, "priorityClassName"); name == "" {
		class, err = defaultPriorityClass(ctx, r)
	} else if class, err = r.Client.Get(ctx, priorityClass(name)); apierrors.IsNotFound(err) {
		return fmt.Errorf("no PriorityClass with name %v was found", name)
	}
	if err != nil {
		return err
	}
	value, policy := valueOf(class), cmp.Or(jsonx.String(class, "preemptionPolicy"), "PreemptLowerPriority")
	if own, ok := jsonx.Int(spec, "priority"); ok && own != value {
		return fmt.Errorf("the integer value of priority (%d) must not be provided in pod spec; priority admission controller computed %d from the given PriorityClass name", own, value)
	}
	if own, ok := spec["preemptionPolicy"]; ok && own != policy {
		return fmt.Errorf("the string value of PreemptionPolicy (%s) must not be provided in pod spec; priority admission controller computed %s from the given PriorityClass name", own, policy)
	}
	if spec["priority"], spec["preemptionPolicy"] = value, policy; class != nil {
		spec["priorityClassName"] = nameOf(class)
	}
	return nil
}

func checkDefaultPriority(ctx context.Context, r *admit.Request) error {
	if r.Resource.Resource == "pods" || !jsonx.Bool(r.Object, "globalDefault") {
		return nil
	}
	class, err := defaultPriorityClass(ctx, r)
	if class != nil && (r.Operation == admission.Create || nameOf(class) != r.Name) {
		return fmt.Errorf("PriorityClass %v is already marked as default. Only one default can exist", nameOf(class))
	}
	return err
}

// runtimeClassOf returns nil for a pod that names none.
func runtimeClassOf(ctx context.Context, r *admit.Request) (object, error) {
	name, ok := jsonx.Get(r.Object, "spec", "runtimeClassName").(string)
	if !ok {
		return nil, nil
	}
	class, err := r.Client.Get(ctx, admission.Ref{Group: "node.k8s.io", Resource: "runtimeclasses", Name: name})
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("pod rejected: RuntimeClass %q not found", name)
	}
	return class, err
}

var errOverhead = errors.New("pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead")

func useRuntimeClass(ctx context.Context, r *admit.Request) error {
	class, err := runtimeClassOf(ctx, r)
	if class == nil {
		return err
	}
	spec := jsonx.Ensure(r.Object, "spec")
	if overhead := jsonx.Get(class, "overhead", "podFixed"); overhead != nil {
		if spec["overhead"] != nil && !jsonx.Equal(spec["overhead"], overhead) {
			return errOverhead
		}
		spec["overhead"] = overhead
	}
	for key, value := range jsonx.Map(class, "scheduling", "nodeSelector") {
		if own := jsonx.Get(spec, "nodeSelector", key); own != nil && own != value {
			return fmt.Errorf("conflict: runtimeClass.scheduling.nodeSelector[%s] = %s; pod.spec.nodeSelector[%s] = %s", key, value, key, own)
		}
		jsonx.Set(spec, value, "nodeSelector", key)
	}
	for _, toleration := range jsonx.List(class, "scheduling", "tolerations") {
		if !slices.ContainsFunc(jsonx.List(spec, "tolerations"), func(own any) bool { return jsonx.Equal(own, toleration) }) {
			appendTo(spec, "tolerations", toleration)
		}
	}
	return nil
}

func checkOverhead(ctx context.Context, r *admit.Request) error {
	class, err := runtimeClassOf(ctx, r)
	switch own := jsonx.Get(r.Object, "spec", "overhead"); {
	case err != nil:
		return err
	case class["overhead"] == nil && own != nil:
		return errors.New("pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead")
	case !jsonx.Equal(own, jsonx.Get(class, "overhead", "podFixed")):
		return errOverhead
	}
	return nil
}
