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
	"github.com/coracle-k8s/coracle/internal/object/rule"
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

// Patience is how many seconds a pod stays on a node that is not ready or unreachable, unless it says otherwise. Nil means 300.
type Patience struct{ NotReady, Unreachable *int64 }

func (p Patience) tolerate(_ context.Context, r *admit.Request) error {
	if !writesItself(r) {
		return nil
	}
	spec := jsonx.Ensure(r.Object, "spec")
	seconds := map[string]*int64{notReady: p.NotReady, unreachable: p.Unreachable}
	for _, key := range []string{notReady, unreachable} {
		if !slices.ContainsFunc(jsonx.Maps(spec, "tolerations"), func(t object) bool {
			return (t["key"] == key || t["key"] == nil) && (t["effect"] == "NoExecute" || t["effect"] == nil)
		}) {
			appendTo(spec, "tolerations", object{"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": *cmp.Or(seconds[key], new(int64(300)))})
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
	spec["priority"], spec["preemptionPolicy"] = value, policy
	if class != nil {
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
	if err := checkName(name); err != nil {
		return nil, failure(err)
	}
	class, err := r.Client.Get(ctx, admission.Ref{Group: "node.k8s.io", Resource: "runtimeclasses", Name: name})
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("pod rejected: RuntimeClass %q not found", name)
	}
	return class, err
}

var (
	errOverhead   = errors.New("pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead")
	errNoOverhead = errors.New("pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead")
)

// sameOverhead compares two lists of resources by amount.
func sameOverhead(a, b any) bool {
	return rule.Of(object{"overhead": a}).Equal(rule.Of(object{"overhead": b}))
}

func useRuntimeClass(ctx context.Context, r *admit.Request) error {
	class, err := runtimeClassOf(ctx, r)
	if own := jsonx.Map(r.Object, "spec", "overhead"); err == nil && own != nil && len(own) == 0 && class["overhead"] == nil {
		return errNoOverhead // it is dropped before checkOverhead could see it
	}
	if class == nil {
		return err
	}
	spec := jsonx.Ensure(r.Object, "spec")
	if overhead := jsonx.Get(class, "overhead", "podFixed"); overhead != nil {
		if len(jsonx.Map(spec, "overhead")) > 0 && !sameOverhead(spec["overhead"], overhead) {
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
	if all := slices.Concat(jsonx.Maps(spec, "tolerations"), jsonx.Maps(class, "scheduling", "tolerations")); class["scheduling"] != nil && len(all) > 0 {
		spec["tolerations"] = broadest(all)
	}
	return nil
}

// broadest leaves out each toleration that another covers. Of equal ones the first stays.
func broadest(tolerations []object) (kept []any) {
	const maxCompared = 256 // the time grows with the square
	rivals := tolerations[:min(len(tolerations), maxCompared)]
	for i, t := range tolerations {
		needless := false
		for j, other := range rivals {
			if jsonx.Equal(other, t) {
				needless = needless || j < i
			} else {
				needless = needless || covers(other, t) && (j > i || !covers(t, other))
			}
		}
		if !needless {
			kept = append(kept, t)
		}
	}
	return kept
}

// covers reports whether one toleration tolerates every taint that another does, for as long.
func covers(wide, narrow object) bool {
	exists := wide["operator"] == "Exists"
	seconds, limited := jsonx.Int(wide, "tolerationSeconds")
	wanted, ends := jsonx.Int(narrow, "tolerationSeconds")
	return (wide["key"] == narrow["key"] || wide["key"] == nil && exists) &&
		(wide["effect"] == narrow["effect"] || wide["effect"] == nil) &&
		(wide["effect"] != "NoExecute" || !limited || ends && wanted <= seconds) &&
		(exists || narrow["operator"] == "Equal" && wide["value"] == narrow["value"])
}

func checkOverhead(ctx context.Context, r *admit.Request) error {
	class, err := runtimeClassOf(ctx, r)
	switch own := jsonx.Get(r.Object, "spec", "overhead"); {
	case err != nil:
		return err
	case class["overhead"] == nil && own != nil:
		return errNoOverhead
	case !sameOverhead(own, jsonx.Get(class, "overhead", "podFixed")):
		return errOverhead
	}
	return nil
}
