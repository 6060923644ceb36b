package engine

import (
	"context"
	"fmt"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// catchUp is how long a read waits for a revision that this server has not seen.
const catchUp = 3 * time.Second

// Get returns an object, in a state no older than the resourceVersion; if that is empty, the latest.
func (e *Engine) Get(ctx context.Context, ref *admission.Ref, resourceVersion string) (*Result, error) {
	snapshot, err := e.notOlderThan(ctx, resourceVersion)
	if err != nil {
		return nil, err
	}
	view, _, err := e.resolve(snapshot, ref)
	if err != nil {
		return nil, err
	}
	stored := snapshot.Get(keyOf(view, ref.Namespace, ref.Name))
	if stored == nil {
		return nil, notFound(view, ref.Name)
	}
	show := view.Show
	if resourceVersion == "" {
		show = view.ShowAfresh // the reference reads past its cache, so a broken conversion shows at once
	}
	entry, err := show(ctx, stored)
	if err != nil {
		return nil, e.unreadable(ctx, view, stored, err)
	}
	result := &Result{Item: Item{Entry: entry, Revision: entry.Revision}, View: view}
	if ref.Subresource == "scale" && view.Version.Scale != nil {
		return scaleResult(result)
	}
	return result, nil
}

func parseRevision(resourceVersion string) (int64, error) {
	if resourceVersion == "" {
		return 0, nil
	}
	revision, err := strconv.ParseUint(resourceVersion, 10, 64)
	if err != nil {
		return 0, field.Invalid(field.NewPath("resourceVersion"), resourceVersion, err.Error())
	}
	return int64(min(revision, 1<<63-1)), nil
}

func (e *Engine) notOlderThan(ctx context.Context, resourceVersion string) (*store.Snapshot, error) {
	if resourceVersion == "" {
		return e.Store.Sync(ctx)
	}
	revision, err := parseRevision(resourceVersion)
	if err != nil {
		return nil, err
	}
	return e.reach(ctx, revision)
}

// reach returns a state at a revision or later, or the 504 that tells a client to start afresh.
func (e *Engine) reach(ctx context.Context, revision int64) (*store.Snapshot, error) {
	if snapshot := e.Store.Snapshot(); snapshot.Revision() >= revision {
		return snapshot, nil
	}
	ctx, cancel := context.WithTimeout(ctx, catchUp)
	defer cancel()
	snapshot, err := e.Store.WaitFor(ctx, revision)
	if err == nil || ctx.Err() == nil {
		return snapshot, err
	}
	tooLarge := apierrors.NewTimeoutError(fmt.Sprintf("Too large resource version: %d, current: %d", revision, e.Store.Snapshot().Revision()), 1)
	tooLarge.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: metav1.CauseTypeResourceVersionTooLarge, Message: "Too large resource version"}}
	return nil, tooLarge
}
