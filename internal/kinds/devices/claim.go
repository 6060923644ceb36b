package devices

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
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
		Prepare: func(o, old kind.Object) {
			prepareClaim(jsonx.Map(o, "spec"), jsonx.Map(old, "spec"))
			prepareStatus(o, old)
		},
		Validate: func(o, _ rule.Value) { validateClaim(o.At("spec"), celenv.New) },
		ValidateUpdate: func(o, old rule.Value) {
			if !o.At("spec").Equal(old.At("spec")) {
				shown(o.At("spec"), "claim").Invalid("field is immutable")
			}
			validateClaim(o.At("spec"), celenv.Stored)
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
		Prepare:  func(o, old kind.Object) { prepareClaim(jsonx.Map(o, "spec", "spec"), jsonx.Map(old, "spec", "spec")) },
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

// sharesDevices reports whether a stored claim uses the feature of shared devices, which is off. The
// reference lets distinctAttribute through, and from then on drops none of the feature's other fields.
func sharesDevices(spec kind.Object) bool {
	return slices.ContainsFunc(jsonx.Maps(spec, "devices", "constraints"), func(c kind.Object) bool { return c["distinctAttribute"] != nil })
}

func prepareClaim(spec, old kind.Object) {
	if sharesDevices(old) {
		return
	}
	for _, choice := range choices(spec) {
		drop(choice, "capacity")
	}
}

func validateClaim(spec rule.Value, libraries celenv.Libraries) {
	requests, constraints, configs := spec.At("devices", "requests"), spec.At("devices", "constraints"), spec.At("devices", "config")
	requests.MaxItems(maxRequests)
	seen := rule.Seen{}
	for request := range requests.Items() {
		validateRequest(request, libraries)
		request.At("name").Unique(seen)
	}
	names := requestsOf(spec)
	constraints.MaxItems(32)
	for constraint := range constraints.Items() {
		names.validateList(constraint.At("requests"))
		validateConstraint(constraint)
	}
	validateConfigs(configs, 32)
	for config := range configs.Items() {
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
	case !exactly.Set() && !alternatives.Set():
		request.Required(choice)
	}
	if exactly.Set() {
		validateChoice(exactly, libraries)
	}
	alternatives.MaxItems(8)
	seen := rule.Seen{}
	for alternative := range alternatives.Items() {
		alternative.At("name").Match(rule.Label)
		validateChoice(alternative, libraries)
		alternative.At("name").Unique(seen)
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
	toleration.At("effect").OneOf("NoExecute", "NoSchedule")
}

func validateConstraint(constraint rule.Value) {
	keys := constraint.Present("matchAttribute", "distinctAttribute")
	if len(keys) == 0 {
		constraint.At("matchAttribute").Required("")
		return
	}
	name := constraint.At(keys[0])
	validateAttributeName(name)
	if name.Given() && !strings.Contains(name.Str(), "/") {
		name.Invalid("must include a domain")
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
	references.MaxItems(maxRequests)
	seen := rule.Seen{}
	for reference := range references.Items() {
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
