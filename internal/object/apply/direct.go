package apply

import (
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v4/merge"

	"github.com/coracle-k8s/coracle/apiserver/kind"
)

// errUnusual is how the direct way gives up. It has changed nothing by then.
var errUnusual = errors.New("apply: a case for the library")

// A walker goes over JSON values by their shape.
type walker struct {
	leaf fields // the empty node that the sets of one write share
	// unusual is set by whatever the direct way leaves to the library. The walk's results are then void.
	unusual bool
	// sawEmpty is set by an empty keyed list or an empty item. Those have no fields, which changes what pruning keeps.
	sawEmpty bool
	// typed says that a Codec has normalized both objects, so a part that is unchanged holds no misfit and needs no walk.
	typed bool
}

// isPlain reports whether the managers are at the write's version, and their sets fit the present schema.
func (a *attempt) isPlain(owners managers) bool {
	if a.tracker.libraryOnly || a.root.atomicObject() {
		return false
	}
	for i := range owners {
		if owners[i].apiVersion != a.apiVersion || owners[i].fields != nil && !a.topology().admits(owners[i].fields) {
			return false
		}
	}
	return true
}

// difference returns the fields that object adds or changes, and those that it removes, of the ones that the write can own.
func (a *attempt) difference(w *walker, old, object kind.Object) (changed, removed fields) {
	changed, removed = w.diffMembers(a.root, old, object)
	for _, path := range a.unowned(a.model) {
		changed, removed = cut(changed, path), cut(removed, path)
	}
	return changed, removed
}

// updateDirectly takes from the managers what an update changes or removes, and returns what it changes.
func (a *attempt) updateDirectly(old, object kind.Object, owners managers, self managerID) (changed fields, ok bool) {
	if !a.isPlain(owners) {
		return nil, false
	}
	w := &walker{leaf: fields{}, typed: a.version.Codec != nil}
	changed, removed := a.difference(w, old, object)
	if w.unusual {
		return nil, false
	}
	for i := range owners {
		owners[i].lose(removed)
		if owners[i].managerID != self {
			owners[i].lose(changed)
		}
	}
	return changed, true
}

func (a *attempt) applyDirectly(owners managers, self managerID, force bool) (applying, error) {
	if !a.isPlain(owners) {
		return applying{}, errUnusual
	}
	w := &walker{leaf: fields{}}
	last := owners.find(self).fields
	applied := w.configuredAgain(a.root, a.Object, last)
	if w.unusual {
		return applying{}, errUnusual
	}
	for _, path := range a.unowned(a.model) {
		applied = cut(applied, path)
	}
	merged := w.mergeMembers(a.root, a.live, a.Object)
	if last != nil {
		w.prune(a.root, merged, last, applied, owners, self)
	}
	changed, removed := a.difference(w, a.live, merged)
	if w.unusual {
		return applying{}, errUnusual
	}
	if !force {
		if err := conflictsWith(owners, self, changed); err != nil {
			return applying{}, err
		}
	}
	for i := range owners {
		if owners[i].managerID != self {
			owners[i].lose(changed)
			owners[i].lose(removed)
		}
	}
	return applying{merged, applied, changed != nil || removed != nil}, nil
}

func conflictsWith(owners managers, self managerID, changed fields) error {
	var contested fieldpath.ManagedFields
	var spent int64
	for _, m := range owners {
		if m.managerID == self {
			continue
		}
		if both := common(m.fields, changed); both != nil {
			if spent += work(shape{}, both, 0); spent > maxConflictWork {
				return apierrors.NewApplyConflict(nil, "Apply failed with more conflicts than can be listed, among them some with "+m.String())
			}
			set, err := toSet(both)
			if err != nil {
				return err
			}
			if contested == nil {
				contested = fieldpath.ManagedFields{}
			}
			contested[m.String()] = fieldpath.NewVersionedSet(set, fieldpath.APIVersion(m.apiVersion), false)
		}
	}
	if contested == nil {
		return nil
	}
	return merge.ConflictsFromManagers(contested)
}
