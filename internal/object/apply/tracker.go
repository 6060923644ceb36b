// Package apply is server-side apply, and the upkeep of managedFields on every write.
//
// There are two ways to an answer. The general one, in library.go, hands the objects and
// the field sets to structured-merge-diff. The direct one, in direct.go, works on JSON
// values and on fieldsV1 as it is stored, touches only what a write changes, and takes
// linear time. It gives up on whatever is unusual: managers at other versions, a changed
// topology, duplicate keys, values that do not fit. Tests hold it to the library's answers.
//
// An entry of managedFields is never changed in place, so objects may share entries.
package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	kschema "k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/structured-merge-diff/v4/merge"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

// A Tracker serves one kind. New is cheap: merge types are derived at first use.
type Tracker struct {
	kind    *kind.Kind
	convert Convert
	models  sync.Map // of *model, by apiVersion
	// libraryOnly switches the direct way off, so that tests can compare the two.
	libraryOnly bool
}

// Convert returns a normalized copy of an object at another apiVersion of its kind. It serves the versions that have a Codec.
type Convert func(ctx context.Context, object kind.Object, apiVersion string) (kind.Object, error)

// New returns the Tracker of a kind.
func New(k *kind.Kind, convert Convert) *Tracker { return &Tracker{kind: k, convert: convert} }

// A Write is one attempt at a write.
type Write struct {
	Version     *kind.Version
	Subresource string // with "scale", Live and Object are Scales, and Parent is set
	Manager     string
	Force       bool
	Now         time.Time
	Release     release.Release
	// Live is the stored state at Version, with its managedFields, and nil for a creation. It is not changed.
	Live kind.Object
	// Object is the new state for Update, decoded and defaulted; for Apply it is the configuration, just parsed.
	Object kind.Object
	// Parent is the stored object that a Scale is a view of.
	Parent kind.Object
}

// An attempt is a Write with what follows from it.
type attempt struct {
	*Write
	*model
	ctx     context.Context
	tracker *Tracker
	live    kind.Object // Live, or the kind's zero object
}

func (t *Tracker) begin(ctx context.Context, w *Write) *attempt {
	a := &attempt{Write: w, ctx: ctx, tracker: t, live: w.Live}
	if w.Parent != nil {
		a.model = t.scaleModel()
	} else {
		a.model = t.modelOf(w.Version)
	}
	if a.live == nil {
		a.live = a.zero()
	}
	return a
}

// Update sets w.Object's managedFields, for a POST, a PUT or a patch that is not an apply. As on the reference it
// cannot fail. For a Scale they are the parent's new managedFields, which the caller moves there.
func (t *Tracker) Update(ctx context.Context, w *Write) {
	a := t.begin(ctx, w)
	owners := a.requested()
	if len(owners) > 0 || w.Live == nil { // an object without managers stays untracked
		var err error
		// An object that cannot be tracked keeps the managers that it had. Until 1.34 it loses them.
		if owners, err = a.update(a.live, w.Object, owners, w.Manager); err != nil && w.Release.Since(35) {
			owners, _ = a.stored()
		}
	}
	a.finish(w.Object, owners)
}

// requested returns the managers that an update starts from: the request's if it has valid ones, or else the stored.
func (a *attempt) requested() managers {
	if sent := entriesOf(a.Object); len(sent) > 0 && a.Subresource == "" && !sameEntries(sent, entriesOf(a.live)) {
		if len(sent) == 1 && isEmptyEntry(sent[0]) {
			return nil
		}
		if owners, err := readUntrusted(sent); err == nil {
			return a.adopt(owners)
		}
	}
	owners, _ := a.stored() // corrupt ones are dropped
	return owners
}

func (a *attempt) stored() (managers, error) {
	if a.Parent != nil {
		return a.scaleManagers()
	}
	owners, err := readManagers(entriesOf(a.live))
	return a.adopt(owners), err
}

func (a *attempt) finish(object kind.Object, owners managers) {
	if a.Parent != nil {
		owners = a.parentManagers(owners)
	}
	owners.writeTo(object)
}

// update gives the named manager the fields that differ between two objects, and takes them from all others.
func (a *attempt) update(old, object kind.Object, owners managers, name string) (managers, error) {
	self := managerID{name: name, subresource: a.Subresource, updatedAt: a.apiVersion}
	changed, ok := a.updateDirectly(old, object, owners, self)
	if !ok {
		var err error
		if changed, err = a.updateByLibrary(old, object, owners); err != nil {
			return nil, err
		}
	}
	dropServerFields(changed)
	if len(changed) > 0 {
		m := owners.ensure(self, a.apiVersion)
		m.set(union(m.fields, changed))
		m.touch(a.Now)
	}
	return owners.compact().capUpdaters(), nil
}

// Apply returns the merged object with its managedFields (for a Scale, the parent's), not yet pruned or defaulted.
// But for entries of managedFields, it shares nothing with w.Live or w.Object. Errors are API errors, or else become
// a 500 as on the reference.
func (t *Tracker) Apply(ctx context.Context, w *Write) (kind.Object, error) {
	a := t.begin(ctx, w)
	owners, err := a.stored()
	if err != nil {
		return nil, fmt.Errorf("failed to decode managed fields: %w", err)
	}
	if err := a.checkConfiguration(); err != nil {
		return nil, err
	}
	if len(owners) == 0 && w.Live != nil {
		owners, err = a.update(a.zero(), a.live, nil, "before-first-apply")
		if err = cmp.Or(a.refuseOnScale("live", ""), err); err != nil {
			return nil, fmt.Errorf("failed to create manager for existing fields: %w", err)
		}
	}
	self := managerID{name: w.Manager, subresource: w.Subresource}
	owners.ensure(self, a.apiVersion)
	result, err := a.apply(owners, self, w.Force)
	if conflicts, ok := errors.AsType[merge.Conflicts](err); ok {
		if conflicts = a.lessClientSide(conflicts); len(conflicts) > 0 {
			return nil, conflictError(conflicts)
		}
		result, err = a.apply(owners, self, true)
	}
	if err != nil {
		return nil, err
	}
	dropServerFields(result.fields)
	merged, m := result.merged, owners.find(self)
	m.set(result.fields)
	m.apiVersion = a.apiVersion
	if result.differs || !sameBesidesManagers(merged, a.live) {
		if err := a.refuseOnScale("new", jsonx.String(merged, "metadata", "name")); err != nil {
			return nil, err
		}
		m.touch(a.Now)
	}
	a.finish(merged, owners.compact())
	a.keepLastApplied(merged)
	return merged, nil
}

// An applying is what an apply comes to.
type applying struct {
	merged  kind.Object
	fields  fields // of the configuration
	differs bool   // if set, merged is known to differ from the live object
}

// apply takes from the other managers what they lose, unless it fails. Conflicts are a merge.Conflicts.
func (a *attempt) apply(owners managers, self managerID, force bool) (applying, error) {
	result, err := a.applyDirectly(owners, self, force)
	if errors.Is(err, errUnusual) {
		return a.applyByLibrary(owners, self, force)
	}
	return result, err
}

func (a *attempt) checkConfiguration() error {
	apiVersion, name := jsonx.String(a.Object, "apiVersion"), jsonx.String(a.Object, "kind")
	if apiVersion != a.apiVersion || name != a.kindName {
		return apierrors.NewBadRequest(fmt.Sprintf("invalid object type: %v", kschema.FromAPIVersionAndKind(apiVersion, name)))
	}
	if entriesOf(a.Object) != nil {
		return apierrors.NewBadRequest("metadata.managedFields must be nil")
	}
	return nil
}
