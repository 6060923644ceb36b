package registry

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A stored object is pruned and defaulted on its way out, by the schema of today,
// and converted. Mostly that changes nothing, and this file exists to know so
// without decoding: every write is guarded by its definition's revision, so an
// object younger than the definition was written under it.

// writesReadBack reports whether an object that is written at this version reads back as it is.
// It may not if it was converted, or if the status that a write drops has a default.
func (v *View) writesReadBack() bool {
	if v.Resource.Traits.FixedSchema {
		return true
	}
	if len(v.Resource.Versions) > 1 || v.Resource.Prepare != nil {
		return false
	}
	if !v.Version.Status || v.Version.Schema == nil {
		return true
	}
	root := v.Version.Schema()
	return root == nil || root.Properties["status"] == nil || root.Properties["status"].Default == nil
}

// Verbatim reports whether a stored entry is already what the view shows.
func (v *View) Verbatim(e *store.Entry) bool {
	return (v.Resource.wrote(e) || v.Resource.Traits.FixedSchema) && bytes.HasPrefix(e.Data, v.prefix) && v.readsBack()
}

// Calls reports whether showing an object may call out for a conversion. A list then asks for all of them at once.
func (v *View) Calls() bool { return v.Resource.Kind.Convert != nil && !v.Resource.Traits.FixedSchema }

func (v *View) callsFor(e *store.Entry) bool { return v.Calls() && !bytes.HasPrefix(e.Data, v.prefix) }

// Show returns a stored entry as the view shows it. That is made once, and shared by all who ask.
func (v *View) Show(ctx context.Context, e *store.Entry) (*store.Entry, error) {
	if v.Verbatim(e) {
		return e, nil
	}
	shown, err := e.Slot(store.SlotKey{View: v}).Get(ctx, func() (store.Derived, error) {
		entry, err := v.deriveOne(ctx, e)
		return store.Derived{Entry: entry}, err
	})
	return shown.Entry, err
}

// ShowAfresh is Show that calls out for a conversion even if an earlier answer is remembered.
func (v *View) ShowAfresh(ctx context.Context, e *store.Entry) (*store.Entry, error) {
	if v.callsFor(e) {
		return v.deriveOne(ctx, e)
	}
	return v.Show(ctx, e)
}

// ShowAll is Show for many entries, in place. It converts in one call all those that nobody else has, or is about to.
func (v *View) ShowAll(ctx context.Context, entries []*store.Entry) error {
	converted, err := v.convertAll(ctx, entries)
	for i := 0; i < len(entries) && err == nil; i++ {
		if shown := converted[entries[i]]; shown != nil {
			entries[i] = shown
		} else {
			entries[i], err = v.Show(ctx, entries[i])
		}
	}
	return err
}

// convertAll returns the entries that it has converted, by the stored ones. Those who wait
// for one of them do not share a failure, which another object may have caused.
func (v *View) convertAll(ctx context.Context, entries []*store.Entry) (map[*store.Entry]*store.Entry, error) {
	if !v.Calls() {
		return nil, nil
	}
	var stored []*store.Entry
	var slots []*store.Slot
	defer func() {
		for _, slot := range slots {
			slot.Release(nil)
		}
	}()
	for _, e := range entries {
		if !v.callsFor(e) {
			continue
		}
		if slot := e.Slot(store.SlotKey{View: v}); slot.Claim() {
			stored, slots = append(stored, e), append(slots, slot)
		}
	}
	shown := slices.Clone(stored)
	if err := v.derive(ctx, shown); err != nil {
		return nil, err
	}
	converted := make(map[*store.Entry]*store.Entry, len(stored))
	for i, slot := range slots {
		slot.Fill(store.Derived{Entry: shown[i]})
		converted[stored[i]] = shown[i]
	}
	return converted, nil
}

func (v *View) deriveOne(ctx context.Context, e *store.Entry) (*store.Entry, error) {
	entries := []*store.Entry{e}
	err := v.derive(ctx, entries)
	return entries[0], err
}

func (v *View) derive(ctx context.Context, entries []*store.Entry) error {
	objects := make([]kind.Object, len(entries))
	for i, e := range entries {
		object, err := Decode(e)
		if err != nil {
			return err
		}
		if stored := v.Resource.viewOf(jsonx.String(object, "apiVersion")); stored != nil && !stored.Verbatim(e) {
			object["kind"] = stored.Resource.Name
			if err := stored.conformStored(ctx, object); err != nil {
				return fmt.Errorf("the stored object %q: %w", e.Key.Name, err)
			}
		}
		objects[i] = object
	}
	if err := v.convert(ctx, objects, nil); err != nil {
		return err
	}
	for i, object := range objects {
		jsonx.Delete(object, "metadata", "resourceVersion")
		if data := jsonx.AppendObject(make([]byte, 0, len(entries[i].Data)), object); !bytes.Equal(data, entries[i].Data) {
			entries[i] = entries[i].With(data)
		}
	}
	return nil
}

// conformStored is Conform that drops what a newer schema finds malformed, so that the object stays readable.
func (v *View) conformStored(ctx context.Context, object kind.Object) (err error) {
	v.Form.Salvage(object)
	if v.PrunesAtOnce() {
		_, err = v.Conform(ctx, object)
	}
	return err
}

// Decode returns an entry's object, with its resourceVersion.
func Decode(e *store.Entry) (kind.Object, error) { return DecodeSharing(e, nil) }

// DecodeSharing is Decode by [jsonx.DecodeSharing].
func DecodeSharing(e *store.Entry, share func(text string) (kind.Object, error)) (kind.Object, error) {
	object, err := jsonx.DecodeSharing(e.Data, share)
	if err != nil {
		return nil, fmt.Errorf("the stored object %q: %w", e.Key.Name, err)
	}
	if e.Revision != 0 {
		jsonx.Set(object, strconv.FormatInt(e.Revision, 10), "metadata", "resourceVersion")
	}
	return object, nil
}

// Read returns a stored entry's object as the view shows it.
func (v *View) Read(ctx context.Context, e *store.Entry) (kind.Object, error) {
	shown, err := v.Show(ctx, e)
	if err != nil {
		return nil, err
	}
	return Decode(shown)
}

// FieldValues returns the values of the version's selectable Fields, for an entry that the view shows.
func (v *View) FieldValues(shown *store.Entry) ([]string, error) {
	slot := shown.Slot(store.SlotKey{View: v, Form: "fields"})
	derived, err := slot.Get(context.Background(), func() (store.Derived, error) { // a wait is for computing alone
		object, err := Decode(shown)
		if err != nil {
			return store.Derived{}, err
		}
		values := make([]string, len(v.Version.Fields))
		for i, f := range v.Version.Fields {
			if f.Value != nil {
				values[i] = f.Value(object)
			} else if value := jsonx.Get(object, strings.Split(f.Name, ".")...); value != nil {
				values[i] = fmt.Sprint(value)
			}
			values[i] = strings.Clone(values[i]) // or it would keep the whole decoded text
		}
		return store.Derived{Fields: values}, nil
	})
	return derived.Fields, err
}
