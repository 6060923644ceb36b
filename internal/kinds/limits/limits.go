// Package limits declares the kinds that bound what a namespace may use or lose:
// LimitRange, ResourceQuota and PodDisruptionBudget.
package limits

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kinds returns the package's kinds.
func Kinds() []kind.Kind { return []kind.Kind{limitRange(), resourceQuota(), disruptionBudget()} }

func disruptionBudget() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "policy", Name: "PodDisruptionBudget", Plural: "poddisruptionbudgets", ShortNames: []string{"pdb"}, Namespaced: true,
		ValidateName: objectmeta.PathSegment, PlainFinalizers: true,
		Traits: traits.Traits{UpdateChecks: traits.NotAgain, StatusChecks: traits.NotAgain},
	}, kind.Version{
		Status: true,
		Columns: []kind.Column{
			table.Text("Min Available", "N/A", "spec", "minAvailable"), table.Text("Max Unavailable", "N/A", "spec", "maxUnavailable"),
			table.Count("Allowed Disruptions", "status", "disruptionsAllowed"), table.Age(),
		},
	}, declare.Rules{
		Validate: func(o, _ rule.Value) {
			spec := o.At("spec")
			if spec.Has("minAvailable") && spec.Has("maxUnavailable") {
				spec.As("MinAvailable Selector* MaxUnavailable UnhealthyPodEvictionPolicy").Invalid("minAvailable and maxUnavailable cannot be both set")
			}
			spec.At("minAvailable").Share()
			spec.At("maxUnavailable").Share()
			spec.At("selector").LabelSelector()
			spec.At("unhealthyPodEvictionPolicy").OneOf("AlwaysAllow", "IfHealthyBudget")
		},
		ValidateStatus: func(o, _ rule.Value) {
			o.At("status", "conditions").Conditions()
			o.At("status").NonNegative("disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods")
		},
	})
}
