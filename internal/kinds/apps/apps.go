// Package apps declares the kinds that keep pods running: those of the group apps, and ReplicationController.
package apps

import (
	"fmt"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kinds returns the package's kinds.
func Kinds(specs podspec.Rules) []kind.Kind {
	return []kind.Kind{
		deployment(specs), replicaSet(specs), replicationController(specs), statefulSet(specs), daemonSet(specs), controllerRevision(),
	}
}

func named(name, plural, short string) kind.Kind {
	return kind.Kind{
		Group: "apps", Name: name, Plural: plural, ShortNames: []string{short}, Categories: []string{"all"},
		Namespaced: true, UnconditionalUpdate: true,
	}
}

// defaultTemplate fills in an object's template, and returns its spec.
func defaultTemplate(o kind.Object) kind.Object {
	podspec.Default(jsonx.Ensure(o, "spec", "template"))
	return jsonx.Map(o, "spec")
}

// gates returns the features that some releases have off: those of the template, and any others.
func gates(others ...declare.Gate) declare.Gates {
	return append(podspec.Gates("spec", "template"), others...)
}

func countsTerminating() declare.Gate { return declare.OnSince(35, "status.terminatingReplicas") }

// selects checks a spec's selector, and that it picks the pods of the template. It reports whether the selector compiles.
func selects(spec rule.Value, noun string) bool {
	selector, labels := spec.At("selector"), spec.At("template", "metadata", "labels")
	if selector.Exists("") && !selector.Given() {
		selector.Invalid("empty selector is invalid for " + noun)
	}
	selector.LabelSelector()
	compiled, err := selector.Selector()
	if err == nil && !compiled.Matches(labels.LabelSet()) {
		labels.Invalid("`selector` does not match template `labels`")
	}
	return err == nil
}

// replicas checks what Deployments and ReplicaSets share.
func replicas(specs podspec.Rules, spec rule.Value) {
	spec.NonNegative("replicas", "minReadySeconds")
	if selects(spec, "deployment") {
		specs.Replicated(spec.At("template"), "ReplicaSet")
	} else {
		spec.At("selector").AsSelector().Invalid("invalid label selector")
	}
}

func sameSelector(o, old rule.Value) {
	if selector := o.At("spec", "selector"); !selector.Equal(old.At("spec", "selector")) {
		selector.AsSelector().Invalid("field is immutable")
	}
}

// counts checks the counts of a status: none of the parts is above the whole.
// The kinds differ in what their errors call the count of ready pods.
func counts(status, old rule.Value, readyName string, parts ...string) {
	status.NonNegative("replicas", "observedGeneration", "collisionCount", "terminatingReplicas")
	status.NonNegative(parts...)
	for _, key := range parts {
		if part := status.At(key).Number(); part.Int() > status.At("replicas").Int() {
			part.Invalid("cannot be greater than status.replicas")
		}
	}
	if available := status.At("availableReplicas").Number(); available.Int() > status.At("readyReplicas").Int() {
		available.Invalid("cannot be greater than " + readyName)
	}
	collisions(status, old)
}

func collisions(status, old rule.Value) {
	if count, before := status.At("collisionCount"), old.At("collisionCount"); before.Set() && (!count.Set() || count.Int() < before.Int()) {
		count.Number().Invalid("cannot be decremented")
	}
}

// showStrategy returns a strategy as errors show it, given the Shape of its rollingUpdate.
func showStrategy(strategy rule.Value, rolling rule.Shape) rule.Value {
	return strategy.With(rule.Show(strategy.V, "Type RollingUpdate:rolling", func(string) rule.Shape { return rolling }))
}

func readyColumn() kind.Column {
	return table.Of("Ready", func(o rule.Value) string {
		return fmt.Sprintf("%d/%d", o.At("status", "readyReplicas").Int(), o.At("spec", "replicas").Int())
	})
}

// withTemplate adds the age, the wide columns about the template, and any that follow those.
func withTemplate(columns []kind.Column, wide ...kind.Column) []kind.Column {
	columns = append(columns, table.Age(), table.Wide(table.Containers("spec", "template")), table.Wide(table.Images("spec", "template")))
	for _, c := range wide {
		columns = append(columns, table.Wide(c))
	}
	return columns
}

func selectorColumn() kind.Column { return table.Selector("Selector", "spec", "selector") }
