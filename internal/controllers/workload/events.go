package workload

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// An Event says what happened to an object.
type Event struct {
	Warning         bool
	Reason, Message string
	// FieldPath names a part of the object, such as spec.containers{app}.
	FieldPath string
	// Action, such as Binding, makes it an Event of the group events.k8s.io, as the scheduler's are.
	Action string
	// Related is a second object that an Event with an Action is about, such as the Pod that preempts. It may be nil.
	Related *store.Entry
}

// Warning returns an Event that tells of a problem.
func Warning(reason, format string, args ...any) Event {
	return Event{Warning: true, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// RecordOutcome records how a write went, and returns its error. A success is told by done, unless that
// is empty, and an error that is [control.Refused] by refused, with a colon and the error after its message.
func (a Actor) RecordOutcome(ctx context.Context, about *store.Entry, err error, done, refused Event) error {
	if control.Refused(err) {
		refused.Message += ": " + err.Error()
		a.Record(ctx, about, refused)
	} else if err == nil && done.Reason != "" {
		a.Record(ctx, about, done)
	}
	return err
}

// maxNote is the longest message that events.k8s.io takes.
const maxNote = 1024

// Record writes an Event about an object, or counts it in an earlier one. As in a real cluster,
// one that cannot be written is dropped, and so are those past the limit for their source and object.
func (a Actor) Record(ctx context.Context, about *store.Entry, e Event) {
	now := a.Source.Now()
	o, ok := a.events.observe(subject{a.identity.Component, a.identity.Host, about.UID(), e.Warning}, about.Revision, e, now)
	if !ok {
		return
	}
	ref := admission.Ref{
		Resource: Events, Namespace: cmp.Or(about.Key.Namespace, metav1.NamespaceDefault),
		Name: a.events.name(o.series, func(serial int64) string { return a.eventName(about, serial) }, a.eventSerial(now)),
	}
	event := kind.Object{"metadata": kind.Object{"name": ref.Name}, "type": corev1.EventTypeNormal, "reason": e.Reason}
	if e.Warning {
		event["type"] = corev1.EventTypeWarning
	}
	if e.Action == "" {
		a.describeCore(event, about, e, o, now)
	} else {
		ref.Group = "events.k8s.io"
		a.describeAction(event, about, e, o, now)
	}
	// A repeat may overtake the first write, or find that the Event has expired.
	if o.count > 1 && !apierrors.IsNotFound(a.repeat(ctx, ref, event, o.count)) {
		return
	}
	if _, err := a.Client.Post(ctx, admission.Ref{Group: ref.Group, Resource: Events, Namespace: ref.Namespace}, event); apierrors.IsAlreadyExists(err) {
		_ = a.repeat(ctx, ref, event, o.count)
	}
}

// repeat brings a stored Event up to a count.
func (a Actor) repeat(ctx context.Context, ref admission.Ref, event kind.Object, count int64) error {
	_, err := a.Client.Edit(ctx, ref, func(stored kind.Object) error {
		plain, _ := jsonx.Int(stored, "count")
		inSeries, _ := jsonx.Int(stored, "series", "count")
		for _, name := range [...]string{"count", "lastTimestamp", "message", "series"} {
			if value, ok := event[name]; ok && max(plain, inSeries) < count {
				stored[name] = jsonx.Clone(value)
			}
		}
		return nil
	})
	return err
}

func (a Actor) describeCore(event kind.Object, about *store.Entry, e Event, o occurrence, now time.Time) {
	event["involvedObject"], event["message"], event["count"] = reference(about, e.FieldPath), o.message, o.count
	event["firstTimestamp"], event["lastTimestamp"] = source.Timestamp(o.series.first), source.Timestamp(now)
	event["source"] = kind.Object{"component": a.identity.Component, "host": a.identity.Host}
	event["reportingComponent"], event["reportingInstance"] = a.identity.Component, a.identity.Host
}

func (a Actor) describeAction(event kind.Object, about *store.Entry, e Event, o occurrence, now time.Time) {
	note := o.message
	if len(note) > maxNote {
		const more = " ..."
		note = strings.ToValidUTF8(note[:maxNote-len(more)], "") + more
	}
	event["regarding"], event["note"], event["action"] = reference(about, e.FieldPath), note, e.Action
	event["eventTime"] = o.series.first.UTC().Format(metav1.RFC3339Micro)
	event["reportingController"] = a.identity.Component
	event["reportingInstance"] = a.identity.Component + "-" + cmp.Or(a.identity.Host, "coracle")
	if e.Related != nil {
		event["related"] = reference(e.Related, "")
	}
	if o.count > 1 {
		event["series"] = kind.Object{"count": o.count, "lastObservedTime": now.UTC().Format(metav1.RFC3339Micro)}
	}
}

// reference returns an ObjectReference. The server drops its empty fields.
func reference(to *store.Entry, fieldPath string) kind.Object {
	apiVersion, kindName := TypeOf(to)
	return kind.Object{
		"apiVersion": apiVersion, "kind": kindName, "namespace": to.Key.Namespace, "name": to.Key.Name,
		"uid": to.UID(), "resourceVersion": strconv.FormatInt(to.Revision, 10), "fieldPath": fieldPath,
	}
}

// eventSerial returns the first twelve hexadecimal digits of the time in nanoseconds. It adds the
// revision, so that an object's Events are listed in their order even while a virtual clock stands still.
func (a Actor) eventSerial(now time.Time) int64 {
	return now.UnixNano()>>16 + a.Store.Snapshot().Revision()
}

// eventName returns the object's name with sixteen hexadecimal digits, or a UUID if that would be no valid name.
// The last four digits are random, because another recorder may have the same serial.
func (a Actor) eventName(about *store.Entry, serial int64) string {
	random := a.Source.UID()
	name := about.Key.Name + "." + strconv.FormatUint(uint64(serial), 16) + random[:4]
	if len(objectmeta.Subdomain(name, false)) > 0 {
		return random
	}
	return name
}
