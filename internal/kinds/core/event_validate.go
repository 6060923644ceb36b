package core

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// validateEvent holds the rules of both groups, over the core group's field names, which
// the reference's errors use too. Only the reporter goes by the name that the client knows.
func validateEvent(e rule.Value, reporterKey string) {
	if !eventBelongs(e.Map()) {
		e.At("involvedObject", "namespace").Text().Invalid("does not match event.namespace")
	}
	if !e.Has("eventTime") {
		return
	}
	reporter := e.At(reporterKey).With(e.At("reportingComponent").V)
	reporter.Need()
	reporter.Match(rule.Qualified)
	for _, key := range [...]string{"reportingInstance", "action", "reason"} {
		e.At(key).Need()
		atMost(128, e.At(key))
	}
	atMost(1024, e.At("message"))
}

// eventBelongs reports whether an event is in a namespace that fits the object that it is about.
func eventBelongs(e kind.Object) bool {
	own, about := jsonx.String(e, "metadata", "namespace"), jsonx.String(e, "involvedObject", "namespace")
	if e["eventTime"] != nil {
		return about != "" || own == "default" || own == "kube-system"
	}
	return about == own || about == "" && own == "default"
}

func atMost(limit int, text rule.Value) {
	if len(text.Str()) > limit {
		text.With("").Invalidf("can have at most %d characters", limit)
	}
}

func validateStrictEvent(e, old rule.Value) {
	e = e.With(asCoreEvent(e.Map()))
	validateEvent(e, "reportingController")
	if old.Set() {
		validateEventUpdate(e, rule.Of(asCoreEvent(old.Map())))
		return
	}
	validateSeries(e.At("series"))
	e.At("eventTime").Exists("")
	if t := e.At("type"); !t.Is("Normal", "Warning") {
		t.With("").Invalid("has invalid value: " + t.Str())
	}
	for _, key := range [...]string{"firstTimestamp", "lastTimestamp", "count", "source"} {
		if e.At(key).Given() {
			e.At(key).With("").Invalid("needs to be unset")
		}
	}
}

func validateSeries(series rule.Value) {
	if !series.Set() {
		return
	}
	if count := series.At("count"); count.Int() < 2 {
		count.With("").Invalid("should be at least 2")
	}
	series.At("lastObservedTime").Exists("")
}

func validateEventUpdate(e, old rule.Value) {
	const reference = `Kind="" Namespace="" Name="" UID="" APIVersion="" ResourceVersion="" FieldPath=""`
	if series := e.At("series"); !series.Equal(old.At("series")) {
		validateSeries(series)
	}
	sameText := func(key string) {
		if e.At(key).Str() != old.At(key).Str() {
			e.At(key).Text().Invalid("field is immutable")
		}
	}
	e.At("involvedObject").Unchanged(old.At("involvedObject"), reference)
	e.Repeat(1, func() { sameText("reason") })
	sameText("message")
	e.At("source").Unchanged(old.At("source"), `Component="" Host=""`)
	e.Immutable(old, "firstTimestamp", "lastTimestamp")
	e.At("count").Number().Immutable(old.At("count").Number())
	sameText("type")
	e.Immutable(old, "eventTime")
	sameText("action")
	e.At("related").Unchanged(old.At("related"), reference)
	e.At("reportingController").With(e.At("reportingComponent").V).Immutable(old.At("reportingComponent"))
	e.Immutable(old, "reportingInstance")
}
