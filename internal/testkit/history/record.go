package history

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Record is a change to one object, a request that changed nothing, or a note.
type Record struct {
	// Number is the record's place in the history, counting from 1.
	Number int
	Time   time.Time
	// Author is a program's name, or else a user's. If BuiltIn is set, it is a part of the server.
	Author  string
	BuiltIn bool

	// Verb is that of the request. For the server's own writes it is create, update or delete.
	Verb string
	// Key has a Resource like "deployments.apps". It has no Name for a request about a collection.
	Key         storage.Key
	Subresource string
	// Code is the reply's. It is zero for the server's own changes, and while there is no reply.
	Code int
	// Error is the message of a refusal, and Fault says that a fault acted on the request.
	Error string
	Fault bool
	// Before and After are the states around a change. One is nil for a creation or a removal, and both if nothing changed.
	Before, After *store.Entry

	// Note is something else that happened to the Author, such as "killed". A note has no Verb.
	Note string

	dryRun bool
}

const (
	leases  = "leases.coordination.k8s.io"
	events  = "events"
	secrets = "secrets"
)

// Changed reports whether the record is a change to an object.
func (r *Record) Changed() bool { return r.Before != nil || r.After != nil }

// isWrite reports whether the record is a change, or a request for one.
func (r *Record) isWrite() bool {
	switch {
	case r.Changed():
		return true
	case r.dryRun, slices.Contains(match.Reviews(), schema.ParseGroupResource(r.Key.Resource)), slices.Contains([]string{"token", "exec", "attach", "portforward", "proxy"}, r.Subresource):
		return false
	}
	return slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, r.Verb)
}

// refused leaves out the answer that an object does not exist, which is how controllers learn that.
func (r *Record) refused() bool {
	return r.Error != "" && (r.Code != http.StatusNotFound || r.Fault || r.Verb != "get" && r.Verb != "delete")
}

// deletion reports whether the record removes an object, or marks it to be removed.
func (r *Record) deletion() bool {
	return r.Before != nil && (r.After == nil || strings.HasPrefix(r.Verb, "delete"))
}

// renewal reports whether the record is one of the requests by which a lease is kept or waited for.
func (r *Record) renewal() bool { return r.Key.Resource == leases && !r.deletion() }

// routine reports whether the record is of a sort that comes in great numbers and seldom explains anything.
func (r *Record) routine() bool {
	return r.Note == "" && !r.refused() && !r.Fault && (!r.isWrite() || r.renewal())
}

func (r *Record) plural() string {
	plural, _, _ := strings.Cut(r.Key.Resource, ".")
	return plural
}

// object is like "deployments/status shop/web".
func (r *Record) object() string { return r.objectNamed(r.Key.Name) }

// family is object with a star in place of the end of a generated name.
func (r *Record) family() string {
	if r.Changed() {
		if prefix, _ := jsonx.ValueAt(cmp.Or(r.After, r.Before).Data, "metadata", "generateName").(string); prefix != "" && len(r.Key.Name) == len(prefix)+generatedLength {
			return r.objectNamed(prefix + "*")
		}
	}
	return r.object()
}

// generatedLength is the number of characters that the server adds to a generateName.
const generatedLength = 5

func (r *Record) objectNamed(name string) string {
	resource := strings.TrimSuffix(r.plural()+"/"+r.Subresource, "/")
	switch {
	case name == "" && r.Key.Namespace == "":
		return resource
	case name == "":
		return resource + " in " + r.Key.Namespace
	}
	return resource + " " + strings.TrimPrefix(r.Key.Namespace+"/"+name, "/")
}

// action is like "operator: update deployments/status shop/web".
func (r *Record) action() string { return r.actionOn(r.object()) }

func (r *Record) actionOn(object string) string {
	if r.Note != "" {
		return printable(r.Author + ": " + r.Note)
	}
	return printable(r.Author + ": " + r.Verb + " " + object)
}

// String is one line with the action and what came of it.
func (r *Record) String() string { return r.action() + r.outcome() }

// outcome is what follows the action in a line. It is empty for a plain creation, removal or read.
func (r *Record) outcome() string {
	var parts []string
	switch {
	case r.deletion() && r.After != nil && len(r.After.Finalizers()) > 0:
		parts = append(parts, "it waits for "+firstOf(r.After.Finalizers(), 3))
	case r.deletion() && r.After != nil:
		parts = append(parts, "it is terminating")
	case r.Before != nil && r.After != nil:
		parts = append(parts, r.briefDiff())
	case r.Before != nil && !strings.HasPrefix(r.Verb, "delete"):
		parts = append(parts, "the object is gone")
	case !r.Changed() && r.isWrite() && r.Error == "":
		parts = append(parts, "nothing changed")
	case r.Changed() && r.Error != "":
		parts = append(parts, "carried out")
	}
	if reply := r.reply(); reply != "" {
		parts = append(parts, reply)
	}
	if len(parts) == 0 {
		return ""
	}
	return ": " + printable(strings.Join(parts, "; "))
}

// reply is like "500 (fault) lost". It is empty for a success that no fault has touched.
func (r *Record) reply() string {
	var parts []string
	if r.Code >= http.StatusBadRequest {
		parts = append(parts, strconv.Itoa(r.Code))
	}
	if r.Fault {
		parts = append(parts, "(fault)")
	}
	return strings.TrimSpace(strings.Join(append(parts, shorten(r.Error, 500)), " "))
}

// printable spells out the characters by which a text could forge a line or steer a terminal.
func printable(text string) string {
	var out strings.Builder
	for _, c := range text {
		if strconv.IsPrint(c) {
			out.WriteRune(c)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	return out.String()
}

// shorten cuts a text after some characters.
func shorten(text string, length int) string {
	if short := fmt.Sprintf("%.*s", length, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
