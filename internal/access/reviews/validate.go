package reviews

import (
	"encoding/json"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// validateAccess checks an access review. It is not the kind's Validate, because the reference's error names no kind.
func validateAccess(r *kind.Request, hasSubject bool) error {
	errs := declare.Check(r, func(review, _ rule.Value) {
		spec := review.At("spec")
		resource, path := spec.At("resourceAttributes"), spec.At("nonResourceAttributes")
		const pathShape = `Path="" Verb=""`
		switch {
		case resource.Set() == path.Set() && spec.Since(35):
			spec.With(path.V).As(pathShape).Invalid("exactly one of nonResourceAttributes or resourceAttributes must be specified")
		case resource.Set() && path.Set():
			path.As(pathShape).Invalid("cannot be specified in combination with resourceAttributes")
		case !resource.Set() && !path.Set():
			resource.Invalid("exactly one of nonResourceAttributes or resourceAttributes must be specified")
		}
		if !hasSubject {
			spec.At("user").Text().Invalid("at least one of user or group must be specified")
		}
		validateSelectors(resource)
		validateMetadata(review.At("metadata"), r.Namespace != "")
		if r.Namespace != "" && resource.Set() && !resource.At("namespace").Is(r.Namespace) {
			resource.At("namespace").Text().Invalid("must match metadata.namespace")
		}
		if r.Namespace != "" && path.Set() {
			path.As(pathShape).Invalid("disallowed on this kind of request")
		}
	})
	if len(errs) == 0 {
		return nil
	}
	return apierrors.NewInvalid(schema.GroupKind{Group: authorization}, "", errs)
}

func validateMetadata(metadata rule.Value, namespaced bool) {
	for key, value := range metadata.Map() {
		if value == nil || key == "managedFields" || key == "namespace" && namespaced {
			continue
		}
		var shown metav1.ObjectMeta
		_ = json.Unmarshal(jsonx.Append(nil, metadata.V), &shown) // it is only shown
		message := "must be empty"
		if namespaced {
			message += " except for namespace"
		}
		metadata.With(shown).Invalid(message)
		return
	}
}

// validateSelectors allows unknown operators, which a newer client may send.
func validateSelectors(resource rule.Value) {
	for _, key := range resource.Present("fieldSelector", "labelSelector") {
		selector := resource.At(key)
		if raw, listed := selector.At("rawSelector"), selector.At("requirements"); !raw.Given() {
			listed.NeedFor("when " + selector.Path().String() + " is specified, requirements or rawSelector is required")
		} else if listed.Given() {
			raw.Invalid("may not specified at the same time as requirements")
		}
	}
	for r := range resource.At("fieldSelector", "requirements").Items() {
		r.At("key").NeedFor("must be specified")
		r.SetOperator()
	}
	for r := range resource.At("labelSelector", "requirements").Items() {
		r.SetOperator()
		r.At("key").Match(rule.Qualified)
		r.At("values").Each(rule.LabelValue)
	}
}
