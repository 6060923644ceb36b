// Package admission lets Go code change or refuse writes before they are stored.
package admission

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/auth"
)

// A Plugin is asked twice about each write: in the [Mutating] phase, before the
// object is validated, and in the [Validating] phase, after. A write that loses a
// race is tried again, so a plugin may be asked more often. It may call the server.
type Plugin interface {
	// Admit refuses the write by returning an error. An API error, such as those of
	// apimachinery's errors package, reaches the client as it is; any other as a 403.
	Admit(ctx context.Context, r *Request) error
}

// MutateFunc is a function as a [Plugin] of the [Mutating] phase. It may change r.Object in place.
type MutateFunc func(ctx context.Context, r *Request) error

// Admit calls f in the mutating phase.
func (f MutateFunc) Admit(ctx context.Context, r *Request) error {
	if r.Phase != Mutating {
		return nil
	}
	return f(ctx, r)
}

// ValidateFunc is a function as a [Plugin] of the [Validating] phase. It must not change r.Object.
type ValidateFunc func(ctx context.Context, r *Request) error

// Admit calls f in the validating phase.
func (f ValidateFunc) Admit(ctx context.Context, r *Request) error {
	if r.Phase != Validating {
		return nil
	}
	return f(ctx, r)
}

// A Phase is one of the two passes over the plugins.
type Phase int

// The phases, in their order.
const (
	Mutating Phase = iota + 1
	Validating
)

// An Operation is the kind of a write.
type Operation string

// The operations. A patch is an Update, or a Create if it makes the object.
const (
	Create  Operation = "CREATE"
	Update  Operation = "UPDATE"
	Delete  Operation = "DELETE"
	Connect Operation = "CONNECT"
)

// A Request is one attempt at a write.
type Request struct {
	Phase     Phase
	Operation Operation
	User      auth.User
	DryRun    bool

	Resource        schema.GroupVersionResource
	Subresource     string
	Kind            schema.GroupVersionKind // of Object: Scale on the subresource scale
	Namespace, Name string

	// Object is the new state, and nil for a deletion.
	Object map[string]any
	// OldObject is the stored state, and nil for a creation. It must not be changed.
	OldObject map[string]any
	// Options is a *metav1.CreateOptions, *metav1.UpdateOptions or *metav1.DeleteOptions. It is nil for Connect.
	Options runtime.Object

	// Client reads and writes other objects.
	Client Client

	// Warnings that a plugin appends are sent to the client.
	Warnings []string
	// Annotations that a plugin sets, making the map if need be, go to the audit log.
	Annotations map[string]string
}

// A Named plugin is one that a server can be told to enable or disable, such as LimitRanger.
type Named struct {
	Name   string
	Plugin Plugin
	// Off leaves the plugin out unless it is enabled by name.
	Off bool
	// Resources are those that it is asked about, such as "pods" or
	// "ingresses.networking.k8s.io", with their subresources. Empty means all.
	Resources []string
}
