package match

import (
	"context"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/object/cellib"
)

// An Input is what expressions are asked about.
type Input struct {
	Request *Shown
	// Params and Namespace are null to expressions if they are nil.
	Params, Namespace map[string]any
	// NoAuthorizer makes it an error to use the variable authorizer.
	NoAuthorizer bool
}

// question starts a request for authorization by the user, about the request's resource if asked.
func (in Input) question(ctx context.Context, aboutResource bool) cellib.Question {
	r := in.Request.Request
	q := cellib.Question{Request: auth.Request{User: r.User}, Ask: func(request *auth.Request) (auth.Decision, error) {
		return r.Client.Authorize(ctx, request)
	}}
	if aboutResource {
		q.Group, q.Version, q.Resource, q.Subresource = r.Resource.Group, "*", r.Resource.Resource, r.Subresource
		q.Namespace, q.Name = NamespaceOf(r), r.Name
	}
	return q
}
