package devices

import (
	"fmt"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func claim() kind.Kind {
	k := named("ResourceClaim", "resourceclaims")
	k.Namespaced, k.NoGeneration = true, true
	return declare.Kind(k, kind.Version{Status: true, Columns: []kind.Column{table.Of("State", state), table.Age()}}, declare.Rules{
		Default:        func(o kind.Object) { defaultClaim(jsonx.Map(o, "spec")) },
		Validate:       func(o, _ rule.Value) { validateClaim(o.At("spec")) },
		ValidateUpdate: sameSpec,
		ValidateStatus: validateStatus,
		StatusKeeps:    declare.AllMetadata(),
		Repeats:        declare.Repeats{Metadata: 1, Validate: 1},
	})
}

func claimTemplate() kind.Kind {
	k := named("ResourceClaimTemplate", "resourceclaimtemplates")
	k.Namespaced, k.NoGeneration = true, true
	return declare.Kind(k, kind.Version{Columns: []kind.Column{table.Age()}}, declare.Rules{
		Default: func(o kind.Object) { defaultClaim(jsonx.Map(o, "spec", "spec")) },
		Validate: func(o, _ rule.Value) {
			o.At("spec", "metadata", "labels").Labels()
			o.At("spec", "metadata", "annotations").Annotations()
			validateClaim(o.At("spec", "spec"))
		},
		ValidateUpdate: sameSpec,
		Repeats:        declare.Repeats{Metadata: 1, Validate: 1},
	})
}

func sameSpec(o, old rule.Value) { o.At("spec").Unchanged(old.At("spec"), "") }

func defaultClaim(spec kind.Object) {
	for _, request := range jsonx.Maps(spec, "devices", "requests") {
		for _, choice := range append(jsonx.Maps(request, "firstAvailable"), jsonx.Map(request, "exactly")) {
			drop(choice, "capacity")
			declare.Fill(choice, "allocationMode", "ExactCount")
			if choice["allocationMode"] == "ExactCount" {
				declare.Fill(choice, "count", 1)
			}
		}
	}
}

func validateClaim(spec rule.Value) {
	requests, names := spec.At("devices", "requests"), rule.Seen{}
	requests.MaxItems(32)
	for request := range requests.Items() {
		request.At("name").Match(rule.Label)
		request.At("name").Unique(names)
		switch choices := request.At("firstAvailable"); {
		case request.Has("exactly") && choices.Set():
			request.With(nil).Invalid("exactly one of `exactly` or `firstAvailable` is required, but multiple fields are set")
		case request.Has("exactly"):
			validateChoice(request.At("exactly"))
		case !choices.Set():
			request.Required("exactly one of `exactly` or `firstAvailable` is required")
		default:
			choices.MaxItems(8)
			for choice := range choices.Items() {
				choice.At("name").Match(rule.Label)
				if names.Again(fmt.Sprintf("%.63s/%s", request.At("name"), choice.At("name"))) {
					choice.At("name").Duplicate()
				}
				validateChoice(choice)
			}
		}
	}
	configs(spec.At("devices", "config"))
	for _, list := range []string{"constraints", "config"} {
		for item := range spec.At("devices", list).Items() {
			for name := range item.At("requests").Items() {
				if !names[name.Str()] {
					name.Invalid("must be the name of a request in the claim or the name of a request and a subrequest separated by '/'")
				}
			}
		}
	}
}

func validateChoice(choice rule.Value) {
	choice.At("deviceClassName").Must(rule.Subdomain)
	selectors(choice.At("selectors"))
	switch mode, count := choice.At("allocationMode"), choice.At("count"); mode.Str() {
	case "ExactCount":
		count.AtLeast(1, "must be greater than zero")
	case "All":
		if count.Set() {
			count.Invalid("must not be specified when allocationMode is 'All'")
		}
	default:
		mode.Unsupported("All", "ExactCount")
	}
}

func validateStatus(o, old rule.Value) {
	allocation, users := o.At("status", "allocation"), o.At("status", "reservedFor")
	if before := old.At("status", "allocation"); before.Set() && allocation.Set() {
		allocation.Immutable(before)
	}
	for result := range allocation.At("devices", "results").Items() {
		result.At("driver").Driver()
		poolName(result.At("pool"))
		result.At("device").Match(rule.Label)
	}
	users.MaxItems(256)
	uids := rule.Seen{}
	for user := range users.Items() {
		user.NeedAll("resource", "name", "uid")
		user.With(user.At("uid").V).Unique(uids)
	}
	if !allocation.Set() {
		users.Absent("may not be specified when `allocated` is not set")
	}
}

func state(o rule.Value) string {
	var words []string
	if o.At("metadata").Has("deletionTimestamp") {
		words = append(words, "deleted")
	}
	if o.At("status").Has("allocation") {
		words = append(words, "allocated")
	}
	if o.At("status").Has("reservedFor") {
		words = append(words, "reserved")
	}
	return table.Join(words, "pending")
}
