package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/object/apply"
)

// decode returns a body's object, pruned and defaulted.
func (a *attempt) decode(ctx context.Context, sent body.Body) (kind.Object, error) {
	want := a.clientView.Resource.Name
	object, complaints, err := sent.Parse(a.clientView.Version.Codec)
	if unrecognized := (body.UnrecognizedError{}); errors.As(err, &unrecognized) {
		return nil, sent.Unrecognized(want, err)
	}
	name, apiVersion := jsonx.String(object, "kind"), jsonx.String(object, "apiVersion")
	if err == nil && a.clientView.Resource.Traits.TypeImplied {
		name, apiVersion, err = a.checkType(object)
	}
	switch {
	case err != nil:
	case name == "":
		return nil, sent.Unrecognized(want, fmt.Errorf("Object 'Kind' is missing in '%s'", sent.Data)) //nolint:staticcheck // the reference's words
	case apiVersion != a.clientView.APIVersion:
		return nil, apierrors.NewBadRequest(fmt.Sprintf("the API version in the data (%s) does not match the expected API version (%s)", apiVersion, a.clientView.APIVersion))
	default:
		var unknown []string
		if unknown, err = a.conform(ctx, object); err == nil {
			if a.clientView.Resource.Traits.RoundTrips && sent.Media == body.JSON {
				complaints, unknown = jsonx.InOrder(sent.Data, complaints, unknown)
			}
			err = a.complain(complaints, unknown)
		}
	}
	if err != nil {
		version := cmp.Or(apiVersion[strings.LastIndex(apiVersion, "/")+1:], a.clientView.Version.Name)
		return nil, apierrors.NewBadRequest(fmt.Sprintf("%s in version %q cannot be handled as a %s: %v", cmp.Or(name, want), version, want, err))
	}
	return object, nil
}

// conform keeps an empty list of managedFields, by which a client clears them, from being dropped as empty.
func (a *attempt) conform(ctx context.Context, object kind.Object) (unknown []string, err error) {
	if a.clientView.Resource.Traits.RoundTrips {
		apply.KeepReset(object)
	}
	return a.conformSent(ctx, object)
}

// conformSent prunes and defaults an object that a client has made, and notes whether that drops an empty field.
func (a *attempt) conformSent(ctx context.Context, object kind.Object) (unknown []string, err error) {
	if key := a.clientView.Resource.Traits.NullBytesIn; key != "" {
		a.sentNull = slices.Contains(slices.Collect(maps.Values(jsonx.Map(object, key))), nil)
	}
	if key := a.clientView.Resource.Traits.ValidatesEmpty; key != "" {
		a.sentEmptyMap = object[key] != nil && len(jsonx.Map(object, key)) == 0
	}
	empty := a.clientView.EmptyFields(object)
	unknown, err = a.clientView.ConformChange(ctx, object, a.fixedParts())
	a.sentEmpty = empty.Dropped()
	return unknown, err
}

// checkType fills in the type that the body of a typed kind may leave out, and refuses another kind.
func (a *attempt) checkType(object kind.Object) (name, apiVersion string, err error) {
	resource := a.clientView.Resource
	name, apiVersion = cmp.Or(jsonx.String(object, "kind"), resource.Name), cmp.Or(jsonx.String(object, "apiVersion"), a.clientView.APIVersion)
	if strings.LastIndexByte(apiVersion, '/') == 0 { // the core group, written out
		apiVersion = apiVersion[1:]
	}
	if name == resource.Name && apiVersion == resource.Traits.FormerAPIVersion {
		apiVersion = a.clientView.APIVersion
	}
	object["kind"], object["apiVersion"] = name, apiVersion
	if name == resource.Name && apiVersion == a.clientView.APIVersion {
		return name, apiVersion, nil
	}
	sent := schema.FromAPIVersionAndKind(apiVersion, name)
	other := a.engine.Registry.FindKind(a.snapshot, sent.Group, name)
	if other == nil || other.Traits.GoPackage == "" || other.Version(sent.Version) == nil {
		return name, apiVersion, fmt.Errorf("no kind %q is registered for version %q in scheme %q", name, apiVersion, "pkg/api/legacyscheme/scheme.go:30")
	}
	if name == resource.Name {
		return name, apiVersion, nil
	}
	return name, apiVersion, fmt.Errorf("converting (%s.%s) to (%s.%s): unknown conversion", sent.Version, name, resource.Traits.GoPackage, resource.Name)
}

// conformPatched is decode for the result of a patch.
func (a *attempt) conformPatched(ctx context.Context, patched any, complaints []string) (kind.Object, error) {
	object, ok := patched.(kind.Object)
	if !ok {
		return nil, errors.New("the result of the patch is not an object")
	}
	if a.clientView.Resource.Traits.TypeImplied {
		if object["apiVersion"] == nil {
			// The reference then knows none of its fields, and so misses the name.
			delete(object, "kind")
			delete(object, "apiVersion")
			unknown := slices.Sorted(maps.Keys(object))
			clear(object)
			return object, a.complain(complaints, unknown)
		}
		_, apiVersion, err := a.checkType(object)
		if err == nil && apiVersion != a.clientView.APIVersion {
			err = fmt.Errorf("the API version in the data (%s) does not match the expected API version (%s)", apiVersion, a.clientView.APIVersion)
		}
		if err != nil {
			return nil, err
		}
	} else if jsonx.String(object, "kind") == "" {
		return nil, missingKind(object)
	}
	unknown, err := a.conform(ctx, object)
	if err != nil {
		return nil, err
	}
	return object, a.complain(complaints, unknown)
}

func missingKind(object kind.Object) error {
	return fmt.Errorf("Object 'Kind' is missing in '%s'", jsonx.Append(nil, object)) //nolint:staticcheck // the reference's words
}

// complain does what fieldValidation asks about duplicate and unknown fields.
func (a *attempt) complain(complaints, unknown []string) error {
	if len(complaints)+len(unknown) == 0 || a.FieldValidation == metav1.FieldValidationIgnore {
		return nil
	}
	complaints = complaints[:len(complaints):len(complaints)]
	for _, path := range unknown {
		complaints = append(complaints, jsonx.UnknownField(path))
	}
	if a.FieldValidation == metav1.FieldValidationStrict {
		return errors.New("strict decoding error: " + strings.Join(complaints, ", "))
	}
	for _, complaint := range complaints {
		a.warn(body.Warnings(complaint)...)
	}
	return nil
}

// checkNamespace makes an object's namespace that of the request, unless it names another.
func (a *attempt) checkNamespace(object kind.Object) error {
	meta := metaOf(object)
	switch namespace := jsonx.String(meta, "namespace"); {
	case !a.view.Resource.Namespaced:
		delete(meta, "namespace")
	case namespace == "":
		meta["namespace"] = a.Namespace
	case namespace != a.Namespace:
		return apierrors.NewBadRequest("the namespace of the provided object does not match the namespace sent on the request")
	}
	return nil
}

// checkPlace is checkNamespace for a request that names its object.
func (a *attempt) checkPlace(object kind.Object) error {
	if err := a.checkNamespace(object); err != nil {
		return err
	}
	switch name := jsonx.String(object, "metadata", "name"); name {
	case a.Name:
		return nil
	case "":
		return apierrors.NewBadRequest(fmt.Sprintf("the name of the object (%s based on URL) was undeterminable: name must be provided", a.Name))
	default:
		return apierrors.NewBadRequest(fmt.Sprintf("the name of the object (%s) does not match the name on the URL (%s)", name, a.Name))
	}
}
