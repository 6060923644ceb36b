package limits

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func resourceQuota() kind.Kind {
	return declare.Kind(kind.Kind{
		Name: "ResourceQuota", Plural: "resourcequotas", ShortNames: []string{"quota"}, Namespaced: true,
		UnconditionalUpdate: true, ReturnDeleted: true, NoGeneration: true,
	}, kind.Version{
		Status:  true,
		Columns: []kind.Column{usage("Request", false), usage("Limit", true), table.Age()},
	}, declare.Rules{
		Default: func(o kind.Object) {
			rule.RoundUp(jsonx.Map(o, "spec", "hard"), jsonx.Map(o, "status", "hard"), jsonx.Map(o, "status", "used"))
		},
		Validate: validateQuota,
		Warn:     warnQuota,
		ValidateUpdate: func(o, old rule.Value) {
			if scopes := o.At("spec", "scopes"); !maps.Equal(rule.SeenOf(scopes.Strings()), rule.SeenOf(old.At("spec", "scopes").Strings())) {
				scopes.Invalid("field is immutable")
			}
		},
		ValidateStatus: func(o, _ rule.Value) {
			amounts(o.At("status", "hard"))
			amounts(o.At("status", "used"))
		},
	})
}

// warnQuota warns of a new bound on requests that is above the bound on the same resource's limits.
func warnQuota(o, old rule.Value) {
	if old.Set() || o.Until(34) {
		return
	}
	hard := o.At("spec", "hard")
	for _, name := range []string{"cpu", "memory", "ephemeral-storage"} {
		key, limit := "requests."+name, hard.At("limits."+name)
		if !hard.Has(key) && name != "ephemeral-storage" {
			key = name
		}
		if request := hard.At(key); request.Set() && limit.Set() && request.Cmp(limit) > 0 {
			o.Note("ResourceQuota %s (%s) should be less than limits.%s (%s)", key, request, name, limit)
		}
	}
}

func amounts(list rule.Value) {
	for name, amount := range list.Entries() {
		amount.ResourceName(name, rule.QuotaResource, "must be a standard resource for quota")
		amount.ResourceAmount(name)
	}
}

func validateQuota(o, _ rule.Value) {
	spec := o.At("spec")
	hard, scopes, expressions := spec.At("hard"), spec.At("scopes"), spec.At("scopeSelector", "matchExpressions")
	amounts(hard)
	shown := expressions.With(rule.Show(spec.At("scopeSelector").V, "MatchExpressions:item", func(string) rule.Shape { return `ScopeName="" Operator="" Values` }))
	validateScopes(func(string) rule.Value { return scopes }, scopes, scopes.Strings(), hard)
	validateScopes(func(scope string) rule.Value { return expressions.At("scopeName").With(scope) }, shown, expressions.Strings("scopeName"), hard)
	for _, item := range expressions.List() {
		validateScopeOperator(expressions.With(item))
	}
}

// validateScopes checks that scopes are known, can hold together, and apply to the resources that are bounded.
// The function gives the place at which an unknown scope is reported.
func validateScopes(unknown func(scope string) rule.Value, list rule.Value, scopes []string, hard rule.Value) {
	standard := slices.DeleteFunc(hard.Keys(), func(name string) bool { return !rule.QuotaResource(name) })
	// Each error repeats the whole list, so a long one gets errors for only a few scopes, although for more than there are.
	const maxScopes, longList = 16, 256
	seen := rule.Seen{}
	for _, scope := range scopes {
		if again := seen.Again(scope); again && len(scopes) > longList || len(seen) > maxScopes {
			continue
		}
		var tracked []string
		switch scope {
		case "Terminating", "NotTerminating", "NotBestEffort", "PriorityClass", "CrossNamespacePodAffinity":
			tracked = []string{"pods", "cpu", "memory", "limits.cpu", "limits.memory", "requests.cpu", "requests.memory"}
		case "BestEffort":
			tracked = []string{"pods"}
		case "VolumeAttributesClass":
			tracked = []string{"persistentvolumeclaims", "requests.storage"}
		default:
			unknown(scope).Invalid("unsupported scope")
			continue
		}
		for _, resource := range standard[:min(len(standard), maxScopes*2)] {
			if !slices.Contains(tracked, resource) {
				list.Invalid("unsupported scope applied to resource")
			}
		}
	}
	for _, scope := range []string{"BestEffort", "Terminating"} {
		if seen[scope] && seen["Not"+scope] {
			list.Invalid("conflicting scopes")
		}
	}
}

func validateScopeOperator(e rule.Value) {
	operator, values := e.At("operator").Text(), e.At("values")
	if e.At("scopeName").Is("BestEffort", "NotBestEffort", "Terminating", "NotTerminating", "CrossNamespacePodAffinity") && !operator.Is("Exists") {
		operator.Invalid("must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, ResourceQuotaScopeNotTerminating, " +
			"ResourceQuotaScopeBestEffort, ResourceQuotaScopeNotBestEffort or ResourceQuotaScopeCrossNamespacePodAffinity")
	}
	switch {
	case operator.Is("In", "NotIn"):
		values.NeedFor("must be at least one value when `operator` is 'In' or 'NotIn' for scope selector")
	case !operator.Is("Exists", "DoesNotExist"):
		operator.Invalid("not a valid selector operator")
	case values.Set():
		values.Invalid("must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector")
	}
}

// usage shows how much is used of the resources that are limits, or of the others.
func usage(name string, limits bool) kind.Column {
	return table.Of(name, func(o rule.Value) string {
		var parts []string
		for name, hard := range o.At("status", "hard").Entries() {
			if strings.HasPrefix(name, "limits.") == limits {
				parts = append(parts, fmt.Sprintf("%s: %s/%s", name, cmp.Or(o.At("status", "used", name).Str(), "0"), hard))
			}
		}
		return strings.Join(parts, ", ")
	})
}
