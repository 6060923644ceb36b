package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// unreadableReleases are those that call an object corrupt if it cannot be converted, and can delete it unread.
func unreadableReleases() release.Span { return release.Since(37) }

// unreadable returns the error for a stored object that a view has failed to show.
func (e *Engine) unreadable(ctx context.Context, view *registry.View, stored *store.Entry, err error) error {
	if !e.Release.In(unreadableReleases()) || ctx.Err() != nil || errors.As(err, new(apierrors.APIStatus)) {
		return err
	}
	key := strings.Join(slices.DeleteFunc([]string{view.Resource.Group, view.Resource.Plural, stored.Key.Namespace, stored.Key.Name},
		func(part string) bool { return part == "" }), "/")
	return apierrors.NewInternalError(fmt.Errorf("StorageError: corrupt object, Code: 7, Key: /%s, ResourceVersion: 0, "+
		"AdditionalErrorMsg: object not decodable revision=%d: %w", key, stored.Revision, err))
}

// DeletesUnread reports whether the options ask to delete an object that cannot be read, and the release can.
func (e *Engine) DeletesUnread(o *metav1.DeleteOptions) bool {
	asked := o.IgnoreStoreReadErrorWithClusterBreakingPotential
	return asked != nil && *asked && e.Release.In(unreadableReleases())
}

// deleteUnread removes an object whatever its finalizers and admission would say, but only if it cannot be read.
func (a *attempt) deleteUnread(ctx context.Context) (*Result, error) {
	resource := a.view.Resource
	const verb = "unsafe-delete-ignore-read-errors"
	d, _ := a.engine.Authorizer.Authorize(ctx, &auth.Request{
		User: a.User, Verb: verb, Group: resource.Group, Version: a.view.Version.Name,
		Resource: resource.Plural, Namespace: a.key.Namespace, Name: a.key.Name,
	})
	if d.Verdict != auth.Allow {
		return nil, apierrors.NewForbidden(resource.GroupResource(), a.key.Name, fmt.Errorf("not permitted to do %q, reason: %s", verb, d.Reason))
	}
	if a.stored = a.snapshot.Get(a.key); a.stored == nil {
		return nil, notFound(a.view, a.key.Name)
	}
	if _, err := a.view.ShowAfresh(ctx, a.stored); err == nil {
		key := "/registry" + strings.TrimPrefix(a.referenceKey(), "/registry")
		return nil, a.conflict(fmt.Errorf("StorageError: invalid object, Code: 4, Key: %s, ResourceVersion: 0, "+
			"AdditionalErrorMsg: unsafe deletion is not allowed because the object is decodable from storage", key))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if _, err := a.store(ctx, storage.Write{Key: a.stored.Key, Revision: a.stored.Revision}); err != nil {
		return nil, err
	}
	details := &metav1.StatusDetails{Kind: resource.Name, Name: a.key.Name}
	return &Result{Status: &metav1.Status{Status: metav1.StatusSuccess, Code: http.StatusOK, Details: details}}, nil
}
