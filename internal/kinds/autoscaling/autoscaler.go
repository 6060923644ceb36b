// Package autoscaling declares HorizontalPodAutoscaler, which is stored at v2 and also served at v1.
package autoscaling

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kinds returns the package's kinds.
func Kinds() []kind.Kind {
	columns := []kind.Column{
		table.Of("Reference", func(o rule.Value) string {
			return fmt.Sprintf("%s/%s", o.At("spec", "scaleTargetRef", "kind"), o.At("spec", "scaleTargetRef", "name"))
		}),
		table.Of("Targets", func(o rule.Value) string { return targets(rule.Of(atV2(release.Default(), o.Map()))) }),
		table.Text("MinPods", table.Unset, "spec", "minReplicas"), table.As("string", table.Count("MaxPods", "spec", "maxReplicas")),
		table.As("string", table.Count("Replicas", "status", "currentReplicas")), table.Age(),
	}
	rules := declare.Rules{Validate: validate, ValidateStatus: validateStatus}
	return []kind.Kind{declare.Kind(kind.Kind{
		Group: "autoscaling", Name: "HorizontalPodAutoscaler", Plural: "horizontalpodautoscalers", ShortNames: []string{"hpa"},
		Categories: []string{"all"}, Namespaced: true, UnconditionalUpdate: true, NoGeneration: true,
		Versions: []kind.Version{{Name: "v2", Status: true, Columns: columns}, {Name: "v1", Status: true, Columns: columns}},
		Traits:   traits.Traits{EmptyCountsIn: "spec"},
		Adjust: func(k *kind.Kind, r release.Release) {
			k.Convert = func(_ context.Context, c *kind.Conversion) error { return convert(r, c) }
		},
		Prepare: prepare,
		Validate: func(_ context.Context, r *kind.Request) field.ErrorList {
			return rules.Check(&kind.Request{Object: atV2(r.Release, r.Object), OldObject: atV2(r.Release, r.OldObject), Subresource: r.Subresource, Release: r.Release})
		},
	}, kind.Version{}, declare.Rules{Default: defaultAutoscaler})}
}

func prepare(_ context.Context, r *kind.Request) error {
	declare.Gates{declare.OnSince(35, "spec.behavior.scaleUp|scaleDown.tolerance")}.Drop(r)
	if isV1(r.Object) { // some annotations are parts of the spec, and some of the status
		kept := []string{currentKey, conditionsKey}
		if r.Subresource == "status" {
			kept = []string{metricsKey, behaviorKey}
		}
		declare.Keep(jsonx.Ensure(r.Object, "metadata", "annotations"), jsonx.Map(r.OldObject, "metadata", "annotations"), kept...)
	}
	if r.Release.Since(37) && r.Subresource != "status" {
		object := atV2(r.Release, r.Object)
		declare.Generation(object, atV2(r.Release, r.OldObject), declare.Spec()...)
		declare.Keep(jsonx.Map(r.Object, "metadata"), jsonx.Map(object, "metadata"), "generation")
	}
	return nil
}

func isV1(o kind.Object) bool { return o["apiVersion"] == "autoscaling/v1" }

// atV2 returns an object at v2, without changing it. A behavior that v1 carries gets no defaults before it is stored.
func atV2(r release.Release, o kind.Object) kind.Object {
	if isV1(o) {
		o = jsonx.CloneObject(o)
		toV2(r, o)
	}
	return o
}

func cpuMetric(utilization int64) kind.Object {
	return kind.Object{"type": "Resource", "resource": kind.Object{
		"name": "cpu", "target": kind.Object{"type": "Utilization", "averageUtilization": utilization},
	}}
}

func defaultAutoscaler(o kind.Object) {
	spec := jsonx.Ensure(o, "spec")
	declare.Fill(spec, "minReplicas", 1)
	if !isV1(o) {
		dropAnnotations(jsonx.Map(o, "metadata", "annotations"))
		defaultMetrics(spec)
		defaultBehavior(spec)
	}
}

func defaultMetrics(spec kind.Object) {
	if len(jsonx.List(spec, "metrics")) == 0 {
		spec["metrics"] = []any{cpuMetric(80)}
	}
}

// defaultBehavior leaves an empty list of policies as it is, for validation to refuse.
func defaultBehavior(spec kind.Object) {
	behavior := jsonx.Map(spec, "behavior")
	if behavior == nil {
		return
	}
	policy := func(policyType string, value int64) any {
		return kind.Object{"type": policyType, "value": value, "periodSeconds": int64(15)}
	}
	for key, policies := range map[string][]any{"scaleUp": {policy("Pods", 4), policy("Percent", 100)}, "scaleDown": {policy("Percent", 100)}} {
		rules := jsonx.Ensure(behavior, key)
		declare.Fill(rules, "selectPolicy", "Max")
		if rules["policies"] == nil {
			rules["policies"] = policies
		}
	}
	declare.Fill(jsonx.Map(behavior, "scaleUp"), "stabilizationWindowSeconds", 0)
}

// sourceKey returns the key under which a metric of some type has its source.
func sourceKey(metric rule.Value) string { return lowerFirst(metric.At("type").Str()) }

func lowerFirst(s string) string {
	n := min(1, len(s))
	return strings.ToLower(s[:n]) + s[n:]
}

func targets(o rule.Value) string {
	const most = 2
	var shown []string
	metrics := o.At("spec", "metrics")
	for i := range min(metrics.Len(), most) {
		key := sourceKey(metrics.Item(i))
		shown = append(shown, progress(key, metrics.Item(i).At(key), o.At("status", "currentMetrics").Item(i).At(key, "current")))
	}
	if metrics.Len() > most {
		return fmt.Sprintf("%s + %d more...", strings.Join(shown, ", "), metrics.Len()-most)
	}
	return cmp.Or(strings.Join(shown, ", "), table.None)
}

// progress shows a metric's present value beside its target.
func progress(key string, source, current rule.Value) string {
	target := source.At("target")
	pair := func(measure, unit string) string {
		now := table.Unknown
		if current.Has(measure) {
			now = current.At(measure).String() + unit
		}
		return now + "/" + target.At(measure).String() + unit
	}
	switch average := target.Has("averageValue"); {
	case key == "pods":
		return pair("averageValue", "")
	case source.Has("name") && average:
		return source.At("name").Str() + ": " + pair("averageValue", "")
	case source.Has("name"):
		return source.At("name").Str() + ": " + pair("averageUtilization", "%")
	case average:
		return pair("averageValue", "") + " (avg)"
	}
	return pair("value", "")
}
