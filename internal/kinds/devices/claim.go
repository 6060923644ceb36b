package devices

import (
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// maxRequests bounds a claim's requests, and each list that refers to them.
const maxRequests = 32

func claim() kind.Kind {
	k := named("ResourceClaim", "resourceclaims")
	k.Namespaced, k.NoGeneration = true, true
	return guardAdminAccess(declare.Kind(k, kind.Version{Status: true, Columns: []kind.Column{table.Of("State", state), table.Age()}}, declare.Rules{
		Default: func(o kind.Object) { defaultClaim(jsonx.Map(o, "spec")) },
		Prepare: prepareStatus,
		Gates:   claimGates(),
		Validate: func(o, old rule.Value) {
			if !old.Set() || o.Until(34) {
				validateClaim(o.At("spec"), celenv.New)
			}
		},
		ValidateUpdate: func(o, old rule.Value) {
			if !o.At("spec").Equal(old.At("spec")) {
				immutable(o.At("spec"), "claim").Invalid("field is immutable")
			}
			if o.Until(34) {
				validateClaim(o.At("spec"), celenv.Stored)
			}
		},
		ValidateStatus: validateStatus,
		StatusKeeps:    declare.AllMetadata(),
		Repeats:        declare.Repeats{Metadata: 1},
	}), "spec")
}

func claimTemplate() kind.Kind {
	k := named("ResourceClaimTemplate", "resourceclaimtemplates")
	k.Namespaced, k.NoGeneration = true, true
	return guardAdminAccess(declare.Kind(k, kind.Version{Columns: []kind.Column{table.Age()}}, declare.Rules{
		Default:  func(o kind.Object) { defaultClaim(jsonx.Map(o, "spec", "spec")) },
		Gates:    claimGates().Under("spec"),
		Validate: func(o, _ rule.Value) { validateTemplate(o.At("spec"), celenv.New) },
		ValidateUpdate: func(o, old rule.Value) {
			if !o.At("spec").Equal(old.At("spec")) {
				shownTemplate(o.At("spec")).Invalid("field is immutable")
			}
			validateTemplate(o.At("spec"), celenv.Stored)
		},
		Repeats: declare.Repeats{Metadata: 1},
	}), "spec", "spec")
}

// templateMetadata lists the fields of a template's metadata, in the reference's order.
func templateMetadata() []string {
	return []string{"name", "generateName", "namespace", "selfLink", "uid", "resourceVersion", "generation", "creationTimestamp",
		"deletionTimestamp", "deletionGracePeriodSeconds", "labels", "annotations", "ownerReferences", "finalizers", "managedFields"}
}

func validateTemplate(spec rule.Value, libraries celenv.Libraries) {
	for _, key := range spec.At("metadata").Present(templateMetadata()...) {
		switch value := spec.At("metadata", key); key {
		case "labels":
			value.Labels()
		case "annotations":
			value.Annotations()
		case "uid":
			spec.At("metadata", "uID").Forbidden("cannot be set")
		default:
			value.Forbidden("cannot be set")
		}
	}
	validateClaim(spec.At("spec"), libraries)
}

// choices returns the parts of a claim that each ask for devices of one class.
func choices(spec kind.Object) (all []kind.Object) {
	for _, request := range jsonx.Maps(spec, "devices", "requests") {
		all = append(append(all, jsonx.Maps(request, "firstAvailable")...), jsonx.Map(request, "exactly"))
	}
	return all
}

func defaultClaim(spec kind.Object) {
	for _, choice := range choices(spec) {
		declare.Fill(choice, "allocationMode", "ExactCount")
		if choice["allocationMode"] == "ExactCount" {
			declare.Fill(choice, "count", 1)
		}
	}
}

// claimGates returns the features that some releases have off, for a claim or for the part of a template that is like one.
func claimGates() declare.Gates {
	const choices, results = "spec.devices.requests.exactly|firstAvailable.", "status.allocation.devices.results."
	const distinct, tolerations = "spec.devices.constraints.distinctAttribute", choices + "tolerations"
	shares := []string{choices + "capacity", results + "shareID|consumedCapacity", "status.devices.shareID"}
	return declare.Gates{
		{Since: 36, Fields: append(shares, distinct), Leaks: map[string]release.Span{distinct: release.Until(34)}},
		{Since: 36, Fields: []string{tolerations}, Leaks: map[string]release.Span{tolerations: release.Until(34)}},
		declare.OnSince(36, results+"bindingConditions|bindingFailureConditions"),
		declare.OnSince(35, "status.allocation.allocationTimestamp"),
		declare.Off(choices+"derivedAttributes", results+"skipNodeOperations"),
	}
}

func validateClaim(spec rule.Value, libraries celenv.Libraries) {
	requests, constraints, configs := spec.At("devices", "requests"), spec.At("devices", "constraints"), spec.At("devices", "config")
	seen := rule.Seen{}
	for request := range atMost(maxRequests, requests) {
		validateRequest(request, libraries)
		request.UniqueBy("name", seen)
	}
	names := requestsOf(spec)
	for constraint := range atMost(32, constraints) {
		names.validateList(constraint.At("requests"))
		validateConstraint(constraint)
	}
	for config := range atMost(32, configs) {
		validateConfig(config)
		names.validateList(config.At("requests"))
	}
}

func validateRequest(request rule.Value, libraries celenv.Libraries) {
	const choice = "exactly one of `exactly` or `firstAvailable` is required"
	request.At("name").Match(rule.Label)
	exactly, alternatives := request.At("exactly"), request.At("firstAvailable")
	switch {
	case exactly.Set() && alternatives.Set():
		request.With(nil).Invalid(choice + ", but multiple fields are set")
		if request.Since(36) {
			validateFormats(request)
		}
		if request.Since(35) {
			return
		}
	case !exactly.Set() && !alternatives.Set():
		request.Required(choice)
	}
	if exactly.Set() {
		validateChoice(exactly, libraries)
	}
	seen := rule.Seen{}
	for alternative := range atMost(8, alternatives) {
		alternative.At("name").Match(rule.Label)
		validateChoice(alternative, libraries)
		alternative.UniqueBy("name", seen)
	}
}

// validateFormats makes the checks that go on in a request with both forms: those that the API's markers declare.
func validateFormats(request rule.Value) {
	choices, seen := []rule.Value{request.At("exactly")}, rule.Seen{}
	for alternative := range atMost(8, request.At("firstAvailable")) {
		alternative.At("deviceClassName").Must(rule.Subdomain)
		alternative.UniqueBy("name", seen)
		choices = append(choices, alternative)
	}
	for _, choice := range choices {
		choice.At("selectors").MaxItems(32)
		choice.At("allocationMode").OneOf("All", "ExactCount")
		for toleration := range choice.At("tolerations").Items() {
			validateToleration(toleration.With(toleration.Without("value")))
		}
	}
}

func validateChoice(choice rule.Value, libraries celenv.Libraries) {
	choice.At("deviceClassName").Must(rule.Subdomain)
	validateSelectors(choice.At("selectors"), libraries)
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
	for toleration := range choice.At("tolerations").Items() {
		validateToleration(toleration)
	}
}

func validateToleration(toleration rule.Value) {
	toleration.At("key").NonEmpty(rule.Qualified)
	switch operator, value := toleration.At("operator"), toleration.At("value"); {
	case operator.Is("Equal"):
		value.Match(rule.LabelValue)
	case !operator.Is("Exists"):
		operator.NeedOneOf("Equal", "Exists")
	case value.Given():
		value.Invalid("must be empty for operator `Exists`")
	}
	if effect := toleration.At("effect"); effect.Since(35) {
		effect.OneOf("NoExecute", "NoSchedule", "None")
	} else {
		effect.OneOf("NoExecute", "NoSchedule")
	}
}

func validateConstraint(constraint rule.Value) {
	keys := constraint.Present("matchAttribute", "distinctAttribute")
	switch {
	case keys == nil && constraint.Since(36):
		constraint.Required(`exactly one of "matchAttribute" or "distinctAttribute" is required, but multiple fields are set`)
	case keys == nil:
		constraint.At("matchAttribute").Required("")
	case constraint.Until(35):
		keys = keys[:1]
	}
	for _, key := range keys {
		name := constraint.At(key)
		validateAttributeName(name)
		switch {
		case strings.Contains(name.Str(), "/"):
		case name.Since(35):
			name.Invalid("a fully qualified name must be a domain and a name separated by a slash")
		case name.Given():
			name.Invalid("must include a domain")
		}
	}
}

// requestNames holds the names of a claim's requests, each with those of its subrequests.
type requestNames map[string]rule.Seen

func requestsOf(spec rule.Value) requestNames {
	names := requestNames{}
	for request := range spec.At("devices", "requests").Items() {
		names[request.At("name").Str()] = rule.SeenOf(request.At("firstAvailable").Strings("name"))
	}
	return names
}

// validate wants a reference to a request or a subrequest.
func (names requestNames) validate(reference rule.Value) {
	parts := strings.SplitN(reference.Str(), "/", 3)
	if len(parts) <= 2 {
		for _, part := range parts {
			reference.With(part).Match(rule.Label)
		}
	}
	if subrequests := names[parts[0]]; subrequests == nil || len(parts) > 2 || len(parts) == 2 && !subrequests[parts[1]] {
		reference.Text().Invalid("must be the name of a request in the claim or the name of a request and a subrequest separated by '/'")
	}
}

func (names requestNames) validateList(references rule.Value) {
	seen := rule.Seen{}
	for reference := range atMost(maxRequests, references) {
		names.validate(reference)
		reference.Unique(seen)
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
