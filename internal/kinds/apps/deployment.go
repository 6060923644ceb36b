package apps

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func deployment(specs podspec.Rules) kind.Kind {
	k := named("Deployment", "deployments", "deploy")
	k.Traits.Unowned = map[string][]string{"status": {"spec", "metadata.labels"}}
	return declare.Kind(k, kind.Version{
		Status: true, Scale: declare.Replicas(),
		Columns: withTemplate([]kind.Column{
			readyColumn(),
			table.As("string", table.Count("Up-to-date", "status", "updatedReplicas")),
			table.As("string", table.Count("Available", "status", "availableReplicas")),
		}, selectorColumn()),
	}, declare.Rules{
		Default: defaultDeployment,
		Gates:   gates(countsTerminating()),
		Counts:  [][]string{{"spec"}, {"metadata", "annotations"}}, // its ReplicaSets get its annotations
		Validate: func(o, old rule.Value) {
			validateDeployment(specs.Since(old.At("spec", "template")), o.At("spec"))
			podspec.WarnName(o, old, "Pod names and hostnames")
			podspec.WarnOwner(o, old, "spec", "template")
		},
		ValidateUpdate: sameSelector,
		ValidateStatus: func(o, old rule.Value) {
			counts(o.At("status"), old.At("status"), "readyReplicas", "updatedReplicas", "readyReplicas", "availableReplicas")
			o.At("status").NonNegative("unavailableReplicas")
		},
		StatusKeeps: []string{"labels"},
	})
}

func defaultDeployment(o kind.Object) {
	spec := defaultTemplate(o)
	declare.Fill(spec, "replicas", 1)
	declare.Fill(spec, "revisionHistoryLimit", 10)
	declare.Fill(spec, "progressDeadlineSeconds", 600)
	strategy := jsonx.Ensure(spec, "strategy")
	declare.Fill(strategy, "type", "RollingUpdate")
	if strategy["type"] == "RollingUpdate" {
		declare.Fill(jsonx.Ensure(strategy, "rollingUpdate"), "maxUnavailable", "25%")
		declare.Fill(jsonx.Ensure(strategy, "rollingUpdate"), "maxSurge", "25%")
	}
}

func validateDeployment(specs podspec.Rules, spec rule.Value) {
	replicas(specs, spec)
	spec.NonNegative("revisionHistoryLimit", "progressDeadlineSeconds")
	spec.At("progressDeadlineSeconds").AtLeast(spec.At("minReadySeconds").Int()+1, "must be greater than minReadySeconds")
	strategy := spec.At("strategy")
	rolling := strategy.At("rollingUpdate")
	switch strategy.At("type").Str() {
	case "Recreate":
		rolling.Absent("may not be specified when strategy `type` is 'Recreate'")
	case "RollingUpdate":
		unavailable, surge := rolling.At("maxUnavailable"), rolling.At("maxSurge")
		unavailable.Share()
		surge.CountOrPercent()
		if unavailable.Amount() == 0 && surge.Amount() == 0 {
			unavailable.Invalid("may not be 0 when `maxSurge` is 0")
		}
	default:
		showStrategy(strategy, "MaxUnavailable=0 MaxSurge=0").Unsupported("Recreate", "RollingUpdate")
	}
}
