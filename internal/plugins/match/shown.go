package match

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/object/apply"
)

// A Shown is a request at the version that a webhook or a policy matched.
type Shown struct {
	Request  *admission.Request
	Resource schema.GroupVersionResource
	Kind     schema.GroupVersionKind
	// Object and OldObject are the Request's own, unless View is set.
	Object, OldObject map[string]any
	// View is that of converted objects.
	View *registry.View
}

// Show converts the request's objects to the resource that Match returned.
func (m *Matcher) Show(ctx context.Context, as schema.GroupVersionResource) (*Shown, error) {
	r := m.Request
	s := &Shown{Request: r, Resource: as, Kind: r.Kind, Object: r.Object, OldObject: r.OldObject}
	resource := m.resource()
	if as == r.Resource || resource == nil || r.Kind.GroupKind() != resource.GroupKind() {
		return s, nil // a Scale is the same at every version
	}
	for _, view := range resource.Equivalents() {
		if view.APIVersion == as.GroupVersion().String() {
			s.View, s.Kind = view, view.GroupVersionKind()
		}
	}
	for _, object := range []*map[string]any{&s.Object, &s.OldObject} {
		if *object != nil && s.View != nil {
			converted, err := convert(ctx, resource, *object, s.View.APIVersion)
			if err != nil {
				return nil, err
			}
			*object = converted
		}
	}
	return s, nil
}

// convert returns a copy of an object at another version. The reference does not prune a custom
// resource for admission, so a webhook also sees the fields that its own version lacks.
func convert(ctx context.Context, resource *registry.Resource, object map[string]any, apiVersion string) (map[string]any, error) {
	if !resource.Traits.ExtensionRoutes {
		return resource.Convert(ctx, object, apiVersion)
	}
	c := kind.Conversion{To: apiVersion, Objects: []kind.Object{jsonx.CloneObject(object)}}
	if resource.Kind.Convert != nil {
		if err := resource.Kind.Convert(ctx, &c); err != nil { // a definition's converter checks what it returns
			return nil, err
		}
	}
	c.Objects[0]["apiVersion"], c.Objects[0]["kind"] = apiVersion, resource.Name
	return c.Objects[0], nil
}

// Adopt defaults a mutated copy of the Shown's object and, if it then differs, makes it the request's.
func (s *Shown) Adopt(ctx context.Context, r *admit.Request, object map[string]any) (err error) {
	redefault := r.Redefault
	if s.View != nil {
		redefault = s.View.Redefault
	}
	if err := redefault(ctx, object); err != nil || jsonx.Equal(object, s.Object) {
		return err
	}
	r.Changed()
	r.Warnings = append(r.Warnings, apply.AfterAdmission(object, jsonx.List(s.Object, "metadata", "managedFields")))
	s.Object = object
	if s.View != nil {
		if object, err = convert(ctx, s.View.Resource, object, r.Kind.GroupVersion().String()); err != nil {
			return err
		}
		if err := r.Redefault(ctx, object); err != nil {
			return err
		}
	}
	r.Object = object
	return nil
}

// Describe returns an AdmissionRequest as a JSON value, without uid, object and oldObject.
func (s *Shown) Describe() map[string]any {
	r := s.Request
	kindOf := func(k schema.GroupVersionKind) map[string]any {
		return map[string]any{"group": k.Group, "version": k.Version, "kind": k.Kind}
	}
	resourceOf := func(r schema.GroupVersionResource) map[string]any {
		return map[string]any{"group": r.Group, "version": r.Version, "resource": r.Resource}
	}
	user := map[string]any{}
	setText(user, "username", r.User.Name)
	setText(user, "uid", r.User.UID)
	if len(r.User.Groups) > 0 {
		user["groups"] = jsonx.FromStrings(r.User.Groups)
	}
	for key, values := range r.User.Extra {
		jsonx.Set(user, jsonx.FromStrings(values), "extra", key)
	}
	options, _ := jsonx.Normalize(r.Options) // options always have a JSON form
	request := map[string]any{
		"kind": kindOf(s.Kind), "resource": resourceOf(s.Resource), "requestKind": kindOf(r.Kind), "requestResource": resourceOf(r.Resource),
		"operation": string(r.Operation), "userInfo": user, "dryRun": r.DryRun, "options": options,
	}
	setText(request, "subResource", r.Subresource)
	setText(request, "requestSubResource", r.Subresource)
	setText(request, "name", r.Name)
	setText(request, "namespace", NamespaceOf(r))
	return request
}

func setText(object map[string]any, key, text string) {
	if text != "" {
		object[key] = text
	}
}
