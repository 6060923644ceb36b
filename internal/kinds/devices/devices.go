// Package devices declares the kinds of dynamic resource allocation, in the group resource.k8s.io.
package devices

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/celenv"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// Kinds returns the package's kinds.
func Kinds() []kind.Kind { return []kind.Kind{class(), slice(), claim(), claimTemplate()} }

func named(name, plural string) kind.Kind {
	return kind.Kind{Group: "resource.k8s.io", Name: name, Plural: plural, UnconditionalUpdate: true, ReturnDeleted: true}
}

func class() kind.Kind {
	return declare.Kind(named("DeviceClass", "deviceclasses"), kind.Version{Columns: []kind.Column{table.Age()}}, declare.Rules{
		Prepare: func(o, _ kind.Object) { drop(jsonx.Map(o, "spec"), "extendedResourceName") },
		Validate: func(o, _ rule.Value) {
			validateSelectors(o.At("spec", "selectors"), celenv.New)
			validateConfigs(o.At("spec", "config"), 32)
		},
		Repeats: declare.Repeats{Metadata: 1, Validate: 1},
	})
}

func validateConfigs(list rule.Value, most int) {
	list.MaxItems(most)
	for config := range list.Items() {
		if opaque := config.At("opaque"); opaque.Exists("") {
			opaque.At("driver").Driver()
			if parameters := opaque.At("parameters"); parameters.Exists("") {
				validateDriverData(parameters)
			}
		}
	}
}

// validateDriverData checks a JSON value that only a driver understands.
func validateDriverData(data rule.Value) {
	const maxBytes = 10 << 10
	if len(jsonx.Append(nil, data.V)) > maxBytes {
		data.TooLong(maxBytes)
	} else if data.Map() == nil {
		data.With("<value omitted>").Invalid("must be a valid JSON object")
	}
}

// drop removes the fields of features that the reference has switched off.
func drop(object kind.Object, keys ...string) {
	for _, key := range keys {
		delete(object, key)
	}
}

func validatePoolName(name rule.Value) {
	if name.Need() {
		name.MaxBytes(253)
		for part := range strings.SplitSeq(name.Str(), "/") {
			name.With(part).Match(rule.Subdomain)
		}
	}
}

// validateAttributeName checks the name of an attribute or a capacity: an identifier, with or
// without a domain before it. As on the reference, a name with several slashes passes.
func validateAttributeName(name rule.Value) {
	identifier := func(text string) {
		name.With(text).MaxBytes(32)
		name.With(text).Match(validation.IsCIdentifier)
	}
	switch domain, rest, qualified := strings.Cut(name.Str(), "/"); {
	case !name.NeedFor("name required"), strings.Contains(rest, "/"):
	case !qualified:
		identifier(name.Str())
	default:
		if name.With(domain).NeedFor("the domain must not be empty") {
			name.With(domain).Driver()
		}
		if name.With(rest).NeedFor("the name must not be empty") {
			identifier(rest)
		}
	}
}
