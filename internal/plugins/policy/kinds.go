// Package policy serves ValidatingAdmissionPolicies and their bindings, and puts them in force.
package policy

import (
	"cmp"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

const (
	policyKind    = "ValidatingAdmissionPolicy"
	policyPlural  = "validatingadmissionpolicies"
	bindingPlural = "validatingadmissionpolicybindings"
)

// Kinds declares ValidatingAdmissionPolicy and ValidatingAdmissionPolicyBinding.
func Kinds() []kind.Kind {
	kinds := []kind.Kind{
		match.Kind(policyKind, policyPlural, kind.Version{
			Status: true,
			Columns: []kind.Column{
				table.About("How many validations it has.", table.Size("Validations", "spec", "validations")),
				table.About("The kind of its parameters.", table.Of("ParamKind", showParamKind)),
				table.Age(),
			},
		}, declare.Rules{Default: defaultPolicy, Validate: validatePolicy, ValidateStatus: validateStatus, StatusKeeps: declare.AllMetadata()}),
		match.Kind(policyKind+"Binding", bindingPlural, kind.Version{
			Columns: []kind.Column{
				table.About("The policy that it puts in force.", table.Text("PolicyName", "", "spec", "policyName")),
				table.About("The parameters that it gives the policy.", table.Of("ParamRef", showParamRef)),
				table.Age(),
			},
		}, declare.Rules{Default: func(o kind.Object) { match.Default(jsonx.Map(o, "spec", "matchResources")) }, Validate: validateBinding}),
	}
	kinds[0].Traits.Unowned = traits.StatusOwnsNoMetadata().Unowned
	return kinds
}

func defaultPolicy(o kind.Object) {
	declare.Fill(jsonx.Ensure(o, "spec"), "failurePolicy", "Fail")
	match.Default(jsonx.Map(o, "spec", "matchConstraints"))
}

func showParamKind(o rule.Value) string {
	if params := o.At("spec", "paramKind"); params.Set() {
		return params.At("apiVersion").Str() + "/" + params.At("kind").Str()
	}
	return table.Unset
}

func showParamRef(o rule.Value) string {
	ref := o.At("spec", "paramRef")
	if name := ref.At("name"); name.Given() {
		return cmp.Or(ref.At("namespace").Str(), "*") + "/" + name.Str()
	}
	var selector metav1.LabelSelector
	if !ref.Has("selector") || json.Unmarshal(jsonx.Append(nil, ref.At("selector").V), &selector) != nil {
		return table.Unset
	}
	return selector.String()
}
