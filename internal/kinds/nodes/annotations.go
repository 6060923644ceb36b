package nodes

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// validateAnnotations checks the two old annotations whose values are JSON for the scheduler.
func validateAnnotations(annotations rule.Value) {
	if text := annotations.At(corev1.TaintsAnnotationKey); text.Given() {
		var taints []corev1.Taint
		if err := json.Unmarshal([]byte(text.Str()), &taints); err != nil {
			annotations.With(corev1.TaintsAnnotationKey).Invalid(strings.Replace(err.Error(), "v1.Taint", "core.Taint", 1))
			taints = nil
		}
		var list []any
		for _, t := range taints {
			list = append(list, kind.Object{"key": t.Key, "value": t.Value, "effect": string(t.Effect)})
		}
		validateTaints(text.With(list))
	}
	if text := annotations.At(corev1.PreferAvoidPodsAnnotationKey); text.Given() {
		var avoided corev1.AvoidPods
		if err := json.Unmarshal([]byte(text.Str()), &avoided); err != nil {
			annotations.At("AvoidPods").With(corev1.PreferAvoidPodsAnnotationKey).Invalid(err.Error())
			return
		}
		for i, entry := range avoided.PreferAvoidPods {
			signature := text.Item(i).At("PodSignature")
			if owner := entry.PodSignature.PodController; owner == nil {
				signature.Required("")
			} else if owner.Controller == nil || !*owner.Controller {
				signature.At("PodController", "Controller").With(false).Invalid("must point to a controller")
			}
		}
	}
}
