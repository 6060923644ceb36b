package batch

import (
	"errors"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/kinds/podspec"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func cronJob(specs podspec.Rules) kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "batch", Name: "CronJob", Plural: "cronjobs", ShortNames: []string{"cj"}, Categories: []string{"all"},
		Namespaced: true, UnconditionalUpdate: true, Traits: traits.Traits{StatusChecks: traits.NotAgain},
	}, kind.Version{
		Status: true,
		Columns: append([]kind.Column{
			table.Text("Schedule", "", "spec", "schedule"), table.Text("Timezone", table.None, "spec", "timeZone"),
			table.As("boolean", table.Of("Suspend", suspended)),
			table.As("integer", table.Of("Active", func(o rule.Value) int64 { return int64(o.At("status", "active").Len()) })),
			table.Of("Last Schedule", lastSchedule),
		}, commonColumns("spec", "jobTemplate", "spec")...),
	}, declare.Rules{
		Default: func(o kind.Object) {
			spec := jsonx.Ensure(o, "spec")
			declare.Fill(spec, "concurrencyPolicy", "Allow")
			declare.Fill(spec, "suspend", false)
			declare.Fill(spec, "successfulJobsHistoryLimit", 3)
			declare.Fill(spec, "failedJobsHistoryLimit", 1)
			podspec.Default(jsonx.Ensure(spec, "jobTemplate", "spec", "template"))
			defaultFailurePolicy(jsonx.Map(spec, "jobTemplate", "spec"))
		},
		Gates:    gates("spec", "jobTemplate", "spec"),
		Validate: func(o, old rule.Value) { validateCronJob(specs, o, old) },
		Warn: func(o, old rule.Value) {
			podspec.WarnName(o, old, "Pod names and hostnames")
			warnSpec(o, old, "spec", "jobTemplate", "spec")
		},
		Counts: declare.Spec(),
	})
}

func validateCronJob(specs podspec.Rules, o, old rule.Value) {
	// The controller adds 11 characters to name a Job.
	if name := o.At("metadata", "name"); len(name.Str()) > 52 && !old.Set() {
		name.Invalid("must be no more than 52 characters")
	}
	spec := o.At("spec")
	if schedule := spec.At("schedule"); schedule.Need() {
		if err := parseSchedule(schedule.Str()); err != nil {
			schedule.Invalid(err.Error())
		}
		if strings.Contains(schedule.Str(), "TZ") {
			schedule.Invalid("cannot use TZ or CRON_TZ in schedule, use timeZone field instead")
		}
	}
	if zone := spec.At("timeZone"); zone.Set() && !zone.Equal(old.At("spec", "timeZone")) {
		zone.Match(timeZone)
	}
	spec.NonNegative("startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit")
	spec.At("concurrencyPolicy").OneOf("Allow", "Forbid", "Replace")
	job := spec.At("jobTemplate", "spec")
	validateSpec(specs.Since(old.At("spec", "jobTemplate", "spec", "template")), job)
	if selector := job.At("selector"); selector.Set() {
		selector.Invalid("`selector` will be auto-generated")
	}
	if manual := job.At("manualSelector"); manual.True() {
		manual.Unsupported("nil", "false")
	}
}

func parseSchedule(schedule string) error {
	// The library panics on a zone with nothing after it.
	if (strings.HasPrefix(schedule, "TZ=") || strings.HasPrefix(schedule, "CRON_TZ=")) && !strings.Contains(schedule, " ") {
		return errors.New("invalid schedule format: a time zone without a schedule")
	}
	_, err := cron.ParseStandard(schedule)
	return err
}

func timeZone(name string) []string {
	if name == "" {
		return []string{"timeZone must be nil or non-empty string"}
	}
	for part := range strings.SplitSeq(name, "/") {
		const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._+-"
		if part == "" || part == "." || part == ".." || part[0] == '-' || len(part) > 14 || strings.Trim(part, allowed) != "" {
			return []string{"unknown time zone " + name}
		}
	}
	if strings.EqualFold(name, "Local") {
		return []string{"timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones"}
	}
	if _, err := time.LoadLocation(name); err != nil {
		return []string{err.Error()}
	}
	return nil
}

func suspended(o rule.Value) string {
	if o.At("spec", "suspend").True() {
		return "True"
	}
	return "False"
}

func lastSchedule(o rule.Value) string {
	if last := o.At("status", "lastScheduleTime"); last.Set() {
		return table.Since(last)
	}
	return table.None
}
