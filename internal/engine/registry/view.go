package registry

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/object/conform"
	"github.com/coracle-k8s/coracle/internal/object/table"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A View is a resource at one version.
type View struct {
	Resource   *Resource
	Version    *kind.Version
	APIVersion string
	Form       conform.Form
	Printer    func() *table.Printer

	prefix    []byte // with which the canonical JSON of this version begins
	readsBack func() bool
}

func newView(r *Resource, version *kind.Version) *View {
	v := &View{
		Resource: r, Version: version, Form: conform.New(version),
		APIVersion: schema.GroupVersion{Group: r.Group, Version: version.Name}.String(),
		Printer:    sync.OnceValue(func() *table.Printer { return table.New(version) }),
	}
	v.prefix = jsonx.AppendString([]byte(`{"apiVersion":`), v.APIVersion)
	v.prefix = append(jsonx.AppendString(append(v.prefix, `,"kind":`...), r.Name), ',')
	v.readsBack = sync.OnceValue(v.writesReadBack)
	return v
}

// Detached returns the view of a kind that is in no registry, such as a subresource's input.
func Detached(k *kind.Kind) *View {
	return newView(&Resource{Kind: k}, &k.Versions[0])
}

// GroupVersionKind names the type of the view's objects.
func (v *View) GroupVersionKind() schema.GroupVersionKind {
	return v.Resource.GroupKind().WithVersion(v.Version.Name)
}

// Subresource returns one of the version's further subresources, or nil.
func (v *View) Subresource(name string) *kind.Subresource {
	for i := range v.Version.Subresources {
		if v.Version.Subresources[i].Name == name {
			return &v.Version.Subresources[i]
		}
	}
	return nil
}

// Conform prunes and defaults an object, in place.
func (v *View) Conform(ctx context.Context, object kind.Object) (unknown []string, err error) {
	return v.ConformChange(ctx, object, nil)
}

// ConformChange is Conform that does not prune again the parts that equal those of a stored object, which may be nil.
func (v *View) ConformChange(ctx context.Context, object, stored kind.Object) (unknown []string, err error) {
	empty, putBack := v.EmptyFields(object), setAside(object, stored)
	unknown, err = v.Form.Prune(object)
	putBack()
	if err != nil {
		return nil, err
	}
	if err := v.Form.Default(object); err != nil {
		return nil, err
	}
	// Validation refuses an object with a value of the wrong type, so it needs no defaults.
	if v.fitForGo(object) && v.Resource.Default != nil {
		empty.restore()
		v.Resource.Default(ctx, &kind.Request{Object: object, Version: v.Version.Name})
		err = v.TidyChange(object, stored)
	}
	return unknown, err
}

// setAside takes out of an object the parts, such as a spec, that equal those of the stored one.
func setAside(object, stored kind.Object) (putBack func()) {
	if stored == nil {
		return func() {}
	}
	aside := kind.Object{}
	for name, value := range object {
		if !jsonx.IsHeader(name) && name != "status" && stored[name] != nil && jsonx.Equal(value, stored[name]) {
			aside[name] = value
			delete(object, name)
		}
	}
	return func() { maps.Copy(object, aside) }
}

// fitForGo readies an object for the functions of a kind that is written in Go, and reports whether it has its schema's types.
func (v *View) fitForGo(object kind.Object) bool {
	return v.Resource.Traits.Redefinable || v.Form.FitTypes(object)
}

// WrongTypes returns the errors about the values that a kind's Prepare must not be given, as they break the schema's types.
func (v *View) WrongTypes(ctx context.Context, r *kind.Request) field.ErrorList {
	if v.fitForGo(r.Object) {
		return nil
	}
	return slices.DeleteFunc(v.Form.Validate(ctx, new(*r), nil), func(err *field.Error) bool { return err.Type != field.ErrorTypeTypeInvalid })
}

// Validate appends to errs what the schema and the kind find wrong with r.Object. The kind is asked only about an object that fits the schema.
func (v *View) Validate(ctx context.Context, r *kind.Request, errs field.ErrorList) field.ErrorList {
	before := len(errs)
	errs = v.Form.Validate(ctx, r, errs)
	if len(errs) > before && v.Version.Schema != nil {
		return errs
	}
	if v.Resource.Validate != nil {
		v.fitForGo(r.Object)
		errs = append(errs, v.ratchet(ctx, r, v.Resource.Validate(ctx, r))...)
	}
	return errs
}

// PrunesAtOnce reports whether an object loses its unknown fields after each change, and not only when it is stored.
func (v *View) PrunesAtOnce() bool { return v.Resource.Traits.RoundTrips || v.Resource.Default != nil }

// Redefault is Conform after a mutation. As on the reference, a custom kind is not
// pruned yet, so later plugins see the unknown fields, and a stray null is refused.
func (v *View) Redefault(ctx context.Context, object kind.Object) error {
	if v.PrunesAtOnce() {
		_, err := v.Conform(ctx, object)
		return err
	}
	if _, err := objectmeta.Coerce(object); err != nil {
		return err
	}
	return v.Form.Default(object)
}

// Tidy makes an object well-formed again after Go code has changed it.
func (v *View) Tidy(object kind.Object) error { return v.TidyChange(object, nil) }

// TidyChange is Tidy that passes over the parts that equal those of a stored object, which may be nil.
func (v *View) TidyChange(object, stored kind.Object) error {
	defer setAside(object, stored)()
	if err := v.Form.ToJSON(object); err != nil {
		return err
	}
	_, err := v.Form.Prune(object)
	return err
}

// convert brings objects to this version, in place, with one call of the kind's function. Previous may be nil.
func (v *View) convert(ctx context.Context, objects []kind.Object, previous kind.Object) error {
	var places []int
	c := kind.Conversion{To: v.APIVersion, Previous: previous}
	converter := v.Resource
	for i, object := range objects {
		from := jsonx.String(object, "apiVersion")
		if from == v.APIVersion {
			continue
		}
		if source := v.Resource.viewOf(from); source == nil && v.Resource.Traits.Redefinable {
			return fmt.Errorf("request to convert CR from an invalid group/version: %s", from)
		} else if source != nil && source.Resource.StoredAs != "" {
			converter = source.Resource
		}
		places, c.Objects = append(places, i), append(c.Objects, object)
	}
	if len(places) > 0 && converter.Kind.Convert != nil {
		if err := converter.Kind.Convert(ctx, &c); err != nil {
			return err
		}
	}
	if len(c.Objects) != len(places) {
		return fmt.Errorf("the conversion of %d objects to %s returned %d", len(places), c.To, len(c.Objects))
	}
	for i, object := range c.Objects {
		if jsonx.Map(object, "metadata") == nil {
			return fmt.Errorf("the conversion to %s returned an object without metadata", v.APIVersion)
		}
		object["apiVersion"], object["kind"] = v.APIVersion, v.Resource.Name
		if err := v.Tidy(object); err != nil {
			return fmt.Errorf("the conversion to %s returned a malformed object: %w", v.APIVersion, err)
		}
		objects[places[i]] = object
	}
	return nil
}

func (v *View) convertCopy(ctx context.Context, object, previous kind.Object) (kind.Object, error) {
	objects := []kind.Object{jsonx.CloneObject(object)}
	if err := v.convert(ctx, objects, previous); err != nil {
		return nil, err
	}
	return objects[0], nil
}

// Stored returns the View of the kind and version in which the objects are stored.
func (v *View) Stored() *View { return v.Resource.home.View("") }

// ToStorage returns an object as it is stored: itself, or else a converted copy. It replaces an entry, which may be nil.
func (v *View) ToStorage(ctx context.Context, object kind.Object, replaced *store.Entry) (kind.Object, error) {
	if stored := v.Stored(); stored != v {
		return v.convertUpdate(ctx, object, replaced, stored)
	}
	return object, nil
}

// convertUpdate returns a copy of an object at another view. If the entry
// that it replaces may have fields that v lacks, a program's own Convert is given that.
func (v *View) convertUpdate(ctx context.Context, object kind.Object, replaced *store.Entry, to *View) (_ kind.Object, err error) {
	var previous kind.Object
	if replaced != nil && to != v && v.Resource.Evolves() && v.Resource.StoredView(replaced) != v {
		if previous, err = to.Read(ctx, replaced); err != nil {
			return nil, err
		}
	}
	return to.convertCopy(ctx, object, previous)
}
