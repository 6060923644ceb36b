package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// refuser finds the words with which a message names the webhook or policy that stopped a request.
var refuser = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`admission webhook "[\w.-]+" denied the request|failed calling webhook "[\w.-]+"|conversion webhook for [\w./-]+, Kind=\w+|` +
		`ValidatingAdmissionPolicy '[\w.-]+'( with binding '[\w.-]+')? denied request`)
})

// reasons are those that the API defines. A webhook may put any text in their place.
var reasons = []metav1.StatusReason{
	metav1.StatusReasonUnauthorized, metav1.StatusReasonForbidden, metav1.StatusReasonNotFound, metav1.StatusReasonAlreadyExists,
	metav1.StatusReasonConflict, metav1.StatusReasonGone, metav1.StatusReasonInvalid, metav1.StatusReasonServerTimeout,
	metav1.StatusReasonTimeout, metav1.StatusReasonTooManyRequests, metav1.StatusReasonBadRequest, metav1.StatusReasonMethodNotAllowed,
	metav1.StatusReasonNotAcceptable, metav1.StatusReasonRequestEntityTooLarge, metav1.StatusReasonUnsupportedMediaType,
	metav1.StatusReasonInternalError, metav1.StatusReasonExpired, metav1.StatusReasonServiceUnavailable,
}

// Redacted returns an error's Status for a log that must not show objects. Any message or cause
// may quote an object, so it keeps only the code, the reason, the object's name, and who refused.
func Redacted(err error) metav1.Status {
	whole := Of(err)
	s := metav1.Status{Status: metav1.StatusFailure, Code: whole.Code, Message: refuser().FindString(whole.Message)}
	if slices.Contains(reasons, whole.Reason) {
		s.Reason = whole.Reason
	}
	if d := whole.Details; d != nil {
		s.Details = &metav1.StatusDetails{Group: d.Group, Kind: d.Kind, Name: d.Name, RetryAfterSeconds: d.RetryAfterSeconds}
	}
	return s
}

// RedactingLogger returns a logger that writes each refusal among a record's attributes as [Redacted]
// leaves it. Other errors, such as those of the storage or the network, and panics are written whole.
func RedactingLogger(l *slog.Logger) *slog.Logger { return slog.New(redactor{l.Handler()}) }

type redactor struct{ slog.Handler }

func (h redactor) Handle(ctx context.Context, r slog.Record) error {
	clean := slog.NewRecord(r.Time, r.Level, r.Message, r.PC)
	for a := range r.Attrs {
		clean.AddAttrs(redact(a))
	}
	return h.Handler.Handle(ctx, clean)
}

func (h redactor) WithAttrs(attrs []slog.Attr) slog.Handler {
	for i := range attrs {
		attrs[i] = redact(attrs[i])
	}
	return redactor{h.Handler.WithAttrs(attrs)}
}

func (h redactor) WithGroup(name string) slog.Handler { return redactor{h.Handler.WithGroup(name)} }

func redact(a slog.Attr) slog.Attr {
	err, ok := a.Value.Any().(error)
	if !ok || strings.HasPrefix(err.Error(), "Internal error occurred: panic: ") {
		return a
	}
	var api apierrors.APIStatus
	s := Redacted(err)
	if !errors.As(err, &api) && s.Message == "" {
		return a
	}
	text := fmt.Sprint(s.Code, " ", cmp.Or(string(s.Reason), http.StatusText(int(s.Code))))
	if s.Message != "" {
		text += ": " + s.Message
	}
	return slog.String(a.Key, text)
}
