package core

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// coreEvents are the events as they are stored.
func coreEvents() kind.Kind {
	fields := append(eventFields("involvedObject", "reportingComponent"), kind.Field{Name: "source", Value: func(e kind.Object) string {
		return cmp.Or(jsonx.String(e, "source", "component"), jsonx.String(e, "reportingComponent"))
	}})
	return kind.Kind{
		Name: "Event", Plural: "events", ShortNames: []string{"ev"}, Namespaced: true,
		Versions:       v1("v1", "Event", kind.Version{Columns: eventColumns(), Fields: fields}),
		ValidateName:   objectmeta.PathSegment,
		CreateOnUpdate: true, UnconditionalUpdate: true, NoGeneration: true, PlainFinalizers: true,
		TTL: time.Hour,
		Validate: func(_ context.Context, r *kind.Request) field.ErrorList {
			return validateEvent(r.Object, "reportingComponent")
		},
	}
}

// events are the same objects, under other field names and stricter rules.
func events() kind.Kind {
	k := coreEvents()
	k.Group, k.StoredAs = "events.k8s.io", "events"
	columns := eventColumns()
	for i, column := range columns {
		columns[i].Value = func(e kind.Object) any { return column.Value(asCoreEvent(e)) }
	}
	k.Versions = v1("events.k8s.io/v1", "Event", kind.Version{Columns: columns, Fields: eventFields("regarding", "reportingController")})
	k.Convert, k.Validate = convertEvents, validateStrictEvent
	return k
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
	wide := func(c kind.Column) kind.Column { c.Priority = 1; return c }
	name := wide(textColumn("Name", "The name of the event.", "metadata", "name"))
	name.Format = "name"
	return []kind.Column{
		{Name: "Last Seen", Description: "The time since the event last occurred.", Value: func(e kind.Object) any {
			if e["series"] != nil {
				return table.Since(jsonx.String(e, "series", "lastObservedTime"))
			}
			return table.Since(cmp.Or(jsonx.String(e, "lastTimestamp"), firstSeen(e)))
		}},
		textColumn("Type", "Normal or Warning.", "type"),
		textColumn("Reason", "Why the event occurred, in a word.", "reason"),
		{Name: "Object", Description: "What the event is about.", Value: func(e kind.Object) any {
			return joined(strings.ToLower(jsonx.String(e, "involvedObject", "kind")), "/", jsonx.String(e, "involvedObject", "name"))
		}},
		wide(textColumn("Subobject", "The part of the object that the event is about.", "involvedObject", "fieldPath")),
		wide(kind.Column{Name: "Source", Description: "Who reported the event.", Value: func(e kind.Object) any {
			return joined(cmp.Or(jsonx.String(e, "source", "component"), jsonx.String(e, "reportingComponent")), ", ",
				cmp.Or(jsonx.String(e, "source", "host"), jsonx.String(e, "reportingInstance")))
		}}),
		{Name: "Message", Description: "What happened.", Value: func(e kind.Object) any {
			return strings.TrimSpace(jsonx.String(e, "message"))
		}},
		wide(kind.Column{Name: "First Seen", Description: "The time since the event first occurred.", Value: func(e kind.Object) any {
			return table.Since(firstSeen(e))
		}}),
		wide(kind.Column{Name: "Count", Description: "How often the event occurred.", Value: eventCount}),
		name,
	}
}

func firstSeen(e kind.Object) string {
	return cmp.Or(jsonx.String(e, "firstTimestamp"), jsonx.String(e, "eventTime"))
}

func eventCount(e kind.Object) any {
	if series := jsonx.Map(e, "series"); series != nil {
		n, _ := jsonx.Int(series, "count")
		return n
	}
	n, _ := jsonx.Int(e, "count")
	return cmp.Or(n, 1)
}

func joined(first, separator, second string) string {
	if second == "" {
		return first
	}
	return first + separator + second
}
