// Package upgrade keeps stored objects usable when a program's kinds, or its keys, change between its releases.
//
// For each of a program's own kinds there is a record, which no request reaches. In format 1 it is stored under
// the kind's resource in storedkinds.coracle.internal, and is:
//
//	{"apiVersion":"coracle.internal/v1","kind":"StoredKind","metadata":{"name":RESOURCE},"storedVersions":{APIVERSION:DIGEST}}
//
// It names the versions in which objects may be stored, each with the SHA-256 of the schema that they are known to
// fit. So a start decodes the objects of a version only if its schema has changed.
package upgrade

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	recordResource = "storedkinds." + registry.InternalGroup
	recordVersion  = registry.InternalGroup + "/v1"
)

// Part refuses to start a server on objects that its kinds cannot serve whole, and writes the records.
func Part(env *part.Env) part.Part {
	if env.Rehearsal { // the server that it copies has done both
		return part.Part{}
	}
	var writes []control.Action
	check := func() error {
		snapshot := env.Store.Snapshot()
		var faults []error
		for _, k := range env.Registry.Static() {
			write, err := survey(env.Engine, snapshot, env.Registry.Find(snapshot, k.Group, k.Plural))
			faults = append(faults, err)
			if write != nil {
				writes = append(writes, write)
			}
		}
		reportUnserved(env.Engine, snapshot)
		return errors.Join(faults...)
	}
	seed := func(ctx context.Context) error {
		due := writes
		writes = nil // they do not hold for the objects of a reload, which the next start checks
		if err := cmp.Or(control.All(ctx, due)...); err != nil {
			return err
		}
		return ReencryptRecords(ctx, env.Engine)
	}
	return part.Part{Checks: []func() error{check}, Seeds: []func(context.Context) error{seed}}
}

// ReencryptRecords puts the server's own records, such as its signing key, under the present key. No request
// reaches them, so whoever rewrites only the Secrets would leave them in plaintext, or under a key that is given up.
func ReencryptRecords(ctx context.Context, e *engine.Engine) error {
	snapshot := e.Store.Snapshot()
	for resource := range snapshot.Resources() {
		if !isInternal(resource) {
			continue
		}
		for entry := range snapshot.Range(resource, "", storage.Key{}) {
			if !entry.Stale() {
				continue
			}
			if err := e.As("upgrade", engine.Trusted).Migrate(ctx, entry.Key, false); err != nil {
				return fmt.Errorf("%s: %w", record.Name(entry.Key), err)
			}
		}
	}
	return nil
}

func isInternal(resource string) bool {
	return schema.ParseGroupResource(resource).Group == registry.InternalGroup
}

// reportUnserved logs the resources that have objects, and neither a kind nor a definition.
func reportUnserved(e *engine.Engine, s *store.Snapshot) {
	for resource := range s.Resources() {
		defined := e.Registry.Shadows(resource) || s.Get(storage.Key{Resource: registry.DefinitionResource, Name: resource}) != nil
		if !defined && !isInternal(resource) {
			e.Logger.Warn("no kind serves some stored objects; they are kept until their namespaces are deleted", "resource", resource, "objects", s.Count(resource))
		}
	}
}

// survey checks the objects of a program's own kind. It returns the write that brings the kind's record up to date, or nil.
func survey(e *engine.Engine, s *store.Snapshot, resource *registry.Resource) (control.Action, error) {
	if !resource.Evolves() || resource.StoredAs != "" {
		return nil, nil
	}
	key := storage.Key{Resource: recordResource, Name: resource.Stored}
	old := s.Get(key)
	var recorded kind.Object
	if old != nil {
		if format := jsonx.ValueAt(old.Data, "apiVersion"); format != recordVersion {
			return nil, fmt.Errorf("%s has the format %v, which this version of Coracle does not read: use a newer one", record.Name(key), format)
		}
		recorded, _ = jsonx.ValueAt(old.Data, "storedVersions").(kind.Object)
	}
	versions := kind.Object{resource.View("").APIVersion: digest(resource.View(""))}
	for entry := range s.Range(resource.Stored, "", storage.Key{}) {
		view, err := placeOf(resource, entry)
		if err == nil && versions[view.APIVersion] == nil {
			versions[view.APIVersion] = digest(view)
		}
		if err == nil && versions[view.APIVersion] != recorded[view.APIVersion] {
			err = checkTypes(view, entry)
		}
		if err != nil {
			return nil, fmt.Errorf("the stored %s cannot be served: %w", record.Name(entry.Key), err)
		}
	}
	data := jsonx.AppendObject(nil, kind.Object{
		"apiVersion": recordVersion, "kind": "StoredKind", "metadata": kind.Object{"name": key.Name}, "storedVersions": versions,
	})
	if old != nil && bytes.Equal(old.Data, data) {
		return nil, nil
	}
	return func(ctx context.Context) error {
		if err := e.As("upgrade", engine.Trusted).CreateFrom(ctx, key, data, old); !control.LostRace(err) {
			return err
		}
		return nil // another replica has written one; the next start holds it against the objects
	}, nil
}

// placeOf returns the view in which an entry is stored, and fails unless the kind has the entry's scope and version.
func placeOf(resource *registry.Resource, e *store.Entry) (*registry.View, error) {
	if inNamespace := e.Key.Namespace != ""; inNamespace != resource.Namespaced {
		return nil, fmt.Errorf("it was stored with Namespaced: %t, and a kind with objects cannot change its scope: "+
			"give the new kind another Plural, or first delete the objects with the earlier release", inNamespace)
	}
	view := resource.StoredView(e)
	if view == nil {
		return nil, fmt.Errorf("it is stored as %v, which is not among the kind's Versions: "+
			"keep that version until Server.Migrate has moved every object to another", jsonx.ValueAt(e.Data, "apiVersion"))
	}
	return view, nil
}

// checkTypes fails if a value has another type than the schema says. The kind's functions could not be given the object.
func checkTypes(view *registry.View, e *store.Entry) error {
	object, err := jsonx.DecodeObject(e.Data)
	if err != nil {
		return err
	}
	view.Form.Salvage(object)
	if errs := view.WrongTypes(context.Background(), &kind.Request{Object: object}); len(errs) > 0 {
		return fmt.Errorf("%w: a field can change its type only in a new version", errs[0])
	}
	return nil
}

func digest(view *registry.View) string {
	var text []byte
	if get := view.Version.Schema; get != nil {
		if root := get(); root != nil {
			text = jsonx.Append(nil, root.Value())
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
