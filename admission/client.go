package admission

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/auth"
)

// A Ref names an object, or without a Name a collection.
type Ref struct {
	Group       string
	Version     string // empty means the version that is stored
	Resource    string
	Subresource string
	Namespace   string
	Name        string
}

// A Client is the server as its own plugins, kinds and controllers call it. Its
// writes take the same path as anyone's, admission included, as a user whom
// nothing is forbidden. Errors are API errors, and the objects that it returns
// are the caller's. Only the server implements it, so that later
// releases can add methods; a fake must embed it.
type Client interface {
	// Get returns the latest state of an object.
	Get(ctx context.Context, ref Ref) (map[string]any, error)
	// List returns the latest state of a collection. An empty Namespace means all.
	List(ctx context.Context, ref Ref) ([]map[string]any, error)
	// Create fills in apiVersion and kind where they are missing.
	Create(ctx context.Context, ref Ref, object map[string]any) (map[string]any, error)
	// Update calls change on the latest state, again after each lost race, and
	// stores the result. An error from change ends it, and is returned as it is.
	Update(ctx context.Context, ref Ref, change func(object map[string]any) error) (map[string]any, error)
	// Delete deletes an object, or marks it for deletion if something holds it back.
	Delete(ctx context.Context, ref Ref, options metav1.DeleteOptions) error
	// Authorize asks the server's authorizers.
	Authorize(ctx context.Context, r *auth.Request) (auth.Decision, error)

	sealed()
}
