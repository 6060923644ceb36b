package autoscaling

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// v1 has fields for the use of CPU alone. It carries the rest as JSON in
// these annotations, so that a client of v1 does not lose what it cannot see.
const (
	metricsKey    = "autoscaling.alpha.kubernetes.io/metrics"
	currentKey    = "autoscaling.alpha.kubernetes.io/current-metrics"
	conditionsKey = "autoscaling.alpha.kubernetes.io/conditions"
	behaviorKey   = "autoscaling.alpha.kubernetes.io/behavior"

	upToleranceKey   = "autoscaling.alpha.kubernetes.io/scale-up-tolerance"
	downToleranceKey = "autoscaling.alpha.kubernetes.io/scale-down-tolerance"
)

func convert(r release.Release, c *kind.Conversion) error {
	for _, o := range c.Objects {
		if isV1(o) {
			toV2(r, o)
			defaultBehavior(jsonx.Map(o, "spec"))
		} else {
			toV1(o)
		}
		if _, err := codec.Of(c.To, "HorizontalPodAutoscaler").Normalize(o); err != nil {
			return err
		}
	}
	return nil
}

// A move pairs a field of a metric's source at v1 with its path at v2.
type move struct{ v1, v2 string }

// moves lists the fields of a type of source, in a spec or a status, in the order in which v1 writes them.
func moves(key string, status bool) []move {
	at, prefix := "target.", "target"
	if status {
		at, prefix = "current.", "current"
	}
	name, selector := move{"metricName", "metric.name"}, move{"selector", "metric.selector"}
	value, average := move{prefix + "Value", at + "value"}, move{prefix + "AverageValue", at + "averageValue"}
	switch key {
	case "object":
		return []move{{"target", "describedObject"}, name, value, selector, {"averageValue", at + "averageValue"}}
	case "pods":
		return []move{name, average, selector}
	case "external":
		return []move{name, {"metricSelector", "metric.selector"}, value, average}
	}
	return []move{{"name", "name"}, {prefix + "AverageUtilization", at + "averageUtilization"}, average, {"container", "container"}}
}

func sourceKeys() []string {
	return []string{"object", "pods", "resource", "containerResource", "external"}
}

func toV1(o kind.Object) {
	spec, status := jsonx.Ensure(o, "spec"), jsonx.Ensure(o, "status")
	annotations := jsonx.Ensure(o, "metadata", "annotations")
	dropAnnotations(annotations)
	var others []string
	for metric := range rule.Of(spec).At("metrics").Items() {
		if use := metric.At("resource", "target", "averageUtilization"); !isCPU(metric) || !use.Set() {
			others = append(others, writeMetric(metric, false))
		} else if spec["targetCPUUtilizationPercentage"] == nil {
			spec["targetCPUUtilizationPercentage"] = use.V
		}
	}
	annotate(annotations, metricsKey, others)
	var current, conditions []string
	for metric := range rule.Of(status).At("currentMetrics").Items() {
		current = append(current, writeMetric(metric, true))
		if use := metric.At("resource", "current", "averageUtilization"); isCPU(metric) && use.Set() {
			status["currentCPUUtilizationPercentage"] = use.V
		}
	}
	annotate(annotations, currentKey, current)
	for c := range rule.Of(status).At("conditions").Items() {
		conditions = append(conditions, writeCondition(c))
	}
	annotate(annotations, conditionsKey, conditions)
	if behavior := spec["behavior"]; behavior != nil {
		annotations[behaviorKey] = string(rule.Show(behavior, "ScaleUp:rules ScaleDown:rules", func(name string) rule.Shape {
			if name == "rules" {
				return "StabilizationWindowSeconds SelectPolicy Policies:policy Tolerance"
			}
			return "Type Value PeriodSeconds"
		}))
	}
}

func isCPU(metric rule.Value) bool {
	return metric.At("type").Is("Resource") && metric.At("resource", "name").Is("cpu")
}

func annotate(annotations kind.Object, key string, items []string) {
	if len(items) > 0 {
		annotations[key] = "[" + strings.Join(items, ",") + "]"
	}
}

func dropAnnotations(annotations kind.Object) {
	for _, key := range []string{metricsKey, currentKey, conditionsKey, behaviorKey, upToleranceKey, downToleranceKey} {
		delete(annotations, key)
	}
}

func writeCondition(c rule.Value) string {
	shape := "type* status* lastTransitionTime*"
	for _, key := range c.Present("reason", "message", "observedGeneration") {
		shape += " " + key + "*"
	}
	return string(rule.Show(c.V, rule.Shape(shape), nil))
}

func writeMetric(metric rule.Value, status bool) string {
	text := `{"type":` + string(jsonx.AppendString(nil, metric.At("type").Str()))
	for _, key := range metric.Present(sourceKeys()...) {
		var fields []string
		for _, m := range moves(key, status) {
			value := metric.At(key).At(strings.Split(m.v2, ".")...)
			switch {
			case m.v2 == "describedObject":
				fields = append(fields, `"target":`+string(value.Ordered("kind", "name", "apiVersion")))
			case value.Set():
				fields = append(fields, `"`+m.v1+`":`+string(jsonx.Append(nil, value.V)))
			case alwaysWritten(key, m.v1):
				fields = append(fields, `"`+m.v1+`":"0"`)
			}
		}
		text += `,"` + key + `":{` + strings.Join(fields, ",") + "}"
	}
	return text + "}"
}

// alwaysWritten reports whether v1 cannot leave out a quantity.
func alwaysWritten(key, name string) bool {
	switch key {
	case "object":
		return name == "targetValue" || name == "currentValue"
	case "external":
		return name == "currentValue"
	}
	return name == "currentAverageValue" || key == "pods" && name == "targetAverageValue"
}

func toV2(r release.Release, o kind.Object) {
	spec, status := jsonx.Ensure(o, "spec"), jsonx.Ensure(o, "status")
	annotations := jsonx.Map(o, "metadata", "annotations")
	metrics := checked(readMetrics(read(annotations[metricsKey]), false), "spec", "metrics").List()
	if use, ok := jsonx.Int(spec, "targetCPUUtilizationPercentage"); ok {
		metrics = append(metrics, cpuMetric(use))
	}
	spec["metrics"] = metrics
	delete(spec, "targetCPUUtilizationPercentage")
	if behavior := checked(read(annotations[behaviorKey]), "spec", "behavior"); behavior.Given() {
		spec["behavior"] = behavior.V
	}
	status["conditions"] = checked(read(annotations[conditionsKey]), "status", "conditions").V
	status["currentMetrics"] = checked(readMetrics(read(annotations[currentKey]), true), "status", "currentMetrics").V
	if use := status["currentCPUUtilizationPercentage"]; use != nil && status["currentMetrics"] == nil {
		status["currentMetrics"] = []any{kind.Object{"type": "Resource", "resource": kind.Object{"name": "cpu", "current": kind.Object{"averageUtilization": use}}}}
	}
	dropAnnotations(annotations)
	defaultMetrics(spec)
	if r.Since(35) {
		dropFillers(o)
	}
}

// dropFillers removes the zero that v1 has in place of no value, from the metrics that have an average instead.
func dropFillers(o kind.Object) {
	for _, metric := range slices.Concat(jsonx.Maps(o, "spec", "metrics"), jsonx.Maps(o, "status", "currentMetrics")) {
		for _, amounts := range []kind.Object{jsonx.Map(metric, "object", "target"), jsonx.Map(metric, "external", "current")} {
			if amounts["value"] == "0" && amounts["averageValue"] != nil {
				delete(amounts, "value")
			}
		}
	}
}

// read parses an annotation. One that is damaged counts as absent.
func read(annotation any) any {
	text, _ := annotation.(string)
	value, err := jsonx.Decode([]byte(text))
	if err != nil {
		return nil
	}
	return respelled(value, strings.Fields(fieldNames))
}

// fieldNames are those of the values in the annotations, which the reference takes in any case.
const fieldNames = `type object pods resource containerResource external target kind name apiVersion container
	metricName metricSelector selector matchLabels matchExpressions key operator values averageValue
	targetValue targetAverageValue targetAverageUtilization currentValue currentAverageValue currentAverageUtilization
	status lastTransitionTime reason message observedGeneration
	scaleUp scaleDown stabilizationWindowSeconds selectPolicy policies value periodSeconds tolerance`

// respelled returns a value with only the named fields, spelled as the names are.
func respelled(value any, names []string) any {
	switch x := value.(type) {
	case []any:
		for i, item := range x {
			x[i] = respelled(item, names)
		}
	case kind.Object:
		object := kind.Object{}
		for _, key := range rule.Of(x).Keys() {
			switch i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) }); {
			case i < 0:
			case names[i] == "matchLabels":
				object[names[i]] = x[key]
			default:
				object[names[i]] = respelled(x[key], names)
			}
		}
		return object
	}
	return value
}

// checked returns a value as it would be at a path of v2, and nothing if it does not fit there.
func checked(value any, path ...string) rule.Value {
	o := kind.Object{}
	jsonx.Set(o, value, path...)
	if _, err := codec.Of("autoscaling/v2", "HorizontalPodAutoscaler").Normalize(o); err != nil {
		return rule.Value{}
	}
	return rule.Of(o).At(path...)
}

func readMetrics(list any, status bool) []any {
	var metrics []any
	for old := range (rule.Value{V: list}).Items() {
		if old.Set() && old.Map() == nil {
			return nil
		}
		metric := kind.Object{"type": old.At("type").V}
		for _, key := range old.Present(sourceKeys()...) {
			source := jsonx.Ensure(metric, key)
			for _, m := range moves(key, status) {
				if value := old.At(key, m.v1); value.Set() {
					jsonx.Set(source, value.V, strings.Split(m.v2, ".")...)
				} else if alwaysWritten(key, m.v1) {
					jsonx.Set(source, "0", strings.Split(m.v2, ".")...)
				}
			}
			if !status {
				typeTarget(key, jsonx.Ensure(source, "target"))
			}
		}
		metrics = append(metrics, metric)
	}
	return metrics
}

// typeTarget gives a target the type that v1 leaves to be inferred.
func typeTarget(key string, target kind.Object) {
	switch {
	case target["averageUtilization"] != nil:
		target["type"] = "Utilization"
	case key == "object" && target["averageValue"] == nil, key == "external" && target["value"] != nil:
		target["type"] = "Value"
	default:
		target["type"] = "AverageValue"
	}
}
