// Package auth says who makes a request, and whether they may.
package auth

import (
	"context"
	"net/http"
)

// A User is whoever makes a request.
type User struct {
	Name   string
	UID    string
	Groups []string
	Extra  map[string][]string
}

// An Authenticator finds the user behind a request. If it has a method
// CloseIdleConnections, as an http.Client has, a server calls that when it closes.
type Authenticator interface {
	// Authenticate returns nil and no error if the request has no credential of
	// its kind. After an error the other authenticators are still asked, but the
	// request is never taken as anonymous.
	Authenticate(r *http.Request) (*User, error)
}

// AuthenticatorFunc is a function as an [Authenticator].
type AuthenticatorFunc func(r *http.Request) (*User, error)

// Authenticate calls f.
func (f AuthenticatorFunc) Authenticate(r *http.Request) (*User, error) { return f(r) }

// A Request is what a user asks to do: a verb on a resource, or else on a path.
type Request struct {
	User User
	// Verb is get, list, watch, create, update, patch, delete, deletecollection or a
	// special verb such as bind. On a path it is the HTTP method in lower case.
	Verb string

	Group, Version               string
	Resource, Subresource        string // Resource is empty in a request for a path
	Namespace, Name              string
	LabelSelector, FieldSelector string

	Path string
}

// A Verdict is an authorizer's answer.
type Verdict int

// The verdicts.
const (
	NoOpinion Verdict = iota // ask the next authorizer; refuse if there is none
	Allow
	Deny // refuse, and ask no other
)

// A Decision is a verdict and its reason.
type Decision struct {
	Verdict Verdict
	Reason  string // shown to a user who is refused, and in the audit log
}

// An Authorizer decides on requests. Like an [Authenticator], it may have a method CloseIdleConnections.
type Authorizer interface {
	// Authorize must not change r. An error never allows a request.
	Authorize(ctx context.Context, r *Request) (Decision, error)
}

// AuthorizerFunc is a function as an [Authorizer].
type AuthorizerFunc func(ctx context.Context, r *Request) (Decision, error)

// Authorize calls f.
func (f AuthorizerFunc) Authorize(ctx context.Context, r *Request) (Decision, error) {
	return f(ctx, r)
}
