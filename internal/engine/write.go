package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/apply"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// This file is the way of every write to an object, whatever its kind and its caller:
//
//	read old → compute new → mutate → check version → prepare → validate → admit → commit
//
// Nothing is locked meanwhile. The commit succeeds only if what the attempt read
// is still so; otherwise the whole attempt is made again on the new state.

// A Write asks for a change to one object.
type Write struct {
	admission.Ref
	User auth.User
	// Change computes the new state. It is nil for a deletion.
	Change Change

	DryRun bool
	// Manager owns the fields that change. FieldManager is what the client named, if anything.
	Manager, FieldManager string
	// FieldValidation is Ignore, Warn or Strict. Empty means Warn.
	FieldValidation string
	// Delete has the options of a deletion.
	Delete *metav1.DeleteOptions

	// Warnings and Annotations are those of the last attempt, whether it failed or not.
	Warnings    []string
	Annotations map[string]string

	// system marks the server's own writes. No user name does: a client may have any.
	system bool
	// unwatched leaves out admission, and the managedFields of an update: for the objects
	// that a server starts with, and for what an admitted action does to its parent.
	unwatched bool
	// verbatim also leaves out prepare and validate.
	verbatim bool
	// ofCollection hides the name from admission, as the reference does for deletecollection.
	ofCollection bool
}

// An attempt is one pass of a Write over one snapshot.
type attempt struct {
	*Write
	engine     *Engine
	snapshot   *store.Snapshot
	view       *registry.View
	definition *store.Entry // of a custom kind

	stored      *store.Entry // nil for a creation
	old, object kind.Object  // the object before and after, at the view's version

	// face is the view in which the client and admission see the object: view
	// itself, but for the subresource scale. review holds both states in it.
	face   *registry.View
	review admission.Request

	generatedName, unpruned bool
	admittedUnder, guarded  []storage.Guard
	taken                   map[string]bool // the claims of other objects, once asked for
}

// Write makes a change, or refuses it with an API error.
func (e *Engine) Write(ctx context.Context, w *Write) (_ *Result, err error) {
	if w.system {
		// No handler is above a controller's write to catch a plugin's panic.
		defer func() {
			if cause := recover(); cause != nil {
				err = apierrors.NewInternalError(fmt.Errorf("panic: %v", cause))
			}
		}()
	}
	var own *turn
	defer func() {
		if own != nil {
			e.endTurn(own)
		}
	}()
	for losses := 1; ; losses++ {
		if own == nil {
			e.giveWay(ctx, w)
		}
		snapshot, err := e.Store.Sync(ctx)
		if err != nil {
			return nil, err
		}
		a := attempt{Write: w, engine: e, snapshot: snapshot}
		if a.view, a.definition, err = e.resolve(snapshot, &w.Ref); err != nil {
			return nil, err
		}
		result, err := a.run(ctx)
		w.Warnings, w.Annotations = a.review.Warnings, a.review.Annotations
		if !errors.Is(err, storage.ErrConflict) {
			return result, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if own == nil && losses >= lossesBeforeTurn {
			own = a.takeTurn()
		}
	}
}

func (a *attempt) run(ctx context.Context) (*Result, error) {
	if err := a.readOld(ctx); err != nil {
		return nil, err
	}
	if a.Change == nil {
		return a.delete(ctx)
	}
	for _, step := range [...]func(*attempt, context.Context) error{
		(*attempt).computeNew,
		(*attempt).mutate,
		(*attempt).checkVersion,
		(*attempt).prepare,
		(*attempt).validate,
		(*attempt).admit,
	} {
		if err := step(a, ctx); err != nil {
			return nil, err
		}
	}
	result, err := a.commit(ctx)
	if err == nil && a.face != a.view {
		return scaleResult(result)
	}
	return result, err
}

func (a *attempt) readOld(ctx context.Context) (err error) {
	a.face = a.view
	if _, creates := a.Change.(Create); !creates {
		a.stored = a.snapshot.Get(keyOf(a.view, a.Namespace, a.Name))
	}
	if a.stored != nil {
		a.old, err = a.view.Read(ctx, a.stored)
	}
	a.review.OldObject = a.old
	if err == nil && a.Subresource == "scale" && a.view.Version.Scale != nil {
		a.face = scaleView()
		a.review.OldObject, err = scaleOf(a.view, a.old, true)
	}
	return err
}

func (a *attempt) computeNew(ctx context.Context) (err error) {
	if a.review.Object, err = a.Change.compute(ctx, a); err != nil {
		return err
	}
	if a.stored == nil {
		if err := a.mayCreate(ctx); err != nil {
			return err
		}
	}
	a.dropDuplicateOwners("")
	return nil
}

func (a *attempt) mutate(ctx context.Context) error {
	a.describe()
	if !a.unwatched {
		if err := a.engine.Admission.Mutate(ctx, a.view.Resource.Qualified, &a.review, a.redefault); err != nil {
			return err
		}
		a.dropDuplicateOwners(" after mutating admission happens")
	}
	if a.object = a.review.Object; a.face != a.view {
		return a.scaleParent()
	}
	return nil
}

func (a *attempt) admit(ctx context.Context) (err error) {
	if a.unwatched {
		return nil
	}
	if a.face == a.view {
		a.review.Object = a.object
	} else if a.review.Object, err = scaleOf(a.view, a.object, true); err != nil {
		return err
	}
	if a.review.Name == "" {
		a.review.Name = jsonx.String(a.object, "metadata", "name")
	}
	a.admittedUnder, err = a.engine.Admission.Validate(ctx, a.view.Resource.Qualified, &a.review)
	return err
}

// commit does nothing on a dry run or when the bytes are unchanged, and
// deletes a terminating object that nothing holds any longer.
func (a *attempt) commit(ctx context.Context) (*Result, error) {
	key := keyOf(a.view, a.Namespace, a.Name)
	if a.unpruned {
		if _, err := a.view.Prune(a.object); err != nil {
			return nil, err
		}
	}
	var revision int64
	if a.stored != nil {
		revision = a.stored.Revision
		apply.KeepTimes(a.object, a.old)
	} else {
		key.Name = jsonx.String(a.object, "metadata", "name")
		if err := a.checkAbsent(key); err != nil {
			return nil, err
		}
	}
	if a.released() {
		_, err := a.store(ctx, storage.Write{Key: key, Revision: revision})
		return unstored(a.view, a.object, revision), err
	}

	data, err := a.encode(ctx)
	if err != nil {
		return nil, err
	}
	entry := a.stored
	if entry == nil || !bytes.Equal(data, entry.Data) {
		if entry, err = a.store(ctx, storage.Write{Key: key, Revision: revision, Value: data}); err != nil {
			return nil, err
		}
	}
	result, err := shown(ctx, a.view, entry)
	if err == nil {
		result.Created = a.stored == nil
	}
	return result, err
}

// store commits a write with the attempt's guards. On a dry run it only returns what would be stored.
func (a *attempt) store(ctx context.Context, w storage.Write) (*store.Entry, error) {
	if a.DryRun {
		if w.Value == nil {
			return a.stored, nil
		}
		return store.NewEntry(w.Key, w.Revision, w.Value), nil
	}
	if w.Value != nil {
		w.Guards = a.guards(w)
		a.guarded = w.Guards
	}
	entry, err := a.engine.Store.Commit(ctx, w)
	if after := a.view.Resource.AfterWrite; err == nil && after != nil {
		r := a.request()
		if r.Name = w.Key.Name; w.Value == nil {
			r.Object = nil
		}
		after(context.WithoutCancel(ctx), r)
	}
	return entry, err
}

// guards keep an object from being written under a schema that has been
// replaced, and a new one from outliving its namespace or its definition.
func (a *attempt) guards(w storage.Write) []storage.Guard {
	guards := a.admittedUnder
	if a.definition != nil {
		guards = append(guards, storage.Guard{Key: a.definition.Key, Revision: a.definition.Revision})
	}
	if w.Revision == 0 && w.Key.Namespace != "" && !a.unwatched {
		guard := storage.Guard{Key: storage.Key{Resource: "namespaces", Name: w.Key.Namespace}}
		if namespace := a.snapshot.Get(guard.Key); namespace != nil {
			guard.Revision = namespace.Revision
		}
		guards = append(guards, guard)
	}
	if a.claimsMore() {
		guards = append(guards, storage.Guard{Key: storage.Key{Resource: w.Key.Resource}, Revision: a.snapshot.Revision()})
	}
	return guards
}

func (a *attempt) checkAbsent(key storage.Key) error {
	existing := a.snapshot.Get(key)
	if existing == nil {
		return nil
	}
	if a.generatedName {
		return storage.ErrConflict // try another
	}
	err := apierrors.NewAlreadyExists(a.view.Resource.GroupResource(), key.Name)
	if existing.Terminating() {
		err.ErrStatus.Message = fmt.Sprintf("object is being deleted: %s", err.ErrStatus.Message)
	}
	return err
}

// released reports whether an update removes the last thing that kept a deleted object.
func (a *attempt) released() bool {
	if a.stored == nil || !a.stored.Terminating() {
		return false
	}
	grace, _ := jsonx.Int(a.old, "metadata", "deletionGracePeriodSeconds")
	return grace == 0 && !a.held(a.object)
}

func (a *attempt) held(object kind.Object) bool {
	held := a.view.Resource.Held
	return len(jsonx.List(object, "metadata", "finalizers")) > 0 || held != nil && held(object)
}
