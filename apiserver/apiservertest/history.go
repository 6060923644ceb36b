package apiservertest

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/history"
)

// A History is what has happened in a server since [Start] applied the manifests.
type History struct {
	// Records are in order: changes as they were stored, and other requests as they were answered.
	Records []Record
	// Dropped is how many records are missing, because a history is bounded. The first and the latest are kept.
	Dropped int

	log *history.Log
}

// A Record is a change to one object, or a request for a resource that changed nothing.
// The start or the end of a program that the test runs is one too, with no Verb.
type Record struct {
	Time time.Time
	// Author is a user or a program that the test runs. If BuiltIn is set, it is a part of the server, such as "garbagecollector".
	Author  string
	BuiltIn bool
	// Verb is that of the request, as in a [Match]. The server's own writes have create, update or delete.
	Verb string
	// Resource is like "pods" or "deployments.apps", and Subresource like "status".
	Resource, Subresource string
	Namespace, Name       string
	// Code is the HTTP status of the reply. It is zero for the server's own changes.
	Code int
	// Error is the message of a refusal. Fault says that a [Fault] acted on the request.
	Error string
	Fault bool
	// Changed says that an object was created, updated or removed.
	Changed bool

	record history.Record
}

// History returns the requests and the changes so far, those of the built-in controllers too.
func (e *Env) History() History {
	records, dropped := e.history.Records()
	return History{Records: each(records, newRecord), Dropped: dropped, log: e.history}
}

func newRecord(r history.Record) Record {
	return Record{
		Time: r.Time, Author: r.Author, BuiltIn: r.BuiltIn, Verb: r.Verb,
		Resource: r.Key.Resource, Subresource: r.Subresource, Namespace: r.Key.Namespace, Name: r.Key.Name,
		Code: r.Code, Error: r.Error, Fault: r.Fault, Changed: r.Changed(), record: r,
	}
}

// String has a line for each record, with its time since the start.
func (h History) String() string {
	var text strings.Builder
	for _, r := range h.Records {
		fmt.Fprintln(&text, h.log.Line(r.record))
	}
	if h.Dropped > 0 {
		fmt.Fprintln(&text, h.Dropped, "more records were dropped")
	}
	return text.String()
}

// String is like "admin: update deployments shop/web: .spec.replicas: 1 → 3".
func (r Record) String() string { return r.record.String() }

// Before returns the object as it was stored before a change. It is nil for a creation, and if nothing changed.
func (r Record) Before() *unstructured.Unstructured { return objectOf(r.record.Before) }

// After returns the object as it was stored by a change. It is nil for a removal, and if nothing changed.
func (r Record) After() *unstructured.Unstructured { return objectOf(r.record.After) }

func objectOf(e *store.Entry) *unstructured.Unstructured {
	if e == nil {
		return nil
	}
	object, _ := registry.Decode(e) // the server has encoded it
	return &unstructured.Unstructured{Object: object}
}

// Diff has a line like ".spec.replicas: 1 → 3" for each field that an update has changed.
// It leaves out the resourceVersion, the generation and the managedFields, and hides the values of a Secret.
func (r Record) Diff() []string {
	return each(r.record.Diff(), history.Difference.String)
}
