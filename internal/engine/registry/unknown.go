package registry

import (
	"context"
	"fmt"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/patch"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/schema"
)

// Another release of a program may have stored fields that this one's schema lacks. No client is
// shown them, but every write puts them back, so that they are there when that release returns.
// The same holds for the fields of a later release of Kubernetes, which JSON does show.
// An object that is stored with such fields has the store.Mark, so that it is not served as it is.

// InternalGroup holds the server's own records, which no request reaches.
const InternalGroup = "coracle.internal"

// Evolves reports whether the kind is a program's own, which may differ between the program's releases.
func (r *Resource) Evolves() bool {
	return !r.Traits.Redefinable && !r.Traits.FixedSchema && r.Group != InternalGroup && r.Review == nil
}

// wrote reports whether an entry is known to be as this Kind writes it, provided that no replica has another Kind.
func (r *Resource) wrote(e *store.Entry) bool {
	return e.Revision > r.since && !e.Reloaded() && !e.Marked()
}

// StoredView returns the view of the version in which an entry is stored, or nil if the kind lacks that.
func (r *Resource) StoredView(e *store.Entry) *View {
	apiVersion, _ := jsonx.ValueAt(e.Data, "apiVersion").(string)
	return r.viewOf(apiVersion)
}

// UnknownFields are what a stored object has beyond its schema.
type UnknownFields struct {
	paths         []string
	view          *View
	stored, known kind.Object
}

// UnknownFields returns those of an entry that writes must keep, or nil. Exclusive says that there are no other replicas.
func (r *Resource) UnknownFields(e *store.Entry, exclusive bool) *UnknownFields {
	if e == nil || !r.Evolves() && !r.lacksLaterFields() || exclusive && r.wrote(e) {
		return nil
	}
	view := r.StoredView(e)
	stored, err := jsonx.DecodeObject(e.Data)
	if view == nil || err != nil {
		return nil // reading the object has failed already
	}
	delete(stored, "metadata")
	known := jsonx.CloneObject(stored)
	paths, _ := view.Form.Prune(known) // a malformed field is dropped, and is not unknown
	if len(paths) == 0 {
		return nil
	}
	view.Form.Salvage(known)
	return &UnknownFields{paths, view, stored, known}
}

// ToStorageWith is ToStorage that adds unknown fields, if u is not nil. As no conversion knows
// them, the object then stays at the version in which it is stored, and has to fit into that.
func (v *View) ToStorageWith(ctx context.Context, object kind.Object, replaced *store.Entry, u *UnknownFields) (kind.Object, error) {
	if u == nil {
		return v.ToStorage(ctx, object, replaced)
	}
	kept, err := v.convertUpdate(ctx, object, replaced, u.view)
	if err != nil {
		return nil, err
	}
	if v != u.view && u.view != v.Stored() {
		back, err := v.Resource.Convert(ctx, kept, v.APIVersion)
		if err == nil {
			_, err = v.Conform(ctx, back)
		}
		if err != nil {
			return nil, err
		}
		back["metadata"] = object["metadata"]
		if !jsonx.Equal(back, object) {
			return nil, fmt.Errorf("the change does not fit into %s, and %w", u.view.APIVersion, u.InTheWay())
		}
	}
	var root *schema.Schema
	if u.view.Version.Schema != nil {
		root = u.view.Version.Schema()
	}
	keepUnknown(root, kept, u.known, u.stored)
	if v.Resource.Traits.FixedSchema {
		err = u.checkKept(kept)
	}
	return kept, err
}

// InTheWay returns the error for an object that its unknown fields keep from the storage version.
func (u *UnknownFields) InTheWay() error {
	const few = 5
	return fmt.Errorf("the object is stored as %s with fields that this program does not know, such as %s: "+
		"run the release that has them, or migrate with DropUnknownFields", u.view.APIVersion, strings.Join(u.paths[:min(len(u.paths), few)], ", "))
}

// keepUnknown adds to a new value, in place, what stored has beyond known. What a write removes takes its unknown fields along.
func keepUnknown(s *schema.Schema, value, known, stored any) {
	if s == nil {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		known, _ := known.(map[string]any)
		stored, _ := stored.(map[string]any)
		for name, member := range stored {
			was, isKnown := known[name]
			switch now, present := value[name]; {
			case present && s.Properties[name] != nil:
				keepUnknown(s.Properties[name], now, was, member)
			case present:
				keepUnknown(s.AdditionalProperties, now, was, member)
			case !isKnown && member != nil, s.Properties[name] != nil && isHollow(was) && !isHollow(member):
				value[name] = member
			}
		}
	case []any:
		known, _ := known.([]any)
		stored, _ := stored.([]any)
		for i, at := range patch.MatchItems(s.ListMapKeys, value, known) {
			keepUnknown(s.Items, value[i], known[at], stored[at])
		}
	}
}

// isHollow reports whether a value is an object with nothing but such objects in it. A Go type may leave one out.
func isHollow(value any) bool {
	object, hollow := value.(map[string]any)
	for _, member := range object {
		hollow = hollow && isHollow(member)
	}
	return hollow
}
