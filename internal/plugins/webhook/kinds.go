package webhook

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
)

// Kinds declares the two kinds of webhook configuration.
func Kinds() []kind.Kind {
	return []kind.Kind{configuration("MutatingWebhookConfiguration", true), configuration("ValidatingWebhookConfiguration", false)}
}

func configuration(name string, mutating bool) kind.Kind {
	k := match.Kind(name, strings.ToLower(name)+"s", kind.Version{
		Columns: []kind.Column{table.About("How many webhooks it configures.", table.Size("Webhooks", "webhooks")), table.Age()},
	}, declare.Rules{
		Default: func(o kind.Object) {
			for _, hook := range jsonx.Maps(o, "webhooks") {
				setDefaults(hook, mutating)
			}
		},
		Validate: func(o, _ rule.Value) {
			names := rule.Seen{}
			for hook := range o.At("webhooks").Items() {
				validateHook(hook)
				if name := hook.At("name"); name.Given() {
					name.Unique(names)
				}
			}
		},
	})
	k.Traits.EmptyCountsIn = "webhooks"
	return k
}

func setDefaults(hook kind.Object, mutating bool) {
	match.Default(hook)
	callout.Default(jsonx.Ensure(hook, "clientConfig"))
	declare.Fill(hook, "failurePolicy", "Fail")
	declare.Fill(hook, "timeoutSeconds", 10)
	if mutating {
		declare.Fill(hook, "reinvocationPolicy", "Never")
	}
}

func validateHook(hook rule.Value) {
	if name := hook.At("name"); name.Must(rule.Joined(rule.Subdomain)) && strings.Count(name.Str(), ".") < 2 {
		name.Invalid("should be a domain with at least three segments separated by dots")
	}
	for r := range hook.At("rules").Items() {
		match.ValidateRule(r)
		warnOfReviews(r)
	}
	hook.At("sideEffects").Exists("must specify one of None, NoneOnDryRun")
	if seconds := hook.At("timeoutSeconds"); seconds.Int() < 1 || seconds.Int() > 30 {
		seconds.Invalid("the timeout value must be between 1 and 30 seconds")
	}
	hook.At("failurePolicy").OneOf("Fail", "Ignore")
	hook.At("matchPolicy").OneOf("Equivalent", "Exact")
	hook.At("sideEffects").OneOf("None", "NoneOnDryRun")
	hook.At("reinvocationPolicy").OneOf("IfNeeded", "Never")
	hook.At("namespaceSelector").LabelSelector()
	hook.At("objectSelector").LabelSelector()
	hook.At("clientConfig").ClientConfig()
	compiler := match.Compiler{Release: hook.Release(), Stored: match.HeldBy(nil)} // every expression counts as new
	compiler.CheckConditions(hook.At("matchConditions"))
	hook.At("admissionReviewVersions").ReviewVersions("must specify one of v1, v1beta1")
}

func warnOfReviews(r rule.Value) {
	for _, review := range match.Reviews() {
		if r.Since(reviewsExemptSince) && slices.Contains(r.At("apiGroups").Strings(), review.Group) && slices.Contains(r.At("resources").Strings(), review.Resource) {
			r.Warn("%s is excluded from admission webhooks; this rule will have no effect", review)
		}
	}
}
