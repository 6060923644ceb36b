package autoscaling

import (
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func validate(o, old rule.Value) {
	spec := o.At("spec")
	low, high := spec.At("minReplicas"), spec.At("maxReplicas").Number()
	if spec.Since(37) || old.At("spec", "minReplicas").V == int64(0) {
		low.NonNegative()
	} else {
		low.AtLeast(1, "must be greater than or equal to 1")
	}
	if spec.Until(34) {
		high.AtLeast(1, "must be greater than 0")
	} else if high.Need() {
		high.AtLeast(1, "must be greater than or equal to 1")
	}
	high.AtLeast(low.Int(), "must be greater than or equal to `minReplicas`")
	target := spec.At("scaleTargetRef")
	reference(target)
	if version := target.At("apiVersion").Text(); !target.Equal(old.At("spec", "scaleTargetRef")) && apiVersion(version) &&
		strings.IndexByte(version.Str(), '/') <= 0 && !target.At("kind").Is("ReplicationController") {
		version.Invalid("apiVersion must specify API group")
	}
	wakes := false // whether a metric can be read while there are no pods
	for metric := range spec.At("metrics").Items() {
		validateMetric(metric)
		wakes = wakes || metric.At("type").Is("Object", "External")
	}
	if low.Int() == 0 && !wakes {
		spec.At("metrics").Forbidden("must specify at least one Object or External metric to support scaling to zero replicas")
	}
	for _, key := range spec.At("behavior").Present("scaleUp", "scaleDown") {
		validateScaling(spec.At("behavior", key))
	}
}

func validateStatus(o, _ rule.Value) {
	o.At("status").NonNegative("currentReplicas", "desiredReplicas")
	for c := range o.At("status", "conditions").Items() {
		c.NonNegative("observedGeneration")
	}
}

func reference(ref rule.Value) {
	ref.At("kind").Must(rule.PathSegment)
	ref.At("name").Must(rule.PathSegment)
}

func apiVersion(version rule.Value) bool {
	if strings.Count(version.Str(), "/") > 1 {
		version.Invalid("unexpected GroupVersion string: " + version.Str())
		return false
	}
	return true
}

func validateMetric(metric rule.Value) {
	metricType, keys := metric.At("type").Text(), metric.Present("object", "external", "pods", "resource", "containerResource")
	metricType.NeedFor("must specify a metric source type")
	if len(keys) > 0 {
		validateSource(keys[0], metric.At(keys[0]))
	}
	types := []string{"ContainerResource", "External", "Object", "Pods", "Resource"}
	wanted := sourceKey(metric)
	if metricType.Is(types...) {
		metric.At(wanted).Exists("must populate information for the given metric source")
	} else {
		metric.Repeat(1, func() { metricType.Unsupported(types...) })
	}
	for _, key := range keys {
		if len(keys) > 1 && key != wanted {
			metric.At(key).Forbidden("must populate the given metric source only")
		}
	}
}

func validateSource(key string, source rule.Value) {
	target := source.At("target")
	validateTarget(target)
	if key == "resource" || key == "containerResource" {
		validateResource(key, source)
		return
	}
	if name := source.At("metric", "name"); name.NeedFor("must specify a metric name") {
		name.Match(rule.PathSegment)
	}
	values := len(target.Present("value", "averageValue"))
	switch {
	case key == "pods":
		target.At("averageValue").Exists("must specify a positive target averageValue")
	case key == "object":
		reference(source.At("describedObject"))
		apiVersion(source.At("describedObject", "apiVersion"))
		if values == 0 {
			target.At("averageValue").Required("must set either a target value or averageValue")
		}
	case values == 0:
		target.At("averageValue").Required("must set either a target value for metric or a per-pod target")
	case values == 2:
		target.At("value").Forbidden("may not set both a target value for metric and a per-pod target")
	}
}

func validateResource(key string, source rule.Value) {
	name, target := source.At("name"), source.At("target")
	if name.NeedFor("must specify a resource name") && key == "containerResource" {
		name.ContainerResourceName(name.Str())
	}
	if container := source.At("container"); key == "containerResource" && container.NeedFor("must specify a container") {
		container.Match(rule.Label)
	}
	switch len(target.Present("averageUtilization", "averageValue")) {
	case 0:
		target.At("averageUtilization").Required("must set either a target raw value or a target utilization")
	case 2:
		target.At("averageValue").Forbidden("may not set both a target raw value and a target utilization")
	}
}

func validateTarget(target rule.Value) {
	targetType := target.At("type").Text()
	targetType.NeedFor("must specify a metric target type")
	if !targetType.Is("Utilization", "Value", "AverageValue") {
		targetType.Invalid("must be either Utilization, Value, or AverageValue")
	}
	for _, key := range target.Present("value", "averageValue") {
		if value := target.At(key); value.Quantity().Sign() <= 0 {
			value.Invalid("must be positive")
		}
	}
	target.At("averageUtilization").AtLeast(1, "must be greater than 0")
}

func validateScaling(rules rule.Value) {
	atMost := func(v rule.Value, limit int64) {
		if v.Int() > limit {
			v.Invalidf("must be less than or equal to %d", limit)
		}
	}
	window := rules.At("stabilizationWindowSeconds")
	window.AtLeast(0, "must be greater than or equal to zero")
	atMost(window, 3600)
	rules.At("tolerance").NonNegativeQuantity()
	rules.At("selectPolicy").OneOf("Disabled", "Max", "Min")
	rules.At("policies").NeedFor("must specify at least one Policy")
	for policy := range rules.At("policies").Items() {
		policy.At("type").OneOf("Percent", "Pods")
		policy.At("value").AtLeast(1, "must be greater than zero")
		policy.At("periodSeconds").AtLeast(1, "must be greater than zero")
		atMost(policy.At("periodSeconds"), 1800)
	}
}
