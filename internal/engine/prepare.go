package engine

import (
	"context"
	"errors"
	"maps"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine/status"
)

// checkVersion holds the object's resourceVersion against the stored one.
func (a *attempt) checkVersion(context.Context) error {
	meta := metaOf(a.object)
	var sent uint64
	var err error
	if text := jsonx.String(meta, "resourceVersion"); text != "" {
		sent, err = strconv.ParseUint(text, 10, 64)
	}
	_, posted := a.Change.(Create)
	switch {
	case posted && sent != 0 && err == nil && !a.DryRun:
		return errors.New("resourceVersion should not be set on objects to be created")
	case err != nil && !posted:
		return err
	case posted && a.DryRun: // the reply repeats it
	case a.stored == nil:
		delete(meta, "resourceVersion")
	case sent == 0 && (a.view.Resource.UnconditionalUpdate || a.clientView != a.view):
		copyField(meta, metaOf(a.old), "resourceVersion")
	case sent == 0:
		return apierrors.NewInvalid(schema.GroupKind{Group: a.view.Resource.Group, Kind: a.view.Resource.Plural}, a.Name, field.ErrorList{
			field.Invalid(field.NewPath("metadata", "resourceVersion"), sent, "must be specified for an update"),
		})
	case sent != uint64(a.stored.Revision):
		return a.conflict(errors.New("the object has been modified; please apply your changes to the latest version and try again"))
	}
	return nil
}

// prepare sets the fields that the server owns, and resets what this subresource may not change.
func (a *attempt) prepare(ctx context.Context) error {
	if err := a.checkNamespace(a.object); err != nil || a.trusted() {
		return err
	}
	if a.stored == nil {
		a.prepareNew()
	} else {
		a.reset()
		a.keepServerFields()
	}
	resource := a.view.Resource
	if resource.Prepare != nil {
		r := a.request()
		if errs := a.view.WrongTypes(ctx, r); len(errs) > 0 {
			return status.Invalid(resource.GroupKind(), r.Name, errs)
		}
		err := resource.Prepare(ctx, r)
		a.warn(r.Warnings...)
		if err != nil {
			return err
		}
		a.object = r.Object
	}
	if resource.Prepare != nil || resource.Traits.RoundTrips {
		if err := a.view.TidyChange(a.object, a.fixedParts()); err != nil {
			return apierrors.NewInternalError(err)
		}
	}
	if a.stored != nil && !resource.NoGeneration && !a.onStatus() {
		generation, _ := jsonx.Int(a.old, "metadata", "generation")
		if now, _ := jsonx.Int(a.object, "metadata", "generation"); now == generation && (a.sentEmpty || a.contentChanged()) {
			metaOf(a.object)["generation"] = generation + 1
		}
	}
	return nil
}

// trusted reports whether the attempt is an update that is stored as it is.
func (a *attempt) trusted() bool { return a.level == Trusted && a.stored != nil }

func (a *attempt) onStatus() bool { return a.Subresource == "status" && a.view.Version.Status }

// fixedParts returns the stored object if the attempt keeps all of it but the status and the metadata, and otherwise nil.
// That is so for the status of a built-in kind, whose Prepare changes nothing else. The rest then needs no copy and no pruning.
func (a *attempt) fixedParts() kind.Object {
	if a.onStatus() && a.view.Resource.Traits.RoundTrips {
		return a.old
	}
	return nil
}

func dropServerFields(object kind.Object) {
	meta := metaOf(object)
	for _, name := range [...]string{"uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"} {
		delete(meta, name)
	}
}

func (a *attempt) prepareNew() {
	const longestPrefix = 58
	dropServerFields(a.object)
	meta := metaOf(a.object)
	meta["uid"], meta["creationTimestamp"] = a.engine.Source.UID(), source.Timestamp(a.now)
	if prefix := jsonx.String(meta, "generateName"); prefix != "" && jsonx.String(meta, "name") == "" {
		meta["name"], a.generatedName = prefix[:min(len(prefix), longestPrefix)]+a.engine.Source.Suffix(), true
	}
	if !a.view.Resource.NoGeneration {
		meta["generation"] = int64(1)
	}
	if a.view.Version.Status && !a.view.Resource.StatusOnCreate {
		delete(a.object, "status")
	}
}

// reset takes from the old object whatever the request's subresource may not change.
func (a *attempt) reset() {
	sub := a.view.Subresource(a.Subresource)
	switch {
	case a.onStatus():
		a.keepOnly(".status")
	case sub != nil && sub.Paths != nil:
		a.keepOnly(sub.Paths...)
	case sub == nil && a.view.Version.Status && !a.view.Resource.Traits.StatusOnUpdate:
		if status, ok := a.old["status"]; ok {
			a.object["status"] = a.borrow(status)
		} else {
			delete(a.object, "status")
		}
	}
}

// keepOnly makes the object the old one, but for some paths. A typed kind also
// keeps its new metadata, and a custom one only the new managedFields.
func (a *attempt) keepOnly(paths ...string) {
	sent := a.object
	a.object = make(kind.Object, len(a.old)+1)
	for name, value := range a.old {
		if a.fixedParts() != nil {
			a.object[name] = value
		} else if name != "metadata" {
			a.object[name] = a.borrow(value)
		}
	}
	a.object["metadata"] = sent["metadata"]
	if !a.view.Resource.Traits.StatusWritesMetadata {
		meta := maps.Clone(a.borrow(a.old["metadata"]).(kind.Object))
		copyField(meta, metaOf(sent), "managedFields")
		a.object["metadata"] = meta
	}
	for _, path := range paths {
		keys := strings.Split(strings.TrimPrefix(path, "."), ".")
		last := len(keys) - 1
		if last > 0 && a.object[keys[0]] != nil {
			a.object[keys[0]] = jsonx.Clone(a.object[keys[0]])
		}
		if value, ok := jsonx.Map(sent, keys[:last]...)[keys[last]]; ok {
			jsonx.Set(a.object, value, keys...)
		} else {
			jsonx.Delete(a.object, keys...)
		}
	}
}

// borrow returns a part of the old object for the new one: a copy, if any later step might change it.
func (a *attempt) borrow(value any) any {
	if a.view.Resource.Prepare == nil && !a.view.Resource.Traits.RoundTrips {
		return value
	}
	return jsonx.Clone(value)
}

func (a *attempt) keepServerFields() {
	meta, old := metaOf(a.object), metaOf(a.old)
	if !a.DryRun { // it is lost only on the way to storage
		delete(meta, "selfLink")
	}
	copyField(meta, old, "generation")
	for _, name := range [...]string{"uid", "deletionGracePeriodSeconds"} {
		if meta[name] == nil {
			copyField(meta, old, name)
		}
	}
	for _, name := range [...]string{"creationTimestamp", "deletionTimestamp"} {
		if old[name] != nil {
			meta[name] = old[name]
		}
	}
}

// contentChanged compares all but the metadata, and but a status that is a subresource.
func (a *attempt) contentChanged() bool {
	counts := func(name string) bool { return name != "metadata" && (name != "status" || !a.view.Version.Status) }
	for name, value := range a.object {
		if old, ok := a.old[name]; counts(name) && (!ok || !jsonx.Equal(value, old)) {
			return true
		}
	}
	for name := range a.old {
		if _, ok := a.object[name]; !ok && counts(name) {
			return true
		}
	}
	return false
}
