// Package status turns errors into the Status objects that clients get.
package status

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// New returns an API error without details.
func New(code int, reason metav1.StatusReason, message string) *apierrors.StatusError {
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: int32(code), Reason: reason, Message: message,
	}}
}

// Of returns the Status for an error. One that is neither an API error nor
// the storage's becomes a 500 without a reason, as on the reference.
func Of(err error) metav1.Status {
	var api apierrors.APIStatus
	switch {
	case errors.As(err, &api):
	case errors.Is(err, storage.ErrUnknownOutcome):
		api = apierrors.NewTimeoutError(err.Error(), 0)
	case errors.Is(err, store.ErrUnreachable):
		unavailable := apierrors.NewServiceUnavailable(err.Error())
		unavailable.ErrStatus.Details = &metav1.StatusDetails{RetryAfterSeconds: 1} // so client-go outlasts a restart of etcd
		api = unavailable
	case errors.Is(err, storage.ErrUnavailable), errors.Is(err, storage.ErrClosed):
		api = apierrors.NewServiceUnavailable(err.Error())
	case errors.Is(err, store.ErrCompacted):
		api = apierrors.NewResourceExpired("The resourceVersion for the provided list is too old.")
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		api = apierrors.NewTimeoutError("request did not complete within the allotted timeout - "+err.Error(), 0)
	default:
		api = New(http.StatusInternalServerError, metav1.StatusReasonUnknown, err.Error())
	}
	s := api.Status()
	s.Kind, s.APIVersion = "Status", "v1"
	if s.Status == "" {
		s.Status = metav1.StatusFailure
	}
	if s.Code < 200 || s.Code > 599 {
		s.Code = http.StatusInternalServerError
	}
	return s
}

// Write answers a request with an error's Status, in JSON.
func Write(w http.ResponseWriter, err error) {
	s := Of(err)
	SetHeaders(w.Header(), &s)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(int(s.Code))
	_ = json.NewEncoder(w).Encode(&s) // the client has gone
}

// SetHeaders adds the headers that go with a Status.
func SetHeaders(h http.Header, s *metav1.Status) {
	if s.Details != nil && s.Details.RetryAfterSeconds > 0 {
		h.Set("Retry-After", strconv.Itoa(int(s.Details.RetryAfterSeconds)))
	}
}
