package engine

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// This file is the way of every write to an object, whatever its kind and its caller:
//
//	read old → compute new → mutate → check version → prepare → validate → claim → admit → commit
//
// These invariants hold:
//
//   - An attempt reads one snapshot and holds no lock that another must have, so a plugin may call the server.
//   - The commit succeeds only if the object and the guards are as they were in that snapshot.
//     Otherwise nothing is written, and the whole attempt is made again on the new state: see contention.go.
//   - What depends on a whole collection, such as a free address or the rest of a quota, is checked again
//     at the commit. Other writes to the collection do not make the attempt fail: see shared.go.
//   - Nothing changes stored, old or admission.OldObject once readOld has set them. The new state may share parts of old.
//   - From computeNew through mutate, the new state is admission.Object, as the client sees it.
//     From then on it is object, which is complete, valid and at the request's version by admit.
//   - Only encode sees the storage version.
//
// A lock on the object would be simpler, but a webhook that writes would deadlock, and it would not reach other replicas.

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

	// author names the part of the server that writes. It is empty for a client, whose level is Admitted.
	author string
	level  Level
	// asStored leaves the result unconverted. A conversion would stay in memory for as long as the object does.
	asStored bool
}

// An attempt is one pass of a Write over one snapshot.
type attempt struct {
	*Write
	engine     *Engine
	snapshot   *store.Snapshot
	now        time.Time
	view       *registry.View
	definition *store.Entry // of a custom kind

	// key is the object's. Its Name is empty for a creation until the name is known.
	key storage.Key
	// stored is the object in the snapshot, and nil for a creation.
	stored *store.Entry
	// old and object are its state before and after, at the view's version.
	old, object kind.Object
	// oldSets are the field sets that old shares with other objects, in order.
	oldSets []fieldSet

	// clientView is how the client and admission see the object. It is view itself, except on a subresource such as scale.
	clientView *registry.View
	// admission holds both states in the clientView, and gathers the warnings and the conditions.
	admission admit.Request

	generatedName bool
	// unpruned says that object may have unknown fields, which are dropped at the commit.
	unpruned bool
	// dropsUnknown says that the fields which another release of the program has stored are not kept.
	dropsUnknown bool
	// reserved are the claims that the attempt keeps from others until it ends.
	reserved []string
	// newClaims are those that object has and old has not, sorted.
	newClaims []string
	// sentEmpty says that the request had an empty field which counts as a change, although it is not stored.
	sentEmpty bool
	// sentEmptyMap says that the request had an empty map as the kind's ValidatesEmpty.
	sentEmptyMap bool
	// sentNull says that the request had a null in the kind's NullBytesIn.
	sentNull bool
}

// Write makes a change, or refuses it with an API error.
func (e *Engine) Write(ctx context.Context, w *Write) (*Result, error) {
	return e.write(ctx, w, w.Namespace, w.Name)
}

// write is Write for an object that the request need not name, as in the deletion of a collection.
func (e *Engine) write(ctx context.Context, w *Write, namespace, name string) (*Result, error) {
	var own turn
	defer own.end()
	for {
		a, err := e.begin(ctx, w, namespace, name)
		if err != nil {
			return nil, err
		}
		result, err := a.run(ctx)
		if !errors.Is(err, storage.ErrConflict) {
			return result, err
		}
		own.await(ctx, &e.contended, a.key)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
}

// begin starts an attempt on a snapshot that holds every acknowledged write.
func (e *Engine) begin(ctx context.Context, w *Write, namespace, name string) (*attempt, error) {
	snapshot, err := e.Store.Sync(ctx)
	if err != nil {
		return nil, err
	}
	view, definition, err := e.resolve(snapshot, &w.Ref)
	if err != nil {
		return nil, err
	}
	return &attempt{
		Write: w, engine: e, snapshot: snapshot, now: e.Source.Now(),
		view: view, clientView: view, definition: definition, key: keyOf(view, namespace, name),
	}, nil
}

// end hands the attempt's warnings and annotations to the caller, and gives up what it has reserved.
func (a *attempt) end() {
	a.Warnings, a.Annotations = a.admission.Warnings, a.admission.Annotations
	a.releaseClaims(nil)
}

func (a *attempt) run(ctx context.Context) (*Result, error) {
	defer a.end()
	if a.Change == nil && a.engine.DeletesUnread(a.Delete) {
		return a.deleteUnread(ctx)
	}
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
		(*attempt).claim,
		(*attempt).admit,
	} {
		if err := step(a, ctx); err != nil {
			return nil, err
		}
	}
	result, err := a.commit(ctx)
	if err == nil && a.clientView != a.view {
		return scaleResult(result)
	}
	return result, err
}

func (a *attempt) readOld(ctx context.Context) (err error) {
	if _, creates := a.Change.(Create); !creates {
		a.stored = a.snapshot.Get(a.key)
	}
	if a.stored != nil {
		if a.old, err = a.readSharing(ctx); err == nil {
			a.old = a.view.Adopt(ctx, a.stored, a.old, a.engine.Store.Exclusive())
		}
	}
	if err != nil && a.Change == nil {
		return a.engine.unreadable(ctx, a.view, a.stored, err)
	}
	a.admission.OldObject = a.old
	if err == nil && a.Subresource == "scale" && a.view.Version.Scale != nil {
		a.clientView = scaleView()
		a.admission.OldObject, err = scaleOf(a.view, a.old, true)
	}
	return err
}

func (a *attempt) computeNew(ctx context.Context) (err error) {
	if a.admission.Object, err = a.Change.compute(ctx, a); err != nil {
		return err
	}
	if a.stored == nil {
		if err := a.mayCreate(ctx); err != nil {
			return err
		}
	}
	switch a.Change.(type) {
	case *Patch, Apply: // On the reference, mutating admission sees the duplicates that these have made.
	default:
		a.dropDuplicateOwners("")
	}
	return nil
}

func (a *attempt) mutate(ctx context.Context) error {
	a.describe()
	if a.level == Admitted {
		if err := a.engine.Admission.Mutate(ctx, a.view.Resource.Qualified, &a.admission); err != nil {
			return err
		}
	}
	a.dropDuplicateOwners(" after mutating admission happens")
	a.object = a.admission.Object
	if a.clientView != a.view {
		return a.scaleParent()
	}
	return nil
}

func (a *attempt) admit(ctx context.Context) (err error) {
	if a.level != Admitted {
		return nil
	}
	if a.clientView == a.view {
		a.admission.Object = a.object
	} else if a.admission.Object, err = scaleOf(a.view, a.object, true); err != nil {
		return err
	}
	if a.admission.Name == "" {
		a.admission.Name = jsonx.String(a.object, "metadata", "name")
	}
	return a.engine.Admission.Validate(ctx, a.view.Resource.Qualified, &a.admission)
}
