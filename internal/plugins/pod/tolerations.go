package pod

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/usage"
)

// TolerateExtendedResources returns the plugin that lets a pod onto the nodes that are tainted for the resources that it requests.
func TolerateExtendedResources() admit.Plugin {
	tolerate := func(_ context.Context, r *admit.Request) error {
		missing := map[string]bool{}
		for _, c := range containersOf(r.Object) {
			for name := range jsonx.Map(c, "resources", "requests") {
				if rule.Extended(name) {
					missing[name] = true
				}
			}
		}
		had := maps.Clone(missing)
		for _, t := range jsonx.Maps(r.Object, "spec", "tolerations") {
			if key := jsonx.String(t, "key"); had[key] && t["operator"] == "Exists" && t["effect"] == "NoSchedule" && t["value"] == nil {
				delete(t, "tolerationSeconds")
				delete(missing, key)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(missing)) {
			appendTo(jsonx.Ensure(r.Object, "spec"), "tolerations", noSchedule(name))
		}
		return nil
	}
	return admit.Plugin{Name: "ExtendedResourceToleration", Resources: []string{"pods"}, Mutate: onWrite(tolerate)}
}

func noSchedule(key string) object {
	return object{"key": key, "operator": "Exists", "effect": "NoSchedule"}
}

// Tolerations has the fields of plugins.Tolerations, which describes them.
type Tolerations struct{ Default, Allowed []corev1.Toleration }

// Plugin returns PodTolerationRestriction.
func (t Tolerations) Plugin() admit.Plugin {
	return admit.Plugin{Name: "PodTolerationRestriction", Resources: []string{"pods"}, Mutate: onWrite(t.add), Validate: onWrite(t.check)}
}

func (t Tolerations) add(ctx context.Context, r *admit.Request) (err error) {
	var more []object
	if r.Operation == admission.Create {
		if more, _, err = tolerationsOf(ctx, r, "scheduler.alpha.kubernetes.io/defaultTolerations", t.Default); err != nil {
			return err
		}
	}
	spec := jsonx.Ensure(r.Object, "spec")
	if usage.QOSClass(rule.Of(spec)) != "BestEffort" {
		more = append(more, noSchedule("node.kubernetes.io/memory-pressure"))
	}
	if len(more) > 0 {
		spec["tolerations"] = broadest(append(jsonx.Maps(spec, "tolerations"), more...))
	}
	return t.check(ctx, r)
}

func (t Tolerations) check(ctx context.Context, r *admit.Request) error {
	own := jsonx.Maps(r.Object, "spec", "tolerations")
	if len(own) == 0 {
		return nil
	}
	allowed, scope, err := tolerationsOf(ctx, r, "scheduler.alpha.kubernetes.io/tolerationsWhitelist", t.Allowed)
	if len(allowed) == 0 {
		return err
	}
	for _, narrow := range own {
		if !slices.ContainsFunc(allowed, func(wide object) bool { return covers(wide, narrow) || jsonx.Equal(wide, narrow) }) {
			return failure(fmt.Errorf("pod tolerations (possibly merged with namespace default tolerations) conflict with its %s whitelist", scope))
		}
		if err := ctx.Err(); err != nil { // both lists may be long
			return err
		}
	}
	return nil
}

// tolerationsOf returns those in an annotation of the request's namespace or, if it has none, the cluster's. Scope says which.
func tolerationsOf(ctx context.Context, r *admit.Request, annotation string, cluster []corev1.Toleration) (list []object, scope string, err error) {
	annotations, err := namespaceAnnotations(ctx, r)
	if err != nil {
		return nil, "", err
	}
	text, annotated := annotations[annotation].(string)
	if !annotated {
		return TolerationValues(cluster), "cluster", nil
	}
	var own []corev1.Toleration
	if err := json.Unmarshal([]byte(text), &own); err != nil && text != "" {
		return nil, "", failure(err)
	}
	return TolerationValues(own), "namespace", nil
}

// TolerationValues returns tolerations as JSON values.
func TolerationValues(tolerations []corev1.Toleration) (list []object) {
	for _, t := range tolerations {
		value := object{"key": t.Key, "operator": string(t.Operator), "value": t.Value, "effect": string(t.Effect)}
		maps.DeleteFunc(value, func(_ string, field any) bool { return field == "" })
		if t.TolerationSeconds != nil {
			value["tolerationSeconds"] = *t.TolerationSeconds
		}
		list = append(list, value)
	}
	return list
}
