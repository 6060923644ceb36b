package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Outdated reports whether Migrate has anything to do for an entry. Its resource is nil if no kind serves it.
func (c *Client) Outdated(resource *registry.Resource, e *store.Entry, dropUnknown bool) bool {
	switch {
	case e.Stale():
		return true
	case resource == nil:
		return false
	case resource.StoredView(e) != resource.View(""):
		return true
	case resource.Traits.FixedSchema: // its managers' versions are built in
		return false
	}
	managers, _ := jsonx.ValueAt(e.Data, "metadata", "managedFields").([]any)
	elsewhere := func(entry any) bool {
		manager, _ := entry.(map[string]any)
		return manager["apiVersion"] != resource.View("").APIVersion
	}
	return slices.ContainsFunc(managers, elsewhere) || dropUnknown && resource.UnknownFields(e, c.engine.Store.Exclusive()) != nil
}

// Migrate stores an outdated object again: at the storage version, with its managers at that
// version, and under the present key. It stays the same object, so it is neither admitted nor
// validated, its generation stays, and no AfterWrite is called.
//
// An object that cannot be converted is an error, but still gets the present key: the old one may have leaked.
func (c *Client) Migrate(ctx context.Context, key storage.Key, dropUnknown bool) (err error) {
	defer c.engine.catch(&err, c.author)
	for snapshot := c.engine.Store.Snapshot(); ; {
		stored, resource := snapshot.Get(key), c.engine.Registry.FindStored(snapshot, key.Resource)
		if stored == nil || !c.Outdated(resource, stored, dropUnknown) {
			return nil
		}
		w := storage.Write{Key: key, Revision: stored.Revision, Value: stored.Data}
		var failure error
		if resource != nil {
			// As for an apply, an object that has grown too large is refused, and does not lose its managers.
			a := &attempt{Write: c.newWrite(admission.Ref{}, Apply{}), engine: c.engine, snapshot: snapshot, key: key, stored: stored, dropsUnknown: dropUnknown}
			a.view, a.definition, _ = c.engine.resolve(snapshot, &admission.Ref{Group: resource.Group, Resource: resource.Plural})
			switch w.Value, failure = a.migrated(ctx); {
			case failure != nil && !stored.Stale():
				return failure
			case failure != nil: // the mark keeps the old bytes from passing for this kind's own
				w.Value = slices.Concat(bytes.TrimRight(stored.Data, store.Mark), []byte(store.Mark))
			}
			w.Guards = a.guards(w)
		}
		if !stored.Stale() && bytes.Equal(w.Value, stored.Data) {
			return nil // only corrupt managers are left
		}
		if _, err = c.engine.commit(ctx, c.author, w); !errors.Is(err, storage.ErrConflict) {
			return cmp.Or(err, failure)
		}
		if snapshot, err = c.engine.Store.Sync(ctx); err != nil {
			return err
		}
	}
}

// migrated returns the bytes to store for the attempt's object. Its view is that of the storage version.
func (a *attempt) migrated(ctx context.Context) (_ []byte, err error) {
	resource := a.view.Resource
	from := resource.StoredView(a.stored)
	if unknown := a.unknownFields(); unknown != nil && from != a.view {
		return nil, unknown.InTheWay()
	}
	if a.engine.WithoutProgram && !resource.Traits.FixedSchema {
		if err := a.checkNothingIsLost(from); err != nil {
			return nil, fmt.Errorf("%w: migrate it on the running server, whose program may have a kind or a conversion for it", err)
		}
	}
	if a.object, err = a.view.Read(ctx, a.stored); err != nil {
		return nil, err
	}
	if resource.Traits.FixedSchema {
		return a.encode(ctx)
	}
	if err := a.view.Tidy(a.object); err != nil { // what another replica has just written was read as it is
		return nil, err
	}
	original, err := cmp.Or(from, a.view).Read(ctx, a.stored)
	if err == nil {
		err = resource.Tracker().Migrate(ctx, a.object, original)
	}
	if err != nil {
		return nil, err
	}
	return a.encode(ctx)
}

// checkNothingIsLost fails if the stored object has more than its definition knows of. From is the view in which it is stored, or nil.
func (a *attempt) checkNothingIsLost(from *registry.View) error {
	if from == nil {
		return errors.New("its definition lacks the version in which it is stored")
	}
	judges := []*registry.View{from}
	if a.view.Resource.Kind.Convert == nil { // only the apiVersion changes
		judges = append(judges, a.view)
	}
	for _, view := range judges {
		object, err := jsonx.DecodeObject(a.stored.Data)
		if err != nil {
			return err
		}
		if lost, _ := view.Form.Prune(object); len(lost) > 0 { // a malformed field is shown to no one
			return fmt.Errorf("it would lose %s, which %s lacks", lost[0], view.APIVersion)
		}
	}
	return nil
}

// unknownFields returns the stored object's fields that no client sees, and that the attempt must keep.
func (a *attempt) unknownFields() *registry.UnknownFields {
	if a.dropsUnknown {
		return nil
	}
	return a.view.Resource.UnknownFields(a.stored, a.engine.Store.Exclusive())
}
