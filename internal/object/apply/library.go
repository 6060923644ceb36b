package apply

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	kschema "k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v4/merge"
	"sigs.k8s.io/structured-merge-diff/v4/typed"
	"sigs.k8s.io/structured-merge-diff/v4/value"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// thisUpdate stands for an update in the library, which so reports its changes apart from its manager's earlier ones.
const thisUpdate = "this update"

// updateByLibrary is updateDirectly for every case.
func (a *attempt) updateByLibrary(old, object kind.Object, owners managers) (changed fields, err error) {
	if tooWide(a.root, owners, old, object) {
		return nil, errTooWide
	}
	after, err := a.asTyped(object, typed.AllowDuplicates)
	if err != nil {
		return nil, fmt.Errorf("failed to convert new object (%s) to smd typed: %w", describe(object), err)
	}
	before, err := a.asTyped(old, typed.AllowDuplicates)
	if err != nil {
		return nil, fmt.Errorf("failed to convert live object (%s) to smd typed: %w", describe(old), err)
	}
	sets, err := owners.toSets()
	if err != nil {
		return nil, err
	}
	if _, sets, err = a.updater(owners).Update(before, after, fieldpath.APIVersion(a.apiVersion), sets, thisUpdate); err != nil {
		return nil, fmt.Errorf("failed to update ManagedFields (%s): %w", describe(object), err)
	}
	if err := owners.fromSets(sets); err != nil {
		return nil, err
	}
	return fromSet(sets[thisUpdate])
}

// applyByLibrary is applyDirectly for every case.
func (a *attempt) applyByLibrary(owners managers, self managerID, force bool) (applying, error) {
	if tooWide(a.root, owners, a.live, a.Object) {
		return applying{}, apierrors.NewRequestEntityTooLargeError(errTooWide.Error())
	}
	config, err := a.asTyped(a.Object)
	if err != nil {
		return applying{}, fmt.Errorf("failed to create typed patch object (%s): %s", describe(a.Object), a.reword(err))
	}
	live, err := a.asTyped(a.live, typed.AllowDuplicates)
	if err != nil {
		return applying{}, fmt.Errorf("failed to create typed live object (%s): %w", describe(a.live), err)
	}
	sets, err := owners.toSets()
	if err != nil {
		return applying{}, fmt.Errorf("failed to decode managed fields: %w", err)
	}
	result, sets, err := a.updater(owners).Apply(live, config, fieldpath.APIVersion(a.apiVersion), sets, self.String(), force)
	if err != nil {
		return applying{}, err
	}
	merged, ok := jsonx.Clone(result.AsValue().Unstructured()).(map[string]any)
	if !ok {
		return applying{}, errors.New("the applied object is empty")
	}
	if err := owners.fromSets(sets); err != nil {
		return applying{}, err
	}
	return applying{merged: merged, fields: owners.find(self).fields}, nil
}

func (a *attempt) updater(owners managers) *merge.Updater {
	c := &converter{attempt: a, done: map[conversion]*typed.TypedValue{}}
	ignored := map[fieldpath.APIVersion]*fieldpath.Set{fieldpath.APIVersion(a.apiVersion): setOfPaths(a.unowned(a.model))}
	for _, m := range owners {
		if other := c.modelAt(m.apiVersion); other != nil {
			ignored[fieldpath.APIVersion(m.apiVersion)] = setOfPaths(a.unowned(other))
		}
	}
	builder := merge.UpdaterBuilder{Converter: c, IgnoredFields: ignored, ReturnInputOnNoop: true}
	return builder.BuildUpdater()
}

func setOfPaths(paths [][]string) *fieldpath.Set {
	set := fieldpath.NewSet()
	for _, keys := range paths {
		var path fieldpath.Path
		for _, key := range keys {
			path = append(path, fieldpath.PathElement{FieldName: new(strings.TrimPrefix(key, "f:"))})
		}
		set.Insert(path)
	}
	return set
}

// asTyped checks an object, without its managedFields, against the model.
func (m *model) asTyped(object kind.Object, options ...typed.ValidationOptions) (*typed.TypedValue, error) {
	meta := jsonx.Map(object, "metadata")
	if _, ok := meta["managedFields"]; ok {
		object, meta = maps.Clone(object), maps.Clone(meta)
		delete(meta, "managedFields")
		object["metadata"] = meta
	}
	t := m.library()
	return typed.AsTyped(value.NewValueInterface(object), t.schema, t.ref, options...)
}

func describe(object kind.Object) string {
	return fmt.Sprintf("%s/%s; %v", jsonx.String(object, "metadata", "namespace"), jsonx.String(object, "metadata", "name"),
		kschema.FromAPIVersionAndKind(jsonx.String(object, "apiVersion"), jsonx.String(object, "kind")))
}

// reword gives the complaints about items without keys the words of the reference, whose library is newer.
func (a *attempt) reword(err error) string {
	problems, ok := errors.AsType[typed.ValidationErrors](err)
	if !ok {
		return err.Error()
	}
	const maxProblems = 100
	problems = problems[:min(len(problems), maxProblems)]
	for i, problem := range problems {
		if start, _, found := strings.Cut(problem.ErrorMessage, "omits key field "); found {
			if list, ok := shapeAt(a.root, problem.Path); ok && list.keyed() {
				problems[i].ErrorMessage = fmt.Sprintf("%somits all key fields %q (and doesn't have default values for any key fields)", start, list.keys())
			}
		}
	}
	return problems.Error()
}

// shapeAt follows a printed path, such as `.spec.parts[id="a"].holes`.
func shapeAt(h shape, path string) (shape, bool) {
	for path != "" {
		var ok bool
		if path[0] == '[' {
			_, path, ok = strings.Cut(path, "]")
			h = h.item()
		} else {
			end := 1 + strings.IndexAny(path[1:]+".", ".[")
			h, _, ok = h.member(path[1:end])
			path = path[end:]
		}
		if !ok {
			return h, false
		}
	}
	return h, true
}

func toSet(f fields) (*fieldpath.Set, error) {
	set := fieldpath.NewSet()
	return set, set.FromJSON(bytes.NewReader(jsonx.Append(nil, f)))
}

func fromSet(set fieldpath.VersionedSet) (fields, error) {
	if set == nil || set.Set().Empty() {
		return nil, nil
	}
	text, err := set.Set().ToJSON()
	if err != nil {
		return nil, err
	}
	return jsonx.DecodeObject(text)
}

func (owners managers) toSets() (fieldpath.ManagedFields, error) {
	sets := make(fieldpath.ManagedFields, len(owners))
	for _, m := range owners {
		if m.fields == nil {
			continue
		}
		set, err := toSet(m.fields)
		if err != nil {
			return nil, err
		}
		sets[m.String()] = fieldpath.NewVersionedSet(set, fieldpath.APIVersion(m.apiVersion), m.updatedAt == "")
	}
	return sets, nil
}

func (owners managers) fromSets(sets fieldpath.ManagedFields) error {
	for i := range owners {
		f, err := fromSet(sets[owners[i].String()])
		if err != nil {
			return err
		}
		owners[i].set(f)
	}
	return nil
}
