package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/object/apply"
	"github.com/coracle-k8s/coracle/internal/object/patch"
	structural "github.com/coracle-k8s/coracle/schema"
)

// A Change is what sets one verb apart: how it computes the new object,
// pruned, defaulted and with its managedFields.
type Change interface {
	compute(ctx context.Context, a *attempt) (kind.Object, error)
}

// Create makes an object from a body.
type Create struct{ Body body.Body }

func (c Create) compute(ctx context.Context, a *attempt) (kind.Object, error) {
	object, err := a.decode(ctx, c.Body)
	if err == nil {
		err = a.checkNamespace(object)
	}
	if err != nil {
		return nil, err
	}
	dropServerFields(object)
	a.track(ctx, object)
	return object, nil
}

// Replace puts a body in the place of an object.
type Replace struct{ Body body.Body }

func (c Replace) compute(ctx context.Context, a *attempt) (kind.Object, error) {
	object, err := a.decode(ctx, c.Body)
	if err == nil {
		err = a.checkPlace(object)
	}
	if err != nil {
		return nil, err
	}
	if a.stored == nil && (!a.view.Resource.CreateOnUpdate || !a.routeCreates()) {
		return nil, notFound(a.view, a.Name)
	}
	if uid, was := jsonx.String(object, "metadata", "uid"), jsonx.String(a.old, "metadata", "uid"); uid != "" && uid != was {
		return nil, a.conflict(fmt.Errorf("StorageError: invalid object, Code: 4, Key: %s, ResourceVersion: 0, AdditionalErrorMsg: "+
			"Precondition failed: UID in precondition: %s, UID in object meta: %s", a.referenceKey(), uid, was))
	}
	a.track(ctx, object)
	return object, nil
}

// routeCreates reports whether a write to the request's subresource, if any, can make a missing object.
func (a *attempt) routeCreates() bool {
	return a.Subresource == "" || a.onStatus() && a.view.Resource.CreateOnUpdate && a.view.Resource.Traits.StatusCreates
}

// Patch is a JSON, merge or strategic merge patch.
type Patch struct {
	Type types.PatchType
	Data []byte

	parsed *patch.Patch
}

func (c *Patch) compute(ctx context.Context, a *attempt) (_ kind.Object, err error) {
	if c.parsed == nil && c.Type != types.JSONPatchType && a.engine.Release.Since(35) && !json.Valid(c.Data) {
		return nil, apierrors.NewBadRequest("invalid JSON patch")
	}
	if a.stored == nil {
		return nil, notFound(a.view, a.Name)
	}
	if c.parsed == nil {
		if c.parsed, err = patch.Parse(c.Type, c.Data); err != nil {
			return nil, err
		}
	}
	var keys *structural.Schema
	if c.Type == types.StrategicMergePatchType && a.clientView.Version.Schema != nil {
		keys = a.clientView.Version.Schema()
	}
	patched, err := c.parsed.Apply(cloneForPatch(a.admission.OldObject), keys)
	if err != nil {
		return nil, err
	}
	object, err := a.conformPatched(ctx, patched, c.parsed.Duplicates)
	if err != nil {
		return nil, c.invalid(patched, err)
	}
	if err := a.checkPlace(object); err != nil {
		return nil, err
	}
	a.track(ctx, object)
	return object, nil
}

// cloneForPatch shares the entries of managedFields, which neither a patch nor the tracker changes in place.
func cloneForPatch(old kind.Object) kind.Object {
	object := make(kind.Object, len(old)+1)
	for name, value := range old {
		if name != "metadata" {
			object[name] = jsonx.Clone(value)
		}
	}
	meta := maps.Clone(metaOf(old))
	for name, value := range meta {
		if entries, ok := value.([]any); ok && name == "managedFields" {
			meta[name] = slices.Clone(entries)
		} else {
			meta[name] = jsonx.Clone(value)
		}
	}
	object["metadata"] = meta
	return object
}

func (c *Patch) invalid(patched any, cause error) error {
	text := string(jsonx.Append(nil, patched))
	if value, err := jsonx.Decode(c.Data); err == nil && c.Type == types.StrategicMergePatchType {
		text = fmt.Sprintf("%+v", value)
	}
	return apierrors.NewInvalid(schema.GroupKind{}, "", field.ErrorList{field.Invalid(field.NewPath("patch"), text, cause.Error())})
}

// Apply is a server-side apply.
type Apply struct {
	Data  []byte
	Force bool
}

func (c Apply) compute(ctx context.Context, a *attempt) (kind.Object, error) {
	if a.stored == nil && !a.routeCreates() {
		return nil, notFound(a.view, a.Name)
	}
	configuration, complaints, err := body.ParseConfiguration(c.Data)
	subject := "YAML"
	if a.engine.Release.Since(35) {
		subject = "patch"
	}
	if err != nil {
		if cause, malformed := strings.CutPrefix(err.Error(), "error converting YAML to JSON: "); malformed && a.engine.Release.Since(35) {
			return nil, apierrors.NewBadRequest("error encoding patch: " + cause)
		}
		return nil, apierrors.NewBadRequest(fmt.Sprintf("error decoding %s: %v", subject, err))
	}
	w := a.tracked(configuration)
	w.Force = c.Force
	object, err := a.view.Resource.Tracker().Apply(ctx, w)
	if err != nil {
		return nil, err
	}
	if err := a.defaultMerged(ctx, object); err != nil {
		return nil, fmt.Errorf("failed to convert new object (%s/%s; %v) to proper version: unable to convert unstructured object to %[3]v: %w",
			jsonx.String(object, "metadata", "namespace"), jsonx.String(object, "metadata", "name"), a.clientView.GroupVersionKind(), err)
	}
	if len(complaints) > 0 && a.FieldValidation == metav1.FieldValidationStrict {
		return nil, apierrors.NewBadRequest("error strict decoding " + subject + ": error converting YAML to JSON: " + complaints[0])
	}
	_ = a.complain(complaints, nil) // only warns, as the case above is dealt with
	if uid := jsonx.String(object, "metadata", "uid"); uid != "" && a.stored == nil {
		return nil, a.conflict(fmt.Errorf("uid mismatch: the provided object specified uid %s, and no existing object was found", uid))
	}
	return object, a.checkPlace(object)
}

// defaultMerged defaults the result of an apply. As on the reference, that
// of a custom kind is not pruned until it is stored, so a null in it is refused.
func (a *attempt) defaultMerged(ctx context.Context, object kind.Object) error {
	if a.clientView.PrunesAtOnce() {
		_, err := a.conformSent(ctx, object)
		return err
	}
	objectmeta.Salvage(object)
	a.unpruned = true
	return a.clientView.Form.Default(object)
}

// edit is a change that Go code makes to a copy of the object, which shares the entries of its managedFields.
type edit func(object kind.Object) error

func (c edit) compute(ctx context.Context, a *attempt) (kind.Object, error) {
	if a.stored == nil {
		return nil, notFound(a.view, a.Name)
	}
	object := cloneForPatch(a.admission.OldObject)
	if err := c(object); err != nil {
		return nil, err
	}
	if err := a.clientView.Form.ToJSON(object); err != nil {
		return nil, err
	}
	if _, err := a.clientView.ConformChange(ctx, object, a.fixedParts()); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	a.track(ctx, object)
	return object, a.checkPlace(object)
}

func (a *attempt) tracked(object kind.Object) *apply.Write {
	w := &apply.Write{Version: a.view.Version, Subresource: a.Subresource, Manager: a.Manager, Now: a.now, Release: a.engine.Release, Live: a.admission.OldObject, Object: object}
	if a.clientView != a.view {
		w.Parent = a.old
	}
	return w
}

// track records in managedFields who made the change.
func (a *attempt) track(ctx context.Context, object kind.Object) {
	if _, creates := a.Change.(Create); creates || a.level == Admitted {
		a.view.Resource.Tracker().Update(ctx, a.tracked(object))
	}
}

func (a *attempt) conflict(cause error) error {
	return apierrors.NewConflict(a.view.Resource.GroupResource(), a.Name, cause)
}

// referenceKey is where the reference would keep the object, which one of its messages shows.
func (a *attempt) referenceKey() string {
	key := "/registry/"
	if a.DryRun {
		key = "/"
	}
	if a.view.Resource.Traits.ExtensionRoutes {
		key += a.view.Resource.Group + "/"
	}
	key += cmp.Or(a.view.Resource.Traits.KeyPrefix, a.view.Resource.Plural) + "/"
	if a.view.Resource.Namespaced {
		key += a.Namespace + "/"
	}
	return key + a.Name
}
