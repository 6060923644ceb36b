package control

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// An Env is what a controller works with.
type Env struct {
	// Name is the controller's, and the author of its writes.
	Name     string
	Store    *store.Store
	Registry *registry.Registry
	Release  release.Release
	Source   *source.Source
	Client   *engine.Client
	Logger   *slog.Logger
}

// NewEnv returns the Env of a controller that writes at a level.
func NewEnv(e *engine.Engine, name string, level engine.Level) Env {
	return Env{Name: name, Store: e.Store, Registry: e.Registry, Release: e.Release, Source: e.Source, Client: e.As(name, level), Logger: e.Logger}
}

// PlanAt has a key planned when the server's clock shows a time. The zero time cancels that.
func (env Env) PlanAt(q *Queue, key storage.Key, at time.Time) {
	if at.IsZero() {
		q.Cancel(key)
	} else {
		q.AddAt(key, time.Now().Add(at.Sub(env.Source.Now())))
	}
}

// RefTo names a stored object for the Client.
func RefTo(key storage.Key) admission.Ref {
	name := schema.ParseGroupResource(key.Resource)
	return admission.Ref{Group: name.Group, Resource: name.Resource, Namespace: key.Namespace, Name: key.Name}
}

// Edit returns the action that changes an object, unless it has changed since the controller judged it.
func (env Env) Edit(judged *store.Entry, change func(object kind.Object)) Action {
	return env.EditSubresource(judged, "", change)
}

// EditSubresource is Edit through a subresource, such as status.
func (env Env) EditSubresource(judged *store.Entry, subresource string, change func(object kind.Object)) Action {
	return func(ctx context.Context) error {
		ref := RefTo(judged.Key)
		ref.Subresource = subresource
		_, err := env.Client.Edit(ctx, ref, func(object kind.Object) error {
			if jsonx.String(object, "metadata", "resourceVersion") != strconv.FormatInt(judged.Revision, 10) {
				return apierrors.NewConflict(schema.GroupResource{Group: ref.Group, Resource: ref.Resource}, ref.Name,
					errors.New("it has changed since the controller judged it"))
			}
			change(object)
			return nil
		})
		return err
	}
}

// DropFinalizer is Edit that removes a finalizer.
func (env Env) DropFinalizer(judged *store.Entry, name string) Action {
	return env.Edit(judged, func(object kind.Object) {
		meta := jsonx.Map(object, "metadata")
		meta["finalizers"] = slices.DeleteFunc(jsonx.List(meta, "finalizers"), func(item any) bool { return item == name })
	})
}

// Delete returns the action that deletes an object, unless it has changed since the controller judged it.
func (env Env) Delete(judged *store.Entry, policy metav1.DeletionPropagation) Action {
	return func(ctx context.Context) error {
		return env.Client.Delete(ctx, RefTo(judged.Key), metav1.DeleteOptions{PropagationPolicy: &policy, Preconditions: &metav1.Preconditions{
			UID: new(types.UID(judged.UID())), ResourceVersion: new(strconv.FormatInt(judged.Revision, 10)),
		}})
	}
}

// Each runs an action for each item, [Workers] at once so that they share commits, and returns their errors in order.
func Each[T any](ctx context.Context, items []T, action func(ctx context.Context, item T) error) []error {
	return EachBy(ctx, Workers, items, action)
}

// EachBy is Each with any number at once.
func EachBy[T any](ctx context.Context, atOnce int, items []T, action func(ctx context.Context, item T) error) []error {
	errs := make([]error, len(items))
	var workers sync.WaitGroup
	for first := range min(atOnce, len(items)) {
		workers.Go(func() {
			for i := first; i < len(items); i += atOnce {
				if errs[i] = ctx.Err(); errs[i] == nil {
					errs[i] = Action(func(ctx context.Context) error { return action(ctx, items[i]) }).Try(ctx)
				}
			}
		})
	}
	workers.Wait()
	return errs
}

// All is Each for a list of actions.
func All[A ~func(context.Context) error](ctx context.Context, actions []A) []error {
	return Each(ctx, actions, func(ctx context.Context, action A) error { return action(ctx) })
}
