// Package engine reads and writes objects of any kind. It knows nothing of HTTP:
// the handlers and the server's own controllers both call it.
package engine

import (
	"context"
	"log/slog"
	"net/http"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/lru"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// An Engine serves one Store.
type Engine struct {
	Store    *store.Store
	Registry *registry.Registry
	Release  release.Release
	Source   *source.Source
	Logger   *slog.Logger

	// The fields below are set after New, and before the first request.

	Admission  admit.Chain
	Authorizer auth.Authorizer
	// Require returns the 403 for a request that the Authorizer does not allow.
	Require func(ctx context.Context, r *auth.Request) error
	// Connectors are by resource and subresource, such as "pods/log".
	Connectors map[string]Connector
	// Rehearsal says that the Store is a fork that will be thrown away. Admission is told that each write is a dry run.
	Rehearsal bool
	// WithoutProgram says that a tool has opened the Store, and lacks the kinds and conversions that its program may have in Go.
	WithoutProgram bool
	// Witness is nil outside tests.
	Witness Witness

	pluginClient, kindClient, directClient Client

	collections keyLocks[struct{}]
	// contended has a lock for each object whose writers take turns.
	contended   keyLocks[struct{}]
	claimTables sync.Map // of *claimTable by *registry.View
	afterWrites afterWrites
	routers     routers
	fieldSets   *lru.Cache[string, fieldSet] // by their text
}

// New returns an Engine whose Registry has no kinds yet.
func New(s *store.Store, r release.Release, src *source.Source, logger *slog.Logger) *Engine {
	e := &Engine{Store: s, Registry: registry.New(r, logger), Release: r, Source: src, Logger: logger}
	e.fieldSets = lru.New[string, fieldSet](fieldSetBytes)
	e.pluginClient, e.kindClient, e.directClient = *e.As("admission", Admitted), *e.As("kind", Admitted), *e.As("kind", Trusted)
	return e
}

// Wait returns when the engine's goroutines have. No write may start after it is called.
func (e *Engine) Wait() { e.afterWrites.delayed.Wait() }

// A Result is the answer to a request about one object: an Item of View, or else a Status.
type Result struct {
	Item
	View    *registry.View
	Status  *metav1.Status
	Created bool
	// Pending says that a deletion has only marked the object.
	Pending bool
}

// unstored returns an object that is not in the Store as a Result.
func unstored(view *registry.View, object kind.Object, revision int64) *Result {
	jsonx.Delete(object, "metadata", "resourceVersion")
	entry := store.NewEntry(storage.Key{}, revision, jsonx.AppendObject(nil, object))
	return &Result{Item: Item{Entry: entry, Revision: revision}, View: view}
}

func shown(ctx context.Context, view *registry.View, stored *store.Entry) (*Result, error) {
	entry, err := view.Show(ctx, stored)
	if err != nil {
		return nil, err
	}
	return &Result{Item: Item{Entry: entry, Revision: entry.Revision}, View: view}, nil
}

// NoSuchResource is the error for a resource that is not served.
func NoSuchResource() error {
	err := status.New(http.StatusNotFound, metav1.StatusReasonNotFound, "the server could not find the requested resource")
	err.ErrStatus.Details = &metav1.StatusDetails{}
	return err
}

// resolve finds a Ref's view in a snapshot, and its definition if it has one.
func (e *Engine) resolve(s *store.Snapshot, ref *admission.Ref) (*registry.View, *store.Entry, error) {
	resource, definition := e.Registry.Lookup(s, ref.Group, ref.Resource)
	if resource == nil {
		return nil, nil, NoSuchResource()
	}
	view := resource.View(ref.Version)
	if view == nil || view.Version.Unserved && ref.Version != "" {
		return nil, nil, NoSuchResource()
	}
	return view, definition, nil
}

// View returns the view that a Ref names, or nil. A replica catches up before it says nil.
func (e *Engine) View(ctx context.Context, ref *admission.Ref) (*registry.View, error) {
	if view, _, _ := e.resolve(e.Store.Snapshot(), ref); view != nil {
		return view, nil
	}
	s, err := e.Store.Sync(ctx)
	if err != nil {
		return nil, err
	}
	view, _, _ := e.resolve(s, ref)
	return view, nil
}

func keyOf(view *registry.View, namespace, name string) storage.Key {
	if !view.Resource.Namespaced {
		namespace = ""
	}
	return storage.Key{Resource: view.Resource.Stored, Namespace: namespace, Name: name}
}

func notFound(view *registry.View, name string) error {
	return apierrors.NewNotFound(view.Resource.GroupResource(), name)
}

func metaOf(object kind.Object) kind.Object { return jsonx.Ensure(object, "metadata") }

// copyField makes to's field what from's is, absent included.
func copyField(to, from kind.Object, name string) {
	if value, ok := from[name]; ok {
		to[name] = value
	} else {
		delete(to, name)
	}
}
