package celadmit

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/cellib"
	"github.com/coracle-k8s/coracle/internal/jsonx"
)

// An Input is what expressions are asked about.
type Input struct {
	// Request has the resource, kind and objects of the version that was matched.
	Request *admission.Request
	// Original is the request as it was made. Nil means that it is Request.
	Original *admission.Request
	// Params and Namespace are null to expressions if they are nil.
	Params, Namespace map[string]any
}

func (in *Input) original() *admission.Request {
	if in.Original != nil {
		return in.Original
	}
	return in.Request
}

// request returns an AdmissionRequest as JSON, which leaves out what is empty.
func (in *Input) request() map[string]any {
	r, original := in.Request, in.original()
	user := map[string]any{}
	setText(user, "username", r.User.Name)
	setText(user, "uid", r.User.UID)
	if len(r.User.Groups) > 0 {
		user["groups"] = r.User.Groups
	}
	if len(r.User.Extra) > 0 {
		user["extra"] = r.User.Extra
	}
	request := map[string]any{
		"kind": kindOf(r), "requestKind": kindOf(original), "resource": resourceOf(r), "requestResource": resourceOf(original),
		"operation": string(r.Operation), "userInfo": user, "dryRun": r.DryRun, "options": optionsOf(r),
	}
	setText(request, "subResource", r.Subresource)
	setText(request, "requestSubResource", original.Subresource)
	setText(request, "name", r.Name)
	setText(request, "namespace", r.Namespace)
	return request
}

func setText(object map[string]any, key, value string) {
	if value != "" {
		object[key] = value
	}
}

func kindOf(r *admission.Request) map[string]any {
	return map[string]any{"group": r.Kind.Group, "version": r.Kind.Version, "kind": r.Kind.Kind}
}

func resourceOf(r *admission.Request) map[string]any {
	return map[string]any{"group": r.Resource.Group, "version": r.Resource.Version, "resource": r.Resource.Resource}
}

func optionsOf(r *admission.Request) any {
	var kind string
	switch r.Options.(type) {
	case *metav1.CreateOptions:
		kind = "CreateOptions"
	case *metav1.UpdateOptions:
		kind = "UpdateOptions"
	case *metav1.DeleteOptions:
		kind = "DeleteOptions"
	}
	value, _ := jsonx.Normalize(r.Options) // options always encode
	options, _ := value.(map[string]any)
	if options == nil {
		return nil
	}
	options["apiVersion"], options["kind"] = "meta.k8s.io/v1", kind
	return options
}

// question starts a request for authorization by the user, about the request's resource if asked.
func (in *Input) question(ctx context.Context, aboutResource bool) cellib.Question {
	r := in.original()
	q := cellib.Question{Request: auth.Request{User: r.User}, Ask: func(request *auth.Request) (auth.Decision, error) {
		if r.Client == nil {
			return auth.Decision{}, errors.New("there is no authorizer")
		}
		return r.Client.Authorize(ctx, request)
	}}
	if aboutResource {
		q.Group, q.Version, q.Resource, q.Subresource = r.Resource.Group, "*", r.Resource.Resource, r.Subresource
		q.Namespace, q.Name = r.Namespace, r.Name
	}
	return q
}
