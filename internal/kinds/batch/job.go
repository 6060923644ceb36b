// Package batch declares Job and CronJob.
package batch

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// uidLabel is the label by which a Job selects its pods.
const uidLabel = "batch.kubernetes.io/controller-uid"

// Kinds returns the package's kinds.
func Kinds(specs podspec.Rules) []kind.Kind { return []kind.Kind{job(specs), cronJob(specs)} }

func job(specs podspec.Rules) kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "batch", Name: "Job", Plural: "jobs", Categories: []string{"all"}, Namespaced: true, UnconditionalUpdate: true,
		BeforeDelete: func(_ context.Context, d *kind.Deletion) error {
			if declare.OrphanByDefault(d) {
				d.Warnings = append(d.Warnings, "child pods are preserved by default when jobs are deleted; "+
					"set propagationPolicy=Background to remove them or set propagationPolicy=Orphan to suppress this warning")
			}
			return nil
		},
	}, kind.Version{
		Status: true,
		Fields: []kind.Field{declare.Field("status.successful", "0", "status", "succeeded")},
		Columns: append([]kind.Column{
			table.Of("Status", summary), table.Of("Completions", completions), table.Of("Duration", runTime),
		}, commonColumns("spec")...),
	}, declare.Rules{
		Default: defaultJob,
		Gates:   gates("spec"),
		Prepare: prepareJob,
		Validate: func(o, old rule.Value) {
			validateIdentity(o, old)
			more := 0
			if old.Set() {
				more = 1
			}
			o.Repeat(more, func() { validateJob(specs.Since(old.At("spec", "template")), o.At("spec")) })
		},
		ValidateUpdate: validateJobUpdate,
		ValidateStatus: validateStatus,
		Warn: func(o, old rule.Value) {
			podspec.WarnName(o, old, "Pod names and hostnames")
			warnSpec(o, old, "spec")
		},
		Repeats: declare.Repeats{Metadata: 1, MetadataUntil: 34},
		Counts:  declare.Spec(),
	})
}

// gates returns the features that some releases have off, for the Job's spec at a path.
func gates(spec ...string) declare.Gates {
	return append(podspec.Gates(append(slices.Clone(spec), "template")...), declare.Gates{declare.Off("scheduling")}.Under(spec...)...)
}

// warnSpec warns about the Job's spec at a path, in a new object or in one whose generation has risen.
func warnSpec(o, old rule.Value, path ...string) {
	podspec.WarnOwner(o, old, append(path, "template")...)
	changed := !o.At("metadata", "generation").Equal(old.At("metadata", "generation"))
	if spec := o.At(path...); changed && indexed(spec) && spec.At("completions").Int() > maxIndexed && spec.At("parallelism").Int() > 10_000 {
		spec.Warn("In Indexed Jobs with a number of completions higher than 10^5 and a parallelism higher than 10^4, " +
			"Kubernetes might not be able to track completedIndexes when a big number of indexes fail")
	}
}

func defaultJob(o kind.Object) {
	spec := jsonx.Ensure(o, "spec")
	podspec.Default(jsonx.Ensure(spec, "template"))
	if spec["parallelism"] == nil {
		declare.Fill(spec, "completions", 1)
	}
	declare.Fill(spec, "parallelism", 1)
	if spec["backoffLimitPerIndex"] != nil {
		declare.Fill(spec, "backoffLimit", math.MaxInt32)
	}
	declare.Fill(spec, "backoffLimit", 6)
	declare.Fill(spec, "completionMode", "NonIndexed")
	declare.Fill(spec, "suspend", false)
	declare.Fill(spec, "manualSelector", false)
	if spec["podFailurePolicy"] != nil {
		declare.Fill(spec, "podReplacementPolicy", "Failed")
	}
	declare.Fill(spec, "podReplacementPolicy", "TerminatingOrFailed")
	defaultFailurePolicy(spec)
	// The two share one map, so that a Job that takes its template's labels gets the generated ones too.
	if labels := jsonx.Map(spec, "template", "metadata", "labels"); labels != nil && jsonx.Get(o, "metadata", "labels") == nil {
		jsonx.Set(o, labels, "metadata", "labels")
	}
}

func defaultFailurePolicy(spec kind.Object) {
	for _, r := range jsonx.Maps(spec, "podFailurePolicy", "rules") {
		for _, pattern := range jsonx.Maps(r, "onPodConditions") {
			declare.FillZero(pattern, "status", "True")
		}
	}
}

// ownLabels returns the labels that mark a Job's pods as its own.
func ownLabels(job rule.Value) [4][2]string {
	name, uid := job.At("metadata", "name").Str(), job.At("metadata", "uid").Str()
	return [4][2]string{{"controller-uid", uid}, {"job-name", name}, {uidLabel, uid}, {"batch.kubernetes.io/job-name", name}}
}

func prepareJob(o, old kind.Object) {
	if old != nil {
		podspec.InheritLabels(o)
	}
	if old != nil || jsonx.Bool(o, "spec", "manualSelector") {
		return
	}
	labels := jsonx.Ensure(o, "spec", "template", "metadata", "labels")
	for _, label := range ownLabels(rule.Of(o)) {
		declare.Fill(labels, label[0], label[1])
	}
	declare.Fill(jsonx.Ensure(o, "spec", "selector", "matchLabels"), uidLabel, jsonx.String(o, "metadata", "uid"))
	// A name that is too long for a label is reported once, for the template.
	if jsonx.Get(o, "metadata", "labels") == nil && len(rule.LabelValue(jsonx.String(o, "metadata", "name"))) == 0 {
		jsonx.Set(o, jsonx.Clone(labels), "metadata", "labels")
	}
}

// commonColumns are the last columns of both kinds, for the Job's spec at a path.
func commonColumns(spec ...string) []kind.Column {
	below := func(key string) []string { return append(spec[:len(spec):len(spec)], key) }
	return []kind.Column{
		table.Age(), table.Wide(table.Containers(below("template")...)), table.Wide(table.Images(below("template")...)),
		table.Wide(table.Selector("Selector", below("selector")...)),
	}
}

// holds reports whether a status has a condition that is true.
func holds(status rule.Value, conditionType string) bool {
	return hasCondition(status, conditionType, "True")
}

func hasCondition(status rule.Value, conditionType, value string) bool {
	return slices.ContainsFunc(jsonx.Maps(status.Map(), "conditions"), func(c kind.Object) bool {
		return c["type"] == conditionType && c["status"] == value
	})
}

func summary(o rule.Value) string {
	for _, word := range []string{"Complete", "Failed", "Terminating", "Suspended", "FailureTarget", "SuccessCriteriaMet"} {
		if holds(o.At("status"), word) || word == "Terminating" && o.At("metadata").Has("deletionTimestamp") {
			return word
		}
	}
	return "Running"
}

func completions(o rule.Value) string {
	done, spec := o.At("status", "succeeded").Int(), o.At("spec")
	switch {
	case spec.Has("completions"):
		return fmt.Sprintf("%d/%s", done, spec.At("completions"))
	case spec.At("parallelism").Int() > 1:
		return fmt.Sprintf("%d/1 of %s", done, spec.At("parallelism"))
	}
	return fmt.Sprintf("%d/1", done)
}

func runTime(o rule.Value) string {
	start, end := o.At("status", "startTime"), time.Now()
	if !start.Set() {
		return ""
	}
	if completed := o.At("status", "completionTime"); completed.Set() {
		end = table.Time(completed)
	}
	return duration.HumanDuration(end.Sub(table.Time(start)))
}
