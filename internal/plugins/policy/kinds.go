// Package policy serves validating and mutating admission policies and their bindings, and puts them in force.
package policy

import (
	"cmp"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// A family is a kind of policy, and the kind of its bindings.
type family struct{ kind, plural, bindingPlural string }

func validating() family {
	return family{"ValidatingAdmissionPolicy", "validatingadmissionpolicies", "validatingadmissionpolicybindings"}
}

func mutating() family {
	return family{"MutatingAdmissionPolicy", "mutatingadmissionpolicies", "mutatingadmissionpolicybindings"}
}

func (f family) storedPolicies() string { return f.plural + "." + match.Group }
func (f family) storedBindings() string { return f.bindingPlural + "." + match.Group }

func validatingKinds() (policy, binding kind.Kind) {
	f := validating()
	policy = match.Kind(f.kind, f.plural, kind.Version{Status: true, Columns: policyColumns("Validations", "validations")},
		declare.Rules{Default: defaultPolicy, Validate: validateValidating, ValidateStatus: validateStatus, StatusKeeps: declare.AllMetadata()})
	policy.Traits.Unowned = traits.StatusOwnsNoMetadata().Unowned
	return policy, f.bindingKind(validateValidatingBinding)
}

func mutatingKinds() (policy, binding kind.Kind) {
	f := mutating()
	policy = match.Kind(f.kind, f.plural, kind.Version{Columns: policyColumns("Mutations", "mutations")},
		declare.Rules{Default: defaultPolicy, Validate: validateMutating})
	binding = f.bindingKind(validateMutatingBinding)
	policy.Releases, binding.Releases = release.Since(36), release.Since(36)
	return policy, binding
}

func policyColumns(title, list string) []kind.Column {
	return []kind.Column{
		table.About("How many "+list+" it has.", table.Size(title, "spec", list)),
		table.About("The kind of its parameters.", table.Of("ParamKind", showParamKind)),
		table.Age(),
	}
}

func (f family) bindingKind(validate func(binding, old rule.Value)) kind.Kind {
	return match.Kind(f.kind+"Binding", f.bindingPlural, kind.Version{
		Columns: []kind.Column{
			table.About("The policy that it puts in force.", table.Text("PolicyName", "", "spec", "policyName")),
			table.About("The parameters that it gives the policy.", table.Of("ParamRef", showParamRef)),
			table.Age(),
		},
	}, declare.Rules{Default: func(o kind.Object) { match.Default(jsonx.Map(o, "spec", "matchResources")) }, Validate: validate})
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
