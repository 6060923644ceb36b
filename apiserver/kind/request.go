package kind

import (
	"io"
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

// A Request is one attempt at a write, as a kind's functions see it.
type Request struct {
	// Object is the new state, at Version. Default and Prepare change it in place.
	Object Object
	// OldObject is the stored state at Version, and nil for a creation. It must not be changed.
	OldObject Object

	Version         string
	Subresource     string
	Namespace, Name string
	User            auth.User
	DryRun          bool
	// Verb is create, update or patch, as for the authorizer. It is empty for a deletion.
	Verb string
	// Now is the server's time when the attempt began.
	Now time.Time
	// Release is the release of Kubernetes that the server answers as. Its String is like "1.36".
	Release release.Release

	// Client reads and writes other objects.
	Client admission.Client
	// Direct is set for a Review and a Subresource's Create, which have been admitted already.
	// It is Client without admission, and its Update stores the changed object as it is.
	Direct admission.Client
	// Claimed reports whether another object has the claim, or another write is about to take it. A
	// claim that it finds free is kept for this write. It is set if the kind has Claims.
	Claimed func(claim string) bool
	// Respond is set for a Subresource's Connect. It begins an answer with code 200 and content of a media type, such
	// as "text/plain". Each write is sent at once, and fails if the client has gone or takes over a minute.
	// The writer is for one goroutine at a time, and good until Connect returns.
	Respond func(contentType string) io.Writer
	// Handle is set for a Subresource's Connect, and is the other way to answer. It gives the HTTP request, without its
	// credentials, to a handler, which may read the body, set any header, and hijack the connection to upgrade it.
	Handle func(handler http.Handler)
	// Warnings that a function appends are sent to the client.
	Warnings []string
}

// A Conversion asks for objects at another version.
type Conversion struct {
	// Objects are to be changed or replaced, in place. Each has its present
	// apiVersion, which is not To; the server sets the new one afterwards.
	Objects []Object
	// To is the apiVersion that is wanted, such as "example.com/v2".
	To string
	// Previous is set when one object has been updated at another version than To, and is about to be stored. It is
	// the state before, at To, and must not be changed. From it Convert can keep what the writer's version does not have.
	Previous Object
}

// A Deletion is one attempt to delete an object.
type Deletion struct {
	// Object is a copy of the stored state. Changes to it are stored if the object
	// stays for now, as it does with a finalizer or a grace period. If BeforeDelete sets
	// its deletionTimestamp, the server adds no marks of its own.
	Object  Object
	Options *metav1.DeleteOptions
	// GracePeriodSeconds is how long the object may take to end. It starts as nil, for a
	// kind without graceful deletion. Above zero the object is only marked, until a
	// later deletion sets zero.
	GracePeriodSeconds *int64

	DryRun bool
	// Now is the server's time when the attempt began.
	Now    time.Time
	Client admission.Client
	// Warnings that BeforeDelete appends are sent to the client.
	Warnings []string
}
