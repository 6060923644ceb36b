package core

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// coreEvents are the events as they are stored.
func coreEvents() kind.Kind {
	source := kind.Field{Name: "source", Value: func(e kind.Object) string { return reporter(rule.Of(e)) }}
	k := eventKind()
	k.ValidateName, k.PlainFinalizers, k.Traits.UpdateChecks = objectmeta.PathSegment, true, traits.NotAgain
	return declare.Kind(k, kind.Version{
		Columns: eventColumns(), Fields: append(eventFields("involvedObject", "reportingComponent"), source),
	}, declare.Rules{Validate: func(e, _ rule.Value) { validateEvent(e, "reportingComponent") }})
}

// events are the same objects, under other field names and stricter rules.
func events() kind.Kind {
	k, columns := eventKind(), eventColumns()
	k.Group, k.StoredAs, k.Convert = "events.k8s.io", "events", convertEvents
	for i, column := range columns {
		columns[i].Value = func(e kind.Object) any { return column.Value(asCoreEvent(e)) }
	}
	return declare.Kind(k, kind.Version{
		Columns: columns, Fields: eventFields("regarding", "reportingController"),
	}, declare.Rules{Validate: validateStrictEvent})
}

func eventKind() kind.Kind {
	return kind.Kind{
		Name: "Event", Plural: "events", ShortNames: []string{"ev"}, Namespaced: true,
		Traits:         traits.Traits{Uncollected: true},
		CreateOnUpdate: true, UnconditionalUpdate: true, NoGeneration: true, TTL: time.Hour,
	}
}

func eventFields(reference, reporter string) []kind.Field {
	fields := []kind.Field{{Name: "reason"}, {Name: "type"}, {Name: reporter}}
	for _, name := range []string{"kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath"} {
		fields = append(fields, kind.Field{Name: reference + "." + name})
	}
	return fields
}

func convertEvents(_ context.Context, c *kind.Conversion) error {
	for _, e := range c.Objects {
		renameEventFields(e, c.To == "v1")
	}
	return nil
}

func asCoreEvent(e kind.Object) kind.Object {
	e = maps.Clone(e)
	renameEventFields(e, true)
	return e
}

func renameEventFields(e kind.Object, toCore bool) {
	for _, names := range [...][2]string{
		{"involvedObject", "regarding"}, {"message", "note"}, {"reportingComponent", "reportingController"},
		{"source", "deprecatedSource"}, {"count", "deprecatedCount"},
		{"firstTimestamp", "deprecatedFirstTimestamp"}, {"lastTimestamp", "deprecatedLastTimestamp"},
	} {
		from, to := names[0], names[1]
		if toCore {
			from, to = to, from
		}
		if v, ok := e[from]; ok {
			e[to] = v
			delete(e, from)
		}
	}
	// Only the core group writes these two when they are empty.
	if toCore {
		e["reportingComponent"], e["reportingInstance"] = jsonx.String(e, "reportingComponent"), jsonx.String(e, "reportingInstance")
		return
	}
	for _, name := range [...]string{"reportingController", "reportingInstance"} {
		if e[name] == "" {
			delete(e, name)
		}
	}
}

func eventColumns() []kind.Column {
	return []kind.Column{
		table.About("The time since the event last occurred.", table.Of("Last Seen", lastSeen)),
		table.About("Normal or Warning.", table.Text("Type", "", "type")),
		table.About("Why the event occurred, in a word.", table.Text("Reason", "", "reason")),
		table.About("What the event is about.", table.Of("Object", func(e rule.Value) string {
			return joined(strings.ToLower(e.At("involvedObject", "kind").Str()), "/", e.At("involvedObject", "name").Str())
		})),
		table.About("The part of the object that the event is about.", table.Wide(table.Text("Subobject", "", "involvedObject", "fieldPath"))),
		table.About("Who reported the event.", table.Wide(table.Of("Source", func(e rule.Value) string {
			return joined(reporter(e), ", ", cmp.Or(e.At("source", "host").Str(), e.At("reportingInstance").Str()))
		}))),
		table.About("What happened.", table.Of("Message", func(e rule.Value) string { return strings.TrimSpace(e.At("message").Str()) })),
		table.About("The time since the event first occurred.", table.Wide(table.Of("First Seen", firstSeen))),
		table.About("How often the event occurred.", table.Wide(table.Of("Count", eventCount))),
		table.About("The name of the event.", table.Wide(table.Named(table.Text("Name", "", "metadata", "name")))),
	}
}

func reporter(e rule.Value) string {
	return cmp.Or(e.At("source", "component").Str(), e.At("reportingComponent").Str())
}

func firstSeen(e rule.Value) string {
	if e.Has("firstTimestamp") {
		return table.Since(e.At("firstTimestamp"))
	}
	return table.Since(e.At("eventTime"))
}

func lastSeen(e rule.Value) string {
	switch {
	case e.Has("series"):
		return table.Since(e.At("series", "lastObservedTime"))
	case e.Has("lastTimestamp"):
		return table.Since(e.At("lastTimestamp"))
	}
	return firstSeen(e)
}

func eventCount(e rule.Value) int64 {
	if e.Has("series") {
		return e.At("series", "count").Int()
	}
	return cmp.Or(e.At("count").Int(), 1)
}

func joined(first, separator, second string) string {
	if second == "" {
		return first
	}
	return first + separator + second
}
