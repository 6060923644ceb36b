package apps

import (
	"strconv"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// templatesKey is the annotation that counts the templates that a DaemonSet has had.
const templatesKey = "deprecated.daemonset.template.generation"

func daemonSet(specs podspec.Rules) kind.Kind {
	return declare.Kind(named("DaemonSet", "daemonsets", "ds"), kind.Version{
		Status: true,
		Columns: withTemplate([]kind.Column{
			table.Count("Desired", "status", "desiredNumberScheduled"), table.Count("Current", "status", "currentNumberScheduled"),
			table.Count("Ready", "status", "numberReady"), table.Count("Up-to-date", "status", "updatedNumberScheduled"),
			table.Count("Available", "status", "numberAvailable"), table.Labels("Node Selector", "spec", "template", "spec", "nodeSelector"),
		}, selectorColumn()),
	}, declare.Rules{
		Default: defaultDaemonSet,
		Gates:   gates(),
		Prepare: countTemplates,
		Validate: func(o, old rule.Value) {
			validateDaemonSet(specs.Since(old.At("spec", "template")), o.At("spec"))
			podspec.WarnOwner(o, old, "spec", "template")
		},
		ValidateUpdate: sameSelector,
		ValidateStatus: func(o, old rule.Value) {
			o.At("status").NonNegative("currentNumberScheduled", "numberMisscheduled", "desiredNumberScheduled", "numberReady",
				"observedGeneration", "updatedNumberScheduled", "numberAvailable", "numberUnavailable", "collisionCount")
			collisions(o.At("status"), old.At("status"))
		},
		Counts: declare.Spec(),
	})
}

func defaultDaemonSet(o kind.Object) {
	// It is there before fields are tracked, so that the writer owns it.
	declare.Fill(jsonx.Ensure(o, "metadata", "annotations"), templatesKey, "0")
	spec := defaultTemplate(o)
	declare.Fill(spec, "revisionHistoryLimit", 10)
	strategy := jsonx.Ensure(spec, "updateStrategy")
	declare.Fill(strategy, "type", "RollingUpdate")
	if strategy["type"] == "RollingUpdate" {
		declare.Fill(jsonx.Ensure(strategy, "rollingUpdate"), "maxUnavailable", 1)
		declare.Fill(jsonx.Ensure(strategy, "rollingUpdate"), "maxSurge", 0)
	}
}

func countTemplates(o, old kind.Object) {
	source := old
	if old == nil {
		source = o
	}
	n, _ := strconv.ParseInt(jsonx.String(source, "metadata", "annotations", templatesKey), 10, 64)
	if old != nil && !rule.Of(o).At("spec", "template").Equal(rule.Of(old).At("spec", "template")) {
		n++
	}
	jsonx.Set(o, strconv.FormatInt(max(n, 1), 10), "metadata", "annotations", templatesKey)
}

func validateDaemonSet(specs podspec.Rules, spec rule.Value) {
	selector, labels := spec.At("selector"), spec.At("template", "metadata", "labels")
	selector.LabelSelector()
	if compiled, err := selector.Selector(); err == nil && !compiled.Matches(labels.LabelSet()) {
		labels.Invalid("`selector` does not match template `labels`")
	}
	if selector.Set() && !selector.Given() {
		selector.Invalid("empty selector is invalid for daemonset")
	}
	specs.Replicated(spec.At("template"), "DaemonSet")
	spec.NonNegative("minReadySeconds", "revisionHistoryLimit")
	switch strategy := spec.At("updateStrategy"); strategy.At("type").Str() {
	case "OnDelete":
	case "RollingUpdate":
		unavailable, surge := strategy.At("rollingUpdate", "maxUnavailable"), strategy.At("rollingUpdate", "maxSurge")
		unavailable.Share()
		surge.Share()
		if unavailable.Amount() != 0 && surge.Amount() != 0 {
			surge.Invalid("may not be set when maxUnavailable is non-zero")
		} else if unavailable.Amount() == 0 && surge.Amount() == 0 {
			unavailable.Required("cannot be 0 when maxSurge is 0")
		}
	default:
		showStrategy(strategy, "MaxUnavailable=0 MaxSurge=0").Unsupported("RollingUpdate", "OnDelete")
	}
}
