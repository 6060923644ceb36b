package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// delete removes the object, or marks it if a finalizer or a grace period keeps it.
func (a *attempt) delete(ctx context.Context) (*Result, error) {
	if a.stored == nil {
		return nil, notFound(a.view, a.key.Name)
	}
	d := kind.Deletion{Object: jsonx.CloneObject(a.old), Options: a.Delete.DeepCopy(), DryRun: a.DryRun, Now: a.now, Client: &a.engine.kindClient}
	unguarded := a.Name == "" && a.view.Resource.Traits.CollectionSkipsBeforeDelete
	if before := a.view.Resource.BeforeDelete; before != nil && !unguarded {
		err := before(ctx, &d)
		a.warn(d.Warnings...)
		if err != nil {
			return nil, err
		}
		if err := a.view.Tidy(d.Object); err != nil {
			return nil, apierrors.NewInternalError(err)
		}
	}
	if err := a.checkPreconditions(); err != nil {
		return nil, err
	}
	a.object = d.Object
	meta := metaOf(a.object)
	grace, marked := a.markGraceful(&d)
	if grace > 0 && !marked {
		return a.pending(ctx) // its time is running already
	}
	setCollectorFinalizers(meta, d.Options)
	held := a.held(a.object)
	if held && !marked {
		a.markHeld(meta)
	}

	a.describe()
	options := a.admission.Options.(*metav1.DeleteOptions)
	options.Preconditions = d.Options.Preconditions
	if d.GracePeriodSeconds != nil {
		options.GracePeriodSeconds = &grace
	}
	if err := a.admitBothPhases(ctx, func() error { return nil }); err != nil {
		return nil, err
	}

	if held || marked {
		if err := a.storeMarks(ctx); err != nil {
			return nil, err
		}
	}
	if held || grace > 0 {
		return a.pending(ctx)
	}
	if marked && !a.DryRun { // the reference admits the marking and the removal each
		if err := a.admitRemoval(ctx); err != nil {
			return nil, err
		}
	}
	return a.remove(ctx, marked)
}

func (a *attempt) admitRemoval(ctx context.Context) (err error) {
	if a.admission.OldObject, err = a.view.Read(ctx, a.stored); err != nil {
		return err
	}
	return a.admitBothPhases(ctx, func() error { return nil })
}

func (a *attempt) checkPreconditions() error {
	p := a.Delete.Preconditions
	if p == nil {
		return nil
	}
	var cause error
	if uid := a.stored.UID(); p.UID != nil && string(*p.UID) != uid {
		cause = fmt.Errorf("the UID in the precondition (%s) does not match the UID in record (%s). The object might have been deleted and then recreated", *p.UID, uid)
	} else if version := jsonx.String(a.old, "metadata", "resourceVersion"); p.ResourceVersion != nil && *p.ResourceVersion != version {
		cause = fmt.Errorf("the ResourceVersion in the precondition (%s) does not match the ResourceVersion in record (%s). The object might have been modified", *p.ResourceVersion, version)
	} else {
		return nil
	}
	return apierrors.NewConflict(schema.GroupResource{Group: a.view.Resource.Group, Resource: a.view.Resource.Name}, a.key.Name, cause)
}

// markGraceful starts or shortens the grace period of a kind that has one. It
// returns the period now in force, and whether this deletion has set it.
func (a *attempt) markGraceful(d *kind.Deletion) (grace int64, marked bool) {
	if d.GracePeriodSeconds == nil {
		return 0, false
	}
	meta, now := metaOf(d.Object), a.now
	asked, start := d.GracePeriodSeconds, now
	if a.stored.Terminating() {
		running, _ := jsonx.Int(meta, "deletionGracePeriodSeconds")
		if asked = a.Delete.GracePeriodSeconds; running == 0 || asked == nil || *asked >= running {
			return running, false
		}
		end, _ := time.Parse(time.RFC3339, jsonx.String(meta, "deletionTimestamp"))
		start = end.Add(-seconds(running))
	} else {
		raiseGeneration(meta)
	}
	if grace = *asked; grace < 0 {
		grace = 1
	}
	end := start.Add(seconds(grace))
	if end.Before(now) {
		end, grace = now, min(grace, 1)
	}
	meta["deletionTimestamp"], meta["deletionGracePeriodSeconds"] = source.Timestamp(end), grace
	return grace, true
}

// seconds does not overflow: two centuries stand in for anything longer.
func seconds(n int64) time.Duration { return time.Duration(min(n, 200*365*24*3600)) * time.Second }

// markHeld marks an object that waits for its finalizers, unless its kind has marked it its own way.
func (a *attempt) markHeld(meta kind.Object) {
	held := a.view.Resource.Held
	switch {
	case meta["deletionTimestamp"] == nil:
		raiseGeneration(meta)
		meta["deletionTimestamp"] = source.Timestamp(a.now)
	case !a.stored.Terminating(), held != nil && held(a.object):
		return
	}
	meta["deletionGracePeriodSeconds"] = int64(0)
}

func raiseGeneration(meta kind.Object) {
	if generation, _ := jsonx.Int(meta, "generation"); generation > 0 {
		meta["generation"] = generation + 1
	}
}

// setCollectorFinalizers leaves the garbage collector the finalizer of the
// policy that was asked for. Without a policy, the object's own finalizers decide.
func setCollectorFinalizers(meta kind.Object, options *metav1.DeleteOptions) {
	var wanted string
	switch orphan, policy := options.OrphanDependents, options.PropagationPolicy; { //nolint:staticcheck // clients still send it
	case orphan == nil && policy == nil:
		return
	case orphan != nil && *orphan, policy != nil && *policy == metav1.DeletePropagationOrphan:
		wanted = metav1.FinalizerOrphanDependents
	case policy != nil && *policy == metav1.DeletePropagationForeground:
		wanted = metav1.FinalizerDeleteDependents
	}
	finalizers := slices.DeleteFunc(jsonx.Strings(meta, "finalizers"), func(name string) bool {
		return name != wanted && (name == metav1.FinalizerOrphanDependents || name == metav1.FinalizerDeleteDependents)
	})
	if wanted != "" && !slices.Contains(finalizers, wanted) {
		finalizers = append(finalizers, wanted)
	}
	meta["finalizers"] = jsonx.FromStrings(finalizers)
	if len(finalizers) == 0 {
		delete(meta, "finalizers")
	}
}

func (a *attempt) storeMarks(ctx context.Context) error {
	data, err := a.encode(ctx)
	if err != nil || bytes.Equal(data, a.stored.Data) {
		return err
	}
	marked, err := a.store(ctx, storage.Write{Key: a.stored.Key, Revision: a.stored.Revision, Value: data})
	if err == nil {
		a.stored = marked
	}
	return err
}

func (a *attempt) pending(ctx context.Context) (*Result, error) {
	result, err := shown(ctx, a.view, a.stored)
	if err == nil {
		result.Pending = true
	}
	return result, err
}

// removeMarked removes an object that the attempt has marked, whatever others have done to it since. The deletion
// has taken effect, and nothing new can hold the object. Another attempt would report it as not found, or as modified.
func (a *attempt) removeMarked(ctx context.Context) (*store.Entry, error) {
	for {
		s, err := a.engine.Store.Sync(ctx)
		if err != nil {
			return nil, err
		}
		latest := s.Get(a.stored.Key)
		if latest == nil || latest.UID() != a.stored.UID() {
			return a.stored, nil
		}
		a.snapshot, a.stored = s, latest
		last, err := a.store(ctx, storage.Write{Key: latest.Key, Revision: latest.Revision})
		if !errors.Is(err, storage.ErrConflict) || ctx.Err() != nil {
			return last, err
		}
	}
}

func (a *attempt) remove(ctx context.Context, marked bool) (*Result, error) {
	last, err := a.store(ctx, storage.Write{Key: a.stored.Key, Revision: a.stored.Revision})
	if marked && errors.Is(err, storage.ErrConflict) {
		last, err = a.removeMarked(ctx)
	}
	if err != nil {
		return nil, err
	}
	resource := a.view.Resource
	if resource.ReturnDeleted {
		return shown(ctx, a.view, last)
	}
	details := &metav1.StatusDetails{Group: resource.Group, Kind: resource.Plural, Name: a.key.Name, UID: types.UID(a.stored.UID())}
	return &Result{Status: &metav1.Status{Status: metav1.StatusSuccess, Details: details}}, nil
}

// DeleteCollection deletes what a query lists, one object after the other, and returns that list.
func (e *Engine) DeleteCollection(ctx context.Context, q *Query, w *Write) (*Page, error) {
	page, err := e.List(ctx, q)
	if err != nil {
		return nil, err
	}
	var warnings []string
	defer func() { w.Warnings = warnings }()
	for entry, err := range page.Entries {
		if err == nil {
			_, err = e.write(ctx, w, entry.Key.Namespace, entry.Key.Name)
			warnings = append(warnings, w.Warnings...)
		}
		if err != nil && !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	return page, nil
}
