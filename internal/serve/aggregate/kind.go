package aggregate

import (
	"fmt"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kind declares APIService.
func Kind() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: Group, Name: "APIService", Plural: Plural, Categories: []string{"api-extensions"},
		Traits:       traits.Traits{Unowned: traits.StatusOwnsNoMetadata().Unowned, KeyPrefix: Group + "/" + Plural},
		ValidateName: objectmeta.PathSegment, NoGeneration: true, PlainFinalizers: true,
	}, kind.Version{
		Status: true,
		Columns: []kind.Column{
			table.About("The service that answers, or Local.", table.Of("Service", serviceCell)),
			table.About("Whether the service answers.", table.Of("Available", availableCell)),
			table.Age(),
		},
	}, declare.Rules{
		Default: func(o kind.Object) { callout.Default(jsonx.Map(o, "spec")) },
		Stamp: func(o, old kind.Object, now string) {
			if old == nil && jsonx.Map(o, "spec", "service") == nil {
				localVerdict().writeTo(o, now)
			}
		},
		Validate: validate,
		Repeats:  declare.Repeats{Metadata: 1},
		ValidateStatus: func(o, _ rule.Value) {
			for c := range o.At("status", "conditions").Items() {
				c.At("status").Text().OneOf("True", "False", "Unknown")
			}
		},
		StatusKeeps: declare.AllMetadata(),
	})
}

func serviceCell(o rule.Value) string {
	if service := o.At("spec", "service"); service.Set() {
		return service.At("namespace").Str() + "/" + service.At("name").Str()
	}
	return "Local"
}

func availableCell(o rule.Value) string {
	switch v := verdictOf(o.Map()); {
	case v.status == "":
		return "Unknown"
	case v.status == "True" || v.reason == "":
		return v.status
	default:
		return v.status + " (" + v.reason + ")"
	}
}

// A verdict is the condition Available. The zero value says that there is none yet.
type verdict struct{ status, reason, message string }

func localVerdict() verdict {
	return verdict{"True", "Local", "Local APIServices are always available"}
}

func isAvailability(condition any) bool {
	c, _ := condition.(map[string]any)
	return c["type"] == "Available"
}

func verdictOf(o kind.Object) verdict {
	for _, c := range jsonx.Maps(o, "status", "conditions") {
		if isAvailability(c) {
			return verdict{jsonx.String(c, "status"), jsonx.String(c, "reason"), jsonx.String(c, "message")}
		}
	}
	return verdict{}
}

func (v verdict) writeTo(o kind.Object, now string) {
	condition := map[string]any{
		"type": "Available", "status": v.status, "reason": v.reason, "message": v.message,
		"lastTransitionTime": now,
	}
	conditions := jsonx.List(o, "status", "conditions")
	i := slices.IndexFunc(conditions, isAvailability)
	if i < 0 {
		jsonx.Set(o, append(conditions, condition), "status", "conditions")
		return
	}
	if old, _ := conditions[i].(map[string]any); old["status"] == v.status {
		condition["lastTransitionTime"] = old["lastTransitionTime"]
	}
	conditions[i] = condition
}

func validate(o, _ rule.Value) {
	spec := o.At("spec")
	group, version := spec.At("group"), spec.At("version")
	want := version.Str() + "." + group.Str()
	for _, key := range []string{"generateName", "name"} {
		if name := o.At("metadata", key); !name.Is(want, "") && len(rule.PathSegment(name.Str())) == 0 {
			name.Invalidf("must be `spec.version+\".\"+spec.group`: %q", want)
		}
	}
	group.NonEmpty(rule.Subdomain)
	if !version.Is("v1") {
		group.NeedFor("only v1 may have an empty group and it better be legacy kube")
	}
	version.Match(rule.LetterLabel)
	validatePriority(spec.At("groupPriorityMinimum"), 20000)
	validatePriority(spec.At("versionPriority"), 1000)
	validateEndpoint(spec)
}

func validatePriority(priority rule.Value, most int64) {
	if priority.Int() <= 0 || priority.Int() > most {
		priority.Number().Invalidf("must be positive and less than %d", most)
	}
}

func validateEndpoint(spec rule.Value) {
	service, bundle, insecure := spec.At("service"), spec.At("caBundle"), spec.At("insecureSkipTLSVerify")
	if !service.Set() {
		if bundle.Given() {
			bundle.With(fmt.Sprintf("%d bytes", len(bundle.Bytes()))).Invalid("local APIServices may not have a caBundle")
		}
		if insecure.True() {
			insecure.Invalid("local APIServices may not have insecureSkipTLSVerify")
		}
		return
	}
	service.NeedAll("namespace", "name")
	service.At("port").ServicePort()
	if insecure.True() && bundle.Given() {
		insecure.Invalid("may not be true if caBundle is present")
	}
}
