package offline

import (
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// A verdict is what the server said of one object.
type verdict struct{ errors, warnings []Finding }

func (v verdict) failed() bool { return len(v.errors) > 0 }

// about returns a finding at a field of a document.
func about(doc *manifest.Document, field, message string) Finding {
	f := Finding{
		File: doc.File, APIVersion: jsonx.String(doc.Object, "apiVersion"), Kind: jsonx.String(doc.Object, "kind"),
		Namespace: jsonx.String(doc.Object, "metadata", "namespace"), Name: nameOf(doc), Field: field, Message: message,
	}
	if f.Name == "" {
		f.Name = jsonx.String(doc.Object, "metadata", "generateName")
	}
	f.Line, f.Column = doc.Position(field)
	return f
}

// judge turns a reply into findings.
func judge(doc *manifest.Document, r *reply) (v verdict) {
	warnings, _ := utilnet.ParseWarningHeaders(r.header.Values("Warning")) // the server's own headers are well-formed
	for _, warning := range warnings {
		field, message := cutField(warning.Text)
		v.warnings = append(v.warnings, about(doc, field, message))
	}
	if r.ok() {
		return v
	}
	status := r.status()
	if status.Reason == metav1.StatusReasonAlreadyExists { // the object is valid, and every server has one of its name
		return v
	}
	if status.Reason != metav1.StatusReasonInvalid || status.Details == nil || len(status.Details.Causes) == 0 {
		field, message := undecodable(status.Message)
		f := about(doc, field, message)
		f.Reason = string(status.Reason)
		v.errors = []Finding{f}
		return v
	}
	for _, cause := range status.Details.Causes {
		// This cause only says that the others kept the CEL rules from running.
		if note, ok := strings.CutPrefix(cause.Message, "Invalid value: null: some validation rules"); ok && len(status.Details.Causes) > 1 {
			v.warnings = append(v.warnings, about(doc, "", "some validation rules"+note))
			continue
		}
		f := about(doc, writtenAt(doc, cause), cause.Message)
		f.Reason = string(cause.Type)
		v.errors = append(v.errors, f)
	}
	v.errors = slices.CompactFunc(v.errors, func(a, b Finding) bool { return a.Reason == b.Reason && a.String() == b.String() })
	return v
}

// writtenAt returns the field that a cause is about, where the server names it otherwise than the manifest does.
func writtenAt(doc *manifest.Document, cause metav1.StatusCause) string {
	field := strings.TrimPrefix(cause.Field, "<nil>")
	// An error from allOf, anyOf, oneOf or not has its field in the message.
	if rest, ok := strings.CutPrefix(cause.Message, `Invalid value: "": "`); ok && field == "" {
		if quoted, err := strconv.QuotedPrefix(`"` + rest); err == nil {
			field, _ = strconv.Unquote(quoted) // it has just been checked
		}
	}
	if !isDefinition(doc) {
		return field
	}
	// What all versions of a CRD have in common is reported as if it were written once.
	if rest, ok := strings.CutPrefix(field, "spec.validation"); ok {
		return "spec.versions[0].schema" + rest
	}
	for _, name := range []string{"subresources", "additionalPrinterColumns", "selectableFields"} {
		if strings.HasPrefix(field, "spec."+name) {
			return "spec.versions[0]" + strings.TrimPrefix(field, "spec")
		}
	}
	return field
}

// undecodable finds the field in the message about an object that has a value of the wrong type.
func undecodable(message string) (field, rest string) {
	_, rest, ok := strings.Cut(message, " cannot be handled as a ")
	if !ok {
		return "", message
	}
	_, rest, _ = strings.Cut(rest, ": ")
	if field, rest = cutField(rest); field != "" {
		return field, rest
	}
	if _, place, ok := strings.Cut(rest, " into Go struct field "); ok {
		place, _, _ = strings.Cut(place, " of type ")
		owner, path, _ := strings.Cut(place, ".")
		if owner == "ObjectMeta" && !strings.Contains(path, "metadata.") {
			path = "metadata." + path
		}
		return path, rest
	}
	return "", rest
}

// cutField splits a text of the form "spec.x: message".
func cutField(text string) (field, message string) {
	field, message, ok := strings.Cut(text, ": ")
	if !ok || strings.Contains(field, " ") || !strings.Contains(field, ".") {
		return "", text
	}
	return field, message
}
