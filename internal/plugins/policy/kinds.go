// Package policy serves ValidatingAdmissionPolicies and their bindings, and puts them in force.
package policy

import (
	"cmp"
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/object/table"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

const (
	policyKind    = "ValidatingAdmissionPolicy"
	policyPlural  = "validatingadmissionpolicies"
	bindingPlural = "validatingadmissionpolicybindings"
	unset         = "<unset>"
)

// Kinds declares ValidatingAdmissionPolicy and ValidatingAdmissionPolicyBinding.
func Kinds() []kind.Kind {
	policy := declare(policyKind, policyPlural,
		kind.Column{Name: "Validations", Type: "integer", Description: "How many validations it has.", Value: func(o kind.Object) any {
			return int64(len(jsonx.List(o, "spec", "validations")))
		}},
		kind.Column{Name: "ParamKind", Description: "The kind of its parameters.", Value: showParamKind})
	policy.Versions[0].Status = true
	policy.Default, policy.Prepare, policy.Validate = defaultPolicy, keepMetadata, validatePolicy

	binding := declare(policyKind+"Binding", bindingPlural,
		kind.Column{Name: "PolicyName", Description: "The policy that it puts in force.", Value: func(o kind.Object) any {
			return jsonx.String(o, "spec", "policyName")
		}},
		kind.Column{Name: "ParamRef", Description: "The parameters that it gives the policy.", Value: showParamRef})
	binding.Default, binding.Validate = defaultBinding, validateBinding
	return []kind.Kind{policy, binding}
}

func declare(name, plural string, columns ...kind.Column) kind.Kind {
	const apiVersion = match.Group + "/v1"
	return kind.Kind{
		Group: match.Group, Name: name, Plural: plural, Categories: []string{"api-extensions"}, PlainFinalizers: true,
		Versions: []kind.Version{{
			Name: "v1", Codec: codec.Of(apiVersion, name), Schema: codec.Schema(apiVersion, name), Columns: append(columns, table.Age()),
		}},
	}
}

func defaultPolicy(_ context.Context, r *kind.Request) {
	spec := jsonx.Ensure(r.Object, "spec")
	if spec["failurePolicy"] == nil {
		spec["failurePolicy"] = "Fail"
	}
	if constraints := jsonx.Map(spec, "matchConstraints"); constraints != nil {
		match.Default(constraints)
	}
}

func defaultBinding(_ context.Context, r *kind.Request) {
	if resources := jsonx.Map(r.Object, "spec", "matchResources"); resources != nil {
		match.Default(resources)
	}
}

// keepMetadata stops a write to the status from changing anything else.
func keepMetadata(_ context.Context, r *kind.Request) error {
	if r.Subresource != "status" {
		return nil
	}
	metadata := jsonx.Ensure(r.Object, "metadata")
	for _, name := range []string{"labels", "annotations", "finalizers", "ownerReferences"} {
		if metadata[name] = jsonx.Clone(jsonx.Get(r.OldObject, "metadata", name)); metadata[name] == nil {
			delete(metadata, name)
		}
	}
	return nil
}

func showParamKind(o kind.Object) any {
	params := jsonx.Map(o, "spec", "paramKind")
	if params == nil {
		return unset
	}
	return jsonx.String(params, "apiVersion") + "/" + jsonx.String(params, "kind")
}

func showParamRef(o kind.Object) any {
	ref := jsonx.Map(o, "spec", "paramRef")
	if name := jsonx.String(ref, "name"); name != "" {
		return cmp.Or(jsonx.String(ref, "namespace"), "*") + "/" + name
	}
	var selector metav1.LabelSelector
	if ref["selector"] == nil || decode(ref["selector"], &selector) != nil {
		return unset
	}
	return selector.String()
}

func decode(value, into any) error { return json.Unmarshal(jsonx.Append(nil, value), into) }
