package core

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// validateEvent holds the rules of both groups, over the core group's field names, which
// the reference's errors use too. Only the reporter goes by the name that the client knows.
func validateEvent(e kind.Object, reporterField string) field.ErrorList {
	var errs field.ErrorList
	if about := jsonx.String(e, "involvedObject", "namespace"); !eventBelongs(e, about) {
		errs = append(errs, field.Invalid(field.NewPath("involvedObject", "namespace"), about, "does not match event.namespace"))
	}
	if e["eventTime"] == nil {
		return errs
	}
	reporter := jsonx.String(e, "reportingComponent")
	if reporter == "" {
		errs = append(errs, field.Required(field.NewPath(reporterField), ""))
	}
	errs = append(errs, invalid(field.NewPath(reporterField), reporter, objectmeta.QualifiedName(reporter))...)
	for _, name := range [...]string{"reportingInstance", "action", "reason"} {
		if jsonx.String(e, name) == "" {
			errs = append(errs, field.Required(field.NewPath(name), ""))
		}
		errs = append(errs, atMost(128, e, name)...)
	}
	return append(errs, atMost(1024, e, "message")...)
}

// eventBelongs reports whether an event about an object in a namespace may be in its own.
func eventBelongs(e kind.Object, about string) bool {
	own := jsonx.String(e, "metadata", "namespace")
	if e["eventTime"] != nil {
		return about != "" || own == "default" || own == "kube-system"
	}
	return about == own || about == "" && own == "default"
}

func atMost(limit int, e kind.Object, name string) field.ErrorList {
	if len(jsonx.String(e, name)) <= limit {
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(name), "", fmt.Sprintf("can have at most %d characters", limit))}
}

func validateStrictEvent(_ context.Context, r *kind.Request) field.ErrorList {
	e := asCoreEvent(r.Object)
	errs := validateEvent(e, "reportingController")
	if r.OldObject != nil {
		return append(errs, validateEventUpdate(e, asCoreEvent(r.OldObject))...)
	}
	if prefix := jsonx.String(e, "metadata", "generateName"); prefix != "" {
		errs = append(errs, invalid(field.NewPath("metadata", "generateName"), prefix, objectmeta.Subdomain(prefix, true))...)
	}
	if name := jsonx.String(e, "metadata", "name"); name != "" {
		errs = append(errs, invalid(field.NewPath("metadata", "name"), name, objectmeta.Subdomain(name, false))...)
	}
	errs = append(errs, validateSeries(jsonx.Map(e, "series"))...)
	if e["eventTime"] == nil {
		errs = append(errs, field.Required(field.NewPath("eventTime"), ""))
	}
	if t := jsonx.String(e, "type"); t != "Normal" && t != "Warning" {
		errs = append(errs, field.Invalid(field.NewPath("type"), "", "has invalid value: "+t))
	}
	for _, name := range [...]string{"firstTimestamp", "lastTimestamp", "count", "source"} {
		if source, ok := e[name].(map[string]any); e[name] != nil && (!ok || len(source) > 0) {
			errs = append(errs, field.Invalid(field.NewPath(name), "", "needs to be unset"))
		}
	}
	return errs
}

func validateSeries(series map[string]any) field.ErrorList {
	if series == nil {
		return nil
	}
	var errs field.ErrorList
	if n, _ := jsonx.Int(series, "count"); n < 2 {
		errs = append(errs, field.Invalid(field.NewPath("series", "count"), "", "should be at least 2"))
	}
	if series["lastObservedTime"] == nil {
		errs = append(errs, field.Required(field.NewPath("series", "lastObservedTime"), ""))
	}
	return errs
}

func validateEventUpdate(e, old kind.Object) field.ErrorList {
	var errs field.ErrorList
	if !jsonx.Equal(e["series"], old["series"]) {
		errs = validateSeries(jsonx.Map(e, "series"))
	}
	for _, name := range [...]string{ // the reference reports a changed reason twice
		"involvedObject", "reason", "message", "source", "firstTimestamp", "lastTimestamp", "count",
		"reason", "type", "eventTime", "action", "related", "reportingComponent", "reportingInstance",
	} {
		if jsonx.Equal(e[name], old[name]) {
			continue
		}
		path := field.NewPath(name)
		if name == "reportingComponent" {
			path = field.NewPath("reportingController")
		}
		errs = append(errs, field.Invalid(path, shownValue(e, name), "field is immutable"))
	}
	return errs
}

// shownValue returns a field as the reference's errors print it.
func shownValue(e kind.Object, name string) any {
	at := func(key string) string { return jsonx.String(e, name, key) }
	switch name {
	case "source":
		return struct{ Component, Host string }{at("component"), at("host")}
	case "involvedObject", "related":
		if e[name] != nil {
			return struct{ Kind, Namespace, Name, UID, APIVersion, ResourceVersion, FieldPath string }{
				at("kind"), at("namespace"), at("name"), at("uid"), at("apiVersion"), at("resourceVersion"), at("fieldPath"),
			}
		}
	case "count":
		n, _ := jsonx.Int(e, name)
		return n
	case "reason", "message", "type", "action":
		return jsonx.String(e, name)
	}
	return e[name]
}
