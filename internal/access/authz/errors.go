package authz

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/auth"
)

// Forbidden returns the error for a refused request.
func Forbidden(r *auth.Request, reason string) error {
	resource := r.Resource
	if r.Subresource != "" {
		resource += "/" + r.Subresource
	}
	message := fmt.Sprintf("User %q cannot %s ", r.User.Name, r.Verb)
	switch {
	case r.Resource == "":
		message += fmt.Sprintf("path %q", r.Path)
	case r.Namespace == "":
		message += fmt.Sprintf("resource %q in API group %q at the cluster scope", resource, r.Group)
	default:
		message += fmt.Sprintf("resource %q in API group %q in the namespace %q", resource, r.Group, r.Namespace)
	}
	message = escape(message)
	if reason != "" {
		message += ": " + reason
	}
	return apierrors.NewForbidden(schema.GroupResource{Group: r.Group, Resource: r.Resource}, r.Name, errors.New(message))
}

func escape(s string) string {
	if !strings.ContainsAny(s, "&<>") {
		return s
	}
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(s)
}

// A Failure is an error that kept a request from being decided. As a handler it
// answers in plain text, as the reference does; elsewhere it is an API error.
type Failure struct{ Err error }

func (f Failure) Error() string { return f.Err.Error() }

// Status implements apierrors.APIStatus.
func (f Failure) Status() metav1.Status { return apierrors.NewInternalError(f.Err).Status() }

func (f Failure) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	http.Error(w, fmt.Sprintf("Internal Server Error: %q: %v", escape(r.RequestURI), f.Err), http.StatusInternalServerError)
}
